"""A transaction as a SimPy process: it waits for events, is waited for, and is interrupted."""

from __future__ import annotations

from functools import partial
from typing import Any

import simpy
from simpy.events import PENDING, Condition

from ..core.arithmetic import Value
from ..core.errors import Stop
from ..kernel import transaction
from ..kernel.lines import Place, Waiter
from ..kernel.scheduler import Action, Scheduler
from ..kernel.signals import REST, Signal, wrong_yield

_UNASKED: Any = object()
_ROUNDING = 1e-9
_PAUSED = (
    "{!r} went on while the model rested between two starts, so the wait for it would be counted"
    " too short; use `xact.advance` or `within=`, or start again without a pause"
)


class _EventWait(Place):
    def __init__(self, xact: Transaction, event: simpy.Event, scheduler: Scheduler) -> None:
        super().__init__(lambda: f"the SimPy event {event!r}")
        self._xact = xact
        self._scheduler = scheduler
        self.event = event
        self._offset = event.env.now - scheduler.now
        event.callbacks.append(self._resume)

    def withdraw(self, waiter: Waiter) -> None:
        super().withdraw(waiter)
        if self.event.callbacks:
            self.event.callbacks.remove(self._resume)

    def _resume(self, event: simpy.Event) -> None:
        xact, scheduler = self._xact, self._scheduler
        if xact.waits_in is not self:
            return
        super().withdraw(xact)
        _deliver(event, xact)
        # The model's clock stands still between two starts, and the environment's does not.
        due = event.env.now - self._offset
        was_paused = due - scheduler.sync() > _ROUNDING * max(abs(event.env.now), 1)
        if _takes_time(event):
            xact.due_at = due
        if was_paused and isinstance(event, simpy.Timeout):
            xact.sleep_until(due)
            return
        if was_paused and _takes_time(event):
            xact.throw_next(Stop(_PAUSED.format(event)))
        scheduler.behind(xact)


def _takes_time(event: simpy.Event) -> bool:
    if isinstance(event, Condition):
        return any(map(_takes_time, event._events))
    return type(event) in (simpy.Timeout, simpy.Process)


def _deliver(event: simpy.Event, xact: Transaction) -> None:
    if event.ok:
        xact.send_next(event.value)
    else:
        event.defused = True
        xact.throw_next(event._value)


class Transaction(transaction.Transaction, simpy.Process):
    """A GPSS transaction, and a `simpy.Process` that moves through the methods of a model.

    It has one method for each block, whose keyword `at` is the block's number in the deck.
    """

    _callbacks: Any = _UNASKED
    _failure: BaseException | None = None

    @property
    def env(self) -> simpy.Environment:  # type: ignore[override]
        """The SimPy environment of the transaction's model."""
        return self._scheduler.host.share()  # type: ignore[no-any-return]

    @property
    def callbacks(self) -> Any:
        """The functions that SimPy calls when the transaction ends."""
        if self._callbacks is _UNASKED:
            self._callbacks = [] if self.is_alive else None
            self.expect_end()
        return self._callbacks

    @callbacks.setter
    def callbacks(self, callbacks: Any) -> None:
        self._callbacks = callbacks

    @property
    def _ok(self) -> bool:  # type: ignore[override]
        return self._failure is None

    @property
    def _value(self) -> Any:
        return self._failure if self.has_ended or self._failure is not None else PENDING

    @property
    def name(self) -> str:
        """The transaction's name as a SimPy process, such as "transaction 7"."""
        return f"transaction {self.number}"

    @property
    def target(self) -> Any:
        """The SimPy event that the transaction waits for, or None."""
        return self.waits_in.event if isinstance(self.waits_in, _EventWait) else None

    def announce_end(self) -> None:
        if self._callbacks:
            self.env.schedule(self)
        else:
            self._callbacks = None

    def fail_with(self, failure: BaseException) -> bool:
        """Pass an error to the processes that wait for this one. False if there are none."""
        is_awaited = self.is_alive and bool(self.callbacks)
        self._failure = failure
        if is_awaited:
            self.delete()
        else:
            self._callbacks = None
        return is_awaited

    def wait_for(self, event: object) -> Signal:
        if not isinstance(event, simpy.Event):
            self.throw_next(wrong_yield(event))  # so that its line is in the traceback
            return None
        if event.callbacks is None:
            _deliver(event, self)
            return None
        self.wait_in(_EventWait(self, event, self._scheduler))
        return REST

    def interrupt(self, cause: Value = None) -> None:
        """Raise `simpy.Interrupt` in the transaction's code, wherever it waits."""
        if not self.is_alive:
            raise RuntimeError(f"{self} has terminated and cannot be interrupted.")
        if self is self.env.active_process:
            raise RuntimeError("A process is not allowed to interrupt itself.")
        self._scheduler.sync()
        self._interrupt(cause)

    def _interrupt(self, cause: Value) -> None:
        if self.is_owed_a_turn():  # as in SimPy, it first gets what is on its way
            self._scheduler.behind(Action(partial(self._interrupt, cause), self.precedence))
        elif self.is_alive:
            self.leave_place()
            self.throw_next(simpy.Interrupt(cause))
            self._scheduler.behind(self)
