"""Storing new figures after an intended change."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..io.files import write_whole
from .holding import differences, rows_now
from .stored import Case, Origin, read_cases, text_of

FIGURES = Path("tests", "figures")
"""Within a migrated project."""


def accept(path: Path) -> str:
    """New figures are a baseline, and a real report that no longer holds is dropped.

    Returns what was done.
    """
    old = read_cases(path)
    new: dict[tuple[int | None, str], Case] = {}
    dropped = []
    for case in old:
        if differences(case):
            dropped += [case.report] if case.origin is Origin.REAL_REPORT else []
            case = replace(case, origin=Origin.BASELINE, rows=rows_now(case), report="")
        new[case.start, case.report] = case
    if (cases := list(new.values())) == old:
        return "unchanged"
    write_whole(path, text_of(cases).encode())
    return "new baseline" + (f"; no longer held to {', '.join(dropped)}" if dropped else "")
