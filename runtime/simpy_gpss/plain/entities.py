"""The entities that only hold values or measure, and what all entities have in common."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import TypeAlias

import simpy

from ..core.arithmetic import Value, bounded, ratio
from ..core.cell_types import SPAN, Sizes
from ..core.dialects import Dialect
from ..core.errors import Stop
from ..core.grid import Grid
from ..core.histogram import Histogram
from ..core.names import Names
from ..core.occupancy import Occupancy
from ..core.rows import Row
from ..core.visit_log import VisitLog
from ..randomness.delays import count_of
from .processes import Jobs
from .simpy_parts import announce
from .visited import Guestbook

Place: TypeAlias = float
"""What `Queue.join` gives, for `Queue.depart`."""


class Stage:
    """What the entities of one model share. CLEAR gives it a new environment."""

    def __init__(self, env: simpy.Environment, dialect: Dialect) -> None:
        self.dialect = dialect
        self.names = Names()
        self.sizes = Sizes(dialect.typed_cells, lambda text: warnings.warn(text, RuntimeWarning))
        self.guestbook: Guestbook | None = None
        self.move_to(env)

    def move_to(self, env: simpy.Environment) -> None:
        self.env, self.jobs = env, Jobs(env)
        self.origin = self.reset_at = env.now
        if self.guestbook is not None:
            self.log_visits_in(self.guestbook.log)

    def log_visits_in(self, log: VisitLog) -> None:
        self.guestbook = Guestbook(log, self.env, self.origin)

    def mark_reset(self) -> None:
        self.reset_at = self.env.now

    def elapsed(self) -> float:
        return self.env.now - self.reset_at


class Entity:
    kind = "entity"
    _watched: simpy.Event | None

    def __init__(self, stage: Stage, name: str, number: int) -> None:
        self._stage, self.name, self._number = stage, name, number
        self.clear()

    def __str__(self) -> str:
        return f"{self.kind} {self.name or self._number}"

    def __repr__(self) -> str:
        return f"<{self}>"

    def call(self, name: str) -> None:
        self.name = self.name or name

    def number_in(self, names: Names) -> int:
        return self._number or names.number(self.name)

    def take_number(self) -> int:
        return self.number_in(self._stage.names)

    @property
    def number(self) -> int:
        return self.take_number()

    @property
    def changed(self) -> simpy.Event:
        """Fires at the next change, behind the other events of that instant."""
        if self._watched is None:
            self._watched = self._stage.env.event()
        return self._watched

    def wake(self) -> None:
        if self._watched is not None:
            announce(self._watched)
            self._watched = None

    def drop_watchers(self) -> None:
        self._watched = None

    def count_watchers(self) -> int:
        return 0 if self._watched is None else len(self._watched.callbacks)

    def count_waiting(self) -> int:
        return self.count_watchers()

    def reset(self) -> None:
        """RESET: restart the statistics."""

    def clear(self) -> None:
        """CLEAR: return to the state before the run."""
        self.drop_watchers()
        self.reset()

    def row(self) -> Row:
        return {"retry": self.count_watchers()}


class Occupied(Entity):
    """An entity with a content, and statistics on it."""

    def clear(self) -> None:
        self._occupancy = Occupancy()
        super().clear()

    def reset(self) -> None:
        self._occupancy.restart(self.content, float(self._stage.env.now))

    def _add(self, units: int, now: float) -> None:
        self._occupancy.add(units, now)
        if self._watched is not None:
            self.wake()

    def _remove(self, units: int, now: float) -> None:
        self._occupancy.remove(units, now)
        if self._watched is not None:
            self.wake()

    def _area(self) -> float:
        return self._occupancy.area_at(self._stage.env.now)

    @property
    def content(self) -> int:
        return self._occupancy.content

    @property
    def entries(self) -> int:
        return self._occupancy.entries

    @property
    def max(self) -> int:
        return self._occupancy.max

    @property
    def mean_content(self) -> float:
        return ratio(self._area(), self._stage.elapsed())

    @property
    def mean_time(self) -> float:
        return ratio(self._area(), self.entries)

    def _figures(self, names: str) -> Row:
        return {name: getattr(self, name) for name in names.split()}

    def row(self) -> Row:
        return self._figures("entries content max mean_content mean_time") | super().row()


class Queue(Occupied):
    """It only measures: the waiting is done at a resource."""

    kind = "queue"
    tables: tuple[Table, ...] = ()

    def reset(self) -> None:
        super().reset()
        self.zero_entries = 0

    def join(self, units: float = 1) -> Place:
        count, now = 1 if units == 1 else count_of(units), self._stage.env.now
        if count < 1:
            raise Stop(f"{count} units cannot join {self}")
        self._add(count, now)
        guestbook = self._stage.guestbook
        return now if guestbook is None else guestbook.join(self, count)

    def depart(self, place: Place | None, units: float = 1) -> None:
        """`place` is None for one that has never joined."""
        count, now = 1 if units == 1 else count_of(units), self._stage.env.now
        if not 0 <= count <= self._occupancy.content:
            raise Stop(f"{count} cannot depart from {self}, which holds {self.content}")
        self._remove(count, now)
        if self._stage.guestbook is not None:
            self._stage.guestbook.leave(self, count, place)
        if place == now:
            self.zero_entries += count if self._stage.dialect.counts_zero_entries_by_unit else 1
        if self.tables and place is not None and count:
            for table in self.tables:
                table.record(now - place, count)

    def report_to(self, table: Table, on: bool = True) -> None:
        self.tables = tuple(each for each in self.tables if each is not table) + (table,) * on

    @property
    def mean_nonzero_time(self) -> float:
        return ratio(self._area(), self.entries - self.zero_entries)

    def row(self) -> Row:
        qtable = self.tables[0].number if self.tables else None
        return super().row() | self._figures("zero_entries mean_nonzero_time") | {"qtable": qtable}


class Table(Entity):
    kind = "table"
    classes, _first, _width = 0, 0.0, 1.0
    _queue: Queue | None = None

    def define(self, queue: Queue | None, first: float, width: float, classes: int) -> None:
        Histogram.check(self, width, classes)
        self._first, self._width, self.classes = first, width, classes
        self.reset()
        self.take_number()
        if self._queue is not None:
            self._queue.report_to(self, on=False)
        self._queue = queue
        if queue is not None:
            queue.report_to(self)
            queue.take_number()

    def reset(self) -> None:
        self._histogram = Histogram(self, self._first, self._width, self.classes)

    def record(self, value: float, weight: float = 1) -> None:
        self._histogram.add(value, weight)
        if self._watched is not None:
            self.wake()

    @property
    def count(self) -> float:
        return self._histogram.count()

    @property
    def mean(self) -> float:
        return self._histogram.mean()

    @property
    def std(self) -> float:
        return self._histogram.std()

    def row(self) -> Row:
        return self._histogram.row(self.count_watchers())


class Store(Entity):
    def _stored(self, value: Value) -> None:
        if self._watched is not None:
            self.wake()
        if self._number > SPAN:
            self._stage.sizes.check_entity(self, self._number, value)


class Savevalue(Store):
    kind = "savevalue"
    _fit: Callable[[Value], Value] = staticmethod(bounded)

    def clear(self) -> None:
        self._value = self._fit(0)
        super().clear()

    @property
    def value(self) -> Value:
        if self._value is None:
            raise Stop(f"{self} is UNSPECIFIED")
        return self._value

    @value.setter
    def value(self, value: Value) -> None:
        self._value = self._fit(value)
        self._number = self.take_number()
        self._stored(value)

    def row(self) -> Row:
        value = int(self._value) if isinstance(self._value, bool) else self._value
        return {"value": value} | super().row()


class Switch(Savevalue):
    kind = "logic switch"
    _fit = bool


class Counter(Savevalue):
    """A value that can be waited on, and has no row in the report."""

    kind = "counter"

    def __init__(self, stage: Stage, resets: bool) -> None:
        self._resets = resets
        super().__init__(stage, "", 0)

    def reset(self) -> None:
        if self._resets:
            self._value = 0


class Matrix(Store):
    """Cells are numbered from 1: `matrix[2, 3]`."""

    kind = "matrix"
    shape: tuple[int, ...] = ()

    def define(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.take_number()
        self.fill(0)

    def clear(self) -> None:
        super().clear()
        self.fill(0)

    def fill(self, value: Value) -> None:
        self._grid = Grid(self, self.shape, value)
        self.wake()

    def __getitem__(self, subscripts: float | tuple[float, ...]) -> Value:
        return self._grid.get(subscripts)

    def __setitem__(self, subscripts: float | tuple[float, ...], value: Value) -> None:
        self._grid.store(subscripts, value)
        self._stored(value)

    def row(self) -> Row:
        return {"shape": self.shape, "cells": self._grid.cells(but=0)} | super().row()


class Formula(Entity):
    """A FUNCTION or VARIABLE, for look-up by number and for plotting."""

    def define(self, evaluate: Callable[..., Value]) -> None:
        self.evaluate = evaluate
        self.take_number()

    def describe(self, description: Row) -> None:
        self._description = description

    def row(self) -> Row:
        return self._description
