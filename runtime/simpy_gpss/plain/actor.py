"""A SimPy process that belongs to a model: it has a priority, and moves when its turn comes."""

from __future__ import annotations

import inspect
from collections import ChainMap
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, TypeAlias

import simpy
from simpy.events import Condition, Timeout

from ..core import broken_rules
from ..core.arithmetic import Value, as_time, whole
from ..core.errors import Stop
from ..model.engine import Origin
from ..model.events import settle
from .dispatcher import Dispatcher, Turn
from .roster import Carried
from .simpy_parts import failure, parts_of, process_now
from .timeouts import SHORT, Postponement, note_due_times, time_left

Process: TypeAlias = Generator[simpy.Event, Any, Any]
"""The return type of a generator method of a plain model."""
Function: TypeAlias = Callable[..., Value]
"""The type of a FUNCTION of the deck, which is called for its value."""
Method: TypeAlias = Callable[..., Process | None]


def follow(process: Process | None) -> Process:
    """Run a generator, then the one that it returns, and so on."""
    while process is not None:
        process = yield from process


def countdown(count: Value) -> Iterator[Value]:
    """Yield the values of a LOOP's parameter: `count`, then 1 less while that is positive."""
    yield count
    while (count := count - 1) > 0:
        yield count


def copies(count: float) -> range:
    """Return the numbers of a SPLIT's copies, from 1 to `count`, which cannot be negative."""
    if whole(count) < 0:
        raise broken_rules.negative_split(whole(count))
    return range(1, whole(count) + 1)


def performing(method: Process | Method, *arguments: Any) -> Process:
    """A generator as it is; for a method, one that calls it when the process first moves."""

    def perform() -> Process:
        yield from follow(method(*arguments))  # type: ignore[operator]

    return perform() if callable(method) else method


def running_methods(model: object) -> Iterator[Mapping[Any, object]]:
    """The local variables of the active process, from its innermost method outwards."""
    frame = inspect.currentframe()
    while (frame := frame and frame.f_back) and frame.f_code is not Actor.take_turn.__code__:
        if frame.f_code.co_flags & inspect.CO_GENERATOR or frame.f_locals.get("self") is model:
            yield frame.f_locals


def _paused_methods(flow: object) -> list[Mapping[Any, object]]:
    """The local variables of a waiting generator, from its innermost method outwards."""
    if not inspect.isgenerator(flow):
        return []
    return [*_paused_methods(flow.gi_yieldfrom), inspect.getgeneratorlocals(flow)]


def _may_call(callback: object) -> bool:
    """A process of the host's must be resumed by SimPy, not in the middle of another."""
    return isinstance(getattr(callback, "__self__", None), Condition | Actor)


class Wait(Turn):
    """An event that the model itself grants, without the way through SimPy's schedule."""

    rank = 0
    is_ready = False

    def __init__(self, dispatcher: Dispatcher, actor: Actor | None, priority: float | None) -> None:
        self.env, self.callbacks = dispatcher.env, []
        self.dispatcher, self.actor = dispatcher, actor
        if priority is None:
            priority = 0 if actor is None else actor.own_priority
        self.precedence = priority

    def __lt__(self, other: object) -> bool:
        return False  # two of one process have the same rank

    def grant(self, value: object = None) -> None:
        """Let the waiter go on, behind the others of its priority."""
        actor, callbacks = self.actor, self.callbacks
        self._ok, self._value = True, value
        if actor is not None and actor._target is self and len(callbacks) == 1:
            self.callbacks = None
            self.dispatcher.behind(actor)
        elif (actor is not None or callbacks) and all(map(_may_call, callbacks)):
            self.dispatcher.must_collect = True
            process_now(self)
        else:
            self.env.schedule(self)

    def grant_in_turn(self, value: object = None) -> None:
        """Let the waiter go on at once, in the turn that this event has."""
        actor = self.actor
        if actor is not None and actor.target is self and len(self.callbacks) == 1:
            settle(self, value)
            actor.rank = self.rank
            self.dispatcher.set_out(actor)
        else:
            self.grant(value)

    def abandon(self) -> None:
        """Its process has been sent elsewhere."""

    def lose_listener(self) -> None:
        """Its process has been interrupted in a condition that it is part of."""


class Pause(Wait):
    """A wait whose end is seen to as soon as it has been yielded."""

    then: Callable[[], None]

    def when_yielded(self) -> None:
        self.then()


class Actor(simpy.Process):
    """A `simpy.Process` that belongs to a plain model, as `self.process` gives it.

    Each process that the model starts becomes one, and stands for a GPSS transaction.
    """

    dispatcher: Dispatcher
    joined: dict[object, float]
    """When it last joined each queue."""
    origin: Origin | None = None
    """None for a guest: one of the owner's, which has no number and no part in World's shuffle."""
    is_source = False
    """Whether it stands for a GENERATE. What it starts is an arrival."""
    counter: Any = None
    """For a source, what counts its arrivals."""
    called_by: Actor | None = None
    """Who has started it with `env.process`, unless that is a source."""
    outlasts_clear = False
    number = 0
    """The SNA XN1: the process's transaction number. A source keeps that of its next arrival."""
    assembly_set = 0
    """The SNA A1: the number of the process's assembly set, which its copies inherit."""
    mark_time: float = 0
    """The clock at the process's arrival. The SNA M1 is the time since then."""
    own_priority = precedence = 0.0
    """They differ while it waits for an event that states a priority."""
    rank = 0
    is_ready = was_delayed = False
    arrived_at = due_at = 0.0
    suspended_by: tuple[Any, ...] = ()
    facilities_owned = 0
    groups: tuple[Any, ...] = ()
    stage: Any = None
    """The counter that it is a resident of."""
    on_admission: tuple[Callable[[], None], ...] = ()
    """What happens when its next request or condition lets it in."""
    gives_up = was_displaced = False
    """For `try_work`."""
    kept: Mapping[str, object] | None = None
    """For a log of visits, the variables of the methods that it or its parent has left."""
    _frozen: tuple[str, float, Any] | None = None
    """What a preemption holds up: "delay", "new delay" or "turn", a time and the event's value."""
    _stopped: tuple[Postponement, ...] = ()
    """The timeouts in a condition that a preemption holds up."""
    _helpers: tuple[Actor, ...] = ()
    """The processes that stand still with it."""
    _interrupts: tuple[object, ...] = ()

    @classmethod
    def create(cls, dispatcher: Dispatcher, flow: Process, starter: Actor | None) -> Actor:
        """A new process, which does not move before it is given a turn."""
        process = simpy.Process.__new__(simpy.Process)
        process.env, process.callbacks, process._generator = dispatcher.env, [], flow
        process._target = settle(dispatcher.env.event())
        actor: Actor = dispatcher.roster.adopt(process, starter)
        return actor

    def become_source(self, name: str) -> None:
        self.is_source, self.origin = True, Origin(f"the process {name}")
        self.dispatcher.roster.origins.append(self.origin)

    def copy(self, flow: Process, priority: float | None = None) -> Actor:
        """Start a process with this one's priority and parameters, behind its equals."""
        actor = Actor.create(self.dispatcher, flow, self)
        actor.mark_time, actor.called_by = self.mark_time, None
        actor.precedence = self.own_priority if priority is None else priority
        if "p" in vars(self):
            dict.update(actor.p, self.p)
        actor.kept = self.variables_for_visits()
        if self.stage is not None:
            self.stage.take_in(actor, int(self.dispatcher.dialect.counts_copies))
        self.dispatcher.behind(actor)
        return actor

    def variables_for_visits(self) -> Mapping[str, object] | None:
        """The latest value of each of its variables. None if no visits are recorded."""
        dispatcher = self.dispatcher
        if dispatcher.visits is None:
            return None
        is_active = self is dispatcher.active
        scopes = (
            running_methods(dispatcher.model) if is_active else _paused_methods(self._generator)
        )
        latest = ChainMap[str, object](*map(dict, scopes), {**(self.kept or {})})
        # Requests and copies would keep every ancestor of a process alive.
        return {n: v for n, v in latest.items() if not isinstance(v, simpy.Event | list)}

    def __lt__(self, other: object) -> bool:
        return False

    # What a model reads and sets

    @cached_property
    def p(self) -> Carried:
        """The process's parameters by name or number, for values that other processes read."""
        return self.dispatcher.roster.parameters()  # type: ignore[return-value]

    @property
    def priority(self) -> int:
        """The process's GPSS priority, of which the higher goes first. It may be set.

        The process's timeouts, requests and waits take it from here, as do the processes that it
        starts.
        """
        return int(self.own_priority)

    @priority.setter
    def priority(self, priority: float) -> None:
        dispatcher = self.dispatcher
        if self is dispatcher.active:
            dispatcher.collect()  # what it has started so far has the old one
            dispatcher.count_change()
            if not self.is_source:
                self.rank, dispatcher.restarts = next(dispatcher.serials), True
        self.change_priority(priority)

    def change_priority(self, priority: float) -> None:
        """Set the priority from outside, which leaves the process its place in any line."""
        self.own_priority = self.precedence = whole(priority)
        if isinstance(self._target, Wait):
            self._target.precedence = self.precedence

    def adopt(self, assembly_set: float) -> None:
        """ADOPT: join another assembly set, and so get other relatives."""
        if assembly_set < 1:
            raise broken_rules.no_assembly_set(assembly_set)
        self.assembly_set = whole(assembly_set)

    def evaluate(self, expression: Callable[[], Value]) -> Value:
        """Evaluate a variable or function for this process, while another is active."""
        with self._standing_in():
            return expression()

    @contextmanager
    def _standing_in(self) -> Iterator[None]:
        dispatcher, outer = self.dispatcher, (self.dispatcher.active, self.env._active_proc)
        dispatcher.active = self.env._active_proc = self
        try:
            yield
        finally:
            dispatcher.active, self.env._active_proc = outer

    @property
    def is_asleep(self) -> bool:
        """Whether the process waits for a timeout that is running."""
        waits = not self.is_ready and self._frozen is None and self is not self.env.active_process
        return waits and isinstance(self._target, Timeout)

    # Moving

    def _resume(self, event: simpy.Event) -> None:
        """SimPy's callback for the event that it waits for."""
        if isinstance(event, Timeout):
            if event is self._target:  # or an earlier listener has displaced it
                self.dispatcher.run(self)
        else:
            if not event._ok:
                event.defused = True
            self.dispatcher.behind(self)

    resume = _resume

    def go_on_with(self, event: simpy.Event) -> None:
        """Its code gets this processed event in place of the one that it has yielded."""
        self._target = event

    def take_turn(self) -> None:
        """Run its code until it waits, ends or is overtaken."""
        dispatcher, event = self.dispatcher, self._target
        dispatcher.active = self.env._active_proc = self
        if self._frozen is not None:
            self._begin_postponed_delay()
            return
        while True:
            try:
                if event._ok:
                    event = self._generator.send(event._value)
                else:
                    event = self._generator.throw(event._value)
            except StopIteration as end:
                self._end(True, end.value)
                return
            except GeneratorExit:  # it has diverted itself
                if self.is_ready:
                    return
                event = self._target
                continue
            except Exception as error:  # noqa: BLE001  as in SimPy, those who wait for it get it
                self._end(False, error)
                return
            self._target = event
            if dispatcher.waits_for(self, event):
                if self._interrupts:
                    self._take_interrupt()
                return
            if not dispatcher.lets_go_on(self):
                return
            event = self._target

    def put_off(self, timeout: Any) -> None:
        """Postpone a delay until this displaced process has its facility back."""
        left, now = time_left(timeout), self.env.now
        is_new = left == now + timeout._delay - now
        self._desert(timeout, "new delay", timeout._delay if is_new else left)

    def _take_interrupt(self) -> None:
        if not self.is_ready:
            cause, self._interrupts = self._interrupts[0], self._interrupts[1:]
            self._break_in(cause)

    def admit(self) -> None:
        """Perform the actions that were put off until a request or condition let the process in."""
        actions, self.on_admission = self.on_admission, ()
        for action in actions:
            action()

    def step_in(self) -> None:
        """Take a turn in the middle of another's."""
        with self._standing_in():
            self.take_turn()

    def _end(self, is_ok: bool, value: Any) -> None:
        dispatcher = self.dispatcher
        dispatcher.collect()
        if is_ok and (self.facilities_owned or self.suspended_by):
            self._check_may_end()
        self._ok, self._value, self._target = is_ok, value, None  # type: ignore[assignment]
        dispatcher.roster.dismiss(self)
        if self.callbacks:
            if not all(map(_may_call, self.callbacks)):
                self.env.schedule(self)
                return
            process_now(self)
            dispatcher.must_collect = True
            dispatcher.collect()
        self.callbacks = None  # type: ignore[assignment]
        if not is_ok and not self.defused:
            raise value

    def _check_may_end(self) -> None:
        dialect = self.dispatcher.dialect
        if self.dispatcher.is_format_2:
            return
        lost = [each for each in self.suspended_by if not isinstance(each, Actor)]
        if lost and not dialect.may_end_preempted:
            raise Stop(
                f"the process {self.name} ends while preempted at {lost[0]}; let it give that"
                " facility back first"
            )
        if self.facilities_owned and not dialect.may_end_owning:
            raise Stop(f"the process {self.name} ends while it owns a facility; release that first")

    def cancel(self) -> None:
        """End a source in the middle of its wait, as if its next arrival had never been due."""
        if self.is_asleep:
            self._freeze()
            self.dispatcher.sweeper.sweep_front()
        elif self in self.dispatcher.starting:
            self.dispatcher.starting.remove(self)
        else:
            self._stop_listening()
        self._generator.close()
        self._ok, self._value, self._target, self.callbacks = True, None, None, None  # type: ignore[assignment]
        self.dispatcher.roster.dismiss(self)

    def meet_clear(self) -> None:
        """A CLEAR ends it, or empties the entities that a guest holds or waits for."""
        if not self.outlasts_clear:
            self._stop_listening()
            self._generator.close()
            return
        self.suspended_by, self.facilities_owned, self.stage, self.groups = (), 0, None, ()
        self.dispatcher.roster.live[self] = None
        self._restart_parts()
        if self.is_ready:
            self.dispatcher.behind(self)
        elif self._frozen is not None:
            self._thaw()
        elif self._open_waits():
            self._break_in("CLEAR")

    # Being taken from a wait

    def _open_waits(self) -> list[Wait]:
        """What it waits for of the model's, alone or in a condition."""
        parts = parts_of(self._target)
        return [each for each in parts if isinstance(each, Wait) and not each.triggered]

    def _stop_listening(self) -> None:
        if self.is_ready:
            self.dispatcher.withdraw(self)
        elif self._target.callbacks and self._resume in self._target.callbacks:
            self._target.callbacks.remove(self._resume)
        self._frozen = None

    def interrupt(self, cause: Value = None) -> None:
        """Raise `simpy.Interrupt` in the process, after any event that is already on its way."""
        if not self.is_alive:
            raise RuntimeError(f"{self} has terminated and cannot be interrupted.")
        if self is self.env.active_process:
            raise RuntimeError("A process is not allowed to interrupt itself.")
        if self.is_ready or self in self.dispatcher.starting:
            self._interrupts += (cause,)
        else:
            self._break_in(cause)

    def _break_in(self, cause: object) -> None:
        self._stop_listening()
        if isinstance(self._target, Condition) and len(self._target.callbacks or ()) == 1:
            for wait in self._open_waits():
                wait.lose_listener()
        self._target = failure(self.env, simpy.Interrupt(cause))
        self.dispatcher.behind(self)

    def divert(self, method: Method, time_left_in: Value = None, *, at_once: bool = False) -> None:
        """Make the process drop what it is doing and go on in `method`. It keeps what it holds."""
        if time_left_in is not None:
            self.p[time_left_in] = self.time_left()
        self.kept = self.variables_for_visits()
        is_active, target, old = self is self.dispatcher.active, self._target, self._generator
        if not is_active:
            if self.is_asleep:
                self._freeze()
            self._stop_listening()
            for part in parts_of(target):
                if isinstance(part, Wait):
                    part.abandon()
            old.close()
        held_up = tuple(each for each in self.on_admission if isinstance(each, HoldUp))
        self.on_admission, self._generator = held_up, self._admitted_to(method)
        self._target, self.precedence = settle(self.env.event()), self.own_priority
        if not at_once:
            self.dispatcher.behind(self)

    def _admitted_to(self, method: Method) -> Process:
        self.admit()
        yield from performing(method)

    # Preemption

    def time_left(self) -> float:
        """Return the rest of the process's present delay; 0 if it is in none."""
        if self.is_asleep:
            return as_time(time_left(self._target))
        return as_time(self._frozen[1]) if self._frozen and self._frozen[0] == "delay" else 0

    def _freeze(self) -> None:
        self._stop_listening()
        self._desert(self._target, "delay", time_left(self._target))

    def _desert(self, timeout: Any, kind: str, left: float) -> None:
        self._frozen, self._target = (kind, left, timeout.value), self.env.event()
        self.dispatcher.sweeper.desert(timeout)

    def suspend(self, facility: object) -> None:
        """Stop the process's delays, because it has been displaced from a facility."""
        self.suspended_by += (facility,)
        if self.is_asleep:
            self._freeze()
        self.stop_parts()
        if self.gives_up:
            left = self.time_left()
            self._stop_listening()
            self._target = settle(self.env.event(), left)
            self.dispatcher.behind(self)
        elif self._frozen is None:
            self.was_displaced = True

    def stop_parts(self) -> None:
        """Stop the timeouts in its condition and the processes it has called, unless others wait."""
        if not isinstance(self._target, Condition | Actor) or self._target.triggered:
            return
        for part in parts_of(self._target):
            if len(part.callbacks or ()) > 1:
                continue
            if isinstance(part, Timeout) and not part.processed:
                self._stopped += (Postponement.stop(part, self),)
            elif self._has_called(part) and self not in part.suspended_by:
                self._helpers += (part,)
                part.suspend(self)

    def _has_called(self, event: Any) -> bool:
        """`yield env.process(…)` is SimPy's call of a subroutine; in format 2 it is a SPLIT."""
        return getattr(event, "called_by", None) is self and not self.dispatcher.is_format_2

    def _restart_parts(self) -> None:
        for postponement in self._stopped:
            postponement.restart()
        for helper in self._helpers:
            helper.unsuspend(self)
        self._stopped = self._helpers = ()

    def forget(self, helper: Actor) -> None:
        self._helpers = tuple(each for each in self._helpers if each is not helper)

    def unsuspend(self, facility: object) -> None:
        self.suspended_by = tuple(each for each in self.suspended_by if each is not facility)
        if not self.suspended_by:
            self._restart_parts()
            if self._frozen is not None and not self.is_ready:
                self._thaw()

    def _thaw(self) -> None:
        assert self._frozen is not None
        kind, left, value = self._frozen
        if kind == "delay" and left > 0:
            self._frozen = None
            self._sleep(left, value)
            return
        if kind != "new delay":
            self._frozen, self._target = None, settle(self.env.event(), value)
        self.dispatcher.behind(self)

    def _begin_postponed_delay(self) -> None:
        assert self._frozen is not None
        if not self.suspended_by:
            _, delay, value = self._frozen
            self._frozen = None
            self.admit()
            self._sleep(delay, value)

    def _sleep(self, delay: float, value: object) -> None:
        self._target = self.env.timeout(delay, value)
        self._target.callbacks.append(self._resume)
        if len(self.env._queue) > SHORT:
            note_due_times(self.env, [self._target])

    def go_on_unless_suspended(self, wait: Wait, value: object) -> None:
        if self.suspended_by and self._target is wait:
            settle(wait, value)
            self._frozen = "turn", 0, value
        else:
            wait.grant(value)

    def pause(self, value: object, priority: float | None) -> simpy.Event:
        """An event that puts it behind its equals, once it is not preempted."""
        pause = Pause(self.dispatcher, self, priority)
        pause.then = partial(self.go_on_unless_suspended, pause, value)
        return pause if self is self.dispatcher.active else self.env.timeout(0, value)

    def give_way(self) -> simpy.Event:
        """An event that lets the others who can move now go first. In a scan it keeps its rank."""

        def line_up() -> None:
            settle(pause)
            self.dispatcher.restarts = True
            self.dispatcher.retry(self)

        pause = Pause(self.dispatcher, self, None)
        pause.then = line_up
        return pause if self is self.dispatcher.active else self.env.timeout(0)

    # For a warm-up

    def hold(self) -> None:
        """Take it out of its delay, until `wake_at`."""
        self._freeze()

    def wake_at(self, time: float) -> None:
        assert self._frozen is not None
        self._frozen = "delay", time - self.dispatcher.now, self._frozen[2]
        self._thaw()


class HoldUp(Wait):
    """A source's wait until its arrival has been let in, as in a scan."""

    def __call__(self) -> None:
        settle(self)
        if self.actor is not None and self.actor.target is self:
            self.actor.step_in()
