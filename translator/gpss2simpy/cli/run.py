"""Run a deck or a model's Python file, and print its reports."""

from __future__ import annotations

import argparse

from simpy_gpss.cli import script

from ..models.subjects import locating
from .arguments import add_model_argument, read_subject


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    script.add_run_options(parser)


def run(arguments: argparse.Namespace) -> int:
    subject = read_subject(arguments)
    subject.check_runnable(arguments.start, arguments.until, arguments.warmup)
    with locating(subject):
        return script.run(subject.model, arguments)
