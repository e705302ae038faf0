"""The length of a warm-up, and how far counters have grown since its end."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from ..core.arithmetic import Value
from ..core.rows import Row
from ..results import Results

NO_TIMER = (
    "a warm-up cannot restart what ends this run: one termination does, and not from a constant"
    " timer; end it with one, such as GENERATE 480 and TERMINATE 1"
)


class WarmUp(NamedTuple):
    count: float = 0  # type: ignore[assignment]
    time: float = 0

    def as_periods(self, length: float, step: float) -> WarmUp:
        """The time in which a timer would use up the count."""
        return WarmUp(time=ceil(self.count / step) * length)


Advance = Callable[[WarmUp], None]
"""Runs a model to that count or that clock time."""


def with_growth(results: Results, warm: Results) -> Results:
    """Savevalues and matrices get `growth`: their values less those in `warm`."""

    def paired(section: str) -> list[tuple[Row, Row]]:
        before = {row["name"]: row for row in warm.rows[section]}
        return [(row, before.get(row["name"], {})) for row in results.rows[section]]

    savevalues = [
        {**row, "growth": _less(row["value"], old.get("value", 0))}
        for row, old in paired("savevalues")
    ]
    matrices = [
        {**row, "growth": _cell_growth(dict(row["cells"].items()), old)}
        for row, old in paired("matrices")
    ]
    return replace(results, rows=results.rows | {"savevalues": savevalues, "matrices": matrices})


def _cell_growth(cells: dict[tuple[int, ...], Value], old: Row) -> dict[tuple[int, ...], Value]:
    before = dict(old.get("cells", {}).items())
    return {at: _less(cells.get(at, 0), before.get(at, 0)) for at in sorted({*cells, *before})}


def _less(value: Value, before: Value) -> Value:
    """None for text."""
    is_number = isinstance(value, int | float) and isinstance(before, int | float)
    return value - before if is_number else None
