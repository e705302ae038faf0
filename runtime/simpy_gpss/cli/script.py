"""Running a model from a command line: `python model.py` and `gpss2simpy run` alike."""

from __future__ import annotations

import argparse
import math
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ..core.arithmetic import Value
from ..core.errors import NotInstalled, ParameterError, SimulationError
from ..core.limits import Limits
from ..core.strings import printable
from ..io.progress import progress_bar
from ..model.base import AnyModel, engine_of
from ..model.parameters import keywords_for
from ..results import Results
from .console import add_version_option, give_up_on, prepare_streams
from .visits_file import writing_visits

INTERRUPTED = 130
_LIMITS = [limit.name for limit in fields(Limits)]


def whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least {least}")
        return int(text)

    return parse


def clock_time(text: str) -> float:
    value = parse_value(text)
    if isinstance(value, str) or value <= 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return value  # type: ignore[no-any-return]


def parse_value(text: str) -> Value:
    for kind in (int, float):
        try:
            if math.isfinite(value := kind(text)):
                return value
        except (ValueError, OverflowError):
            continue
    return text


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals and value):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


def _limit(text: str) -> tuple[str, int]:
    name, value = assignment(text)
    if name not in _LIMITS:
        raise argparse.ArgumentTypeError(
            f"there is no limit {name!r}; the limits are: {', '.join(_LIMITS)}"
        )
    return name, whole_number(1)(value)


def _parameter(text: str) -> str | int:
    if not text:
        raise argparse.ArgumentTypeError("a parameter is a name or a number")
    return whole_number(1)(text) if text.isdecimal() else text


def add_repeatable(
    parser: argparse._ActionsContainer,
    option: str,
    metavar: str,
    help: str,
    parse: Callable[[str], object] = str,
) -> None:
    """An option whose values are collected in a list."""
    parser.add_argument(option, type=parse, action="append", default=[], metavar=metavar, help=help)


def add_start_option(parser: argparse.ArgumentParser) -> None:
    meaning = "termination count of the last START; adds a START if the deck has none to measure"
    parser.add_argument("--start", type=whole_number(1), metavar="N", help=meaning)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_start_option(parser)
    add("--until", type=clock_time, metavar="T", help="stop just before this clock time")
    add(
        "--seed",
        type=whole_number(0),
        metavar="N",
        help="seed for PCG64 random numbers, in place of the dialect's",
    )
    settable = "an EQU name, a capacity or an INITIAL value"
    add_repeatable(parser, "--set", "NAME=VALUE", f"change {settable}", assignment)
    add_repeatable(parser, "--limit", "NAME=N", f"change a limit: {', '.join(_LIMITS)}", _limit)


def add_warmup_and_format(parser: argparse.ArgumentParser) -> None:
    warmup = parser.add_mutually_exclusive_group().add_argument
    meaning = "first run to this termination count, then RESET"
    warmup("--warmup", type=whole_number(0), default=0, metavar="N", help=meaning)
    warmup(
        "--warmup-time",
        type=clock_time,
        default=0,
        metavar="T",
        help="first run to this clock time, then RESET",
    )
    parser.add_argument("--format", type=str.lower, choices=["text", "json", "csv"], default="text")


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    add_warmup_and_format(parser)
    add = parser.add_argument
    add("--trace", action="store_true", help="list block entries on standard error")
    add("--visits", type=Path, metavar="FILE.csv", help="write a row for each stay at an entity")
    meaning = "add a transaction's parameter to those rows, by name or number"
    add_repeatable(parser, "--visit-parameter", "NAME", meaning, _parameter)


def model_settings(options: argparse.Namespace) -> dict[str, Any]:
    """The keywords by which `quiet_model`, and each tool that calls it, sets up a model."""
    return {
        "parameters": {name: parse_value(value) for name, value in options.set},
        "seed": options.seed,
        "limits": Limits(**dict(options.limit)),
        "allow": options.allow,
    }


def run_with_progress(
    model: AnyModel, start: int | None, until: float | None, **warmup: Any
) -> Results:
    with progress_bar(partial(AnyModel.progress, model)):
        return model.run(start, until, **warmup)


def _visits_file(model: AnyModel, options: argparse.Namespace) -> AbstractContextManager[None]:
    if options.visits is not None:
        return writing_visits(engine_of(model).visits, options.visits, options.visit_parameter)
    if options.visit_parameter:
        raise ParameterError("--visit-parameter needs --visits FILE.csv")
    return nullcontext()


def run(model_class: type[AnyModel], options: argparse.Namespace) -> int:
    """Run, and print the reports: as text, each as it comes. Returns the exit status."""
    settings = model_settings(options)
    keywords = keywords_for(model_class, settings["parameters"])
    model = model_class(seed=options.seed, limits=settings["limits"], **keywords)
    for folder in options.allow:
        AnyModel.allow(model, folder)
    printed: list[str] = []
    if options.format == "text":
        model.on_report = _print_report
        model.journal = lambda line: print(printable(line))
    else:
        model.journal = printed.append
    if options.trace:
        if (trace := getattr(engine_of(model), "trace", None)) is None:
            raise ParameterError(
                "--trace lists block entries, and a plain model has no blocks; trace the exact"
                " model"
            )
        trace.start(lambda record: print(record, file=sys.stderr))
    engine, announce = engine_of(model), model.on_report
    reported_at: list[object] = []

    def on_report(results: Results) -> None:
        reported_at[:] = engine.pause, engine.now
        announce(results)

    model.on_report = on_report
    warmup = {"warmup": options.warmup, "warmup_time": options.warmup_time}
    try:
        with _visits_file(model, options):
            run_with_progress(model, options.start, options.until, **warmup)
        if place := engine.pause:
            if reported_at != [place, engine.now]:
                AnyModel.report(model)
            print(f"paused at clock {engine.now:.12g}: {place}", file=sys.stderr)
    except KeyboardInterrupt:
        model.report()
        print(f"interrupted at clock {model.clock:.12g}", file=sys.stderr)
        return INTERRUPTED
    finally:
        if options.format != "text":
            from ..results.export import write_run

            write_run(model.reports, printed, options.format, sys.stdout)
        sys.stdout.flush()
    return 0


def _print_report(results: Results) -> None:
    results.write_report(sys.stdout)
    print(flush=True)


def add_allow_option(parser: argparse.ArgumentParser) -> None:
    add_repeatable(parser, "--allow", "FOLDER", "let the deck reach files in this folder too")


def interrupt_on_sigterm() -> None:
    """Treat it as Ctrl-C, so that no result is lost."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)


def main(model_class: type[AnyModel]) -> NoReturn:
    parser = argparse.ArgumentParser(description=f"Run the model {model_class.__name__}.")
    add_run_options(parser)
    add_allow_option(parser)
    add_version_option(parser)
    try:
        prepare_streams()
        interrupt_on_sigterm()
        sys.exit(run(model_class, parser.parse_args()))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except ParameterError as error:
        parser.error(str(error))
    except NotInstalled as error:
        sys.exit(f"{parser.prog}: {error}")
    except OSError as error:
        sys.exit(give_up_on(error))
    except SimulationError as error:
        file = error.file or model_class.deck or parser.prog
        sys.exit(f"{file}:{error.line}: {error}" if error.line else f"{file}: {error}")
