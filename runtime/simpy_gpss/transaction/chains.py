"""LINK and UNLINK."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from operator import attrgetter
from typing import Any, Literal

from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from ..entities.chain import Chain
from ..scheduling.signals import REST, Next, Segment
from .mover import Mover

_KEYS: dict[str, Callable[[Mover], Value]] = {
    "PR": lambda member: -member._priority,
    "M1": attrgetter("mark_time"),
}


class ChainBlocks(Mover):
    __slots__ = ()

    def link(
        self,
        chain: Chain,
        order: Literal["FIFO", "LIFO", "PR", "M1"] = "FIFO",
        *,
        ascending: Any = None,
        descending: Callable[[Any], Value] | None = None,
        unless_idle: Segment | None = None,
        at: int = 0,
    ) -> Next:
        """LINK: wait on a user chain. Return its result.

        `ascending` names a parameter to sort by; `descending` computes a member's value. With
        `unless_idle`, the first comer goes there instead, until an UNLINK finds the chain empty.
        """
        self._enter(at)
        idle, chain._indicator = not chain._indicator, True
        if idle and unless_idle is not None:
            chain._changed()
            return unless_idle
        if ascending is not None:
            chain._insert_sorted(self, (ascending,), lambda member: member.p[ascending])
        elif descending is not None:
            chain._insert_sorted(self, None, lambda member: -descending(member))
        elif order == "FIFO":
            chain._append(self)
        elif order == "LIFO":
            chain._prepend(self)
        else:
            chain._insert_sorted(self, order, _KEYS[order])
        return REST

    def unlink(
        self,
        chain: Chain,
        to: Segment,
        count: float | None = None,
        *,
        back: bool = False,
        where: Callable[[Any], Value] | None = None,
        at: int = 0,
    ) -> bool:
        """UNLINK: send `count` members, or all, to a method. False if there were too few."""
        self._enter(at)
        scheduler = self._scheduler
        limit = inf if count is None else whole(count)
        if limit < 0:
            raise Stop(f"{limit} transactions cannot be unlinked")
        if not chain._content:
            chain._indicator = False
        taken = chain._take(limit, back, where)
        for member in taken:
            member._begin(to, scheduler.activity.start_of(to))
        if taken:
            scheduler.restart = True
        reached = count is None or len(taken) == limit or not scheduler.hands_over
        return bool(taken) and reached
