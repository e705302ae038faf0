"""Places where a transaction waits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..core.errors import MissingYield


class Waiter:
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

    def __init__(self, precedence: float) -> None:
        self.take_ticket(precedence)

    def take_ticket(self, precedence: float) -> None:
        self.precedence = precedence
        """Its priority."""
        self.scan_rank = 0
        """Its place among equals on the current chain."""
        self.waits_in: Place | None = None
        self.line_key = 0.0
        self.line_order = 0
        self.heap_child: Waiter | None = None
        self.heap_next: Waiter | None = None
        self.heap_back: Waiter | None = None

    def take_turn(self) -> None:
        """Move, as the first of the current chain."""

    def wake_up(self) -> None:
        """Something on whose retry chain it is has changed."""

    def stands_for(self) -> list[Any]:
        """The transactions that a report lists in its place."""
        return []


class Place:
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
    """Waiters by key and then by order: a pairing heap, linked through their tickets."""

    def __init__(self, awaited: str | Callable[[], str]) -> None:
        Place.__init__(self, awaited)
        self.first: Waiter | None = None
        self.size = 0

    def add(self, waiter: Waiter, key: float, order: int) -> None:
        if waiter.waits_in is not None:
            raise MissingYield
        waiter.waits_in = self
        waiter.line_key = key
        waiter.line_order = order
        self.size += 1
        self.first = waiter if self.first is None else _meld(self.first, waiter)

    def pop(self) -> Waiter:
        first = self.first
        assert first is not None
        self.first = child = first.heap_child
        if child is not None:
            first.heap_child = child.heap_back = None
            if child.heap_next is not None:
                self.first = _meld_siblings(child)
        self.size -= 1
        first.waits_in = None
        return first

    def withdraw(self, waiter: Waiter) -> None:
        if waiter.waits_in is not self:
            raise ValueError("it does not wait here")
        back, following = waiter.heap_back, waiter.heap_next
        if back is None:
            self.pop()
            return
        if back.heap_child is waiter:
            back.heap_child = following
        else:
            back.heap_next = following
        if following is not None:
            following.heap_back = back
        waiter.waits_in = waiter.heap_back = waiter.heap_next = None
        self.size -= 1
        child, waiter.heap_child = waiter.heap_child, None
        if child is not None and self.first is not None:
            self.first = _meld(self.first, _meld_siblings(child))

    def in_order(self) -> list[Any]:
        tickets: list[tuple[float, int, int, Waiter]] = []
        unseen = [self.first]
        while unseen:
            waiter = unseen.pop()
            if waiter is not None:
                tickets.append((waiter.line_key, waiter.line_order, len(tickets), waiter))
                unseen += (waiter.heap_child, waiter.heap_next)
        return [ticket[3] for ticket in sorted(tickets)]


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


class RetryChain:
    """Those who test a condition again once something has changed, in the order of their waits."""

    def __init__(self, title: str) -> None:
        self._title = title
        self.waiters: dict[Waiter, None] = {}

    def __str__(self) -> str:
        return self._title

    def enlist(self, waiter: Waiter) -> None:
        self.waiters[waiter] = None

    def delist(self, waiter: Waiter) -> None:
        self.waiters.pop(waiter, None)

    def replace(self, old: Waiter, new: list[Any]) -> None:
        waiters = list(self.waiters)
        place = waiters.index(old)
        waiters[place : place + 1] = new
        self.waiters = dict.fromkeys(waiters)

    def wake(self) -> None:
        for waiter in list(self.waiters):
            waiter.wake_up()

    def retrying(self) -> int:
        count = 0
        for waiter in self.waiters:
            count += len(waiter.stands_for())
        return count
