"""Blocks that store values and gather statistics."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..core.arithmetic import Value, number, whole
from ..core.errors import Stop
from ..entities.data import Matrix, Savevalue, Switch
from ..entities.statistics import Queue, Table
from ..scheduling.signals import Signal
from .criteria import Criterion, passing
from .mover import Mover


class DataBlocks(Mover):
    __slots__ = ()

    def assign(self, parameter: Any, value: Value, *, at: int = 0) -> Signal:
        """ASSIGN."""
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        self._set(parameter, value)
        return None

    def add(self, target: Any, amount: float, *, at: int = 0) -> Signal:
        """ASSIGN or SAVEVALUE with `+`: add to a parameter or a savevalue."""
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        if type(target) is Savevalue:
            held = target._value
            target._store((held if type(held) is int else number(target.value)) + amount)
        else:
            self._set(target, number(self.p.get(self._key(target), 0)) + amount)
        return None

    def subtract(self, target: Any, amount: float, *, at: int = 0) -> Signal:
        """ASSIGN or SAVEVALUE with `-`."""
        return self.add(target, -amount, at=at)

    def mark(self, parameter: Any = None, *, at: int = 0) -> Signal:
        """MARK: restart its age, or note the clock in a parameter."""
        self._enter(at)
        if parameter is None:
            self.mark_time = self._scheduler.now
        else:
            self._set(parameter, self._scheduler.now)
        return None

    def save(self, savevalue: Savevalue, value: Value, *, at: int = 0) -> Signal:
        """SAVEVALUE."""
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        savevalue._store(value)
        return None

    def save_cell(
        self, matrix: Matrix, row: float, column: float, value: Value, *, at: int = 0
    ) -> Signal:
        """MSAVEVALUE."""
        self._enter(at)
        matrix[row, column] = value
        return None

    def add_to_cell(
        self, matrix: Matrix, row: float, column: float, amount: float, *, at: int = 0
    ) -> Signal:
        """MSAVEVALUE with `+` or `-`."""
        return self.save_cell(matrix, row, column, number(matrix[row, column]) + amount, at=at)

    def set_switch(self, switch: Switch, *, at: int = 0) -> Signal:
        """LOGIC S."""
        self._enter(at)
        switch._store(True)
        return None

    def reset_switch(self, switch: Switch, *, at: int = 0) -> Signal:
        """LOGIC R."""
        self._enter(at)
        switch._store(False)
        return None

    def invert_switch(self, switch: Switch, *, at: int = 0) -> Signal:
        """LOGIC I."""
        self._enter(at)
        switch._store(not switch._value)
        return None

    def queue(self, queue: Queue, units: float = 1, *, at: int = 0) -> Signal:
        """QUEUE: start a measured wait."""
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        if (earlier := self._queue) is not None and earlier is not queue:
            if self._joined_before is None:
                self._joined_before = {}
            self._joined_before[earlier] = self._joined_at
        self._queue = queue
        self._joined_at = now = self._scheduler.now
        if units == 1 and queue._content < queue._max and not queue.waiters:
            queue._entries += 1
            queue._content += 1
            queue._balance -= now
        elif (units := whole(units)) >= 1:
            queue._add(units)
        else:
            raise Stop(f"{units} units cannot join {queue}")
        return None

    def depart(self, queue: Queue, units: float = 1, *, at: int = 0) -> Signal:
        """DEPART: end a measured wait."""
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        now = self._scheduler.now
        if units == 1 and queue._content and not queue.waiters:
            queue._content -= 1
            queue._balance += now
        elif 0 <= (units := whole(units)) <= queue._content:
            queue._remove(units)
        else:
            raise Stop(f"{units} cannot depart from {queue}, which holds {queue._content}")
        joined = self._joined_at if self._queue is queue else (self._joined_before or {}).get(queue)
        if joined == now:
            queue._zero_entries += 1 if units == 1 or self._scheduler.hands_over else int(units)
        if queue._tables and joined is not None and units:
            for table in queue._tables:
                table.record(now - joined, int(units))
        return None

    def tabulate(self, table: Table, weight: float = 1, *, at: int = 0) -> Signal:
        """TABULATE."""
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        if (argument := table._argument) is None:
            raise Stop(f"{table} has no argument to tabulate")
        table.record(argument(), weight)
        return None

    def count(
        self, parameter: Any, first: float, last: float, *, at: int = 0, **criterion: Criterion
    ) -> Signal:
        """COUNT: store how many of the entities `first` to `last` pass; see `select`."""
        self._enter(at)
        self.p[self._key(parameter)] = sum(1 for _ in self._passing(first, last, **criterion))
        return None

    def select(
        self,
        parameter: Any,
        first: float,
        last: float,
        *,
        otherwise: int | None = 0,
        at: int = 0,
        **criterion: Criterion,
    ) -> bool:
        """SELECT: store the first entity that passes, else `otherwise` unless that is None.

        The criterion takes an entity's number: `where` is a test, `least` or `most` a value.
        """
        self._enter(at)
        found = next(self._passing(first, last, **criterion), None)
        if found or otherwise is not None:
            self.p[self._key(parameter)] = found or otherwise
        return found is not None

    def _passing(self, first: float, last: float, **criterion: Criterion) -> Iterator[int]:
        span = range(whole(first), whole(last) + 1)
        if not span:
            raise Stop(f"there are no entities from {span.start} to {span.stop - 1}")
        self._scheduler.limits.check("entities", span.stop - span.start, "too many to examine")
        return passing(span, **criterion)
