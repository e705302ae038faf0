"""Python expressions that know their precedence, their kind of value and their opposite."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from math import copysign
from operator import eq, ge, gt, le, lt, ne

from ..language.kinds import Kind

_COMPARE = {"==": eq, "!=": ne, "<": lt, ">=": ge, ">": gt, "<=": le}
_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in", "is": "is not"}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}


class Level(IntEnum):
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    POWER = 8
    ATOM = 9


@dataclass(frozen=True)
class Code:
    text: str
    kind: Kind = Kind.NUMBER
    level: Level = Level.ATOM
    opposite: Code | None = None
    method: str = ""
    """The method that it merely calls, if any."""
    constant: float | str | None = None
    """The expression's value, if it is a number or a string written out."""
    holds_power: bool = False
    """Whether this base of a power has a `**` of its own."""
    nonzero: Code | None = None
    """A simpler way to say that it is not 0."""

    def __str__(self) -> str:
        return self.text

    def within(self, level: int) -> str:
        """The text, in parentheses if it binds less tightly than `level`."""
        return self.text if self.level >= level else f"({self.text})"


def is_literal(code: Code) -> bool:
    """Whether it is a number written out."""
    return isinstance(code.constant, int | float)


def is_string(code: Code) -> bool:
    return isinstance(code.constant, str)


def integer(code: Code) -> int | None:
    """The expression's value, if it is an integer written out."""
    return code.constant if isinstance(code.constant, int) else None


def numeral(value: float, kind: Kind = Kind.NUMBER) -> Code:
    level = Level.SIGN if value < 0 or (value == 0 and copysign(1, value) < 0) else Level.ATOM
    return Code(repr(value), kind, level, constant=value)


def minus(code: Code) -> Code:
    value = code.constant if code.level is Level.ATOM else None
    constant = -value if isinstance(value, int | float) else None
    text = f"-{code.within(Level.POWER)}"
    return Code(text, max(code.kind, Kind.WHOLE), Level.SIGN, constant=constant)


def negated(code: Code) -> Code:
    if code.opposite is not None:
        return replace(code.opposite, opposite=code) if code.kind is Kind.TRUTH else code.opposite
    undone = code if code.kind is Kind.TRUTH else None
    return Code(f"not {code.within(Level.NOT)}", Kind.TRUTH, Level.NOT, undone)


def joined(word: str, *sides: Code) -> Code:
    """Truths with "and" or "or" between them. Its opposite has no `not` around a `not`."""

    def join(word: str, sides: Iterable[Code]) -> Code:
        level = Level.AND if word == "and" else Level.OR
        return Code(f" {word} ".join(side.within(level) for side in sides), Kind.TRUTH, level)

    code = join(word, sides)
    if not any(side.opposite and side.level <= Level.NOT for side in sides):
        return code
    opposite = join("or" if word == "and" else "and", map(negated, sides))
    return replace(code, opposite=opposite)


def comparison(left: Code, operator: str, right: Code) -> Code:
    if is_literal(left) and is_literal(right):
        return Code(str(_COMPARE[operator](float(left.text), float(right.text))), Kind.TRUTH)

    def join(symbol: str, opposite: Code | None = None) -> Code:
        text = f"{left.within(Level.SUM)} {symbol} {right.within(Level.SUM)}"
        return Code(text, Kind.TRUTH, Level.COMPARISON, opposite)

    return join(operator, join(_OPPOSITES[operator]))


def call(function: str, *arguments: object, **keywords: object) -> str:
    """A call, without the arguments that are None or empty."""
    given = [str(argument) for argument in arguments if argument is not None]
    given += [
        f"{name}={value}"
        for name, value in keywords.items()
        if value is not None and value is not False and value != ""
    ]
    return f"{function}({', '.join(given)})"


def literal(value: object) -> str:
    if not isinstance(value, str):
        return repr(value)
    quoted = repr(value)
    return quoted if '"' in value or "'" in value else f'"{quoted[1:-1]}"'
