"""Groups of transactions or numbers."""

from __future__ import annotations

from typing import Any

from ..core import Row
from ..core.selection import Criterion, chosen
from .entity import Entity
from .lines import Waiter
from .scheduler import Scheduler


class Group(Entity):
    """A group of transactions or of numbers, whose members keep the order in which they joined."""

    kind = "group"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Entity.__init__(self, scheduler, name, number)
        self._members: dict[Any, None] = {}

    def clear(self) -> None:
        self._members = {}

    def __contains__(self, member: object) -> bool:
        self._read()
        return member in self._members

    @property
    def size(self) -> int:
        """The number of the group's members."""
        self._read()
        return len(self._members)

    def join(self, member: Any) -> None:
        self._members[member] = None
        self.changed()

    def discard(self, member: Any) -> bool:
        """Take one member out of the group. Returns False if it was no member."""
        self.use()
        if member not in self._members:
            return False
        del self._members[member]
        self.changed()
        return True

    def forget(self, xact: Waiter) -> None:
        self.discard(xact)

    def choose(self, count: float | None, criterion: dict[str, Criterion]) -> list[Any]:
        """Return `count` of the group's members that meet the criterion, or all that do."""
        self.use()
        return chosen(self._members, count, criterion)

    def row(self) -> Row:
        return {"size": len(self._members), "retry": self.retrying()}
