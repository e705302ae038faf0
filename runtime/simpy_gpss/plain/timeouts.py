"""The timeouts of a process that is displaced. They stay on the schedule, since others may have them."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import Any
from weakref import ref

import simpy
from simpy.events import NORMAL

from ..model.events import withdraw

SHORT = 32
"""The length up to which a schedule is simply searched."""


def note_due_times(env: simpy.Environment, events: list[Any]) -> None:
    """Spare `due_time` its search. A heap has its newest entries above its last leaves."""
    queue = env._queue
    for event in events:
        for place in range(len(queue), max(len(queue) - len(events), 0), -1):
            while place and queue[place - 1][3] is not event:
                place >>= 1
            if place:
                event._due_time = queue[place - 1][0]
                break


def due_time(timeout: Any) -> float:
    """When it fires; now, if it has."""
    env = timeout.env
    if timeout.callbacks is None:
        return env.now  # type: ignore[no-any-return]
    if not hasattr(timeout, "_due_time"):
        timeout._due_time = next((entry[0] for entry in env._queue if entry[3] is timeout), env.now)
    return timeout._due_time  # type: ignore[no-any-return]


def time_left(timeout: Any) -> float:
    """The rest of its delay."""
    if type(timeout.callbacks) is Postponement and timeout.callbacks.left is not None:
        return timeout.callbacks.left
    return due_time(timeout) - timeout.env.now  # type: ignore[no-any-return]


class Postponement(list[Any]):
    """The callbacks of a timeout that stands still for one process, until another waits for it."""

    left: float | None = None
    """The rest of its delay, while it stands still."""
    _is_overdue = _is_off_schedule = False

    def __init__(self, timeout: Any, process: simpy.Process) -> None:
        super().__init__(timeout.callbacks)
        self._timeout, self._process, self._env = timeout, process, process.env

    @classmethod
    def stop(cls, timeout: Any, process: simpy.Process) -> Postponement:
        left = time_left(timeout)
        if type(timeout.callbacks) is not cls:
            timeout.callbacks = cls(timeout, process)
        timeout.callbacks.left = left
        return timeout.callbacks

    def restart(self) -> None:
        if self._timeout.callbacks is self and self.left is not None:
            self._timeout._due_time, self.left = self._env.now + self.left, None
            if self._is_off_schedule:
                self._hold_back(self._timeout)

    def __iter__(self) -> Iterator[Any]:
        """What SimPy calls when the timeout's entry comes up."""
        is_due = self.left is None and self._timeout._due_time <= self._env.now
        return super().__iter__() if is_due else iter([self._hold_back])

    def _hold_back(self, timeout: Any) -> None:
        timeout.callbacks, self._is_overdue = self, True
        self._is_off_schedule = self.left is not None
        if not self._is_off_schedule:
            heappush(self._env._queue, (timeout._due_time, NORMAL, next(self._env._eid), timeout))

    def append(self, callback: object) -> None:
        """For another listener, the timeout gets its first time back."""
        super().append(callback)
        env, timeout = self._env, self._timeout
        if env.active_process is not self._process:
            timeout.callbacks = self.copy()
            del timeout._due_time
            if self._is_overdue:
                withdraw(env, [timeout])
                env.schedule(timeout)


class _Deserted(list[Any]):
    """The callbacks of a timeout that its only listener has left."""


class Sweeper:
    """Takes deserted timeouts off the schedule, where they would pile up and move the clock."""

    def __init__(self, env: simpy.Environment) -> None:
        self._queue: list[Any] = env._queue
        self._deserted = 0

    def desert(self, timeout: Any) -> None:
        """Its process has stopped listening to it."""
        if type(timeout.callbacks) is not list or timeout.callbacks:
            return
        timeout.callbacks, queue = _Deserted(), self._queue
        self._deserted += 1
        if 2 * self._deserted > len(queue) + SHORT:
            self._deserted = 0
            weak = [_weakened(entry) for entry in queue if _is_deserted(entry[3])]
            queue[:] = [entry for entry in queue if not _is_deserted(entry[3])]
            heapify(queue)
            for entry in weak:
                self._put_back(*entry)

    def sweep_front(self) -> None:
        while self._queue and _is_deserted(self._queue[0][3]):
            if self._put_back(*_weakened(heappop(self._queue))):
                return

    def _put_back(self, place: tuple[Any, ...], reference: ref[Any]) -> bool:
        """Whoever still has a timeout can yet wait for it. Any other is gone with its entry."""
        if (timeout := reference()) is not None:
            heappush(self._queue, (*place, timeout))
        return timeout is not None


def _is_deserted(event: Any) -> bool:
    return type(event.callbacks) is _Deserted and not event.callbacks


def _weakened(entry: tuple[Any, ...]) -> tuple[tuple[Any, ...], ref[Any]]:
    return entry[:3], ref(entry[3])
