"""Probability distributions, by the methods that GPSS World uses."""

from __future__ import annotations

import math
from math import e, exp, log, log1p, pow, sqrt

from ..core.arithmetic import whole
from ..core.errors import Stop
from .generators import Generator

# When compiled, `math.log` and `math.sqrt` are C's: fast, but silent outside their domains.
# They serve the commonest draws, whose arguments are safe. The bare names stay Python's.

_SMALLEST = 1e-6  # stands in for a fraction of 0 under a logarithm
MOST_DRAWS = 10_000_000  # for one value
_POSITIVE = "scale and shape must be positive"
_TRIALS_RULE = f"the count must be 1 to {MOST_DRAWS:,}, and the probability between 0 and 1"
_MEAN_RULE = f"the mean must be positive, up to {MOST_DRAWS:,}"
_BETA_TRIES = 1_000_000
_POISSON_CHUNK = 700  # exp(-mean) underflows beyond about 745


def _require(holds: bool, distribution: str, rule: str) -> None:
    if not holds:
        raise Stop(f"bad argument of {distribution}: {rule}")


class Distributions:
    """What a stream can make of its generator's fractions."""

    def __init__(self, generator: Generator, spare_normals: list[float]) -> None:
        self.generator = generator
        self._spare_normals = spare_normals

    def _positive(self) -> float:
        return self.generator.fraction() or _SMALLEST

    def uniform(self, low: float, high: float) -> float:
        """Draw from the uniform distribution between `low` and `high`."""
        _require(low < high, "UNIFORM", "min must be below max")
        return low + (high - low) * self.generator.fraction()

    def exponential(self, locate: float, scale: float) -> float:
        """Draw from the exponential distribution with the mean `scale`, and add `locate`."""
        if scale <= 0:
            _require(False, "EXPONENTIAL", "the scale must be positive")
        return locate - scale * math.log(self.generator.fraction() or _SMALLEST)

    def normal(self, mean: float, deviation: float) -> float:
        """Draw from the normal distribution, by the polar method."""
        _require(deviation > 0, "NORMAL", "the standard deviation must be positive")
        if self._spare_normals:
            self.generator.tally.draws += 1
            return mean + deviation * self._spare_normals.pop()
        while True:
            first, second = 2 * self.generator.fraction() - 1, 2 * self.generator.fraction() - 1
            square = first * first + second * second
            if 0 < square < 1:
                factor = math.sqrt(-2 * math.log(square) / square)
                self._spare_normals.append(second * factor)
                return mean + deviation * first * factor

    def poisson(self, mean: float) -> int:
        """Draw a count from the Poisson distribution."""
        _require(0 < mean <= MOST_DRAWS, "POISSON", _MEAN_RULE)
        count = 0
        while mean > 0:
            floor = exp(-min(mean, _POISSON_CHUNK))
            product = self.generator.fraction()
            while product >= floor:
                count += 1
                product *= self.generator.fraction()
            mean -= _POISSON_CHUNK
        return count

    def gamma(self, locate: float, scale: float, shape: float) -> float:
        """Draw from the gamma distribution, and add `locate`."""
        _require(scale > 0 and shape > 0, "GAMMA", _POSITIVE)
        return locate + scale * self._standard_gamma(shape)

    def _standard_gamma(self, shape: float) -> float:
        if shape == 1:
            return -math.log(self._positive())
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
                value = pow(point, 1 / shape)
                accept = exp(-value)
            else:
                value = -log((bound - point) / shape)
                accept = value ** (shape - 1)
            if self.generator.fraction() <= accept:
                return value

    # No report confirms the methods below; they are the usual ones, mostly by inversion.

    def _beta(self, first: float, second: float) -> float:
        for _ in range(_BETA_TRIES):
            part = self._standard_gamma(first)
            total = part + self._standard_gamma(second)
            if total:  # with tiny shapes both parts can underflow
                return part / total
        raise Stop("bad argument of BETA: the shapes are too small")

    def beta(self, low: float, high: float, shape1: float, shape2: float) -> float:
        """Draw from the beta distribution, stretched from `low` to `high`."""
        _require(
            low < high and shape1 > 0 and shape2 > 0,
            "BETA",
            "min must be below max, and both shapes positive",
        )
        return low + (high - low) * self._beta(shape1, shape2)

    def binomial(self, trials: float, probability: float) -> int:
        """Draw the number of successes in so many trials."""
        _require(1 <= trials <= MOST_DRAWS and 0 < probability < 1, "BINOMIAL", _TRIALS_RULE)
        return sum(self.generator.fraction() < probability for _ in range(whole(trials)))

    def duniform(self, low: float, high: float) -> int:
        """Draw a whole number from `low` to `high` inclusive, as World's DUNIFORM does."""
        _require(whole(low) <= whole(high), "DUNIFORM", "min must not exceed max")
        return whole(low) + int((whole(high) - whole(low) + 1) * self.generator.fraction())

    def extvala(self, locate: float, scale: float) -> float:
        """Draw from the Gumbel distribution of the largest extreme value."""
        _require(scale > 0, "EXTVALA", _POSITIVE)
        return locate - scale * log(-log(self._positive()))

    def extvalb(self, locate: float, scale: float) -> float:
        """Draw from the Gumbel distribution of the smallest extreme value."""
        _require(scale > 0, "EXTVALB", _POSITIVE)
        return locate + scale * log(-log(self._positive()))

    def geometric(self, probability: float) -> int:
        """Draw the number of failures before the first success."""
        _require(0 < probability < 1, "GEOMETRIC", "the probability must lie between 0 and 1")
        return int(log(self._positive()) / log1p(-probability))

    def invgauss(self, locate: float, scale: float, shape: float) -> float:
        """Draw from the inverse Gaussian distribution, by Michael, Schucany and Haas's method."""
        _require(scale > 0 and shape > 0, "INVGAUSS", _POSITIVE)
        square = scale * self.normal(0, 1) ** 2 / (2 * shape)
        root = scale / (1 + square + sqrt(square * (2 + square)))
        return locate + (
            root if self.generator.fraction() <= scale / (scale + root) else scale**2 / root
        )

    def invweibull(self, locate: float, scale: float, shape: float) -> float:
        """Draw from the inverse Weibull distribution, as GPSS World's manual prints it.

        Its CDF is `exp(-(shape * (x - locate)) ** -scale)`.
        """
        _require(scale > 0 and shape > 0, "INVWEIBULL", _POSITIVE)
        return locate + pow(-log(self._positive()), -1 / scale) / shape

    def _standard_laplace(self) -> float:
        fraction = self._positive()
        return log(2 * fraction) if fraction < 0.5 else -log(2 * (1 - fraction))

    def _standard_logistic(self) -> float:
        fraction = self._positive()
        return log(fraction / (1 - fraction))

    def laplace(self, locate: float, scale: float) -> float:
        """Draw from the Laplace distribution around `locate`."""
        _require(scale > 0, "LAPLACE", _POSITIVE)
        return locate + scale * self._standard_laplace()

    def logistic(self, locate: float, scale: float) -> float:
        """Draw from the logistic distribution around `locate`."""
        _require(scale > 0, "LOGISTIC", _POSITIVE)
        return locate + scale * self._standard_logistic()

    def loglaplace(self, locate: float, scale: float, shape: float) -> float:
        """Draw from the log-Laplace distribution, and add `locate`."""
        _require(scale > 0 and shape > 0, "LOGLAPLACE", _POSITIVE)
        return locate + scale * exp(self._standard_laplace() / shape)

    def loglogis(self, locate: float, scale: float, shape: float) -> float:
        """Draw from the log-logistic distribution, and add `locate`."""
        _require(scale > 0 and shape > 0, "LOGLOGIS", _POSITIVE)
        return locate + scale * exp(self._standard_logistic() / shape)

    def lognormal(self, locate: float, mean: float, deviation: float) -> float:
        """Draw a number whose logarithm has this normal distribution, and add `locate`."""
        _require(deviation > 0, "LOGNORMAL", "the standard deviation must be positive")
        return locate + exp(self.normal(mean, deviation))

    def negbinom(self, successes: float, probability: float) -> int:
        """Draw the number of failures before so many successes."""
        _require(1 <= successes <= MOST_DRAWS and 0 < probability < 1, "NEGBINOM", _TRIALS_RULE)
        return sum(self.geometric(probability) for _ in range(whole(successes)))

    def pareto(self, least: float, exponent: float) -> float:
        """Draw from the Pareto distribution that begins at `least`."""
        _require(least > 0 and exponent > 0, "PARETO", "both arguments must be positive")
        return least * pow(self._positive(), -1 / exponent)

    def pearson5(self, locate: float, scale: float, shape: float) -> float:
        """Draw from Pearson's type V distribution, the inverse gamma, and add `locate`."""
        _require(scale > 0 and shape > 0, "PEARSON5", _POSITIVE)
        return locate + scale / self._standard_gamma(shape)

    def pearson6(self, locate: float, scale: float, shape1: float, shape2: float) -> float:
        """Draw from Pearson's type VI distribution, the beta prime, and add `locate`."""
        _require(scale > 0 and shape1 > 0 and shape2 > 0, "PEARSON6", _POSITIVE)
        return locate + scale * self._standard_gamma(shape1) / self._standard_gamma(shape2)

    def triangular(self, low: float, high: float, mode: float) -> float:
        """Draw from the triangular distribution, with GPSS World's order of arguments."""
        _require(
            low <= mode <= high and low < high, "TRIANGULAR", "the mode must lie from min to max"
        )
        fraction, width = self.generator.fraction(), high - low
        if fraction <= (mode - low) / width:
            return low + sqrt(fraction * width * (mode - low))
        return high - sqrt((1 - fraction) * width * (high - mode))

    def weibull(self, locate: float, scale: float, shape: float) -> float:
        """Draw from the Weibull distribution, and add `locate`."""
        _require(scale > 0 and shape > 0, "WEIBULL", _POSITIVE)
        return locate + scale * pow(-log(self._positive()), 1 / shape)

    def rvexpo(self, mean: float) -> float:
        """Draw from the exponential distribution, as GPSS/H's RVEXPO does."""
        _require(mean >= 0, "RVEXPO", "the mean cannot be negative")
        return -mean * math.log(1 - self.generator.fraction())

    def rvtri(self, low: float, mode: float, high: float) -> float:
        """Draw from the triangular distribution, with GPSS/H's order of arguments."""
        return self.triangular(low, high, mode)
