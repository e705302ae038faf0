"""Sources of uniform random numbers: the vendors' own, and PCG64."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from math import erfc, exp, pi, sqrt

import numpy as np

from ..core.errors import ParameterError

MODULUS = 2**31 - 1
DEFAULT_SEED = 1961
FIRST_BLOCK, LAST_BLOCK = 64, 4096  # numbers drawn at a time; a deck may have many idle streams

# These are C constants when compiled, and so cannot be imported.
_MODULUS = MODULUS
_MINUTEMAN_MULTIPLIER = 397_204_094
_WOLVERINE_MULTIPLIER = 742_938_285
_WOLVERINE_ORIGIN = 266_301_881
_CELLS = 16  # of GPSS/H's test of uniformity; generators.pxd repeats the number
_MOST_CHOICES = 2**63 - 1
_BIT_LENGTHS = bytes([byte.bit_length() for byte in range(256)])

_CHOICES_RULE = "a draw needs from 1 to 2**63 - 1 choices"


def checked_seed(seed: int) -> int:
    if seed != int(seed) or seed < 0:
        raise ParameterError(f"the seed must be a whole number from 0, not {seed}")
    return int(seed)


class Tally:
    """Grows with every draw of one model, which shows whether an expression is random."""

    def __init__(self) -> None:
        self.draws = 0


class Generator:
    """A subclass gives `fraction`, and the other draws follow from it."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally

    def fraction(self) -> float:
        """A number from [0, 1)."""
        raise NotImplementedError

    def closed_fraction(self) -> float:
        """The fraction of an ADVANCE, which in World can be exactly 1."""
        return self.fraction()

    def below(self, count: int) -> int:
        """One of 0 … count - 1."""
        if count < 1 or count > _MOST_CHOICES:
            raise OverflowError(_CHOICES_RULE)
        return int(self.fraction() * count)

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability


class Pcg64(Generator):
    """An independent stream for each key."""

    def __init__(self, tally: Tally, seed: int, *key: int) -> None:
        super().__init__(tally)
        bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=key))
        self._unread = chain.from_iterable(_blocks(np.random.Generator(bits)))

    def fraction(self) -> float:
        self.tally.draws += 1
        return next(self._unread)


def _blocks(source: np.random.Generator) -> Iterator[list[float]]:
    size = FIRST_BLOCK
    while True:
        yield source.random(size).tolist()
        size = min(2 * size, LAST_BLOCK)


class Minuteman(Generator):
    """GPSS World's generator: a queue of bytes, of which each draw takes as many as it needs."""

    def __init__(self, tally: Tally, seed: int) -> None:
        super().__init__(tally)
        self._state = seed % MODULUS
        self._queue = 0  # the next byte is the lowest
        self._queued_bits = 0

    def fraction(self) -> float:
        return self._take(20, 1_000_000) / 1_000_000.0

    def closed_fraction(self) -> float:
        return self._take(20, 1_000_001) / 1_000_000.0

    def chance(self, probability: float) -> bool:
        """The probability is rounded to parts per thousand."""
        return self._take(10, 1000) + 1 <= 1000.0 * probability + 0.5

    def below(self, count: int) -> int:
        if count < 1 or count > _MOST_CHOICES:
            raise OverflowError(_CHOICES_RULE)
        bits, top = 0, count - 1
        while top > 255:
            bits += 8
            top >>= 8
        bits += _BIT_LENGTHS[top]
        if bits <= 24:
            return self._take(bits, count)
        while True:
            drawn = 0
            for place in range(0, bits, 24):
                drawn |= self._take(min(bits - place, 24), 1 << 24) << place
            if drawn < count:
                return drawn

    def _take(self, bits: int, bound: int) -> int:
        """The first number of so many bits, at most 24, that is below the bound."""
        self.tally.draws += 1
        spent = (bits + 7) & 24  # whole bytes
        while True:
            queue = self._queue
            if self._queued_bits < spent:
                self._state = state = self._state * _MINUTEMAN_MULTIPLIER % _MODULUS
                queue |= (state & 0xFFFFFF) << self._queued_bits
                self._queued_bits += 24 - spent
            else:
                self._queued_bits -= spent
            self._queue = queue >> spent
            drawn = queue & ((1 << bits) - 1)
            if drawn < bound:
                return drawn


class Wolverine(Generator):
    """GPSS/H's generator. All streams are stretches of one sequence."""

    def __init__(self, tally: Tally, position: int) -> None:
        """A negative position gives the antithetic numbers."""
        super().__init__(tally)
        self._initial = abs(position)
        leap = pow(_WOLVERINE_MULTIPLIER, self._initial, MODULUS)
        self._state = _WOLVERINE_ORIGIN * leap % MODULUS
        self._antithetic = position < 0
        self._cells = [0 for _ in range(_CELLS)]

    def fraction(self) -> float:
        self.tally.draws += 1
        self._state = state = self._state * _WOLVERINE_MULTIPLIER % _MODULUS
        fraction = 1.0 - state / _MODULUS if self._antithetic else state / _MODULUS
        cell = int(fraction * _CELLS)
        self._cells[cell] += 1
        return fraction

    def statistics(self) -> dict[str, object]:
        """A row of the listing's table of streams."""
        counts = np.array(self._cells)
        count = int(counts.sum())
        uniformity = None
        if count >= 5 * _CELLS:
            expected = count / _CELLS
            statistic = float(((counts - expected) ** 2).sum() / expected)
            uniformity = _chi_square_tail(statistic, _CELLS - 1)
        return {
            "antithetic": self._antithetic,
            "initial": self._initial,
            "count": count,
            "uniformity": uniformity,
        }


def _chi_square_tail(statistic: float, odd_freedom: int) -> float:
    """In closed form, because importing SciPy takes longer than most runs."""
    tail, term = erfc(sqrt(statistic / 2)), sqrt(2 * statistic / pi) * exp(-statistic / 2)
    for divisor in range(3, odd_freedom + 1, 2):
        tail += term
        term *= statistic / divisor
    return tail
