"""A few steps that C takes in its own way; `native.pxd` has them for the compiled kernel."""

from __future__ import annotations

from collections.abc import Callable
from operator import pos
from typing import Any

store: Callable[[Any, Any, Any], None] = dict.__setitem__
"""Sets an item, whatever a subclass of `dict` would do."""
real: Callable[[Any], float] = pos
"""A number as it is; anything else is an error."""


def resume(generator: Any, value: Any, returned: list[Any]) -> Any:
    """What the generator yields next. If it ends, `returned` itself, which then holds its result."""
    try:
        return generator.send(value)
    except StopIteration as end:
        returned[0] = end.value
        return returned
