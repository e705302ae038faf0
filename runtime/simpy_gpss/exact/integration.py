"""INTEGRATE: user variables that change continuously between events."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf, nextafter
from typing import Any

from ..core.errors import Stop
from ..kernel.scheduler import Scheduler
from ..kernel.signals import Segment

TOLERANCE = 1e-9
_ON_THRESHOLD = 1e-9
_FAR = 1e12  # how far to look for a threshold when no event lies ahead
_STEPS_PER_RATE = 5  # what one evaluation of the rates counts against Limits.steps

Threshold = tuple[Callable[[], float], Segment]


@dataclass
class Integral:
    attribute: str
    rate: Callable[[], float]
    thresholds: Sequence[Threshold]
    on: bool = True


@dataclass
class Forecast:
    time: float
    values: dict[str, float]
    crossed: list[Segment]


class Integrator:
    """Looks ahead for a crossing, but changes the variables only when the clock has moved."""

    def __init__(
        self, model: object, scheduler: Scheduler, send: Callable[[Segment], object]
    ) -> None:
        self._model = model
        self._scheduler = scheduler
        self._send = send
        self.integrals: dict[str, Integral] = {}
        self._time = scheduler.now
        self._forecast: Forecast | None = None
        self._is_solving = False
        """A rate may read the clock, which must not start another solution."""

    def add(self, integral: Integral) -> None:
        if not self.integrals:
            self.restart()
            self._scheduler.follow(self)
        self.integrals[integral.attribute] = integral

    def switch(self, attribute: str, on: bool) -> None:
        if attribute not in self.integrals:
            raise Stop(
                f"no INTEGRATE defines {attribute.upper()}, so its integration cannot be switched"
                " on or off"
            )
        self.integrals[attribute].on = on

    def restart(self) -> None:
        self._time, self._forecast = self._scheduler.now, None

    def look_ahead(self, until: float) -> float:
        self._forecast = None
        if not any(integral.on and integral.thresholds for integral in self.integrals.values()):
            return until
        self._forecast = forecast = self._solve(min(until, self._time + _FAR))
        return forecast.time if forecast.crossed else until

    def catch_up(self) -> None:
        now, forecast = self._scheduler.now, self._forecast
        if self._time >= now or self._is_solving:
            return
        while self._time < now:
            if forecast is None or forecast.time != now:
                forecast = self._solve(now)
            vars(self._model).update(forecast.values)
            self._time = forecast.time
            for segment in forecast.crossed:
                self._send(segment)
        self._forecast = None

    @contextmanager
    def previewed(self) -> Iterator[None]:
        """Show the variables as they are now, and keep the steps of the solution as they were."""
        scheduler, held = self._scheduler, {a: getattr(self._model, a) for a in self.integrals}
        try:
            if held and self._time < scheduler.look():
                vars(self._model).update(self._solve(scheduler.now).values)
            yield
        finally:
            vars(self._model).update(held)

    def _solve(self, until: float) -> Forecast:
        active = [integral for integral in self.integrals.values() if integral.on]
        if not active:
            return Forecast(until, {}, [])
        scheduler, now = self._scheduler, self._scheduler.now
        before = {
            integral.attribute: getattr(self._model, integral.attribute) for integral in active
        }
        self._is_solving = True
        try:
            return self._integrate(active, before, until)
        finally:
            self._is_solving = False
            scheduler.pretend(now)
            vars(self._model).update(before)

    def _integrate(
        self, active: list[Integral], before: dict[str, float], until: float
    ) -> Forecast:
        from scipy.integrate import solve_ivp

        scheduler, steps = self._scheduler, 0

        def rates(time: float, values: Sequence[float]) -> list[float]:
            nonlocal steps
            steps += _STEPS_PER_RATE
            scheduler.limits.check("steps", steps, "the integration reaches no event or threshold")
            scheduler.pretend(float(time))
            vars(self._model).update(zip(before, map(float, values), strict=True))
            return [integral.rate() for integral in active]

        start = list(before.values())
        slopes = rates(self._time, start)
        crossings = [
            _Crossing(index, level(), segment, start[index], slopes[index])
            for index, integral in enumerate(active)
            for level, segment in integral.thresholds
        ]
        events = [crossing for crossing in crossings if crossing.direction]
        solution = solve_ivp(
            rates, (self._time, until), start, events=events, rtol=TOLERANCE, atol=TOLERANCE
        )
        if not solution.success:
            raise Stop(
                f"the integration failed: {solution.message} Check that each INTEGRATE's rate"
                " stays finite"
            )
        time, values = float(solution.t[-1]), solution.y[:, -1].tolist()
        crossed = [
            event.segment
            for event, times in zip(events, solution.t_events or (), strict=True)
            if len(times) or (event.began_away and event.is_on(values[event.index]))
        ]
        time = max(time, nextafter(self._time, inf))
        return Forecast(time, dict(zip(before, values, strict=True)), crossed)


class _Crossing:
    """An event function for `solve_ivp`. Leaving a threshold is no crossing."""

    terminal = True

    def __init__(
        self, index: int, level: float, segment: Segment, value: float, slope: float
    ) -> None:
        self.index = index
        self.level = level
        self.segment = segment
        self.began_away = not self.is_on(value)
        self.direction = level - value if self.began_away else -slope

    def is_on(self, value: float) -> bool:
        return abs(value - self.level) <= _ON_THRESHOLD * max(abs(self.level), 1)

    def __call__(self, time: float, values: Any) -> Any:
        return values[self.index] - self.level
