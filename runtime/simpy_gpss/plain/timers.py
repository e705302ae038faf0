"""The timer of `end_after`, which a warm-up starts anew."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import simpy

from .processes import Process
from .simpy_parts import Timeout


@dataclass
class Timer:
    env: simpy.Environment
    length: float
    step: float
    priority: float
    limit: float
    ring: Callable[[], None]
    _turn: int = 0

    def stop(self) -> None:
        self._turn += 1

    def start(self) -> None:
        self.stop()
        self.env.process(self._run(self._turn))

    def _run(self, turn: int) -> Process:
        due: simpy.Event | None = Timeout(self.env, self.length, self.priority)
        rings = 0
        while due is not None:
            yield due
            if turn != self._turn:
                return
            rings += 1
            due = None if rings >= self.limit else Timeout(self.env, self.length, self.priority)
            self.ring()
