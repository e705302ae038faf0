"""What a user can tell the translator."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike


@dataclass(frozen=True)
class Options:
    dialect: str | None = None
    encoding: str | None = None
    entries: Sequence[str] = ()
    """Labels or block numbers at which a method must start."""
    commands: Sequence[str] = ()
    """Statements to add after the deck, as typed into World's command window."""
    streams: Mapping[str, int] = field(default_factory=dict)
    """World's settings: the stream for `generate`, `advance`, `transfer` and `ties`."""
    star_multiplies: bool = False
    """World's setting that swaps `*` and `#`."""
    allow: Sequence[str | PathLike[str]] = ()
    """Further folders that INCLUDE may read."""
    start: int | None = None
    """The count to write into the model, in place of the last START's or of a missing one."""
    class_name: str = ""
    """By default it comes from the deck's file name."""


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
