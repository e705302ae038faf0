"""The figures that old reports print, and the one rule for "equal to the printed digits"."""

from __future__ import annotations

import re
from decimal import Decimal
from math import copysign, isfinite, trunc

from ..core import Row
from ..core.arithmetic import Value
from ..core.dialects import Dialect
from . import Results
from .figures import RowKey, judged_rows
from .layouts.listing import derived_figures, table_classes

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
"""A report may have decimal commas."""
_MOST_DECIMALS = 300  # beyond them a unit is no float


def value_of(text: str) -> float:
    return float(text.replace(",", "."))


def unit_of(text: str) -> float:
    """Of a printed number's last digit."""
    return 10.0 ** -_decimals(text)


def _decimals(text: str) -> int:
    exponent = int(Decimal(text.replace(",", ".")).as_tuple().exponent)
    return min(max(-exponent, -_MOST_DECIMALS), _MOST_DECIMALS)


def printed_rows(results: Results) -> dict[RowKey, Row]:
    """The judged rows, with the figures that reports derive from them."""
    rows = judged_rows(results)
    for (section, _), row in rows.items():
        row.update(derived_figures(section, row))
    for table in results.rows["tables"]:
        for index, entry in enumerate(table_classes(table), start=1):
            rows["classes", f"{table['name']} {index}"] = entry
    return rows


def printed_like(text: str, figure: str, value: Value, printer: Dialect) -> str:
    """`value` as the simulator that printed `text` would print it: `text` itself if they agree."""
    if value is None:
        return "_" if figure in ("low", "high") else "UNSPECIFIED"
    if isinstance(value, str):
        return text if text.split() == f'"{value}"'.split() else f'"{value}"'
    if not NUMBER.fullmatch(text) or not isfinite(value):
        return f"{value:.3f}"
    decimals = _decimals(text)
    if figure == "value" and not decimals and value != int(value):
        decimals = 3  # a stored value is printed without decimals only if it has none
    unit, excess = 10.0**-decimals, value - value_of(text)
    noise = 1e-13 * abs(value) + 1e-9 * unit
    agrees = abs(excess) <= unit / 2 + noise
    if decimals and (
        printer.cuts_off_figures or (printer.cuts_off_utilization and figure == "utilization")
    ):
        agrees = -noise <= (excess if value >= 0 else -excess) <= unit + noise
        value = trunc((value + copysign(noise, value)) / unit) * unit
    return text if agrees else f"{value:.{max(decimals, 0)}f}"
