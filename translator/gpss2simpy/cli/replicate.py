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
from simpy_gpss.core.strings import printable
from simpy_gpss.experiments import missed_precision
from simpy_gpss.experiments.intervals import DEFAULT_MAX_N
from simpy_gpss.experiments.outcome import Row
from simpy_gpss.experiments.replication import UNFINISHED
from simpy_gpss.experiments.workers import Workers
from simpy_gpss.model.base import AnyModel

from ..checking.program import Program
from ..models.subjects import DeckSubject, is_deck, locating
from ..problems import Line, Problem
from .arguments import add_model_argument, read_subject
from .output import CommandError, aligned, figure, needs_extra, say

if TYPE_CHECKING:
    from concurrent.futures import Executor

_DEFAULT_N = 30
_CONNECT_SECONDS = 10
_HEAD_START_SECONDS = 0.3  # a smaller experiment is over before workers could start
_MOST_UNFINISHED_SHOWN = 32


def _values(text: str) -> tuple[str, list[Value]]:
    name, values = script.assignment(text)
    if not all(parts := [part.strip() for part in values.split(",")]):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=A,B")
    return name, [script.parse_value(part) for part in parts]


def _fraction(text: str) -> float:
    if not re.fullmatch(r"0?\.\d+", text) or not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is no fraction such as 0.95 or 0.05")
    return float(text)


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    meaning = "the number of worker processes; default: one per core"
    add("--jobs", type=script.whole_number(1), metavar="J", help=meaning)
    add("--scheduler", metavar="ADDRESS", help="replicate on the workers of this Dask scheduler")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_argument(parser)
    add("-n", type=script.whole_number(1), help=f"how many runs to make; default {_DEFAULT_N}")
    meaning = (
        "try each of these values of a parameter, with the same seeds, and compare with the first"
    )
    script.add_repeatable(parser, "--vary", "NAME=A,B", meaning, _values)
    meaning = "the confidence level of the intervals; default 0.95"
    add("--confidence", type=_fraction, default=0.95, metavar="C", help=meaning)
    meaning = "keep the figures that match, such as LINE.mean_time, queues or '*.utilization'"
    script.add_repeatable(parser, "--only", "PATTERN", meaning)
    meaning = "add replications until each interval's half-width is at most this share of its mean"
    add("--precision", type=_fraction, metavar="R", help=meaning)
    meaning = f"the most replications for --precision; default {DEFAULT_MAX_N}"
    add("--max-n", type=script.whole_number(1), metavar="N", help=meaning)
    table = parser.add_mutually_exclusive_group().add_argument
    table("--summary", action="store_true", help="as CSV, give the summary instead of every run")
    table("--differences", action="store_true", help="as CSV, give the differences for --vary")
    script.add_model_options(parser)
    script.add_warmup_and_format(parser)
    add_worker_options(parser)


def run(arguments: argparse.Namespace) -> int:
    subject = read_subject(arguments)
    subject.check_runnable(arguments.start, arguments.until, arguments.warmup)
    if len(vary := dict(arguments.vary)) < len(arguments.vary):
        raise ParameterError("--vary names one parameter twice; list all its values in one --vary")
    if arguments.differences and not vary:
        raise ParameterError(
            "--differences needs --vary NAME=A,B, which gives it values to compare"
        )
    arguments.n = arguments.n or min(_DEFAULT_N, arguments.max_n or _DEFAULT_N)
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
            only=arguments.only,
            precision=arguments.precision,
            max_n=arguments.max_n,
        )
    firsts = (values[0] for values in vary.values())
    baseline = dict(zip(experiment.varied, firsts, strict=True))
    if arguments.format == "text":
        _print_text(experiment, baseline)
    else:
        _export(experiment, baseline, arguments)
    if experiment.precision_reached is False:
        say(f"{arguments.deck}: warning: {missed_precision(experiment)}")
        if experiment.imprecise:
            say(
                "--only chooses the figures that must reach it, and --max-n allows more replications"
            )
    return script.INTERRUPTED if experiment.interrupted else 1 if experiment.failures else 0


def _set_again(program: Program, name: str) -> Line | None:
    """Where the deck changes a parameter between its STARTs."""
    commands = list(dropwhile(lambda command: not command.verb.starts, program.commands))
    while commands and not commands[-1].verb.starts:
        commands.pop()
    for command in commands:
        target = getattr(command.get("target"), "of", None)
        subject = command.source.label or getattr(target, "name", "")
        if command.verb.presets and subject == name.upper():
            return command.line
    return None


def experiment_for(model: type[AnyModel], arguments: argparse.Namespace, **more: Any) -> Experiment:
    """Replicate as the command line asks, and name the runs that have failed."""
    with _executor(arguments) as executor, warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\d+ of \d+ runs have no figures")
        warnings.filterwarnings("ignore", r"the precision \S+ was not reached")
        experiment = replicate(
            model,
            arguments.n,
            start=arguments.start,
            until=arguments.until,
            executor=executor,
            jobs=arguments.jobs,
            **script.model_settings(arguments),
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
def _executor(arguments: argparse.Namespace) -> Iterator[Executor | None]:
    if arguments.scheduler is not None:
        with _cluster(arguments.scheduler) as cluster:
            yield cluster
    elif arguments.jobs is None and is_deck(arguments.deck) and not arguments.limit:
        # A deck within the usual limits cannot kill this process, as an owner's Python might.
        with Workers(None, head_start=_HEAD_START_SECONDS) as workers:
            yield workers
    else:
        yield None


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    with needs_extra("dask", "--scheduler"):
        from distributed import Client
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its errors are tracebacks
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise CommandError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            say(f"note: the scheduler at {address} has no workers yet; waiting for one")
        yield client.get_executor(pure=False)
        if client.status != "running":
            say(f"the connection to the scheduler at {address} was lost")


def _print_text(experiment: Experiment, baseline: dict[str, Value]) -> None:
    if not (summary := experiment.summary_rows()):
        return
    _print_intervals(summary, experiment)
    if baseline and (differences := experiment.difference_rows(baseline)):
        settings = ", ".join(f"{name}={value}" for name, value in baseline.items())
        print(f"\nDifferences from {printable(settings)}, paired by seed:")
        _print_intervals(differences, experiment)
    if experiment.precision_reached:
        print(f"\nThe precision {experiment.precision:g} took {experiment.n} replications.")


def _print_intervals(found: list[Row], experiment: Experiment) -> None:
    varied, percent = experiment.varied, f"{100 * experiment.confidence:g}%"
    heading = [*varied, "section", "name", "figure", "n", "mean", "std", f"{percent} from", "to"]
    rows = [[*row[:-4], *map(figure, row[-4:])] for row in found]
    print(*aligned([heading, *rows], names=len(varied) + 3), sep="\n")


def _export(
    experiment: Experiment, baseline: dict[str, Value], arguments: argparse.Namespace
) -> None:
    from simpy_gpss.results.export import write_csv, write_json

    if arguments.format == "csv":
        if arguments.differences:
            frame = experiment.difference(baseline)
        else:
            frame = experiment.summary if arguments.summary else experiment.runs
        write_csv(list(frame.columns), frame.itertuples(index=False), sys.stdout)
        return
    without_runs = arguments.summary or arguments.differences
    data: dict[str, Any] = {
        "confidence": experiment.confidence,
        "summary": experiment.summary.to_dict("records"),
        "runs": [] if without_runs else experiment.runs.to_dict("records"),
        "failures": [failure._asdict() for failure in experiment.failures],
    }
    if baseline:
        data["baseline"] = baseline
        data["differences"] = experiment.difference(baseline).to_dict("records")
    if experiment.precision is not None:
        data["precision"] = experiment.precision
        data["precision_reached"] = experiment.precision_reached
    write_json(data, sys.stdout)
