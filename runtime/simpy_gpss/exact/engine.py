"""The kernel, as a `Runner` sees it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from simpy.core import EmptySchedule

from ..bridge.stepping import drive
from ..core.arithmetic import EXACT
from ..model.warming import Advance, WarmUp
from ..results import Results
from .machinery import Machinery
from .snapshot import snapshot
from .timers import Timers


class KernelEngine:
    def __init__(self, machinery: Machinery) -> None:
        self._machinery = machinery
        self._scheduler = machinery.scheduler

    @property
    def now(self) -> float:
        return self._scheduler.now

    @property
    def count(self) -> float:
        return self._scheduler.count

    @property
    def wipes(self) -> int:
        return self._machinery.wipes

    def advance(self, count: float, floor: float, horizon: float) -> bool:
        machinery, scheduler = self._machinery, self._scheduler
        if machinery.env.active_process is not None:
            raise RuntimeError("inside a process, use `yield model.start(n)` to run a model")
        finished = machinery.start(count, floor)
        try:
            with machinery.callers_code():
                cut_off = drive(machinery.env, finished, max(horizon - scheduler.now, 0))
        except EmptySchedule:
            raise machinery.diagnosis.deadlock() from None
        finally:
            scheduler.rest()
        machinery.warn_of_circular_wait()
        return cut_off

    def warm_up(self, warmup: WarmUp, count: float, advance: Advance) -> bool:
        return Timers(self._machinery, count, advance).warm_up(warmup)

    def reset(self) -> None:
        self._machinery.reset()

    def snapshot(self) -> Results:
        return snapshot(self._machinery)

    @contextmanager
    def own_code(self) -> Iterator[None]:
        with self._machinery.own_code(), self._machinery.surroundings.files.held_back():
            yield

    def callers_code(self) -> AbstractContextManager[None]:
        return self._machinery.callers_code()

    @contextmanager
    def stepping(self, entries: int) -> Iterator[None]:
        """Around a run with the count EXACT, which then pauses after so many block entries."""
        scheduler, counts = self._scheduler, self._machinery.counts

        def count_down(xact: object, at: int) -> None:
            nonlocal entries
            if not (entries := entries - 1):
                self._machinery.surroundings.pause()

        count = scheduler.count
        counts.observe(count_down)
        try:
            yield
        finally:
            counts.observe(count_down, on=False)
            scheduler.set_count(count - (EXACT - scheduler.count), 0)
