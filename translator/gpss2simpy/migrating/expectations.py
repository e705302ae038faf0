"""The figures that a module's tests hold it to."""

from __future__ import annotations

from simpy_gpss.testing import Case, Origin
from simpy_gpss.testing.figures import is_as_printed, rows_of
from simpy_gpss.testing.stored import Rows

from .findings import Conversion, Printed


def cases_for(conversion: Conversion, model: str) -> list[Case]:
    """For each count, the reports that the module reproduces and then all figures of the run."""
    reproduced = [evidence for evidence in conversion.evidence if evidence.is_identical]
    runs = {None: conversion.baseline} | {e.start: e.run for e in reproduced if e.start is not None}
    cases = []
    for start, reports in runs.items():
        if not reports:
            continue
        rows = rows_of(reports)
        for evidence in reproduced:
            if evidence.start == start and (real := _confirmed(evidence.printed, rows)):
                cases.append(Case(model, Origin.REAL_REPORT, start, real, evidence.report))
        cases.append(Case(model, Origin.BASELINE, start, rows))
    return cases


def _confirmed(printed: Printed, rows: Rows) -> Rows:
    """The printed figures that the module has too, or none if it misses one of them.

    A plain module has no blocks or transaction numbers, and may agree only statistically.
    """
    confirmed: Rows = {}
    for (index, section, name, figure), text in printed.items():
        key = (index + 1, section, name)
        if (value := rows.get(key, {}).get(figure)) is not None:
            if not is_as_printed(text, value):
                return {}
            confirmed.setdefault(key, {})[figure] = text
    return confirmed
