"""Reading a deck in the layout of its dialect."""

from __future__ import annotations

from contextlib import suppress

from simpy_gpss.core.dialects import WORLD, Dialect

from ..problems import DeckError, Line, Problems
from .cards import CardReader
from .includes import Includes
from .reader import Reader
from .remarks import part_at_blanks, settle_remarks
from .statement import Deck


class Survey:
    """Every deck is read freely first: that is enough to tell its dialect and its habits."""

    def __init__(self, source: list[Line], includes: Includes | None) -> None:
        self._source, self._includes = source, includes
        reader = Reader(includes)
        self.statements = reader.statements
        self._unused: list[tuple[Reader, Deck]] = []
        """Checking alters statements, so the survey's own can serve only one dialect."""
        with suppress(DeckError):  # in another layout the deck may be sound
            self._unused.append((reader, reader.read(source)))

    def read_as(self, dialect: Dialect) -> tuple[Deck, Problems]:
        reader, deck = self._read(dialect)
        if dialect.blocks_replaced_by == "line number":
            for line in reader.deletions:
                cause = "this would delete the block of that line number, as GPSS/PC does"
                reader.problems.error(line, f"{cause}; remove this line, or renumber it")
        if dialect.name == WORLD.name:
            part_at_blanks(deck.statements, reader.problems)
        settle_remarks(deck.statements, reader.problems, dialect.cards)
        return deck, reader.problems

    def _read(self, dialect: Dialect) -> tuple[Reader, Deck]:
        stops = dialect.stops_at_end and any(s.verb == "END" for s in self.statements)
        if self._unused and not (dialect.cards or stops):
            return self._unused.pop()
        reader = CardReader(self.statements) if dialect.cards else Reader(self._includes, stops)
        return reader, reader.read(self._source)
