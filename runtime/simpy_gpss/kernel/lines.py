# cython: overflowcheck=False
"""Places where a transaction waits."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from ..core import native
from ..core.errors import MissingYield
from ..entities.context import Watcher

_MOST_STEPS = 12  # along a sorted list, for one newcomer
_TICKET = attrgetter("line_key", "line_order")


class Waiter(Watcher):
    """Whatever can wait. Its fields are its ticket, which the place and the scheduler fill in.

    Their names are unusual because a model's owner may give a transaction attributes of their own.
    """

    __slots__ = (
        "heap_back",
        "heap_child",
        "heap_next",
        "line_key",
        "line_order",
        "precedence",
        "scan_rank",
        "waits_in",
    )

    line_key: float
    line_order: int

    def __init__(self, precedence: float) -> None:
        self.take_ticket(precedence)

    def take_ticket(self, precedence: float) -> None:
        self.precedence = precedence
        """Its priority."""
        if not native.STARTS_BLANK:
            self.scan_rank = 0
            """Its place among equals on the current chain."""
            self.waits_in: Place | None = None
            self.heap_child: Waiter | None = None
            self.heap_next: Waiter | None = None
            self.heap_back: Waiter | None = None

    def take_turn(self) -> None:
        """Move, as the first of the current chain."""

    def stands_for(self) -> list[Any]:
        """The transactions that a report lists in its place."""
        return []


class Place:
    __slots__ = ("_awaited",)

    def __init__(self, awaited: str | Callable[[], str]) -> None:
        self._awaited = awaited

    def describe(self) -> str:
        """What is waited for here."""
        return self._awaited() if callable(self._awaited) else self._awaited

    def hold(self, waiter: Waiter) -> None:
        if waiter.waits_in is not None:
            raise MissingYield
        waiter.waits_in = self

    def withdraw(self, waiter: Waiter) -> None:
        waiter.waits_in = None


class Line(Place):
    """Waiters by key and then by order: a pairing heap, linked through their tickets.

    While it is short, or newcomers go last, each has one child. The heap is then a sorted list.
    """

    __slots__ = ("_last", "first", "size")

    def __init__(self, awaited: str | Callable[[], str]) -> None:
        Place.__init__(self, awaited)
        self.first: Waiter | None = None
        self._last: Waiter | None = None
        """None while it is empty, and once the heap has branched."""
        self.size = 0

    def add(self, waiter: Waiter, key: float, order: int) -> None:
        if waiter.waits_in is not None:
            raise MissingYield
        waiter.waits_in = self
        waiter.line_key = key
        waiter.line_order = order
        self.size += 1
        above = self._last
        if above is None:
            if self.first is None:
                self.first = self._last = waiter
            else:
                self.first = _meld(self.first, waiter)
        elif key > above.line_key or (key == above.line_key and order > above.line_order):
            above.heap_child = self._last = waiter
            waiter.heap_back = above
        else:
            below, steps = above, _MOST_STEPS
            while (above := below.heap_back) is not None and (
                key < above.line_key or (key == above.line_key and order < above.line_order)
            ):
                if steps == 0:
                    self.first, self._last = _meld(self.first, waiter), None  # type: ignore[arg-type]
                    return
                below, steps = above, steps - 1
            waiter.heap_child = below
            below.heap_back = waiter
            if above is None:
                self.first = waiter
            else:
                above.heap_child = waiter
                waiter.heap_back = above

    def pop(self) -> Waiter:
        first = self.first
        assert first is not None
        self.first = child = first.heap_child
        if child is None:
            self._last = None
        else:
            first.heap_child = child.heap_back = None
            if child.heap_next is not None:
                self.first = _meld_siblings(child)
        self.size -= 1
        first.waits_in = None
        return first

    def withdraw(self, waiter: Waiter) -> None:
        if waiter.waits_in is not self:
            raise ValueError("it does not wait here")
        back, heir = waiter.heap_back, waiter.heap_next
        if back is None:
            self.pop()
            return
        if waiter.heap_child is not None:  # the foremost of its children takes its place
            following, heir = heir, _meld_siblings(waiter.heap_child)
            heir.heap_next = following
            if following is not None:
                following.heap_back = heir
        if heir is not None:
            heir.heap_back = back
        if back.heap_child is waiter:
            back.heap_child = heir
        else:
            back.heap_next = heir
        if waiter is self._last:
            self._last = back
        self.size -= 1
        waiter.waits_in = waiter.heap_child = waiter.heap_back = waiter.heap_next = None

    def in_order(self) -> list[Any]:
        members = [] if self.first is None else [self.first]
        for waiter in members:
            if waiter.heap_child is not None:
                members.append(waiter.heap_child)
            if waiter.heap_next is not None:
                members.append(waiter.heap_next)
        return sorted(members, key=_TICKET)


def _meld(top: Waiter, below: Waiter) -> Waiter:
    if below.line_key < top.line_key or (
        below.line_key == top.line_key and below.line_order < top.line_order
    ):
        top, below = below, top
    below.heap_back = top
    below.heap_next = child = top.heap_child
    if child is not None:
        child.heap_back = below
    top.heap_child = below
    return top


def _meld_siblings(eldest: Waiter) -> Waiter:
    """In pairs from the front, and those from the back."""
    rest: Waiter | None = eldest
    pairs = None
    while rest is not None:
        pair, second = rest, rest.heap_next
        rest = None
        if second is not None:
            rest = second.heap_next
            pair = _meld(pair, second)
        pair.heap_next = pairs
        pairs = pair
    assert pairs is not None
    top, rest = pairs, pairs.heap_next
    while rest is not None:
        pair, rest = rest, rest.heap_next
        top = _meld(top, pair)
    top.heap_next = top.heap_back = None
    return top
