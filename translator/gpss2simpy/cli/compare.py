"""Run a model, and compare its figures with the reports that the old simulator printed."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from math import inf
from pathlib import Path

from simpy_gpss.cli import script
from simpy_gpss.core.strings import printable
from simpy_gpss.model.base import AnyModel
from simpy_gpss.results.printed import NUMBER

from ..models.subjects import DeckSubject, Outline, Subject, locating
from ..verifying.comparison import Comparison, PairedRow
from ..verifying.old_report import OldReport
from ..verifying.origin import read_reports, termination_count
from ..verifying.spread import CONFIDENCE, FEWEST_REPLICATIONS, is_random, spreads
from ..verifying.verdict import Judge, Verdict, read_for, with_commands
from .arguments import add_format_option, add_model_argument, deck_options, read_subject
from .output import aligned, figure, say
from .replicate import add_worker_options, experiment_for

_MOST_ABREAST = 5
_DIFFERS = "<< differs"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_argument(parser)
    meaning = (
        "a report of GPSS World or GPSS/PC, or a GPSS/H listing; several may be a series of runs"
    )
    add("reports", type=Path, nargs="*", metavar="REPORT", help=meaning)
    meaning = "in place of a report: a figure as it was printed, such as LINE.mean_time=4.21"
    script.add_repeatable(parser, "--expect", "NAME=VALUE", meaning, _typed_figure)
    script.add_model_options(parser)
    meaning = (
        "if figures differ, run this many replications to see whether another seed explains it; "
        "default 30, and 0 for none"
    )
    add("-n", type=script.whole_number(0), default=30, help=meaning)
    add_format_option(parser)
    add_worker_options(parser)


def _typed_figure(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.rpartition("="))
    if not name or not NUMBER.fullmatch(value):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=NUMBER, such as clock=3058.002")
    return name, value


def run(arguments: argparse.Namespace) -> int:
    if 0 < arguments.n < FEWEST_REPLICATIONS:
        arguments.parser.error(
            f"a spread needs at least {FEWEST_REPLICATIONS} replications; raise -n, or give -n 0"
        )
    if bool(arguments.reports) == bool(arguments.expect):
        arguments.parser.error("give either old reports, or figures with --expect NAME=VALUE")
    paths, options = arguments.reports, deck_options(arguments)
    files = [read_reports(path, options.encoding) for path in paths[1:]]
    if paths:
        first, options = read_for(arguments.deck, paths[0], options)
        files.insert(0, first)
    subject = read_subject(arguments, options)
    end, settings = (arguments.start, arguments.until), script.model_settings(arguments)
    with locating(subject):
        judge = Judge(subject, *end, script.run_with_progress, **settings)
        verdicts = judge.files(files) if files else [judge.typed(arguments.expect)]
    if arguments.format == "json":
        data = [_as_data(verdict, subject.model.dialect.name) for verdict in verdicts]
        print(json.dumps(_joined(paths, data) if paths[1:] else data[0], indent=2))
    elif paths[1:]:
        _print_several(subject, list(zip(paths, files, verdicts, strict=True)), arguments)
    elif verdicts[0].foreign:
        print(f"{paths[0]} is {verdicts[0]}")
    else:
        _tell_of_run(subject, verdicts, arguments)
        _print_figures(subject, files[0] if files else [], verdicts[0], arguments, arguments.n > 0)
        print(verdicts[0])
    return 0 if all(verdicts) else 1


def _print_several(
    subject: Subject,
    judged: list[tuple[Path, list[OldReport], Verdict]],
    arguments: argparse.Namespace,
) -> None:
    """Print the reports in the run's order. Only the first that differs gets replications."""
    judged.sort(key=lambda each: min((c.report for c in each[2].comparisons), default=inf))
    _tell_of_run(subject, [verdict for *_, verdict in judged], arguments)
    spreads_left = arguments.n > 0
    for path, olds, verdict in judged:
        if verdict.comparisons:
            print(printable(str(path)), end="\n\n")
            _print_figures(subject, olds, verdict, arguments, spreads_left)
            spreads_left &= not verdict.differences
    for path, _, verdict in judged:
        print(f"{printable(str(path))}: {verdict}")


def _tell_of_run(subject: Subject, verdicts: list[Verdict], arguments: argparse.Namespace) -> None:
    notes = []
    for verdict in verdicts:
        if verdict.commands:
            notes.append(f"the reports show these commands: {', '.join(verdict.commands)}")
        elif verdict.start and verdict.start != arguments.start:
            notes.append(f"the deck has no START; the report shows a count of {verdict.start}")
    for note in dict.fromkeys(notes):
        say(f"{subject.file}: note: {note}")


def _print_figures(
    subject: Subject,
    olds: list[OldReport],
    verdict: Verdict,
    arguments: argparse.Namespace,
    with_spread: bool,
) -> None:
    reports = len(verdict.reports)
    for comparison in verdict.comparisons:
        if reports > 1:
            print(f"Report {comparison.report + 1} of the run's {reports}\n")
        _print_side_by_side(comparison)
    differing = [(n, each) for n, each in enumerate(verdict.comparisons) if each.differences]
    if not differing:
        return
    index, comparison = differing[0]
    if olds and not verdict.commands:
        _print_other_count(olds[index], comparison, subject.outlines())
    if with_spread and not verdict.gap:
        if isinstance(subject, DeckSubject) and verdict.commands:
            subject = with_commands(subject, verdict.commands)
        counted = argparse.Namespace(**vars(arguments) | {"start": verdict.start})
        report = comparison.report if reports > 1 else None
        _print_spread(comparison, subject.model, counted, report)


def _joined(paths: list[Path], data: list[dict[str, object]]) -> dict[str, object]:
    reports = [{"file": str(path), **each} for path, each in zip(paths, data, strict=True)]
    return {"identical": all(each["identical"] for each in data), "reports": reports}


def _as_data(verdict: Verdict, dialect: str) -> dict[str, object]:
    """Figures are text, as the old report prints them."""
    rows = [
        {"report": each.report + 1, "section": row.section, "name": row.name, **pair._asdict()}
        for each in verdict.comparisons
        for row in each.rows
        for pair in row.pairs
    ]
    word = "inconclusive" if verdict.inconclusive else "differs"
    return {
        "identical": verdict.identical,
        "verdict": "identical" if verdict.identical else word,
        "message": str(verdict),
        "dialect": dialect,
        "start": verdict.start,
        "commands": verdict.commands,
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
