"""A model's entities: defining them, and looking them up."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from math import prod
from operator import attrgetter
from typing import Any, Generic, TypeVar

from ..core import Row
from ..core.arithmetic import Value, whole
from ..core.grid import size_of
from ..core.registry import Key, Make, Registry
from ..entities.context import Context
from ..entities.statistics import Table
from ..entities.stores import Function, Matrix, Savevalue, Switch, Variable
from ..randomness.lookups import Argument, Points, Shape, described, make_lookup

E = TypeVar("E")
_VALUES = ("savevalues", "switches", "matrices")


class Entities:
    """A registry for each kind. It is given the classes that differ between the kinds of model."""

    def __init__(
        self, context: Context, facility: Any, storage: Any, queue: Any, chain: Any, group: Any
    ) -> None:
        def registry(kind: Any) -> Registry:
            return Registry(context.names, context.limits, kind.kind, partial(kind, context))

        self._context = context
        self._cells = 0
        self.variables = registry(Variable)
        self.sections = {
            "facilities": registry(facility),
            "storages": registry(storage),
            "queues": registry(queue),
            "tables": registry(Table),
            "chains": registry(chain),
            "matrices": registry(Matrix),
            "groups": registry(group),
            "numeric_groups": registry(group),
            "functions": registry(Function),
            "savevalues": registry(Savevalue),
            "switches": registry(Switch),
        }
        """All that have a section in the results."""
        self.facilities, self.storages = self.sections["facilities"], self.sections["storages"]
        self.queues, self.chains = self.sections["queues"], self.sections["chains"]
        self.tables, self.matrices = self.sections["tables"], self.sections["matrices"]
        self.savevalues, self.switches = self.sections["savevalues"], self.sections["switches"]
        self.groups, self.numeric_groups = self.sections["groups"], self.sections["numeric_groups"]
        self.functions = self.sections["functions"]

    def all(self) -> list[Any]:
        return [entity for registry in self.sections.values() for entity in registry.all]

    def storage(
        self, key: Key, capacity: float | None, number: int, make: Make | None = None
    ) -> Any:
        if capacity is None and self._context.dialect.needs_storage_definition:
            return self.storages.defined(key)
        storage = self.storages.handle(key, number, make)
        if capacity is not None:
            storage.define(capacity)
        return storage

    def table(
        self, key: Key, of: object, first: float, width: float, classes: float | None, number: int
    ) -> Any:
        if classes is None:
            return self.tables.defined(key)
        table = self.tables.handle(key, number)
        self._reserve(whole(classes) - table.classes, table)
        table.define(of, first, width, whole(classes))
        return table

    def matrix(self, key: Key, shape: tuple[float, ...], number: int) -> Any:
        if not shape:
            return self.matrices.defined(key)
        return self._shaped(self.matrices.handle(key, number), shape, is_kept=True)

    def unlisted_matrix(self, name: str, shape: tuple[float, ...], is_kept: bool) -> Any:
        return self._shaped(Matrix(self._context, name, 1), shape, is_kept)

    def _shaped(self, matrix: Any, shape: tuple[float, ...], is_kept: bool) -> Any:
        sizes = tuple(map(whole, shape))
        cells = size_of(matrix, sizes) - (prod(matrix.shape) if matrix.shape else 0)
        self._reserve(cells, matrix, is_kept)
        matrix.define(sizes)
        return matrix

    def _reserve(self, cells: int, owner: object, is_kept: bool = True) -> None:
        self._context.limits.check("cells", self._cells + cells, f"{owner} has too many cells")
        self._cells += cells * is_kept

    def function(
        self, key: Key, number: int, shape: Shape, argument: Argument | None, points: Points
    ) -> Callable[..., Value]:
        def at(x: Value) -> Value:
            given.append(x)
            return lookup()

        given: list[Value] = []
        function = self.functions.handle(key, number)
        alias = self._context.dialect.sampler == "alias"
        lookup = make_lookup(str(key), shape, argument or given.pop, points, alias)
        function.define(at if argument is None else lookup)
        function.describe(described(shape, points))
        return function.evaluate  # type: ignore[no-any-return]

    def reset(self) -> None:
        for entity in self.all():
            entity.reset()
            entity.wake()

    def drop_own_outages(self) -> None:
        """The first step of a CLEAR, so that a process that it ends hands nothing over."""
        for equipment in (*self.facilities.all, *self.storages.all):
            equipment.drop_own_outages()

    def clear(self, spared: tuple[Any, ...], keep_values: bool) -> None:
        for section, registry in self.sections.items():
            for entity in () if keep_values and section in _VALUES else registry.all:
                if entity not in spared:
                    entity.clear()

    def rows(self, with_unused: bool) -> dict[str, list[Row]]:
        return {
            section: [
                {"name": entity.name or entity.number, "number": entity.number, **entity.row()}
                for entity in sorted(registry.all, key=attrgetter("number"))
                if with_unused or entity.used
            ]
            for section, registry in self.sections.items()
        }


class Named(Mapping[Key, E], Generic[E]):
    """The entities of one kind, by name in any letter case, or by number."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    def __getitem__(self, key: Key) -> E:
        entity = self._registry.find(key)
        if entity is None:
            known = ", ".join(map(str, self)) or "none"
            raise KeyError(f"no {self._registry.kind} {key}; the model has: {known}")
        return entity  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[Key]:
        return (entity.name or entity.number for entity in self._registry.all)

    def __len__(self) -> int:
        return len(self._registry.all)


class Values(Named[Any]):
    """Savevalues or switches as plain values. Setting one wakes those who wait on it."""

    def __getitem__(self, key: Key) -> Value:
        return super().__getitem__(key).value

    def __setitem__(self, key: Key, value: Value) -> None:
        cell = super().__getitem__(key) if isinstance(key, str) else self._registry.handle(key)
        cell.value = value
