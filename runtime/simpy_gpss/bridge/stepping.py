"""Watching the runs of an environment, and stepping it for `Model.run`."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any

import simpy
from simpy.events import URGENT

from ..core.errors import SimulationError
from ..model.events import schedule, withdraw

INTERRUPTS = (KeyboardInterrupt, SystemExit)
_STOCK_STEP = simpy.Environment.step
_INTERRUPTED = (
    "the run was interrupted, perhaps in the middle of a step, so going on could give wrong"
    " figures; make a new model, in a new environment"
)


class RunWatch:
    """Stands in for one environment's `run`, to see how each run ends."""

    def __init__(self, env: simpy.Environment) -> None:
        self._env = env
        self._run = env.run
        self._is_looping = False
        self.is_interrupted = False
        self.on_end: dict[object, Callable[[], None]] = {}
        """What is called once, when the next `env.run` has ended well."""
        vars(env).update(run=self.run, _gpss_watch=self)

    @classmethod
    def of(cls, env: simpy.Environment) -> RunWatch:
        return vars(env).get("_gpss_watch") or cls(env)

    def run(self, until: Any = None) -> Any:
        result = self._loop(lambda: self._run(until))
        while self.on_end:
            self.on_end.popitem()[1]()
        return result

    def drive(self, finished: simpy.Event, duration: float) -> bool:
        """Step until `finished`, or for just under `duration`. True if that came first."""
        env, cut_off = self._env, self._env.event()
        if duration < inf:
            schedule(cut_off, URGENT, duration)

        def steps() -> None:
            while not finished.processed and not cut_off.processed:
                env.step()

        try:
            self._loop(steps)
        finally:
            withdraw(env, [cut_off])
        return cut_off.processed

    def _loop(self, steps: Callable[[], Any]) -> Any:
        self.check()
        try:
            self._is_looping = True
            return steps()
        except INTERRUPTS:
            self.note_interrupt()
            raise
        finally:
            self._is_looping = False

    def is_unobserved(self) -> bool:
        """Whether a stock loop calls a stock `step`, so that nobody can miss a step left out."""
        env = self._env
        is_stock = type(env) is simpy.Environment and simpy.Environment.step is _STOCK_STEP
        return self._is_looping and is_stock and "step" not in vars(env)

    def note_interrupt(self) -> None:
        """Ctrl-C can tear an event or a block in two. The figures so far stay, but nothing goes on."""
        if not self.is_interrupted:
            self.is_interrupted = True
            barrier = self._env.event()  # for a caller's own loop around `env.step`
            barrier.callbacks.append(lambda _: self.check())
            schedule(barrier, URGENT)

    def check(self) -> None:
        if self.is_interrupted:
            raise SimulationError(_INTERRUPTED)
