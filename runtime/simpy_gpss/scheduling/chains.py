"""GPSS World's scheduler: refused transactions leave the current chain until they are woken."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..transaction.parameters import Parameters
from .lines import Ticket
from .scheduler import Scheduler

if TYPE_CHECKING:
    from ..transaction.mover import Mover


class Chains(Scheduler):
    hands_over = True
    parameters = Parameters

    def behind(self, xact: Mover) -> None:
        self.current.add((-xact._priority, self.serial(), xact))
        if not self._draining:
            self.kick()

    resume = behind

    def ticket(self, xact: Mover) -> Ticket:
        return (-xact._priority, self.serial(), xact)

    def _overtaken(self, xact: Mover) -> bool:
        if self.current.heap[0][0] >= -xact._priority:
            return False
        self.ahead(xact)
        return True

    def _drain(self) -> None:
        current = self.current
        while self.running:
            if current.heap:
                self._move(current.pop())
            elif self._advance_clock():
                for xact in self._due_now():
                    self.behind(xact)
            else:
                return
