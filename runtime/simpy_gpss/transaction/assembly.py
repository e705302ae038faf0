"""Blocks that split a transaction and bring its relatives together again."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..core.arithmetic import number, whole
from ..core.errors import Stop
from ..scheduling.activity import CHECK_EVERY, Activity
from ..scheduling.signals import REST, Redirect, Segment, Signal
from .mover import Mover


class Meeting:
    """The members of one assembly set that wait in one block."""

    __slots__ = ("_activity", "_key", "members", "missing")

    def __init__(self, activity: Activity, key: tuple[int, int], missing: int) -> None:
        self._activity = activity
        self._key = key
        self.members: list[Mover] = []
        self.missing = missing
        activity.meetings[key] = self

    def join(self, xact: Mover) -> Signal:
        self.members.append(xact)
        xact._ticket, xact._place = True, self
        return REST

    def withdraw(self, xact: Mover) -> None:
        xact._ticket = None
        self.members.remove(xact)
        self.missing += 1
        if not self.members:
            del self._activity.meetings[self._key]
        self._activity.changed(self._key[0])

    def dissolve(self) -> None:
        del self._activity.meetings[self._key]
        for member in self.members:
            member._ticket = None
            member._go_on_when_not_suspended()

    def describe(self) -> str:
        return f"{self.missing} more of assembly set {self._key[1]}"


class AssemblyBlocks(Mover):
    __slots__ = ()

    def split(
        self,
        copies: float,
        to: Segment | None = None,
        *,
        serial: Any = None,
        route: Callable[[Any], Segment] | None = None,
        at: int = 0,
    ) -> Signal:
        """SPLIT: send copies to a method, or each to the one that `route` picks for it."""
        self._enter(at)
        scheduler = self._scheduler
        activity, copies = scheduler.activity, whole(copies)
        if copies < 0:
            raise Stop(f"a transaction cannot be split into {copies} copies")
        if len(scheduler.live) + copies > scheduler.most_alive:
            activity.overcrowded(len(scheduler.live) + copies)
        if serial is not None:
            serial = self._key(serial)
            self.p[serial] = number(self.p.get(serial, 0)) + 1
        for index in range(1, copies + 1):
            copy = self._copy()
            if serial is not None:
                copy.p[serial] += index
            segment = route(copy) if route else to
            assert segment is not None
            copy._begin(segment, activity.start_of(segment))
        if not scheduler.hands_over:
            entries = self._entries[at]
            self._entries[at] += copies
            if (entries ^ (entries + copies)) > CHECK_EVERY:  # it has passed a count to check at
                activity.check_progress()
        return None

    def _copy(self) -> Mover:
        copy = type(self)(self._scheduler, self._priority, type(self.p)())
        if self.p:
            copy.p.update(self.p)
        copy.mark_time = self.mark_time
        copy.assembly_set = self.assembly_set
        if copy._observer is not None:
            self._scheduler.activity.moved(copy, self.at)
        if self._traced:
            copy._traced = True
        copy.at = self.at
        return copy

    def adopt(self, assembly_set: float, *, at: int = 0) -> Signal:
        """ADOPT: join another assembly set."""
        self._enter(at)
        if assembly_set < 1:
            raise Stop(f"there is no assembly set {assembly_set}; numbers start at 1")
        self.assembly_set = whole(assembly_set)
        return None

    def _meeting(self, count: float, at: int) -> Meeting | None:
        """The meeting that it counts toward; None if it may pass straight through."""
        self._enter(at)
        activity, key = self._scheduler.activity, (at, self.assembly_set)
        if (meeting := activity.meetings.get(key)) is None:
            if (count := whole(count)) < 1:
                raise Stop(f"the count must be positive, not {count}")
            if count == 1:
                return None
            meeting = Meeting(activity, key, count)
        meeting.missing -= 1
        return meeting

    def assemble(self, count: float, *, at: int = 0) -> Signal:
        """ASSEMBLE: the first of `count` relatives waits for the others, which end here."""
        if (meeting := self._meeting(count, at)) is None:
            return None
        if not meeting.members:
            return meeting.join(self)
        self._check_may_end()
        if not meeting.missing:
            meeting.dissolve()
        raise Redirect(None)

    def gather(self, count: float, *, at: int = 0) -> Signal:
        """GATHER: `count` relatives wait for each other."""
        if (meeting := self._meeting(count, at)) is None:
            return None
        meeting.join(self)
        if not meeting.missing:
            meeting.dissolve()
        return REST

    def match(self, conjugate: float, *, at: int = 0) -> Signal:
        """MATCH: wait until a relative is in the MATCH block with the number `conjugate`."""
        self._enter(at)
        activity = self._scheduler.activity
        if (block := activity.block(conjugate)).verb != "MATCH":
            raise Stop(f"{block} is no MATCH block")
        if (meeting := activity.meetings.get((block.number, self.assembly_set))) is None:
            key = (at, self.assembly_set)
            return (activity.meetings.get(key) or Meeting(activity, key, 1)).join(self)
        relative = meeting.members[0]
        meeting.withdraw(relative)
        relative._go_on_when_not_suspended()
        if not self._suspended_by:
            return None
        self._go_on_when_not_suspended()
        return REST

    def relative_waits_in(self, block: float) -> bool:
        """GATE M."""
        activity = self._scheduler.activity
        return (activity.read(block), self.assembly_set) in activity.meetings

    def relative_in(self, block: float) -> bool:
        """The SNA MB."""
        at = self._scheduler.activity.read(block)
        return self.relative_waits_in(at) or (
            self._scheduler.activity.residents(at) > 0
            and self._scheduler.activity.block(at).verb not in ("MATCH", "ASSEMBLE", "GATHER")
            and any(
                other.at == at and other.assembly_set == self.assembly_set and other is not self
                for other in self._scheduler.live.values()
            )
        )
