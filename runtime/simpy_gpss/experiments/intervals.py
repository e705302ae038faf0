"""The mean of a figure over runs, how sure it is, and how many runs are enough."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from math import ceil, inf, log, log1p, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic import Value
from ..results.figures import Key

LEAST_N = 20  # fewer runs too often look alike by chance
DEFAULT_MAX_N = 1000
_ROUNDING = 1e-12


class Interval(NamedTuple):
    n: int
    mean: float
    std: float
    low: float
    high: float


def interval(column: NDArray[np.float64], confidence: float) -> Interval:
    """Student's interval, over the values that are not NaN."""
    values = column[~np.isnan(column)]
    if not (n := len(values)):
        return Interval(0, nan, nan, nan, nan)
    mean, std = float(values.mean()), float(values.std(ddof=1)) if n > 1 else nan
    half = student_t(confidence, n) * std / sqrt(n)
    return Interval(n, mean, std, mean - half, mean + half)


@cache
def student_t(confidence: float, n: int) -> float:
    """The two-sided factor for a sample of n."""
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, (1 + confidence) / 2))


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
        return f"{self.key.dotted}{settings} {state}"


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
