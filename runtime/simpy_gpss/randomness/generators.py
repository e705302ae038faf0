"""Sources of uniform random numbers: the vendors' own, and PCG64."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

MODULUS = 2**31 - 1
FIRST_BLOCK, LAST_BLOCK = 64, 4096  # numbers drawn at a time; a deck may have many idle streams
DEFAULT_SEED = 1961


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
        states = _powers(multiplier)[:size] * (state % MODULUS) % MODULUS
        state = int(states[-1])
        yield states


class Generator:
    fraction: Callable[[], float]
    """The next number from [0, 1)."""

    def below(self, count: int) -> int:
        """One of 0 … count - 1."""
        return int(self.fraction() * count)

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability


class Pcg64(Generator):
    """An independent stream for each key."""

    def __init__(self, *key: int) -> None:
        random = np.random.default_rng(np.random.SeedSequence(key[0], spawn_key=key[1:]))
        blocks = (random.random(size).tolist() for size in _block_sizes())
        self.fraction = chain.from_iterable(blocks).__next__


class Minuteman(Generator):
    """GPSS World's generator: a queue of bytes, of which each draw takes as many as it needs."""

    MULTIPLIER = 397_204_094

    def __init__(self, seed: int) -> None:
        self._blocks = lehmer_blocks(seed, self.MULTIPLIER)
        self._bytes = np.empty(0, dtype=np.int32)
        self._words = memoryview(b"")  # the three bytes that start at each position
        self._position = 0

    def _refill(self) -> None:
        fresh = next(self._blocks).astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
        self._bytes = queue = np.concatenate([self._bytes[self._position :], fresh.ravel()])
        self._words = (queue[:-2] | queue[1:-1] << 8 | queue[2:] << 16).data
        self._position = 0

    def _take(self, bits: int) -> int:
        if bits > 24:
            return self._take(24) | self._take(bits - 24) << 24
        if self._position >= len(self._words):
            self._refill()
        word = self._words[self._position]
        self._position += (bits + 7) >> 3
        return word & ((1 << bits) - 1)

    def below(self, count: int) -> int:
        bits = (count - 1).bit_length()
        while (drawn := self._take(bits)) >= count:
            pass
        return drawn

    def fraction(self) -> float:
        # below(1_000_000), spelled out because nearly every draw is this one
        while True:
            position = self._position
            try:
                drawn = self._words[position] & 0xFFFFF
            except IndexError:
                self._refill()
                continue
            self._position = position + 3
            if drawn < 1_000_000:
                return drawn / 1_000_000

    def chance(self, probability: float) -> bool:
        return self.below(1000) < int(1000 * probability + 0.5)
