"""NumPy generators for a model's owner, which follow its seed."""

from __future__ import annotations

import numpy as np

from .generators import DEFAULT_SEED


class NamedGenerators(dict[str, np.random.Generator]):
    """Each is independent of the others, and of the numbered streams."""

    def __init__(self, seed: int | None) -> None:
        self._seed = DEFAULT_SEED if seed is None else seed

    def __missing__(self, name: str) -> np.random.Generator:
        key = (0, len(name), *map(ord, name))  # no stream has the number 0
        sequence = np.random.SeedSequence(self._seed, spawn_key=key)
        self[name] = np.random.Generator(np.random.PCG64(sequence))
        return self[name]
