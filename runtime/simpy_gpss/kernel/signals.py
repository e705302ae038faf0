"""What a transaction's code and the kernel tell each other.

A yielded block gives None to go on, REST when the transaction now waits, END when it is destroyed,
or an answer that is sent straight back. A method returns the method to go on with, REST, or None.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from enum import Enum
from typing import Any, Final, TypeAlias


class Sign(Enum):
    REST = "the transaction waits"
    END = "the transaction is destroyed"


REST: Final = Sign.REST
END: Final = Sign.END

HOLDS, FAILS, FAILS_FOR_IT = 0, -1, -2
"""A test fails for one transaction alone if it has asked who is active, or has drawn a number."""

Signal: TypeAlias = Sign | None
Segment: TypeAlias = Callable[[Any], Any]
"""A method of the model that a transaction runs through."""
Next: TypeAlias = Segment | Sign | None
Flow: TypeAlias = Generator[Any, Any, Next] | Next
"""The return type of such a method, whether or not it yields."""


class Redirect(BaseException):
    """Unwinds a transaction's method, to go on in the one that is its argument, or to end at None."""
