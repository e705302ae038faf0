"""Queues and tables: entities that only measure."""

from __future__ import annotations

from collections.abc import Callable

from ..core import Row, broken_rules, native
from ..core.arithmetic import Value, ratio
from ..core.histogram import Histogram
from .base import Entity, Occupied
from .context import Context


class Table(Entity):
    """A TABLE or QTABLE: a histogram of values, with their count, mean and standard deviation."""

    kind = "table"

    def __init__(self, context: Context, name: str, number: int) -> None:
        Entity.__init__(self, context, name, number)
        self._argument: Callable[[], Value] | None = None
        self._queue: Queue | None = None
        self._first, self._width, self.classes = 0.0, 1.0, 0
        self.reset()

    def define(
        self, of: Callable[[], Value] | Queue | None, first: float, width: float, classes: int
    ) -> None:
        Histogram.check(self, width, classes)
        self._first, self._width, self.classes = float(first), float(width), classes
        if self._queue is not None:
            self._queue.tables.remove(self)
        self._queue = self._argument = None
        self.reset()
        self.use()
        if isinstance(of, Queue):
            self._queue = of
            self._queue.tables.append(self)
            self._queue.use()
        else:
            self._argument = of

    def reset(self) -> None:
        self._histogram = Histogram(self, self._first, self._width, self.classes)

    def tabulate(self, weight: float = 1) -> None:
        """TABULATE: record the value of the function that the table was defined with."""
        if self._argument is None:
            raise broken_rules.nothing_to_tabulate(self)
        self.record(native.real(self._argument()), weight)

    def record(self, value: float, weight: float = 1) -> None:
        """Add a value to the table, counted `weight` times."""
        self._histogram.add(value, weight)
        if self._is_heeded:
            self.note_change()

    @property
    def first(self) -> float:
        """The upper limit of the table's first class."""
        return self._histogram.first()

    @property
    def width(self) -> float:
        """The width of the table's classes."""
        return self._histogram.width()

    @property
    def count(self) -> float:
        """The SNA TC: the number of values recorded, by their weights."""
        self._read()
        return self._histogram.count()

    @property
    def mean(self) -> float:
        """The SNA TB: the mean of the values recorded."""
        self._read()
        return self._histogram.mean()

    @property
    def std(self) -> float:
        """The SNA TD: the standard deviation of the values recorded."""
        self._read()
        return self._histogram.std()

    def row(self) -> Row:
        return self._histogram.row(self.retrying())


class Queue(Occupied):
    """A QUEUE, which only measures: the waiting is done at a resource, or for a condition."""

    kind = "queue"

    def __init__(self, context: Context, name: str, number: int) -> None:
        Occupied.__init__(self, context, name, number)
        self.tables: list[Table] = []
        self._zero_entries = 0

    def reset(self) -> None:
        Occupied.reset(self)
        self._zero_entries = 0

    def take_in(self, visitor: object, number: int, units: int, now: float) -> None:
        if units < 1:
            raise broken_rules.too_few_join(self, units)
        self.occupancy.add(units, now)
        if self._is_heeded:
            self.note_change()
        if self.context.visits is not None:
            self.context.visits.begin(self, visitor, number, units, now)

    def let_out(
        self, visitor: object, number: int, parent: int, units: int, now: float, waited: float
    ) -> None:
        """`waited` is negative for one that has never joined."""
        if not 0 <= units <= self.occupancy.content:
            raise broken_rules.too_many_depart(self, units, self.occupancy.content)
        self.occupancy.remove(units, now)
        if self._is_heeded:
            self.note_change()
        if self.context.visits is not None:
            self.context.visits.end(self, visitor, number, parent, units, now)
        if waited == 0.0:
            by_unit = units != 1 and self.context.dialect.counts_zero_entries_by_unit
            self._zero_entries += units if by_unit else 1
        if self.tables and waited >= 0.0 and units:
            for table in self.tables:
                table.record(waited, units)

    @property
    def zero_entries(self) -> int:
        """The SNA QZ: the number of entries that left the queue without waiting."""
        self._read()
        return self._zero_entries

    @property
    def mean_nonzero_time(self) -> float:
        """The SNA QX: the mean time in the queue of the entries that had to wait."""
        self._read()
        return ratio(self._area(), self.occupancy.entries - self._zero_entries)

    def row(self) -> Row:
        return {
            **Occupied.row(self),
            "zero_entries": self._zero_entries,
            "mean_nonzero_time": self.mean_nonzero_time,
            "qtable": self.tables[0].number if self.tables else None,
        }
