# cython: overflowcheck=False
"""GENERATE."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import inf
from typing import Any, TypeAlias

from ..core.arithmetic import Value, truncated, whole
from ..core.errors import Stop, blame
from ..model.recorded import RecordedArrivals
from ..randomness.delays import draw_delay
from .mover import Errand, Mover, Population
from .signals import Segment, check_segment

Operand: TypeAlias = float | Callable[[], Value] | None
"""A number, or a callable that is asked again for each arrival."""


def _value_of(operand: Operand) -> Value:
    return operand() if callable(operand) else operand


class Timetable:
    """Arrivals at given times."""

    def __init__(self, times: Iterable[float]) -> None:
        self._times = times
        self.rewind()

    def rewind(self) -> None:
        self._unread = iter(self._times)
        self._last: float | None = None
        self._is_put_back = False

    def put_back(self) -> None:
        """The last one has not arrived after all."""
        self._is_put_back = True

    def next_time(self, now: float) -> float:
        """Raises StopIteration at the end. Times that went by while it was off are left out."""
        was_off, self._is_put_back = self._is_put_back, False
        if was_off and self._last is not None and self._last >= now:
            return self._last
        while True:
            before, time = self._last or 0, float(next(self._unread))
            if not (before if was_off else max(before, now)) <= time < inf:
                raise Stop(
                    f"the times of arrival must not go back: {time:g} follows"
                    f" {max(before, now):g}; sort them"
                )
            self._last = time
            if time >= now:
                return time


class Source(Errand):
    """A GENERATE, as `model.sources` gives it. It can be switched off, or fed recorded arrivals."""

    def __init__(
        self,
        population: Population,
        segment: Segment,
        times: tuple[Operand, Operand, Operand],
        limit: Operand,
        priority: Operand,
        timetable: Timetable | None,
        stalls: bool,
        at: int,
    ) -> None:
        check_segment(segment)
        self._population = population
        self._scheduler = scheduler = population.scheduler
        self._stream = scheduler.streams[scheduler.dialect.generate_stream]
        self.segment = segment
        self._interval: Any = times[0] or 0
        self._spread: Any = times[1]
        self._first: Any = times[2]
        self._limit: Any = limit
        self._priority: Any = priority
        self._computes_interval = callable(self._interval)
        self._computes_spread = callable(self._spread)
        self._computes_priority = callable(priority)
        self._precedence = 0.0 if callable(priority) else truncated(priority or 0)
        self._timetable = timetable
        self._stalls = stalls
        self.at = at
        self.revision = 0
        """That of its row in the table of blocks."""
        self._enabled = True
        self.recorded: RecordedArrivals | None = None
        self.read_arrivals: Any = None
        """Checks a table for `feed`. The model's engine supplies it."""
        self.clear()

    def clear(self) -> None:
        if self._timetable is not None:
            self._timetable.rewind()
        if self.recorded is not None:
            self.recorded.rewind()
        self._primed = self._is_resumed = False
        self.origin: Any = None
        """Its `Origin`, while a warm-up watches it."""
        self._created = 0
        self.coming: Mover | None = None
        """The transaction that is to arrive next."""
        self._stalled: Mover | None = None

    @property
    def interval(self) -> Value:
        """The GENERATE's operand A: the mean time between arrivals, or a function that gives it."""
        return self._interval

    @property
    def limit(self) -> Value:
        """The GENERATE's operand D: the most transactions that it creates, or None."""
        return self._limit

    @property
    def enabled(self) -> bool:
        """Whether the source creates arrivals. Set it to False to stop them."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        if bool(enabled) == self._enabled:
            return
        self._enabled = bool(enabled)
        self._scheduler.sync()
        coming, self.coming = self.coming, None
        if coming is not None:
            coming.delete()
            self._created -= 1
            if self._timetable is not None:
                self._timetable.put_back()
        elif enabled and self._primed and self._stalled is None:
            self._is_resumed = True
            was_acting = self._scheduler.set_acting(True)
            try:
                self._schedule(False)
            finally:
                self._scheduler.set_acting(was_acting)
            self._scheduler.kick()

    def feed(self, frame: Any) -> None:
        """Replace the source's arrivals with the rows of a table.

        The table is a DataFrame, a dict of columns or a list of dicts. It has the column `time`,
        perhaps `priority`, and one for each parameter that the arrivals bring.
        """
        self._scheduler.sync()
        self.play(self.read_arrivals(self, frame))

    def play(self, recorded: RecordedArrivals) -> None:
        """Replace the source's arrivals with rows that have been checked already."""
        was_enabled, self.enabled = self._enabled, False
        self.recorded, self._stalled = recorded, None
        self.enabled = was_enabled

    def prime(self) -> None:
        if not self._primed:
            self._primed = True
            self._schedule(True)

    def _schedule(self, is_first: bool) -> None:
        if not self._enabled:
            return
        if self.recorded is not None:
            self._schedule_recorded()
            return
        scheduler, limit = self._scheduler, self._limit
        try:
            mean = _value_of(self._first) if is_first else None
            is_exhausted = limit is not None and self._created >= whole(_value_of(limit))
            if is_exhausted and not scheduler.dialect.draws_past_limit:
                return
            time = -1.0 if self._timetable is None else self._timetable.next_time(scheduler.now)
            if mean:
                spread = None
            else:
                mean = self._interval() if self._computes_interval else self._interval
                spread = self._spread() if self._computes_spread else self._spread
            delay = draw_delay(self._stream, scheduler.whole_numbers, mean, spread, False)
            if is_exhausted:
                return
            if self._computes_priority:
                self._precedence = truncated(self._priority() or 0)
            self.coming = xact = self._population.create(self._precedence)
        except StopIteration:  # the owner's times or intervals have run out
            return
        except Exception as error:
            blame(error, self.at)
            raise
        if (is_first or self._is_resumed) and not delay:
            delay = scheduler.dialect.earliest_arrival
        self._created += 1
        self._is_resumed = False
        self._send(xact, scheduler.now + delay if time < 0.0 else time)

    def _schedule_recorded(self) -> None:
        recorded: Any = self.recorded
        recorded.skip_to(self._scheduler.now)
        if (row := recorded.coming()) is None:
            return
        try:
            priority = _value_of(self._priority) if row.priority is None else row.priority
            self.coming = xact = self._population.create(truncated(priority or 0))
        except Exception as error:
            blame(error, self.at)
            raise
        self._send(xact, float(row.time))

    def _send(self, xact: Mover, time: float) -> None:
        xact.await_arrival(self, self.at, time)
        if time > self._scheduler.now:
            self._scheduler.delay(xact, time)
        else:
            self._population.watchdog.check_progress(1)
            self._scheduler.behind(xact)

    def perform(self, xact: Mover) -> Any:
        self.coming = None
        if self.origin is not None and self.origin.watcher is not None:
            self.origin.arrivals += 1
            xact.come_from(self.origin)
        xact.enter_block(self.at)
        if self.recorded is not None:  # no refusal holds up a time that was recorded
            for key, value in self.recorded.take(xact.number).parameters.items():
                xact.give_parameter(key, value)
            self._schedule(False)
        elif self._stalls:
            self._stalled = xact
            xact.in_block.call_on_leave(self._left)
        else:
            self._schedule(False)
        return xact.go_on_in(self.segment)

    def _left(self, xact: object) -> None:
        if xact is self._stalled:
            self._stalled = None
            self._schedule(False)

    def way_in(self, xact: Any) -> Segment:
        """The method in which an injected transaction starts."""
        xact.transfer(at=self.at)
        return self.segment
