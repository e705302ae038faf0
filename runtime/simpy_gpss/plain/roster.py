"""Which of an environment's processes belong to a model, and the count of their terminations."""

from __future__ import annotations

import itertools
from math import inf
from typing import Any

import simpy
from simpy.events import URGENT

from ..core import broken_rules
from ..core.arithmetic import Value, bounded, number, whole
from ..core.errors import Stop
from ..core.parameters import Parameters, parameters_for
from ..model.events import schedule
from .simpy_parts import frame_of


class Carried(Parameters):
    """A process's parameters. In World a name gets its number when it is first set."""

    __slots__ = ()

    def __setitem__(self, given: Any, value: Value) -> None:
        if isinstance(key := self.key(given), str):
            self.names.number(key)
        elif key < 1:
            raise broken_rules.no_parameter(key)
        super().__setitem__(key, bounded(value))

    def tag(self, values: dict[str, Value]) -> None:
        """Keep values under Python's names, which stand for no parameter and take no number."""
        dict.update(self, values)

    def add(self, given: Any, amount: Value) -> None:
        """Add to a parameter. One that has never been set counts as 0."""
        self[given] = number(self.get(given, 0)) + amount


class Roster:
    """A model's processes: its sources, all that those start, and guests that the owner started."""

    def __init__(self, dispatcher: Any, actor_class: type) -> None:
        self._dispatcher, self._env, self._actor_class = dispatcher, dispatcher.env, actor_class
        defaults = vars(actor_class).items()
        self._fresh = {name: v for name, v in defaults if isinstance(v, int | float | tuple | None)}
        self._most_live = dispatcher.limits.transactions
        start_at_zero = dispatcher.dialect.parameters_start_at_zero
        self.parameters = parameters_for(dispatcher.names, start_at_zero, Carried)
        self.count, self.floor = inf, 0.0
        self.finished: simpy.Event | None = None
        """Fires when the termination count has fallen to the floor."""
        self.clear()

    def clear(self) -> None:
        self.live: dict[Any, None] = {}
        self.by_number: dict[int, Any] = {}
        self.origins: list[Any] = []
        self.numbers = itertools.count(1)
        self.last_active: Any = None

    def adopt(self, process: Any, starter: Any) -> Any:
        """Make a process the model's `Actor`. `starter` is the one that has started it, if one has."""
        # Python reads an attribute much faster from a dict of its own than from the class.
        process.__dict__, process.__class__ = self._fresh | process.__dict__, self._actor_class
        process.dispatcher, process.joined = self._dispatcher, {}
        process.mark_time = process.arrived_at = process.due_at = self._dispatcher.now
        if starter is not None:
            process.own_priority, process.precedence = starter.own_priority, starter.precedence
            process.rank, process.origin = starter.rank, starter.origin
            if starter.is_source:
                process.number = process.assembly_set = starter.number or next(self.numbers)
                starter.number = 0
                starter.origin.arrivals += 1
                if starter.counter is not None:
                    starter.counter.take_in(process)
            elif starter.origin is not None:
                process.number, process.assembly_set = next(self.numbers), starter.assembly_set
                process.called_by = starter
            else:
                process.outlasts_clear, process.called_by = starter.outlasts_clear, starter
        self.live[process] = None
        if process.number:
            self.by_number[process.number] = process
        if len(self.live) > self._most_live:
            self._dispatcher.limits.check(
                "transactions", len(self.live), "processes pile up, arriving faster than they end"
            )
        return process

    def dismiss(self, actor: Any) -> None:
        """Take a process that has ended out of the model."""
        self.live.pop(actor, None)
        self.by_number.pop(actor.number, None)
        actor.called_by = None
        if (terminations := self._dispatcher.terminations).waiters:
            terminations.wake()
        if actor.stage is not None:
            actor.stage.let_out(actor)
        for entity in actor.suspended_by + actor.groups:
            entity.forget(actor)
        if actor.is_source:
            actor.origin.is_limited = actor.origin.has_ended = True

    def count_down(self, count: float) -> None:
        """TERMINATE. At the floor the run ends, before anyone else moves."""
        if count < 0:
            raise broken_rules.negative_termination(count)
        if not (count := whole(count)):
            return
        actor = self._dispatcher.active
        if actor is not None and (origin := actor.origin) and origin.watcher is not None:
            origin.watcher(count, actor.arrived_at, actor.due_at)
        self.count -= count
        if self.count <= self.floor and self.finished is not None:
            schedule(self.finished, URGENT - 1)  # before all else in this instant
            self.finished = None
            self._dispatcher.pause()

    def own(self, process: Any) -> Any:
        """The process if it is this model's, else None."""
        return process if getattr(process, "dispatcher", None) is self._dispatcher else None

    def caller(self) -> Any:
        """The active process. One that the owner has started becomes a guest by asking."""
        if (process := self._env._active_proc) is None:
            if self.last_active is None or not self._dispatcher.dialect.keeps_last_active:
                raise Stop(
                    "an attribute of a process is read while none is active; read it only inside"
                    " a process"
                )
            return self.last_active
        if self.own(process):
            return process
        if type(process) is not simpy.Process:
            raise Stop(
                "a process of one model cannot wait or act as one of another; start a process in"
                " each model, and let them share a simpy.Resource or an event"
            )
        guest = self.adopt(process, None)
        guest.outlasts_clear = True
        guest.callbacks.append(self.dismiss)
        return guest

    def join_as_guest(self) -> None:
        """Adopt the active process as a guest, if there is one and no model has it."""
        if (process := self._env.active_process) is not None and type(process) is simpy.Process:
            self.caller()

    def claim(self, process: Any) -> Any:
        """Return the process if it is this model's; adopt one that runs a model's method."""
        if type(process) is not simpy.Process:
            return self.own(process)
        frame = frame_of(process)
        is_method = frame is not None and frame.f_locals.get("self") is self._dispatcher.model
        return self.caller() if is_method else None
