"""Waiting for a facility, or for a storage's units."""

from __future__ import annotations

from typing import Any

from ..entities.equipment import Equipment
from .lines import Line
from .mover import Errand, Mover, Outsider
from .scheduler import Scheduler
from .signals import Signal


class Retry(Errand):
    """Where nothing is handed over, one waiter at a time is invited to ask again."""

    def __init__(self, resource: Contested, units: int, at: int) -> None:
        self._resource = resource
        self.units = units
        self.at = at

    def ask(self, xact: Mover) -> Signal:
        return self._resource.ask_for(xact, self.units, self.at)

    def perform(self, xact: Mover) -> Any:
        signal = self.ask(xact)
        self._resource.offer()
        return xact.meet_deadline() if signal is None else signal

    def abandon(self, xact: Mover) -> None:
        if self._resource.share is not None:
            self._resource.share.delist(xact)
        self._resource.offer()


class Contested(Equipment):
    """Equipment that refuses transactions, and the host's processes, and has them wait."""

    __slots__ = ("_retry", "scheduler")

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Equipment.__init__(self, scheduler, name, number)
        self.scheduler = scheduler
        self._retry: Retry | None = None

    def ask_for(self, xact: Mover, units: int, at: int) -> Signal:
        """SEIZE or ENTER."""
        raise NotImplementedError

    def _refuse(self, xact: Mover, units: int, at: int, line: Line) -> Signal:
        scheduler, share = self.scheduler, self.share
        if scheduler.visits is not None:
            scheduler.visits.ask(self, xact, xact.number, units, scheduler.now)
        if share is not None:
            share.enlist(xact, units)
        retry, must_ask_again = self._retry, not scheduler.hands_over or share is not None
        if must_ask_again and (retry is None or retry.at != at or retry.units != units):
            self._retry = retry = Retry(self, units, at)
        return xact.be_refused(at, line, -xact.precedence, retry)

    def _line(self, units: int) -> Line:
        """Where those wait who want so many units."""
        raise NotImplementedError

    def line_up(self, outsider: Outsider, units: int) -> None:
        self.use()
        if self.scheduler.visits is not None:
            self.scheduler.visits.ask(self, outsider, 0, units, self.scheduler.now)
        self._line(units).add(outsider, -outsider.precedence, self.scheduler.next_serial())
        self.pass_on()

    def waiting(self) -> list[Any]:
        raise NotImplementedError

    def count_waiting(self) -> int:
        return self.retrying() + len(self.waiting())

    def is_freed_by_holders_only(self) -> bool:
        """Whether only its holders can end a wait for it, as far as the run has shown."""
        return self.is_available and self.share is None
