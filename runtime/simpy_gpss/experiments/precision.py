"""How many replications are enough."""

from __future__ import annotations

from collections.abc import Iterable
from math import ceil, inf, log, log1p
from typing import NamedTuple

from ..core.arithmetic import Value
from ..results.figures import Key
from .choice import dotted
from .intervals import Interval

LEAST_N = 20  # fewer runs too often look alike by chance
DEFAULT_MAX_N = 1000
_ROUNDING = 1e-12


class Shortfall(NamedTuple):
    """A figure whose interval is not yet narrow enough. `parameters` are those that were varied."""

    parameters: dict[str, Value]
    key: Key
    interval: Interval

    def __str__(self) -> str:
        n, mean, _, _, high = self.interval
        settings = "".join(f", {name}={value}" for name, value in self.parameters.items())
        if n < LEAST_N:
            state = f"has a value in only {n} runs, and {LEAST_N} are the least"
        elif _all_agree(self.interval):
            state = f"is {mean:.4g} in all {n} runs, which are too few to rule out other values"
        else:
            state = f"is {mean:.4g} +- {high - mean:.2g}"
        return f"{dotted(self.key)}{settings} {state}"


def runs_needed(found: Interval, precision: float, confidence: float) -> float:
    """An estimate, which is at most `found.n` exactly if the interval is narrow enough."""
    if found.n < 2:
        return inf
    if _all_agree(found):
        # Enough to have met an outcome whose chance is `precision`.
        return max(LEAST_N, log(1 - confidence) / log1p(-precision))
    if not (allowed := precision * abs(found.mean)):
        return inf
    excess = (found.high - found.mean) / allowed
    return max(LEAST_N, found.n * excess * excess)


def _all_agree(found: Interval) -> bool:
    return found.std <= _ROUNDING * abs(found.mean)


def next_n(n: int, short: Iterable[Shortfall], precision: float, confidence: float) -> int:
    """At most twice n, since early estimates are rough.

    At least a tenth more, since each look is a chance to stop on a spread that is too small.
    """
    growth = max(
        runs_needed(each.interval, precision, confidence) / max(each.interval.n, 1)
        for each in short
    )
    return ceil(n * min(max(growth, 1.1), 2))
