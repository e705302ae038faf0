"""What can be known about a value before the run."""

from __future__ import annotations

from enum import IntEnum


class Kind(IntEnum):
    """Each of the numeric kinds includes those before it."""

    TRUTH = 0
    COUNT = 1
    """A whole number that is not negative."""
    WHOLE = 2
    NUMBER = 3
    TEXT = 4
    ANY = 5
