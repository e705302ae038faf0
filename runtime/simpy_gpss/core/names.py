"""The values of a deck's names."""

from __future__ import annotations

from .arithmetic import Value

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
