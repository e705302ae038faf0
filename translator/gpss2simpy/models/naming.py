"""`model.py[:Class]`, as a user writes it."""

from __future__ import annotations

import re
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

_NAME = re.compile(r"(.*\.py)(?::([^:/\\]*))?", re.IGNORECASE | re.DOTALL)


class PythonName(NamedTuple):
    path: Path
    class_name: str


def python_name(given: str | PathLike[str]) -> PythonName | None:
    """None for a deck. Only a colon after `.py` divides, so a drive letter's does not."""
    found = _NAME.fullmatch(fspath(given))
    return PythonName(Path(found[1]), found[2] or "") if found else None
