"""Run a deck, and write one page with its Python, a diagram of its blocks, and plots."""

from __future__ import annotations

import argparse
from pathlib import Path

from simpy_gpss import Results, SimulationError
from simpy_gpss.cli import script
from simpy_gpss.io.files import write_whole

from ..checking.ending import check_runnable
from ..pipeline import Checked
from ..problems import DeckError
from .common import add_force_option, guard_output, locate, needs_extra, read_deck, say


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("deck", type=Path)
    add("-o", "--output", type=Path, metavar="PAGE", help="default: the deck's name with .html")
    add_force_option(parser)
    script.add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with needs_extra("plot", "inspect"):
        from .. import page
    output = arguments.output or Path(f"{arguments.deck.stem}.html")
    checked = read_deck(arguments)
    guard_output(output, arguments, page.is_own)
    results, trouble, status = _run(checked, arguments)
    if trouble:
        say(trouble)
    write_whole(output, page.render(checked, results, trouble).encode(errors="replace"))
    say(f"wrote {output}")
    return status


def _run(checked: Checked, arguments: argparse.Namespace) -> tuple[Results, str, int]:
    """The figures, what kept the run from its end, and the exit status."""
    try:
        model = script.build(checked.model(), arguments)
    except SimulationError as error:
        raise locate(error, checked) from None
    model.rehearse()
    model.history.start()
    model.on_report = lambda results: None
    try:
        check_runnable(checked.program, arguments.start, arguments.until)
        return script.run_with_progress(model, arguments.start, arguments.until), "", 0
    except DeckError as error:
        return model.results(), f"not run: {error.problems[0].message}", 0
    except SimulationError as error:
        return model.results(), str(locate(error, checked)), 1
    except KeyboardInterrupt:
        return model.results(), f"interrupted at clock {model.clock:.12g}", script.INTERRUPTED
