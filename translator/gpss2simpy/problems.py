"""Mistakes in a deck, as values."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from simpy_gpss.core.strings import printable

MAX_PROBLEMS = 200
_SHOWN_WIDTH = 160
_MAX_CANDIDATES = 2000


@dataclass(frozen=True)
class Line:
    """One line of a deck, or of another file that a `Problem` is about."""

    file: str
    """The name of the line's file."""
    number: int
    """The line's number, counted from 1. Number 0 stands for the file as a whole."""
    text: str = ""
    """The line's text."""
    within: tuple[Path, ...] = ()
    """The INCLUDE files that lead to the line."""
    macro_calls: tuple[Line, ...] = ()
    """The MACRO statements that lead to the line."""
    typed: bool = False
    """Whether the line is given as a command, after the deck's blocks are loaded."""

    @property
    def indent(self) -> int:
        """The number of blanks before the line's first word."""
        return len(self.text) - len(self.text.lstrip())


@dataclass(frozen=True)
class Problem:
    """One error in a deck, or one note on it, with its place."""

    line: Line
    """The line that the problem is on, with its `file`, `number` and `text`."""
    message: str
    """The problem in words, without its place."""
    column: int = 0
    """The column at which the problem begins, counted from 0."""
    fatal: bool = True
    """True for an error, which prevents translation, and False for a note."""

    def render(self, with_column: bool = False) -> str:
        """Return the problem as printed: its place and message, then the line with a caret."""
        line = self.line
        place = f"{line.file}:{line.number}" if line.number else line.file
        if with_column and line.number:
            place += f":{self.column + 1}"
        head = printable(f"{place}: {'' if self.fatal else 'note: '}{self.message}")
        if not line.text.strip():
            return head
        start = max(self.column - _SHOWN_WIDTH // 2, 0)
        shown = printable(line.text[start : start + _SHOWN_WIDTH]).rstrip()
        return f"{head}\n    {shown}\n    {' ' * (self.column - start)}^"

    def __str__(self) -> str:
        return self.render()


class PastLimit(Problem):
    """The deck is larger than the translator takes, in some respect."""


class DeckError(Exception):
    """Raised when a deck cannot be translated or run, or a report or model file cannot be read.

    Its `problems` has a `Problem` for every error and note that was found.
    """

    problems: list[Problem]
    """The errors and notes. The exception's text shows only the errors."""

    dialect = ""
    """The dialect that the deck was read as; empty if reading failed before one was chosen."""
    guess = ""
    """Why that dialect was chosen, if it was a guess; otherwise empty."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(str(problem) for problem in self.problems if problem.fatal)


def refuse(file: str | Path, message: str, line: int = 1) -> DeckError:
    """The error for a file that cannot be used at all. Line 0 stands for the whole file."""
    return DeckError([Problem(Line(str(file), line), message)])


class DeckWarning(UserWarning):
    """A note on a deck that was translated all the same, such as the guess of its dialect."""

    problem: Problem
    """The note, with its line."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return self.problem.render().partition("\n")[0]


class Mistake(Exception):
    """Abandons the work on one statement; `line` is given where it is not that statement's first."""

    kind: type[Problem] = Problem

    def __init__(self, message: str, column: int | None = None, line: Line | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class LimitMistake(Mistake):
    kind = PastLimit


class Problems(list[Problem]):
    def __init__(self) -> None:
        self._errors = 0

    def error(
        self, line: Line, message: str, column: int | None = None, kind: type[Problem] = Problem
    ) -> None:
        self.append(kind(line, message, line.indent if column is None else column))
        self._errors += 1
        if self._errors >= MAX_PROBLEMS:
            advice = "too many mistakes to go on; correct those above first"
            self.append(Problem(Line(line.file, line.number), advice))
            raise DeckError(self)

    def note(
        self, line: Line, message: str, column: int | None = None, kind: type[Problem] = Problem
    ) -> None:
        self.append(kind(line, message, line.indent if column is None else column, False))

    def extend_message(self, line: Line, more: str) -> None:
        for index, problem in enumerate(self):
            if problem.line is line and problem.fatal:
                self[index] = replace(problem, message=f"{problem.message} ({more})")
                return

    def in_order(self) -> list[Problem]:
        # Calls of a macro with the same arguments have one mistake.
        once = {replace(p, line=replace(p.line, macro_calls=())): p for p in self}
        return sorted(once.values(), key=lambda p: (p.line.file, p.line.number, p.column))

    @property
    def has_errors(self) -> bool:
        return self._errors > 0


def closest(word: str, candidates: Iterable[object]) -> str:
    """The candidate that may have been meant, or nothing."""
    names = [str(candidate) for candidate in islice(candidates, _MAX_CANDIDATES)]
    return next(iter(get_close_matches(word[:50], names, n=1, cutoff=0.7)), "")


def nearest(word: str, candidates: Iterable[object]) -> str:
    """The end of a message that suggests what was meant, or nothing."""
    return f"; did you mean {meant}?" if (meant := closest(word, candidates)) else ""
