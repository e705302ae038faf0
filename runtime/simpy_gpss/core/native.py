"""A few steps that C takes in its own way; `native.pxd` has them for the compiled kernel."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, floor
from operator import attrgetter
from types import GeneratorType
from typing import Any

STARTS_BLANK = False
"""Whether the fields of a new object are None, 0 and False before they are set."""

store: Callable[[Any, Any, Any], None] = dict.__setitem__
"""Sets an item, whatever a subclass of `dict` would do."""
real: Callable[[Any], float] = float
integer: Callable[[float], int] = floor
"""A quicker `int`. The builds round a negative fraction differently, so no figure may rest on it."""
small_integer = integer
"""The same for a size below 2^63, as `ceiling` is."""
ceiling: Callable[[float], int] = ceil
bit_length: Callable[[int], int] = int.bit_length
send: Callable[[Any, Any], Any] = GeneratorType.send
"""What a generator yields next. At its end Python raises `StopIteration`, and C returns one."""
result_of: Callable[[Any], Any] = attrgetter("value")
"""Takes the generator's result from that."""


def is_end(signal: object) -> bool:
    """Whether it is the one that `send` returns, and not one that a generator has yielded."""
    return False
