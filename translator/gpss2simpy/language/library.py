"""The built-in procedures, and the Python that each becomes."""

from __future__ import annotations

from dataclasses import dataclass

from .kinds import Kind


@dataclass(frozen=True)
class Builtin:
    python: str
    """What is called. A leading dot makes it a method of the stream in the first argument."""
    arguments: str
    """A letter each: n for a number, v for any value, p for a parameter, m for a matrix.

    A closing * repeats the last.
    """
    kind: Kind = Kind.NUMBER
    family: str = "maths"


def _distribution(method: str, count: int, kind: Kind = Kind.NUMBER) -> Builtin:
    return Builtin(f".{method}", "n" * (count + 1), kind, "distribution")


LIBRARY = {
    "ABS": Builtin("abs", "n"),
    "ATN": Builtin("math.atan", "n"),
    "COS": Builtin("math.cos", "n"),
    "EXP": Builtin("math.exp", "n"),
    "INT": Builtin("whole", "n", Kind.WHOLE),
    "LOG": Builtin("math.log", "n"),
    "SIN": Builtin("math.sin", "n"),
    "SQR": Builtin("math.sqrt", "n"),
    "TAN": Builtin("math.tan", "n"),
    "EXPONENTIAL": _distribution("exponential", 2),
    "GAMMA": _distribution("gamma", 3),
    "NORMAL": _distribution("normal", 2),
    "POISSON": _distribution("poisson", 1, Kind.COUNT),
    "UNIFORM": _distribution("uniform", 2),
}
