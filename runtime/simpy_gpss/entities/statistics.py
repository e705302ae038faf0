"""Queues and tables: entities that only measure."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, sqrt

from ..core.arithmetic import Value, ratio
from ..core.errors import Stop
from .base import Entity, Occupied, Row, sna


class Table(Entity):
    """A histogram. Class 0 holds all up to `first`, and the last class all that is left over."""

    kind = "table"
    _argument: Callable[[], Value] | None = None
    _queue: Queue | None = None
    first: float = 0
    width: float = 1
    classes = 0

    def _define(self, first: float, width: float, classes: int) -> None:
        if width <= 0 or classes < 1:
            raise Stop(f"{self} needs a positive class width and at least one class")
        self.first, self.width, self.classes = first, width, classes
        self._first, self._width = float(first), float(width)  # floats are faster than a mixture
        if self._queue is not None:
            self._queue._tables.remove(self)
            self._queue = None
        self._clear()
        self._use()

    def _reset(self) -> None:
        self._frequencies: list[float] = [0] * self.classes
        self._count: float = 0
        self._origin = self._sum = self._squares = 0.0
        """The sums count from the first value, which keeps their digits."""

    _clear = _reset

    def record(self, value: float, weight: float = 1) -> None:
        # The margin keeps 0.1 + 0.2 in the class that ends at 0.3.
        index = ceil((value - self._first) / self._width - 1e-12)
        if not self._count:
            self._origin = float(value)
        weighted = offset = value - self._origin
        if weight != 1:
            if weight <= 0:
                raise Stop(f"the weight for {self} must be positive, not {weight}")
            weighted *= weight
        self._frequencies[0 if index < 0 else index if index < self.classes else -1] += weight
        self._count += weight
        self._sum += weighted
        self._squares += weighted * offset
        if self.waiters:
            self.wake()

    @property
    @sna
    def count(self) -> float:
        return self._count

    @property
    @sna
    def mean(self) -> float:
        return ratio(self._origin * self._count + self._sum, self._count)

    @property
    @sna
    def std(self) -> float:
        if self._count <= 1:
            return 0.0
        return sqrt(max(self._squares - self._sum * self._sum / self._count, 0) / (self._count - 1))

    def _row(self) -> Row:
        filled = [index for index, frequency in enumerate(self._frequencies) if frequency]
        classes = [
            {
                "low": self.first + (index - 1) * self.width if index else None,
                "high": self.first + index * self.width if index < self.classes - 1 else None,
                "frequency": self._frequencies[index],
            }
            for index in (range(filled[0], filled[-1] + 1) if filled else ())
        ]
        row = {"count": self.count, "mean": self.mean, "std": self.std}
        return {**row, "retry": len(self.waiters), "width": self.width, "classes": classes}


class Queue(Occupied):
    kind = "queue"
    _tables: list[Table]

    def __init__(self, *arguments: Value) -> None:
        super().__init__(*arguments)
        self._tables = []

    def _reset(self) -> None:
        super()._reset()
        self._zero_entries = 0

    @property
    @sna
    def zero_entries(self) -> int:
        return self._zero_entries

    @property
    @sna
    def mean_nonzero_time(self) -> float:
        return ratio(self._area(), self._entries - self._zero_entries)

    def _row(self) -> Row:
        return {
            **super()._row(),
            "zero_entries": self._zero_entries,
            "mean_nonzero_time": self.mean_nonzero_time,
            "qtable": self._tables[0].number if self._tables else None,
        }
