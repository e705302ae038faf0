"""The figures of a TABLE."""

from __future__ import annotations

from math import inf, sqrt

from . import Row, native
from .arithmetic import ratio
from .errors import Stop


def _plain(count: float) -> float:
    """Counts are whole unless a weight is not."""
    return int(count) if count % 1 == 0 else count


class Histogram:
    """Class 0 holds all up to `first`, and the last class all that is left over."""

    def __init__(self, table: object, first: float, width: float, classes: int) -> None:
        self._table = table
        self._first, self._width, self._classes = float(first), float(width), classes
        self._last = classes - 1.0
        self._frequencies = [0.0] * classes
        self._count = self._origin = self._sum = self._squares = 0.0
        """The sums count from the first value, which keeps their digits."""

    @staticmethod
    def check(table: object, width: float, classes: int) -> None:
        if width <= 0 or classes < 1:
            raise Stop(f"{table} needs a positive class width and at least one class")

    def add(self, value: float, weight: float) -> None:
        value, weight = float(value), float(weight)  # in either build
        if weight <= 0.0:
            raise Stop(f"the weight for {self._table} must be positive, not {weight:g}")
        # The margin keeps 0.1 + 0.2 in the class that ends at 0.3.
        position = (value - self._first) / self._width - 1e-12
        if position > 0.0 and position < self._last:
            index = native.ceiling(position)
        elif -inf < position < inf:
            index = 0 if position <= 0.0 else self._classes - 1
        else:
            raise Stop(f"{self._table} cannot record {value}; its argument must be a finite number")
        if self._count == 0.0:
            self._origin = value
        offset = value - self._origin
        self._frequencies[index] += weight
        self._count += weight
        self._sum += offset * weight
        self._squares += offset * weight * offset

    def first(self) -> float:
        return _plain(self._first)

    def width(self) -> float:
        return _plain(self._width)

    def count(self) -> float:
        return _plain(self._count)

    def mean(self) -> float:
        return ratio(self._origin * self._count + self._sum, self._count)

    def std(self) -> float:
        if self._count <= 1:
            return 0.0
        return sqrt(max(self._squares - self._sum * self._sum / self._count, 0) / (self._count - 1))

    def row(self, retry: int) -> Row:
        first, width = self.first(), self.width()
        filled = [index for index, frequency in enumerate(self._frequencies) if frequency]
        classes = [
            {
                "low": first + (index - 1) * width if index else None,
                "high": first + index * width if index < self._classes - 1 else None,
                "frequency": _plain(self._frequencies[index]),
            }
            for index in (range(filled[0], filled[-1] + 1) if filled else ())
        ]
        row = {"count": self.count(), "mean": self.mean(), "std": self.std()}
        return {**row, "retry": retry, "width": width, "classes": classes}
