"""The table by which GPSS World samples a FUNCTION of RN."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from ..core.arithmetic import Value

Outcome = tuple[Value, float | None]
"""A y, and for a segment of a C function how far it rises."""


class AliasTable:
    """A draw picks a column, and keeps its own outcome or takes the other one."""

    __slots__ = ("columns", "mask", "size", "width")

    def __init__(self, edges: Sequence[float], outcomes: Sequence[Outcome]) -> None:
        """The probability of each outcome lies between neighbouring edges; the last ends at 1."""
        self.size = size = len(outcomes)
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
        bits = (size - 1).bit_length()
        self.mask, self.width = (1 << bits) - 1, (bits + 7) >> 3
        """The bits, and the bytes, that World's generator spends on a column."""
        self.columns: list[Any] = [
            (keep[column], outcomes[column], outcomes[alias[column]]) for column in range(size)
        ]
        self.columns += [(None, None, None)] * (self.mask + 1 - size)  # World draws again
