"""What all entities of a plain model have, and those that only hold values or measure."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import simpy

from ..core import Row, broken_rules
from ..core.arithmetic import Value, bounded, ratio
from ..core.cell_types import SPAN
from ..core.errors import Stop
from ..core.grid import Grid
from ..core.histogram import Histogram
from ..core.occupancy import Occupancy
from ..core.selection import truth
from ..randomness.delays import count_of
from .actor import Actor
from .conditions import Change
from .dispatcher import Dispatcher, Watched

Place: TypeAlias = float
"""The type of what `Queue.join` returns: the time of joining."""
_OWN: Any = object()


class _HostsPlace(float):
    """The place of a process that outlasts a CLEAR, which the place does not."""

    era: object


class Entity(Watched):
    """The base of all entities. Each gets its number, and a row in the report, on first use."""

    kind = "entity"

    def __init__(self, dispatcher: Dispatcher, name: str, number: int) -> None:
        super().__init__()
        self._dispatcher, self.name, self._number = dispatcher, name, number
        self.env: simpy.Environment = dispatcher.env
        self._is_used = False
        self.clear()

    def __str__(self) -> str:
        return f"{self.kind} {self.name or self._number}"

    def __repr__(self) -> str:
        return f"<{self}>"

    def call(self, name: str) -> None:
        self.name = self.name or name

    @property
    def used(self) -> bool:
        """Whether the model has used the entity, which then has a row in the report."""
        return self._is_used or self._dispatcher.is_format_2

    @property
    def number(self) -> int:
        """The entity's number; 0 for a named entity that has not been given one yet."""
        names = self._dispatcher.names
        if not self._number and self._dispatcher.acting:
            self._number = names.number(self.name)
        return self._number or names.numbers.get(self.name, 0)

    def use(self) -> None:
        self._number = self._number or self._dispatcher.names.number(self.name)
        self._is_used = True

    def _read(self) -> None:
        dispatcher = self._dispatcher
        if not self._is_used and dispatcher.acting:
            self.use()
        if dispatcher.reads is not None:
            dispatcher.reads.append(self)
        else:
            dispatcher.count_read()

    def _change(self) -> None:
        self._dispatcher.count_change()
        if not self._is_used:
            self.use()
        if self.watchers:
            self.wake()

    def wake_from_outside(self) -> None:
        self.wake()

    @property
    def changed(self) -> simpy.Event:
        """An event that fires at the entity's next change."""
        return Change.of(self._dispatcher, self)

    def count_watchers(self) -> int:
        return sum(watcher.count_waiting() for watcher in self.watchers)

    def count_waiting(self) -> int:
        """Count the processes that wait at the entity, or on a condition that reads it."""
        return self.count_watchers()

    def reset(self) -> None:
        """RESET: restart the statistics."""

    def clear(self) -> None:
        """CLEAR: return to the state before the run."""
        self.reset()

    def row(self) -> Row:
        return {"retry": self.count_watchers()}


class Occupied(Entity):
    """An entity with a content, and statistics on it."""

    def clear(self) -> None:
        self._occupancy = Occupancy()
        super().clear()

    def reset(self) -> None:
        self._occupancy.restart(self._occupancy.content, float(self.env.now))

    def _area(self) -> float:
        dispatcher = self._dispatcher
        if dispatcher.reads is not None and dispatcher.dialect.retests_averages:
            dispatcher.reads.append(dispatcher.clock)
        return self._occupancy.area_at(self.env.now)

    def _elapsed(self) -> float:
        return self.env.now - self._dispatcher.reset_at

    def _log_start(self, visitor: object, actor: Actor | None, units: int) -> None:
        visits = self._dispatcher.visits
        assert visits is not None
        visits.begin(self, visitor, actor.number if actor else 0, units, self._dispatcher.now)

    def _log_end(self, visitor: object, actor: Actor | None, units: int) -> None:
        visits = self._dispatcher.visits
        assert visits is not None
        number, parent = (actor.number, actor.assembly_set) if actor else (0, 0)
        visits.end(self, visitor, number, parent, units, self._dispatcher.now)

    @property
    def content(self) -> int:
        """The present content, in units or transactions: the SNA Q, S, F or CH."""
        self._read()
        return self._occupancy.content

    @property
    def entries(self) -> int:
        """The number of entries since the last RESET: the SNA QC, SC, FC or CC."""
        self._read()
        return self._occupancy.entries

    @property
    def max(self) -> int:
        """The greatest content since the last RESET: the SNA QM, SM or CM."""
        self._read()
        return self._occupancy.max

    @property
    def mean_content(self) -> float:
        """The content averaged over the time since the last RESET: the SNA QA, SA or CA."""
        self._read()
        return ratio(self._area(), self._elapsed())

    @property
    def mean_time(self) -> float:
        """The mean length of a stay, unfinished ones included: the SNA QT, ST, FT or CT."""
        self._read()
        return ratio(self._area(), self._occupancy.entries)

    def _figures(self, names: str) -> Row:
        return {name: getattr(self, name) for name in names.split()}

    def row(self) -> Row:
        return self._figures("entries content max mean_content mean_time") | super().row()


class Queue(Occupied):
    """A QUEUE, which only measures: the waiting is done at a resource, or for a condition."""

    kind = "queue"

    def __init__(self, dispatcher: Dispatcher, name: str, number: int) -> None:
        super().__init__(dispatcher, name, number)
        self.tables: tuple[Table, ...] = ()

    def clear(self) -> None:
        super().clear()
        self._era = object()

    def reset(self) -> None:
        super().reset()
        self._zero_entries = 0

    def waiting(self, units: float = 1) -> Stay:
        """Return a context manager that keeps the process in the queue until the block is left."""
        return Stay(self, units)

    def join(self, units: float = 1) -> Place:
        """QUEUE: begin a measured wait, and return the place that `depart` can take."""
        dispatcher, now = self._dispatcher, self.env._now
        if (count := 1 if units == 1 else count_of(units)) < 1:
            raise broken_rules.too_few_join(self, count)
        self._occupancy.add(count, now)
        dispatcher.count_change()
        if self.watchers or not self._is_used:
            self._change()
        if dispatcher.visits is not None:
            process = self.env.active_process
            self._log_start(process, dispatcher.roster.own(process), count)
        actor = dispatcher.active or dispatcher.roster.claim(self.env.active_process)
        if actor is None or actor.outlasts_clear:
            now = _HostsPlace(now)
            now.era = self._era
        if actor is not None:
            actor.joined[self] = now
        return now

    def depart(self, place: Place | None = _OWN, units: float = 1) -> None:
        """DEPART: end the wait that began with the process's last `join`, or else at `place`."""
        dispatcher, now = self._dispatcher, self.env._now
        count = 1 if units == 1 else count_of(units)
        if place is _OWN:
            if not (actor := dispatcher.active or dispatcher.roster.own(self.env.active_process)):
                raise Stop(f"a process of yours must give {self} the place that `join` returned")
            place = actor.joined.get(self)
        if type(place) is _HostsPlace and place.era is not self._era:
            return  # the CLEAR has taken it out
        if not 0 <= count <= self._occupancy.content:
            raise broken_rules.too_many_depart(self, count, self._occupancy.content)
        self._occupancy.remove(count, now)
        if self.watchers or not self._is_used:
            self._change()
        if dispatcher.visits is not None:
            process = self.env.active_process
            self._log_end(process, dispatcher.roster.own(process), count)
        if place == now:
            self._zero_entries += count if dispatcher.dialect.counts_zero_entries_by_unit else 1
        if self.tables and place is not None and count:
            for table in self.tables:
                table.record(now - place, count)

    def report_to(self, table: Table, on: bool = True) -> None:
        self.tables = tuple(each for each in self.tables if each is not table) + (table,) * on

    @property
    def zero_entries(self) -> int:
        """The SNA QZ: the number of entries that left the queue without waiting."""
        self._read()
        return self._zero_entries

    @property
    def mean_nonzero_time(self) -> float:
        """The SNA QX: the mean time in the queue of the entries that had to wait."""
        self._read()
        return ratio(self._area(), self._occupancy.entries - self._zero_entries)

    def row(self) -> Row:
        qtable = self.tables[0].number if self.tables else None
        return super().row() | self._figures("zero_entries mean_nonzero_time") | {"qtable": qtable}


class Stay:
    """One process's time in a queue."""

    __slots__ = ("_place", "_queue", "_units")

    def __init__(self, queue: Queue, units: float) -> None:
        self._queue, self._units = queue, units

    def __enter__(self) -> None:
        self._place = self._queue.join(self._units)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not GeneratorExit:
            self._queue.depart(self._place, self._units)


class Table(Entity):
    """A TABLE or QTABLE: a histogram of values, with their count, mean and standard deviation."""

    kind = "table"

    def __init__(self, dispatcher: Dispatcher, name: str, number: int) -> None:
        self.classes, self._first, self._width = 0, 0.0, 1.0
        self._queue: Queue | None = None
        super().__init__(dispatcher, name, number)

    def define(
        self, of: Queue | Callable[[], Value] | None, first: float, width: float, classes: int
    ) -> None:
        queue = of if isinstance(of, Queue) else None
        self._argument = None if isinstance(of, Queue) else of
        Histogram.check(self, width, classes)
        self._first, self._width, self.classes = float(first), float(width), classes
        self.reset()
        self.use()
        if self._queue is not None:
            self._queue.report_to(self, on=False)
        self._queue = queue
        if queue is not None:
            queue.report_to(self)
            queue.use()

    def reset(self) -> None:
        self._histogram = Histogram(self, self._first, self._width, self.classes)

    def tabulate(self, weight: float = 1) -> None:
        """TABULATE: record the value of the function that the table was defined with."""
        if self._argument is None:
            raise broken_rules.nothing_to_tabulate(self)
        self.record(self._argument(), weight)

    def record(self, value: float, weight: float = 1) -> None:
        """Add a value to the table, counted `weight` times."""
        self._histogram.add(value, weight)
        self._dispatcher.count_change()
        if self.watchers or not self._is_used:
            self._change()

    @property
    def count(self) -> float:
        """The SNA TC: the number of values recorded, by their weights."""
        self._read()
        return self._histogram.count()

    @property
    def mean(self) -> float:
        """The SNA TB: the mean of the values recorded."""
        self._read()
        return self._histogram.mean()

    @property
    def std(self) -> float:
        """The SNA TD: the standard deviation of the values recorded."""
        self._read()
        return self._histogram.std()

    def row(self) -> Row:
        return self._histogram.row(self.count_watchers())


class Store(Entity):
    """In the card dialects its number tells whether it is a halfword or a byte."""

    def _stored(self, value: Value) -> None:
        self._change()
        if self._number > SPAN and self._dispatcher.dialect.typed_cells:
            self._dispatcher.sizes.check_entity(self, self._number, value)


class Savevalue(Store):
    """A SAVEVALUE: a `value` that is reported, and that conditions can wait on."""

    kind = "savevalue"

    def clear(self) -> None:
        self._value: Value = 0

    @property
    def value(self) -> Value:
        """The stored value. Setting it wakes those who wait on a condition that reads it."""
        self._read()
        if self._value is None:
            raise broken_rules.unspecified(self)
        return self._value

    @value.setter
    def value(self, value: Value) -> None:
        self._store(value)

    def _store(self, value: Value) -> None:
        self._value = bounded(value)
        self._stored(value)

    def row(self) -> Row:
        value = int(self._value) if isinstance(self._value, bool) else self._value
        return {"value": value} | super().row()


class Switch(Savevalue):
    """A logic switch: a `value` of True or False that conditions can wait on."""

    kind = "logic switch"

    def clear(self) -> None:
        self._value = False

    def _store(self, value: Value) -> None:
        self._value = truth(value)
        self._change()
        self._dispatcher.restarts = True


class Counter(Savevalue):
    """The SNAs N and W of a block: `value` counts entries, and `residents` those still there."""

    kind = "counter"

    def __init__(self, dispatcher: Dispatcher, resets: bool) -> None:
        self._resets = resets
        super().__init__(dispatcher, "", 1)

    def clear(self) -> None:
        super().clear()
        self.members: dict[Actor, None] = {}

    def reset(self) -> None:
        if self._resets:
            self._value = len(self.members)

    @property
    def residents(self) -> int:
        """The SNA W: the number of processes that are counted in here now."""
        self._read()
        return len(self.members)

    def take_in(self, actor: Actor) -> None:
        self.members[actor], actor.stage = None, self
        self._store(self._value + 1)

    def admit_copy(self, copy: Actor) -> None:
        self.members[copy], copy.stage = None, self
        self._store(self._value + self._dispatcher.dialect.counts_copies)

    def let_out(self, actor: Actor) -> None:
        del self.members[actor]
        actor.stage = None
        self._change()


class Matrix(Store):
    """A MATRIX, whose cells are numbered from 1: `matrix[2, 3]`. Omitted subscripts count as 1."""

    kind = "matrix"
    shape: tuple[int, ...] = ()
    """The number of cells in each of the matrix's dimensions."""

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

    def __getitem__(self, subscripts: float | tuple[float, ...]) -> Value:
        self._read()
        return self._grid.get(subscripts)

    def __setitem__(self, subscripts: float | tuple[float, ...], value: Value) -> None:
        self._grid.store(subscripts, value)
        self._stored(value)

    def cells(self, *, but: Value) -> Any:
        """Iterate over the subscripts and value of each cell that does not hold `but`."""
        return iter(self._grid.cells(but).items())

    def row(self) -> Row:
        return {"shape": self.shape, "cells": self._grid.cells(but=0)} | super().row()


class Formula(Entity):
    """A FUNCTION or VARIABLE, for look-up by number and for plotting."""

    def define(self, evaluate: Callable[..., Value]) -> None:
        self.evaluate = evaluate
        self.use()

    def describe(self, description: Row) -> None:
        self._description = description

    def row(self) -> Row:
        return self._description
