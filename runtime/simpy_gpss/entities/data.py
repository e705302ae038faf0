"""Savevalues, logic switches, matrices, and the entities that compute a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod

from ..core.arithmetic import Value, bounded, whole
from ..core.cells import Cells
from ..core.errors import Stop
from .base import Entity, Row

_SMALL = 2**30 - 1  # Python compares these fastest


class Cell(Entity):
    __slots__ = ("_value",)
    _value: Value

    @property
    def value(self) -> Value:
        if not self._used:
            self._use()
        if (reads := self._scheduler.reads) is not None:
            reads.append(self)
        if self._value is None:
            raise Stop(f"{self} is UNSPECIFIED")
        return self._value

    @value.setter
    def value(self, value: Value) -> None:
        self._scheduler.sync()
        self._store(value)

    def _store(self, value: Value) -> None:
        raise NotImplementedError


class Savevalue(Cell):
    __slots__ = ()
    kind = "savevalue"

    def _clear(self) -> None:
        self._value = 0

    def _store(self, value: Value) -> None:
        self._value = value if type(value) is int and abs(value) < _SMALL else bounded(value)
        if not self._used:
            self._use()
        if self._scheduler.sizes.watching:
            self._scheduler.sizes.check_entity(self, self._number, value)
        if self.waiters:
            self.wake()

    def _row(self) -> Row:
        value = int(self._value) if isinstance(self._value, bool) else self._value
        return {"value": value, "retry": len(self.waiters)}


class Switch(Cell):
    kind = "logic switch"

    def _clear(self) -> None:
        self._value = False

    def _store(self, value: Value) -> None:
        self._value = bool(value)
        self._changed()
        self._scheduler.restart = True

    def _row(self) -> Row:
        return {"value": int(self._value), "retry": len(self.waiters)}


class Matrix(Entity):
    """Cells are numbered from 1: `matrix[2, 3]`. Subscripts that are left out count as 1."""

    kind = "matrix"
    shape: tuple[int, ...] = ()

    def _size_for(self, shape: tuple[int, ...]) -> int:
        if min(shape) < 1:
            raise Stop(f"{self} needs at least one cell in each dimension")
        return prod(shape)

    def _define(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self._clear()
        self._use()

    def _clear(self) -> None:
        self.fill(0)

    def fill(self, value: Value) -> None:
        self._cells = [value] * prod(self.shape)
        if self.waiters:
            self.wake()

    def _offset(self, subscripts: float | tuple[float, ...]) -> int:
        given = subscripts if isinstance(subscripts, tuple) else (subscripts,)
        indices = [*map(whole, given), *[1] * (len(self.shape) - len(given))]
        offset = 0
        for index, size in zip(indices, self.shape, strict=False):
            if not 1 <= index <= size or len(indices) > len(self.shape):
                shape = " × ".join(map(str, self.shape))
                raise Stop(f"{self} is {shape} and has no cell {tuple(indices)}")
            offset = offset * size + index - 1
        return offset

    def __getitem__(self, subscripts: float | tuple[float, ...]) -> Value:
        self._read()
        if (value := self._cells[self._offset(subscripts)]) is None:
            raise Stop(f"cell {subscripts} of {self} is UNSPECIFIED")
        return value

    def __setitem__(self, subscripts: float | tuple[float, ...], value: Value) -> None:
        self._scheduler.sync()
        self._cells[self._offset(subscripts)] = bounded(value)
        self._changed()
        if self._scheduler.sizes.watching:
            self._scheduler.sizes.check_entity(self, self._number, value)

    def cells(self, *, but: Value) -> Iterator[tuple[tuple[int, ...], Value]]:
        """Subscripts and value of each cell that does not hold `but`."""
        return iter(Cells(self.shape, self._cells, but).items())

    def _row(self) -> Row:
        cells = Cells(self.shape, self._cells, but=0)
        return {"shape": self.shape, "cells": cells, "retry": len(self.waiters)}


class Variable(Entity):
    """A VARIABLE, for look-up by number."""

    kind = "variable"
    evaluate: Callable[[], Value]


class Function(Variable):
    """A FUNCTION, for look-up by number and for plotting."""

    kind = "function"
    shape: str
    points: list[tuple[float, Value]]

    def _row(self) -> Row:
        plain = [(x, None if callable(y) else y) for x, y in self.points]
        return {"shape": self.shape, "points": plain}
