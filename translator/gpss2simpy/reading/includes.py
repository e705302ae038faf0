"""INCLUDE."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from simpy_gpss.core.errors import Stop
from simpy_gpss.io.files import Folders

from ..options import MAX_BYTES, MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_LINES, Options
from ..problems import DeckError, LimitMistake, Line, Mistake, PastLimit
from .decoding import read_text, split_lines

_INCLUDE = re.compile(r"""(?i)\s*(?:[\d.]+\s+)?INCLUDE\s+\(?["']([^"']+)""")
_AT_FILE = re.compile(r"""(\s*(?:[\d.]+\s+)?)@\s*(?:"([^"]+)"|([^\s;"']+))""")


def spelled_out(text: str) -> str:
    """The line with INCLUDE in place of GPSS/PC's `@file`."""
    if at := _AT_FILE.match(text):
        return f'{at[1]}INCLUDE "{at[2] or at[3]}"{text[at.end() :]}'
    return text


class Includes:
    def __init__(self, deck: str, options: Options) -> None:
        self._deck = Path(deck).resolve()
        # Past a limit one name can come up thousands of times, and Windows looks files up slowly.
        self._find = cache(Folders(Path(deck).parent, options.allow).find)
        self._options = options
        self._texts: dict[Path, str] = {}
        self.count_afresh()

    def count_afresh(self) -> None:
        """The limits hold for each reading of the deck."""
        self._count = self._size = self._line_count = 0

    def lines(self, name: str, including: Line) -> list[Line]:
        path = self._admit(name, including)
        within = (*including.within, path)
        lines = split_lines(self._texts[path], name.strip())
        return [replace(line, within=within, typed=including.typed) for line in lines]

    def survey(self, lines: list[Line]) -> None:
        """Refuse a deck that includes too much, without reading its statements."""
        pending = [line for line in lines if _INCLUDE.match(spelled_out(line.text))]
        while pending:
            including = pending.pop()
            name = _INCLUDE.findall(spelled_out(including.text))[0]
            with suppress(Mistake):  # the reader reports it, with the deck's other mistakes
                path = self._admit(name, including)
                pending += (
                    Line(name, number, text, (*including.within, path))
                    for number, text in enumerate(self._texts[path].splitlines(), start=1)
                    if _INCLUDE.match(spelled_out(text))
                )

    def _admit(self, name: str, including: Line) -> Path:
        chain = [self._deck, *including.within]
        try:
            path = self._find(name, near=chain[-1].parent)
        except Stop as refusal:
            raise Mistake(str(refusal)) from None
        if path not in self._texts and not path.exists():
            raise Mistake(f"there is no file {name} beside the deck or in the working folder")
        if path in chain:
            raise Mistake(f"{name} includes itself; remove this INCLUDE")
        if len(chain) > MAX_INCLUDE_DEPTH:
            raise LimitMistake(f"INCLUDE nests deeper than the limit of {MAX_INCLUDE_DEPTH} files")
        if path not in self._texts:
            self._texts[path] = read_text(path, self._options.encoding)[0]
        self._count += 1
        self._size += len(self._texts[path])
        self._line_count += len(self._texts[path].splitlines())
        if self._count > MAX_INCLUDES or self._size > MAX_BYTES or self._line_count > MAX_LINES:
            limits = f"{MAX_INCLUDES} files, {MAX_LINES:,} lines and {MAX_BYTES:,} characters"
            raise DeckError([PastLimit(including, f"INCLUDE is past the limit of {limits}")])
        return path
