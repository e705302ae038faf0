"""A model's numbered random streams."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..core.arithmetic import whole
from ..core.dialects import Dialect
from ..core.errors import Stop
from ..core.limits import Limits
from ..core.registry import Names
from .distributions import Distributions
from .generators import (
    DEFAULT_SEED,
    MODULUS,
    Generator,
    Minuteman,
    Tally,
    Wolverine,
    numpy_generator,
    pcg64,
)

_SEEDED = 7  # the streams that World's RMULT has operands for
_WOLVERINE_SPACING = 100_000


class Stream(Distributions):
    """A numbered stream of random numbers, such as RN1, with a method for each distribution."""

    def __init__(self, number: int, generator: Generator, spare_normals: list[float]) -> None:
        super().__init__(generator, spare_normals)
        self.number = number

    def fraction(self) -> float:
        """Draw a number from 0 up to, but not including, 1."""
        return self.generator.fraction()

    def closed_fraction(self) -> float:
        """Draw a fraction as ADVANCE does, which in GPSS World can be exactly 1."""
        return self.generator.closed_fraction()

    def closed_uniform(self, low: float, high: float) -> float:
        """Draw uniformly from `low` to `high` as ADVANCE does, which in World can give `high`."""
        return low + (high - low) * self.generator.closed_fraction()

    def below(self, count: int) -> int:
        """Draw a whole number from 0 to `count - 1`."""
        return self.generator.below(whole(count))

    def between(self, low: int, high: int) -> int:
        """Draw a whole number from `low` to `high` inclusive."""
        return low + self.generator.below(whole(high - low + 1))

    def chance(self, probability: float) -> bool:
        """Return True with this probability, drawn as a fractional TRANSFER draws it."""
        if not 0.0 <= probability <= 1.0:
            raise Stop(
                f"a probability cannot be {probability:g}; give TRANSFER a fraction from 0 to 1"
            )
        return self.generator.chance(float(probability))  # a real in either build

    def per_mille(self) -> int:
        """The SNA RN: draw a whole number from 0 to 999."""
        return self.generator.below(1000)


class Streams(dict[int, Stream]):
    """Streams by number, each made on first use."""

    def __init__(self, dialect: Dialect, seed: int | None, limits: Limits) -> None:
        self.tally = Tally()
        self._kind = dialect.generator if seed is None else "pcg64"
        self._seed = DEFAULT_SEED if seed is None else seed
        self._limits = limits
        self._seeds_omitted = dialect.seeds_omitted_streams
        self._shared_normals: list[float] = []
        """World's streams keep one spare between them, which independent streams must not."""

    def __missing__(self, number: float) -> Stream:
        index = int(number)
        if not 1 <= index < MODULUS:
            raise Stop(f"there is no random stream {number}; they are numbered from 1")
        if index not in self:
            self._limits.check("entities", 10 * len(self), "too many random streams")
            spare_normals = self._shared_normals if self._kind == "minuteman" else []
            self[index] = Stream(index, self._generator(index, 0), spare_normals)
        return self[index]

    def _generator(self, number: int, rmult: int) -> Generator:
        """`rmult` is RMULT's operand, or 0."""
        if self._kind == "minuteman":
            return Minuteman(self.tally, rmult or number)
        if self._kind == "wolverine":
            return Wolverine(self.tally, rmult or _WOLVERINE_SPACING * number)
        return pcg64(self.tally, self._seed, number, abs(rmult))

    def rows(self) -> list[dict[str, object]]:
        """The listing's table of the streams that were drawn from."""
        generators = ((number, self[number].generator) for number in sorted(self))
        rows = ({"name": n, **g.statistics()} for n, g in generators if isinstance(g, Wolverine))
        return [row for row in rows if row["count"]]

    def rmult(self, seeds: Sequence[float | None], names: Names) -> None:
        """RMULT: seed streams 1, 2 and so on; None is an omitted operand."""
        for number, seed in enumerate([*seeds, *[None] * (_SEEDED - len(seeds))], start=1):
            if seed is not None:
                self.reseed(number, whole(seed))
            elif self._seeds_omitted and number <= _SEEDED:
                system_number = names.take_number()
                if self._kind == "minuteman":  # the vendor's quirk; independent streams carry on
                    self.reseed(number, system_number)

    def reseed(self, number: int, rmult: int) -> None:
        if rmult % MODULUS == 0 or (rmult < 0 and self._kind == "minuteman"):
            raise Stop(
                f"{rmult} cannot seed stream {number}; give RMULT a seed from 1 to {MODULUS - 1:,}"
            )
        self[number].generator = self._generator(number, rmult)


class NamedGenerators(dict[str, np.random.Generator]):
    """NumPy generators for a model's owner, independent of each other and of the streams."""

    def __init__(self, seed: int | None) -> None:
        self._seed = DEFAULT_SEED if seed is None else seed

    def __missing__(self, name: str) -> np.random.Generator:
        key = (0, len(name), *map(ord, name))  # no stream has the number 0
        self[name] = numpy_generator(self._seed, *key)
        return self[name]
