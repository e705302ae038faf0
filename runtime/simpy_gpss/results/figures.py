"""A run's figures one by one, for comparing, averaging and exporting them."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import combinations
from math import hypot, isclose, nan
from numbers import Integral, Real
from typing import TYPE_CHECKING, NamedTuple

from ..core import Row
from ..core.arithmetic import Value

if TYPE_CHECKING:
    from . import Results

_OCCUPANCY = ("entries", "max", "mean_content", "mean_time")
MEASURES = {
    "clock": ("time",),
    "blocks": ("entries",),
    "facilities": ("entries", "utilization", "mean_time"),
    "storages": ("utilization", *_OCCUPANCY),
    "queues": (*_OCCUPANCY, "zero_entries", "mean_nonzero_time"),
    "tables": ("count", "mean", "std"),
    "chains": _OCCUPANCY,
    "groups": ("size",),
    "numeric_groups": ("size",),
    "switches": ("value",),
    "savevalues": ("value", "growth"),
    "cells": ("value", "growth"),
}
"""The figures that describe a run as a whole, unlike an owner's number or a chain of events."""
_CASES: dict[str, Callable[[Row], float]] = {
    "mean_time": lambda row: row["entries"],
    "mean_nonzero_time": lambda row: row["entries"] - row["zero_entries"],
    "mean": lambda row: row["count"],
    "std": lambda row: row["count"] > 1,
}
"""For each average, whether there is anything that it is taken over."""
_PLACES_IN_SOURCE = ("label", "verb", "line", "python_line")
_OF_THE_CLOCK = ("mean_time", "mean_nonzero_time", "mean", "std", "value")
_TOLERANCE, _NOISE = 1e-9, 1e-12

RowKey = tuple[str, str]
"""Section and name."""


class Key(NamedTuple):
    section: str
    name: str
    figure: str

    @property
    def dotted(self) -> str:
        return ".".join(filter(None, self))

    def matches(self, pattern: str) -> bool:
        """A pattern gives one, two or all of section, name and figure, in that order."""
        parts, wanted = [part.lower() for part in self if part], pattern.lower()
        spellings = (".".join(some) for size in (1, 2, 3) for some in combinations(parts, size))
        return any(text == wanted or fnmatchcase(text, wanted) for text in spellings)


def flat_rows(results: Results) -> Iterator[tuple[str, str, Row]]:
    """Section, name and figures of each row. Classes, cells and parameters are rows too."""
    yield "clock", "", {"start_time": results.start_time, "time": results.clock}
    for section, rows in results.rows.items():
        for row in rows if section != "functions" else ():
            name = str(row["name"] if "name" in row else row["number"])
            yield section, name, {k: v for k, v in row.items() if _is_figure(k, v)}
            for index, entry in enumerate(row.get("classes", ()), start=1):
                yield "classes", f"{name} {index}", entry
            for subscripts, figures in _cells(row):
                yield "cells", cell_name(name, subscripts), figures
            for parameter, value in row.get("parameters", {}).items():
                yield "parameters", f"{name} {parameter}", {"value": value}


def judged_rows(results: Results) -> dict[RowKey, Row]:
    """What a run is held to by a report or another run. Blocks added in Python are left out."""
    return {
        (section, name): {k: v for k, v in row.items() if k not in _PLACES_IN_SOURCE}
        for section, name, row in flat_rows(results)
        if not row.get("python_line")
    }


def is_same(figure: str, one: Row, other: Row, clock: float) -> bool:
    """Whether two runs agree in a figure: exactly in a count, and else to nine digits.

    Platforms differ in the last bits of `log`, and `uniform(8, 16)` in those of 12 ± 4.
    """
    a, b = one.get(figure), other.get(figure)
    if a == b:
        return True
    if {type(a), type(b)} == {int} or not (
        isinstance(a, int | float) and isinstance(b, int | float)
    ):
        return False
    mean = one.get("mean") if figure == "std" else None
    if isinstance(mean, int | float) and isclose(hypot(a, mean), hypot(b, mean), rel_tol=_NOISE):
        return True  # the root of a rounding error, where all entries are alike
    # A time is a difference of clocks, and has their rounding error even where it is 0.
    noise = _NOISE * (clock if figure in _OF_THE_CLOCK else 1)
    return isclose(a, b, rel_tol=_TOLERANCE, abs_tol=noise)


def _cells(row: Row) -> Iterator[tuple[tuple[int, ...], Row]]:
    cells = row.get("cells", {})
    if "growth" not in row or "cells" not in row:
        return ((at, {"value": value}) for at, value in cells.items())
    values = dict(cells.items())
    return ((at, {"value": values.get(at, 0), "growth": by}) for at, by in row["growth"].items())


def _is_figure(key: str, value: Value) -> bool:
    return key not in ("name", "number") and not isinstance(value, list | tuple | Mapping)


def as_figure(value: object) -> Value:
    """A parameter's value, which may be any object, as a copy that later changes do not reach."""
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return reprlib.repr(value)


def cell_name(matrix: str, subscripts: tuple[int, ...]) -> str:
    return f"{matrix}({','.join(map(str, subscripts))})"


def measures(results: Results) -> dict[Key, float]:
    """NaN stands for text, and for an average over nothing, which a report prints as 0."""
    return {
        Key(section, name, figure): row[figure] if _is_number(figure, row) else nan
        for section, name, row in flat_rows(results)
        for figure in MEASURES.get(section, ())
        if figure in row
    }


def _is_number(figure: str, row: Row) -> bool:
    return bool(_CASES.get(figure, lambda _: True)(row)) and isinstance(row[figure], int | float)


def unused(figure: str) -> float:
    """A figure of an entity that a run has never used."""
    return nan if figure in _CASES else 0
