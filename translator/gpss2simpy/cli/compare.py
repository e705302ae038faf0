"""Run a model, and hold its figures against the old simulator's report."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from simpy_gpss.cli import script
from simpy_gpss.model.base import AnyModel

from ..models.subjects import Outline, locating
from ..verifying.comparison import Comparison, PairedRow
from ..verifying.old_report import OldReport
from ..verifying.origin import termination_count
from ..verifying.spread import CONFIDENCE, FEWEST_REPLICATIONS, is_random, spreads
from ..verifying.verdict import Verdict, judge, read_for
from .common import add_model_argument, aligned, deck_options, figure, read_subject, say
from .replicate import add_worker_options, experiment_for

_MOST_ABREAST = 5
_DIFFERS = "<< differs"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_argument(parser)
    add("report", type=Path, help="a report of GPSS World or GPSS/PC, or a GPSS/H listing")
    script.add_model_options(parser)
    meaning = "replications where the figures differ; default 30, and 0 for none"
    add("-n", type=script.whole_number(0), default=30, help=meaning)
    add("--format", type=str.lower, choices=["text", "json"], default="text")
    add_worker_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if 0 < arguments.n < FEWEST_REPLICATIONS:
        arguments.parser.error(f"a spread needs at least {FEWEST_REPLICATIONS} replications")
    olds, options = read_for(arguments.deck, arguments.report, deck_options(arguments))
    subject = read_subject(arguments, options)
    end, settings = (arguments.start, arguments.until), script.model_settings(arguments)
    with locating(subject):
        verdict = judge(subject, olds, *end, script.run_with_progress, **settings)
    if arguments.format == "json":
        print(json.dumps(_as_data(verdict, subject.model.dialect.name), indent=2))
        return 0 if verdict.identical else 1
    if verdict.foreign:
        print(f"{arguments.report} is {verdict}")
        return 1
    if verdict.start != arguments.start:
        count = arguments.start = verdict.start
        say(f"{subject.file}: note: the deck has no START; the report shows a count of {count}")
    reports = len(verdict.reports)
    for comparison in verdict.comparisons:
        if reports > 1:
            print(f"Report {comparison.report + 1} of the run's {reports}\n")
        _print_side_by_side(comparison)
    for old, comparison in zip(olds, verdict.comparisons, strict=True):
        if comparison.differences:
            _print_other_count(old, comparison, subject.outlines())
            if arguments.n:
                report = comparison.report if reports > 1 else None
                _print_spread(comparison, subject.model, arguments, report)
            break
    print(verdict)
    return 0 if verdict.identical else 1


def _as_data(verdict: Verdict, dialect: str) -> dict[str, object]:
    """Figures are text, as the old report prints them."""
    rows = [
        {"report": each.report + 1, "section": row.section, "name": row.name, **pair._asdict()}
        for each in verdict.comparisons
        for row in each.rows
        for pair in row.pairs
    ]
    return {
        "identical": verdict.identical,
        "verdict": "identical" if verdict.identical else "differs",
        "message": str(verdict),
        "dialect": dialect,
        "start": verdict.start,
        "figures": verdict.figures,
        "differences": verdict.differences,
        "not_compared": verdict.not_compared,
        "rows": rows,
    }


def _print_side_by_side(comparison: Comparison) -> None:
    for section, group in groupby(comparison.rows, lambda row: row.section):
        if rows := [row for row in group if row.pairs]:
            print(*_section_lines(section.replace("_", " ").upper(), rows), "", sep="\n")
    if comparison.left_out:
        print(f"Not in the old report, and so not compared: {', '.join(comparison.left_out)}.\n")
    if comparison.lacking:
        print(f"Not in a plain model, and so not compared: {', '.join(comparison.lacking)}.\n")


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


def _print_other_count(
    old: OldReport, comparison: Comparison, outlines: list[list[Outline]]
) -> None:
    """The commonest cause is a START that was typed with another count."""
    blocks = (row for row in comparison.rows if row.section == "blocks" and len(row.pairs) > 1)
    entries = {
        ("blocks", row.name): {pair.figure: pair.new for pair in row.pairs} for row in blocks
    }
    then = termination_count(old, outlines)
    now = termination_count(replace(old, rows=old.rows | entries), outlines)
    if then and now and then != now:
        print(f"The old run counted {then} terminations and this one {now}: try --start {then}.\n")


def _print_spread(
    comparison: Comparison, model: type[AnyModel], arguments: argparse.Namespace, report: int | None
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
