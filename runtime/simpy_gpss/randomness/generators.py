# cython: overflowcheck=False
"""Sources of uniform random numbers: the vendors' own, and PCG64."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from math import erfc, exp, pi, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core import native
from ..core.errors import ParameterError

MODULUS = 2**31 - 1
DEFAULT_SEED = 1961
FIRST_BLOCK, LAST_BLOCK = 64, 4096  # numbers drawn at a time; a deck may have many idle streams

_MINUTEMAN_MULTIPLIER = 397_204_094
_WOLVERINE_MULTIPLIER = 742_938_285
_WOLVERINE_ORIGIN = 266_301_881
_CELLS = 16  # of GPSS/H's test of uniformity
_MOST_CHOICES = 2**63 - 1


def _check_choices(count: int) -> None:
    if count < 1 or count > _MOST_CHOICES:
        raise OverflowError("a draw needs from 1 to 2**63 - 1 choices")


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
        if count < 1 or count > 0xFFFFFF:  # a small bound is compared faster
            _check_choices(count)
        return native.small_integer(self.fraction() * count)

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability


class Blocked(Generator):
    """Reads fractions that NumPy has made a block at a time, which is fast in either build."""

    def __init__(self, tally: Tally, blocks: Iterator[NDArray[np.float64]]) -> None:
        Generator.__init__(self, tally)
        self._blocks = blocks
        self._block: Any = np.empty(0).data
        self._position = self._size = 0

    def fraction(self) -> float:
        self.tally.draws += 1
        position = self._position
        if position == self._size:
            self._block, position = next(self._blocks).data, 0
            self._size = len(self._block)
        self._position = position + 1
        return self._block[position]  # type: ignore[no-any-return]


def numpy_generator(seed: int, *key: int) -> np.random.Generator:
    """An independent one for each key."""
    return np.random.Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=key)))


def pcg64(tally: Tally, seed: int, *key: int) -> Generator:
    return Blocked(tally, map(numpy_generator(seed, *key).random, _block_sizes()))


def _block_sizes() -> Iterator[int]:
    size = FIRST_BLOCK
    while True:
        yield size
        size = min(2 * size, LAST_BLOCK)


@cache
def _powers(multiplier: int) -> NDArray[np.int64]:
    powers = np.array([multiplier], dtype=np.int64)
    while len(powers) < LAST_BLOCK:
        powers = np.concatenate([powers, powers * powers[-1] % MODULUS])
    return powers


def _lehmer_blocks(state: int, multiplier: int) -> Iterator[NDArray[np.int64]]:
    """The states that follow `state` in a multiplicative generator."""
    for size in _block_sizes():
        states = _powers(multiplier)[:size] * (state % MODULUS)
        for _ in range(2):  # the remainder by 2³¹ - 1, without dividing
            states = (states & MODULUS) + (states >> 31)
        state = int(states[-1])
        yield states


class Minuteman(Generator):
    """GPSS World's generator: a queue of bytes, of which each draw takes as many as it needs."""

    def __init__(self, tally: Tally, seed: int) -> None:
        Generator.__init__(self, tally)
        self._blocks = _lehmer_blocks(seed, _MINUTEMAN_MULTIPLIER)
        self._bytes = np.empty(0, np.uint8)
        self._words: Any = np.empty(0, np.uint32).data
        """The bytes that start at each position, the first being the lowest."""
        self._position = self._size = 0

    def fraction(self) -> float:
        return self._take(0xFFFFF, 3, 1_000_000) / 1_000_000.0

    def closed_fraction(self) -> float:
        return self._take(0xFFFFF, 3, 1_000_001) / 1_000_000.0

    def chance(self, probability: float) -> bool:
        """The probability is rounded to parts per thousand."""
        return self._take(0x3FF, 2, 1000) + 1 <= 1000.0 * probability + 0.5

    def below(self, count: int) -> int:
        bits = native.bit_length(count - 1)
        if count > 0 and bits <= 24:
            return self._take((1 << bits) - 1, (bits + 7) >> 3, count)
        _check_choices(count)
        while True:
            drawn = 0
            for place in range(0, bits, 24):
                part = min(bits - place, 24)
                drawn |= self._take((1 << part) - 1, (part + 7) >> 3, 1 << 24) << place
            if drawn < count:
                return drawn

    def _take(self, mask: int, width: int, bound: int) -> int:
        """The first number of so many bytes, at most 3, that is below the bound once it is masked."""
        self.tally.draws += 1
        while True:
            position = self._position
            if position >= self._size:
                self._refill()
                position = 0
            self._position = position + width
            drawn: int = self._words[position] & mask
            if drawn < bound:
                return drawn

    def _refill(self) -> None:
        fresh = next(self._blocks).astype("<u4").view(np.uint8).reshape(-1, 4).T
        left = self._bytes[self._position :]
        self._bytes = queue = np.empty(len(left) + 3 * fresh.shape[1], np.uint8)
        queue[: len(left)] = left
        for byte in range(3):
            queue[len(left) + byte :: 3] = fresh[byte]
        self._position, self._size = 0, len(queue) - 3
        self._words = np.ndarray(self._size, "<u4", queue, 0, (1,)).astype(np.uint32).data


class Wolverine(Blocked):
    """GPSS/H's generator. All streams are stretches of one sequence."""

    def __init__(self, tally: Tally, position: int) -> None:
        """A negative position gives the antithetic numbers."""
        self._initial = abs(position)
        self._antithetic = position < 0
        self._cells = np.zeros(_CELLS, np.int64)
        """How the blocks that are used up fell."""
        Blocked.__init__(self, tally, self._fractions())

    def _fractions(self) -> Iterator[NDArray[np.float64]]:
        state = _WOLVERINE_ORIGIN * pow(_WOLVERINE_MULTIPLIER, self._initial, MODULUS)
        for states in _lehmer_blocks(state, _WOLVERINE_MULTIPLIER):
            self._cells = self._counts()
            yield 1 - states / MODULUS if self._antithetic else states / MODULUS

    def _counts(self) -> NDArray[np.int64]:
        drawn = np.asarray(self._block)[: self._position]
        return self._cells + np.bincount((drawn * _CELLS).astype(int), minlength=_CELLS)

    def statistics(self) -> dict[str, object]:
        """A row of the listing's table of streams."""
        counts = self._counts()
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
