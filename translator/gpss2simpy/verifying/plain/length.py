"""How long the two models run."""

from __future__ import annotations

from decimal import ROUND_DOWN, Context
from typing import NamedTuple

from ...checking.ending import has_own_run
from ...checking.program import Program
from ...problems import Line, Problem
from .runs import ExactOutcome, ExactRunner, RunFailed

MOST_ENTRIES = 250_000
ENTRIES_WITHOUT_START = 30_000
_NEVER = 1e15


class Length(NamedTuple):
    until: float | None
    words: str


def pilot(exact: ExactRunner, program: Program, start: int | None) -> tuple[Length, ExactOutcome]:
    """The length that the budget allows, and the exact run of that length."""
    if start is None and not has_own_run(program):
        tally = exact.run(_NEVER, ENTRIES_WITHOUT_START).tally
        cause = "since the deck has no START"
    else:
        outcome = exact.run(None, MOST_ENTRIES)
        if not (tally := outcome.tally).is_spent:
            return Length(None, f"for START {start}" if start else "as the deck runs"), outcome
        cause = f"and no further, since the whole run takes over {MOST_ENTRIES:,} block entries"
    # A model that has run dry is followed past its last move.
    clock = tally.clock if tally.is_spent else 1.1 * tally.clock or 1
    if not (until := float(Context(3, ROUND_DOWN).create_decimal(repr(clock)))):
        message = f"the exact model is still at clock 0 after {tally.entries - 1:,} block entries"
        raise RunFailed(Problem(Line(program.deck.file, 0), f"{message}, so nothing is proved"))
    outcome = exact.run(until, 2 * MOST_ENTRIES)
    assert not outcome.tally.is_spent  # it repeats a part of the run before
    return Length(until, f"until clock {until:.15g}, {cause}"), outcome
