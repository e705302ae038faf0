"""A model that steps its environment itself, as its deck's commands say."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Any

import simpy
from simpy.core import EmptySchedule
from simpy.events import URGENT

from . import diagnosis
from .core.arithmetic import EXACT, whole
from .core.errors import Halt, ParameterError, SimulationError
from .core.limits import Limits
from .embedding import Embedded
from .results import Results
from .scheduling.signals import REST, Signal

_NO_WARMUP: tuple[int, float] = (0, 0)


class Running(Embedded):
    def __init__(self, env: simpy.Environment, seed: int | None, limits: Limits) -> None:
        super().__init__(env, seed, limits)
        self.reports: list[Results] = []
        """The results of each START without NP, and of each REPORT."""
        self.on_report: Callable[[Results], object] = self.reports.append
        self._latest: Results | None = None
        self._horizon = inf
        self._warmup = _NO_WARMUP

    def commands(self, *arguments: Any, **keywords: Any) -> None:
        """The deck's START and the commands around it. `count` is the last START's."""

    def run(
        self,
        start: int | None = None,
        until: float | None = None,
        *,
        warmup: int = 0,
        warmup_time: float = 0,
    ) -> Results:
        """Perform the deck's commands, and return the results.

        If a RESET or CLEAR follows the last START, they are the results from before it.

        `start` supplies a missing START or replaces the last one's count. `until` ends the run
        just before that clock time. With a warm-up, given as a termination count or as a time,
        each START from clock 0 first runs that long and then does a RESET.
        """
        if min(warmup, warmup_time) < 0 or (warmup and warmup_time):
            raise ParameterError("give one warm-up, as a positive count or as a time")
        self._warmup = (warmup, warmup_time)
        takes_count = "count" in inspect.signature(self.commands).parameters
        self._horizon = inf if until is None else until
        self._latest = None
        try:
            with self._located(), self.files.held_back(), suppress(Halt):
                self.commands(**{"count": start} if takes_count and start is not None else {})
                if not takes_count and start is not None:
                    self.simulate(start)
                elif self._latest is None and until is not None:
                    self.simulate(inf)
        finally:
            self._horizon, self._warmup = inf, _NO_WARMUP
        if self._latest is None and type(self).commands is Running.commands:
            raise SimulationError("the deck has no START; give the count with --start N")
        return self._latest if self._latest and self._wiped else self.results()

    def simulate(self, count: float, *, report: bool = True, snap: float = 0) -> Results:
        """START: run until the termination count is used up, with a report after each `snap`."""
        if any(self._warmup) and self._scheduler.now == 0:
            self._warm_up(*self._warmup)
        while 0 < snap < count < inf:
            self._simulate(count, floor=count - snap, report=True)
            if (count := self._scheduler.count) <= 0:
                return self.results()
        return self._simulate(count, floor=0, report=report)

    def _warm_up(self, count: float, time: float) -> None:
        cut_off = self._advance(count or inf, 0, min(time or inf, self._horizon))
        if cut_off and (not time or time >= self._horizon):
            raise SimulationError(f"the run ends at clock {self._horizon:g}, within its warm-up")
        self.reset()

    def _simulate(self, count: float, floor: float, report: bool) -> Results:
        cut_off = self._advance(count, floor, self._horizon)
        self._latest = self.results()
        self._wiped = False
        if (report and self._scheduler.count <= floor) or cut_off:
            self.on_report(self._latest)
        if cut_off:
            raise Halt
        return self._latest

    def _advance(self, count: float, floor: float, horizon: float) -> bool:
        """Step the environment until the count falls to `floor`. True if `horizon` came first."""
        env, scheduler = self.env, self._scheduler
        if env.active_process is not None:
            raise RuntimeError("inside a process, use `yield model.start(n)` to run a model")
        finished, cut_off = self.start(count), env.event()
        if horizon < inf:
            cut_off._ok, cut_off._value = True, None
            env.schedule(cut_off, URGENT, max(horizon - scheduler.now, 0))
        scheduler.floor = floor
        scheduler.in_charge = True
        try:
            while not finished.processed and not cut_off.processed:
                env.step()
        except EmptySchedule:
            raise diagnosis.deadlock(scheduler) from None
        except Exception as error:
            self._passing_error = error
            raise
        finally:
            scheduler.in_charge, scheduler.floor = False, 0
            scheduler.rest()
        return cut_off.processed

    def report(self) -> None:
        """REPORT."""
        self._latest = self.results()
        self.on_report(self._latest)

    def step(self, entries: float) -> None:
        """STEP: run for so many block entries, whatever the termination count."""
        scheduler, left = self._scheduler, whole(entries)

        def count_down(xact: object, at: int) -> None:
            nonlocal left
            if not (left := left - 1):
                scheduler.current.add((-inf, 0, _Pause(scheduler.rest)))

        count = scheduler.count
        self._activity.observe(count_down)
        try:
            self.simulate(EXACT, report=False)
        finally:
            self._activity.observe(count_down, on=False)
            scheduler.count += count - EXACT

    def stop(self, transaction: float = 0, block: float = 0, *, on: bool = True) -> None:
        """STOP: pause before this transaction enters this block; 0 stands for any."""
        stops, wanted = self._activity.stops, (whole(transaction), whole(block))
        if on:
            stops.add(wanted)
        else:
            stops -= {
                stop for stop in stops if wanted[0] in (0, stop[0]) and wanted[1] in (0, stop[1])
            }

    def resume(self) -> None:
        """CONTINUE."""
        if 0 < self._scheduler.count < inf:
            self.simulate(self._scheduler.count)
        else:
            self.report()


class _Pause:
    """Stands first on the current chain, so that the run rests as soon as a block is done."""

    def __init__(self, rest: Callable[[], None]) -> None:
        self._rest = rest

    def _send(self, answer: None) -> Signal:
        self._rest()
        return REST
