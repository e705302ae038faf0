"""Processes that wait for other processes: on a user chain, or for their relatives."""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from math import inf
from typing import Any

import simpy

from ..core import broken_rules
from ..core.arithmetic import Value, whole
from ..core.selection import is_enough, passing
from ..entities.base import Occupied
from ..model.base import AnyModel, engine_of
from ..model.events import settle
from .actor import Actor, Wait
from .conditions import LoneWait
from .dispatcher import Dispatcher
from .entities import Counter


class _Link(LoneWait):
    actor: Actor
    chain: Chain
    member: Any
    key: Value

    def abandon(self) -> None:
        if not self.triggered:
            self.chain.drop([self])
            self.give_up()


class Chain(Occupied):
    """A user chain: processes wait on it until another unlinks them."""

    kind = "user chain"

    def __init__(self, dispatcher: Dispatcher, name: str, number: int) -> None:
        super().__init__(dispatcher, name, number)
        self._dispatcher = dispatcher
        self.clear()

    def clear(self) -> None:
        self._links: deque[_Link] = deque()
        self._is_claimed = self._is_sorted = False
        super().clear()

    def claim(self) -> bool:
        """Set LINK's indicator. True if it was off, as after an `unlink` that found nobody."""
        was_off, self._is_claimed = not self._is_claimed, True
        if was_off:
            self.note_change()
        return was_off

    def link(
        self,
        member: object = None,
        *,
        key: Value = None,
        front: bool = False,
        priority: float | None = None,
    ) -> simpy.Event:
        """LINK: return an event that fires when another process unlinks this one.

        The process waits at the end, at the `front`, or behind those whose `key` is not greater.
        `key` is a value, or a function of a member. The member is the process, unless one is given.
        The event's value is the `way` of the `unlink`. A process that stops waiting leaves the
        chain.
        """
        dispatcher, links = self._dispatcher, self._links
        link = _Link(dispatcher, dispatcher.roster.caller(), priority)
        link.chain, link.member, link.key = self, link.actor if member is None else member, key
        link.listen()
        is_value = key is not None and not front and not callable(key)
        self._is_claimed, self._is_sorted = True, is_value and (self._is_sorted or not links)
        if self._is_sorted:
            place = bisect_right(links, key, key=lambda each: each.key)
        elif front or key is None:
            place = 0 if front else len(links)
        else:
            own = key if is_value else key(link.member)
            keys = (each.key if is_value else key(each.member) for each in links)
            greater = (at for at, other in enumerate(keys) if other is not None and other > own)
            place = next(greater, len(links))
        links.insert(place, link)
        self.occupancy.add(1, self._dispatcher.now)
        self.note_change()
        dispatcher.begin_visit(self, link, link.actor, 1)
        return link

    def unlink(
        self,
        count: float | None = None,
        *,
        way: object = None,
        back: bool = False,
        where: Callable[[Any], object] | None = None,
    ) -> bool:
        """UNLINK: wake `count` members of the chain, or all. Returns False if there were too few.

        `where` is a test of a member, `back` starts at the end, and `way` is the value that each
        member's `link` event gets.
        """
        limit = inf if count is None else whole(count)
        if limit < 0:
            raise broken_rules.negative_unlink(limit)
        if not self._links:
            self._is_claimed = False
        test: dict[str, Any] = {} if where is None else {"where": lambda link: where(link.member)}
        found = passing(reversed(self._links) if back else self._links, limit, test)
        self.drop(found)
        for link in found:
            link.grant(way)
        self._dispatcher.restarts |= bool(found)
        return is_enough(found, count if self._dispatcher.dialect.unlink_needs_count else None)

    def drop(self, leaving: list[_Link]) -> None:
        links, gone = self._links, set(leaving)
        while links and (links[0] in gone or links[-1] in gone):
            gone.remove(links.popleft() if links[0] in gone else links.pop())
        if gone:
            self._links = deque(link for link in links if link not in gone)
        for link in leaving:
            self._dispatcher.end_visit(self, link, link.actor, 1)
        self.occupancy.remove(len(leaving), self._dispatcher.now)
        self.note_change()

    def count_waiting(self) -> int:
        return self.retrying() + len(self._links)


class _Attendance(LoneWait):
    """A process's wait for its relatives."""

    actor: Actor
    meeting: Meeting

    def abandon(self) -> None:
        if not self.triggered:
            self.meeting.let_go(self)
            self.give_up()


class Meeting:
    """The members of one family that wait at one place."""

    def __init__(self, dispatcher: Dispatcher, key: tuple[object, object], missing: int) -> None:
        self._meetings, self._key = dispatcher.meetings, key
        self.attendants: list[_Attendance] = []
        self.missing = missing
        self._meetings[key] = self

    def join(self, dispatcher: Dispatcher, priority: float | None) -> _Attendance:
        attendant = _Attendance(dispatcher, dispatcher.roster.caller(), priority)
        attendant.meeting = self
        attendant.listen()
        self.attendants.append(attendant)
        return attendant

    def let_go(self, attendant: _Attendance) -> None:
        self.attendants.remove(attendant)
        self.missing += 1
        if not self.attendants:
            del self._meetings[self._key]
        if attendant.actor.stage is not None:
            attendant.actor.stage.wake()

    def dissolve(self) -> None:
        del self._meetings[self._key]
        for attendant in self.attendants:
            attendant.actor.go_on_unless_suspended(attendant, True)


class Family:
    """An assembly set: a process and its copies. They meet at places, which are any names."""

    def __init__(self, model: AnyModel, key: object = None) -> None:
        self._dispatcher: Dispatcher = engine_of(model).dispatcher  # type: ignore[attr-defined]
        self._key = key or self

    def _meet(
        self, place: str, count: float, priority: float | None, all_stay: bool
    ) -> simpy.Event:
        dispatcher = self._dispatcher
        if (meeting := dispatcher.meetings.get((self._key, place))) is None:
            if whole(count) < 1:
                raise broken_rules.too_few_relatives(whole(count))
            if whole(count) == 1:
                return self._answer(True, priority)
            meeting = Meeting(dispatcher, (self._key, place), whole(count))
        meeting.missing -= 1
        if meeting.attendants and not all_stay:
            if not meeting.missing:
                meeting.dissolve()
            return self._answer(False, inf)  # it ends at once, before any other moves
        attendant = meeting.join(dispatcher, priority)
        if meeting.missing:
            return attendant
        meeting.attendants.pop()
        meeting.dissolve()
        return attendant.actor.pause(True, priority)

    def _answer(self, value: object, priority: float | None) -> Wait:
        return settle(Wait(self._dispatcher, self._dispatcher.roster.caller(), priority), value)

    def assemble(self, place: str, count: float, priority: float | None = None) -> simpy.Event:
        """ASSEMBLE: return an event that tells whether the process survives the meeting.

        The first at `place` gets True when `count` relatives have come; the others get False at
        once.
        """
        return self._meet(place, count, priority, all_stay=False)

    def gather(self, place: str, count: float, priority: float | None = None) -> simpy.Event:
        """GATHER: return an event that fires when `count` relatives have come to `place`."""
        return self._meet(place, count, priority, all_stay=True)

    def match(self, place: str, conjugate: str, priority: float | None = None) -> simpy.Event:
        """MATCH: return an event that fires when a relative is at the place `conjugate`."""
        dispatcher, key = self._dispatcher, (self._key, place)
        if (meeting := dispatcher.meetings.get((self._key, conjugate))) is None:
            meeting = dispatcher.meetings.get(key) or Meeting(dispatcher, key, 1)
            return meeting.join(dispatcher, priority)
        meeting.let_go(relative := meeting.attendants[0])
        relative.actor.go_on_unless_suspended(relative, None)
        actor: Actor = dispatcher.roster.caller()
        return actor.pause(None, priority) if actor.suspended_by else self._answer(None, priority)

    def waits_in(self, counter: Counter) -> bool:
        """GATE M: whether a member waits for relatives in the block of this counter."""
        return any(
            isinstance(each.target, _Attendance) and not each.target.triggered
            for each in self._in(counter)
        )

    def is_in(self, counter: Counter) -> bool:
        """The SNA MB: whether a relative of the active process is in the block of this counter."""
        return any(each is not self._dispatcher.active for each in self._in(counter))

    def _in(self, counter: Counter) -> list[Actor]:
        members = counter.members if counter.residents else ()
        return [each for each in members if each.assembly_set == self._key]
