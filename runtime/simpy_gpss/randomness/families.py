"""How each kind of generator is seeded, and the quirks that come with its numbers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from .generators import Generator, Minuteman, Pcg64, Tally, Wolverine

WOLVERINE_SPACING = 100_000


@dataclass(frozen=True)
class Family:
    make: Callable[[Tally, int, int, int], Generator]
    """From the model's tally and seed, the stream's number, and RMULT's operand or 0."""
    takes_negative_rmult: bool = True
    shares_spare_normal: bool = False
    """All streams keep one spare between them, which independent streams must not."""
    reseeds_omitted: bool = False
    """An omitted operand of RMULT seeds its stream too."""


def _pcg64(tally: Tally, seed: int, number: int, rmult: int) -> Generator:
    return Pcg64(tally, seed, number, abs(rmult))


def _minuteman(tally: Tally, seed: int, number: int, rmult: int) -> Generator:
    return Minuteman(tally, rmult or number)


def _wolverine(tally: Tally, seed: int, number: int, rmult: int) -> Generator:
    return Wolverine(tally, rmult or WOLVERINE_SPACING * number)


INDEPENDENT = Family(_pcg64)
FAMILIES = {
    "pcg64": INDEPENDENT,
    "minuteman": Family(
        _minuteman, takes_negative_rmult=False, shares_spare_normal=True, reseeds_omitted=True
    ),
    "wolverine": Family(_wolverine),
}
"""By a dialect's `generator`."""
