"""Savevalues, logic switches and matrices, and the entities that compute a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod

from ..core.arithmetic import Value, bounded, number, whole
from ..core.cell_types import SPAN
from ..core.cells import Cells
from ..core.errors import Stop
from ..core.rows import Row
from .entity import Entity
from .scheduler import Scheduler


class Store(Entity):
    """In the card dialects its number tells whether it is a halfword or a byte."""

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Entity.__init__(self, scheduler, name, number)
        self._is_typed = scheduler.dialect.typed_cells and number > SPAN

    def _stored(self, value: Value) -> None:
        if self.waiters or not self.used:
            self.changed()
        if self._is_typed:
            self._scheduler.sizes.check_entity(self, self._number, value)


class Cell(Store):
    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Store.__init__(self, scheduler, name, number)
        self._value: Value = None
        self.clear()

    def get(self) -> Value:
        if self._scheduler.recording or not self.used or not self._scheduler.acting:
            self._read()
        if self._value is None:
            raise Stop(f"{self} is UNSPECIFIED")
        return self._value

    def store(self, value: Value) -> None:
        raise NotImplementedError

    @property
    def value(self) -> Value:
        return self.get()

    @value.setter
    def value(self, value: Value) -> None:
        self._scheduler.sync()
        self.store(value)

    def row(self) -> Row:
        value = int(self._value) if isinstance(self._value, bool) else self._value
        return {"value": value, "retry": self.retrying()}


class Savevalue(Cell):
    kind = "savevalue"

    def clear(self) -> None:
        self._value = 0

    def store(self, value: Value) -> None:
        self._value = bounded(value)
        self._stored(value)

    def increase(self, amount: Value) -> None:
        self.store(number(self.get()) + amount)


class Switch(Cell):
    kind = "logic switch"

    def clear(self) -> None:
        self._value = False

    def store(self, value: Value) -> None:
        self._value = bool(value)
        self.changed()
        self._scheduler.restart_scan()


class Matrix(Store):
    """Cells are numbered from 1: `matrix[2, 3]`. Subscripts that are left out count as 1."""

    kind = "matrix"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Store.__init__(self, scheduler, name, number)
        self.shape: tuple[int, ...] = ()
        self._cells: list[Value] = [0]

    def size_for(self, shape: tuple[int, ...]) -> int:
        if min(shape) < 1:
            raise Stop(f"{self} needs at least one cell in each dimension")
        return prod(shape)

    def define(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.clear()
        self.use()

    def clear(self) -> None:
        self.fill(0)

    def fill(self, value: Value) -> None:
        self._cells = [value] * prod(self.shape)
        self.wake()

    def _offset(self, subscripts: Value) -> int:
        given = subscripts if isinstance(subscripts, tuple) else (subscripts,)
        offset = 0
        for dimension in range(max(len(self.shape), len(given))):
            size = self.shape[dimension] if dimension < len(self.shape) else 0
            index = whole(given[dimension]) if dimension < len(given) else 1
            if not 1 <= index <= size:
                raise self._lacks(given)
            position = index - 1
            offset = offset * size + position
        return offset

    def _lacks(self, given: tuple[Value, ...]) -> Stop:
        indices = (*[whole(index) for index in given], *[1] * (len(self.shape) - len(given)))
        return Stop(f"{self} is {' × '.join(map(str, self.shape))} and has no cell {indices}")

    def get(self, subscripts: Value) -> Value:
        self._read()
        value = self._cells[self._offset(subscripts)]
        if value is None:
            raise Stop(f"cell {subscripts} of {self} is UNSPECIFIED")
        return value

    def store(self, subscripts: Value, value: Value) -> None:
        self._cells[self._offset(subscripts)] = bounded(value)
        self._stored(value)

    def __getitem__(self, subscripts: float | tuple[float, ...]) -> Value:
        return self.get(subscripts)

    def __setitem__(self, subscripts: float | tuple[float, ...], value: Value) -> None:
        self._scheduler.sync()
        self.store(subscripts, value)

    def cells(self, *, but: Value) -> Iterator[tuple[tuple[int, ...], Value]]:
        """Subscripts and value of each cell that does not hold `but`."""
        return iter(Cells(self.shape, self._cells, but).items())

    def row(self) -> Row:
        cells = Cells(self.shape, self._cells, but=0)
        return {"shape": self.shape, "cells": cells, "retry": self.retrying()}


class Variable(Entity):
    """A VARIABLE, for look-up by number."""

    kind = "variable"

    def define(self, evaluate: Callable[[], Value]) -> None:
        self.use()
        self.evaluate = evaluate


class Function(Variable):
    """A FUNCTION, for look-up by number and for plotting."""

    kind = "function"

    def describe(self, shape: str, points: list[tuple[float, Value]]) -> None:
        self._shape = shape
        self._points = points

    def row(self) -> Row:
        plain = [(x, None if callable(y) else y) for x, y in self._points]
        return {"shape": self._shape, "points": plain}
