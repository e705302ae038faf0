"""Performing a deck's commands, for which the model steps its environment itself."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from math import inf

from simpy.core import EmptySchedule

from ..bridge.stepping import drive
from ..core.arithmetic import EXACT
from ..core.errors import Halt, ParameterError, SimulationError
from ..io.progress import Status
from ..results import Results
from .machinery import Machinery
from .snapshot import snapshot

_NO_WARMUP: tuple[int, float] = (0, 0)


class Runner:
    def __init__(self, machinery: Machinery, on_report: Callable[[Results], object]) -> None:
        self._machinery = machinery
        self._scheduler = machinery.scheduler
        self._on_report = on_report
        self._latest: Results | None = None
        self._wipes_then = 0
        self._horizon = self._count_at_start = inf
        self._warmup = _NO_WARMUP

    def run(
        self,
        commands: Callable[..., object] | None,
        start: int | None,
        until: float | None,
        warmup: tuple[int, float],
    ) -> Results:
        if min(warmup) < 0 or all(warmup):
            raise ParameterError("give one warm-up, as a positive count or as a time")
        machinery = self._machinery
        takes_count = commands is not None and "count" in inspect.signature(commands).parameters
        self._warmup, self._horizon, self._latest = warmup, inf if until is None else until, None
        try:
            with machinery.own_code(), machinery.surroundings.files.held_back(), suppress(Halt):
                if commands is not None:
                    commands(**{"count": start} if takes_count and start is not None else {})
                if not takes_count and start is not None:
                    self.simulate(start)
                elif self._latest is None and until is not None:
                    self.simulate(inf)
        finally:
            self._horizon, self._warmup = inf, _NO_WARMUP
        if self._latest is None and commands is None:
            raise SimulationError("the deck has no START; give the count with --start N")
        is_wiped = self._wipes_then != machinery.wipes
        return self._latest if self._latest and is_wiped else snapshot(machinery)

    def simulate(self, count: float, report: bool = True, snap: float = 0) -> Results:
        if any(self._warmup) and self._scheduler.now == 0:
            self._warm_up(*self._warmup)
        while 0 < snap < count < inf:
            self._simulate(count, floor=count - snap, report=True)
            if (count := self._scheduler.count) <= 0:
                return snapshot(self._machinery)
        return self._simulate(count, floor=0, report=report)

    def _warm_up(self, count: float, time: float) -> None:
        cut_off = self._advance(count or inf, 0, min(time or inf, self._horizon))
        if cut_off and (not time or time >= self._horizon):
            raise SimulationError(f"the run ends at clock {self._horizon:g}, within its warm-up")
        self._machinery.reset()

    def _simulate(self, count: float, floor: float, report: bool) -> Results:
        cut_off = self._advance(count, floor, self._horizon)
        self._machinery.warn_of_circular_wait()
        results = self._take_results((report and self._scheduler.count <= floor) or cut_off)
        if cut_off:
            raise Halt
        return results

    def _take_results(self, announce: bool) -> Results:
        self._latest, self._wipes_then = snapshot(self._machinery), self._machinery.wipes
        if announce:
            with self._machinery.callers_code():
                self._on_report(self._latest)
        return self._latest

    def _advance(self, count: float, floor: float, horizon: float) -> bool:
        """Step the environment until the count falls to `floor`. True if `horizon` came first."""
        machinery, scheduler = self._machinery, self._scheduler
        if machinery.env.active_process is not None:
            raise RuntimeError("inside a process, use `yield model.start(n)` to run a model")
        finished, self._count_at_start = machinery.start(count, floor), count
        try:
            with machinery.callers_code():
                return drive(machinery.env, finished, max(horizon - scheduler.now, 0))
        except EmptySchedule:
            raise machinery.diagnosis.deadlock() from None
        finally:
            scheduler.rest()

    def report(self) -> None:
        self._take_results(announce=True)

    def step(self, entries: int) -> None:
        scheduler, counts = self._scheduler, self._machinery.counts

        def count_down(xact: object, at: int) -> None:
            nonlocal entries
            if not (entries := entries - 1):
                self._machinery.surroundings.pause()

        count = scheduler.count
        counts.observe(count_down)
        try:
            self.simulate(EXACT, report=False)
        finally:
            counts.observe(count_down, on=False)
            scheduler.set_count(count - (EXACT - scheduler.count), 0)

    def resume(self) -> None:
        if 0 < self._scheduler.count < inf:
            self.simulate(self._scheduler.count)
        else:
            self.report()

    def status(self) -> Status:
        scheduler, total = self._scheduler, self._count_at_start
        description = f"clock {scheduler.now:,.0f}"
        if self._horizon < inf:
            return description, scheduler.now, self._horizon
        if 1 < total < inf:
            return description, total - scheduler.count, total
        return description, 0, None
