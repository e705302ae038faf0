"""From a model and an old report's file to the answer, for the command and for Python alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from simpy_gpss import Results, SimulationError
from simpy_gpss.core.strings import printable
from simpy_gpss.model.base import AnyModel
from simpy_gpss.model.quiet import quiet_model, reports_of

from ..checking.ending import NO_START, MissingStart
from ..models.subjects import DeckSubject, Given, PlainSubject, Subject, is_deck
from ..options import Options
from ..pipeline import check_file
from ..problems import DeckError, Line
from .comparison import Comparison, closest, compare
from .old_report import OldReport
from .origin import foreign, read_reports, termination_count, terminations_in
from .plain_limits import outlines_from
from .series import Commands, Series, first_count
from .typed_figures import compare_typed

Perform = Callable[[AnyModel, int | None, float | None], Results]


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of `gpss2simpy.compare`: how a run's figures compare with an old report's.

    A verdict is true if it is `identical`. Its text is the last lines that the command prints.
    """

    comparisons: list[Comparison]
    """The old and new figures side by side, for each report in the old file."""
    reports: list[Results]
    """The reports of the new run."""
    start: int | None = None
    """The termination count that was given, or taken from the old report."""
    is_excerpt: bool = False
    """Whether the old report is only an excerpt, which lacks the clock and may lack any row."""
    foreign: str = ""
    """Why the old report must be another deck's, or empty. If it is, the model is not run."""
    commands: Commands = ()
    """The commands, such as RESET and START, that the reports show were typed after the deck."""
    gap: str = ""
    """Why the run that printed the old report cannot be worked out, or empty."""
    is_typed: bool = False
    """Whether the old figures were given one by one, with `--expect`."""

    @property
    def figures(self) -> int:
        """The number of figures that were compared."""
        return sum(comparison.figures for comparison in self.comparisons)

    @property
    def differences(self) -> int:
        """The number of compared figures that differ."""
        return sum(comparison.differences for comparison in self.comparisons)

    @property
    def agrees(self) -> bool:
        """Whether a report was compared, and none of its figures differs."""
        return bool(self.comparisons) and not self.differences

    @property
    def inconclusive(self) -> bool:
        """Whether the figures agree but prove little, since the report shows no entities."""
        has_entities = any(each.entities for each in self.comparisons)
        confirms_one = any(each.has_entity_figures for each in self.comparisons)
        return self.agrees and has_entities and not confirms_one

    @property
    def identical(self) -> bool:
        """Whether the run reproduces the old report: it `agrees`, and is not `inconclusive`."""
        return self.agrees and not self.inconclusive

    @property
    def not_compared(self) -> list[str]:
        """The parts of a report that only one side has, and that were therefore not compared."""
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
        if not comparisons:
            return f"not compared: {self.gap}"
        if self.inconclusive:
            kinds = ", ".join(dict.fromkeys(kind for each in comparisons for kind in each.entities))
            return (
                f"inconclusive: its {total} figures agree, but it shows none of the deck's {kinds}"
            )
        if self.identical and self.is_typed:
            return f"identical in the {total} typed figure{'s' * (total != 1)}"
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
        return "\n".join([*lines, self.gap] if self.gap else lines)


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
    **settings: Any,
) -> Verdict:
    """The verdict on one old file. `settings` are those of `Judge`.

    Raises DeckError if the run cannot begin, and SimulationError if it stops.
    """
    return Judge(subject, start, until, **settings).files([olds])[0]


class Judge:
    """Runs a model as old figures ask. `settings` are those of `quiet_model`."""

    def __init__(
        self,
        subject: Subject,
        start: int | None = None,
        until: float | None = None,
        perform: Perform = lambda model, *end: model.run(*end),
        **settings: Any,
    ) -> None:
        self._subject, self._start, self._until = subject, start, until
        self._perform, self._settings = perform, settings
        self._outlines = subject.outlines()
        self._needs_count = start is None and until is None and not subject.has_own_run()
        self._runs: dict[int | None, list[Results]] = {}
        self._typed_runs: dict[Commands, list[Results]] = {}

    def typed(self, figures: Sequence[tuple[str, str]]) -> Verdict:
        """Names and numbers, against the last report of the run."""
        reports = self._run(self._start)
        comparison = compare_typed(figures, reports[-1], len(reports) - 1)
        return Verdict([comparison], reports, self._start, is_typed=True)

    def files(self, files: Sequence[list[OldReport]]) -> list[Verdict]:
        """A verdict for the reports of each file. Together they may be a series of runs."""
        causes = [
            next(filter(None, (foreign(old, self._outlines) for old in olds)), "") for olds in files
        ]
        own = [olds for olds, cause in zip(files, causes, strict=True) if not cause]
        series = self._series([old for olds in own for old in olds])
        return [
            Verdict([], [], foreign=cause) if cause else self._file(olds, series, len(files) == 1)
            for olds, cause in zip(files, causes, strict=True)
        ]

    def _file(self, olds: list[OldReport], series: Series | None, is_alone: bool) -> Verdict:
        commands = series.commands_for(olds) if series else None
        if commands and (len(commands) > 1 or not self._needs_count):
            return replace(hold(olds, self._typed_runs[commands], None), commands=commands)
        start, gap = self._start, series.gap(olds) if series else ""
        if self._needs_count:
            outlines = self._outlines
            if isinstance(self._subject, PlainSubject):
                outlines = outlines_from(olds[-1], self._subject.termination_step())
            if not (start := termination_count(olds[-1], outlines)):
                cause = gap or "its block counts leave the count open"
                if not is_alone:
                    return Verdict([], [], gap=cause)
                message = f"{NO_START}; the report does not settle it, since {cause}"
                raise DeckError([MissingStart(Line(self._subject.file, 0), message)])
        verdict = hold(olds, self._run(start), start, isinstance(self._subject, PlainSubject))
        return replace(verdict, gap=gap)

    def _series(self, olds: list[OldReport]) -> Series | None:
        """Commands can be added to a deck only, and only if the caller has not ended its run."""
        subject = self._subject
        is_free = self._start is None and self._until is None
        if not (isinstance(subject, DeckSubject) and is_free and any(old.is_timed for old in olds)):
            return None
        own = [] if self._needs_count else self._run(None)
        if own and len(olds) == 1 and not olds[0].follows_reset:
            counted = termination_count(olds[0], self._outlines)
            if counted != terminations_in(own[-1], self._outlines):
                return None  # the deck's START was edited, for all that one report shows
        # A CLEAR that was never typed may keep the model from ever stopping.
        clocks = [old.clock for old in olds if old.is_timed]
        horizon = 2 * max(clocks + [results.clock for results in own]) + 1

        def run(commands: Commands) -> list[Results]:
            if commands and commands not in self._typed_runs:
                self._typed_runs[commands] = self._run_with(subject, commands, horizon)
            return self._typed_runs[commands] if commands else own

        return Series(olds, self._outlines, not self._needs_count, run)

    def _run_with(self, deck: DeckSubject, commands: Commands, horizon: float) -> list[Results]:
        try:
            if self._needs_count and len(commands) == 1:
                return self._run(first_count(commands))
            reports = self._reports(with_commands(deck, commands), None, horizon)
        except (DeckError, SimulationError):
            return []
        return reports if reports[-1].clock < horizon else []

    def _run(self, start: int | None) -> list[Results]:
        if start not in self._runs:
            self._runs[start] = self._reports(self._subject, start, self._until)
        return self._runs[start]

    def _reports(self, subject: Subject, start: int | None, until: float | None) -> list[Results]:
        subject.check_runnable(start, until)
        # Quietly, since the data files that the old run wrote are evidence too.
        model = quiet_model(subject.model, **self._settings)
        return reports_of(model, self._perform(model, start, until))


def with_commands(deck: DeckSubject, commands: Commands) -> DeckSubject:
    options = deck.checked.options
    options = replace(options, commands=[*options.commands, *commands])
    return DeckSubject(check_file(deck.file, options))


def hold(
    olds: list[OldReport], reports: list[Results], start: int | None, is_plain: bool = False
) -> Verdict:
    """The reports of a finished run against those of one old file."""
    # Reports that tell their own start may have been pasted together in any order.
    if len(olds) == len(reports) and not all(old.is_timed for old in olds):
        comparisons = [compare(old, reports[n], n, is_plain) for n, old in enumerate(olds)]
    else:
        comparisons = [closest(old, reports, is_plain) for old in olds]
    return Verdict(comparisons, reports, start, olds[0].is_excerpt)
