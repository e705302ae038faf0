"""Whether another seed could have given an old report's figures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import exp, isnan, log, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from simpy_gpss import Experiment
from simpy_gpss.experiments.intervals import student_t
from simpy_gpss.results.figures import Key, unused
from simpy_gpss.results.printed import NUMBER, unit_of

from .comparison import Comparison

FEWEST_REPLICATIONS = 3
CONFIDENCE = 0.99
"""The confidence level, for all the figures together."""
_COUNTS = ("entries", "zero_entries", "count")
# Maxima and the state at the end are too far from normal for a t interval to hold them.
_AVERAGES = ("time", "utilization", "mean_time", "mean_content", "mean", "std", "value")


class Spread(NamedTuple):
    key: Key
    old: str
    low: float
    high: float
    within: bool


def is_random(experiment: Experiment) -> bool:
    summary = experiment.summary
    return bool((summary["std"] > 1e-9 * summary["mean"].abs()).any())


def spreads(comparison: Comparison, experiment: Experiment) -> list[Spread]:
    """For each total and average that differs, the range in which one more run would fall."""
    samples: dict[Key, list[float]] = defaultdict(list)
    for *_, section, name, figure, value in experiment.runs.itertuples(index=False):
        if not isnan(value):
            samples[Key(section, name, figure)].append(value)
    judged = [
        (key, old)
        for key, old in _differing(comparison)
        if len(samples[key]) >= FEWEST_REPLICATIONS
        and (key.figure in _COUNTS or any(samples[key]))
        and (float(old) or not isnan(unused(key.figure)))  # an average over nothing prints as 0
    ]
    found = []
    for key, old in judged:
        low, high = _range(key, samples[key], 1 - (1 - CONFIDENCE) / len(judged))
        rounding = unit_of(old) / 2
        found.append(Spread(key, old, low, high, low - rounding <= float(old) <= high + rounding))
    return found


def _range(key: Key, values: list[float], confidence: float) -> tuple[float, float]:
    """Student's prediction interval."""
    factor = student_t(confidence, len(values)) * sqrt(1 + 1 / len(values))
    least_std = 0.5 if key.figure in _COUNTS else 0  # for an event too rare to have come up
    mean, half = fmean(values), factor * max(stdev(values), least_std)
    low, high = mean - half, mean + half
    if min(values) > 0 and key.figure not in _COUNTS:  # waits have a long upper tail
        logs = [log(value) for value in values]
        high = max(high, min(exp(min(fmean(logs) + factor * stdev(logs), 700)), high + 2 * half))
    return low if key.figure in ("mean", "value") else max(low, 0), high


def _differing(comparison: Comparison) -> Iterator[tuple[Key, str]]:
    for row in comparison.rows:
        for pair in row.differing if row.section not in ("switches", "cells") else ():
            if pair.figure in _COUNTS + _AVERAGES and NUMBER.fullmatch(pair.old):
                yield Key(row.section, row.source, pair.figure), pair.old.replace(",", ".")
