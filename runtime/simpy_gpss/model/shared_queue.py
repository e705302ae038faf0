"""The queue of a resource that models share. Its cost grows with the logarithm of its length."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import Any

Entry = list[Any]
"""A place, a serial number, a lane, and the request or None once that has left."""
Place = tuple[Any, ...]
PENDING, DISPLACED, ORDINARY = range(3)
"""The order among requests of one priority."""
_MOST_LEFT_BEHIND = 64


class SharedQueue(Sequence[Any]):
    """Takes the place of the list in `resource.queue`.

    Like requests share a lane, a heap, so that a search need not pass those that cannot fit. The
    lane of the host's own requests is None.
    """

    def __init__(self, present: Iterable[Any], by_priority: bool) -> None:
        self._by_priority = by_priority
        self.maxlen: int | None = getattr(present, "maxlen", None)
        self._lanes: dict[Any, list[Entry]] = {}
        self._entries: dict[Any, Entry] = {}
        self._serials = itertools.count()
        self._left_behind = 0
        for request in present:
            self.append(request)

    # As a list

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, request: object) -> bool:
        return request in self._entries

    def __iter__(self) -> Iterator[Any]:
        return (entry[3] for entry in sorted(self._entries.values()))

    def __reversed__(self) -> Iterator[Any]:
        return iter([*self][::-1])

    def __getitem__(self, index: Any) -> Any:
        return self.first() if index == 0 and self._entries else [*self][index]

    def __eq__(self, other: object) -> bool:
        return [*self] == other

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return repr([*self])

    def append(self, request: Any) -> None:
        self.add(request, None, self.new_place(request, ORDINARY))

    def pop(self, index: int = -1) -> Any:
        self.remove(request := self[index])
        return request

    def remove(self, request: Any) -> None:
        """Its entry stays until it comes to the front, or until such ones are the most."""
        if (entry := self._entries.pop(request, None)) is None:
            raise ValueError(f"{request} is not in the queue")
        key, entry[2:] = entry[2], (None, None)
        self._left_behind += 1
        if self._left_behind > len(self._entries) + _MOST_LEFT_BEHIND:
            self._left_behind = 0
            for lane in self._lanes.values():
                lane[:] = [each for each in lane if each[3] is not None]
                heapify(lane)
        if _front(self._lanes[key]) is None:
            del self._lanes[key]

    # By lanes

    def new_place(self, request: Any, rank: int) -> Place:
        """Behind its equals. Places that begin with the same two numbers differ only in age."""
        if self.maxlen is not None and len(self) >= self.maxlen:
            raise RuntimeError("Cannot append event. Queue is full.")
        if not self._by_priority:
            return 0, 0, (), next(self._serials)
        return request.key[0], rank, request.key[1:], next(self._serials)

    def add(self, request: Any, lane: Hashable, place: Place) -> None:
        self._entries[request] = entry = [place, next(self._serials), lane, request]
        heappush(self._lanes.setdefault(lane, []), entry)

    def move(self, request: Any, place: Place) -> None:
        old, _, lane, _ = self._entries[request]
        if place != old:
            self.remove(request)
            self.add(request, lane, place)

    def first(self) -> Any:
        return min(lane[0] for lane in self._lanes.values())[3] if self._lanes else None

    def first_of_host(self) -> Any:
        return self._lanes[None][0][3] if None in self._lanes else None

    def in_order(self, fits: Callable[[Any], bool]) -> Generator[Any, None, None]:
        """The requests of the lanes that still fit. Close it before the queue changes."""
        passed: list[Entry] = []
        try:
            while fronts := [
                front for key, lane in self._lanes.items() if fits(key) and (front := _front(lane))
            ]:
                entry = min(fronts)
                yield entry[3]
                passed.append(heappop(self._lanes[entry[2]]))
        finally:
            for entry in passed:
                heappush(self._lanes[entry[2]], entry)


def _front(lane: list[Entry]) -> Entry | None:
    while lane and lane[0][3] is None:
        heappop(lane)
    return lane[0] if lane else None
