"""An environment's schedule, and events that skip it."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from math import inf
from typing import Any, TypeAlias

import simpy
from simpy.events import Condition

from ..core.limits import Limits
from ..model.events import settle

Entry: TypeAlias = tuple[float, int, int, Any]
"""An event on the schedule, after its time, its priority and its serial number."""
_CHECK_EVERY = 1024  # steps


def failure(env: simpy.Environment, error: BaseException) -> simpy.Event:
    """A processed event that raises `error` in the process that gets it."""
    event = settle(env.event(), error)
    event._ok = False
    return event


def process_now(event: simpy.Event) -> None:
    """Call a triggered event's callbacks, as `Environment.step` would."""
    callbacks, event.callbacks = event.callbacks, None  # type: ignore[assignment]
    for callback in callbacks:
        callback(event)


def take_present(env: simpy.Environment, is_wanted: Callable[[Entry], bool]) -> list[Any]:
    """Take events of this instant off the schedule. The others keep their order."""
    queue: list[Any] = env._queue
    now, taken, others = env._now, [], []
    while queue and queue[0][0] <= now:
        entry = heappop(queue)
        if is_wanted(entry):
            taken.append(entry[3])
        else:
            others.append(entry)
    for entry in others:
        heappush(queue, entry)
    return taken


def due_times(env: simpy.Environment) -> dict[simpy.Event, float]:
    return {entry[3]: entry[0] for entry in env._queue}


def frame_of(process: simpy.Process) -> Any:
    return getattr(process._generator, "gi_frame", None)


def parts_of(event: Any) -> list[Any]:
    """The events that a condition is made of, however deep; of any other event, itself."""
    if isinstance(event, Condition):
        return [part for each in event._events for part in parts_of(each)]
    return [event]


def turn_clock_back(env: simpy.Environment) -> None:
    """Set the clock to 0. Events that someone still waits for keep their distance from it."""
    queue = env._queue
    queue[:] = [(time - env._now, *rest) for time, *rest in queue if rest[2].callbacks]  # type: ignore[misc, attr-defined]
    heapify(queue)
    for *_, event in queue:
        if hasattr(event, "_due_time"):
            event._due_time -= env._now
    env._now = 0


def run_until(
    env: simpy.Environment, finished: simpy.Event, horizon: float, limits: Limits
) -> None:
    """Step until `finished`, until just before `horizon`, or until nothing is left to do."""
    queue, step = env._queue, env.step
    standing_at, steps = env.now, 0
    while True:
        for _ in range(_CHECK_EVERY):
            if finished.callbacks is None or not queue or queue[0][0] >= horizon:
                if finished.callbacks is not None and env.now < horizon < inf:
                    env._now = horizon
                _raise_failure(env)
                return
            step()
        standing_at, steps = env.now, steps + _CHECK_EVERY if env.now == standing_at else 0
        limits.check("steps", steps / 2, "the clock never moves")
        limits.check("transactions", len(queue) / 2, "events pile up")


def _raise_failure(env: simpy.Environment) -> None:
    """The error of an owner's process in the run's last instant has not had its turn yet."""
    for *_, event in env._queue:
        if not event._ok and not event.defused and not event.callbacks:
            event.defused = True
            raise event._value
