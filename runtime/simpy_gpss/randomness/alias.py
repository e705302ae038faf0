"""The table by which GPSS World samples a FUNCTION of RN."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from ..core.arithmetic import Value

Outcome = tuple[Value, float | None]
"""A y, and for a segment of a C function how far it rises."""

Column = tuple[float, Outcome, Outcome]
"""A draw picks a column, and with this probability keeps its own outcome, or takes the other."""


def alias_columns(edges: Sequence[float], outcomes: Sequence[Outcome]) -> list[Column]:
    """The probability of each outcome lies between neighbouring edges; the last ends at 1."""
    size = len(outcomes)
    exact = [Decimal(str(edge)) for edge in edges[:-1]] + [Decimal(1)]
    keep = [size * float(right - left) for left, right in pairwise(exact)]
    alias = list(range(size))
    small = deque(column for column in alias if keep[column] < 1)
    large = deque(column for column in alias if keep[column] >= 1)
    while small and large:
        donor, column = large[0], small.popleft()
        alias[column] = donor
        keep[donor] -= 1 - keep[column]
        if keep[donor] < 1:
            small.appendleft(large.popleft())
    return [(keep[column], outcomes[column], outcomes[alias[column]]) for column in range(size)]
