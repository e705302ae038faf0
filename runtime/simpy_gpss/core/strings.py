"""GPSS World's string procedures. Positions count from 1, and numbers turn into text."""

from __future__ import annotations

import gc
from types import SimpleNamespace

from .arithmetic import Value, number, whole
from .errors import Stop

# The limits are kept where strings are made, so that storing a number costs nothing.
MAX_LENGTH = 10_000_000
MAX_TOTAL = 200_000_000
"""Characters in all the counted strings that are alive in this process."""
_SHORT = 32  # no larger than what Python spends on any value, so other limits bound these


class _Counted(str):
    """Takes up room in the tally for as long as anything holds it."""

    __slots__ = ()
    tally = SimpleNamespace(characters=0)

    def __init__(self, text: str) -> None:
        self.tally.characters += len(text)

    def __del__(self) -> None:
        self.tally.characters -= len(self)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def counted(text: str) -> str:
    """A string that a model has just made or read, and may store."""
    if len(text) <= _SHORT or isinstance(text, _Counted):
        return text
    if _Counted.tally.characters + len(text) > MAX_TOTAL:
        gc.collect()  # a finished model may still hold its strings
        if _Counted.tally.characters + len(text) > MAX_TOTAL:
            raise Stop(
                f"the stored strings together are past the limit of {MAX_TOTAL:,} characters; keep"
                " fewer or shorter ones"
            )
    return _Counted(text)


def string(value: Value) -> str:
    """Return a value as text, as GPSS World writes it."""
    if value is None:
        return "UNSPECIFIED"
    if isinstance(value, str):
        return value
    return f"{value:.7f}" if isinstance(value, float) else str(int(value))


def _room(length: float) -> int:
    if length > MAX_LENGTH:
        raise Stop(
            f"a string would be longer than the limit of {MAX_LENGTH:,} characters; look for a"
            " loop that keeps adding to it"
        )
    return max(whole(length), 0)


def catenate(*parts: Value) -> str:
    """Join values into one string."""
    texts = [string(part) for part in parts]
    _room(sum(map(len, texts)))
    return counted("".join(texts))


def place(insert: Value, source: Value, start: float) -> str:
    """Return `source`, overwritten by `insert` from the position `start` on."""
    offset = whole(start) - 1
    text, base = string(insert)[max(-offset, 0) :], string(source).ljust(_room(offset))
    return catenate(base[: _room(offset)], text, base[_room(offset) + len(text) :])


def align(insert: Value, source: Value, end: float) -> str:
    """Return `source`, overwritten by `insert` so that this ends at the position `end`."""
    return place(insert, source, whole(end) - len(string(insert)) + 1)


def copies(source: Value, count: float) -> str:
    """Return a string repeated `count` times."""
    _room(len(string(source)) * count)
    return counted(string(source) * _room(count))


def datatype(value: Value) -> str:
    """Return a value's type: "INTEGER", "REAL", "STRING" or "UNSPECIFIED"."""
    names = {float: "REAL", type(None): "UNSPECIFIED"}
    return "STRING" if isinstance(value, str) else names.get(type(value), "INTEGER")


def find(needle: Value, source: Value) -> int:
    """Return the position of `needle` in `source`, or 0 if it is not there."""
    return string(source).find(string(needle)) + 1


def substring(source: Value, start: float, count: float) -> str:
    """Return `count` characters of a string, from the position `start` on."""
    return counted(string(source)[max(whole(start) - 1, 0) :][: max(whole(count), 0)])


def left(source: Value, count: float) -> str:
    """Return the first `count` characters of a string."""
    return substring(source, 1, count)


def right(source: Value, count: float) -> str:
    """Return the last `count` characters of a string."""
    return counted(string(source)[-whole(count) :]) if count >= 1 else ""


def length(source: Value) -> int:
    """Return the number of characters in a string."""
    return len(string(source))


def lowercase(source: Value) -> str:
    """Return a string in lower case."""
    return counted(string(source).lower())


def uppercase(source: Value) -> str:
    """Return a string in upper case."""
    return counted(string(source).upper())


def trim(source: Value) -> str:
    """Return a string without the blanks and tabs at its ends."""
    return counted(string(source).strip(" \t"))


def value(source: Value) -> float:
    """Return the number that a string begins with, or 0."""
    return float(number(source))


def compare(first: Value, second: Value) -> int:
    """Return -1, 0 or 1 as `first` sorts before, with or after `second`."""
    return (string(first) > string(second)) - (string(first) < string(second))


def word(source: Value, position: float) -> str:
    """Return the word at this position of a string, or an empty string."""
    words = string(source).split()
    return counted(words[whole(position) - 1]) if 1 <= whole(position) <= len(words) else ""


def operand(part: Value) -> Value:
    """A computed part of a DoCommand string. The rest was translated, so this must be a number."""
    if isinstance(part, str):
        try:
            float(part)
        except ValueError:
            raise Stop(f"DoCommand can fill in numbers only, not {part!r}") from None
    return number(part)


def printable(text: str) -> str:
    """Text that cannot steer a terminal or break a line."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
