"""Write a deck as Python."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from simpy_gpss.cli.script import run_with_progress, whole_number
from simpy_gpss.core.strings import printable
from simpy_gpss.io.files import write_whole

from ..models.source import python_name
from ..models.subjects import locating, open_subject
from ..options import Options
from ..pipeline import check_file
from ..python.formatting import is_untouched
from ..verifying.verdict import RunSettings, judge, read_for
from .common import (
    Failure,
    add_force_option,
    deck_options,
    guard_output,
    pass_on_notes,
    prove_aloud,
    say,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("deck", type=Path)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    add_force_option(parser)
    parser.add_argument(
        "--plain", action="store_true", help="write plain SimPy, checked against the exact model"
    )
    parser.add_argument(
        "--start",
        type=whole_number(1),
        metavar="N",
        help="count for the last START, or for one more if there is none or it is a warm-up",
    )
    parser.add_argument(
        "--report",
        type=Path,
        metavar="OLD",
        help="take dialect and count from an old report, and write only a model that reproduces it",
    )
    parser.add_argument(
        "--entry",
        action="append",
        default=[],
        metavar="LABEL",
        help="start a method here, so that `inject` can reach it",
    )


def run(arguments: argparse.Namespace) -> int:
    if python_name(arguments.deck):
        arguments.parser.error(f"{arguments.deck} is Python already; give the deck")
    if (output := arguments.output) is not None:
        if arguments.report and output.exists() and output.samefile(arguments.report):
            raise Failure(f"{output}: this is the old report; choose another name")
        guard_output(output, arguments, is_untouched)
    options = replace(deck_options(arguments), start=arguments.start)
    if arguments.report:
        options = _proved_options(arguments, options)
    checked = check_file(arguments.deck, options)
    pass_on_notes(checked, tell_of_start=True)
    source = prove_aloud(checked, options.start).source if arguments.plain else checked.python()
    if output is not None:
        write_whole(output, source.encode())
    elif sys.stdout.isatty():
        _print_highlighted(source)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(source.encode())  # Python source is UTF-8, whatever the locale is
    return 0


def _proved_options(arguments: argparse.Namespace, given: Options) -> Options:
    """Those with which `compare` finds the deck identical to the report."""
    olds, options = read_for(arguments.deck, arguments.report, given)
    subject = open_subject(arguments.deck, options)
    with locating(subject):
        verdict = judge(subject, olds, RunSettings(allow=tuple(options.allow)), run_with_progress)
    if not verdict.identical:
        advice = "nothing is written; `gpss2simpy compare` shows the figures side by side"
        raise Failure(f"{arguments.report}: {verdict}\n{advice}")
    say(printable(f"{arguments.report}: {verdict}"))
    return replace(options, start=options.start or verdict.start)


def _print_highlighted(source: str) -> None:
    from rich.console import Console
    from rich.syntax import Syntax

    Console().print(
        Syntax("", "python", theme="ansi_dark").highlight(source), soft_wrap=True, end=""
    )
