"""Analysis of variance of a result matrix."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic import number
from ..core.errors import Stop, needed_for

with needed_for("ANOVA", "scipy"):
    from scipy import stats

_MAX_DESIGN = 20_000_000  # observations times columns


@dataclass
class Anova:
    """Sums of squares are sequential, so designs may be incomplete, as a Latin square is."""

    levels: NDArray[np.int64]
    values: NDArray[np.float64]
    factors: list[int]
    terms: list[tuple[str, float, int]]
    """Name, sum of squares and degrees of freedom."""
    residuals: NDArray[np.float64]
    freedom: int

    @property
    def standard_error(self) -> float:
        return sqrt(self.residuals @ self.residuals / self.freedom) if self.freedom else 0.0

    def lines(self) -> Iterator[str]:
        variance = self.standard_error**2
        yield "ANOVA"
        yield f"{'Source':<8}{'Sum of squares':>16}{'Freedom':>9}{'Mean square':>14}{'F':>12}{'F at 5%':>10}"
        for name, squares, freedom in self.terms:
            row = f"{name:<8}{squares:16.3f}{freedom:9}{squares / freedom:14.3f}"
            if variance:
                critical = stats.f.isf(0.05, freedom, self.freedom)
                row += f"{squares / freedom / variance:12.3f}{critical:10.2f}"
            yield row
        yield f"{'Error':<8}{variance * self.freedom:16.3f}{self.freedom:9}{variance:14.3f}"
        yield f"{'Total':<8}{self.values.var() * len(self.values):16.3f}{len(self.values) - 1:9}"
        yield f"{'Levels':<16}{'Count':>6}{'Mean':>12}{'Minimum':>12}{'Maximum':>12}  95% interval"
        treatments, which = np.unique(self.levels[:, self.factors], axis=0, return_inverse=True)
        quantile = stats.t.isf(0.025, self.freedom) if self.freedom else 0
        for index, treatment in enumerate(treatments):
            cell = self.values[which.ravel() == index]
            mean, half = cell.mean(), quantile * self.standard_error / sqrt(len(cell))
            yield (
                f"{' '.join(map(str, treatment)):<16}{len(cell):6}{mean:12.3f}{cell.min():12.3f}"
                f"{cell.max():12.3f}  {mean - half:.3f} to {mean + half:.3f}"
            )


def analyze(matrix: Any, replicate_dimension: int, interactions: int) -> Anova:
    if not 0 <= replicate_dimension <= len(matrix.shape) or not 1 <= interactions <= 3:
        raise Stop(f"ANOVA takes a dimension of {matrix} or 0, and an interaction limit of 1 to 3")
    cells = dict(matrix.cells(but=None))
    if len(cells) < 2:
        raise Stop(
            f"{matrix} has too few results for ANOVA; it needs at least 2 cells that are not"
            " UNSPECIFIED"
        )
    levels, values = np.array(list(cells)), np.array([float(number(v)) for v in cells.values()])
    factors = [d for d in range(len(matrix.shape)) if d + 1 != replicate_dimension]
    design, rank, residuals = np.ones((len(values), 1)), 1, values - values.mean()
    terms = []
    for term in (c for size in range(1, interactions + 1) for c in combinations(factors, size)):
        which = np.unique(levels[:, term], axis=0, return_inverse=True)[1].ravel()
        if len(values) * (design.shape[1] + which.max()) > _MAX_DESIGN:
            raise Stop(
                f"{matrix} has too many results for ANOVA; lower the interaction limit, or use"
                " fewer levels"
            )
        design = np.hstack([design, which[:, None] == np.arange(which.max() + 1)])
        weights, _, new_rank, _ = np.linalg.lstsq(design, values, rcond=None)
        left = values - design @ weights
        if new_rank > rank:
            name = "".join("ABCDEF"[factors.index(factor)] for factor in term)
            terms.append(
                (name, max(float(residuals @ residuals - left @ left), 0), int(new_rank) - rank)
            )
        rank, residuals = int(new_rank), left
    return Anova(levels, values, factors, terms, residuals, len(values) - rank)
