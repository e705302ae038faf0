"""The values of a deck's names, and its entities by name and by number."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from .arithmetic import Value, whole
from .errors import Stop
from .limits import Limits

Key: TypeAlias = str | float
Make: TypeAlias = Callable[[str, int], Any]
"""Makes an entity of a name and a number, of which one is empty."""
FIRST_SYSTEM_NUMBER = 10_000


class Names:
    """World gives a name the next free number when it is first evaluated."""

    def __init__(self) -> None:
        self.equated: dict[str, Value] = {}
        self.numbers: dict[str, int] = {}
        self.by_number: dict[int, str] = {}
        self._free = FIRST_SYSTEM_NUMBER

    def take_number(self) -> int:
        self._free += 1
        return self._free - 1

    def number(self, name: str) -> int:
        if name not in self.numbers:
            self.numbers[name] = number = self.take_number()
            self.by_number[number] = name
        return self.numbers[name]

    def equate(self, name: str, value: Value) -> None:
        self.number(name)  # an EQU name uses up a number too
        self.equated[name] = value


class Registry:
    """The entities of one kind. A name may be in any letter case."""

    def __init__(self, names: Names, limits: Limits, kind: str, make: Make) -> None:
        self._names = names
        self._limits = limits
        self.kind = kind
        self._make = make
        self._index: dict[Key, Any] = {}
        self.all: list[Any] = []

    def find(self, key: Key) -> Any:
        entity = self._index.get(key)
        if entity is None:
            entity = self._index.get(self._canonical(key))
            if entity is not None and type(key) is int:
                self._index[key] = entity  # a name's number is its own for good
        return entity

    def _canonical(self, key: Key) -> Key:
        """An EQU name stands for its number, and a number that World gave out for its name."""
        names = self._names
        if isinstance(key, str):
            key = key.upper()
            if key in self._index or (key not in names.equated and not key.isdecimal()):
                return key
            key = names.equated[key] if key in names.equated else int(key)
        number = whole(key)
        return number if number in self._index else names.by_number.get(number, number)

    def defined(self, key: Key) -> Any:
        entity = self.find(key)
        if entity is None:
            raise Stop(
                f"{self.kind} {self._canonical(key)} is not defined; define it before it is used,"
                " or correct the name or number"
            )
        return entity

    def handle(self, key: Key, number: int = 0, make: Make | None = None) -> Any:
        """The entity for a name or number, made if need be. `number` fixes a name's number."""
        entity = self._index.get(key)
        if entity is not None:
            return entity
        entity = self.find(number or key)
        if entity is None:
            entity = self._create(self._canonical(number or key), make or self._make)
        if isinstance(key, str) and not key.isdecimal():
            entity.call(key.upper())
            self._index[key.upper()] = entity
        return entity

    def _create(self, key: Key, make: Make) -> Any:
        kind = self.kind
        if not isinstance(key, str) and key < 1:
            raise Stop(f"there is no {kind} {key}; numbers start at 1")
        self._limits.check("entities", len(self.all) + 1, f"too many of kind {kind} are in use")
        name, number = (key, 0) if isinstance(key, str) else ("", int(key))
        self._index[key] = entity = make(name, number)
        entity.reset()
        self.all.append(entity)
        return entity
