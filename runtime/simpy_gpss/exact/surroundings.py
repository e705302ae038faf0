"""What a model's transactions reach outside the kernel: files, the journal and STOP commands."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any

from ..bridge.alarm import Alarm
from ..io.data_streams import DataStreams
from ..kernel.counts import Counts
from ..kernel.scheduler import Call, Scheduler
from .trace import record_of


class Surroundings:
    def __init__(
        self,
        alarm: Alarm,
        scheduler: Scheduler,
        counts: Counts,
        files: DataStreams,
        journal: Callable[[str], object],
    ) -> None:
        self.alarm = alarm
        self.journal = journal
        self._scheduler = scheduler
        self._counts = counts
        self._stops: set[tuple[int, int]] = set()
        """The transaction and block of each STOP; 0 stands for any."""
        self._have_paused: set[tuple[int, int]] = set()
        self.files = files

    def journal_traced(self) -> None:
        self._counts.observe(self._journal_entry)

    def _journal_entry(self, xact: Any, at: int) -> None:
        if xact.is_traced:
            self.journal(str(record_of(self._scheduler, self._counts, xact, at)))

    def stop(self, transaction: int, block: int, on: bool) -> None:
        if on:
            self._stops.add((transaction, block))
        else:
            self._stops -= {
                stop
                for stop in self._stops
                if transaction in (0, stop[0]) and block in (0, stop[1])
            }
        self._counts.observe(self._pause_at_stop, on=bool(self._stops))

    def _is_stop(self, transaction: int, block: int) -> bool:
        asked = [(transaction, block), (transaction, 0), (0, block), (0, 0)]
        return not self._stops.isdisjoint(asked)

    def stops_before(self, transaction: int, block: int) -> bool:
        """Asked by the code before a block that a deck's STOP names."""
        if is_stop := self._is_stop(transaction, block):
            self._have_paused.add((transaction, block))
        return is_stop

    def _pause_at_stop(self, xact: Any, at: int) -> None:
        if (xact.number, at) in self._have_paused:
            self._have_paused.remove((xact.number, at))
        elif self._is_stop(xact.number, at):
            self.pause()

    def pause(self) -> None:
        """Let the run rest as soon as the active transaction yields."""
        finished = self.alarm.finished

        def rest() -> None:
            if self.alarm.finished is finished:  # else that run has ended by itself
                self._scheduler.rest()

        self._scheduler.ahead(Call(rest, inf))
