"""Queues and tables: entities that only measure."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, sqrt

from ..core.arithmetic import Value, ratio
from ..core.errors import Stop
from ..core.rows import Row
from . import native
from .entity import Entity, Occupied
from .mover import Mover
from .scheduler import Scheduler


def _plain(count: float) -> float:
    """Counts are whole unless a weight is not."""
    return int(count) if count % 1 == 0 else count


class Table(Entity):
    """A histogram. Class 0 holds all up to `first`, and the last class all that is left over."""

    kind = "table"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Entity.__init__(self, scheduler, name, number)
        self._argument: Callable[[], Value] | None = None
        self._queue: Queue | None = None
        self._first, self._width, self.classes = 0.0, 1.0, 0
        self.reset()

    def define(
        self, of: Callable[[], Value] | Queue | None, first: float, width: float, classes: int
    ) -> None:
        if width <= 0 or classes < 1:
            raise Stop(f"{self} needs a positive class width and at least one class")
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
        self._frequencies = [0.0] * self.classes
        self._count = self._origin = self._sum = self._squares = 0.0
        """The sums count from the first value, which keeps their digits."""

    def clear(self) -> None:
        self.reset()

    def tabulate(self, weight: float) -> None:
        if self._argument is None:
            raise Stop(f"{self} has no argument to tabulate")
        self.record(native.real(self._argument()), weight)

    def record(self, value: float, weight: float = 1) -> None:
        if weight <= 0:
            raise Stop(f"the weight for {self} must be positive, not {weight:g}")
        # The margin keeps 0.1 + 0.2 in the class that ends at 0.3.
        position = (value - self._first) / self._width - 1e-12
        if 0.0 < position < self.classes - 1:
            index = int(position)
            index += index < position
        elif -inf < position < inf:
            index = 0 if position <= 0.0 else self.classes - 1
        else:
            raise Stop(f"{self} cannot record {value}")
        if not self._count:
            self._origin = float(value)
        offset = value - self._origin
        self._frequencies[index] += weight
        self._count += weight
        self._sum += offset * weight
        self._squares += offset * weight * offset
        if self.waiters:
            self.wake()

    @property
    def first(self) -> float:
        return _plain(self._first)

    @property
    def width(self) -> float:
        return _plain(self._width)

    @property
    def count(self) -> float:
        self._read()
        return _plain(self._count)

    @property
    def mean(self) -> float:
        self._read()
        return ratio(self._origin * self._count + self._sum, self._count)

    @property
    def std(self) -> float:
        self._read()
        if self._count <= 1:
            return 0.0
        return sqrt(max(self._squares - self._sum * self._sum / self._count, 0) / (self._count - 1))

    def row(self) -> Row:
        filled = [index for index, frequency in enumerate(self._frequencies) if frequency]
        classes = [
            {
                "low": self.first + (index - 1) * self.width if index else None,
                "high": self.first + index * self.width if index < self.classes - 1 else None,
                "frequency": _plain(self._frequencies[index]),
            }
            for index in (range(filled[0], filled[-1] + 1) if filled else ())
        ]
        row = {"count": self.count, "mean": self.mean, "std": self.std}
        return {**row, "retry": self.retrying(), "width": self.width, "classes": classes}


class Queue(Occupied):
    kind = "queue"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Occupied.__init__(self, scheduler, name, number)
        self.tables: list[Table] = []
        self._zero_entries = 0

    def reset(self) -> None:
        Occupied.reset(self)
        self._zero_entries = 0

    def take_in(self, xact: Mover, units: int) -> None:
        if units < 1:
            raise Stop(f"{units} units cannot join {self}")
        xact.note_joining(self)
        self._add(units)

    def let_out(self, xact: Mover, units: int) -> None:
        if not 0 <= units <= self._content:
            raise Stop(f"{units} cannot depart from {self}, which holds {self._content}")
        self._remove(units)
        waited = xact.time_in(self)
        if waited == 0:
            by_unit = units != 1 and self._scheduler.dialect.counts_zero_entries_by_unit
            self._zero_entries += units if by_unit else 1
        if self.tables and waited >= 0 and units:
            for table in self.tables:
                table.record(waited, units)

    @property
    def zero_entries(self) -> int:
        self._read()
        return self._zero_entries

    @property
    def mean_nonzero_time(self) -> float:
        self._read()
        return ratio(self._area(), self._entries - self._zero_entries)

    def row(self) -> Row:
        return {
            **Occupied.row(self),
            "zero_entries": self._zero_entries,
            "mean_nonzero_time": self.mean_nonzero_time,
            "qtable": self.tables[0].number if self.tables else None,
        }
