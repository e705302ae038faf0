"""Whether a file is a deck, a report or neither, by what it holds. This runs in a worker."""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from simpy_gpss import dialects
from simpy_gpss.core.errors import Stop
from simpy_gpss.io.files import Folders

from .. import dialects as dialect_choice
from ..options import Options
from ..problems import DeckError, Line, Mistake
from ..reading.cards import without_sequence_numbers
from ..reading.decoding import read_text, report_heading, split_lines
from ..reading.includes import Includes
from ..reading.layouts import Survey
from ..reading.lookalikes import is_quantity
from ..reading.statement import Statement
from ..verifying.old_report import OldReport
from ..verifying.origin import read_reports
from .walking import DECK_SUFFIXES, TELLING_SUFFIXES, has_suffix

_MARKUP = re.compile(r"\s*(```|~~~|\\begin\{|</?(pre|code|html|body|p)\b|.*(\"\"\"|'''))")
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
    """The same for copies."""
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


def recognize(path: str, options: Options) -> DeckFile | ReportFile | None:
    try:
        text, is_native = read_text(Path(path), options.encoding)
        lines = split_lines(text, path)
    except DeckError as error:
        return unreadable(path, str(error))
    is_headed = report_heading(lines) is not None
    if not is_headed and (deck := _as_deck(path, lines, is_native, options)):
        return deck
    try:
        return ReportFile(path, read_reports(Path(path), options.encoding))
    except DeckError as error:
        return ReportFile(path, [], str(error)) if is_headed else None


def unreadable(path: str, cause: str) -> DeckFile | ReportFile | None:
    if has_suffix(path, DECK_SUFFIXES):
        return DeckFile(path, path)
    return ReportFile(path, [], cause) if has_suffix(path, TELLING_SUFFIXES) else None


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


def _as_deck(path: str, lines: list[Line], is_native: bool, options: Options) -> DeckFile | None:
    cards = without_sequence_numbers(lines)
    includes = _NotedIncludes(path, options)
    survey = Survey(cards or lines, includes)
    readings = [survey.statements]
    if any(statement.verb in ("SIMULATE", "END") for statement in survey.statements):
        with suppress(DeckError, Mistake):  # on cards, the columns have a meaning too
            readings.append(survey.read_as(dialects.H)[0].statements)
    statements = min(readings, key=lambda reading: sum(each.broken for each in reading))
    is_named = is_native or has_suffix(path, DECK_SUFFIXES)
    if not (_has_model(statements, is_native) if is_named else _reads_as_deck(statements)):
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


def _has_model(statements: list[Statement], is_native: bool) -> bool:
    """Commands alone make no deck, unless they compute something of their own."""
    verbs = {statement.verb for statement in statements}
    return (
        any(s.traits.is_block and (is_native or not _is_sentence(s)) for s in statements)
        or any(s.verb == "INCLUDE" and s.broken for s in statements)
        or {"PROCEDURE", "SHOW"} <= verbs
        or {"PROCEDURE", "CONDUCT"} <= verbs
        or {"SIMULATE", "END"} <= verbs
    )


def _reads_as_deck(statements: list[Statement]) -> bool:
    """For a file whose name says nothing: it has a deck's frame, and little that is no GPSS."""
    strays = [s for s in statements if not s.verb]
    if any(_MARKUP.match(stray.line.text[:500]) for stray in strays):
        return False
    sound = [s for s in statements if s.verb and not _is_sentence(s)]
    frame = {s.verb for s in sound} & {"GENERATE", "TERMINATE", "START"}
    has_number = any(char.isdigit() for s in sound for f in s.fields for char in f.text)
    return len(frame) > 1 and has_number and len(sound) >= 2 * len(strays)


def _is_sentence(statement: Statement) -> bool:
    """As `Use GENERATE to make arrivals`, where words run on after a verb of the frame."""
    if statement.verb not in ("GENERATE", "TERMINATE", "START") or len(statement.fields) != 1:
        return False
    (operand,) = statement.fields
    is_word = operand.text.isalpha() and not is_quantity(operand.text)
    return is_word and statement.unmarked is not None


def _essence(statement: Statement) -> object:
    """All that may bear on its meaning."""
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
