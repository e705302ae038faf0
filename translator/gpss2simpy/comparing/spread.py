"""Whether another seed could have given an old report's figures."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from simpy_gpss import Experiment
from simpy_gpss.experiments.outcome import student_t
from simpy_gpss.figures import Key

from .comparison import Comparison
from .old_report import NUMBER

CONFIDENCE = 0.99
"""For all the figures together."""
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
    summary = {Key(*row[:3]): row[3:6] for row in experiment.summary.itertuples(index=False)}
    judged = [(key, old) for key, old in _differing(comparison) if key in summary]
    found = []
    for key, old in judged:
        n, mean, std = summary[key]
        if key.figure in _COUNTS:
            std = max(std, 0.5)  # a rare event may not have come up in any replication
        elif not (mean or std):
            continue
        factor = student_t(1 - (1 - CONFIDENCE) / len(judged), n) * sqrt(1 + 1 / n)
        half = factor * std + 0.5 * 10.0 ** -len(old.partition(".")[2])
        low = mean - half if key.figure in ("mean", "value") else max(mean - half, 0)
        found.append(Spread(key, old, low, mean + half, abs(float(old) - mean) <= half))
    return found


def _differing(comparison: Comparison) -> Iterator[tuple[Key, str]]:
    for row in comparison.rows:
        for pair in row.differing if row.section not in ("switches", "cells") else ():
            if pair.figure in _COUNTS + _AVERAGES and NUMBER.fullmatch(pair.old):
                yield Key(row.section, row.source, pair.figure), pair.old.replace(",", ".")
