"""Arithmetic in whole numbers that keeps count of what real numbers would have given."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from simpy_gpss import Value, power, quotient, remainder, whole

TOLERANCE = 0.02
_ROUNDING = 1e-8
_OPERATIONS: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "\\": quotient,
    "@": remainder,
    "^": power,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Spent(BaseException):
    """The trial has done as much arithmetic as it may."""


class _Whole(int):
    untruncated: float


class _Real(float):
    untruncated: float


def _untruncated(value: Value) -> Value:
    return getattr(value, "untruncated", value)


@dataclass
class Tally:
    """The values at one place, in both readings."""

    count: int = 0
    whole: float = 0
    real: float = 0
    size: float = 0
    moved: float = 0

    def add(self, truncated: float, real: float) -> None:
        self.count += 1
        self.whole += truncated
        self.real += real
        self.size += abs(real)
        if (moved := abs(real - truncated)) > _ROUNDING:
            self.moved += moved

    @property
    def matters(self) -> bool:
        return self.moved > TOLERANCE * self.size


class Probe:
    """Its results remember their real reading, so that a loss which grows later is seen too."""

    def __init__(self, operations: int) -> None:
        self.tallies: dict[int, Tally] = defaultdict(Tally)
        self._left = operations

    def cut(self, place: int, value: Value) -> Value:
        return self._noted(place, whole(value), _untruncated(value))

    def watch(self, place: int, value: Value) -> Value:
        return self._noted(place, value, _untruncated(value))

    def apply(self, place: int, symbol: str, left: Value, right: Value) -> Value:
        operation = _OPERATIONS[symbol]
        result = operation(left, right)
        return self._noted(place, result, operation(_untruncated(left), _untruncated(right)))

    def _noted(self, place: int, truncated: Value, real: Value) -> Value:
        self._left -= 1
        if self._left < 0:
            raise Spent
        self.tallies[place].add(truncated, real)
        if abs(real - truncated) <= _ROUNDING:
            return truncated
        both = _Whole(truncated) if isinstance(truncated, int) else _Real(truncated)
        both.untruncated = real
        return both
