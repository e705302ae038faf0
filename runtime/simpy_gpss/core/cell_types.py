"""GPSS/H numbers each type of savevalue, matrix and parameter by itself.

Here fullwords keep their numbers, and each other type has a range above them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from .arithmetic import Value, whole
from .errors import Stop

SPAN = 1_000_000
TYPES = ("fullword", "halfword", "byte", "floating")
_LIMITS = {"halfword": 2**15, "byte": 2**7}


def _numbered(number: float, kind: str) -> int:
    if not 1 <= whole(number) < SPAN:
        raise Stop(f"there is no {kind} cell {whole(number)}; numbers run from 1 to {SPAN - 1:,}")
    return TYPES.index(kind) * SPAN + whole(number)


def halfword(number: float) -> int:
    """Return the key of GPSS/H's halfword savevalue, matrix or parameter with this number."""
    return _numbered(number, "halfword")


def byte(number: float) -> int:
    """Return the key of GPSS/H's byte savevalue, matrix or parameter with this number."""
    return _numbered(number, "byte")


def floating(number: float) -> int:
    """Return the key of GPSS/H's floating savevalue, matrix or parameter with this number."""
    return _numbered(number, "floating")


def type_and_number(number: int) -> tuple[str, int]:
    kind, own = divmod(number, SPAN)
    return (TYPES[kind], own) if kind < len(TYPES) else (TYPES[0], number)


class Sizes:
    """Warns, once in a run, of a value that its halfword or byte could not have held."""

    def __init__(self, watching: bool, warn: Callable[[str], None]) -> None:
        self._watching = watching
        self._warn = warn
        self._declared: dict[str | None, str] = {}

    def declare(self, size: str, parameters: Iterable[str]) -> None:
        """Without names, it holds for every parameter."""
        names: list[str | None] = list(parameters)
        self._declared |= dict.fromkeys(names or [None], size)

    def check_parameter(self, key: str | int, value: Value) -> None:
        if isinstance(key, str):  # PH$NAME is one of several parameters of that name
            prefixed = {"PH": "halfword", "PB": "byte", "PF": "", "PL": ""}.get(key[:2])
            size, name = prefixed if "$" in key else self._declared.get(key), key
        else:
            size, number = type_and_number(key)
            name = str(number)
        self._check(self._declared.get(None, size), f"parameter {name}", value)

    def check_entity(self, entity: object, number: int, value: Value) -> None:
        self._check(type_and_number(number)[0], entity, value)

    def _check(self, size: str | None, holder: object, value: Value) -> None:
        if self._watching and size in _LIMITS and not -_LIMITS[size] <= value < _LIMITS[size]:
            self._watching = False
            self._warn(
                f"{holder} is a {size}, and cannot hold more than {_LIMITS[size] - 1:,}; the value"
                " is kept whole here, so figures may differ from the old report"
            )
