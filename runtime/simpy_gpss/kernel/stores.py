"""Savevalues, logic switches and matrices, and the entities that compute a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..core import Row, broken_rules
from ..core.arithmetic import Value, bounded, number
from ..core.cell_types import SPAN
from ..core.grid import Grid
from ..core.selection import truth
from .entity import Entity
from .scheduler import Scheduler


class Store(Entity):
    """In the card dialects its number tells whether it is a halfword or a byte."""

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Entity.__init__(self, scheduler, name, number)
        self._is_typed = scheduler.dialect.typed_cells and number > SPAN

    def _stored(self, value: Value) -> None:
        if self._is_heeded:
            self.changed()
        if self._is_typed:
            self.scheduler.sizes.check_entity(self, self._number, value)


class Cell(Store):
    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Store.__init__(self, scheduler, name, number)
        self._value: Value = None
        self.clear()

    def store(self, value: Value) -> None:
        raise NotImplementedError

    @property
    def value(self) -> Value:
        """The stored value. Setting it wakes those who wait on a condition that reads it."""
        if self.scheduler.recording or not self.used or not self.scheduler.acting:
            self._read()
        if self._value is None:
            raise broken_rules.unspecified(self)
        return self._value

    @value.setter
    def value(self, value: Value) -> None:
        self.scheduler.sync()
        self.store(value)

    def row(self) -> Row:
        value = int(self._value) if isinstance(self._value, bool) else self._value
        return {"value": value, "retry": self.retrying()}


class Savevalue(Cell):
    """A SAVEVALUE: a `value` that is reported, and that conditions can wait on."""

    kind = "savevalue"

    def clear(self) -> None:
        self._value = 0

    def store(self, value: Value) -> None:
        self._value = bounded(value)
        self._stored(value)

    def increase(self, amount: Value) -> None:
        self.store((self._value if type(self._value) is int else number(self.value)) + amount)


class Switch(Cell):
    """A logic switch: a `value` of True or False that conditions can wait on."""

    kind = "logic switch"

    def clear(self) -> None:
        self._value = False

    def store(self, value: Value) -> None:
        self._value = truth(value)
        self.changed()
        self.scheduler.restart_scan()


class Matrix(Store):
    """A MATRIX, whose cells are numbered from 1: `matrix[2, 3]`. Omitted subscripts count as 1."""

    kind = "matrix"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Store.__init__(self, scheduler, name, number)
        self.shape: tuple[int, ...] = ()
        """The number of cells in each of the matrix's dimensions."""
        self._grid = Grid(self, (), 0)

    def define(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.clear()
        self.use()

    def clear(self) -> None:
        self.fill(0)

    def fill(self, value: Value) -> None:
        """Set every cell of the matrix to this value."""
        self._grid = Grid(self, self.shape, value)
        self.wake()

    def get(self, subscripts: Value) -> Value:
        self._read()
        return self._grid.get(subscripts)

    def store(self, subscripts: Value, value: Value) -> None:
        self._grid.store(subscripts, value)
        self._stored(value)

    def __getitem__(self, subscripts: float | tuple[float, ...]) -> Value:
        return self.get(subscripts)

    def __setitem__(self, subscripts: float | tuple[float, ...], value: Value) -> None:
        self.scheduler.sync()
        self.store(subscripts, value)

    def cells(self, *, but: Value) -> Iterator[tuple[tuple[int, ...], Value]]:
        """Iterate over the subscripts and value of each cell that does not hold `but`."""
        return iter(self._grid.cells(but).items())

    def row(self) -> Row:
        cells = self._grid.cells(but=0)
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

    def describe(self, description: Row) -> None:
        self._description = description

    def row(self) -> Row:
        return self._description
