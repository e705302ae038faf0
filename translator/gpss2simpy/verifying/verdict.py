"""From a model and an old report's file to the answer, for the command and for Python alike."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from simpy_gpss import Results
from simpy_gpss.core.strings import printable
from simpy_gpss.model.base import AnyModel
from simpy_gpss.model.quiet import quiet_model, reports_of

from ..checking.ending import NO_START, MissingStart
from ..models.subjects import Given, PlainSubject, Subject, is_deck
from ..options import Options
from ..problems import DeckError, Line
from .comparison import Comparison, closest, compare
from .old_report import OldReport
from .origin import foreign, read_reports, termination_count
from .plain_limits import outlines_from


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `gpss2simpy.compare` returns. As text, it is the command's last lines."""

    comparisons: list[Comparison]
    """One for each report in the old file."""
    reports: list[Results]
    """The reports of the new run."""
    start: int | None = None
    """The count that was given, or taken from the old report."""
    is_excerpt: bool = False
    foreign: str = ""
    """How the old report shows that it is another deck's. The model is then not run."""

    @property
    def figures(self) -> int:
        return sum(comparison.figures for comparison in self.comparisons)

    @property
    def differences(self) -> int:
        return sum(comparison.differences for comparison in self.comparisons)

    @property
    def identical(self) -> bool:
        return not self.foreign and not self.differences

    @property
    def not_compared(self) -> list[str]:
        parts = (part for each in self.comparisons for part in (*each.lacking, *each.left_out))
        return list(dict.fromkeys(parts))

    def __bool__(self) -> bool:
        return self.identical

    def __repr__(self) -> str:
        return f"<Verdict: {self}>"

    def __str__(self) -> str:
        if self.foreign:
            return f"the report of another deck: {self.foreign}"
        total, comparisons = self.figures, self.comparisons
        if self.identical:
            scope = f"the {total} figures of this excerpt"
            scope = scope if self.is_excerpt else f"all {total} figures"
            left_out = ", ".join(self.not_compared)
            return f"identical in {scope}" + (f"; not compared: {left_out}" if left_out else "")
        lines = [f"differs in {self.differences} of {total} figures, in these rows:"]
        rows = (row for comparison in comparisons for row in comparison.rows if row.differing)
        for section, group in groupby(rows, lambda row: row.section):
            names = ", ".join(dict.fromkeys(row.name for row in group))
            lines.append(printable(f"  {section.replace('_', ' ')} {names}").rstrip())
        return "\n".join(lines)


def read_for(given: Given, report: Path, options: Options) -> tuple[list[OldReport], Options]:
    """The old reports, and the options to open the model with: a report tells a deck's dialect."""
    deck = Path(given) if isinstance(given, str | PathLike) else None
    olds = read_reports(report, options.encoding, deck)
    if is_deck(given):
        return olds, replace(options, dialect=options.dialect or olds[0].dialect.name)
    return olds, replace(options, encoding=None)


def judge(
    subject: Subject,
    olds: list[OldReport],
    start: int | None = None,
    until: float | None = None,
    perform: Callable[[AnyModel, int | None, float | None], Results] = lambda m, *end: m.run(*end),
    **settings: Any,
) -> Verdict:
    """`settings` are those of `quiet_model`.

    Raises DeckError if the run cannot begin, and SimulationError if it stops.
    """
    outlines = subject.outlines()
    for old in olds:
        if cause := foreign(old, outlines):
            return Verdict([], [], foreign=cause)
    if start is None and until is None and not subject.has_own_run():
        if isinstance(subject, PlainSubject):
            outlines = outlines_from(olds[-1], subject.termination_step())
        start = termination_count(olds[-1], outlines)
        if not start:
            message = f"{NO_START}; the report's block counts leave it open"
            raise DeckError([MissingStart(Line(subject.file, 0), message)])
    subject.check_runnable(start, until)
    # Quietly, since the data files that the old run wrote are evidence too.
    model = quiet_model(subject.model, **settings)
    reports = reports_of(model, perform(model, start, until))
    return hold(olds, reports, start, isinstance(subject, PlainSubject))


def hold(
    olds: list[OldReport], reports: list[Results], start: int | None, is_plain: bool = False
) -> Verdict:
    """The reports of a finished run against those of one old file."""
    if len(olds) == len(reports):
        comparisons = [compare(old, reports[n], n, is_plain) for n, old in enumerate(olds)]
    else:
        comparisons = [closest(old, reports, is_plain) for old in olds]
    return Verdict(comparisons, reports, start, olds[0].is_excerpt)
