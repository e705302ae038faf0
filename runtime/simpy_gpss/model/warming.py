"""A warm-up, which must not use up the timer that ends the run, and the growth of counters since."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import ceil, inf, nextafter
from typing import NamedTuple

from ..core import Row
from ..core.arithmetic import Value
from ..core.errors import SimulationError
from ..results import Results
from .engine import Engine
from .timers import Ledger, Role, Watch

_PILOT_LENGTH = 1000  # times the latest first arrival
_REMEDY = "end the run with a constant timer, such as GENERATE 480 and TERMINATE 1"


class WarmUp(NamedTuple):
    terminations: float = 0
    time: float = 0


class Pilot(NamedTuple):
    """What a second model, with another seed, has shown of one START from clock 0."""

    watch: Watch
    ended_by: Ledger | None
    length: float
    """The clock at which the delay of its last termination ended."""


def fly_pilot(engine: Engine, count: float, warmup: WarmUp, horizon: float) -> Pilot:
    """Run that second model. Its errors only cut the pilot short: the real run shows its own."""
    watch, ended_by, length = Watch(engine), None, 0.0
    try:
        if watch.note_first_times(count):
            latest = max((time for times in watch.first_times for time in times), default=0)
            if engine.advance(engine.count, 0, min(_PILOT_LENGTH * latest, horizon)):
                return Pilot(watch, None, 0)
        if (ended_by := watch.last) is not None:
            length = ended_by.last_due
        # A timer that has not rung yet may do so in the longer run.
        silent = (each for each in watch.ledgers if each.origin.arrivals <= 1)
        times = (time for each in silent if not each.lowerings for time in each.due_times())
        reach = 4 * (engine.now + warmup.time)
        end = nextafter(max((time for time in times if time <= reach), default=0), inf)
        while 0 < engine.now < end:
            engine.advance(count, 0, end)
    except SimulationError:
        pass
    finally:
        watch.stop()
    return Pilot(watch, ended_by, length)


class Warming:
    """One warm-up from clock 0, before a START of `count`."""

    def __init__(self, engine: Engine, count: float, pilot: Pilot) -> None:
        self._engine, self._count, self._pilot = engine, count, pilot
        self._watch = watch = Watch(engine)
        self._seen = dict(zip(watch.ledgers, pilot.watch.ledgers, strict=False))
        """For each source, its ledger from the pilot."""
        self._random = {
            own for own, seen in self._seen.items() if own.first_arrival != seen.first_arrival
        }
        self._timers: list[Ledger] = []

    def _roles(self) -> dict[Ledger, Role]:
        return {
            own: seen.role(self._count, own in self._random) for own, seen in self._seen.items()
        }

    def run(self, warmup: WarmUp, advance: Callable[[WarmUp], None]) -> None:
        """Run through it, and start the timers anew."""
        engine = self._engine
        if Role.TIMER in self._roles().values():
            self._watch.note_first_times(inf)
            times = zip(self._watch.first_times, self._pilot.watch.first_times, strict=False)
            self._random |= {own for own, (a, b) in zip(self._seen, times, strict=False) if a != b}
        roles = self._roles()
        self._refuse_roles(roles)
        self._timers = [own for own, role in roles.items() if role is Role.TIMER]
        if self._count == 1 and warmup.time and not self._timers:
            raise SimulationError(
                "this run ends at its first termination, so a warm-up would leave nothing to"
                f" measure; {_REMEDY}, or raise START"
            )
        # One that ticks many times may do the model's work, and so goes on.
        seen = self._seen
        held = [t for t in self._timers if seen[t].step >= self._count or seen[t].origin.is_limited]
        held.sort(key=lambda timer: (seen[timer].has_delays, timer.first_arrival))
        sleepers = {timer: self._hold(timer, warmup, advance) for timer in held}
        counting = [role for role in roles.values() if role is not Role.NONE]
        if warmup.terminations and held and len(held) == len(counting):
            first = min((seen[timer] for timer in held), key=lambda t: t.first_due / t.step)
            warmup = WarmUp(time=ceil(warmup.terminations / first.step) * first.first_due)
        advance(warmup)
        for timer in self._timers:
            sleeper, due = sleepers.get(timer) or (self._take(timer)[0], timer.first_arrival)
            engine.wake(sleeper, engine.now + due)
        self._began_at = engine.now

    def _refuse_roles(self, roles: dict[Ledger, Role]) -> None:
        counting = {own: role for own, role in roles.items() if role is not Role.NONE}
        for own, role in counting.items():
            if role is Role.RANDOM_TIMER and (len(roles) > 1 or self._seen[own].is_single):
                raise _refusal(own, "is random")
            if set(counting.values()) == {Role.CONDITION}:
                raise _refusal(own, "ends the run only when a condition holds, such as one on AC1")

    def _hold(
        self, timer: Ledger, warmup: WarmUp, advance: Callable[[WarmUp], None]
    ) -> tuple[object, float]:
        """What a timer does before its delay may set the model up, so it first goes that far."""
        if self._seen[timer].waits_long:
            raise _refusal(timer, "waits for a condition, not for a constant time")
        is_early = self._seen[timer].has_delays and timer.first_arrival < (warmup.time or inf)
        if is_early and self._engine.now <= timer.first_arrival:
            advance(WarmUp(time=nextafter(timer.first_arrival, inf)))
        return self._take(timer)

    def _take(self, timer: Ledger) -> tuple[object, float]:
        if len(sleepers := self._engine.sleepers(timer.origin)) != 1:
            raise _refusal(timer, "waits for a condition, not for a constant time")
        self._engine.hold(sleepers[0][0])
        return sleepers[0]

    def check(self) -> None:
        """After the START: refuse its figures if the warm-up has shortened it after all."""
        self._watch.stop()
        if self._engine.count > 0 or (last := self._watch.last) is None:
            return
        roles = {own: own.role(self._count, own in self._random) for own in self._watch.ledgers}
        if last not in self._timers:
            if roles[last] is Role.TIMER:
                raise _refusal(last, "did not show itself in the pilot run")
            if set(roles.values()) <= {Role.NONE, Role.CONDITION}:
                self._refuse_roles(roles)
        elif self._seen[last] is self._pilot.ended_by and Role.CUSTOMER not in roles.values():
            length, began_at = self._pilot.length, self._began_at
            if last.last_due - began_at < length - min(began_at, length) / 2:
                raise _refusal(last, "is random, or reads the absolute clock AC1")


def _refusal(timer: Ledger, cause: str) -> SimulationError:
    return SimulationError(
        f"a warm-up cannot restart the timer at {timer.origin.name}: it {cause}; {_REMEDY}"
    )


def with_growth(results: Results, warm: Results) -> Results:
    """Savevalues and matrices get `growth`: their values less those in `warm`."""

    def paired(section: str) -> list[tuple[Row, Row]]:
        before = {row["name"]: row for row in warm.rows[section]}
        return [(row, before.get(row["name"], {})) for row in results.rows[section]]

    savevalues = [
        {**row, "growth": _less(row["value"], old.get("value", 0))}
        for row, old in paired("savevalues")
    ]
    matrices = [
        {**row, "growth": _cell_growth(dict(row["cells"].items()), old)}
        for row, old in paired("matrices")
    ]
    return replace(results, rows=results.rows | {"savevalues": savevalues, "matrices": matrices})


def _cell_growth(cells: dict[tuple[int, ...], Value], old: Row) -> dict[tuple[int, ...], Value]:
    before = dict(old.get("cells", {}).items())
    return {at: _less(cells.get(at, 0), before.get(at, 0)) for at in sorted({*cells, *before})}


def _less(value: Value, before: Value) -> Value:
    """None for text."""
    is_number = isinstance(value, int | float) and isinstance(before, int | float)
    return value - before if is_number else None
