"""The scan of GPSS/H and IBM's GPSS: refused transactions keep their place on the current chain.

Only those that could move are in `current`. The others wait with what refused them and keep
their rank, so a pass costs nothing for them and yet takes everyone in the order of a real scan.
"""

from __future__ import annotations

from heapq import heappush
from typing import TYPE_CHECKING

from ..transaction.parameters import ZeroedParameters
from .scheduler import Scheduler
from .signals import REST, Signal

if TYPE_CHECKING:
    from ..transaction.mover import Mover


class Scan(Scheduler):
    __slots__ = ()
    parameters = ZeroedParameters
    scans = True

    def behind(self, xact: Mover) -> None:
        xact._rank = next(self.serials)
        self.resume(xact)
        if xact._place is self.passed:
            self.restart = True

    def resume(self, xact: Mover) -> None:
        xact._ticket = ticket = (-xact._priority, xact._rank, xact)
        line = self.current
        if not self.restart and (mover := self.active) and ticket < (-mover._priority, mover._rank):
            line = self.passed
        xact._place = line
        heappush(line.heap, ticket)
        if not self._draining:
            self.kick()

    def give_way(self, xact: Mover) -> Signal:
        self.resume(xact)
        self.restart = True
        return REST
