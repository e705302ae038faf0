"""Statements that have no plain form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ...checking.program import Instruction
from ...problems import DeckError, Line, Problem


class NoPlainForm(Exception):
    """A statement has no plain form. The exception's text names the cause."""


class Refusals:
    """Collects a deck's statements without a plain form, so that all are told at once."""

    def __init__(self) -> None:
        self._found: dict[Line, Problem] = {}

    @contextmanager
    def within(self, statement: Instruction) -> Iterator[None]:
        try:
            yield
        except NoPlainForm as cause:
            message = f"{cause} has no plain form; without --plain you get the exact model"
            self._found.setdefault(statement.line, Problem(statement.line, message))

    def check(self) -> None:
        if self._found:
            raise DeckError(sorted(self._found.values(), key=lambda problem: problem.line.number))
