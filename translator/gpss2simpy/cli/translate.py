"""Translate a GPSS deck into a Python file."""

from __future__ import annotations

import argparse
import os
from dataclasses import replace
from pathlib import Path

from simpy_gpss.cli.script import add_repeatable, add_start_option, run_with_progress

from ..models.runtime_copy import RuntimeCopy, parts_for
from ..models.source import python_name
from ..models.subjects import locating, open_subject
from ..options import Options
from ..pipeline import check_file
from ..python.formatting import is_untouched
from ..reading.documents import file_and_number
from ..verifying.verdict import judge, read_for
from .arguments import add_force_option, add_standalone_option, check_standalone, deck_options
from .output import CommandError, guard_output, pass_on_notes, plain_aloud, say_of, write_text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("deck", type=Path, help="the file with the GPSS model")
    meaning = "the Python file to write; default: standard output"
    add("-o", "--output", type=Path, metavar="FILE", help=meaning)
    add_force_option(parser)
    meaning = "write ordinary SimPy, checked against the exact model, which has a line per block"
    add("--plain", action="store_true", help=meaning)
    add_standalone_option(parser)
    add_start_option(parser)
    meaning = (
        "take the dialect and the START count from this old report, and write the model only if "
        "it reproduces the report"
    )
    add("--report", type=Path, metavar="OLD", help=meaning)
    meaning = "begin a method at this block, so that Python code can `inject` transactions there"
    add_repeatable(parser, "--entry", "LABEL", meaning)


def run(arguments: argparse.Namespace) -> int:
    if python_name(arguments.deck):
        arguments.parser.error(f"{arguments.deck} is Python already; give the deck")
    check_standalone(arguments)
    if (output := arguments.output) is not None:
        report = arguments.report and file_and_number(arguments.report)[0]
        if report and output.exists() and output.samefile(report):
            raise CommandError(f"{output}: this is the old report; choose another name")
        guard_output(output, arguments, is_untouched)
    options = replace(deck_options(arguments), start=arguments.start)
    if arguments.report:
        options = _proved_options(arguments, options)
    checked = check_file(arguments.deck, options)
    pass_on_notes(checked, tell_of_start=True)
    source = plain_aloud(checked, options.start).source if arguments.plain else checked.python()
    if arguments.standalone:
        _write_runtime(output, source)
    write_text(source, output, _print_highlighted)
    return 0


def _write_runtime(output: Path, source: str) -> None:
    model = output.resolve() if output.is_symlink() else output  # Python imports from there
    parts = parts_for(source)
    copy = RuntimeCopy(model.parent, parts)
    if model.stem == copy.path.name or (model.exists() and not model.is_file()):
        raise CommandError(f"{output}: this cannot be a standalone model; choose another name")
    if not os.access(model if model.exists() else model.parent, os.W_OK):
        raise CommandError(
            f"{output}: it is write-protected, or has no folder; choose another place"
        )
    copy.write()
    needs = "simpy, numpy and, for ANOVA, scipy" if "anova" in parts else "simpy and numpy"
    say_of(copy.path, f"{copy.size()}; the model needs this folder, {needs}")
    if copy.edited:
        kept = ", ".join(copy.edited)
        say_of(copy.path, f"your edits are kept, and were no part of the check: {kept}")


def _proved_options(arguments: argparse.Namespace, given: Options) -> Options:
    """The options with which `compare` finds the deck identical to the report."""
    olds, options = read_for(arguments.deck, arguments.report, given)
    subject = open_subject(arguments.deck, options)
    with locating(subject):
        verdict = judge(subject, olds, perform=run_with_progress, allow=options.allow)
    if not verdict.identical:
        advice = "nothing is written; `gpss2simpy compare` shows the figures side by side"
        raise CommandError(f"{arguments.report}: {verdict}\n{advice}")
    say_of(arguments.report, verdict)
    commands = [*options.commands, *verdict.commands]
    return replace(options, start=options.start or verdict.start, commands=commands)


def _print_highlighted(source: str) -> None:
    from rich.console import Console
    from rich.syntax import Syntax

    Console().print(
        Syntax("", "python", theme="ansi_dark").highlight(source), soft_wrap=True, end=""
    )
