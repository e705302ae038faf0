"""The block table of a model, and the counts that belong to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple


class Block(NamedTuple):
    """One row of a generated class's `blocks`."""

    number: int
    verb: str
    line: int
    label: str = ""
    method: Callable[..., Any] | None = None
    """The method that starts at this block, if one does."""
    file: str = ""
    """The INCLUDE file that `line` counts in."""

    def __str__(self) -> str:
        label = f"{self.label} " if self.label else ""
        return f"block {self.number} ({label}{self.verb}, line {self.line})"
