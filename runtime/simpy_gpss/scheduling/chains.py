"""GPSS World's scheduler: refused transactions leave the current chain until they are woken."""

from __future__ import annotations

from heapq import heappush
from typing import TYPE_CHECKING

from ..transaction.parameters import Parameters
from .scheduler import Scheduler

if TYPE_CHECKING:
    from ..transaction.mover import Mover


class Chains(Scheduler):
    __slots__ = ()
    parameters = Parameters
    scans = False

    def behind(self, xact: Mover) -> None:
        xact._place = current = self.current
        xact._ticket = ticket = (-xact._priority, next(self.serials), xact)
        heappush(current.heap, ticket)
        if not self._draining:
            self.kick()

    resume = behind
