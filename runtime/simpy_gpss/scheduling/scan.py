"""The scan of GPSS/H and IBM's GPSS: refused transactions keep their place on the current chain.

Only those that could move are in `current`. The others wait with what refused them and keep
their rank, so a pass costs nothing for them and yet takes everyone in the order of a real scan.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..transaction.parameters import ZeroedParameters
from .lines import Line, Ticket
from .scheduler import Scheduler
from .signals import REST, Signal

if TYPE_CHECKING:
    from ..transaction.mover import Mover


class Scan(Scheduler):
    hands_over = False
    parameters = ZeroedParameters

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._position: Ticket | None = None
        self._passed = Line(lambda: "the next pass of the scan")
        """Woken ahead of the scan's position."""
        self._restart = False

    def behind(self, xact: Mover) -> None:
        xact._rank = self.serial()
        self.resume(xact)
        if xact._place is self._passed:
            self._restart = True

    def resume(self, xact: Mover) -> None:
        ticket, position = self.ticket(xact), self._position
        is_passed = position is not None and ticket[:2] < position[:2]
        (self._passed if is_passed else self.current).add(ticket)
        if not self._draining:
            self.kick()

    def ticket(self, xact: Mover) -> Ticket:
        return (-xact._priority, xact._rank, xact)

    def reprioritized(self, xact: Mover) -> None:
        xact._rank = self.serial()
        self._restart = True

    def status_changed(self) -> None:
        self._restart = True

    def variables_changed(self) -> None:
        self.passes.wake()

    def give_way(self, xact: Mover) -> Signal:
        self.resume(xact)
        self._restart = True
        return REST

    def clear(self) -> None:
        super().clear()
        self._passed.clear()

    def _begin_pass(self) -> None:
        self._position, self._restart = None, False
        while self._passed.heap:
            self.resume(self._passed.pop())
        if self.passes.waiters:
            self.passes.wake()

    def _drain(self) -> None:
        current = self.current
        try:
            self._begin_pass()
            while self.running:
                if current.heap:
                    self._position = current.heap[0]
                    self._move(current.pop())
                    if self._restart:
                        self._begin_pass()
                elif self._passed.heap and not self.future.heap:
                    self._begin_pass()  # no later instant will come to retry them
                elif self._advance_clock():
                    self._begin_pass()
                    for xact in self._due_now():
                        self.behind(xact)
                else:
                    return
        finally:
            self._position = None
