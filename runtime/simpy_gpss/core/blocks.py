"""The block table of a model, and the counts that belong to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Block(NamedTuple):
    """The description of one GPSS block, as a row of a generated class's `blocks`."""

    number: int
    """The block's number, which its statement gives as `at`."""
    verb: str
    """The block's verb, such as "SEIZE"."""
    line: int
    """The block's line in the deck."""
    label: str = ""
    """The block's label, if it has one."""
    method: Callable[..., Any] | None = None
    """The method that starts at this block, if one does."""
    file: str = ""
    """The INCLUDE file that `line` counts in."""
    revision: int = 0
    """The `Model.revise` from which the row holds, in place of any earlier row of its number."""
    python_line: int = 0
    """The line in `file` of a block that was added in Python, and so has no deck line."""

    def __str__(self) -> str:
        if self.python_line:
            return f"block {self.number} ({self.verb}, Python line {self.python_line})"
        label = f"{self.label} " if self.label else ""
        return f"block {self.number} ({label}{self.verb}, line {self.line})"


def standing(blocks: Iterable[Block], revision: int) -> dict[int, Block]:
    """By number, the rows that hold at a revision."""
    return {block.number: block for block in blocks if block.revision <= revision}
