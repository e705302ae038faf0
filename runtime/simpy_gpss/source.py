"""GENERATE."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappush
from typing import TypeAlias

from .arithmetic import Value, whole
from .scheduling.delays import draw_delay
from .scheduling.scheduler import Scheduler
from .scheduling.signals import Segment, Signal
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
        self.interval = interval
        self.spread = spread
        self.first = first
        self.limit = limit
        self.priority = priority
        self.stalls = stalls
        self.at = at
        self._enabled = True
        # Made once, not for each arrival.
        self._stream = scheduler.streams[scheduler.dialect.generate_stream]
        self._parameters, self._on_arrival, self._way_in = (
            scheduler.parameters,
            self._arrive,
            (0, at),
        )
        self._clear()

    def _clear(self) -> None:
        self._primed = False
        self._created = 0
        self._coming: Mover | None = None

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
            self._schedule(_value(self.first), self._scheduler.dialect.earliest_arrival)

    def _schedule(self, first: float | None = None, earliest: float = 0) -> None:
        scheduler = self._scheduler
        if not self._enabled:
            return
        exhausted = self.limit is not None and self._created >= whole(_value(self.limit))
        if exhausted and scheduler.hands_over:
            return
        mean, spread, priority = first or self.interval or 0, self.spread, self.priority
        if callable(mean):
            mean = mean()
        if first or callable(spread):
            spread = None if first else _value(spread)
        delay = draw_delay(self._stream, scheduler.whole_numbers, mean, spread) or earliest
        if exhausted:  # a scan draws one interval more
            return
        self._created += 1
        if type(priority) is not int:
            priority = whole(_value(priority))
        self._coming = xact = Transaction(scheduler, priority, self._parameters())
        xact._send = self._on_arrival
        xact._next = self._way_in
        if delay:
            xact.mark_time = time = scheduler.now + delay
            xact._ticket = ticket = (time, next(scheduler.serials), xact)
            xact._place = future = scheduler.future
            heappush(future.heap, ticket)
        else:
            scheduler.behind(xact)

    def _arrive(self, _answer: None) -> Signal:
        xact, self._coming = self._coming, None
        assert xact is not None
        xact._enter(self.at)
        if self.stalls:
            xact._observer = self._leave
        else:
            self._schedule()
        return xact._follow(self.segment)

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
