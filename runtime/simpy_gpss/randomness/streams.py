"""A model's numbered random streams."""

from __future__ import annotations

from ..core.dialects import Dialect
from ..core.errors import Stop
from ..core.limits import Limits
from .distributions import Distributions
from .generators import DEFAULT_SEED, MODULUS, Generator, Minuteman, Pcg64, Wolverine


class Stream(Distributions):
    """RNj. `fraction()` gives a number from [0, 1); the distributions are methods."""

    def __init__(self, streams: Streams, number: int) -> None:
        self.number = number
        self._normals = streams.spare_normals(number)
        self.use(streams.generator(number, None))

    def use(self, generator: Generator) -> None:
        self.generator = generator
        self.fractions = generator.fractions
        self.fraction = generator.fractions.__next__
        self.closed_fraction = generator.closed_fraction
        self.below = generator.below
        self.chance = generator.chance

    def per_mille(self) -> int:
        """The SNA RNj: a whole number from 0 to 999."""
        return self.below(1000)


class Streams(dict[int, Stream]):
    """Streams by number, each made on first use."""

    def __init__(self, dialect: Dialect, seed: int | None, limits: Limits) -> None:
        self.kind = dialect.generator if seed is None else "pcg64"
        self._seed = DEFAULT_SEED if seed is None else seed
        self._limits = limits
        self._shared_normals: list[float] = []

    def __missing__(self, number: float) -> Stream:
        index = int(number)
        if not 1 <= index < MODULUS:
            raise Stop(f"there is no random stream {number}; they are numbered from 1")
        if index not in self:
            self._limits.check("entities", 10 * len(self), "too many random streams")
            self[index] = Stream(self, index)
        return self[index]

    def generator(self, number: int, rmult: int | None) -> Generator:
        if self.kind == "minuteman":
            return Minuteman(rmult or number)
        if self.kind == "wolverine":
            return Wolverine(rmult or Wolverine.SPACING * number)
        return Pcg64(self._seed, number, abs(rmult or 0))

    def spare_normals(self, number: int) -> list[float]:
        """World keeps one spare for all streams, which independent streams must not."""
        return self._shared_normals if self.kind == "minuteman" else []

    def rows(self) -> list[dict[str, object]]:
        """The listing's table of the streams that were drawn from."""
        generators = ((number, self[number].generator) for number in sorted(self))
        rows = ({"name": n, **g.statistics()} for n, g in generators if isinstance(g, Wolverine))
        return [row for row in rows if row["count"]]

    def reseed(self, number: int, rmult: int) -> None:
        if rmult % MODULUS == 0 or (rmult < 0 and self.kind == "minuteman"):
            raise Stop(f"{rmult} cannot seed stream {number}")
        self[number].use(self.generator(number, rmult))

    def reseed_omitted(self, number: int, system_number: int) -> None:
        """Only the vendor's numbers depend on this quirk; independent streams carry on."""
        if self.kind == "minuteman":
            self.reseed(number, system_number)
