"""Write a deck as Python."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from simpy_gpss.cli.script import whole_number
from simpy_gpss.io.files import write_whole

from ..edited.naming import python_name
from ..pipeline import check_file
from ..python.formatting import is_untouched
from .common import add_force_option, deck_options, guard_output, pass_on_notes, prove_aloud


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
        help="with --plain: supply or replace the last START count",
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
    if arguments.start and not arguments.plain:
        arguments.parser.error("--start is for --plain; an exact model takes it when it is run")
    checked = check_file(arguments.deck, deck_options(arguments))
    pass_on_notes(checked, arguments, tell_of_start=arguments.start is None)
    if (output := arguments.output) is not None:
        guard_output(output, arguments, is_untouched)
    source = prove_aloud(checked, arguments.start).source if arguments.plain else checked.python()
    if output is not None:
        write_whole(output, source.encode())
    elif sys.stdout.isatty():
        _print_highlighted(source)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(source.encode())  # Python source is UTF-8, whatever the locale is
    return 0


def _print_highlighted(source: str) -> None:
    from rich.console import Console
    from rich.syntax import Syntax

    Console().print(
        Syntax("", "python", theme="ansi_dark").highlight(source), soft_wrap=True, end=""
    )
