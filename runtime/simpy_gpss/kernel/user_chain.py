"""A user chain: transactions set aside in an order of the deck's choice."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain as concatenate
from typing import Any

from ..core.selection import passing
from ..entities.base import Occupied
from .lines import Place, Waiter
from .mover import Mover
from .scheduler import Scheduler

_RUN = 512  # members per inner list, which keeps each insertion and removal cheap

Key = Callable[[Any], Any]


class _Shelf(Place):
    def __init__(self, chain: Chain) -> None:
        Place.__init__(self, chain.describe)
        self._chain = chain

    def withdraw(self, waiter: Waiter) -> None:
        self._chain.drop([waiter], False)


class Chain(Occupied):
    """A user chain, on which LINK sets transactions aside until an UNLINK sends them on."""

    kind = "user chain"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Occupied.__init__(self, scheduler, name, number)
        self.scheduler = scheduler
        self._shelf = _Shelf(self)
        self._runs: list[list[Any]] = []
        self._sorted_by: object = None
        self._indicator = False

    def clear(self) -> None:
        Occupied.clear(self)
        self._indicator = False

    def __iter__(self) -> Iterator[Any]:
        return concatenate.from_iterable(self._runs)

    def __reversed__(self) -> Iterator[Any]:
        return concatenate.from_iterable(map(reversed, reversed(self._runs)))

    def describe(self) -> str:
        return f"an UNLINK from {self}"

    def set_indicator(self) -> bool:
        """Set the link indicator, and return whether it was off."""
        was_off, self._indicator = not self._indicator, True
        return was_off

    def append(self, xact: Mover) -> None:
        self._sorted_by = None
        self._insert(xact, len(self._runs) - 1, _RUN + 1)

    def prepend(self, xact: Mover) -> None:
        self._sorted_by = None
        self._insert(xact, 0, 0)

    def insert_sorted(self, xact: Mover, order: object, key: Key) -> None:
        """Go behind equals, before the first member with a greater key.

        `order` names the key, if a member's never changes; then the place is found by bisection.
        """
        runs, own = self._runs, key(xact)
        run, position = len(runs) - 1, _RUN + 1
        if not runs:
            self._sorted_by = order
        elif order is not None and order == self._sorted_by:
            run = bisect_right(runs, own, hi=run, key=lambda members: key(members[-1]))
            position = bisect_right(runs[run], own, key=key)
        else:
            self._sorted_by = None
            run, position = self._first_greater(own, key)
        self._insert(xact, run, position)

    def _first_greater(self, own: Any, key: Key) -> tuple[int, int]:
        for run, members in enumerate(self._runs):
            for position, member in enumerate(members):
                if key(member) > own:
                    return run, position
        return len(self._runs) - 1, _RUN + 1

    def _insert(self, xact: Mover, run: int, position: int) -> None:
        self._shelf.hold(xact)
        runs = self._runs
        if not runs:
            runs.append([xact])
        else:
            members = runs[run]
            members.insert(position, xact)
            if len(members) > _RUN:
                runs[run : run + 1] = members[: _RUN // 2], members[_RUN // 2 :]
        self.occupancy.add(1, self.scheduler.now)
        if self._is_heeded:
            self.note_change()
        if self.scheduler.visits is not None:
            self.scheduler.visits.begin(self, xact, xact.number, 1, self.scheduler.now)

    def take(self, limit: float, back: bool, where: Key | None) -> list[Any]:
        """Remove up to `limit` members, from the front or the back."""
        if not self.occupancy.content:
            self._indicator = False
        criterion = {} if where is None else {"where": where}
        taken = passing(reversed(self) if back else self, limit, criterion)
        self.drop(taken, back)
        return taken

    def drop(self, leaving: list[Any], from_back: bool) -> None:
        """Remove members, given in the order in which a search from that end meets them."""
        runs = self._runs
        run = len(runs) - 1 if from_back else 0
        position = 0  # how many members at that end of the run stay
        for member in leaving:
            while True:
                members = runs[run]
                if position >= len(members):
                    run += -1 if from_back else 1
                    position = 0
                    continue
                index = len(members) - 1 - position if from_back else position
                if members[index] is member:
                    break
                position += 1
            del members[index]
            if not members:
                del runs[run]
                run -= from_back
            Place.withdraw(self._shelf, member)
            if self.scheduler.visits is not None:
                self.scheduler.visits.end(self, member, member.number, 0, 1, self.scheduler.now)
        self.occupancy.remove(len(leaving), self.scheduler.now)
        if self._is_heeded:
            self.note_change()
