"""The one step that C can take and Python cannot; `native.pxd` has it for the compiled kernel."""

from __future__ import annotations

from typing import Any


def resume(generator: Any, value: Any, returned: list[Any]) -> Any:
    """What the generator yields next. If it ends, `returned` itself, which then holds its result."""
    try:
        return generator.send(value)
    except StopIteration as end:
        returned[0] = end.value
        return returned
