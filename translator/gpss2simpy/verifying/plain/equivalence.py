"""Paired replications, until each difference is shown to lie within its margin, or one is not."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from math import inf, sqrt
from typing import NamedTuple

from simpy_gpss.experiments.intervals import student_t

from .length import Length
from .margins import Margins, Measure, measures
from .runs import ExactRunner, PlainRunner

CONFIDENCE = 0.95
BUDGET = 2_000_000
"""Block entries of the exact runs and steps of the plain ones, together."""
_FIRST_LOOK = 100_000
_SETTING_UP = 600  # what a pair costs besides its steps
_FEWEST, _MOST_AT_FIRST = 10, 100
_CLEAR = 0.999
_ROUNDING = 1 + 1e-9
_HOPELESS = 2  # times the margin, for the narrowest interval that the budget could give


class Estimate(NamedTuple):
    measure: Measure
    exact: float
    difference: float
    """The mean of plain less exact."""
    error: float
    """Its standard error."""
    margin: float

    def excess(self, factor: float) -> float:
        """The far end of its interval in margins; with a negative factor, the near end."""
        reach = abs(self.difference) + factor * self.error
        return reach / self.margin if self.margin else inf if reach > 0 else 0


class Evidence(NamedTuple):
    pairs: int
    factor: float
    """Standard errors in half an interval."""
    open_figures: list[Estimate]
    """Those that are not shown to lie within their margins, the worst first."""
    is_clear: bool = False
    """Whether one of them is shown to lie outside."""


@dataclass
class _Sums:
    exact: float = 0
    difference: float = 0
    squares: float = 0


def looks(cost: int) -> list[int]:
    """After how many pairs the intervals are looked at."""
    cost += _SETTING_UP
    most = max(BUDGET // cost, _FEWEST)
    found, pairs = [], min(max(_FIRST_LOOK // cost, _FEWEST), _MOST_AT_FIRST)
    while 1.5 * pairs <= most:
        found.append(pairs)
        pairs *= 2
    return [*found, most]


def replicate_pairs(
    exact: ExactRunner, plain: PlainRunner, length: Length, margins: Margins, cost: int
) -> Evidence:
    """`cost` is that of one pair. Raises RunFailed.

    The looks share the risk of error. The figures need not: all of them must pass.
    """
    plan = looks(cost)
    confidence = 1 - (1 - CONFIDENCE) / len(plan)
    sums: dict[Measure, _Sums] = defaultdict(_Sums)
    left = 2 * max(BUDGET, _FEWEST * cost)  # other seeds may give much longer runs
    evidence = None
    for seed in range(1, plan[-1] + 1):
        ours = exact.run(length.until, left, seed)
        if ours.tally.is_spent:
            break
        theirs = plain.run(length.until, ours.cost, seed)
        left -= ours.cost + theirs.cost
        _add(sums, measures(ours.figures), measures(theirs.figures))
        if seed in plan:
            evidence = _judge(sums, seed, confidence, margins)
            narrowing = evidence.factor * sqrt(seed / plan[-1])
            is_hopeless = any(
                each.error * narrowing > _HOPELESS * each.margin for each in evidence.open_figures
            )
            if not evidence.open_figures or evidence.is_clear or (is_hopeless and seed > plan[0]):
                break
    if evidence is None:
        raise exact.too_long()
    return evidence


def _add(
    sums: dict[Measure, _Sums], exact: dict[Measure, float], plain: dict[Measure, float]
) -> None:
    for measure in exact | plain:
        ours, theirs, total = exact.get(measure, 0), plain.get(measure, 0), sums[measure]
        total.exact += ours
        total.difference += theirs - ours
        total.squares += (theirs - ours) * (theirs - ours)


def _judge(sums: dict[Measure, _Sums], n: int, confidence: float, margins: Margins) -> Evidence:
    factor, sure = student_t(confidence, n), student_t(_CLEAR, n)
    estimates = []
    for measure, total in sums.items():
        exact, difference = total.exact / n, total.difference / n
        variance = max(total.squares - n * difference * difference, 0) / (n - 1)
        margin = margins.of(measure, exact)
        estimates.append(Estimate(measure, exact, difference, sqrt(variance / n), margin))
    # Written so that a NaN stays open.
    still_open = [each for each in estimates if not each.excess(factor) <= _ROUNDING]
    still_open.sort(key=lambda each: (-each.excess(-factor), -each.excess(factor)))
    return Evidence(n, factor, still_open, any(each.excess(-sure) > 1 for each in still_open))
