"""Translate a deck, run it, and print its reports."""

from __future__ import annotations

import argparse
from pathlib import Path

from simpy_gpss import SimulationError
from simpy_gpss.cli import script

from ..checking.ending import check_runnable
from .common import locate, read_deck


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("deck", type=Path)
    script.add_run_options(parser)


def run(arguments: argparse.Namespace) -> int:
    checked = read_deck(arguments)
    check_runnable(checked.program, arguments.start, arguments.until, arguments.warmup)
    try:
        return script.run(checked.model(), arguments)
    except SimulationError as error:
        raise locate(error, checked) from None
