"""A model's entities: defining them, and looking them up."""

from __future__ import annotations

from functools import partial
from math import prod
from typing import TypeVar

from ..bridge.alarm import Alarm
from ..bridge.resources import Facility, Storage
from ..bridge.sharing import Sharing
from ..core.arithmetic import whole
from ..core.errors import ParameterError
from ..core.grid import size_of
from ..core.registry import Key, Registry
from ..kernel.entity import Entity
from ..kernel.groups import Group
from ..kernel.scheduler import Scheduler
from ..kernel.statistics import Queue, Table
from ..kernel.stores import Function, Matrix, Savevalue, Switch, Variable
from ..kernel.user_chain import Chain
from ..model.mappings import Kind, Named
from ..randomness.lookups import Argument, Lookup, Points, Shape, described, make_lookup

E = TypeVar("E", bound=Entity)
_VALUES = ("savevalues", "switches", "matrices")


class Entities:
    def __init__(self, alarm: Alarm, scheduler: Scheduler) -> None:
        def registry(kind: type[E], *context: object) -> Kind[E]:
            make = partial(kind, *context, scheduler)  # type: ignore[arg-type, call-arg]
            return Registry(scheduler.names, scheduler.limits, kind.kind, make)

        self._scheduler = scheduler
        self._cells = 0
        self.sharing = Sharing(scheduler)
        self.facilities = registry(Facility, alarm)
        self.storages = registry(Storage, alarm)
        self.queues = registry(Queue)
        self.tables = registry(Table)
        self.chains = registry(Chain)
        self.matrices = registry(Matrix)
        self.groups = registry(Group)
        self.numeric_groups = registry(Group)
        self.functions = registry(Function)
        self.savevalues = registry(Savevalue)
        self.switches = registry(Switch)
        self.sections: dict[str, Registry] = {
            name: value for name, value in vars(self).items() if isinstance(value, Registry)
        }
        """All that have a section in the results."""
        self.variables = registry(Variable)

    def share(self, key: Key, resource: object) -> None:
        """Put a resource of the caller's behind the facility or storage of this name."""
        facility, storage = self.facilities.find(key), self.storages.find(key)
        if facility is not None and storage is not None:
            raise ParameterError(f"resources= names {key}, which is both a facility and a storage")
        if (equipment := facility or storage) is None:
            known = ", ".join(map(str, [*Named(self.facilities), *Named(self.storages)])) or "none"
            raise ParameterError(
                f"resources= names {key}, which is no facility or storage; the model has: {known}"
            )
        self.sharing.add(equipment, resource)

    def define_matrix(self, key: Key, shape: tuple[float, ...], number: int) -> Matrix:
        matrix = self.matrices.handle(key, number)
        sizes = tuple(map(whole, shape))
        self.reserve(size_of(matrix, sizes) - prod(matrix.shape), matrix)
        matrix.define(sizes)
        return matrix

    def temporary_matrix(self, name: str, shape: tuple[float, ...]) -> Matrix:
        matrix, sizes = Matrix(self._scheduler, name, 1), tuple(map(whole, shape))
        self._check_room(size_of(matrix, sizes), matrix)
        matrix.define(sizes)
        return matrix

    def define_function(
        self, key: Key, number: int, shape: Shape, argument: Argument, points: Points
    ) -> Lookup:
        function = self.functions.handle(key, number)
        alias = self._scheduler.dialect.sampler == "alias"
        function.define(make_lookup(str(key), shape, argument, points, alias))
        function.describe(described(shape, points))
        return function.evaluate

    def _check_room(self, cells: int, owner: object) -> None:
        self._scheduler.limits.check("cells", self._cells + cells, f"{owner} has too many cells")

    def reserve(self, cells: int, owner: object) -> None:
        self._check_room(cells, owner)
        self._cells += cells

    def reset(self) -> None:
        for registry in self.sections.values():
            for entity in registry.all:
                entity.reset()
                entity.wake_from_outside()

    def clear(self, spared: tuple[Entity, ...], keep_values: bool) -> None:
        for section, registry in self.sections.items():
            for entity in () if keep_values and section in _VALUES else registry.all:
                if entity not in spared:
                    entity.clear()
