"""Run a model many times with independent random numbers, and summarize its figures."""

from __future__ import annotations

import argparse
import logging
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile
from typing import TYPE_CHECKING, Any

from simpy_gpss import Experiment, ParameterError, Value, replicate
from simpy_gpss.cli import script
from simpy_gpss.experiments.any_model import AnyModel
from simpy_gpss.experiments.outcome import UNFINISHED

from ..checking.program import Program
from ..problems import Line, Problem
from ..subjects import DeckSubject, locating
from .common import Failure, add_model_argument, needs_extra, read_subject, say
from .tables import aligned, figure

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECT_SECONDS = 10
_MOST_UNFINISHED_SHOWN = 32


def _values(text: str) -> tuple[str, list[Value]]:
    name, values = script.assignment(text)
    if not all(parts := [part.strip() for part in values.split(",")]):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=A,B")
    return name, [script.parse_value(part) for part in parts]


def _confidence(text: str) -> float:
    if not re.fullmatch(r"0?\.\d+", text) or not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is no fraction such as 0.95")
    return float(text)


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--jobs", type=script.whole_number(1), metavar="J", help="default: one for each core")
    add("--scheduler", metavar="ADDRESS", help="replicate on the workers of this Dask scheduler")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_argument(parser)
    add("-n", type=script.whole_number(1), default=30, help="replications; default 30")
    add(
        "--vary",
        type=_values,
        action="append",
        default=[],
        metavar="NAME=A,B",
        help="try each of these values of a parameter, with the same random numbers",
    )
    add("--confidence", type=_confidence, default=0.95, metavar="C", help="default: 0.95")
    add("--summary", action="store_true", help="as CSV, give the summary instead of every run")
    script.add_model_options(parser)
    script.add_warmup_and_format(parser)
    add_worker_options(parser)


def run(arguments: argparse.Namespace) -> int:
    subject = read_subject(arguments)
    subject.check_runnable(arguments.start, arguments.until, arguments.warmup)
    if len(vary := dict(arguments.vary)) < len(arguments.vary):
        raise ParameterError("--vary names one parameter twice")
    for name, _ in (*arguments.vary, *arguments.set):
        if isinstance(subject, DeckSubject) and (line := _set_again(subject.checked.program, name)):
            say(Problem(line, f"this sets {name.upper()} again, over the value given", fatal=False))
    with locating(subject):
        experiment = experiment_for(
            subject.model,
            arguments,
            vary=vary,
            warmup=arguments.warmup,
            warmup_time=arguments.warmup_time,
            confidence=arguments.confidence,
        )
    if arguments.format == "text":
        _print_summary(experiment)
    else:
        _export(experiment, arguments.format, arguments.summary)
    return script.INTERRUPTED if experiment.interrupted else 1 if experiment.failures else 0


def _set_again(program: Program, name: str) -> Line | None:
    """Where the deck changes a parameter between its STARTs."""
    commands = list(dropwhile(lambda command: command.name != "START", program.commands))
    while commands and commands[-1].name != "START":
        commands.pop()
    for command in commands:
        target = getattr(command.get("target"), "of", None)
        subject = command.source.label or getattr(target, "name", "")
        if command.name in ("EQU", "STORAGE", "INITIAL") and subject == name.upper():
            return command.source.line
    return None


def experiment_for(model: type[AnyModel], arguments: argparse.Namespace, **more: Any) -> Experiment:
    """Replicate as the command line asks, and name the runs that have failed."""
    with _executor(arguments.scheduler) as executor, warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\d+ of \d+ runs have no figures")
        experiment = replicate(
            model,
            arguments.n,
            seed=arguments.seed,
            parameters=script.parameters_of(arguments),
            start=arguments.start,
            until=arguments.until,
            executor=executor,
            jobs=arguments.jobs,
            limits=script.limits_of(arguments),
            allow=arguments.allow,
            **more,
        )
    unfinished = [failure for failure in experiment.failures if failure.cause in UNFINISHED]
    failed = [failure for failure in experiment.failures if failure.cause not in UNFINISHED]
    for failure in failed + unfinished[:_MOST_UNFINISHED_SHOWN]:
        say(f"{arguments.deck}: {failure}")
    if (rest := len(unfinished) - _MOST_UNFINISHED_SHOWN) > 0:
        say(f"{arguments.deck}: and {rest:,} more runs were not finished")
    return experiment


@contextmanager
def _executor(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    with needs_extra("dask", "--scheduler"):
        from distributed import Client
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its errors are tracebacks
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise Failure(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            say(f"note: the scheduler at {address} has no workers yet; waiting for one")
        yield client.get_executor(pure=False)
        if client.status != "running":
            say(f"the connection to the scheduler at {address} was lost")


def _print_summary(experiment: Experiment) -> None:
    summary, varied = experiment.summary, experiment.varied
    if summary.empty:
        return
    percent = f"{100 * experiment.confidence:g}%"
    heading = [*varied, "section", "name", "figure", "n", "mean", "std", f"{percent} from", "to"]
    rows = [[*row[:-4], *map(figure, row[-4:])] for row in summary.itertuples(index=False)]
    print(*aligned([heading, *rows], names=len(varied) + 3), sep="\n")


def _export(experiment: Experiment, form: str, summary_only: bool) -> None:
    from simpy_gpss.results.export import write_csv, write_json

    if form == "csv":
        frame = experiment.summary if summary_only else experiment.runs
        write_csv(list(frame.columns), frame.itertuples(index=False), sys.stdout)
        return
    data = {
        "confidence": experiment.confidence,
        "summary": experiment.summary.to_dict("records"),
        "runs": [] if summary_only else experiment.runs.to_dict("records"),
        "failures": [failure._asdict() for failure in experiment.failures],
    }
    write_json(data, sys.stdout)
