"""A transaction as a SimPy process: it waits for events, is waited for, and is interrupted."""

from __future__ import annotations

from typing import Any

import simpy

from ..core.arithmetic import Value
from .mover import Mover


class AsProcess(Mover):
    __slots__ = ()

    @property
    def env(self) -> simpy.Environment:  # type: ignore[override]
        return self._scheduler.env

    @property
    def callbacks(self) -> Any:
        """SimPy's list of those who wait for its end. Few transactions ever need one."""
        if self._callbacks == ():
            self._callbacks = []
        return self._callbacks

    @callbacks.setter
    def callbacks(self, callbacks: Any) -> None:
        self._callbacks = callbacks

    @property
    def name(self) -> str:
        return f"transaction {self.number}"

    def _await(self, event: simpy.Event) -> bool:
        """Wait for an event that its code has yielded. False if that is already over."""
        if event.callbacks is None:
            self._deliver(event)
            return False
        event.callbacks.append(self._resume)
        self._target = event
        self._ticket, self._place = True, self
        return True

    def _resume(self, event: simpy.Event) -> None:
        if self._target is event:
            self._target = self._ticket = None
            self._scheduler.sync()
            self._deliver(event)
            self._scheduler.behind(self)

    def _deliver(self, event: simpy.Event) -> None:
        if event._ok:
            self._answer_later(event._value)
        else:
            event.defused = True
            self._throw_later(event._value)

    def interrupt(self, cause: Value = None) -> None:
        """Raise `simpy.Interrupt` in its code, wherever it waits."""
        if not self.is_alive:
            raise RuntimeError(f"{self} has terminated and cannot be interrupted.")
        if self is self.env.active_process:
            raise RuntimeError("A process is not allowed to interrupt itself.")
        scheduler = self._scheduler
        scheduler.sync()
        is_due = self._ticket is not None and self._place is scheduler.current
        if is_due and scheduler.running and (self._generator is None or self._interrupted):
            # As in SimPy, it first reaches a `yield`, and each interrupt arrives.
            self.env.timeout(0, cause).callbacks.append(self._interrupt_if_alive)
            return
        self._leave_place()
        self._throw_later(simpy.Interrupt(cause))
        self._interrupted = True
        scheduler.behind(self)

    def _interrupt_if_alive(self, event: simpy.Event) -> None:
        if self.is_alive:
            self.interrupt(event.value)
