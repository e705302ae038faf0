"""A model's own clock, and how it keeps step with a SimPy environment."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from math import inf

import simpy
from simpy.core import StopSimulation


def _is_inside_run() -> bool:
    """Whether the callback that asks was called by a step of `env.run`, not by the caller's own."""
    stepper = inspect.currentframe()
    for _ in range(3):
        stepper = stepper and stepper.f_back
    return stepper is not None and stepper.f_code is simpy.Environment.run.__code__


class Clock:
    """It holds at most one timeout in the environment, the alarm, whose callback moves the model."""

    __slots__ = (
        "_alarm",
        "_alarm_at",
        "_draining",
        "_due",
        "_has_ticked",
        "_may_skip",
        "_offset",
        "_seen",
        "after_tick",
        "before_tick",
        "count",
        "count_at_start",
        "env",
        "finished",
        "floor",
        "in_charge",
        "now",
        "on_idle",
        "reset_at",
        "running",
    )
    on_idle: Callable[[], None]

    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self.now: float = 0
        self.reset_at: float = 0
        self.before_tick: Callable[[float], float] | None = None
        """Is told how far the clock is about to move, and answers how far it may."""
        self.after_tick: Callable[[], None] | None = None
        """Brings continuous variables up to the clock."""
        self.count: float = inf
        self.floor: float = 0
        """The count at which the run rests; above 0 only for a snap."""
        self.count_at_start: float = inf
        self.running = False
        self.in_charge = False
        """Whether the model itself steps the environment."""
        self.finished: simpy.Event | None = None
        self._offset: float = env.now
        self._seen: float = env.now
        self._draining = self._has_ticked = self._may_skip = False
        self._forget_alarm()

    def _forget_alarm(self) -> None:
        self._alarm: simpy.Event | None = None
        self._alarm_at: float = inf
        self._due = (inf, inf)

    def _act(self) -> None:
        """Move transactions until the run ends or the environment must go first."""
        raise NotImplementedError

    # Starting and resting

    def start(self, termination_count: float) -> simpy.Event:
        self.open()
        self.count = self.count_at_start = termination_count
        if self.finished is None:
            self.finished = self.env.event()
        return self.finished

    def open(self) -> None:
        """Let the clock run on from where it stands."""
        self.sync()
        if not self.running:
            self.running = True
            self._offset = self.env.now - self.now
            self._seen = self.env.now
        self.kick()

    def rest(self) -> None:
        """Freeze the clock and the transactions until the next start."""
        self.sync()
        self.running = False
        self._forget_alarm()
        if self.finished is not None:
            finished, self.finished = self.finished, None
            finished.succeed()

    def clear(self) -> None:
        self.now = self.reset_at = 0
        self._offset = self._seen = self.env.now
        self._forget_alarm()

    def is_awaited(self) -> bool:
        """Whether the caller is in `env.run(model.start(n))`."""
        return self.finished is not None and StopSimulation.callback in self.finished.callbacks

    # Keeping step

    def sync(self) -> float:
        """The clock, caught up with the environment. Code that outsiders call starts here."""
        env_now = self.env._now
        if env_now != self._seen and self.running:
            self._seen = env_now
            due_in_env, due = self._due  # the offset may not reproduce `due` to the last bit
            self._tick(due if env_now >= due_in_env else min(env_now - self._offset, due))
        if self.after_tick is not None:
            self.after_tick()
        return self.now

    def _tick(self, time: float) -> None:
        """Waiters on the clock are woken only when the model acts: a look must not disturb it."""
        if time > self.now:
            self.now, self._has_ticked = time, True

    def kick(self) -> None:
        """An outsider has changed something: look at the chains within this instant."""
        if self.running and not self._draining:
            self._set_alarm(self.env.now)

    def _set_alarm(self, env_time: float) -> None:
        if env_time < self._alarm_at:
            self._alarm_at = env_time
            self._alarm = self.env.timeout(max(env_time - self.env._now, 0))
            self._alarm.callbacks.append(self._on_alarm)

    def _on_alarm(self, alarm: simpy.Event) -> None:
        if alarm is not self._alarm:
            return
        if self._alarm_at == self._due[0]:
            self._seen = self.env._now
            self._tick(self._due[1])
        self.sync()
        self._forget_alarm()
        # Whether nobody could tell if the model set the environment's clock itself.
        is_plain = type(self.env) is simpy.Environment
        self._may_skip = is_plain and (self.in_charge or _is_inside_run())
        self._act()

    def _reach(self, time: float) -> bool:
        """Move the clock to `time`, or set the alarm for it if the environment must go first."""
        if time <= self.now:
            return True
        if self.before_tick is not None:
            time = self.before_tick(time)
        if time == inf:
            self.on_idle()
            return False
        env, env_time = self.env, time + self._offset
        if not self._may_skip or (env._queue and env._queue[0][0] <= env_time):
            self._due = (env_time, time)
            self._set_alarm(env_time)
            return False
        env._now = self._seen = env_time
        self._tick(time)
        self.sync()
        return True
