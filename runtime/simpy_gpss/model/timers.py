"""Telling a run's timers from its customers, by watching who lowers the termination count."""

from __future__ import annotations

from enum import Enum, auto
from math import isclose, nextafter

from .engine import Engine, Origin

_FEW_TICKS = 10
_FIRST_MOMENT = nextafter(0, 1)


class Role(Enum):
    NONE = auto()
    """Its transactions have not lowered the count."""
    CUSTOMER = auto()
    TIMER = auto()
    """It has one transaction, or each of its regular arrivals lowers the count without a delay."""
    RANDOM_TIMER = auto()
    CONDITION = auto()
    """Some of its regular arrivals lower the count without a delay, and others do not."""


class Ledger:
    """What the transactions of one source have done to the count since clock 0."""

    def __init__(self, watch: Watch, engine: Engine, origin: Origin) -> None:
        self._watch, self._engine, self.origin = watch, engine, origin
        self.first_arrival = min(self.due_times(), default=0)
        self.lowerings = self._delayed = 0
        self.step = self.first_due = self.last_due = 0.0
        self.waits_long = self._has_waited = False
        self._is_regular = self._began_at_once = True
        self._gap = self._last_arrival = 0.0
        origin.watcher = self._note

    def due_times(self) -> list[float]:
        return [due for _, due in self._engine.sleepers(self.origin)]

    def _note(self, count: float, arrived_at: float, due_at: float) -> None:
        now, gap = self._engine.now, arrived_at - self._last_arrival
        if not self.lowerings:
            self.step, self.first_due = count, due_at
            self._began_at_once = isclose(arrived_at, self.first_arrival)
            self.waits_long = due_at < now / 10
        self._is_regular &= self.lowerings < 2 or isclose(gap, self._gap, rel_tol=1e-6)
        self._gap, self._last_arrival, self.last_due = gap, arrived_at, due_at
        self._has_waited |= now > due_at
        self._delayed += due_at > arrived_at
        self.lowerings += 1
        self._watch.last = self
        if self._delayed > 1:  # customers, whom it would only slow down
            self.origin.watcher = None

    @property
    def is_single(self) -> bool:
        return self.origin.has_ended and self.origin.arrivals <= 1

    @property
    def has_delays(self) -> bool:
        return self._delayed > 0 or self.first_due > self.first_arrival

    def role(self, count: float, is_random: bool) -> Role:
        """In a START of `count`. `is_random` is whether another seed gives other times."""
        if not self.lowerings:
            return Role.NONE
        if self._delayed > self.is_single:
            return Role.CUSTOMER
        is_partial = self.lowerings < self.origin.arrivals - 1 and not self._has_waited
        if not self.is_single and (is_partial or not self._began_at_once):
            return Role.CUSTOMER if is_random else Role.CONDITION
        if is_random or not self._is_regular:
            return Role.RANDOM_TIMER if count < _FEW_TICKS * self.step else Role.CUSTOMER
        return Role.TIMER


class Watch:
    """A ledger for each source of a model at clock 0."""

    def __init__(self, engine: Engine) -> None:
        engine.prime()
        self._engine = engine
        self.ledgers = [Ledger(self, engine, origin) for origin in engine.origins()]
        self.last: Ledger | None = None
        """That of the latest termination, unless that was a known customer's."""
        self.first_times: list[list[float]] = []

    def note_first_times(self, count: float) -> bool:
        """Run through clock 0, and note what each source has pending. False if `count` ends there."""
        goes_on = self._engine.advance(count, 0, _FIRST_MOMENT)
        self.first_times = [[each.first_arrival, *each.due_times()] for each in self.ledgers]
        return goes_on

    def stop(self) -> None:
        self._engine.origins()  # brings `has_ended` up to date
        for ledger in self.ledgers:
            ledger.origin.watcher = None
