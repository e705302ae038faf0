"""Reading a deck in the layout of its dialect, and the lines that only GPSS/PC gives a meaning."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import replace

from simpy_gpss.core.dialects import Dialect

from ..language.verbs import VERBS
from ..problems import DeckError, Line, Problems
from .cards import CardReader
from .includes import Includes, spelled_out
from .reader import Reader
from .remarks import settle_remarks
from .statement import Deck, Statement

_NUMBERED_COMMENT = re.compile(r"\s*(\d+(?:\.\d*)?)(?:\s*$|\s+[*;])")


class PcLineReader(Reader):
    """The free layout, in which `@file` is an INCLUDE."""

    def __init__(self, problems: Problems, includes: Includes) -> None:
        super().__init__(problems, includes)
        self._block_numbers: set[float | None] = set()
        self.deletions: list[Line] = []
        """The lines without a statement that repeat a block's line number."""

    def take_line(self) -> Line:
        line = super().take_line()
        comment = _NUMBERED_COMMENT.match(line.text)
        if comment and float(comment[1]) in self._block_numbers:
            self.deletions.append(line)
        text = spelled_out(line.text)
        return line if text == line.text else replace(line, text=text)

    def add(self, statement: Statement) -> None:
        if statement.verb and VERBS[statement.verb].is_block:
            self._block_numbers.add(statement.line_number)
        super().add(statement)


class Survey:
    """Every deck is read freely first: that is enough to tell its dialect and its habits."""

    def __init__(self, source: list[Line], includes: Includes) -> None:
        self._source = source
        self._unused_includes = copy(includes)  # a second reading counts them afresh
        self._reader = PcLineReader(Problems(), includes)
        self.statements = self._reader.statements
        self._outcome: Deck | DeckError
        try:
            self._outcome = self._reader.read(source)
        except DeckError as error:
            self._outcome = error

    def read_as(self, dialect: Dialect) -> tuple[Deck, Problems]:
        """Call it once: it may hand on the survey's own statements."""
        reader: Reader = self._reader
        deck = self._outcome
        if on_cards := dialect.cards:
            reader = CardReader(Problems(), self.statements)
            deck = reader.read(self._source)
        elif dialect.stops_at_end and any(s.verb == "END" for s in self.statements):
            reader = self._reader = PcLineReader(Problems(), self._unused_includes)
            reader.stops_at_end = True
            deck = reader.read(self._source)
        if isinstance(deck, DeckError):
            raise deck
        if dialect.blocks_replaced_by == "line number":
            for line in self._reader.deletions:
                reader.problems.error(line, "this would delete the block of that line number")
        settle_remarks(deck.statements, reader.problems, on_cards)
        return deck, reader.problems
