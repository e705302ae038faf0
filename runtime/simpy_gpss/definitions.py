"""The words of a model's `setup`: entities, functions, names and GENERATE blocks."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from math import prod
from typing import Any, ClassVar

import simpy

from .core import dialects
from .core.arithmetic import Value, whole
from .core.blocks import Block
from .core.cell_types import Sizes
from .core.errors import Stop
from .core.limits import Limits
from .entities.chain import Chain
from .entities.data import Function, Matrix, Savevalue, Switch, Variable
from .entities.facility import Facility
from .entities.group import Group
from .entities.registry import Key, Registry, Values
from .entities.statistics import Queue, Table
from .entities.storage import Storage
from .randomness.lookups import Argument, Lookup, Points, Shape, make_lookup
from .randomness.streams import Stream, Streams
from .scheduling.activity import Activity
from .scheduling.chains import Chains
from .scheduling.scan import Scan
from .scheduling.scheduler import Scheduler
from .scheduling.signals import Segment
from .source import Operand, Source
from .transaction import Transaction

_SCHEDULERS: dict[str, type[Scheduler]] = {"chains": Chains, "scan": Scan}
_KEEP: Any = object()
_WARNED: dict[Any, Any] = {}  # so that replications do not repeat a warning
_SEEDED = 7  # the streams that World's RMULT has operands for


class Definitions:
    """Each entity method takes a name or a number, and gives the same entity for the same key."""

    dialect: ClassVar[dialects.Dialect] = dialects.CLASSIC
    deck: ClassVar[str] = ""
    """The file name that `blocks` counts lines in."""
    blocks: ClassVar[Sequence[Block]] = ()

    def __init__(self, env: simpy.Environment, seed: int | None, limits: Limits) -> None:
        self.env = env
        streams = Streams(self.dialect, seed, limits)
        self._scheduler = scheduler = (Scan if self.dialect.scans else Chains)(
            env, self.dialect, streams, limits
        )
        self._activity = scheduler.activity = Activity(scheduler, self.blocks)
        scheduler.sizes = Sizes(self.dialect.typed_cells, self._warn)
        self._labels = {block.label: block.number for block in self.blocks if block.label}
        self._sources: list[Source] = []
        self._cells = 0
        self.facilities = Registry(scheduler, Facility)
        self.storages = Registry(scheduler, Storage)
        self.queues = Registry(scheduler, Queue)
        self.tables = Registry(scheduler, Table)
        self.chains = Registry(scheduler, Chain)
        self.matrices = Registry(scheduler, Matrix)
        self.groups = Registry(scheduler, Group)
        self.numeric_groups = Registry(scheduler, Group)
        self.functions = Registry(scheduler, Function)
        self.variables = Registry(scheduler, Variable)
        self.savevalues = Values(Registry(scheduler, Savevalue))
        self.switches = Values(Registry(scheduler, Switch))

    def _warn(self, message: str) -> None:
        active = self._scheduler.active
        block = self._activity.blocks.get(active.at if active else 0)
        file, line = (block.file or self.deck, block.line) if block else (self.deck, 0)
        warnings.warn_explicit(message, RuntimeWarning, file, line, registry=_WARNED)

    def _registries(self) -> dict[str, Registry[Any]]:
        """All that have a section in the results."""
        return {
            "facilities": self.facilities,
            "storages": self.storages,
            "queues": self.queues,
            "tables": self.tables,
            "chains": self.chains,
            "matrices": self.matrices,
            "groups": self.groups,
            "numeric_groups": self.numeric_groups,
            "functions": self.functions,
            "savevalues": self.savevalues.cells,
            "switches": self.switches.cells,
        }

    # Entities

    def facility(self, key: Key, *, number: int = 0) -> Facility:
        return self.facilities.handle(key, number)

    def queue(self, key: Key, *, number: int = 0) -> Queue:
        return self.queues.handle(key, number)

    def chain(self, key: Key, *, number: int = 0) -> Chain:
        return self.chains.handle(key, number)

    def group(self, key: Key, *, number: int = 0) -> Group:
        return self.groups.handle(key, number)

    def numeric_group(self, key: Key, *, number: int = 0) -> Group:
        return self.numeric_groups.handle(key, number)

    def savevalue(self, key: Key, initial: Value = _KEEP, *, number: int = 0) -> Savevalue:
        savevalue = self.savevalues.cells.handle(key, number)
        if initial is not _KEEP:
            savevalue.value = initial
        return savevalue

    def switch(self, key: Key, initial: Value = _KEEP, *, number: int = 0) -> Switch:
        switch = self.switches.cells.handle(key, number)
        if initial is not _KEEP:
            switch.value = initial
        return switch

    def storage(self, key: Key, capacity: float | None = None, *, number: int = 0) -> Storage:
        """With a capacity, STORAGE; without, a look-up."""
        if capacity is None and self.dialect.needs_storage_definition:
            return self.storages.defined(key)
        storage = self.storages.handle(key, number)
        if capacity is not None:
            storage.capacity = capacity
        return storage

    def matrix(self, key: Key, *shape: float, number: int = 0) -> Matrix:
        """With a shape, MATRIX; without, a look-up."""
        if not shape:
            return self.matrices.defined(key)
        matrix, sizes = self.matrices.handle(key, number), tuple(map(whole, shape))
        self._reserve(matrix._size_for(sizes) - prod(matrix.shape), matrix)
        matrix._define(sizes)
        return matrix

    def table(
        self,
        key: Key,
        of: Lookup | Queue | None = None,
        first: float = 0,
        width: float = 1,
        classes: float | None = None,
        *,
        number: int = 0,
    ) -> Table:
        """With classes, TABLE of a value or QTABLE of a queue's waits; without, a look-up."""
        if classes is None:
            return self.tables.defined(key)
        table = self.tables.handle(key, number)
        self._reserve(whole(classes) - table.classes, table)
        table._define(first, width, whole(classes))
        table._argument = None if isinstance(of, Queue) else of
        if isinstance(of, Queue):
            table._queue = of
            of._tables.append(table)
            of._use()
        return table

    def _check_room(self, cells: int, owner: object) -> None:
        self._scheduler.limits.check("cells", self._cells + cells, f"{owner} has too many cells")

    def _reserve(self, cells: int, owner: object) -> None:
        self._check_room(cells, owner)
        self._cells += cells

    # Functions and variables

    def discrete(self, key: Key, argument: Argument, points: Points, *, number: int = 0) -> Lookup:
        """A D or E function: the y of the first point whose x is not below the argument."""
        return self._function(key, number, "discrete", argument, points)

    def continuous(
        self, key: Key, argument: Argument, points: Points, *, number: int = 0
    ) -> Lookup:
        """A C function: linear between its points, level beyond them."""
        return self._function(key, number, "continuous", argument, points)

    def listed(self, key: Key, argument: Argument, points: Points, *, number: int = 0) -> Lookup:
        """An L or M function: the y at the position that the argument gives."""
        return self._function(key, number, "listed", argument, points)

    def _function(
        self, key: Key, number: int, shape: Shape, argument: Argument, points: Points
    ) -> Lookup:
        function = self.functions.handle(key, number)
        function._use()
        function.shape, function.points = shape, list(points)
        alias = self.dialect.sampler == "alias"
        function.evaluate = make_lookup(str(key), shape, argument, points, alias)
        return function.evaluate

    def variable(self, key: Key, method: Callable[[], Value], *, number: int = 0) -> None:
        """Make a VARIABLE's method known by name and number."""
        variable = self.variables.handle(key, number)
        variable._use()
        variable.evaluate = method

    def fn(self, key: Key) -> Value:
        """The value of the function that a computed operand selects."""
        return self.functions.defined(key).evaluate()

    def v(self, key: Key) -> Value:
        """The value of the variable that a computed operand selects."""
        return self.variables.defined(key).evaluate()

    # Names and random streams

    def equ(self, name: str, value: Value) -> Value:
        """EQU. Entities of this name get the value as their number."""
        self._scheduler.names.equate(name.upper(), value)
        return value

    def named(self, name: str) -> int:
        """The number that a label or an entity's name stands for when used as a value."""
        return self._labels.get(name) or self._scheduler.names.number(name)

    def undefined(self, name: str) -> Value:
        """A name in an expression that the deck never defines."""
        raise Stop(f"{name} has no value: no EQU defines it")

    def undefined_procedure(self, name: str) -> Value:
        raise Stop(f"there is no procedure {name}")

    def undefined_label(self, label: str) -> Segment:
        """A destination that the deck never defines: it stops the transaction that is sent there."""

        def nowhere(xact: Transaction) -> None:
            raise Stop(f"no block has the label {label}")

        return nowhere

    def size_parameters(self, size: str, *names: str) -> None:
        """Declare these parameters, or all, as "halfword" or "byte"."""
        self._scheduler.sizes.declare(size, names)

    def parameter(self, number: float) -> str | int:
        """The key in `xact.p` of the parameter with a computed number."""
        return self._scheduler.names.by_number.get(whole(number), whole(number))

    def rn(self, number: float) -> Stream:
        return self._scheduler.streams[number]  # type: ignore[index]

    def rmult(self, *seeds: float | None) -> None:
        """RMULT: seed streams 1, 2 and so on; None is an omitted operand."""
        streams = self._scheduler.streams
        for number, seed in enumerate([*seeds, *[None] * (_SEEDED - len(seeds))], start=1):
            if seed is not None:
                streams.reseed(number, whole(seed))
            elif self.dialect.seeds_omitted_streams and number <= _SEEDED:
                streams.reseed_omitted(number, self._scheduler.names.take_number())

    # Blocks

    def generate(
        self,
        to: Segment,
        interval: Operand = None,
        spread: Operand = None,
        *,
        first: Operand = None,
        limit: Operand = None,
        priority: Operand = 0,
        stalls: bool = False,
        at: int = 0,
    ) -> Source:
        """GENERATE: send transactions to a method.

        `stalls` is for a scan, where the next block can refuse them: that holds up the arrivals.
        """
        source = Source(self._scheduler, to, interval, spread, first, limit, priority, stalls, at)
        self._sources.append(source)
        return source

    def block(self, number: float) -> Segment:
        """The method that starts at a computed block number."""
        block = self._activity.block(whole(number))
        if block.verb == "GENERATE":
            raise Stop(f"a transaction tries to enter {block}")
        if block.method is None:
            hint = "translate the deck with --entry and the block's label or number"
            raise Stop(f"no method starts at {block}; {hint}")
        method: Segment = getattr(self, block.method.__name__)
        return method

    # SNAs of the model as a whole

    def entries(self, block: Key) -> int:
        """The SNA N: how many have entered the block with this label or number."""
        return self._activity.entries[self._activity.read(self._block_number(block))]

    def residents(self, block: Key) -> int:
        """The SNA W: how many are in the block with this label or number."""
        return self._activity.residents(self._block_number(block))

    def _block_number(self, block: Key) -> float:
        if not isinstance(block, str):
            return block
        if block.upper() not in self._labels:
            raise Stop(f"there is no block with the label {block}")
        return self._labels[block.upper()]

    @property
    def clock(self) -> float:
        """The SNA AC1: the time since the start or the last CLEAR."""
        scheduler = self._scheduler
        if scheduler.reads is not None:
            scheduler.reads.append(scheduler.clock)
        return scheduler.sync()

    @property
    def relative_clock(self) -> float:
        """The SNA C1: the time since the last RESET."""
        return self.clock - self._scheduler.reset_at

    @property
    def termination_count(self) -> float:
        """The SNA TG1."""
        if self._scheduler.reads is not None:
            for block in self.blocks:
                if block.verb == "TERMINATE":
                    self._activity.read(block.number)
        return self._scheduler.count

    @property
    def xact(self) -> Transaction:
        """The active transaction, for variables, functions and procedures."""
        scheduler = self._scheduler
        is_after_run = self.dialect.keeps_last_active and not scheduler.running
        if (
            active := scheduler.active or (scheduler.last_active if is_after_run else None)
        ) is None:
            raise Stop("an attribute of a transaction is read while none is active")
        return active  # type: ignore[return-value]
