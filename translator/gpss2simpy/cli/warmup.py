"""Suggest a warm-up time from pilot runs, or say that the model does not settle."""

from __future__ import annotations

import argparse
from pathlib import Path

from simpy_gpss import ParameterError, suggest_warmup
from simpy_gpss.cli import script

from ..models.subjects import locating
from .arguments import add_force_option, add_model_argument, read_subject
from .output import guard_output, needs_extra

_PICTURES = (".png", ".svg", ".pdf")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_argument(parser)
    add("-n", type=script.whole_number(1), default=10, help="the number of pilot runs; default 10")
    meaning = f"plot the model's content over time into this file ({', '.join(_PICTURES)})"
    add("--plot", type=Path, metavar="FILE", help=meaning)
    add_force_option(parser)
    script.add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.plot:
        if arguments.plot.suffix.lower() not in _PICTURES:
            raise ParameterError(f"the plot's name must end in one of {', '.join(_PICTURES)}")
        guard_output(arguments.plot, arguments, is_own=lambda text: False)
        with needs_extra("plot", "--plot"):
            from matplotlib.figure import Figure
    subject = read_subject(arguments)
    subject.check_runnable(arguments.start, arguments.until)
    settings = script.model_settings(arguments)
    with locating(subject):
        advice = suggest_warmup(
            subject.model, arguments.n, length=arguments.until, start=arguments.start, **settings
        )
    print(advice)
    if arguments.plot:
        figure = Figure(layout="constrained")
        advice.plot(figure.subplots())
        figure.savefig(arguments.plot)
    return 0 if advice.settles else 1
