"""Holding a deck's plain model against its exact one, before the plain one is given out."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass

from simpy_gpss import ParameterError

from ...checking.ending import with_start
from ...emission.plain.module import emit
from ...emission.source_map import counterparts
from ...pipeline import Checked
from ...problems import Line, Problem
from .equivalence import replicate_pairs
from .figures import differences
from .length import pilot
from .margins import Margins
from .runs import ExactRunner, PlainRunner, RunFailed
from .wording import ADVICE, NotProved, Proof, equivalent, identical, neither

__all__ = ["NotProved", "Proof", "Proved", "prove", "verify"]


@dataclass(frozen=True)
class Proved:
    source: str
    verdict: Proof
    counterparts: Callable[[], dict[Line, set[int]]]
    """For each deck line, its line numbers in the source."""


def prove(checked: Checked, start: int | None = None) -> Proved:
    """The deck as plain SimPy. `start` supplies or replaces the last START's count.

    Raises DeckError for a statement with no plain form, and NotProved if the figures differ.
    """
    if checked.options.entries:
        raise ParameterError("--entry is for the exact output; a plain model has no `inject`")
    program = with_start(checked.program, start)
    verdict = verify(checked, emit(program).source, start)
    final = emit(program, proof=str(verdict))
    return Proved(final.source, verdict, lambda: counterparts(program, final.draft, final.source))


def verify(checked: Checked, source: str, start: int | None = None) -> Proof:
    """Hold a plain model's text, which has `start` in its commands, against a deck."""
    program = checked.program
    exact, plain = ExactRunner(checked, start), PlainRunner(source, program.deck.file)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # they are for the user's own run
            length, first = pilot(exact, program, start)
            second = plain.run(length.until, first.cost)
            if not (found := differences(first.figures, second.figures)):
                return identical(length)
            margins = Margins(program, first)
            evidence = replicate_pairs(exact, plain, length, margins, first.cost + second.cost)
    except RunFailed as error:
        raise NotProved([error.problem, Problem(Line(program.deck.file, 0), ADVICE)]) from error
    if evidence.open_figures:
        raise NotProved(neither(program, length, found, evidence))
    return equivalent(length, evidence, margins)
