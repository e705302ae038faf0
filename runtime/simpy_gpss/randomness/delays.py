"""The delays and counts that operands stand for."""

from __future__ import annotations

from math import inf
from typing import Any

from ..core import native
from ..core.arithmetic import truncated
from ..core.errors import Stop
from .streams import Stream

_WIDEST = 2.0**53


def count_of(value: float) -> int:
    """An operand that counts units or transactions."""
    if not -_WIDEST <= value <= _WIDEST:
        raise Stop(f"a count cannot be {value:g}; it must lie within ±2^53")
    count = native.small_integer(value)
    return count if count == value else native.small_integer(truncated(value))


def draw_delay(stream: Stream, whole_numbers: bool, mean: Any, spread: Any, closed: bool) -> float:
    """Operands A and B of GENERATE or ADVANCE. `closed` is for ADVANCE, which can reach its end."""
    delay = native.real(mean)
    if whole_numbers and type(mean) is not int:
        delay = truncated(delay)
    if spread is None:
        pass
    elif whole_numbers:
        count = spread if type(spread) is int and spread >= 0 else count_of(spread)
        if count > 0:
            delay += stream.generator.below(count + count + 1) - count
    else:
        generator, half = stream.generator, native.real(spread)
        fraction = generator.closed_fraction() if closed else generator.fraction()
        delay = delay - half + 2.0 * half * fraction
    if delay >= 0.0 and delay < inf:
        return delay
    if spread is not None and spread > mean:
        hint = "a decimal fraction takes a point, not a comma"
        raise Stop(f"negative delay: the spread {spread:g} exceeds the mean {mean:g} ({hint})")
    raise Stop(f"a delay cannot be {delay:g}; it must be finite and not negative")
