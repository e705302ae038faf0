"""The cells of a MATRIX."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import ItemsView, Iterator, Mapping, Sequence
from math import prod

from . import broken_rules
from .arithmetic import Value, bounded, whole
from .errors import Stop

Subscripts = tuple[int, ...]


def size_of(matrix: object, shape: tuple[int, ...]) -> int:
    if min(shape) < 1:
        raise Stop(f"{matrix} needs at least one cell in each dimension")
    return prod(shape)


class Grid:
    """Cells are numbered from 1. Subscripts that are left out count as 1."""

    def __init__(self, matrix: object, shape: tuple[int, ...], value: Value) -> None:
        self._matrix = matrix
        self._shape = shape
        self._cells: list[Value] = [value] * prod(shape)

    def _offset(self, subscripts: Value) -> int:
        given = subscripts if isinstance(subscripts, tuple) else (subscripts,)
        offset = 0
        for dimension in range(max(len(self._shape), len(given))):
            size = self._shape[dimension] if dimension < len(self._shape) else 0
            index = whole(given[dimension]) if dimension < len(given) else 1
            if not 1 <= index <= size:
                raise self._lacks(given)
            position = index - 1
            offset = offset * size + position
        return offset

    def _lacks(self, given: tuple[Value, ...]) -> Stop:
        indices = (*[whole(index) for index in given], *[1] * (len(self._shape) - len(given)))
        return Stop(
            f"{self._matrix} is {' × '.join(map(str, self._shape))} and has no cell {indices};"
            " subscripts run from 1 to those sizes"
        )

    def get(self, subscripts: Value) -> Value:
        value = self._cells[self._offset(subscripts)]
        if value is None:
            raise broken_rules.unspecified(f"cell {subscripts} of {self._matrix}")
        return value

    def store(self, subscripts: Value, value: Value) -> None:
        self._cells[self._offset(subscripts)] = bounded(value)

    def cells(self, but: Value) -> Cells:
        return Cells(self._shape, self._cells, but)


class Cells(Mapping[Subscripts, Value]):
    """A copy of the cells that do not hold `but`, at 16 bytes each where a dict would take 200."""

    def __init__(self, shape: tuple[int, ...], values: Sequence[Value], but: Value) -> None:
        self._shape = shape
        self._offsets = array("q", (offset for offset, value in enumerate(values) if value != but))
        self._values = [values[offset] for offset in self._offsets]

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[Subscripts]:
        return map(self._subscripts, self._offsets)

    def __getitem__(self, subscripts: Subscripts) -> Value:
        if isinstance(subscripts, tuple):
            index = bisect_left(self._offsets, subscripts, key=self._subscripts)
            if index < len(self) and self._subscripts(self._offsets[index]) == subscripts:
                return self._values[index]
        raise KeyError(subscripts)

    def items(self) -> ItemsView[Subscripts, Value]:
        return _Items(self, self._values)

    def __repr__(self) -> str:
        return repr(dict(self.items()))

    def _subscripts(self, offset: int) -> Subscripts:
        subscripts: Subscripts = ()
        for size in reversed(self._shape):
            offset, index = divmod(offset, size)
            subscripts = (index + 1, *subscripts)
        return subscripts


class _Items(ItemsView[Subscripts, Value]):
    """Goes through the cells in order, without a search for each."""

    def __init__(self, cells: Cells, values: list[Value]) -> None:
        super().__init__(cells)
        self._cells, self._values = cells, values

    def __iter__(self) -> Iterator[tuple[Subscripts, Value]]:
        return zip(self._cells, self._values, strict=True)
