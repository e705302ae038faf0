"""Who steps an environment, and stepping it for `Model.run`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection
from heapq import heapify
from math import inf

import simpy
from simpy.core import StopSimulation
from simpy.events import URGENT


def drive(env: simpy.Environment, finished: simpy.Event, duration: float) -> bool:
    """Step until `finished`, or for just under `duration`. True if that came first."""
    cut_off = env.event()
    if duration < inf:
        cut_off._ok, cut_off._value = True, None
        env.schedule(cut_off, URGENT, duration)
    try:
        while not finished.processed and not cut_off.processed:
            env.step()
    finally:
        withdraw(env, [cut_off])
    return cut_off.processed


_PLAIN_LOOPS = (simpy.Environment.run.__code__, drive.__code__)


def ring(alarm: Callable[[simpy.Event, bool], None], timeout: simpy.Event) -> None:
    """A timeout's callback, which tells the alarm whether anyone could be watching the steps.

    Nobody is if a stock environment's step was called straight from one of the two loops.
    """
    frame = inspect.currentframe()
    loop = frame and frame.f_back and frame.f_back.f_back
    is_plain = loop is not None and loop.f_code in _PLAIN_LOOPS
    del frame, loop
    alarm(timeout, is_plain and type(timeout.env) is simpy.Environment)


def withdraw(env: simpy.Environment, events: Collection[simpy.Event]) -> None:
    """Take events off the schedule, where they would move the clock for nothing."""
    if events:
        env._queue[:] = [entry for entry in env._queue if entry[3] not in events]
        heapify(env._queue)


def is_run_until(event: simpy.Event) -> bool:
    return StopSimulation.callback in event.callbacks
