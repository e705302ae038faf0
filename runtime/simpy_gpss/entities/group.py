"""Groups of transactions, and groups of numbers."""

from __future__ import annotations

from typing import Any

from .base import Entity, Row, sna


class Group(Entity):
    """Its members keep the order in which they joined."""

    kind = "group"

    def _clear(self) -> None:
        self._members: dict[Any, None] = {}

    def __contains__(self, member: object) -> bool:
        self._read()
        return member in self._members

    @property
    @sna
    def size(self) -> int:
        return len(self._members)

    def _join(self, member: Any) -> None:
        self._members[member] = None
        self._changed()

    def _discard(self, member: Any) -> bool:
        self._use()
        if found := member in self._members:
            del self._members[member]
            self._changed()
        return found

    def _row(self) -> Row:
        return {"size": len(self._members), "retry": len(self.waiters)}
