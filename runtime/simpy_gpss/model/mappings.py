"""A model's entities as mappings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Generic, Protocol, TypeVar

from ..core.arithmetic import Value
from ..core.registry import Key


class _Entity(Protocol):
    name: str

    @property
    def number(self) -> int: ...


E = TypeVar("E", bound=_Entity)


class Kind(Protocol[E]):
    """A `Registry`, as a type checker should see it."""

    all: list[E]

    def find(self, key: Key) -> E | None: ...
    def defined(self, key: Key) -> E: ...
    def handle(self, key: Key, number: int = 0) -> E: ...
    def used(self) -> list[E]: ...
    @property
    def kind(self) -> str: ...


class Named(Mapping[Key, E], Generic[E]):
    """The entities of one kind, by name in any letter case, or by number."""

    def __init__(self, registry: Kind[E]) -> None:
        self._registry = registry

    def __getitem__(self, key: Key) -> E:
        entity = self._registry.find(key)
        if entity is None:
            known = ", ".join(map(str, self)) or "none"
            raise KeyError(f"no {self._registry.kind} {key}; the model has: {known}")
        return entity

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
