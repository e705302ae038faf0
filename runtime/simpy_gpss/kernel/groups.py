"""Groups of transactions or numbers, and choosing among their members or among entities."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from ..core.rows import Row
from .entity import Entity
from .lines import Waiter
from .scheduler import Scheduler, truth

Criterion: TypeAlias = Callable[[Any], Value]


def passing(candidates: Iterable[Any], limit: float, criterion: dict[str, Criterion]) -> list[Any]:
    """Up to `limit` of those that pass the test `where`, or share the `least` or `most` value."""
    where, least, most = criterion.get("where"), criterion.get("least"), criterion.get("most")
    if len(criterion) > (where is not None or least is not None or most is not None):
        raise TypeError(f"the criterion is one of where, least and most, not {list(criterion)}")
    found: list[Any] = []
    measure, best = least or most, None
    for candidate in candidates:
        if measure is not None:
            value = measure(candidate)
            if not found or (value < best if least is not None else value > best):
                best, found = value, [candidate]
            elif value == best:
                found.append(candidate)
        elif len(found) >= limit:
            break
        elif where is None or truth(where(candidate)):
            found.append(candidate)
    return found if len(found) <= limit else found[: int(limit)]


class Group(Entity):
    """Its members keep the order in which they joined."""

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
        self._read()
        return len(self._members)

    def join(self, member: Any) -> None:
        self._members[member] = None
        self.changed()

    def discard(self, member: Any) -> bool:
        self.use()
        if member not in self._members:
            return False
        del self._members[member]
        self.changed()
        return True

    def forget(self, xact: Waiter) -> None:
        self.discard(xact)

    def choose(self, count: float | None, criterion: dict[str, Criterion]) -> list[Any]:
        """`count` members that pass, or all."""
        self.use()
        if count is not None and count < 0:
            raise Stop(f"the count cannot be {count}")
        limit = len(self._members) if count is None else whole(count)
        return passing(self._members, limit, criterion)

    def row(self) -> Row:
        return {"size": len(self._members), "retry": self.retrying()}
