"""The lines that could be past a limit all by themselves."""

from __future__ import annotations

from math import prod

from simpy_gpss import Limits

from ..language.verbs import VERBS
from ..problems import Line

_ORDINARY_LENGTH = 100
_WITH_CELLS = frozenset(n for n, verb in VERBS.items() if verb.defines in ("matrix", "table"))


def may_be_past_limit(line: Line) -> bool:
    """A quick guess, before the layout is known. Only checking the line tells."""
    if len(line.text) > _ORDINARY_LENGTH:
        return True
    words = line.text.upper().split(None, 3)  # a line number and a label may precede the verb
    if _WITH_CELLS.isdisjoint(words):
        return False
    operands = " ".join(words).partition(";")[0]
    sizes = [size.split()[0] for size in operands.split(",")[1:] if size.strip()]
    is_computed = not all(size.isalnum() for size in sizes)
    return is_computed or prod(int(size) or 1 for size in sizes if size.isdecimal()) > Limits.cells
