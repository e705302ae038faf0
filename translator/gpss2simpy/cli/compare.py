"""Run a deck, and hold its figures against the old simulator's report."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from simpy_gpss import Model, Results, SimulationError
from simpy_gpss.cli import script
from simpy_gpss.core.strings import printable

from ..checking.ending import NO_START, check_runnable, has_own_run
from ..comparing.comparison import Comparison, PairedRow, closest, compare
from ..comparing.old_report import OldReport
from ..comparing.origin import foreign, read_reports, termination_count
from ..comparing.spread import CONFIDENCE, FEWEST_REPLICATIONS, is_random, spreads
from ..pipeline import Checked
from .common import Failure, deck_options, locate, read_deck, say
from .replicate import add_worker_options, experiment_for
from .tables import aligned, figure

_MOST_ABREAST = 5
_DIFFERS = "<< differs"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("deck", type=Path)
    parser.add_argument(
        "report", type=Path, help="a report of GPSS World or GPSS/PC, or a GPSS/H listing"
    )
    script.add_model_options(parser)
    parser.add_argument(
        "-n",
        type=script.whole_number(0),
        default=30,
        help="replications where the figures differ; default 30, and 0 for none",
    )
    add_worker_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if 0 < arguments.n < FEWEST_REPLICATIONS:
        arguments.parser.error(f"a spread needs at least {FEWEST_REPLICATIONS} replications")
    olds = read_reports(arguments.report, arguments.encoding)
    options = deck_options(arguments)
    checked = read_deck(
        arguments, replace(options, dialect=options.dialect or olds[0].dialect.name)
    )
    for old in olds:
        if cause := foreign(old, checked.program):
            print(f"{arguments.report} is the report of another deck: {cause}")
            return 1
    _settle_start(arguments, checked, olds[-1])
    model_class = checked.model()
    reports = _reports(model_class, arguments, checked)
    if len(olds) == len(reports):
        comparisons = [compare(old, reports[index], index) for index, old in enumerate(olds)]
    else:
        comparisons = [closest(old, reports) for old in olds]
    for comparison in comparisons:
        if len(reports) > 1:
            print(f"Report {comparison.report + 1} of the run's {len(reports)}\n")
        _print_side_by_side(comparison)
    for old, comparison in zip(olds, comparisons, strict=True):
        if comparison.differences:
            _print_other_count(old, comparison, checked)
            if arguments.n:
                report = comparison.report if len(reports) > 1 else None
                _print_spread(comparison, model_class, arguments, report)
            break
    return _verdict(comparisons, is_excerpt=olds[0].is_excerpt)


def _settle_start(arguments: argparse.Namespace, checked: Checked, old: OldReport) -> None:
    if arguments.start is None and arguments.until is None and not has_own_run(checked.program):
        if not (count := termination_count(old, checked.program)):
            raise Failure(f"{arguments.deck}: {NO_START}; the report's block counts leave it open")
        say(f"{arguments.deck}: note: the deck has no START; the report shows a count of {count}")
        arguments.start = count
    check_runnable(checked.program, arguments.start, arguments.until)


def _reports(
    model_class: type[Model], arguments: argparse.Namespace, checked: Checked
) -> list[Results]:
    try:
        model = script.build(model_class, arguments)
        model.rehearse()  # the data files that the old run wrote are evidence too
        last = script.run_with_progress(model, arguments.start, arguments.until)
    except SimulationError as error:
        raise locate(error, checked) from None
    return model.reports or [last]


def _print_side_by_side(comparison: Comparison) -> None:
    for section, group in groupby(comparison.rows, lambda row: row.section):
        if rows := [row for row in group if row.pairs]:
            print(*_section_lines(section.replace("_", " ").upper(), rows), "", sep="\n")
    if comparison.left_out:
        print(f"Not in the old report, and so not compared: {', '.join(comparison.left_out)}.\n")


def _section_lines(title: str, rows: list[PairedRow]) -> Iterator[str]:
    """A line for each row where that fits a terminal, and else one for each figure."""
    figures = list(dict.fromkeys(pair.figure for row in rows for pair in row.pairs))
    if len(figures) > _MOST_ABREAST:
        lines = [
            (row.name if not index else "", *pair[:3], "" if pair.same else _DIFFERS)
            for row in rows
            for index, pair in enumerate(row.pairs)
        ]
        return aligned([(title, "", "old", "new", ""), *lines], names=2)
    table = [[title, *(word for name in figures for word in (name, "")), ""]]
    table.append(["", *("old", "new") * len(figures), ""])
    for row in rows:
        pairs = {pair.figure: (pair.old, pair.new) for pair in row.pairs}
        cells = (text for name in figures for text in pairs.get(name, ("", "")))
        table.append([row.name, *cells, _DIFFERS if row.differing else ""])
    return aligned(table, names=1)


def _print_other_count(old: OldReport, comparison: Comparison, checked: Checked) -> None:
    """The commonest cause is a START that was typed with another count."""
    blocks = (row for row in comparison.rows if row.section == "blocks" and len(row.pairs) > 1)
    entries = {
        ("blocks", row.name): {pair.figure: pair.new for pair in row.pairs} for row in blocks
    }
    then = termination_count(old, checked.program)
    now = termination_count(replace(old, rows=old.rows | entries), checked.program)
    if then and now and then != now:
        print(f"The old run counted {then} terminations and this one {now}: try --start {then}.\n")


def _print_spread(
    comparison: Comparison, model: type[Model], arguments: argparse.Namespace, report: int | None
) -> None:
    experiment = experiment_for(model, arguments, report=report)
    if experiment.interrupted:
        raise KeyboardInterrupt
    n = arguments.n - len(experiment.failures)
    if n < FEWEST_REPLICATIONS:
        print("Too few replications ran to their end to show a spread.\n")
        return
    if not (found := spreads(comparison, experiment)):
        print("No total or average differs, so there is nothing to hold against a spread.\n")
        return
    if not is_random(experiment):
        print(f"All {n} replications agree, so the old figures lie outside their spread:")
        print("no seed explains the difference; the model or the length of its run has changed.\n")
        return
    lines = [
        (*s.key, s.old, figure(s.low), figure(s.high), "" if s.within else "<< outside")
        for s in found
    ]
    heading = (f"SPREAD, {CONFIDENCE:.0%}", "", "", "old", "from", "to", "")
    print(*aligned([heading, *lines], names=3), "", sep="\n")
    if outside := sum(not spread.within for spread in found):
        print(f"{outside} of {len(found)} old figures lie outside the spread of {n} replications:")
        print("that points to a changed model.\n")
    else:
        print(f"The old figures lie within the spread of {n} replications:")
        print("a changed seed would explain them, and so would a small change of the model.\n")


def _verdict(comparisons: list[Comparison], *, is_excerpt: bool) -> int:
    total = sum(comparison.figures for comparison in comparisons)
    if not (differences := sum(comparison.differences for comparison in comparisons)):
        scope = f"the {total} figures of this excerpt" if is_excerpt else f"all {total} figures"
        left_out = ", ".join(dict.fromkeys(part for c in comparisons for part in c.left_out))
        print(f"identical in {scope}" + (f"; not compared: {left_out}" if left_out else ""))
        return 0
    rows: list[PairedRow] = [row for c in comparisons for row in c.rows if row.differing]
    print(f"differs in {differences} of {total} figures, in these rows:")
    for section, group in groupby(rows, lambda row: row.section):
        names = ", ".join(dict.fromkeys(row.name for row in group))
        print(printable(f"  {section.replace('_', ' ')} {names}").rstrip())
    return 1
