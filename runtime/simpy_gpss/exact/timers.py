"""The GENERATEs that time an exact model's run, which a warm-up must not use up."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf, nextafter
from typing import Any

from ..core.blocks import CUSTOMER_VERBS
from ..core.errors import SimulationError
from ..kernel.source import Source
from ..model.warming import Advance, WarmUp
from .engine import KernelEngine as Machinery
from .segment_code import calls, reachable_code, termination_step


@dataclass
class _Timer:
    source: Source
    step: float
    delays: int
    """How many ADVANCEs it has."""
    is_held: bool
    """Whether it stands still in the warm-up. One that ticks many times may do the model's work."""
    xact: Any = None
    due: float = 0


class Timers:
    """For one warm-up, from clock 0, before a START with this count."""

    def __init__(self, machinery: Machinery, count: float, advance: Advance) -> None:
        self._machinery, self._scheduler, self._advance = machinery, machinery.scheduler, advance
        self._timers: list[_Timer] = []
        self._others_count = False
        machinery.prime()
        sources = list(machinery.layout.standing_sources())
        for source in sources if count < inf else ():
            self._classify(source, count, is_alone=len(sources) == 1)

    def _classify(self, source: Source, count: float, is_alone: bool) -> None:
        codes = reachable_code(type(self._machinery.model), source.segment)
        if not source.enabled or not (step := termination_step(codes)):
            return
        verbs, delays = self._verbs_after(source), len(list(calls(codes, "advance")))
        is_once = step >= count
        is_customer = verbs & CUSTOMER_VERBS or (delays and source.limit != 1)
        if source in self._machinery.random_sources and not is_customer:
            if not is_alone and (is_once or not verbs):
                raise self._refusal(source, "is random")
            is_customer = True
        if is_customer or (xact := self._coming(source)) is None:
            self._others_count = True
        else:
            is_held = is_once or source.limit is not None
            self._timers.append(_Timer(source, step, delays, is_held, xact, xact.line_key))

    def _verbs_after(self, source: Source) -> set[str]:
        """Up to the next TERMINATE or GENERATE."""
        standing, verbs = self._machinery.layout.standing, set()
        for number in sorted(n for n in standing if n > source.at):
            if standing[number].verb in ("TERMINATE", "GENERATE"):
                break
            verbs.add(standing[number].verb)
        return verbs

    def _coming(self, source: Source) -> Any:
        waiting = self._machinery.population.all()
        return next((x for x in waiting if not x.at and x.bound_for == source.at), None)

    def _refusal(self, source: Source, cause: str) -> SimulationError:
        block = self._machinery.layout.standing.get(source.at) or f"block {source.at}"
        return SimulationError(f"a warm-up cannot restart the timer at {block}: it {cause}")

    def warm_up(self, warmup: WarmUp) -> bool:
        """Run through it, and start the timers anew. Returns whether there are any."""
        held = [timer for timer in self._timers if timer.is_held]
        for timer in sorted(held, key=lambda timer: (timer.delays > 0, self._arrival(timer))):
            self._hold(timer, warmup)
        if warmup.count and held and len(held) == len(self._timers) and not self._others_count:
            first = min(held, key=lambda timer: timer.due / timer.step)
            if first.delays > 1:
                raise self._refusal(first.source, "has several delays; use --warmup-time")
            warmup = warmup.as_periods(first.due, first.step)
        self._advance(warmup)
        now = self._scheduler.sync()
        for timer in self._timers:
            if not timer.is_held:
                timer.xact = self._coming(timer.source)
                if timer.xact is None:
                    raise self._refusal(timer.source, "is held up")
                timer.xact.waits_in.withdraw(timer.xact)
            timer.xact.mark_time = now + (timer.xact.mark_time if timer.is_held else timer.due)
            timer.xact.sleep_until(now + timer.due)
        return bool(self._timers)

    def _arrival(self, timer: _Timer) -> float:
        return timer.due if timer.xact.waits_in is self._scheduler.future else 0

    def _hold(self, timer: _Timer, warmup: WarmUp) -> None:
        """What a timer does before its delay may set the model up, so it first goes that far."""
        xact, arrival = timer.xact, self._arrival(timer)
        is_early = not arrival or (timer.delays and arrival < (warmup.time or inf))
        if is_early and not xact.at:
            self._run_into_delay(timer, nextafter(arrival, inf))
        if xact.waits_in is not self._scheduler.future:
            raise self._refusal(timer.source, "waits for a condition, not for a constant time")
        timer.due = xact.line_key
        xact.waits_in.withdraw(xact)

    def _run_into_delay(self, timer: _Timer, until: float) -> None:
        machinery = self._machinery
        draws, is_random = machinery.count_draws(), False

        def watch(xact: Any, at: int) -> None:
            nonlocal draws, is_random
            before, draws = draws, machinery.count_draws()
            is_random |= xact is timer.xact and xact.at > 0 and draws > before

        machinery.counts.observe(watch)
        try:
            self._advance(WarmUp(time=until))
        finally:
            machinery.counts.observe(watch, on=False)
        if is_random:
            raise self._refusal(timer.source, "is random")
