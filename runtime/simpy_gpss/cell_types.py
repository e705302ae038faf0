"""GPSS/H numbers each type of savevalue, matrix and parameter by itself.

Here fullwords keep their numbers, and each other type has a range above them.
"""

from __future__ import annotations

from .arithmetic import whole
from .errors import Stop

SPAN = 1_000_000
TYPES = ("fullword", "halfword", "byte", "floating")


def _numbered(number: float, kind: str) -> int:
    if not 1 <= whole(number) < SPAN:
        raise Stop(f"there is no {kind} cell {whole(number)}")
    return TYPES.index(kind) * SPAN + whole(number)


def halfword(number: float) -> int:
    return _numbered(number, "halfword")


def byte(number: float) -> int:
    return _numbered(number, "byte")


def floating(number: float) -> int:
    return _numbered(number, "floating")


def type_and_number(number: int) -> tuple[str, int]:
    kind, own = divmod(number, SPAN)
    return (TYPES[kind], own) if kind < len(TYPES) else (TYPES[0], number)
