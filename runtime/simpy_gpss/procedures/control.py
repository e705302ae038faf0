"""The input and output of GPSS/H's control language: pictures, strings and lists."""

from __future__ import annotations

import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

from ..core.arithmetic import Value, number, whole
from ..core.errors import Stop
from ..io.data_streams import DataStreams

_SCREEN = ("", "SYSPRINT", "SERCOM", "GUSER", "SCARDS")
_PRINTER_CONTROL = re.compile(r"[01](?![\d.])")
_FIELD = re.compile(r"\*+(?:\.(\*+))?")
_WORD = re.compile(r"'([^']*)'|(\S+)")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_WIDE = Context(prec=20_000, rounding=ROUND_HALF_UP)


def fill_picture(picture: Iterable[str], values: Iterable[Value]) -> list[str]:
    """Each run of `*` takes one value, rounded; a field grows to fit. Spare ones stay as they are."""
    left = deque(values)

    def fill(field: re.Match[str]) -> str:
        if not left:
            return field[0]
        if isinstance(value := left.popleft(), str):
            return value.ljust(len(field[0]))
        unit = Decimal(1).scaleb(-len(field[1] or ""))
        return f"{_WIDE.quantize(Decimal(repr(value + 0)), unit):f}".rjust(len(field[0]))

    lines = [_FIELD.sub(fill, line).rstrip() for line in picture]
    if left:
        raise Stop(
            f"the picture has no field for {len(left)} of its values; add a run of * for each"
        )
    return lines


class Record:
    """One GETLIST. It takes new lines as it needs them, and drops the rest of its last.

    Each method gets the target's present value, and returns that once the reading has failed.
    """

    def __init__(self, next_line: Callable[[], str | None], may_end: bool, may_fail: bool) -> None:
        self._next_line = next_line
        self._may_end = may_end
        self._may_fail = may_fail
        self._words: deque[str] = deque()
        self.ended = self.failed = False

    def text(self, present: Value = "") -> Value:
        while not (self._words or self.ended or self.failed):
            if (line := self._next_line()) is not None:
                self._words += (quoted or plain for quoted, plain in _WORD.findall(line))
            elif self._may_end:
                self.ended = True
            else:
                raise Stop(
                    "GETLIST has reached the end of its data; supply more, or give it END=label"
                )
        return present if self.ended or self.failed else self._words.popleft()

    def real(self, present: Value = 0) -> Value:
        if (word := self.text(None)) is None:
            return present
        if _NUMBER.fullmatch(word):
            return number(word)
        if not self._may_fail:
            raise Stop(
                f"GETLIST needs a number, and found {word!r}; correct the data, or give it"
                " ERR=label"
            )
        self.failed = True
        return present

    def whole(self, present: Value = 0) -> int:
        return whole(self.real(present))


class Console:
    """Without a file's name it writes to the journal, and reads standard input."""

    def __init__(self, files: DataStreams, journal: Callable[[str], object]) -> None:
        self._files = files
        self._journal = journal
        self._typed: deque[str] = deque()
        self._kept: deque[str] | None = None
        self.record = Record(lambda: None, may_end=False, may_fail=False)

    def listen_for(self, other: Console) -> None:
        """Keep the lines that are typed, so that another console gets them too."""
        self._kept = other._typed

    def _typed_line(self) -> str | None:
        line = self._typed.popleft() if self._typed else sys.stdin.readline()
        if self._kept is not None:
            self._kept.append(line)
        return line or None

    def put_picture(self, picture: Sequence[str], values: Sequence[Value], file: str) -> None:
        """On the screen, a leading 0 or 1 is printer control for an empty line."""
        lines = list(picture)
        if not self._is_file(file):
            spaced = (["", line[1:]] if _PRINTER_CONTROL.match(line) else [line] for line in lines)
            lines = [line for pair in spaced for line in pair]
        for line in fill_picture(lines, values):
            self.put_string(line, file)

    def put_string(self, text: str, file: str) -> None:
        if self._is_file(file):
            self._files.named(file, fresh=True).write(text)
        else:
            self._journal(text)

    def get_list(self, file: str, may_end: bool, may_fail: bool) -> None:
        lines = (
            self._files.named(file, fresh=False).next_line
            if self._is_file(file)
            else self._typed_line
        )
        self.record = Record(lines, may_end, may_fail)

    def _is_file(self, file: str) -> bool:
        return file not in _SCREEN or file in self._files.paths
