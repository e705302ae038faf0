"""`*` and `?` in the names of input files, which the shells of Windows leave to the program."""

from __future__ import annotations

import argparse
import glob
import os
from pathlib import Path

from ..models.naming import python_name


def expand_wildcards(arguments: argparse.Namespace) -> None:
    given = vars(arguments)
    if "decks" in given:
        given["decks"] = [path for pattern in given["decks"] for path in _matches(pattern)]
    for name in ("deck", "report"):
        if given.get(name):
            first, *others = _matches(given[name])
            if others:
                count = len(others) + 1
                arguments.parser.error(f"{given[name]} matches {count} files; give one {name}")
            if name == "deck" and first != given[name] and python_name(first):
                cause = "Python is run only where it is named in full"
                arguments.parser.error(f"{given[name]} matches {first}, but {cause}")
            given[name] = first


def _matches(pattern: Path) -> list[Path]:
    """A pattern that matches nothing stays, to be reported as a missing file."""
    if os.path.lexists(pattern):
        return [pattern]
    literal_brackets = str(pattern).replace("[", "[[]")
    return sorted(map(Path, glob.glob(literal_brackets))) or [pattern]
