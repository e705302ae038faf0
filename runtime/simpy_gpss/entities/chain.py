"""A user chain: transactions set aside in an order of the deck's choice."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain as concatenate
from typing import TYPE_CHECKING, Any

from .base import Occupied

if TYPE_CHECKING:
    from ..transaction.mover import Mover

RUN = 512  # members per inner list, which keeps each insertion and removal cheap


class Chain(Occupied):
    kind = "user chain"

    def _clear(self) -> None:
        super()._clear()
        self._runs: list[list[Mover]] = []
        self._sorted_by: object = None
        self._indicator = False

    def __iter__(self) -> Iterator[Any]:
        return concatenate.from_iterable(self._runs)

    def __reversed__(self) -> Iterator[Any]:
        return concatenate.from_iterable(map(reversed, reversed(self._runs)))

    def describe(self) -> str:
        return f"an UNLINK from {self}"

    def _append(self, xact: Mover) -> None:
        self._sorted_by = None
        self._insert(xact, len(self._runs) - 1, RUN + 1)

    def _prepend(self, xact: Mover) -> None:
        self._sorted_by = None
        self._insert(xact, 0, 0)

    def _insert_sorted(self, xact: Mover, order: object, key: Callable[[Any], Any]) -> None:
        """Go behind equals, before the first member with a greater key."""
        runs, own = self._runs, key(xact)
        run, position = len(runs) - 1, RUN + 1
        if not runs:
            self._sorted_by = order
        elif order is not None and order == self._sorted_by:
            run = bisect_right(runs, own, hi=run, key=lambda members: key(members[-1]))
            position = bisect_right(runs[run], own, key=key)
        else:
            self._sorted_by = None
            places = ((r, p) for r, members in enumerate(runs) for p in range(len(members)))
            run, position = next(
                ((r, p) for r, p in places if key(runs[r][p]) > own), (run, position)
            )
        self._insert(xact, run, position)

    def _insert(self, xact: Mover, run: int, position: int) -> None:
        runs = self._runs
        if not runs:
            runs.append([xact])
        else:
            runs[run].insert(position, xact)
            if len(members := runs[run]) > RUN:
                runs[run : run + 1] = members[: RUN // 2], members[RUN // 2 :]
        xact._ticket, xact._place = True, self
        self._add(1)

    def _take(self, limit: float, back: bool, where: Callable[[Any], Any] | None) -> list[Mover]:
        """Remove up to `limit` members, from the front or the back."""
        runs, end = self._runs, -back
        taken: list[Mover] = []
        if where is None:
            while runs and len(taken) < limit:
                taken.append(runs[end].pop(end))
                if not runs[end]:
                    del runs[end]
            for member in taken:
                member._ticket = None
            self._remove(len(taken))
            return taken
        for member in reversed(self) if back else self:
            if len(taken) >= limit:
                break
            if where(member):
                taken.append(member)
        self._drop(taken, back)
        return taken

    def withdraw(self, xact: Mover) -> None:
        self._drop([xact], False)

    def _drop(self, members: list[Mover], from_back: bool) -> None:
        runs, leaving = self._runs, set(members)
        for index in range(len(runs) - 1, -1, -1) if from_back else range(len(runs)):
            if not leaving:
                break
            if found := leaving.intersection(runs[index]):
                runs[index] = [member for member in runs[index] if member not in found]
                leaving -= found
        runs[:] = filter(None, runs)
        for member in members:
            member._ticket = None
        self._remove(len(members))
