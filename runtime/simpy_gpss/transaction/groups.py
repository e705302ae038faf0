"""Blocks that work on groups.

Criteria are those of `criteria.passing`, and take a member. An attribute is a parameter's key,
or "PR" for the priority.
"""

from __future__ import annotations

from itertools import islice
from typing import Any

from ..core.arithmetic import Value, bounded, number, whole
from ..core.errors import Stop
from ..entities.group import Group
from ..scheduling.signals import Signal
from .criteria import Criterion, passing
from .mover import Mover


def _members(group: Group, count: float | None, criterion: dict[str, Criterion]) -> list[Mover]:
    group._use()
    if count is not None and count < 0:
        raise Stop(f"the count cannot be {count}")
    limit = None if count is None else min(whole(count), len(group._members))
    return list(islice(passing(group._members, **criterion), limit))


def _enough(members: list[Mover], count: float | None) -> bool:
    return bool(members) and (count is None or len(members) == whole(count))


class GroupBlocks(Mover):
    __slots__ = ()

    def join(self, group: Group, value: float | None = None, *, at: int = 0) -> Signal:
        """JOIN: add the transaction, or a number."""
        self._enter(at)
        group._join(self if value is None else value)
        if value is None and group not in self._groups:
            self._groups += (group,)
        return None

    def examine(self, group: Group, value: float | None = None, *, at: int = 0) -> bool:
        """EXAMINE: whether the transaction, or a number, is a member."""
        self._enter(at)
        return (self if value is None else value) in group

    def remove(self, group: Group, value: float | None = None, *, at: int = 0) -> bool:
        """REMOVE the transaction, or a number. False if it was no member."""
        self._enter(at)
        return group._discard(self if value is None else value)

    def remove_members(
        self, group: Group, count: float | None = None, *, at: int = 0, **criterion: Criterion
    ) -> bool:
        """REMOVE `count` members that pass, or all. False if there were too few."""
        self._enter(at)
        members = _members(group, count, criterion)
        for member in members:
            group._discard(member)
        return _enough(members, count)

    def alter(
        self,
        group: Group,
        attribute: Any,
        value: Value,
        count: float | None = None,
        *,
        at: int = 0,
        **criterion: Criterion,
    ) -> bool:
        """ALTER `count` members that pass, or all. False if there were too few."""
        self._enter(at)
        members = _members(group, count, criterion)
        for member in members:
            if attribute == "PR":
                member._priority = whole(number(value))
            else:
                member.p[member._key(attribute)] = bounded(value)
            member._retest()
        return _enough(members, count)

    def scan(
        self,
        group: Group,
        attribute: Any = None,
        into: Any = None,
        *,
        at: int = 0,
        **criterion: Criterion,
    ) -> bool:
        """SCAN: copy an attribute of the first member that passes. False if none does."""
        self._enter(at)
        found = _members(group, 1, criterion)
        if found and into is not None:
            copied = found[0]._priority if attribute == "PR" else found[0].p[attribute]
            self.p[self._key(into)] = copied
        return bool(found)
