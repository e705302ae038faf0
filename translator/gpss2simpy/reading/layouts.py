"""Reading a deck in the layout of its dialect."""

from __future__ import annotations

from copy import copy

from simpy_gpss.core.dialects import Dialect

from ..problems import DeckError, Line, Problems
from .cards import CardReader
from .includes import Includes
from .pc_lines import PcLineReader
from .reader import Reader
from .remarks import settle_remarks
from .statement import Deck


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
