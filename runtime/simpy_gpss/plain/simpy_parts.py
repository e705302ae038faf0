"""Events with a priority, and stepping. No other module here uses SimPy's private names."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappush
from math import inf
from typing import Any, TypeVar

import simpy
from simpy.events import NORMAL, URGENT
from simpy.resources import resource

from ..core.errors import Stop

E = TypeVar("E", bound=simpy.Event)
FIRST = URGENT - 1


def rank(priority: float) -> Any:
    """SimPy's priority for one of GPSS. It stays behind URGENT."""
    return NORMAL - priority / (abs(priority) + 1) if priority else NORMAL


def fire(event: E, order: Any = NORMAL, value: object = None, delay: float = 0) -> E:
    """`succeed`, with a priority of SimPy's."""
    event._ok, event._value = True, value
    event.env.schedule(event, order, delay)
    return event


def settle(event: E, value: object = None) -> E:
    """Make it processed, so that a process that yields it goes on without a pause."""
    event._ok, event._value, event.callbacks = True, value, None  # type: ignore[assignment]
    return event


def call(env: simpy.Environment, order: Any, action: Callable[[Any], None]) -> None:
    """Have it called within this instant."""
    fire(env.event(), order).callbacks.append(action)


def announce(event: simpy.Event, order: Any = NORMAL) -> None:
    """Fire it with a step for each waiter, so that a run can end between two of them."""

    def wake_one(_step: simpy.Event) -> None:
        if event.callbacks:
            event.callbacks.pop(0)(event)

    for _ in event.callbacks[1:]:
        call(event.env, order, wake_one)
    fire(event, order)


def before_next_instant(env: simpy.Environment, action: Callable[[Any], None]) -> None:
    def look_ahead(_step: simpy.Event) -> None:
        time = env.peek()
        if time == env.now:  # another model looks ahead too
            time = min((entry[0] for entry in env._queue if entry[0] > time), default=inf)
        if time < inf:
            event = env.event()
            event._ok, event._value, event.callbacks = True, None, [action]
            heappush(env._queue, (time, URGENT, next(env._eid), event))

    call(env, inf, look_ahead)


class Timeout(simpy.Timeout):
    def __init__(self, env: simpy.Environment, delay: float, priority: float) -> None:
        if delay < 0:
            raise Stop(f"a delay cannot be {delay:g}")
        self.env, self.callbacks, self._delay = env, [], delay
        self._ok, self._value = True, None
        env.schedule(self, rank(priority), delay)


class Request(resource.Request):
    """For a facility, a storage or units of a pool. A lower `priority` goes first, as in SimPy."""

    resource: Any
    preempts = interrupts = removes = False

    def __init__(self, owner: Any, env: simpy.Environment, priority: float, amount: int) -> None:
        self.env, self.callbacks, self.proc = env, [], env.active_process
        self.resource, self.priority, self.amount = owner, priority, amount

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not GeneratorExit:
            self.resource.finish(self)

    def cancel(self) -> None:
        self.resource.withdraw(self)


def count_scheduled(env: simpy.Environment) -> int:
    return len(env._queue)


def start_new_processes(env: simpy.Environment) -> None:
    """Let each take its first step."""
    for _ in [entry for entry in env._queue if entry[:2] == (env.now, URGENT)]:
        env.step()


def take_steps(env: simpy.Environment, finished: simpy.Event, horizon: float, most: int) -> bool:
    """True if it has stopped early: at `finished`, at `horizon`, or with nothing left to do."""
    queue, step = env._queue, env.step
    for _ in range(most):
        if finished.callbacks is None:
            break
        if not queue or queue[0][0] >= horizon:
            if env.now < horizon < inf:
                env._now = horizon
            break
        step()
    else:
        return False
    for *_, event in queue:  # an error of the last instant has not had its turn yet
        is_failure = not event._ok and not event.defused
        if is_failure and (not event.callbacks or isinstance(event._value, Stop)):
            event.defused = True
            raise event._value
    return True
