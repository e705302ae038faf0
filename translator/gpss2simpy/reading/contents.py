"""The lines of the deck or the reports in a file, which may be a document that holds more."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ..problems import DeckError, Line, Problem, refuse
from .deck_signs import is_listed_deck, readings_of, soundest
from .decoding import read_text, report_heading, split_lines
from .documents import (
    file_and_number,
    is_binary_document,
    is_markup,
    latex_listings,
    markdown_listings,
)

_T = TypeVar("_T")
_SECTION = re.compile(r"(?i)\b(RETRY|[CF]EC X(N|ACT)|AVERAGE|SAVEVALUES|CURRENT +TOTAL|STREAM)\b")
_SOURCE = re.compile(r"(?im)^[ \t]*(\S+[ \t]+){0,2}GENERATE[ \t]+[\d,(]\S*[ \t]*(;.*)?$")
_MOST_NAMED = 10


@dataclass
class Contents:
    file: Path
    number: int | None
    """The 2 of `notes.md#2`."""
    lines: list[Line]
    is_native: bool

    @property
    def is_document(self) -> bool:
        return is_binary_document(self.file) or is_markup(self.file)

    @cached_property
    def listings(self) -> list[tuple[list[Line], str]]:
        """Each listing with its language. A report that follows a deck in one is set apart."""
        if not is_markup(self.file):
            return []
        find = latex_listings if self.file.suffix.lower() == ".tex" else markdown_listings
        try:
            found = find("\n".join(line.text for line in self.lines) + "\n")
        except RecursionError:
            message = "this document nests too deeply to be read; copy the deck into a text file"
            raise refuse(self.file, message, 0) from None
        listings = []
        for first, text, language in found:
            lines = [
                replace(line, number=line.number + first - 1)
                for line in split_lines(text, str(self.file))
            ]
            heading = report_heading(lines)
            cut = heading.number - first if heading else 0
            listings += [(part, language) for part in (lines[:cut], lines[cut:]) if part]
        return listings

    @cached_property
    def listed_decks(self) -> list[list[Line]]:
        return [
            lines
            for lines, language in self.listings
            if not report_heading(lines)
            and is_listed_deck(soundest(readings_of(lines, None)), language)
        ]

    def _other_listings(self) -> list[list[Line]]:
        firsts = {deck[0] for deck in self.listed_decks}
        return [lines for lines, _ in self.listings if lines[0] not in firsts]

    def deck(self) -> list[Line]:
        """The deck's lines. Raises DeckError unless the file and the number name one deck."""
        if is_binary_document(self.file):
            raise refuse(self.file, self.advice_on_deck(), 0)
        if not self.listings and self.number is None:
            return self.lines
        decks = self.listed_decks
        if not decks and (heading := report_heading(self.lines)):
            message = "this document holds a report, but no deck; give the deck that printed it"
            raise refuse(self.file, message, heading.number)
        if not decks:
            needs = "fenced or listed code with a GENERATE, and a TERMINATE or a START"
            raise refuse(self.file, f"this document holds no deck, which is {needs}", 0)
        if len(decks) > 1 and self.number is None:
            raise refuse(self.file, self.advice_on_choice(), 0)
        return self.chosen(decks, "deck")

    def chosen(self, parts: Sequence[_T], kind: str) -> _T:
        number = 1 if self.number is None else self.number
        if not 1 <= number <= len(parts):
            cause = f"there is no {kind} #{number}; this document holds {len(parts)}"
            raise refuse(self.file, f"{cause}, counted from 1", 0)
        return parts[number - 1]

    def lines_below(self, deck: Path) -> range:
        """The line numbers from one of this document's decks to the next."""
        file, number = file_and_number(deck)
        firsts = [lines[0].number for lines in self.listed_decks] + [len(self.lines) + 1]
        if number and number < len(firsts) and file.resolve() == self.file.resolve():
            return range(firsts[number - 1], firsts[number])
        return range(0)

    def notes(self) -> list[Problem]:
        """A deck may be printed in pieces, and only its owner can tell whether it is."""
        message = "this listing holds GPSS but no whole deck, and is not read"
        return [
            Problem(lines[0], message, fatal=False)
            for lines in self._other_listings()
            if (statements := soundest(readings_of(lines, None)))
            and all(s.verb and s.verb in s.line.text for s in statements)
        ]

    def report_lines(self) -> list[Line]:
        """Where a report is listed, no prose or other code can pass for one of its rows."""
        if not any(report_heading(lines) for lines, _ in self.listings):
            return self.lines
        return [
            line
            for lines in self._other_listings()
            if report_heading(lines) or any(_SECTION.search(each.text) for each in lines)
            for line in lines
        ]

    def shows_a_deck(self) -> bool:
        """Whether Word or PDF text seems to hold a deck, whose ends nothing marks there."""
        text = "\n".join(line.text[:200] for line in self.lines)
        return "TERMINATE" in text.upper() and _SOURCE.search(text) is not None

    def advice_on_deck(self) -> str:
        command = f'gpss2simpy text "{self.file}" -o deck.gps'
        return f"a deck is not read from Word or PDF; run `{command}`, and delete all but the deck"

    def advice_on_choice(self) -> str:
        decks = self.listed_decks
        names = [f"{self.file}#{n} (line {d[0].number})" for n, d in enumerate(decks, start=1)]
        shown = ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)
        return f"this document holds {len(decks)} decks; name one of them: {shown}"


def read_contents(path: Path, encoding: str | None) -> Contents:
    file, number = file_and_number(path)
    text, is_native = read_text(file, encoding)
    return Contents(file, number, split_lines(text, str(file)), is_native)


def each_deck(path: Path, encoding: str | None) -> list[Path]:
    """The path itself, unless it is a document with several decks."""
    try:
        count = len(read_contents(path, encoding).listed_decks) if is_markup(path) else 1
    except DeckError:  # whoever reads the deck reports it
        count = 1
    return [Path(f"{path}#{n + 1}") for n in range(count)] if count > 1 else [path]
