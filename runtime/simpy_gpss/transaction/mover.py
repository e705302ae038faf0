"""How a transaction enters blocks, waits, and is woken."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from heapq import heappush
from types import GeneratorType
from typing import TYPE_CHECKING, Any, Self, TypeVar

import simpy
from simpy.events import PENDING

from ..core.arithmetic import bounded
from ..core.errors import Stop
from ..scheduling.activity import CHECK_EVERY, Observer
from ..scheduling.lines import Line, Place
from ..scheduling.signals import REST, Next, Redirect, Rest, Segment, Signal
from .parameters import Parameters

if TYPE_CHECKING:
    from ..entities.base import Awaitable
    from ..entities.facility import Facility
    from ..entities.group import Group
    from ..entities.statistics import Queue
    from ..scheduling.scheduler import Scheduler

T = TypeVar("T")


class Mover(simpy.Process):
    """The scheduler moves a transaction by calling its `_send`.

    That is its generator's `send`, except where something must happen first: a retest, an answer
    to deliver, an exception to throw. It waits in `_place` exactly while `_ticket` is not None.
    """

    __slots__ = (
        "_callbacks",
        "_cleared_in",
        "_condition",
        "_entries",
        "_generator",
        "_groups",
        "_invited_by",
        "_joined_at",
        "_joined_before",
        "_next",
        "_observer",
        "_ok",
        "_owned",
        "_place",
        "_priority",
        "_queue",
        "_rank",
        "_request",
        "_retrying",
        "_scheduler",
        "_send",
        "_suspended_by",
        "_ticket",
        "_value",
        "_was_delayed",
        "assembly_set",
        "at",
        "mark_time",
        "number",
        "p",
    )
    _send: Callable[[Any], Any]
    _generator: Any
    _place: Place
    _ticket: Any
    _joined_at: float
    _rank: int
    """Its place among equals on a scan's current chain."""
    _request: Any
    """What it asked of the resource that refused it, or the method that it is to start in."""
    _observer: Observer | None
    _condition: Callable[[], object]
    """Of the TEST or GATE that refused it."""
    _was_delayed: bool
    """Unset until a block refuses it."""

    # State that few transactions ever have is not stored until they do.
    _target: Any = None
    _time_left: float | None = None
    _after_suspension: bool = False
    _kept: tuple[Any, ...] = ()
    """Operands of its next block, which a TRANSFER has evaluated."""
    _traced = False
    _interrupted = False

    def __init__(self, scheduler: Scheduler, priority: int, parameters: Parameters) -> None:
        scheduler.last_number = self.number = self.assembly_set = number = scheduler.last_number + 1
        live, activity = scheduler.live, scheduler.activity
        if len(live) >= scheduler.most_alive:
            activity.overcrowded(len(live) + 1)
        live[number] = self
        self._value = PENDING
        self._callbacks: Any = ()
        self.p = parameters
        self.mark_time = scheduler.now
        self.at = 0
        """The block that it is in; 0 before the first."""
        self._next = (-1, 0)
        """The block in which it last waited, and the one that it was then bound for."""
        self._scheduler: Scheduler = scheduler
        self._priority = priority
        self._entries = activity.entries
        self._observer = activity.observer
        self._generator = self._ticket = None
        self._invited_by: Any = None
        self._owned = 0
        self._cleared_in = -1
        """The TRANSFER that has just found its next block open."""
        self._groups: tuple[Group, ...] = ()
        self._retrying: Sequence[Awaitable] = ()
        self._suspended_by: tuple[Facility, ...] = ()
        self._queue: Queue | None = None
        """The one that it joined last, at `_joined_at`."""
        self._joined_before: dict[Queue, float] | None = None

    def __repr__(self) -> str:
        return f"<transaction {self.number} in block {self.at}>"

    @property
    def priority(self) -> int:
        return self._priority

    @property
    def age(self) -> float:
        """The SNA M1: the time since its mark."""
        scheduler = self._scheduler
        if scheduler.reads is None and scheduler.active is self:
            return scheduler.now - self.mark_time
        return self.since(self.mark_time)

    def since(self, time: float) -> float:
        scheduler = self._scheduler
        if scheduler.reads is not None:
            scheduler.reads.append(scheduler.clock)
        return scheduler.sync() - time

    def evaluate(self, expression: Callable[[], T]) -> T:
        """A variable or function as this transaction sees it, while another is active."""
        scheduler = self._scheduler
        active, scheduler.active = scheduler.active, self
        try:
            return expression()
        finally:
            scheduler.active = active

    def _bound_for(self) -> int:
        waited_in, bound_for = self._next
        return bound_for if waited_in == self.at else self.at + 1

    def _key(self, parameter: Any) -> Any:
        """The key under which a parameter is about to be set."""
        if parameter.__class__ is str:
            if parameter not in self._scheduler.names.numbers:
                parameter = parameter.upper()
                self._scheduler.names.number(parameter)
        elif parameter < 1:
            raise Stop(f"there is no parameter {parameter}; numbers start at 1")
        return parameter

    def _set(self, parameter: Any, value: Any) -> None:
        self.p[key := self._key(parameter)] = bounded(value)
        if self._scheduler.sizes.watching:
            self._scheduler.sizes.check_parameter(key, value)

    # Moving

    def _enter(self, at: int) -> None:
        """Count an entry, and watch for a loop in which the clock stands still.

        The commonest blocks that cannot close a loop count their entries themselves when nobody
        observes, because this call would be a good part of their cost.
        """
        if at:
            if self._observer is not None:
                self._observer(self, at)
            self.at = at
        self._entries[at] = entries = self._entries[at] + 1
        if not entries & CHECK_EVERY:
            self._scheduler.activity.check_progress()

    def _follow(self, flow: Next) -> Signal:
        """Go on in the method `flow`, and in those that it returns, up to one that yields."""
        while flow is not None:
            if flow is REST:
                self._generator = None
                return REST
            try:
                flow = flow(self)
            except Redirect as redirect:
                flow = redirect.args[0]
            if type(flow) is GeneratorType:
                self._generator = flow
                self._send = flow.send
                return None
        if self._value is PENDING:
            self._finish()
        self._generator = self._send = None  # type: ignore[assignment]
        return REST

    def _begin(self, segment: Segment, bound_for: int = 0) -> Self:
        """Start in a method, behind its equals on the current chain."""
        self._request, self._send = segment, self._set_out
        self._next = (self.at, bound_for)
        self._scheduler.behind(self)
        return self

    def _set_out(self, _answer: None) -> Signal:
        return self._follow(self._request)

    def _finish(self) -> None:
        scheduler = self._scheduler
        if self._observer is not None:
            scheduler.activity.moved(self, 0)
        if self._groups:
            for group in self._groups:
                group._discard(self)
        del scheduler.live[self.number]
        self._ok, self._value = True, None
        if self._callbacks:
            scheduler.env.schedule(self)
        else:
            self._callbacks = None

    def _check_may_end(self) -> None:
        if self._suspended_by and not self._scheduler.hands_over:
            raise Stop(f"the transaction ends while preempted at {self._suspended_by[0]}")
        if self._owned and self._scheduler.hands_over:
            raise Stop("the transaction ends while it owns a facility; RELEASE that first")
        for facility in self._suspended_by:
            facility._forget(self)

    def _restore_send(self) -> None:
        if self._generator is not None:
            self._send = self._generator.send

    def _first(self, action: Callable[[], Any]) -> None:
        """Do this on the next move, before the generator goes on."""

        def send(_answer: None) -> Any:
            self._restore_send()
            return action()

        self._send = send

    def _answer_later(self, answer: Any) -> None:
        self._first(lambda: self._generator.send(answer))

    def _throw_later(self, exception: BaseException) -> None:
        def throw() -> Any:
            if self._interrupted:
                self._interrupted = False
            if self._generator is None:
                raise exception
            return self._generator.throw(exception)

        self._first(throw)

    # Waiting

    def _refuse(self, at: int, line: Line, by_priority: bool = True) -> Signal:
        """Wait in a resource's line: in a scan with its old rank, and else behind its equals."""
        scheduler = self._scheduler
        self._next = (self.at, at)
        self._was_delayed = True
        rank = next(scheduler.serials) if scheduler.hands_over else self._rank
        self._ticket = ticket = (-self._priority * by_priority, rank, self)
        self._place = line
        heappush(line.heap, ticket)
        return REST

    def _admit(self) -> None:
        """Enter the block that refused it, during another's release."""
        at = self._next[1]
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        self._scheduler.behind(self)

    def _pass_invitation_on(self) -> None:
        """In a scan, a resource invites one waiter at a time to try again."""
        if (resource := self._invited_by) is not None:
            self._invited_by = None
            resource._offer()

    def _wait_for_change(self, reads: list[Awaitable], bound_for: int) -> Rest:
        scheduler = self._scheduler
        self._leave_retry_chains(keep=reads)
        self._retrying = reads
        for awaitable in reads:
            awaitable._add_waiter(self)
        if scheduler.clock in reads or scheduler.passes in reads:
            scheduler.is_simple = False
        self._next = (self.at, bound_for)
        self._was_delayed = True
        self._ticket, self._place = True, self
        return REST

    def _leave_retry_chains(self, keep: Sequence[Awaitable] = ()) -> None:
        for awaitable in self._retrying:
            if awaitable not in keep:
                awaitable.waiters.pop(self, None)
        self._retrying = ()

    def _retest(self) -> None:
        if self._ticket is True and self._place is self:
            self._scheduler.resume(self)

    def withdraw(self, xact: Mover) -> None:
        """As a `Place`: for a condition, a relative, a SimPy event or the end of a preemption."""
        self._ticket = None
        self._after_suspension = False
        if (event := self._target) is not None:
            self._target = None
            if event.callbacks:
                event.callbacks.remove(self._resume)

    def describe(self) -> str:
        if self._target is not None:
            return f"the SimPy event {self._target!r}"
        if self._suspended_by and not self._retrying:
            return f"the end of its preemption at {self._suspended_by[0]}"
        changes = " or ".join(map(str, dict.fromkeys(self._retrying)))
        return f"a change of {changes}" if changes else "a condition that nothing can change"

    def _leave_place(self) -> float | None:
        """Stop waiting. Returns the rest of its delay, if it was in one."""
        scheduler = self._scheduler
        time_left, self._time_left = self._time_left, None
        if self._ticket is not None:
            if self._place is scheduler.future:
                time_left = self._ticket[0] - scheduler.now
            self._place.withdraw(self)
        self._leave_retry_chains()
        self._pass_invitation_on()
        return time_left

    def _redirect(self, segment: Segment, time_parameter: Any = None) -> None:
        """Send it to another method, from wherever it waits."""
        time_left = self._leave_place()
        self._kept = ()
        if time_parameter is not None:
            self.p[self._key(time_parameter)] = time_left or 0
        self._throw_later(Redirect(segment))
        self._next = (self.at, self._scheduler.activity.start_of(segment))
        self._scheduler.behind(self)

    def _delete(self) -> None:
        """CLEAR. Its code is unwound, so that a `with request()` in it lets go."""
        self._leave_place()
        if self._generator is not None and not self._generator.gi_running:
            try:
                self._generator.throw(Redirect(None))
            except (Redirect, StopIteration):
                pass
        self._follow(None)

    # Preemption

    def _suspend(self, facility: Facility) -> None:
        self._suspended_by += (facility,)
        if self._ticket is not None and self._place is self._scheduler.future:
            self._time_left = self._leave_place()
            self._ticket, self._place = True, self

    def _unsuspend(self, facility: Facility) -> None:
        self._suspended_by = tuple(other for other in self._suspended_by if other is not facility)
        if self._suspended_by:
            return
        scheduler = self._scheduler
        if (time_left := self._time_left) is not None:
            self._time_left = None
            if time_left > 0:
                scheduler.future.add((scheduler.now + time_left, next(scheduler.serials), self))
                scheduler.kick()
            else:
                scheduler.behind(self)
        elif self._after_suspension:
            self._after_suspension = False
            scheduler.behind(self)

    def _go_on_when_not_suspended(self) -> None:
        if self._suspended_by:
            self._after_suspension = True
            self._ticket, self._place = True, self
        else:
            self._scheduler.behind(self)
