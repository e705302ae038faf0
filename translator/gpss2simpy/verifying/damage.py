"""Telling a damaged row, which must not be passed over, from prose around a pasted report."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from simpy_gpss.results.printed import NUMBER

from ..problems import DeckError, Line, Problem
from .old_report import are_numbers

_MOST_PIECES = 12
_LONGEST_ROW = 400


def damaged(line: Line, section: str, how: str = "is cut off or damaged") -> DeckError:
    advice = "copy the report again, whole and unwrapped"
    return DeckError(
        [Problem(line, f"this row of the report's {section.replace('_', ' ')} {how}; {advice}")]
    )


def width_of(lines: list[Line]) -> int:
    return max((len(line.text) for line in lines), default=0)


def _looks_like_row(words: list[str]) -> bool:
    return len(words) > 1 and sum(map(bool, map(NUMBER.fullmatch, words))) > len(words) / 2


def _without_remark(line: Line, is_row: Callable[[str], bool], needs_mark: bool) -> Line:
    """The whole row that a line begins with, if words follow it; else the line itself.

    Where prose could pass for a row, the remark must begin with a mark such as `<-` or `;`.
    """
    words = list(re.finditer(r"\S+", line.text[:_LONGEST_ROW]))
    if not words or words[0][0].upper() != words[0][0]:
        return line  # a report prints its names in capitals
    for count in reversed(range(2, len(words))):
        row, remark = line.text[: words[count].start()], line.text[words[count].start() :]
        is_marked = not remark[0].isalnum()
        if NUMBER.fullmatch(words[count][0]) or ((needs_mark or count < 3) and not is_marked):
            continue
        if is_row(row) and (is_marked or not _looks_like_row(remark.split())):
            return replace(line, text=row)
    return line


class DamageWatch:
    """Hands a section's lines to its reader. `is_row` tries a text, and `take_row` also keeps it."""

    def __init__(
        self, width: int, is_row: Callable[[str], bool], take_row: Callable[[Line], bool]
    ) -> None:
        self._is_row, self._take_row = is_row, take_row
        self._width = width
        """The length of the file's longest line."""
        self._pieces: deque[Line] = deque(maxlen=_MOST_PIECES)
        """The last row, and the lines after it that were none."""
        self._after_row = False

    def begin_section(self) -> None:
        self._pieces.clear()

    def read(self, line: Line, section: str, needs_mark: bool = False) -> bool:
        """Whether the line was a row, perhaps with a remark. Raises DeckError if it is damaged."""
        take = self._take_row
        is_read = take(line) or take(_without_remark(line, self._is_row, needs_mark))
        if self._pieces and (not is_read or self._may_continue_stray(section)):
            self._refuse_wrapped(line, section)
        if not is_read and _looks_like_row(line.text.split()):
            raise damaged(line, section, "is cut off or damaged, or wrapped over several lines")
        if is_read:
            self._pieces.clear()
        self._pieces.append(line)
        self._after_row = is_read
        return is_read

    def _may_continue_stray(self, section: str) -> bool:
        """Any word above a block would pass for its label, which is not compared."""
        is_label = section == "blocks" and not are_numbers(self._pieces[-1].text.split())
        return not self._after_row and not is_label

    def _refuse_wrapped(self, line: Line, section: str) -> None:
        rest = line.text
        for piece in reversed(self._pieces):
            rows = [f"{piece.text.rstrip()} {rest.strip()}"]
            if len(piece.text) == self._width and are_numbers(rest.split()):
                rows.append(piece.text + rest)  # a terminal wraps in the middle of a number
            if len(rest := rows[0]) > _LONGEST_ROW:
                return
            if any(map(self._is_row, rows)):
                raise damaged(piece, section, f"is damaged: it wraps onto line {line.number}")
