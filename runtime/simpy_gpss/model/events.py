"""Placing SimPy's events more exactly than its public names allow."""

from __future__ import annotations

from collections.abc import Collection
from heapq import heapify
from typing import TypeVar

import simpy
from simpy.events import EventPriority

from ..core.arithmetic import as_time

E = TypeVar("E", bound=simpy.Event)


def settle(event: E, value: object = None) -> E:
    """Mark an event as processed, so that a process that yields it goes on without a pause."""
    event._ok, event._value, event.callbacks = True, value, None  # type: ignore[assignment]
    return event


def schedule(event: simpy.Event, priority: int, delay: float = 0) -> None:
    """Let an event succeed, with a priority among those of its instant."""
    event._ok, event._value = True, None
    event.env.schedule(event, EventPriority(priority), delay)


def withdraw(env: simpy.Environment, events: Collection[simpy.Event]) -> None:
    """Take events off the schedule, where they would move the clock for nothing."""
    if events:
        env._queue[:] = [entry for entry in env._queue if entry[3] not in events]
        heapify(env._queue)


def timeout_at(env: simpy.Environment, time: float) -> simpy.Event:
    """At this very time, which the present plus a delay can miss by a rounding."""
    timeout = env.timeout(as_time(delay := max(time - env.now, 0.0)))
    if delay and env.now + delay != time:
        env._queue[:] = [(time, *e[1:]) if e[3] is timeout else e for e in env._queue]
        heapify(env._queue)
    return timeout
