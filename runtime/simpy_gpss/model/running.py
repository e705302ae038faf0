"""Performing a deck's commands, for which the model steps its environment itself."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from math import inf

from ..core.errors import Halt, SimulationError
from ..io.progress import Status
from ..results import Results
from .engine import Engine
from .warming import Pilot, Warming, WarmUp, fly_pilot, with_growth


class Runner:
    def __init__(self, engine: Engine, on_report: Callable[[Results], object]) -> None:
        self._engine = engine
        self._on_report = on_report
        self._latest: Results | None = None
        self._wipes_then = 0
        self.overrides_np = False
        """Whether a START that asks for no report makes one too."""
        self._horizon = self._count_at_start = inf
        self._warmup = WarmUp()
        self._pilots: list[Pilot] = []
        """One for each START from clock 0 that is still to come. The last serves any further."""
        self._warming: Warming | None = None
        self._warm: Results | None = None
        """The figures at the end of the warm-up."""

    def run(
        self,
        commands: Callable[..., object] | None,
        start: int | None,
        until: float | None,
        warmup: WarmUp,
        pilots: Iterable[Pilot] = (),
    ) -> Results:
        takes_count = commands is not None and "count" in inspect.signature(commands).parameters
        self._warmup, self._horizon, self._latest = warmup, inf if until is None else until, None
        self._pilots = [*pilots]
        try:
            with self._engine.own_code(), self._engine.files.held_back(), suppress(Halt):
                if commands is not None:
                    commands(**{"count": start} if takes_count and start is not None else {})
                if not takes_count and start is not None:
                    self.simulate(start)
                elif until is not None and (
                    self._latest is None or (self._is_wiped() and not takes_count)  # a warm-up
                ):
                    self.simulate(inf)
        finally:
            self._horizon, self._warmup = inf, WarmUp()
        if self._latest is None and commands is None:
            raise SimulationError("the deck has no START; give the count with --start N")
        return self._latest if self._latest and self._is_wiped() else self.results()

    def _is_wiped(self) -> bool:
        """Whether a RESET or CLEAR has followed the latest START."""
        return self._wipes_then != self._engine.wipes

    def simulate(self, count: float, report: bool = True, snap: float = 0) -> Results:
        if self._engine.now == 0:
            self._warm = self._warming = None
            if any(self._warmup):
                self._warm_up(count)
        while 0 < snap < count < inf:
            self._simulate(count, floor=count - snap, report=True)
            if (count := self._engine.count) <= 0 or self._engine.has_run_out:
                return self.results()
        return self._simulate(count, floor=0, report=report)

    def results(self) -> Results:
        results = self._engine.snapshot()
        if self._warm is None or results.start_time < self._warm.clock:  # a CLEAR has followed
            return results
        return with_growth(results, self._warm)

    def _warm_up(self, count: float) -> None:
        if count < inf and self._pilots:
            pilot = self._pilots.pop(0) if len(self._pilots) > 1 else self._pilots[0]
            self._warming = Warming(self._engine, count, pilot)
            self._warming.run(self._warmup, self._advance_through)
        else:
            self._advance_through(self._warmup)
        if self._engine.has_run_out:
            raise SimulationError(
                "the recorded arrivals have all left within the warm-up; shorten it, or feed more"
                " arrivals"
            )
        self._engine.reset()
        self._warm = self._engine.snapshot()

    def _advance_through(self, warmup: WarmUp) -> None:
        count, time = warmup
        cut_off = self._advance(count or inf, 0, min(time or inf, self._horizon))
        if cut_off and (not time or time >= self._horizon):
            raise SimulationError(
                f"the run ends at clock {self._horizon:g}, within its warm-up; shorten the"
                " warm-up, or raise --until"
            )

    def _simulate(self, count: float, floor: float, report: bool) -> Results:
        cut_off = self._advance(count, floor, self._horizon)
        if (
            self._warm is not None
            and self._engine.count <= 0
            and self._engine.now <= self._warm.clock
        ):
            raise SimulationError(
                "the run ends as soon as its warm-up does, so no time is measured; shorten the"
                " warm-up, or raise START"
            )
        if self._warming is not None and not floor:
            warming, self._warming = self._warming, None
            warming.check()
        report = report or self.overrides_np
        has_ended = self._engine.count <= floor or self._engine.has_run_out
        results = self._take_results((report and has_ended) or cut_off)
        if cut_off:
            raise Halt
        return results

    def _take_results(self, announce: bool) -> Results:
        self._latest, self._wipes_then = self.results(), self._engine.wipes
        if announce:
            with self._engine.callers_code():
                self._on_report(self._latest)
        return self._latest

    def _advance(self, count: float, floor: float, horizon: float) -> bool:
        self._count_at_start = count
        return self._engine.advance(count, floor, horizon)

    def report(self) -> None:
        self._take_results(announce=True)

    def resume(self) -> None:
        if 0 < self._engine.count < inf:
            self.simulate(self._engine.count)
        else:
            self.report()

    def status(self) -> Status:
        engine, total = self._engine, self._count_at_start
        description = f"clock {engine.now:,.0f}"
        if self._horizon < inf:
            return description, engine.now, self._horizon
        if 1 < total < inf:
            return description, total - engine.count, total
        return description, 0, None


class PilotRunner(Runner):
    """It performs the commands of a second model, only to see who ends each START from clock 0."""

    def fly(
        self,
        commands: Callable[..., object] | None,
        start: int | None,
        until: float | None,
        warmup: WarmUp,
    ) -> list[Pilot]:
        self._flown: list[Pilot] = []
        with suppress(SimulationError):
            self.run(commands, start, until, warmup)
        return self._flown

    def simulate(self, count: float, report: bool = True, snap: float = 0) -> Results:
        if self._engine.now == 0 and count < inf:
            self._flown.append(fly_pilot(self._engine, count, self._warmup, self._horizon))
        return self._take_results(announce=False)
