"""What a transaction's code and the scheduler tell each other.

A yielded block gives None to go on, REST when the transaction now waits, or an answer that is
sent straight back. A method returns the method to go on with, REST, or None at the end.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from enum import Enum
from typing import Any, Final, TypeAlias


class Rest(Enum):
    REST = "the transaction waits"


REST: Final = Rest.REST

Signal: TypeAlias = Rest | None
Segment: TypeAlias = Callable[[Any], Any]
"""A method of the model that a transaction runs through."""
Next: TypeAlias = Segment | Rest | None
Flow: TypeAlias = Generator[Any, Any, Next] | Next
"""The return type of such a method, whether or not it yields."""


class Redirect(BaseException):
    """Unwinds a transaction's method, to go on in the one that is its argument, or to end at None."""
