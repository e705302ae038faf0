"""The cells of a MATRIX."""

from __future__ import annotations

from math import prod

from .arithmetic import Value, bounded, whole
from .cells import Cells
from .errors import Stop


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
            f"{self._matrix} is {' × '.join(map(str, self._shape))} and has no cell {indices}"
        )

    def get(self, subscripts: Value) -> Value:
        value = self._cells[self._offset(subscripts)]
        if value is None:
            raise Stop(f"cell {subscripts} of {self._matrix} is UNSPECIFIED")
        return value

    def store(self, subscripts: Value, value: Value) -> None:
        self._cells[self._offset(subscripts)] = bounded(value)

    def cells(self, but: Value) -> Cells:
        return Cells(self._shape, self._cells, but)
