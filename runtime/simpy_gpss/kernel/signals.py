"""What a transaction's code and the kernel tell each other.

A yielded block gives None to go on, REST when the transaction now waits, END when it is destroyed,
ONWARD to go on without giving way, or an answer that is sent straight back.
A method returns the method to go on with, REST, or None.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from enum import Enum
from types import GeneratorType
from typing import Any, Final, TypeAlias

from ..core.errors import Slip


class Sign(Enum):
    REST = "the transaction waits"
    END = "the transaction is destroyed"
    ONWARD = "the action of the transaction's block is still to come"


REST: Final = Sign.REST
END: Final = Sign.END
ONWARD: Final = Sign.ONWARD

HOLDS, FAILS, FAILS_OUTSIDE, FAILS_FOR_IT = 0, -1, -2, -3
"""A test fails outside the model if it has asked for the SimPy environment. It fails for one
transaction alone if it has asked who is active, or has drawn a number."""

Signal: TypeAlias = Sign | None
Segment: TypeAlias = Callable[[Any], Any]
"""A method of the model that a transaction runs through."""
Next: TypeAlias = Segment | Sign | None
Flow: TypeAlias = Generator[Any, Any, Next] | Next
"""The return type of such a method, whether or not it yields."""


class Redirect(BaseException):
    """Unwinds a transaction's method, to go on in the one that is its argument, or to end at None."""


def _shown(value: object) -> str:
    name = getattr(value, "__name__", "")
    if isinstance(value, GeneratorType):
        return f"the generator {name}(…)"
    if callable(value) and name:
        return "a lambda" if name == "<lambda>" else f"the function {name}"
    return repr(value)


def check_segment(segment: object) -> None:
    if not callable(segment):
        raise Slip(
            f"a transaction is sent to {_shown(segment)}, which is no method; name the method"
            " without calling it, as in `self.again`"
        )


def wrong_yield(value: object) -> Slip:
    hint = ""
    if isinstance(value, GeneratorType):
        hint = "; `yield from` runs it"
    elif callable(value):
        hint = "; to go on in a method, `return` it"
    return Slip(f"a transaction yielded {_shown(value)}, which is no block or event{hint}")


def wrong_condition(value: object) -> Slip:
    return Slip(
        f"a waiting condition must be a function, which can be asked again, not {_shown(value)};"
        " write `lambda:` before it"
    )
