"""Processes that wait for other processes: on a user chain, or for their family."""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple, Protocol

import simpy

from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from .entities import Occupied
from .simpy_parts import fire, rank, settle


class _Waiter(NamedTuple):
    event: simpy.Event
    priority: float
    member: Any = None
    key: Value = None
    ticket: object = None

    def wake(self, value: object = None) -> None:
        fire(self.event, rank(self.priority), value)


class Chain(Occupied):
    kind = "user chain"

    def clear(self) -> None:
        self._waiters: deque[_Waiter] = deque()
        self._is_claimed = self._is_sorted = False
        super().clear()

    def claim(self) -> bool:
        """Set LINK's indicator. True if it was off, as after an `unlink` that found nobody."""
        was_off, self._is_claimed = not self._is_claimed, True
        return was_off

    def link(
        self, member: object = None, *, key: Value = None, front: bool = False, priority: float = 0
    ) -> simpy.Event:
        """Wait at the end, at the front, or behind those whose key is not greater.

        The event's value is the `way` of the `unlink`.
        """
        env, waiters = self._stage.env, self._waiters
        guestbook = self._stage.guestbook
        ticket = None if guestbook is None else guestbook.join(self, 1)
        waiter, self._is_claimed = _Waiter(env.event(), priority, member, key, ticket), True
        self._is_sorted = key is not None and not front and (self._is_sorted or not waiters)
        if self._is_sorted:
            place = bisect_right(waiters, key, key=lambda each: each.key)
        elif front or key is None:
            place = 0 if front else len(waiters)
        else:
            greater = (at for at, w in enumerate(waiters) if w.key is not None and w.key > key)
            place = next(greater, len(waiters))
        waiters.insert(place, waiter)
        self._add(1, env.now)
        return waiter.event

    def unlink(
        self,
        count: float | None = None,
        *,
        way: object = None,
        back: bool = False,
        where: Callable[[Any], object] | None = None,
    ) -> bool:
        """Wake `count` members, or all. False if there were too few."""
        limit, waiters = inf if count is None else whole(count), self._waiters
        if limit < 0:
            raise Stop(f"{limit} transactions cannot be unlinked")
        if not waiters:
            self._is_claimed = False
        found: list[int] = []
        for at, waiter in enumerate(reversed(waiters) if back else waiters):
            if len(found) >= limit:
                break
            if where is None or where(waiter.member):
                found.append(at - len(found))
                waiter.wake(way)
                if self._stage.guestbook is not None:
                    self._stage.guestbook.leave(self, 1, waiter.ticket)
        for at in found:
            del waiters[~at if back else at]
        self._remove(len(found), self._stage.env.now)
        is_enough = count is None or len(found) == limit
        return bool(found) and (is_enough or not self._stage.dialect.unlink_needs_count)

    def count_waiting(self) -> int:
        return self.count_watchers() + self.content


class _Model(Protocol):
    @property
    def env(self) -> simpy.Environment: ...


class Family:
    """An assembly set: a process and its copies. They meet at places, which are any names."""

    def __init__(self, model: _Model) -> None:
        self._env = model.env
        self._waiting: dict[str, list[_Waiter]] = {}
        self._missing: dict[str, int] = {}

    def _wait(self, place: str, priority: float) -> simpy.Event:
        waiter = _Waiter(self._env.event(), priority)
        self._waiting.setdefault(place, []).append(waiter)
        return waiter.event

    def _meet(self, place: str, count: float, priority: float, all_stay: bool) -> simpy.Event:
        if is_first := place not in self._missing:
            if whole(count) < 1:
                raise Stop(f"the count must be positive, not {whole(count)}")
            if whole(count) == 1:
                return settle(self._env.event(), True)
            self._missing[place] = whole(count)
        stays = is_first or all_stay
        event = self._wait(place, priority) if stays else settle(self._env.event(), False)
        self._missing[place] -= 1
        if not self._missing[place]:
            del self._missing[place]
            for waiter in self._waiting.pop(place):
                waiter.wake(True)
        return event

    def assemble(self, place: str, count: float, priority: float = 0) -> simpy.Event:
        """The first gets True when `count` have come. The others get False at once."""
        return self._meet(place, count, priority, all_stay=False)

    def gather(self, place: str, count: float, priority: float = 0) -> simpy.Event:
        """All go on when `count` have come."""
        return self._meet(place, count, priority, all_stay=True)

    def match(self, place: str, conjugate: str, priority: float = 0) -> simpy.Event:
        """Go on together with a relative at the other place."""
        if not (relatives := self._waiting.get(conjugate)):
            return self._wait(place, priority)
        relatives.pop(0).wake()
        return settle(self._env.event())
