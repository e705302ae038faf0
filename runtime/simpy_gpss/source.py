"""GENERATE."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappush
from types import GeneratorType
from typing import Any, TypeAlias

from .core.arithmetic import Value, whole
from .core.errors import blame
from .scheduling.delays import draw_delay, fixed_range
from .scheduling.scheduler import Scheduler
from .scheduling.signals import Redirect, Segment, Signal
from .transaction import Transaction
from .transaction.mover import Mover

Operand: TypeAlias = float | Callable[[], Value] | None
"""A number, or a callable that is asked again for each arrival."""


def _value(operand: Operand) -> Value:
    return operand() if callable(operand) else operand


class Source:
    """A GENERATE block. It always has its next transaction waiting on the future chain."""

    def __init__(
        self,
        scheduler: Scheduler,
        segment: Segment,
        interval: Operand,
        spread: Operand,
        first: Operand,
        limit: Operand,
        priority: Operand,
        stalls: bool,
        at: int,
    ) -> None:
        self._scheduler = scheduler
        self.segment = segment
        self._interval: Any = interval or 0
        self._spread: Any = spread
        self._first = first
        self._limit = limit
        self._priority: Any = priority
        self._stalls = stalls
        self.at = at
        self.revision = 0
        """That of its row in the block table."""
        self._enabled = True
        self._clear()
        # Worked out once, not for each arrival.
        self._stream = scheduler.streams[scheduler.dialect.generate_stream]
        self._is_whole = scheduler.whole_numbers
        self._parameters, self._way_in = scheduler.parameters, (0, at)
        self._least, self._width = fixed_range(self._is_whole, self._interval, spread)
        is_usual = limit is None and type(priority) is int and not (stalls or callable(spread))
        self._on_arrival = self._arrive_steadily if is_usual else self._arrive

    def _clear(self) -> None:
        self._primed = False
        self._created = 0
        self._coming: Mover | None = None

    @property
    def interval(self) -> Value:
        """Operand A."""
        return self._interval

    @property
    def enabled(self) -> bool:
        """Set this to False to feed the arrivals yourself, with `Model.inject`."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        if bool(enabled) == self._enabled:
            return
        self._enabled = bool(enabled)
        self._scheduler.sync()
        if self._coming is not None:
            self._coming._delete()
            self._coming = None
            self._created -= 1
        elif enabled and self._primed:
            self._schedule()
            self._scheduler.kick()

    def _prime(self) -> None:
        if not self._primed:
            self._primed = True
            self._schedule(_value(self._first), self._scheduler.dialect.earliest_arrival)

    def _schedule(self, first: float | None = None, earliest: float = 0) -> None:
        scheduler = self._scheduler
        if not self._enabled:
            return
        try:
            exhausted = self._limit is not None and self._created >= whole(_value(self._limit))
            if exhausted and scheduler.hands_over:
                return
            operands = (first, None) if first else (_value(self._interval), _value(self._spread))
            delay = draw_delay(self._stream, scheduler.whole_numbers, *operands) or earliest
            if not exhausted:  # a scan draws one interval more
                self._created += 1
                self._create(delay, whole(_value(self._priority)))
        except Exception as error:
            blame(error, self.at)
            raise

    def _create(self, delay: float, priority: int) -> None:
        scheduler, parameters = self._scheduler, self._parameters
        self._coming = xact = Transaction(scheduler, priority, parameters())
        xact._send = self._on_arrival
        xact._next = self._way_in
        now = scheduler.now
        if (time := now + delay) > now:
            xact.mark_time = time
            xact._ticket = ticket = (time, next(scheduler.serials), xact)
            xact._place = future = scheduler.future
            heappush(future.heap, ticket)
        else:
            scheduler.activity.check_progress(rounds=1)
            scheduler.behind(xact)

    def _arrive(self, _answer: None) -> Signal:
        xact, self._coming = self._coming, None
        assert xact is not None
        xact._enter(self.at)
        if self._stalls:
            xact._observer = self._leave
        else:
            self._schedule()
        return xact._follow(self.segment)

    def _arrive_steadily(self, _answer: None) -> Signal:
        """The same for the usual GENERATE, which has no limit and a fixed priority."""
        xact: Any = self._coming
        if xact._observer is not None:
            return self._arrive(None)
        xact.at = at = self.at
        xact._entries[at] += 1
        try:
            if self._width and self._is_whole:
                delay = self._least + self._stream.below(int(self._width))
            elif self._width:
                delay = self._least + self._width * self._stream.fraction()
            else:
                delay = interval() if callable(interval := self._interval) else interval
                if self._spread is not None or type(delay) is not int or delay < 0:
                    delay = draw_delay(self._stream, self._is_whole, delay, self._spread)
            self._create(delay, self._priority)
        except Exception as error:
            blame(error, at)
            raise
        segment = self.segment
        try:
            flow = segment(xact)
        except Redirect as redirect:
            flow = redirect.args[0]
        if type(flow) is not GeneratorType:
            return xact._follow(flow)  # type: ignore[no-any-return]
        xact._generator, xact._send = flow, flow.send
        return None

    def _leave(self, xact: Mover, at: int) -> None:
        xact._observer = observer = self._scheduler.activity.observer
        if self._coming is None:
            self._schedule()
        if observer is not None:
            observer(xact, at)

    def _admit(self, xact: Mover) -> Segment:
        """The way in for an injected transaction."""
        xact._enter(self.at)
        return self.segment
