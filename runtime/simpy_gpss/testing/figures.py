"""A run's figures in the stored form, and whether one of them is still the same."""

from __future__ import annotations

import math
from decimal import Decimal, InvalidOperation

from ..core.arithmetic import Value
from ..results import Results
from ..results.figures import flat_rows
from .stored import Rows

_NOT_FIGURES = ("label", "verb", "line", "python_line")
_NOISE = 1e-9
_NOISE_OF_STD = 1e-6  # the root of a variance that is only noise


def rows_of(reports: list[Results]) -> Rows:
    return {
        (number, section, name): {
            figure: _storable(value) for figure, value in row.items() if figure not in _NOT_FIGURES
        }
        for number, results in enumerate(reports, start=1)
        for section, name, row in flat_rows(results)
        if not row.get("python_line")
    }


def _storable(value: Value) -> Value:
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return int(value) if isinstance(value, bool) else value


def is_as_stored(figure: str, old: Value, new: Value) -> bool:
    """Platforms differ in the last bits of `log` and `exp`."""
    if isinstance(old, int | float) and isinstance(new, int | float) and old != new:
        least = _NOISE_OF_STD if figure == "std" else _NOISE
        are_counts = isinstance(old, int) and isinstance(new, int)
        return not are_counts and math.isclose(old, new, rel_tol=_NOISE, abs_tol=least)
    return bool(old == new)


def is_as_printed(text: str, new: Value) -> bool:
    """Old simulators round some figures and cut off others."""
    if new is None:
        return text in ("_", "UNSPECIFIED")
    if isinstance(new, str):
        return text.split() == f'"{new}"'.split()
    try:
        old = Decimal(text.replace(",", "."))
    except InvalidOperation:
        return False
    if not old.is_finite():
        return False
    exponent = int(old.as_tuple().exponent)
    unit, noise = float(f"1e{exponent}"), _NOISE * abs(new)
    excess = new - float(old) if new >= 0 else float(old) - new
    return bool(-unit / 2 - noise <= excess <= (unit if exponent else unit / 2) + noise)
