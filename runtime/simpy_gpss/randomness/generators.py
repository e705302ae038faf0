"""Sources of uniform random numbers: the vendors' own, and PCG64."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import chain
from math import erfc, exp, floor, pi, sqrt
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.errors import ParameterError
from .alias import AliasTable

MODULUS = 2**31 - 1
FIRST_BLOCK, LAST_BLOCK = 64, 4096  # numbers drawn at a time; a deck may have many idle streams
DEFAULT_SEED = 1961


def checked_seed(seed: int) -> int:
    if seed != int(seed) or seed < 0:
        raise ParameterError(f"the seed must be a whole number from 0, not {seed}")
    return int(seed)


@cache
def _powers(multiplier: int) -> NDArray[np.int64]:
    powers = np.array([multiplier], dtype=np.int64)
    while len(powers) < LAST_BLOCK:
        powers = np.concatenate([powers, powers * powers[-1] % MODULUS])
    return powers


def _block_sizes() -> Iterator[int]:
    size = FIRST_BLOCK
    while True:
        yield size
        size = min(2 * size, LAST_BLOCK)


def lehmer_blocks(state: int, multiplier: int) -> Iterator[NDArray[np.int64]]:
    """The states that follow `state` in a multiplicative generator, a block at a time."""
    for size in _block_sizes():
        states = _powers(multiplier)[:size] * (state % MODULUS)
        for _ in range(2):  # the remainder by 2³¹ - 1, without dividing
            states = (states & MODULUS) + (states >> 31)
        state = int(states[-1])
        yield states


class Generator:
    __slots__ = ("fractions",)
    fractions: Iterator[float]
    """Numbers from [0, 1)."""

    def below(self, count: int) -> int:
        """One of 0 … count - 1."""
        return floor(next(self.fractions) * count)

    def closed_fraction(self) -> float:
        """The fraction of an ADVANCE, which in World can be exactly 1."""
        return next(self.fractions)

    def chance(self, probability: float) -> bool:
        return next(self.fractions) < probability

    def from_alias(self, table: AliasTable) -> Any:
        threshold = next(self.fractions)
        keep, own, other = table.columns[self.below(table.size)]
        y, rise = own if threshold <= keep else other
        return y if rise is None else y + next(self.fractions) * rise


class Pcg64(Generator):
    """An independent stream for each key."""

    def __init__(self, *key: int) -> None:
        random = np.random.default_rng(np.random.SeedSequence(key[0], spawn_key=key[1:]))
        blocks = (random.random(size).tolist() for size in _block_sizes())
        self.fractions = chain.from_iterable(blocks)


class Minuteman(Generator):
    """GPSS World's generator: a queue of bytes, of which each draw takes as many as it needs."""

    __slots__ = ("_blocks", "_bytes", "_fractions_at", "_position", "_words")
    MULTIPLIER = 397_204_094

    def __init__(self, seed: int) -> None:
        self._blocks = lehmer_blocks(seed, self.MULTIPLIER)
        self._bytes = np.empty(0, dtype=np.int32)
        self._words = memoryview(b"")  # the three bytes that start at each position
        self._fractions_at: memoryview[Any] = memoryview(b"")  # 20 of their bits, in millionths
        self._position = 0
        self.fractions = self._fractions()

    def _refill(self) -> None:
        fresh = next(self._blocks).astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
        self._bytes = queue = np.concatenate([self._bytes[self._position :], fresh.ravel()])
        words = queue[:-2] | queue[1:-1] << 8 | queue[2:] << 16
        self._words, self._fractions_at = words.data, ((words & 0xFFFFF) / 1_000_000).data
        self._position = 0

    def _take(self, bits: int) -> int:
        if bits > 24:
            return self._take(24) | self._take(bits - 24) << 24
        try:
            word = self._words[self._position]
        except IndexError:
            self._refill()
            word = self._words[0]
        self._position += (bits + 7) >> 3
        return word & ((1 << bits) - 1)

    def below(self, count: int) -> int:
        bits = (count - 1).bit_length()
        while (drawn := self._take(bits)) >= count:
            pass
        return drawn

    def _fractions(self) -> Iterator[float]:
        """below(1_000_000) in millionths, spelled out because nearly every draw is this one."""
        while True:
            position = self._position
            try:
                fraction = self._fractions_at[position]
            except IndexError:
                self._refill()
                continue
            self._position = position + 3
            if fraction < 1.0:
                yield fraction

    def closed_fraction(self) -> float:
        return self.below(1_000_001) / 1_000_000

    def chance(self, probability: float) -> bool:
        return self.below(1000) < floor(1000.0 * probability + 0.5)

    def from_alias(self, table: AliasTable) -> Any:
        """The same draws as in the base class, read in one go."""
        position, fractions = self._position, self._fractions_at
        try:
            threshold = fractions[position]
            while threshold >= 1.0:
                position += 3
                threshold = fractions[position]
            position += 3
            keep, own, other = table.columns[self._words[position] & table.mask]
            position += table.width
            while keep is None:
                keep, own, other = table.columns[self._words[position] & table.mask]
                position += table.width
            y, rise = own if threshold <= keep else other
            if rise is not None:
                while (fraction := fractions[position]) >= 1.0:
                    position += 3
                position += 3
                y += fraction * rise
        except IndexError:
            self._refill()
            return self.from_alias(table)
        self._position = position
        return y


class Wolverine(Generator):
    """GPSS/H's generator. All streams are stretches of one sequence."""

    MULTIPLIER = 742_938_285
    ORIGIN = 266_301_881
    SPACING = 100_000
    CELLS = 16
    FEWEST_FOR_TEST = 5 * CELLS

    def __init__(self, position: int) -> None:
        self.initial, self.antithetic = abs(position), position < 0
        self._cells = np.zeros(self.CELLS, dtype=np.int64)
        self._block = np.empty(0)
        self._unread: Iterator[float] = iter(())
        self.fractions = chain.from_iterable(self._blocks())

    def _blocks(self) -> Iterator[Iterator[float]]:
        state = self.ORIGIN * pow(self.MULTIPLIER, self.initial, MODULUS)
        for states in lehmer_blocks(state, self.MULTIPLIER):
            self._cells = self._counts()
            self._block = 1 - states / MODULUS if self.antithetic else states / MODULUS
            self._unread = iter(self._block.tolist())
            yield self._unread

    def _counts(self) -> NDArray[np.int64]:
        drawn = self._block[: len(self._block) - length_hint(self._unread)]
        return self._cells + np.bincount((drawn * self.CELLS).astype(int), minlength=self.CELLS)

    def statistics(self) -> dict[str, object]:
        counts = self._counts()
        count = int(counts.sum())
        uniformity = None
        if count >= self.FEWEST_FOR_TEST:
            expected = count / self.CELLS
            uniformity = _chi_square_tail(
                float(((counts - expected) ** 2).sum() / expected), self.CELLS - 1
            )
        return {
            "antithetic": self.antithetic,
            "initial": self.initial,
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
