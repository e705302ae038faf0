"""Bounds that stop a runaway model."""

from __future__ import annotations

from dataclasses import dataclass

from .errors import Stop

UNLIMITED = 2**31 - 1
"""The capacity of a storage that GPSS/H lets go undefined."""


@dataclass(frozen=True)
class Limits:
    """The bounds that stop a runaway model with an error.

    Change them with `Model(limits=Limits(steps=...))`, or with `--limit NAME=N`.
    """

    steps: int = 5_000_000
    """The most block entries, or rounds of PLUS loops, while the clock stands still."""
    transactions: int = 500_000
    """The most transactions that may be alive at once."""
    cells: int = 10_000_000
    """The most cells of all matrices, arrays and tables together."""
    entities: int = 1_000_000
    """The most entities of one kind."""

    def check(self, name: str, amount: float, what: str) -> None:
        """Stop the run if `amount` is above the limit `name`. `what` begins the message."""
        if amount > (limit := getattr(self, name)):
            raise Stop(f"{what}: the limit is {limit:,}; raise it with --limit {name}=N")
