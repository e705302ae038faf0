"""STEP and STOP."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from typing import Any

from ..bridge.alarm import Alarm
from ..core.arithmetic import EXACT
from ..core.errors import ParameterError
from ..kernel.mover import Population
from ..kernel.scheduler import Action
from .block_calls import Interceptor


class Pauses:
    """A block that the file yields or returns can be put off. Any other pauses at the next yield."""

    def __init__(self, alarm: Alarm, population: Population, interceptor: Interceptor) -> None:
        self._alarm = alarm
        self._scheduler = population.scheduler
        self._counts = population.counts
        self._interceptor = interceptor
        self._can_put_off = population.yields_all
        self._stops: set[tuple[int, int]] = set()
        """The transaction and block of each STOP; 0 stands for any."""
        self._have_paused: set[tuple[object, int]] = set()
        self._entries_left = 0
        self._is_pausing = False
        self.place = ""
        """Where the run stands, if it is paused."""

    def stop(self, transaction: int, block: int, on: bool) -> None:
        if on:
            self._stops.add((transaction, block))
        else:
            self._stops = {
                stop
                for stop in self._stops
                if transaction not in (0, stop[0]) or block not in (0, stop[1])
            }
        self._listen()

    @contextmanager
    def stepping(self, entries: int) -> Iterator[None]:
        """Around a run with the count EXACT, which then pauses after so many block entries."""
        if entries < 1:
            raise ParameterError(f"a step is at least one block entry, not {entries}")
        scheduler, count = self._scheduler, self._scheduler.count
        self._entries_left = entries
        self._listen()
        try:
            yield
        finally:
            self._entries_left = 0
            self._listen()
            scheduler.set_count(count - (EXACT - scheduler.count), 0)

    def _listen(self) -> None:
        is_needed = bool(self._stops or self._have_paused or self._entries_left)
        self._counts.observe(self._on_entry, on=is_needed)
        self._interceptor.use(self._puts_off, on=is_needed and self._can_put_off)

    def _is_stop(self, xact: Any, at: int) -> bool:
        return not self._stops.isdisjoint([(xact.number, at), (xact.number, 0), (0, at), (0, 0)])

    def _puts_off(self, xact: Any, _method: str, at: int) -> bool:
        row = self._counts.blocks[at].row
        if row is None or row.python_line or row.verb == "GENERATE":
            return False
        return self._is_pausing or self.stops_before(xact, at)

    def stops_before(self, xact: Any, at: int) -> bool:
        """If so, the run rests, and the transaction must give up its turn."""
        if (xact, at) in self._have_paused or not self._is_stop(xact, at):
            return False
        self._have_paused.add((xact, at))
        self._rest(f"transaction {xact.number} is about to enter {self._counts.blocks[at]}")
        return True

    def _on_entry(self, xact: Any, at: int) -> None:
        if self._entries_left:
            self._entries_left -= 1
            if not self._entries_left:
                self._pause_after(xact, at)
        if (xact, at) in self._have_paused:
            self._have_paused.remove((xact, at))
            self._listen()
        elif self._is_stop(xact, at):
            self._pause_after(xact, at)

    def _pause_after(self, xact: Any, at: int) -> None:
        """Let the run rest as soon as the active transaction yields."""
        finished, active = self._alarm.finished, self._scheduler.active

        def rest() -> None:
            self._is_pausing = False
            if self._alarm.finished is finished:  # else that run has ended by itself
                self._scheduler.stand_in(active)
                self._rest(f"transaction {xact.number} has entered {self._counts.blocks[at]}")

        self._is_pausing = True
        self._scheduler.ahead(Action(rest, inf))

    def _rest(self, place: str) -> None:
        self.place = place
        self._scheduler.rest()
