"""What the proof says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from simpy_gpss import Value

from ...checking.program import Program
from ...problems import DeckError, Line, Problem
from .equivalence import CONFIDENCE, Estimate, Evidence
from .figures import END, Difference, ReportRow
from .length import Length
from .margins import Margins
from .suspects import suspects

ADVICE = "no plain model is written; without --plain you get the exact one"
_MOST_SHOWN = 6


class NotProved(DeckError):
    """The deck has a plain form, but that is not shown to give the exact model's figures."""


@dataclass(frozen=True)
class Proof:
    kind: Literal["identical", "equivalent"]
    grounds: str

    def __str__(self) -> str:
        return f"{self.kind} to the exact model: {self.grounds}"


def identical(length: Length) -> Proof:
    return Proof(
        "identical",
        f"every figure of every entity agrees in one run, {length.words}. "
        "Other seeds, lengths and parameters were not tried.",
    )


def equivalent(length: Length, evidence: Evidence, margins: Margins) -> Proof:
    return Proof(
        "equivalent",
        f"single runs differ, but in {evidence.pairs} paired replications ({length.words}) each "
        f"total and average agrees within {margins}, at {CONFIDENCE:.0%} confidence. "
        "Maxima, standard deviations, table classes and the state at the end were not judged.",
    )


def neither(
    program: Program, length: Length, found: list[Difference], evidence: Evidence
) -> list[Problem]:
    whole = Line(program.deck.file, 0)
    cause = "differs from" if evidence.is_clear else "is not shown to be equivalent to"
    head = f"the plain model {cause} the exact one in {evidence.pairs} paired replications"
    single = {(each.place, each.figure): each for each in found}
    shown: dict[tuple[object, ...], str] = {}
    for each in evidence.open_figures:  # a last report and the end of the run are mostly alike
        key = (*each.measure.place[1:], each.measure.figure, each.exact, each.difference)
        shown.setdefault(key, _estimate(each, evidence.factor, single.get(each.measure)))
    lines = [f"{head} ({length.words})", *list(shown.values())[:_MOST_SHOWN]]
    if len(shown) > _MOST_SHOWN:
        lines.append(f"and {len(shown) - _MOST_SHOWN} more figures")
    places = [each.measure.place for each in evidence.open_figures]
    return [
        *(Problem(whole, line) for line in lines),
        *suspects(program, places),
        Problem(whole, ADVICE),
    ]


def _estimate(each: Estimate, factor: float, single: Difference | None) -> str:
    text = (
        f"{_name(each.measure.place)} {each.measure.figure}: exact {each.exact:.6g}, plain "
        f"{each.exact + each.difference:.6g}; the difference is {each.difference:+.3g} ± "
        f"{factor * each.error:.2g}, and may be {each.margin:.3g}"
    )
    if single:
        text += f" (first run: {_value(single.exact)} and {_value(single.plain)})"
    return text


def _name(place: ReportRow) -> str:
    report = "" if place.report in (END, 1) else f"report {place.report}, "
    return f"{report}{place.section} {place.name}".rstrip()


def _value(value: Value) -> str:
    return f"{value:.6g}" if isinstance(value, int | float) else str(value or 0)
