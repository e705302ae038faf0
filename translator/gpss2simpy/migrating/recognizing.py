"""Whether a file is a deck, a report or neither, by what it holds. This runs in a worker."""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from simpy_gpss import dialects
from simpy_gpss.core.errors import Stop
from simpy_gpss.io.files import Folders

from .. import dialects as dialect_choice
from ..options import Options
from ..problems import DeckError, Line
from ..reading.cards import without_sequence_numbers
from ..reading.contents import Contents, read_contents
from ..reading.deck_signs import has_model, readings_of, reads_as_deck, soundest
from ..reading.decoding import report_heading
from ..reading.documents import BINARY_SUFFIXES, is_binary_document
from ..reading.includes import Includes
from ..reading.statement import Statement
from ..verifying.old_report import OldReport
from ..verifying.origin import reports_in
from .walking import DECK_SUFFIXES, TELLING_SUFFIXES, has_suffix

_T = TypeVar("_T")
_QUOTED = re.compile(r"\"([^\"]+)\"|'([^']+)'|FILE=(\w+)", re.IGNORECASE)
_OPENS = re.compile(r"\bopen\s*\(", re.IGNORECASE)
_FILE_VERBS = ("OPEN", "FILEDEF", "GETLIST", "BGETLIST")


@dataclass
class ReportFile:
    path: str
    olds: list[OldReport]
    fault: str = ""
    """Why it cannot be read."""

    @property
    def dialect(self) -> str:
        return self.olds[0].dialect.name


@dataclass
class DeckFile:
    path: str
    fingerprint: str
    """A checksum that a deck shares with its copies."""
    is_native: bool = False
    declared: str = ""
    is_whole: bool = False
    """Whether it has a GENERATE and a START, as a part of another deck seldom has."""
    includes: list[str] = field(default_factory=list)
    data_files: dict[str, str] = field(default_factory=dict)

    @property
    def dialect(self) -> str:
        """What the file itself says, if anything."""
        return self.declared or (dialects.WORLD.name if self.is_native else "")


def recognize(path: str, options: Options) -> list[DeckFile | ReportFile]:
    """A document may hold several of each, whose paths then end in #1, #2 and so on."""
    try:
        contents = read_contents(Path(path), options.encoding)
        listed = contents.listed_decks
    except DeckError as error:
        return list(filter(None, [unreadable(path, str(error))]))
    is_binary = is_binary_document(contents.file)
    is_headed = report_heading(contents.lines) is not None
    may_be_deck = not (is_headed or is_binary or contents.listings)
    if may_be_deck and (deck := _as_deck(path, contents.lines, contents.is_native, options)):
        return [deck]
    decks = [_as_deck(name, lines, False, options, True) for name, lines in _named(path, listed)]
    reports = _as_reports(path, contents, is_headed)
    if is_binary and not reports and contents.shows_a_deck():
        reports = [ReportFile(path, [], contents.advice_on_deck())]
    return [*filter(None, decks), *reports]


def _named(path: str, parts: list[_T]) -> list[tuple[str, _T]]:
    return [(f"{path}#{n}" if len(parts) > 1 else path, part) for n, part in enumerate(parts, 1)]


def _as_reports(path: str, contents: Contents, is_headed: bool) -> list[ReportFile]:
    try:
        olds = reports_in(contents)
    except DeckError as error:
        return [ReportFile(path, [], str(error))] if is_headed else []
    if not contents.is_document:
        return [ReportFile(path, olds)]
    return [ReportFile(name, [old]) for name, old in _named(path, olds)]


def unreadable(path: str, cause: str) -> DeckFile | ReportFile | None:
    if has_suffix(path, DECK_SUFFIXES):
        return DeckFile(path, path)
    is_telling = has_suffix(path, TELLING_SUFFIXES + BINARY_SUFFIXES)
    return ReportFile(path, [], cause) if is_telling else None


def within_archive(path: Path) -> str:
    """A file that --allow has opened to a deck keeps its whole path."""
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


class _NotedIncludes(Includes):
    def __init__(self, deck: str, options: Options) -> None:
        super().__init__(deck, options)
        self.files: set[str] = set()

    def lines(self, name: str, including: Line) -> list[Line]:
        lines = super().lines(name, including)
        self.files.add(within_archive(lines[0].within[-1]))
        return lines


def _as_deck(
    path: str, lines: list[Line], is_native: bool, options: Options, is_listed: bool = False
) -> DeckFile | None:
    cards = without_sequence_numbers(lines)
    includes = _NotedIncludes(path, options)
    readings = readings_of(lines, includes)
    statements = soundest(readings)
    is_named = is_native or is_listed or has_suffix(path, DECK_SUFFIXES)
    if not (has_model(statements, is_native) if is_named else reads_as_deck(statements)):
        return None
    declared = dialect_choice.declared(cards or lines)
    dialect = declared.dialect if declared else ""
    data_files, are_all_known = _data_files(path, statements, options)
    essence = (
        [list(map(_essence, reading)) for reading in readings],
        (dialect, cards is None, "" if are_all_known else Path(path).parent.as_posix()),
        [(name, _digest(file)) for name, file in data_files.items()],
    )
    fingerprint = hashlib.sha256(ascii(essence).encode()).hexdigest()
    is_whole = {"GENERATE", "START"} <= {statement.verb for statement in statements}
    files = sorted(includes.files)
    return DeckFile(path, fingerprint, is_native, dialect, is_whole, files, data_files)


def _essence(statement: Statement) -> object:
    """All that may bear on a statement's meaning."""
    if statement.broken:
        return statement.line.text.strip()
    return (
        (statement.line_number, statement.label, statement.verb, statement.operator),
        [(_folded(each.text), each.after_blank) for each in statement.fields],
        statement.unmarked and statement.unmarked.text,
        [[each.text for each in point] for point in statement.points],
        [line.text.rstrip() for line in statement.body],
    )


def _folded(operand: str) -> str:
    return operand if '"' in operand or "'" in operand else operand.upper()


def _data_files(
    deck: str, statements: list[Statement], options: Options
) -> tuple[dict[str, str], bool]:
    """The files that the deck names outright, and whether it can compute no other name."""
    folders = Folders(Path(deck).parent, options.allow)
    found, are_all_known = {}, True
    for statement in statements:
        operands = [each.text for each in statement.fields]
        text = " ".join([*operands, *(line.text for line in statement.body)])
        if _OPENS.search(text):
            are_all_known = False
        elif statement.verb not in _FILE_VERBS:
            continue
        elif statement.verb in ("OPEN", "FILEDEF") and operands:
            are_all_known &= _QUOTED.fullmatch(operands[0].strip("() ")) is not None
        for name in map("".join, _QUOTED.findall(text)):
            with suppress(Stop):
                if (path := folders.find(name)).exists():
                    found[name.strip()] = within_archive(path)
    return found, are_all_known


def _digest(file: str) -> str:
    try:
        with open(file, "rb") as data:
            return hashlib.file_digest(data, "sha256").hexdigest()
    except OSError:
        return file
