"""Print the plain text of a GPSS World or GPSS Studio file, a report or a document."""

from __future__ import annotations

import argparse
from pathlib import Path

from simpy_gpss.core.strings import printable

from ..dialects import declared
from ..problems import Line
from ..reading.contents import Contents, read_contents
from ..reading.deck_signs import readings_of
from ..reading.decoding import report_heading
from .arguments import add_force_option
from .output import guard_output, say_of, write_text

_NAMING_FILES = ("INCLUDE", "OPEN", "FILEDEF")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    meaning = "the file to read; notes.md#2 means the second deck in that document"
    add("deck", type=Path, metavar="FILE", help=meaning)
    meaning = "the text file to write; default: standard output"
    add("-o", "--output", type=Path, metavar="FILE", help=meaning)
    add_force_option(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.command or arguments.stream or arguments.star_multiplies:
        options = "--command, --stream and --star-multiplies"
        arguments.parser.error(f"{options} are no part of a file's text; give them when you run it")
    contents = read_contents(arguments.deck, arguments.encoding)
    lines = _wanted(contents)
    rows = [line.text for line in lines]
    if not (report_heading(lines) or contents.file.suffix.lower() == ".gpr"):
        rows = _with_dialect(lines, arguments.dialect, contents.is_native)
    text = "\n".join(rows) + "\n"
    if (output := arguments.output) is not None:
        guard_output(output, arguments, lambda old: old == text)
    write_text(text, output, _print_harmless)
    if output is None or output.resolve().parent != contents.file.resolve().parent:
        _tell_of_other_files(contents, lines)
    return 0


def _print_harmless(text: str) -> None:
    for row in text.removesuffix("\n").split("\n"):
        print(printable(row.expandtabs()))


def _wanted(contents: Contents) -> list[Line]:
    if contents.number is not None or len(contents.listed_decks) == 1:
        return contents.deck()
    if contents.listed_decks:
        say_of(contents.file, f"note: {contents.advice_on_choice()}")
        return contents.lines
    if not any(line.text.strip() for line in contents.lines):
        say_of(contents.file, "note: this file holds no text; pictures are not read")
    return contents.report_lines()


def _with_dialect(lines: list[Line], given: str | None, is_native: bool) -> list[str]:
    """The comment goes last, so that the lines keep the numbers that messages gave them."""
    stated = declared(lines)
    dialect = given or ("world" if is_native and not stated else "")
    comment = f"* dialect: {dialect}"
    if dialect and stated:
        return [comment if line is stated.line else line.text for line in lines]
    return [line.text for line in lines] + [comment] * bool(dialect)


def _tell_of_other_files(contents: Contents, lines: list[Line]) -> None:
    if contents.is_document and not contents.listed_decks:
        return
    if any(s.verb in _NAMING_FILES and s.fields for s in readings_of(lines, None)[0]):
        advice = "the deck names other files, so keep its text in the same folder as they are"
        say_of(contents.file, f"note: {advice}")
