"""Noticing that an environment is run without its model."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

import simpy

from .stepping import is_run_until, withdraw


class Unstarted:
    """Calls back when an `env.run` ends, unless it has been called off."""

    def __init__(self, env: simpy.Environment, notice: Callable[[], None]) -> None:
        self._env = env
        self._notice: Callable[[], None] | None = notice
        self._made_at = env.now
        self._probe = env.timeout(0)
        self._probe.callbacks.append(self._run_has_begun)

    def call_off(self) -> None:
        if self._notice is not None and not self._probe.processed:
            withdraw(self._env, [self._probe])
        self._notice = None

    def check(self) -> None:
        """For the runs whose end could not be seen coming."""
        if self._env.now > self._made_at:
            self._run_has_ended()

    def _run_has_begun(self, _probe: simpy.Event) -> None:
        if self._env.peek() == inf:
            self._run_has_ended()
        for *_, event in self._env._queue:
            if type(event) is simpy.Event and is_run_until(event):
                event.callbacks.insert(0, self._run_has_ended)

    def _run_has_ended(self, _event: simpy.Event | None = None) -> None:
        notice, self._notice = self._notice, None
        if notice is not None:
            notice()
