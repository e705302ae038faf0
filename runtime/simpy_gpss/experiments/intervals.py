"""The mean of a figure over runs, and how sure it is."""

from __future__ import annotations

from functools import cache
from math import nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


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
