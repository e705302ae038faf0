"""Helpers for generator methods, and the delays that a preemption stops."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import simpy

from ..core.arithmetic import Value, as_time
from ..core.errors import Stop
from .simpy_parts import fire, rank

Process: TypeAlias = Generator[simpy.Event, Any, Any]
"""A generator method. It may return another, for `follow`."""


def follow(process: Process | None) -> Process:
    """Run a generator, then the one that it returns, and so on."""
    while process is not None:
        process = yield from process


def countdown(count: Value) -> Iterator[Value]:
    """The values of a LOOP's parameter: the first, and then those that are positive."""
    yield count
    while (count := count - 1) > 0:
        yield count


@dataclass(eq=False)
class _Job:
    done: simpy.Event
    left: float
    priority: float
    gives_up: bool
    end: float | None = None
    """None while it stands still."""

    def go_on(self) -> None:
        self.end = self.done.env.now + self.left
        fire(self.done, rank(self.priority), delay=self.left)


class Jobs:
    """Who is at work, and who has been displaced from how many facilities."""

    def __init__(self, env: simpy.Environment) -> None:
        self._env = env
        self._jobs: dict[object, _Job] = {}
        self._lost: dict[object, int] = {}
        self._unaware: set[object] = set()
        """Displaced while they did something else."""

    def work(
        self, delay: float, priority: float, gives_up: bool
    ) -> Generator[simpy.Event, Any, float | None]:
        if delay < 0:
            raise Stop(f"a delay cannot be {delay:g}")
        process = self._env.active_process
        if process in self._unaware:
            self._unaware.remove(process)
            if gives_up:
                return 0
        if not delay:
            return None
        job = _Job(self._env.event(), delay, priority, gives_up)
        self._jobs[process] = job
        if process not in self._lost:
            job.go_on()
        try:
            while True:
                try:
                    yield job.done
                    return None
                except simpy.Interrupt as interrupt:
                    if job is not interrupt.cause:
                        raise
                    if gives_up:
                        return as_time(job.left)
        finally:
            del self._jobs[process]

    def suspend(self, process: simpy.Process | None) -> None:
        self._lost[process] = self._lost.get(process, 0) + 1
        job, now = self._jobs.get(process), self._env.now
        if job is None or process is None:
            self._unaware.add(process)
        elif job.end is not None and (job.end > now or job.gives_up):
            job.done, job.left, job.end = self._env.event(), job.end - now, None
            process.interrupt(job)

    def resume(self, process: simpy.Process | None) -> None:
        self._lost[process] -= 1
        if not self._lost[process]:
            del self._lost[process]
            job = self._jobs.get(process)
            if job is not None and job.end is None:
                job.go_on()

    def forget(self, process: simpy.Process | None) -> None:
        """It has given back the facility, and need not hear that it was displaced."""
        self._unaware.discard(process)
