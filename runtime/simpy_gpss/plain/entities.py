"""A plain model's side of queues and groups, and the counters that stand for its blocks."""

from __future__ import annotations

from typing import Any, TypeAlias

from ..core.arithmetic import Value, number
from ..core.errors import Stop
from ..core.selection import Criterion, is_enough
from ..entities import statistics, stores
from ..randomness.delays import count_of
from .actor import Actor
from .conditions import Until
from .dispatcher import Dispatcher

Place: TypeAlias = float
"""The type of what `Queue.join` returns: the time of joining."""
_OWN: Any = object()


class _HostsPlace(float):
    """The place of a process that outlasts a CLEAR, which the place does not."""

    era: object


class Queue(statistics.Queue):
    """A QUEUE, which only measures: the waiting is done at a resource, or for a condition."""

    def __init__(self, dispatcher: Dispatcher, name: str, number: int) -> None:
        super().__init__(dispatcher, name, number)
        self._dispatcher, self._era = dispatcher, object()

    def clear(self) -> None:
        super().clear()
        self._era = object()

    def note_change(self) -> None:
        statistics.Queue.note_change(self)
        self._is_heeded = bool(self.waiters)  # `join` counts the work more cheaply

    def waiting(self, units: float = 1) -> Stay:
        """Return a context manager that keeps the process in the queue until the block is left."""
        return Stay(self, units)

    def join(self, units: float = 1) -> Place:
        """QUEUE: begin a measured wait, and return the place that `depart` can take."""
        dispatcher = self._dispatcher
        process, place = dispatcher.env._active_proc, dispatcher.env._now
        actor = dispatcher.active or dispatcher.roster.claim(process)
        count = 1 if units == 1 else count_of(units)
        self.take_in(process, actor.number if actor else 0, count, place - dispatcher.epoch)
        dispatcher.count_change()
        if actor is None or actor.outlasts_clear:
            place = _HostsPlace(place)
            place.era = self._era
        if actor is not None:
            actor.joined[self] = place
        return place

    def depart(self, place: Place | None = _OWN, units: float = 1) -> None:
        """DEPART: end the wait that began with the process's last `join`, or else at `place`."""
        dispatcher = self._dispatcher
        process, now = dispatcher.env._active_proc, dispatcher.env._now
        actor = dispatcher.active or dispatcher.roster.own(process)
        if place is _OWN:
            if actor is None:
                raise Stop(f"a process of yours must give {self} the place that `join` returned")
            place = actor.joined.get(self)
        if type(place) is _HostsPlace and place.era is not self._era:
            return  # the CLEAR has taken it out
        own, parent = (actor.number, actor.assembly_set) if actor else (0, 0)
        count, waited = 1 if units == 1 else count_of(units), -1 if place is None else now - place
        self.let_out(process, own, parent, count, now - dispatcher.epoch, waited)


class Stay:
    """One process's time in a queue."""

    __slots__ = ("_place", "_queue", "_units")

    def __init__(self, queue: Queue, units: float) -> None:
        self._queue, self._units = queue, units

    def __enter__(self) -> None:
        self._place = self._queue.join(self._units)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not GeneratorExit:
            self._queue.depart(self._place, self._units)


class Group(stores.Group):
    """A group of processes or of numbers, whose members keep the order in which they joined.

    A process leaves when it ends. A criterion is a function of a member: `where` is a test, and
    `least` or `most` a value to compare.
    """

    def add(self, member: Any) -> None:
        """JOIN: add a process or a number to the group."""
        super().add(member)
        if isinstance(member, Actor) and self not in member.groups:
            member.groups += (self,)

    def alter(
        self, attribute: Value, value: Value, count: float | None = None, **criterion: Criterion
    ) -> bool:
        """ALTER: set a parameter, or "PR", of `count` members that meet the criterion, or of all.

        Returns False if there were too few.
        """
        members: list[Actor] = self.choose(count, **criterion)
        for member in members:
            if attribute == "PR":
                member.change_priority(number(value))
            else:
                member.p[attribute] = value
            if isinstance(member.target, Until) and not member.target.triggered:
                member.target.wake_up()
        return is_enough(members, count)


class Counter(stores.Savevalue):
    """The SNAs N and W of a block: `value` counts entries, and `residents` those still there."""

    kind = "counter"

    def __init__(self, dispatcher: Dispatcher, resets: bool) -> None:
        self._resets = resets
        super().__init__(dispatcher, "", 1)

    def clear(self) -> None:
        super().clear()
        self.members: dict[Actor, None] = {}

    def reset(self) -> None:
        if self._resets:
            self._value = len(self.members)

    @property
    def residents(self) -> int:
        """The SNA W: the number of processes that are counted in here now."""
        self._read()
        return len(self.members)

    def take_in(self, actor: Actor, entries: int = 1) -> None:
        self.members[actor], actor.stage = None, self
        self.increase(entries)

    def let_out(self, actor: Actor) -> None:
        del self.members[actor]
        actor.stage = None
        self.note_change()
