"""The arguments that the subcommands share, and the model that they name."""

from __future__ import annotations

import argparse
import codecs
from pathlib import Path

from simpy_gpss import dialects
from simpy_gpss.cli.script import add_allow_option, add_repeatable, assignment, whole_number

from ..models.subjects import DeckSubject, Subject, open_subject
from ..options import Options
from ..reading.decoding import is_encoding
from .output import pass_on_notes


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
