"""The lines that only GPSS/PC gives a meaning: `@file`, and a comment with a block's number."""

from __future__ import annotations

import re
from dataclasses import replace

from ..language.verbs import VERBS
from ..problems import Line, Problems
from .includes import Includes, spelled_out
from .reader import Reader
from .statement import Statement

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
