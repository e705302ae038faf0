"""What GPSS/H's control language can ask of its model."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

from .core.arithmetic import Value
from .core.errors import Stop
from .entities.data import Matrix
from .io.pictures import Record, fill_picture
from .library import Library

T = TypeVar("T")
_SCREEN = ("", "SYSPRINT", "SERCOM", "GUSER", "SCARDS")
_PRINTER_CONTROL = re.compile(r"[01](?![\d.])")


def _typed_line() -> str | None:
    return sys.stdin.readline() or None


class Control(Library):
    record = Record(lambda: None, may_end=False, may_fail=False)

    def array(self, size: float, initial: Value = 0) -> Matrix:
        """An ampervariable with subscripts from 1."""
        array = self.temporary_matrix(size)
        self._reserve(array.shape[0], array)
        array.name = "of ampervariables"
        array.fill(initial)
        return array

    def counting(self, first: float, last: float, step: float = 1) -> Iterator[Value]:
        """The values of a DO loop, `last` included."""
        if not step:
            raise Stop("the step of a DO loop cannot be 0")
        while self.repeat(first <= last if step > 0 else first >= last):
            yield first
            first += step

    def each_pass(self, condition: T) -> T:
        """Mark a waiting condition that no entity's change announces: it is retried on each pass."""
        if (reads := self._scheduler.reads) is not None:
            reads.append(self._scheduler.passes)
        return condition

    def put_picture(self, picture: Sequence[str], *values: Value, file: str = "") -> None:
        """PUTPIC. On the screen, a leading 0 or 1 is printer control for an empty line."""
        lines = list(picture)
        if not self._is_file(file):
            spaced = (["", line[1:]] if _PRINTER_CONTROL.match(line) else [line] for line in lines)
            lines = [line for pair in spaced for line in pair]
        for line in fill_picture(lines, values):
            self.put_string(line, file=file)

    def put_string(self, text: str, *, file: str = "") -> None:
        """PUTSTRING."""
        if self._is_file(file):
            self.files.named(file, fresh=True).write(text)
        else:
            self.journal(text)

    def get_list(self, file: str = "", *, may_end: bool = False, may_fail: bool = False) -> None:
        """Begin a GETLIST, whose values `record` gives. Without a file it reads standard input."""
        lines = (
            self.files.named(file, fresh=False).next_line if self._is_file(file) else _typed_line
        )
        self.record = Record(lines, may_end, may_fail)

    def _is_file(self, file: str) -> bool:
        return file not in _SCREEN or file in self.files.paths
