"""The delay that operands A and B of GENERATE or ADVANCE stand for."""

from __future__ import annotations

from math import inf

from ..core.arithmetic import whole
from ..core.errors import Stop
from ..randomness.streams import Stream


def draw_delay(
    stream: Stream, whole_numbers: bool, mean: float, spread: float | None, closed: bool = False
) -> float:
    """`closed` is for ADVANCE, whose range includes its upper end."""
    if whole_numbers:
        count = mean if type(mean) is int else whole(mean)
        if spread is not None and (half := spread if type(spread) is int else whole(spread)) > 0:
            count += stream.below(half + half + 1) - half
        if count >= 0:
            return count
        delay: float = count
    else:
        draw = stream.closed_fraction if closed else stream.fraction
        delay = mean if spread is None else mean - spread + 2 * spread * draw()
        if delay >= 0.0 and delay < inf:  # faster than a chain
            return delay
    if spread is not None and spread > mean:
        hint = "a decimal fraction takes a point, not a comma"
        raise Stop(f"negative delay: the spread {spread:g} exceeds the mean {mean:g} ({hint})")
    raise Stop(f"a delay cannot be {delay:g}")


def fixed_range(whole_numbers: bool, mean: object, spread: object) -> tuple[float, float]:
    """The least delay and the width of the range, where constants make every draw valid."""
    if isinstance(mean, int | float) and isinstance(spread, int | float):
        if whole_numbers and 1 <= spread <= mean < inf:
            return whole(mean) - whole(spread), 2 * whole(spread) + 1
        if not whole_numbers and 0 < spread <= mean < inf:
            return float(mean - spread), 2.0 * spread
    return 0, 0
