"""Groups of processes or of numbers."""

from __future__ import annotations

from typing import Any

from ..core import Row
from ..core.arithmetic import Value, number
from ..core.selection import Criterion, chosen, is_enough
from .actor import Actor
from .conditions import Until
from .entities import Entity


class Group(Entity):
    """A group of processes or of numbers, whose members keep the order in which they joined.

    A process leaves when it ends. A criterion is a function of a member: `where` is a test, and
    `least` or `most` a value to compare.
    """

    kind = "group"

    def clear(self) -> None:
        self._members: dict[Any, None] = {}

    def __contains__(self, member: object) -> bool:
        self._read()
        return member in self._members

    @property
    def size(self) -> int:
        """The number of the group's members."""
        self._read()
        return len(self._members)

    def add(self, member: Any) -> None:
        """JOIN: add a process or a number to the group."""
        self._members[member] = None
        self._change()
        if isinstance(member, Actor) and self not in member.groups:
            member.groups += (self,)

    def discard(self, member: Any) -> bool:
        """Take one member out of the group. Returns False if it was no member."""
        self.use()
        if member not in self._members:
            return False
        del self._members[member]
        self._change()
        return True

    forget = discard

    def choose(self, count: float | None = None, **criterion: Criterion) -> list[Any]:
        """Return `count` of the group's members that meet the criterion, or all that do."""
        self.use()
        return chosen(self._members, count, criterion)

    def first(self, **criterion: Criterion) -> Any:
        """SCAN: return the first member that meets the criterion, or None."""
        return next(iter(self.choose(1, **criterion)), None)

    def remove(self, count: float | None = None, **criterion: Criterion) -> bool:
        """REMOVE: take out `count` members that meet the criterion, or all. False if too few do."""
        members = self.choose(count, **criterion)
        for member in members:
            self.discard(member)
        return is_enough(members, count)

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

    def row(self) -> Row:
        return {"size": len(self._members)} | super().row()
