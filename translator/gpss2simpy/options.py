"""What a user can tell the translator."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike


@dataclass(frozen=True)
class Options:
    """How a deck is read. `translate`, `load` and `compare` take these fields as keywords."""

    dialect: str | None = None
    """The deck's dialect: "classic", "world", "pc", "h" or "ibm". By default the deck decides."""
    encoding: str | None = None
    """The text encoding of the deck's file, such as "cp1251". By default it is detected."""
    entries: Sequence[str] = ()
    """Labels or block numbers at which a method must start, so that `inject` can reach them."""
    commands: Sequence[str] = ()
    """Statements to add after the deck, as typed into World's command window."""
    streams: Mapping[str, int] = field(default_factory=dict)
    """GPSS World's choice of random stream, by use: "generate", "advance", "transfer" or "ties"."""
    star_multiplies: bool = False
    """Whether `*` multiplies and `#` marks indirection, as a setting of GPSS World allows."""
    allow: Sequence[str | PathLike[str]] = ()
    """Folders that INCLUDE may read, besides the deck's own and the working folder."""
    start: int | None = None
    """The termination count, in place of that of the last START or of a missing one."""
    class_name: str = ""
    """The name of the model class. By default it comes from the deck's file name."""


# Far above real decks; past them a deck is refused at once.
MAX_BYTES = 5_000_000
MAX_DOCUMENT = 100_000_000
"""Bytes of a Word or PDF file, most of which are pictures."""
MAX_UNPACKED = 30_000_000
MAX_PAGES = 500
MAX_LINE = 10_000
MAX_LINES = 200_000
MAX_PARENTHESES = 50
MAX_OPERATIONS = 150
"""How many operations of one expression may feed each other in a row."""
MAX_PROCEDURE = 100_000
"""Characters of one procedure, without its comments and blanks."""
MAX_INCLUDES = 500
MAX_INCLUDE_DEPTH = 5
MAX_MACRO_DEPTH = 20
MAX_MACRO_LINES = 40_000
