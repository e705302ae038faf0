"""What the subcommands share: options, reading the model, and output."""

from __future__ import annotations

import argparse
import codecs
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from simpy_gpss import dialects
from simpy_gpss.cli.script import add_allow_option, add_repeatable, assignment, whole_number
from simpy_gpss.core.strings import printable

from ..models.source import python_name
from ..models.subjects import DeckSubject, Subject, open_subject
from ..options import Options
from ..pipeline import Checked
from ..reading.decoding import is_encoding
from ..reading.documents import file_and_number

if TYPE_CHECKING:
    from ..verifying.plain import PlainFile

_WIDEST = 40  # one long string must not widen every row


class CommandError(Exception):
    """Ends the command with a message and exit status 1."""


def say(message: object) -> None:
    print(message, file=sys.stderr)


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'in a clone of gpss2simpy, run: pip install ".[{extra}]"'
        raise CommandError(f"{feature} needs the package {error.name}; {advice}") from None


def add_force_option(parser: argparse.ArgumentParser) -> None:
    meaning = "overwrite the output even if it was edited, or gpss2simpy did not write it"
    parser.add_argument("--force", action="store_true", help=meaning)


def add_format_option(parser: argparse.ArgumentParser) -> None:
    meaning = "print text for people or JSON for programs; default: text"
    choices = ["text", "json"]
    parser.add_argument("--format", type=str.lower, choices=choices, default="text", help=meaning)


def add_standalone_option(parser: argparse.ArgumentParser) -> None:
    meaning = "with --plain: also copy the runtime, so that the model runs without gpss2simpy"
    parser.add_argument("--standalone", action="store_true", help=meaning)


def check_standalone(arguments: argparse.Namespace) -> None:
    if arguments.standalone and not arguments.plain:
        arguments.parser.error("--standalone needs --plain, since an exact model needs the kernel")
    if arguments.standalone and arguments.output is None:
        arguments.parser.error("--standalone needs -o FILE, beside which it writes the runtime")


def guard_output(
    output: Path, arguments: argparse.Namespace, is_own: Callable[[str], bool]
) -> None:
    """Refuse to overwrite the deck, and without --force anything that gpss2simpy did not write."""
    python = python_name(arguments.deck)
    source = python.path if python else file_and_number(arguments.deck)[0]
    if output.exists() and output.samefile(source):
        raise CommandError(
            f"{output}: this is the {'model' if python else 'deck'} itself; choose another name"
        )
    guarded = output.is_file() and not arguments.force
    if guarded and not is_own(output.read_text(encoding="utf-8", errors="replace")):
        cause = "it was edited, or gpss2simpy did not write it"
        raise CommandError(f"{output}: not overwritten, because {cause}; --force overwrites it")


def _encoding(name: str) -> str:
    if not is_encoding(name):
        raise argparse.ArgumentTypeError(f"{name!r} is no text encoding, such as utf-8 or cp1251")
    return codecs.lookup(name).name


def _stream(text: str) -> tuple[str, int]:
    use, number = assignment(text.lower())
    if use not in dialects.STREAM_USES:
        raise argparse.ArgumentTypeError(
            f"{use!r} is no use of a stream; the uses are: {', '.join(dialects.STREAM_USES)}"
        )
    return use, whole_number(0 if use == "ties" else 1)(number)


def add_deck_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the deck")
    add = group.add_argument
    meaning = "the GPSS that the deck was written for; default: worked out from the deck"
    add("--dialect", type=str.lower, choices=list(dialects.BY_NAME), help=meaning)
    add("--encoding", type=_encoding, help="the text encoding, such as cp1251; default: detected")
    meaning = (
        f"draw from random stream N for a use ({', '.join(dialects.STREAM_USES)}), as in GPSS "
        "World's settings; ties=0 turns random tie-breaking off"
    )
    add_repeatable(group, "--stream", "USE=N", meaning, _stream)
    meaning = "read * as multiplication and # as indirection, as a setting of GPSS World does"
    add("--star-multiplies", action="store_true", help=meaning)
    add_repeatable(group, "--command", "TEXT", "add a command after the deck, such as 'START 100'")
    add_allow_option(parser)


def deck_options(arguments: argparse.Namespace) -> Options:
    return Options(
        arguments.dialect,
        arguments.encoding,
        getattr(arguments, "entry", ()),
        arguments.command,
        dict(arguments.stream),
        arguments.star_multiplies,
        arguments.allow,
    )


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    meaning = "a GPSS deck, or a model's Python file as model.py or model.py:Class"
    parser.add_argument("deck", type=Path, metavar="MODEL", help=meaning)


def read_subject(arguments: argparse.Namespace, options: Options | None = None) -> Subject:
    subject = open_subject(arguments.deck, options or deck_options(arguments))
    if isinstance(subject, DeckSubject):
        pass_on_notes(subject.checked)
    return subject


def plain_aloud(checked: Checked, start: int | None) -> PlainFile:
    from ..verifying.plain import checked_plain  # only --plain pays for importing it

    written = checked_plain(checked, start)
    say(printable(f"{checked.program.deck.file}: {written.verdict}"))
    return written


def pass_on_notes(checked: Checked, tell_of_start: bool = False) -> None:
    for warning in checked.warnings(tell_of_start):
        say(warning)


def aligned(rows: Sequence[Sequence[object]], names: int) -> Iterator[str]:
    """The first `names` columns go to the left, and the others to the right."""
    texts = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*texts, strict=True)]
    for row in texts:
        cells = zip(row, widths, strict=True)
        yield "  ".join(
            text.ljust(width) if index < names else text.rjust(width)
            for index, (text, width) in enumerate(cells)
        ).rstrip()


def figure(value: float) -> str:
    """Three decimals, as in a report, and more for a value that would vanish in them."""
    if math.isnan(value):
        return ""
    return f"{value:.3f}" if abs(value) >= 0.001 or abs(value) < 1e-12 else f"{value:.1e}"
