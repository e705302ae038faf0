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
    """One line of a deck. Number 0 stands for the file as a whole."""

    file: str
    number: int
    text: str = ""
    within: tuple[Path, ...] = ()
    """The INCLUDE files that lead to it."""
    macro_calls: tuple[Line, ...] = ()
    """The MACRO statements that lead to it."""
    typed: bool = False
    """Whether it is given as a command, after the deck's blocks are loaded."""

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


@dataclass(frozen=True)
class Problem:
    line: Line
    message: str
    column: int = 0
    """Counted from 0."""
    fatal: bool = True

    def render(self, with_column: bool = False) -> str:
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
    """The deck cannot be translated. `problems` has every cause that was found."""

    dialect = ""
    """The dialect that the deck was read as, if it came to that."""
    guess = ""
    """Why, if that dialect was a guess."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(str(problem) for problem in self.problems if problem.fatal)


class DeckWarning(UserWarning):
    """A note on a deck that was translated all the same, such as the guess of its dialect."""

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
            self.append(Problem(Line(line.file, line.number), "too many mistakes to go on"))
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
