"""The requests that wait for one resource."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from typing import Any

from .simpy_parts import Request

_Entry = tuple[tuple[float, ...], int, Request]


class Line(Sequence[Request]):
    """Like requests share a lane, a heap, so that a search need not pass those that cannot fit."""

    def __init__(self) -> None:
        self._lanes: dict[object, list[_Entry]] = {}
        self._entries: dict[Request, _Entry] = {}
        self._serials = count()
        self._discarded = 0

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, request: object) -> bool:
        return request in self._entries

    def __iter__(self) -> Iterator[Request]:
        return (entry[2] for entry in sorted(self._entries.values()))

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def add(self, request: Request, lane: object, *order: float) -> None:
        self._entries[request] = entry = (order, next(self._serials), request)
        heappush(self._lanes.setdefault(lane, []), entry)

    def discard(self, request: Request) -> None:
        """It stays in its lane until it comes to the front, or until such ones are the most."""
        if self._entries.pop(request, None) is None:
            return
        self._discarded += 1
        if self._discarded > len(self._entries) + 64:
            self._discarded = 0
            for lane in self._lanes.values():
                lane[:] = [entry for entry in lane if entry[2] in self._entries]
                heapify(lane)
            self._lanes = {key: lane for key, lane in self._lanes.items() if lane}

    def first(self, fits: Callable[[Request], bool]) -> Request | None:
        best = None
        for lane in self._lanes.values():
            while lane and lane[0][2] not in self._entries:
                heappop(lane)
            if lane and (best is None or lane[0] < best) and fits(lane[0][2]):
                best = lane[0]
        return best and best[2]
