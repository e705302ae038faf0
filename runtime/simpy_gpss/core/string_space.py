"""The limits on strings, kept where strings are made, so that storing a number costs nothing."""

from __future__ import annotations

import gc

from .errors import Stop

MAX_LENGTH = 10_000_000
MAX_TOTAL = 200_000_000
"""Characters in all the counted strings that are alive in this process."""
_SHORT = 32  # no larger than what Python spends on any value, so other limits bound these


class _Tally:
    characters = 0


class _Counted(str):
    """Takes up room in the tally for as long as anything holds it."""

    __slots__ = ()
    tally = _Tally()

    def __init__(self, text: str) -> None:
        self.tally.characters += len(text)

    def __del__(self) -> None:
        self.tally.characters -= len(self)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def check_length(length: float) -> None:
    if length > MAX_LENGTH:
        raise Stop(f"a string would be longer than the limit of {MAX_LENGTH:,} characters")


def counted(text: str) -> str:
    """A string that a model has just made or read, and may store."""
    if len(text) <= _SHORT or isinstance(text, _Counted):
        return text
    if _Counted.tally.characters + len(text) > MAX_TOTAL:
        gc.collect()  # a finished model may still hold its strings
        if _Counted.tally.characters + len(text) > MAX_TOTAL:
            raise Stop(
                f"the stored strings together are past the limit of {MAX_TOTAL:,} characters"
            )
    return _Counted(text)
