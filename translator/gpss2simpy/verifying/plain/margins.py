"""Which figures are totals and averages, and by how much each may differ."""

from __future__ import annotations

from typing import NamedTuple

from ...checking.program import Program
from .figures import Figures, ReportRow
from .runs import ExactOutcome

SHARE = 0.05
_COUNT, _UTILIZATION, _CONTENT = 1, 0.01, 0.02
_OCCUPANCY = ("entries", "mean_content", "mean_time")
_JUDGED = {
    "clock": ("time",),
    "facilities": ("entries", "utilization", "mean_time"),
    "storages": ("utilization", *_OCCUPANCY),
    "queues": (*_OCCUPANCY, "zero_entries", "mean_nonzero_time"),
    "chains": _OCCUPANCY,
    "tables": ("count", "mean"),
    # Any stored value may be the result that the deck is run for.
    "savevalues": ("value",),
    "cells": ("value",),
}


class Measure(NamedTuple):
    place: ReportRow
    figure: str


def measures(figures: Figures) -> dict[Measure, float]:
    """What is absent counts as 0, as a report prints it. A text counts 1 where it comes up."""
    found = {}
    for place, row in figures.items():
        for figure in row if place.section == "printed" else _JUDGED.get(place.section, ()):
            if isinstance(value := row[figure], int | float):
                found[Measure(place, figure)] = float(value)
            else:
                found[Measure(place, f"{figure} is {value!r}")] = 1.0
    return found


class Margins:
    """None depends on the unit of time, and none can hide a tenth of a service time."""

    def __init__(self, program: Program, pilot: ExactOutcome) -> None:
        tally = pilot.tally
        held = [
            row["mean_time"]
            for place, row in pilot.figures.items()
            if place.section in ("facilities", "storages") and row["mean_time"] > 1e-9 * tally.clock
        ]
        between_arrivals = tally.clock / max(tally.arrivals, 1)
        self._wait = SHARE * min([*tally.mean_delays(), *held], default=between_arrivals)
        self._qtables = {str(c.key) for c in program.commands if c.name == "QTABLE"}
        self._counters = _counters(program)

    def of(self, measure: Measure, exact_mean: float) -> float:
        return max(SHARE * abs(exact_mean), self._absolute(measure))

    def _absolute(self, measure: Measure) -> float:
        _, section, name = measure.place
        match section, measure.figure:
            case _, "entries" | "zero_entries" | "count":
                return _COUNT
            case _, "utilization":
                return _UTILIZATION
            case _, "mean_content":
                return _CONTENT
            case "queues" | "chains", "mean_time" | "mean_nonzero_time":
                return self._wait
            case "tables", "mean" if name in self._qtables:
                return self._wait
            case "savevalues", "value" if name in self._counters:
                return _COUNT
        return 0

    def __str__(self) -> str:
        return (
            f"{SHARE:.0%}, or within {_COUNT} for a count, {_UTILIZATION} for a utilization, "
            f"{_CONTENT} for a mean content and {self._wait:.3g} for a waiting time"
        )


def _counters(program: Program) -> set[str]:
    """The savevalues that blocks only count up or down by one."""
    counts: dict[str, bool] = {}
    for block in program.blocks:
        if block.name == "SAVEVALUE":
            name = str(program.key(block["savevalue"]))
            by_one = bool(block.sign) and program.constant(block["value"]) == 1
            counts[name] = counts.get(name, True) and by_one
    return {name for name, is_counter in counts.items() if is_counter}
