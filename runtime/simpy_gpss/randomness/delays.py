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
    if value == 1:
        return 1
    if not -_WIDEST <= value <= _WIDEST:
        raise Stop(f"a count cannot be {value:g}")
    return native.small_integer(truncated(value))


def draw_delay(stream: Stream, whole_numbers: bool, mean: Any, spread: Any, closed: bool) -> float:
    """Operands A and B of GENERATE or ADVANCE. `closed` is for ADVANCE, which can reach its end."""
    delay = native.real(mean) * 1.0  # a real in either build
    if whole_numbers and type(mean) is not int:
        delay = truncated(delay)
    if spread is not None:
        half = native.real(spread) * 1.0
        if not whole_numbers:
            generator = stream.generator
            fraction = generator.closed_fraction() if closed else generator.fraction()
            delay = delay - half + 2.0 * half * fraction
        elif half >= 1.0 or (half and truncated(half) > 0.0):
            count = spread if type(spread) is int else count_of(half)
            delay += stream.generator.below(count + count + 1) - count
    if delay >= 0.0 and delay < inf:
        return delay
    if spread is not None and spread > mean:
        hint = "a decimal fraction takes a point, not a comma"
        raise Stop(f"negative delay: the spread {spread:g} exceeds the mean {mean:g} ({hint})")
    raise Stop(f"a delay cannot be {delay:g}")
