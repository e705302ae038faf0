"""A timeout at a given time of a SimPy environment."""

from __future__ import annotations

from heapq import heapify

import simpy

from ..core.arithmetic import as_time


def timeout_at(env: simpy.Environment, time: float) -> simpy.Event:
    """At this very time, which the present plus a delay can miss by a rounding."""
    timeout = env.timeout(as_time(delay := max(time - env.now, 0.0)))
    if delay and env.now + delay != time:
        env._queue[:] = [(time, *e[1:]) if e[3] is timeout else e for e in env._queue]
        heapify(env._queue)
    return timeout
