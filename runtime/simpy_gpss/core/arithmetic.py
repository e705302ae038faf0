"""GPSS arithmetic, where it is not Python's."""

from __future__ import annotations

import math
import re
from typing import Annotated, Any, TypeAlias

from . import native
from .errors import Stop

Value: TypeAlias = Any
"""A GPSS value: a number, a string, or None for UNSPECIFIED."""

Truncated: TypeAlias = Annotated[float, "truncated"]
"""The type of a parameter whose fraction the model drops, although the deck gives it one."""

EXACT = 2**53
_NUMERIC_PREFIX = re.compile(r"\s*[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def truncated(value: float) -> float:
    """Drop the fraction, as decimal arithmetic would: 100 * 2.3 gives 230, not 229."""
    if value < 0.0:
        return 0.0 - truncated(-value)  # never -0.0
    if value < 1e14:
        return (value + 1e-9 + value * 1e-15) // 1.0
    if value <= 1.7976931348623157e308:  # the largest real
        return value // 1.0
    raise OverflowError(f"{value} has no whole part")


def whole(value: float) -> int:
    """Return a number without its fraction, as GPSS truncates it: `100 * 2.3` gives 230."""
    if type(value) is int:
        return value
    return native.integer(truncated(value))


def quotient(dividend: float, divisor: float) -> int:
    """Divide whole numbers as GPSS does, cutting the result toward zero."""
    dividend, divisor = whole(dividend), whole(divisor)
    size = abs(dividend) // abs(divisor)
    return size if (dividend < 0) == (divisor < 0) else -size


def remainder(dividend: float, modulus: float) -> int:
    """Return the remainder of GPSS's `@`, which has the sign of the dividend."""
    dividend, modulus = whole(dividend), whole(modulus)
    if modulus <= 0:
        raise Stop(f"the modulus of @ must be positive, not {modulus}")
    return dividend % modulus if dividend >= 0 else -(-dividend % modulus)


def power(base: float, exponent: float) -> float:
    """Raise to a power as GPSS's `^` does, with no complex results and no unbounded integers."""
    result = math.pow(base, exponent)
    exact = isinstance(base, int) and isinstance(exponent, int) and exponent >= 0
    return int(result) if exact and abs(result) < EXACT else result


def bounded(value: Value) -> Value:
    """Return a value fit to store: a huge integer turns real, and an overflow stops the run."""
    is_number = type(value) is int or type(value) is float  # quicker than a failing isinstance
    if not is_number and (value is None or isinstance(value, str)):
        return value
    if -9007199254740992.0 < native.real(value) < 9007199254740992.0:  # 2^53
        return value
    if not math.isfinite(value):
        raise Stop("arithmetic overflow: a result is too large for a real number")
    return float(value)


def number(value: Value) -> Value:
    """Return a value as a number. A string gives its numeric prefix, or 0."""
    if type(value) is int or not isinstance(value, str):
        return value
    prefix = _NUMERIC_PREFIX.match(value)
    if prefix is None:
        return 0
    real = bounded(float(prefix[0]))
    return int(real) if prefix[0].strip().lstrip("+-").isdigit() and abs(real) < EXACT else real


def ratio(total: float, count: float) -> float:
    """Divide `total` by `count`, but return 0 if `count` is 0, as every GPSS report does."""
    total, count = total * 1.0, count * 1.0  # reals in either build
    return total / count if count else 0.0


def probability(value: float) -> float:
    """Return the probability that TRANSFER's operand A means: from 1 it is per thousand."""
    is_fraction = value < 1 or (value == 1 and isinstance(value, float))
    return value if is_fraction else value / 1000


def as_time(time: float) -> float:
    """A time as a deck sees it: an integer if it is whole."""
    if -9007199254740992.0 < time < 9007199254740992.0:  # 2^53, as a real in either build
        count = native.small_integer(time)
        if count == time:
            return count
    return time
