"""The input and output of GPSS/H's control language."""

from __future__ import annotations

import re
import sys
from collections import deque
from collections.abc import Callable, Sequence

from ..core.arithmetic import Value
from ..io.data_streams import DataStreams
from ..io.pictures import Record, fill_picture

_SCREEN = ("", "SYSPRINT", "SERCOM", "GUSER", "SCARDS")
_PRINTER_CONTROL = re.compile(r"[01](?![\d.])")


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
