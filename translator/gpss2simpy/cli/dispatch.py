"""From a command line to its subcommand, and from a failure to an exit status."""

from __future__ import annotations

import argparse
import glob
import os
from collections.abc import Sequence
from pathlib import Path

from simpy_gpss import ParameterError
from simpy_gpss.cli.console import add_version_option, give_up_on, prepare_streams
from simpy_gpss.cli.script import INTERRUPTED

from ..models.source import python_name
from ..models.subjects import RunStopped
from ..models.written_files import FolderError
from ..problems import DeckError
from . import check, compare, inspect, migrate, replicate, run, text, translate, warmup
from .arguments import add_deck_options
from .output import CommandError, say

_COMMANDS = (migrate, check, translate, run, compare, inspect, replicate, warmup, text)
"""Each module has its command's name, and its docstring is the help."""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gpss2simpy", description="Turn GPSS models (decks) into SimPy code."
    )
    add_version_option(parser)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2]
        subparser = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(subparser)
        add_deck_options(subparser)
        subparser.set_defaults(perform=module.run, parser=subparser)
    return parser


def dispatch(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done; 1 a wrong deck, a stopped run or differing figures; 2 a wrong call."""
    prepare_streams()
    arguments = build_parser().parse_args(argv)
    try:
        _expand_wildcards(arguments)
        return int(arguments.perform(arguments))
    except ParameterError as error:
        arguments.parser.error(str(error))
    except (DeckError, CommandError, FolderError, RunStopped) as error:
        say(error)
        if isinstance(error, DeckError) and error.guess:
            say(f"note: the deck was {error.guess}")
    except OSError as error:
        return give_up_on(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    return 1


def _expand_wildcards(arguments: argparse.Namespace) -> None:
    """The shells of Windows leave `*` and `?` to the program."""
    given = vars(arguments)
    for name in {"decks", "reports"} & given.keys():
        given[name] = [path for pattern in given[name] for path in _matches(pattern)]
    for name in ("deck", "report"):
        if given.get(name):
            first, *others = _matches(given[name])
            if others:
                count = len(others) + 1
                arguments.parser.error(f"{given[name]} matches {count} files; give one {name}")
            if name == "deck" and first != given[name] and python_name(first):
                cause = "Python is run only where it is named in full; give that name"
                arguments.parser.error(f"{given[name]} matches {first}, but {cause}")
            given[name] = first


def _matches(pattern: Path) -> list[Path]:
    """A pattern that matches nothing stays, to be reported as a missing file."""
    if os.path.lexists(pattern):
        return [pattern]
    literal_brackets = str(pattern).replace("[", "[[]")
    return sorted(map(Path, glob.glob(literal_brackets))) or [pattern]
