"""The entities that only hold something: a value, cells, members or a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from ..core import Row, broken_rules
from ..core.arithmetic import Value, bounded, number, whole
from ..core.cell_types import SPAN
from ..core.errors import Stop
from ..core.grid import Grid
from ..core.selection import Criterion, is_enough, passing, truth
from .base import Entity
from .context import Context


class Store(Entity):
    """In the card dialects its number tells whether it is a halfword or a byte."""

    def __init__(self, context: Context, name: str, number: int) -> None:
        Entity.__init__(self, context, name, number)
        self._is_typed = context.dialect.typed_cells and number > SPAN

    def _stored(self, value: Value) -> None:
        if self._is_heeded:
            self.note_change()
        if self._is_typed:
            self.context.sizes.check_entity(self, self._number, value)


class Cell(Store):
    def __init__(self, context: Context, name: str, number: int) -> None:
        Store.__init__(self, context, name, number)
        self._value: Value = None
        self.clear()

    def store(self, value: Value) -> None:
        raise NotImplementedError

    @property
    def value(self) -> Value:
        """The stored value. Setting it wakes those who wait on a condition that reads it."""
        context = self.context
        if context.recording or context.counts_work or not self.used or not context.acting:
            self._read()
        if self._value is None:
            raise broken_rules.unspecified(self)
        return self._value

    @value.setter
    def value(self, value: Value) -> None:
        self.context.sync()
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
        self.note_change()
        self.context.restarts = True


class Matrix(Store):
    """A MATRIX, whose cells are numbered from 1: `matrix[2, 3]`. Omitted subscripts count as 1."""

    kind = "matrix"

    def __init__(self, context: Context, name: str, number: int) -> None:
        Store.__init__(self, context, name, number)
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
        self.context.sync()
        self.store(subscripts, value)

    def cells(self, *, but: Value) -> Iterator[tuple[tuple[int, ...], Value]]:
        """Iterate over the subscripts and value of each cell that does not hold `but`."""
        return iter(self._grid.cells(but).items())

    def row(self) -> Row:
        cells = self._grid.cells(but=0)
        return {"shape": self.shape, "cells": cells, "retry": self.retrying()}


class Group(Entity):
    """A group of transactions or of numbers, whose members keep the order in which they joined.

    A transaction leaves when it ends. A criterion is a function of a member: `where` is a test, and
    `least` or `most` a value to compare.
    """

    kind = "group"

    def __init__(self, context: Context, name: str, number: int) -> None:
        Entity.__init__(self, context, name, number)
        self._members: dict[Any, None] = {}

    def clear(self) -> None:
        self._members = {}

    def __contains__(self, member: object) -> bool:
        self._read()
        return member in self._members

    @property
    def size(self) -> int:
        """The number of the group's members."""
        self._read()
        return len(self._members)

    def add(self, member: Any) -> None:
        """JOIN: add a member to the group."""
        self._members[member] = None
        self.note_change()

    def discard(self, member: Any) -> bool:
        """Take one member out of the group. Returns False if it was no member."""
        self.use()
        if member not in self._members:
            return False
        del self._members[member]
        self.note_change()
        return True

    def forget(self, holder: Any) -> None:
        self.discard(holder)

    def choose(self, count: float | None = None, **criterion: Criterion) -> list[Any]:
        """Return `count` of the group's members that meet the criterion, or all that do."""
        self.use()
        if count is not None and count < 0:
            raise Stop(f"the count cannot be {count}; give a number of members from 0, or ALL")
        return passing(self._members, inf if count is None else whole(count), criterion)

    def first(self, **criterion: Criterion) -> Any:
        """SCAN: return the first member that meets the criterion, or None."""
        return next(iter(self.choose(1, **criterion)), None)

    def remove(self, count: float | None = None, **criterion: Criterion) -> bool:
        """REMOVE: take out `count` members that meet the criterion, or all. False if too few do."""
        members = self.choose(count, **criterion)
        for member in members:
            self.discard(member)
        return is_enough(members, count)

    def row(self) -> Row:
        return {"size": len(self._members), "retry": self.retrying()}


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
