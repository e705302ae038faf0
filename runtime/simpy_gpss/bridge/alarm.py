"""How a model's own clock keeps step with a SimPy environment."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any

import simpy
from simpy.core import StopSimulation

from ..core.arithmetic import as_time
from ..kernel.lines import Waiter
from ..kernel.mover import Mover
from ..kernel.scheduler import Host, Scheduler
from ..model.events import timeout_at, withdraw
from .stepping import INTERRUPTS, RunWatch


class Alarm(Host):
    """A timeout in the environment, whose callback moves the model.

    While nobody could tell, the model sets the environment's clock itself and needs no timeouts.
    In an environment that nobody else has seen, it does even that only before it lets go.
    """

    _scheduler: Scheduler
    _on_idle: Callable[[], None]
    _on_error: Callable[[Exception, Any], None]

    def __init__(self, env: simpy.Environment, is_shared: bool) -> None:
        self.is_shared = is_shared
        self._env = env
        self.runs = RunWatch.of(env)
        self._state = vars(env)
        self._events = env._queue
        self._offset = self._seen = float(env.now)
        self._may_skip = False
        self._set_timeouts: set[simpy.Event] = set()
        self.finished: simpy.Event | None = None
        """Fires when the run rests."""
        self._forget()

    def attach(
        self,
        scheduler: Scheduler,
        on_idle: Callable[[], None],
        on_error: Callable[[Exception, Any], None],
    ) -> None:
        """`on_error` raises, unless the run is to go on."""
        self._scheduler = scheduler
        self._on_idle = on_idle
        self._on_error = on_error

    def share(self) -> simpy.Environment:
        self._scheduler.note_outside()
        if not self.is_shared:
            self.is_shared = True
            self._show_time()
            self.activate(self._scheduler.active)
        return self._env

    def _show_time(self) -> None:
        if self._scheduler.runs_ahead:
            self._scheduler.runs_ahead = False
            self._seen = self._scheduler.now + self._offset
        if self._state["_now"] < self._seen:
            self._state["_now"] = as_time(self._seen)

    def _forget(self) -> None:
        self._timeout: simpy.Event | None = None
        self._rings_at = self._due_in_env = self._due = inf

    def open(self) -> None:
        """Let the clock run on from where it stands."""
        self.runs.check()
        self._scheduler.sync()
        if not self._scheduler.running:
            self.realign()
        self._scheduler.open()

    def expect_rest(self) -> simpy.Event:
        if self.finished is None:
            self.finished = self._env.event()
        return self.finished

    def is_awaited(self) -> bool:
        """Whether the caller is in `env.run(model.start(n))`."""
        return self.finished is not None and StopSimulation.callback in self.finished.callbacks

    def realign(self) -> None:
        """The model's clock has stood still, or has been set back."""
        self._show_time()
        self._seen = float(self._env.now)
        self._offset = self._seen - self._scheduler.now
        self._forget()
        withdraw(self._env, self._set_timeouts)
        self._set_timeouts.clear()

    def rest(self) -> None:
        self.realign()
        if self.finished is not None:
            finished, self.finished = self.finished, None
            finished.succeed()

    def activate(self, waiter: Waiter | None) -> None:
        self._state["_active_proc"] = waiter

    def is_testing(self) -> bool:
        active = self._state["_active_proc"]
        return isinstance(active, Mover) and active.is_testing

    def catch_up(self) -> None:
        is_lost = self._timeout is not None and (
            not self._events or self._events[0][0] > self._rings_at
        )
        if is_lost and not self.runs.is_interrupted:  # by Ctrl-C in a step that `runs` did not see
            self.runs.note_interrupt()
            self.runs.check()
        if self._scheduler.runs_ahead:
            self._show_time()
        env_now = self._state["_now"]
        if env_now != self._seen and self._scheduler.running:
            self._seen = env_now
            is_due = env_now >= self._due_in_env  # the offset may not give `_due` to the last bit
            time = self._due if is_due else min(self._seen - self._offset, self._due)
            self._scheduler.tick(float(time))

    def reach(self, time: float) -> bool:
        if time == inf:
            self._on_idle()
            return False
        env_time = time + self._offset
        if self._may_skip and (not self._events or self._events[0][0] > env_time):
            self._seen = env_time
            if self.is_shared:
                self._state["_now"] = as_time(env_time)
            elif not self._events and self._scheduler.continuous is None:
                self._scheduler.runs_ahead = True
            return True
        self._show_time()
        self._due_in_env, self._due = env_time, time
        self._set(env_time)
        return False

    def kick(self) -> None:
        self._set(self._state["_now"])

    def _set(self, env_time: float) -> None:
        if env_time < self._rings_at:
            self._rings_at = max(env_time, self._state["_now"])
            self._timeout = timeout = timeout_at(self._env, env_time)
            timeout.callbacks.append(self.ring)
            self._set_timeouts.add(timeout)

    def ring(self, timeout: simpy.Event) -> None:
        try:
            self._set_timeouts.discard(timeout)
            if timeout is self._timeout:
                self._move()
        except INTERRUPTS:
            self.runs.note_interrupt()
            raise

    def _move(self) -> None:
        scheduler, self._timeout = self._scheduler, None
        if self._rings_at >= self._due_in_env:
            self._seen = self._state["_now"]
            scheduler.tick(self._due)
        self.catch_up()
        self._forget()
        self._may_skip = self.runs.is_unobserved()
        try:
            try:
                scheduler.act()
            finally:
                self._show_time()
        except Exception as error:  # noqa: BLE001  the model's owner may raise anything
            self._on_error(error, scheduler.last_active)
            scheduler.kick()
