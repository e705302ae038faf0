"""GPSS/H's formatted output and its list-directed input."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Context, Decimal

from ..core.arithmetic import Value, number, whole
from ..core.errors import Stop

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
        raise Stop(f"the picture has no field for {len(left)} of its values")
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
                raise Stop("GETLIST has reached the end of its data")
        return present if self.ended or self.failed else self._words.popleft()

    def real(self, present: Value = 0) -> Value:
        if (word := self.text(None)) is None:
            return present
        if _NUMBER.fullmatch(word):
            return number(word)
        if not self._may_fail:
            raise Stop(f"GETLIST needs a number, and found {word!r}")
        self.failed = True
        return present

    def whole(self, present: Value = 0) -> int:
        return whole(self.real(present))
