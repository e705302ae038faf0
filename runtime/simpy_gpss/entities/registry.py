"""The entities of one kind, by name and by number."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from .base import Entity

if TYPE_CHECKING:
    from ..scheduling.scheduler import Scheduler
    from .data import Cell

Key: TypeAlias = str | float
E = TypeVar("E", bound=Entity)
C = TypeVar("C", bound="Cell")


class Registry(Mapping[Key, E]):
    """Looks entities up by name, in any letter case, or by number."""

    def __init__(self, scheduler: Scheduler, kind: type[E]) -> None:
        self._scheduler = scheduler
        self._kind = kind
        self._index: dict[Key, E] = {}
        self.all: list[E] = []

    def __getitem__(self, key: Key) -> E:
        if (entity := self._find(key)) is None:
            known = ", ".join(map(str, self)) or "none"
            raise KeyError(f"no {self._kind.kind} {key}; the model has: {known}")
        return entity

    def __iter__(self) -> Iterator[Key]:
        return (entity.name or entity._number for entity in self.all)

    def __len__(self) -> int:
        return len(self.all)

    def _find(self, key: Key) -> E | None:
        return self._index.get(key) or self._index.get(self._canonical(key))

    def _canonical(self, key: Key) -> Key:
        """An EQU name stands for its number, and a number that World gave out for its name."""
        names = self._scheduler.names
        if isinstance(key, str):
            key = key.upper()
            if key in self._index or (key not in names.equated and not key.isdecimal()):
                return key
            key = names.equated[key] if key in names.equated else int(key)
        number = whole(key)
        return number if number in self._index else names.by_number.get(number, number)

    def defined(self, key: Key) -> E:
        if (entity := self._find(key)) is None:
            raise Stop(f"{self._kind.kind} {self._canonical(key)} is not defined")
        return entity

    def handle(self, key: Key, number: int = 0) -> E:
        """The entity for a name or number, made if need be. `number` fixes a name's number."""
        if (entity := self._index.get(key)) is not None:
            return entity
        name = key.upper() if isinstance(key, str) and not key.isdecimal() else ""
        canonical = self._canonical(number or key)
        if (entity := self._index.get(canonical)) is None:
            entity = self._create(canonical)
        if name:
            entity.name = entity.name or name
            self._index[name] = entity
        return entity

    def _create(self, key: Key) -> E:
        kind = self._kind
        if not isinstance(key, str) and key < 1:
            raise Stop(f"there is no {kind.kind} {key}; numbers start at 1")
        self._scheduler.limits.check("entities", len(self.all) + 1, f"too many of kind {kind.kind}")
        name, number = (key, 0) if isinstance(key, str) else ("", int(key))
        self._index[key] = entity = kind(self._scheduler, name, number)
        self.all.append(entity)
        return entity

    def used(self) -> list[E]:
        return sorted((entity for entity in self.all if entity._used), key=lambda e: e._number)


class Values(Mapping[Key, Value], Generic[C]):
    """Savevalues or switches as plain values. Setting one wakes those who wait on it."""

    def __init__(self, cells: Registry[C]) -> None:
        self.cells = cells

    def __getitem__(self, key: Key) -> Value:
        return self.cells[key].value

    def __setitem__(self, key: Key, value: Value) -> None:
        cell = self.cells[key] if isinstance(key, str) else self.cells.handle(key)
        cell.value = value

    def __iter__(self) -> Iterator[Key]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)
