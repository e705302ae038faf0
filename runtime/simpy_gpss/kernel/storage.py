"""A storage: a number of like units."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..core import Row, broken_rules
from .equipment import Contested
from .lines import Line
from .mover import Holder, Mover, Outsider
from .scheduler import Scheduler
from .signals import Signal

_MOST_EMPTY_LINES = 8


class Storage(Contested):
    __slots__ = ("_claimed", "_is_left_for_others", "_lines")

    kind = "storage"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Contested.__init__(self, scheduler, name, number)
        self._is_left_for_others = False
        self._lines: dict[int, Line] = {}
        """Waiters by the units they want, so that a LEAVE need not pass those that cannot fit."""
        self._claimed = 0
        """Units that the host's processes hold, which CLEAR does not take back."""

    def clear(self) -> None:
        if self.share is not None:
            self.share.clear()
        Contested.clear(self)
        self.occupancy.restart(self._claimed, self.scheduler.now)
        self.reset()
        self.pass_on()

    def ask_for(self, xact: Mover, units: int, at: int) -> Signal:
        if not 0 <= units <= self.largest_capacity:
            raise broken_rules.beyond_capacity(self, self._units, units)
        free = self._units - self.occupancy.content if self.share is None else self.share.room()
        if units > free or not self.is_available:
            return self._refuse(xact, units, at, self._line(units))
        xact.enter_block(at)
        self._give_to(xact, units)
        self.scheduler.restarts = True
        return None

    def _give_to(self, holder: Holder, units: int) -> None:
        self.occupancy.add(units, self.scheduler.now)
        if self._is_heeded:
            self.note_change()
        if self.scheduler.visits is not None:
            self.scheduler.visits.begin(self, holder, holder.number, units, self.scheduler.now)
        holder.note_entering(self)
        if self.share is not None:
            self.share.take(holder, units)

    def _line(self, units: int) -> Line:
        line = self._lines.get(units)
        if line is None:
            line = self._lines[units] = Line(partial(self._describe_wait, units))
        return line

    def _describe_wait(self, units: int) -> str:
        offering = f"{self.remaining} free" if self.is_available else "been made unavailable"
        return f"{units} of {self}, which has {offering}"

    def waiting(self) -> list[Any]:
        return [waiter for line in self._lines.values() for waiter in line.in_order()]

    def is_freed_by_holders_only(self) -> bool:
        is_whole = self._units == self.largest_capacity and not self._claimed
        return is_whole and not self._is_left_for_others and super().is_freed_by_holders_only()

    def leave_for(self, xact: Mover, units: int) -> None:
        if not xact.note_leaving(self):
            self._is_left_for_others = True
        self.give_back(xact, xact.assembly_set, units)

    def give_back(self, holder: Holder, parent: int, units: int) -> None:
        present = units if self.share is None else self.share.leave(holder, units)
        if not 0 <= present <= self.occupancy.content:
            raise broken_rules.too_many_leave(self, units, self.occupancy.content)
        self.scheduler.restarts = True
        self.occupancy.remove(present, self.scheduler.now)
        if self._is_heeded:
            self.note_change()
        if self.scheduler.visits is not None:
            self.scheduler.visits.end(
                self, holder, holder.number, parent, units, self.scheduler.now
            )
        if self.occupancy.content < self._min:  # noqa: PLR1730  faster than min()
            self._min = self.occupancy.content
        self.pass_on()

    def give_back_claimed(self, outsider: Outsider, units: int) -> None:
        self._claimed -= units
        self.give_back(outsider, 0, units)

    def pass_on(self) -> None:
        if self.share is not None:
            self.share.keep_only(self.occupancy.content)
            return
        while self.is_available:
            free = self._units - self.occupancy.content
            if free <= 0 and 0 not in self._lines:
                return
            served = self._serve(free)
            # Once one that is invited has tried, the next is.
            if served is None or not (self.scheduler.hands_over or type(served) is Outsider):
                return

    def serve_next(self, free: int) -> None:
        self._serve(free)

    def _serve(self, free: int) -> Holder | None:
        units, key, order = 0, 0.0, 0
        foremost = None  # the line with the first waiter of those who would fit
        for wanted, line in self._lines.items():
            first = line.first
            if first is None or (wanted > free and wanted):
                continue
            if (
                foremost is None
                or first.line_key < key
                or (first.line_key == key and first.line_order < order)
            ):
                key, order = first.line_key, first.line_order
                units, foremost = wanted, line
        if foremost is None:
            return None
        holder: Holder = foremost.pop()  # type: ignore[assignment]
        if foremost.first is None and len(self._lines) > _MOST_EMPTY_LINES:
            del self._lines[units]
        if type(holder) is Outsider:
            self._claimed += units
        elif not self.scheduler.hands_over:
            if self.share is not None:
                self.share.invite(holder)
            self.scheduler.retry(holder)
            return holder
        self._give_to(holder, units)
        holder.admit()
        return holder

    def row(self) -> Row:
        return self._storage_row(sum(line.size for line in self._lines.values()))
