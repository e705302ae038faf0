"""Columns of text for standard output."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from simpy_gpss.core.strings import printable

_WIDEST = 40  # one long string must not widen every row


def aligned(rows: Sequence[Sequence[object]], names: int) -> Iterator[str]:
    """The first `names` columns go to the left, and the others to the right."""
    texts = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*texts, strict=True)]
    for row in texts:
        cells = zip(row, widths, strict=True)
        yield "  ".join(
            text.ljust(width) if index < names else text.rjust(width)
            for index, (text, width) in enumerate(cells)
        ).rstrip()


def figure(value: float) -> str:
    """Three decimals, as in a report, and more for a value that would vanish in them."""
    if math.isnan(value):
        return ""
    return f"{value:.3f}" if abs(value) >= 0.001 or abs(value) < 1e-12 else f"{value:.1e}"
