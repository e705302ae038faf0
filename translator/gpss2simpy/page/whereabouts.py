"""Where each transaction is, kept up from the few that a step touches.

The kernel can list a line only whole, and a replay wants its head at every step.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from math import inf
from typing import Any, NamedTuple

from simpy_gpss.exact.engine import KernelEngine
from simpy_gpss.kernel.lines import Line
from simpy_gpss.kernel.mover import Mover

Ticket = tuple[float, float, int, Any]
"""A waiter's key and order in its line, a serial number that breaks ties, and the waiter."""
_ASKING_FOR_EQUIPMENT = ("SEIZE", "PREEMPT", "ENTER")


class Waiting:
    """A copy of one of the kernel's lines, or else those who wait in a block for the same thing."""

    def __init__(self, key: object, name: str) -> None:
        self.key, self.name = key, name
        self.line = key if isinstance(key, Line) else None
        self.tickets: list[Ticket] = []
        self.transactions: list[Ticket] = []
        """The tickets without the kernel's own waiters, such as timers."""


class _Filed(NamedTuple):
    waiting: Waiting
    ticket: Ticket


def _remove(ordered: list[Any], item: Any) -> None:
    del ordered[bisect_left(ordered, item)]


class Whereabouts:
    def __init__(self, engine: KernelEngine) -> None:
        self._engine = engine
        self._serials = count()
        self.current = Waiting(engine.scheduler.current, "current")
        self.future = Waiting(engine.scheduler.future, "future")
        self.waits: dict[object, Waiting] = {w.key: w for w in (self.current, self.future)}
        self.filed: dict[Any, _Filed] = {}
        self.residents: dict[int, list[int]] = defaultdict(list)
        """By block, the numbers of its transactions, in rising order."""
        self._block_of: dict[Any, int] = {}
        self._newest = 0
        self.touched: dict[Any, None] = {}
        self.changed: set[Waiting] = {self.current, self.future}
        self.changed_blocks: set[int] = set()
        """Whoever reads these three empties them."""
        self._active: Any = None
        self._ending: Any = None
        # In this order each is filed at the end of its line.
        for xact in sorted(engine.population.all(), key=lambda x: self._place_of(x)[1] or (0, 0)):
            self._file(xact)

    def update(self, suspects: Iterable[Any], ending: object = None) -> None:
        """`suspects` may have moved, and `ending` is about to be destroyed."""
        before, self._active, self._ending = self._active, self._engine.scheduler.active, ending
        for waiter in (before, self._active, *suspects):
            if isinstance(waiter, Mover):
                self._file(waiter)
        while (newcomer := self._engine.population.find(self._newest + 1)) is not None:
            self._file(newcomer)
        for waiting in [*self.waits.values()]:
            while waiting.tickets and self._has_left(waiting, waiting.tickets[0]):
                self._file(waiting.tickets[0][-1])
        for waiting in [*self.waits.values()]:
            if waiting.line is not None:
                self._reconcile(waiting, waiting.line)

    def _reconcile(self, waiting: Waiting, line: Line) -> None:
        """A line is read whole only if it has changed in a way that was not foreseen."""
        is_moving = waiting is self.current and self._is_moving(self._active)
        if len(waiting.tickets) - is_moving != line.size:
            for waiter in [*(ticket[-1] for ticket in waiting.tickets), *line.in_order()]:
                self._file(waiter)

    def _is_moving(self, waiter: Any) -> bool:
        return isinstance(waiter, Mover) and waiter is self._active and waiter.waits_in is None

    def _has_left(self, waiting: Waiting, ticket: Ticket) -> bool:
        key, rank = self._place_of(ticket[-1])
        return key != waiting.key or rank not in (None, ticket[:2])

    def _place_of(self, waiter: Any) -> tuple[object, tuple[float, float] | None]:
        """The key of its `Waiting`, and its rank if that is a line's."""
        place, is_transaction = waiter.waits_in, isinstance(waiter, Mover)
        if self._is_moving(waiter):
            return self.current.key, (-waiter.precedence, -inf)
        if place is None or (is_transaction and self.has_ended(waiter)):
            return None, None
        if isinstance(place, Line) and (
            not is_transaction or place in self.waits or self._asks_for_equipment(waiter)
        ):
            return place, (waiter.line_key, waiter.line_order)
        return (waiter.at, waiter.bound_for, bool(waiter.suspended_by)), None

    def _asks_for_equipment(self, xact: Any) -> bool:
        return self.verb(xact.bound_for) in _ASKING_FOR_EQUIPMENT and xact.has_waited_here

    def is_linked(self, xact: Any) -> bool:
        is_shelved = xact.waits_in is not None and not isinstance(xact.waits_in, Line)
        return is_shelved and self.verb(xact.at) == "LINK" and not xact.has_waited_here

    def verb(self, at: int) -> str:
        blocks = self._engine.counts.blocks
        return row.verb if at < len(blocks) and (row := blocks[at].row) else ""

    def has_ended(self, xact: Any) -> bool:
        return xact is self._ending or xact.has_ended

    def _file(self, waiter: Any) -> None:
        is_transaction, filed = isinstance(waiter, Mover), self.filed.get(waiter)
        if is_transaction:
            self._note_block(waiter)
        if filed is not None:
            self.changed.add(filed.waiting)
            if not self._has_left(*filed):
                return
            del self.filed[waiter]
            _remove(filed.waiting.tickets, filed.ticket)
            if is_transaction:
                _remove(filed.waiting.transactions, filed.ticket)
        key, rank = self._place_of(waiter)
        if key is None:
            return
        if key not in self.waits:
            self.waits[key] = Waiting(key, f"wait {next(self._serials)}")
        waiting, (line_key, order) = self.waits[key], rank or (0, 0)
        ticket: Ticket = (line_key, order, next(self._serials), waiter)
        self.filed[waiter] = _Filed(waiting, ticket)
        self.changed.add(waiting)
        insort(waiting.tickets, ticket)
        if is_transaction:
            insort(waiting.transactions, ticket)

    def _note_block(self, xact: Any) -> None:
        self.touched[xact] = None
        self._newest = max(self._newest, xact.number)
        before, now = self._block_of.pop(xact, 0), 0 if self.has_ended(xact) else xact.at
        if now:
            self._block_of[xact] = now
        if before != now:
            self.changed_blocks |= {before, now} - {0}
            if before:
                _remove(self.residents[before], xact.number)
            if now:
                insort(self.residents[now], xact.number)
