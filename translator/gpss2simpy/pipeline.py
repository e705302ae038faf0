"""The stages of a translation, in order."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from heapq import nlargest
from math import prod
from os import PathLike
from pathlib import Path

from simpy_gpss import Limits, ParameterError, dialects

from .checking import check
from .checking.ending import MissingStart, with_start
from .checking.program import Program
from .dialects import DialectChoice, choose, declared
from .emission.exact.module import emit
from .emission.file import Translation
from .emission.source_map import counterparts
from .language.verbs import VERBS
from .options import MAX_BYTES, Options
from .problems import DeckError, DeckWarning, Line, PastLimit, Problem, Problems, nearest, refuse
from .python.identifiers import is_class_name
from .reading.cards import without_sequence_numbers
from .reading.contents import read_contents
from .reading.decoding import report_heading, split_lines
from .reading.includes import Includes
from .reading.layouts import Survey

_LONG_DECK, _MOST_SUSPECTS, _ORDINARY_LENGTH = 10_000, 100, 100
_WITH_CELLS = frozenset(n for n, verb in VERBS.items() if verb.defines in ("matrix", "table"))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """What a stage builds stays alive, so collecting would waste a third of a large deck's time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@dataclass
class Checked:
    """A deck without mistakes."""

    program: Program
    choice: DialectChoice
    notes: list[Problem]
    lines: list[Line]
    options: Options

    @cached_property
    def _translation(self) -> Translation:
        with _collector_paused():
            return emit(self.program, map(self._entry, self.options.entries))

    def python(self) -> str:
        return self._translation.source

    def counterparts(self) -> dict[Line, set[int]]:
        """For each deck line, its line numbers in the Python."""
        return counterparts(self.program, *self._translation)

    def warnings(self, tell_of_start: bool = False) -> list[DeckWarning]:
        """The guess of the dialect, and the notes. A missing START is left to whoever runs it."""
        whole_deck = Line(self.program.deck.file, 0)
        guess = [Problem(whole_deck, self.choice.notice(), fatal=False)] * bool(self.choice.reason)
        notes = [n for n in self.notes if tell_of_start or not isinstance(n, MissingStart)]
        return list(map(DeckWarning, guess + notes))

    def _entry(self, entry: str) -> int:
        labels = self.program.labels
        number = labels.get(entry.upper()) or (int(entry) if entry.isdecimal() else 0)
        if self.program.block(number) is None:
            message = f"--entry {entry} is no label or block number{nearest(entry.upper(), labels)}"
            raise refuse(self.program.deck.file, message, 0)
        return number


def check_file(path: str | PathLike[str], options: Options) -> Checked:
    contents = read_contents(Path(path), options.encoding)
    checked = _check_lines(contents.deck(), options, contents.is_native)
    checked.notes += contents.notes()
    return checked


def check_text(text: str, options: Options, file: str = "deck.gps") -> Checked:
    if len(text) > MAX_BYTES:
        raise refuse(file, f"the deck is larger than the limit of {MAX_BYTES:,} characters")
    return _check_lines(split_lines(text, file), options, native=False)


@_collector_paused()
def _check_lines(lines: list[Line], options: Options, native: bool) -> Checked:
    file = lines[0].file
    if heading := report_heading(lines):
        message = "this is a report, not a deck; give the deck that printed it"
        raise DeckError([Problem(heading, message)])
    includes = Includes(file, options)
    includes.survey(lines)
    if len(lines) > _LONG_DECK:
        _refuse_at_once(lines, options, file)
    cards = without_sequence_numbers(lines)
    typed = [Line("--command", n, text, typed=True) for n, text in enumerate(options.commands, 1)]
    source = (cards or lines) + typed
    survey = Survey(source, includes)

    @cache
    def checked_as(dialect: dialects.Dialect) -> tuple[Program, Problems]:
        deck, problems = survey.read_as(dialect)
        return check(deck, dialect, options, problems), problems

    choice = DialectChoice(options.dialect.lower()) if options.dialect else declared(source)
    choice = choice or choose(survey.statements, lambda d: checked_as(d)[0], native, bool(cards))
    dialect = _dialect(choice, options, file)
    try:
        program, problems = checked_as(dialect)
    except DeckError as error:
        error.dialect, error.guess = dialect.name, choice.notice() if choice.reason else ""
        raise
    if options.class_name and not is_class_name(options.class_name):
        raise ParameterError(
            f"{options.class_name!r} cannot be the name of a model's class; "
            "choose an identifier that Python and simpy_gpss do not use"
        )
    program = replace(with_start(program, options.start), class_name=options.class_name)
    notes = [n for n in problems.in_order() if not (options.start and isinstance(n, MissingStart))]
    return Checked(program, choice, notes, lines, options)


def _refuse_at_once(lines: list[Line], options: Options, file: str) -> None:
    """Try the lines of a long deck that could be past a limit, without waiting for the others."""
    suspects = filter(_may_be_past_limit, lines)
    for line in nlargest(_MOST_SUSPECTS, suspects, key=lambda line: len(line.text)):
        try:
            check_text(line.text, options, file)
        except DeckError as error:
            if past := [p for p in error.problems if isinstance(p, PastLimit)]:
                raise DeckError(replace(problem, line=line) for problem in past) from None


def _may_be_past_limit(line: Line) -> bool:
    """A quick guess, before the layout is known. Only checking the line tells."""
    if len(line.text) > _ORDINARY_LENGTH:
        return True
    words = line.text.upper().split(None, 3)  # a line number and a label may precede the verb
    if _WITH_CELLS.isdisjoint(words):
        return False
    operands = " ".join(words).partition(";")[0]
    sizes = [size.split()[0] for size in operands.split(",")[1:] if size.strip()]
    is_computed = not all(size.isalnum() for size in sizes)
    return is_computed or prod(int(size) or 1 for size in sizes if size.isdecimal()) > Limits.cells


def _dialect(choice: DialectChoice, options: Options, file: str) -> dialects.Dialect:
    if (dialect := dialects.BY_NAME.get(choice.dialect)) is None:
        message = f"dialect {choice.dialect} is not one of {', '.join(dialects.BY_NAME)}"
        raise DeckError([Problem(choice.line or Line(file, 1), message)])
    return dialect.with_streams(**options.streams)
