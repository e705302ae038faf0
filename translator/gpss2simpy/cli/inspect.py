"""Run a model, and write an HTML page with its Python, a block diagram, a replay and plots."""

from __future__ import annotations

import argparse
from pathlib import Path

from simpy_gpss import ParameterError, Results
from simpy_gpss.cli import script
from simpy_gpss.core.strings import printable
from simpy_gpss.io.files import write_whole
from simpy_gpss.model.base import AnyModel
from simpy_gpss.model.quiet import quiet_model

from ..models.subjects import DeckSubject, RunStopped, Subject, locating
from ..problems import DeckError
from .arguments import add_force_option, add_model_argument, read_subject
from .output import guard_output, needs_extra, plain_aloud, say

_STEPS, _MOST_STEPS = 5_000, 100_000


def _replay_start(text: str) -> float:
    value = script.parse_value(text)
    if not isinstance(value, int | float) or value < 0:
        raise argparse.ArgumentTypeError(f"{text!r} is no clock time; give a number from 0")
    return value


def _replay_steps(text: str) -> int:
    if (steps := script.whole_number(0)(text)) > _MOST_STEPS:
        raise argparse.ArgumentTypeError(
            f"a replay has at most {_MOST_STEPS} steps; --replay-from chooses where they begin"
        )
    return steps


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_argument(parser)
    meaning = "the HTML file to write; default: the model's file name with .html"
    add("-o", "--output", type=Path, metavar="PAGE", help=meaning)
    meaning = "show the deck's plain SimPy in place of the exact model"
    add("--plain", action="store_true", help=meaning)
    meaning = "begin the replay at this clock time (default: 0)"
    add("--replay-from", type=_replay_start, default=0, metavar="T", help=meaning)
    meaning = f"how many block entries to replay, from 0 to {_MOST_STEPS} (default: {_STEPS})"
    add("--replay-steps", type=_replay_steps, default=_STEPS, metavar="N", help=meaning)
    add_force_option(parser)
    script.add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with needs_extra("plot", "inspect"):
        from .. import page
    subject = read_subject(arguments)
    output = arguments.output or Path(f"{Path(subject.file).stem}.html")
    guard_output(output, arguments, page.is_own)
    sources = None
    if arguments.plain:
        if not isinstance(subject, DeckSubject):
            raise ParameterError(
                f"--plain is for a deck, and {arguments.deck} is Python already; drop --plain"
            )
        written = plain_aloud(subject.checked, arguments.start)
        sources = page.side_by_side(subject.checked, written.source, written.counterparts())
    with locating(subject):
        model = quiet_model(subject.model, every_start=True, **script.model_settings(arguments))
    render = page.prepare(subject, model, sources)
    runs = page.Runs()
    runs.record(model, arguments.replay_from, arguments.replay_steps)
    model.on_report = runs.add
    results, trouble, status = _run(subject, model, arguments)
    runs.end_with(results)
    if trouble:
        say(trouble)
    write_whole(output, render(runs, trouble, _settings(arguments)).encode(errors="replace"))
    say(f"wrote {output}")
    return status


def _settings(arguments: argparse.Namespace) -> str:
    """The options by which the run differs from the text that the page shows."""
    words = [f"--set {name}={value}" for name, value in arguments.set]
    for option in ("start", "until", "seed"):
        if (value := getattr(arguments, option)) is not None:
            words.append(f"--{option} {value:.15g}" if option == "until" else f"--{option} {value}")
    return printable(" ".join(words))


def _run(
    subject: Subject, model: AnyModel, arguments: argparse.Namespace
) -> tuple[Results, str, int]:
    """The figures, what kept the run from its end, and the exit status."""
    try:
        subject.check_runnable(arguments.start, arguments.until)
        with locating(subject):
            return script.run_with_progress(model, arguments.start, arguments.until), "", 0
    except DeckError as error:
        return model.results(), f"not run: {error.problems[0].message}", 0
    except RunStopped as error:
        return model.results(), str(error), 1
    except KeyboardInterrupt:
        return model.results(), f"interrupted at clock {model.clock:.12g}", script.INTERRUPTED
