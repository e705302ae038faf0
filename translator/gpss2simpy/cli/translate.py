"""Write a deck as Python."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from simpy_gpss.files import write_whole

from ..emission.formatting import is_untouched
from .common import Failure, read_deck


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("deck", type=Path)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    parser.add_argument("--force", action="store_true", help="overwrite an edited or foreign file")
    parser.add_argument(
        "--entry",
        action="append",
        default=[],
        metavar="LABEL",
        help="start a method here, so that `inject` can reach it",
    )


def run(arguments: argparse.Namespace) -> int:
    source, output = read_deck(arguments).python(), arguments.output
    if output is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(source.encode())  # Python source is UTF-8, whatever the console is
        return 0
    if output.exists() and output.samefile(arguments.deck):
        raise Failure(f"{output}: this is the deck itself; choose another name for the Python")
    guarded = output.is_file() and not arguments.force
    if guarded and not is_untouched(output.read_text(encoding="utf-8", errors="replace")):
        cause = "it was edited, or gpss2simpy did not write it"
        raise Failure(f"{output}: not overwritten, because {cause}; --force overwrites it")
    write_whole(output, source.encode())
    return 0
