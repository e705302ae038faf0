"""A copy of some cells of a matrix, at 16 bytes each where a dict would take 200."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import ItemsView, Iterator, Mapping, Sequence

from .arithmetic import Value

Subscripts = tuple[int, ...]


class Cells(Mapping[Subscripts, Value]):
    """The value of each cell that does not hold `but`, by its subscripts."""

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
