"""Probability distributions, by the methods that GPSS World uses."""

from __future__ import annotations

from collections.abc import Callable
from math import e, exp, log, sqrt

from ..errors import Stop

SMALLEST = 1e-6  # stands in for a fraction of 0 under a logarithm
_POISSON_CHUNK = 700  # exp(-mean) underflows beyond about 745


def require(holds: bool, distribution: str, rule: str) -> None:
    if not holds:
        raise Stop(f"bad argument of {distribution}: {rule}")


class Distributions:
    fraction: Callable[[], float]
    below: Callable[[int], int]
    _normals: list[float]

    def _positive(self) -> float:
        return self.fraction() or SMALLEST

    def uniform(self, low: float, high: float) -> float:
        require(low < high, "UNIFORM", "min must be below max")
        return low + (high - low) * self.fraction()

    def exponential(self, locate: float, scale: float) -> float:
        if scale <= 0:
            require(False, "EXPONENTIAL", "the scale must be positive")
        return locate - scale * log(self.fraction() or SMALLEST)

    def normal(self, mean: float, deviation: float) -> float:
        """The polar method, which yields two values at a time."""
        require(deviation > 0, "NORMAL", "the standard deviation must be positive")
        if self._normals:
            return mean + deviation * self._normals.pop()
        while True:
            first, second = 2 * self.fraction() - 1, 2 * self.fraction() - 1
            square = first * first + second * second
            if 0 < square < 1:
                factor = sqrt(-2 * log(square) / square)
                self._normals.append(second * factor)
                return mean + deviation * first * factor

    def poisson(self, mean: float) -> int:
        require(0 < mean <= 1e7, "POISSON", "the mean must be above 0 and at most 10,000,000")
        count = 0
        while mean > 0:
            floor = exp(-min(mean, _POISSON_CHUNK))
            product = self.fraction()
            while product >= floor:
                count += 1
                product *= self.fraction()
            mean -= _POISSON_CHUNK
        return count

    def gamma(self, locate: float, scale: float, shape: float) -> float:
        require(scale > 0 and shape > 0, "GAMMA", "scale and shape must be positive")
        return locate + scale * self._standard_gamma(shape)

    def _standard_gamma(self, shape: float) -> float:
        if shape == 1:
            return -log(self._positive())
        return self._cheng(shape) if shape > 1 else self._ahrens_dieter(shape)

    def _cheng(self, shape: float) -> float:
        """Cheng's method GB."""
        spread = 1 / sqrt(2 * shape - 1)
        while True:
            first, second = self._positive(), self._positive()
            logit = spread * log(first / (1 - first))
            value = shape * exp(logit)
            product = first * first * second
            score = shape - log(4) + (shape + 1 / spread) * logit - value
            if score + 1 + log(4.5) - 4.5 * product >= 0 or score >= log(product):
                return value

    def _ahrens_dieter(self, shape: float) -> float:
        """Ahrens and Dieter's method GS."""
        bound = (e + shape) / e
        while True:
            point = bound * self._positive()
            if point <= 1:
                value: float = point ** (1 / shape)
                accept = exp(-value)
            else:
                value = -log((bound - point) / shape)
                accept = value ** (shape - 1)
            if self.fraction() <= accept:
                return value
