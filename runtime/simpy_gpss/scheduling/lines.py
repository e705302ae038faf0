"""Places where a transaction waits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from typing import Any, Protocol, TypeAlias

Ticket: TypeAlias = tuple[Any, int, Any]
"""(sort key, serial number, holder). It counts only while it is the holder's `_ticket`."""


class Place(Protocol):
    def withdraw(self, xact: Any) -> None: ...

    def describe(self) -> str:
        """What is waited for, for the message about a deadlock."""


class Line:
    """Ticket holders in the order of their tickets. Leaving early only voids the ticket."""

    __slots__ = ("_void", "describe", "heap")

    def __init__(self, describe: Callable[[], str]) -> None:
        self.heap: list[Ticket] = []
        self.describe = describe
        self._void = 0

    def __len__(self) -> int:
        return len(self.heap) - self._void

    def __iter__(self) -> Iterator[Any]:
        return (ticket[2] for ticket in self.tickets())

    def tickets(self) -> list[Ticket]:
        return sorted(ticket for ticket in self.heap if ticket[2]._ticket is ticket)

    def add(self, ticket: Ticket) -> None:
        holder = ticket[2]
        holder._ticket = ticket
        holder._place = self
        heappush(self.heap, ticket)

    def pop(self) -> Any:
        holder = heappop(self.heap)[2]
        holder._ticket = None
        if self._void:
            self._expose_head()
        return holder

    def withdraw(self, holder: Any) -> None:
        holder._ticket = None
        self._void += 1
        if self._void > len(self.heap) // 2:
            self.heap[:] = [ticket for ticket in self.heap if ticket[2]._ticket is ticket]
            heapify(self.heap)
            self._void = 0
        self._expose_head()

    def _expose_head(self) -> None:
        """Keep the first ticket valid, so that `heap` alone tells who is next."""
        heap = self.heap
        while heap and heap[0][2]._ticket is not heap[0]:
            heappop(heap)
            self._void -= 1

    def clear(self) -> None:
        self.heap.clear()
        self._void = 0
