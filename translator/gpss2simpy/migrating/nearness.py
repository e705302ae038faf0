"""What the folders and names of a report and a deck suggest about whether they belong together."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from .decks import ArchivedDeck
from .recognizing import ReportFile

_FOR_REPORTS = re.compile(r"report|result|output|listing|^(out|docs?|runs?)$|отч[её]т|результат")


class Distance(NamedTuple):
    steps: int
    """The folders up and down from one file to the other."""
    is_stranger: bool
    """Whether the report's name does not begin with the deck's."""
    unshared_words: int
    deck: str


@lru_cache(maxsize=1 << 16)
def _place(path: str) -> tuple[frozenset[PurePosixPath], str, frozenset[str]]:
    """The folders that hold a file, its stem, and the words of that."""
    pure = PurePosixPath(path.casefold())
    return frozenset(pure.parents), pure.stem, frozenset(re.findall(r"\d+|[^\W\d_]+", pure.stem))


def folders_of(path: str) -> frozenset[PurePosixPath]:
    return _place(path)[0]


def distance(report: ReportFile, deck: ArchivedDeck) -> Distance:
    """How far a report is from a deck's nearest copy, by folder and then by name."""
    folders, stem, words = _place(report.path)
    distances = []
    for own_folders, own_stem, own_words in (_place(file.path) for file in deck.files):
        steps, is_namesake = len(folders ^ own_folders), f"{stem}.".startswith(f"{own_stem}.")
        distances.append(Distance(steps, not is_namesake, len(words ^ own_words), deck.path))
    return min(distances)


def are_related(report: ReportFile, deck: ArchivedDeck) -> bool:
    """Whether their places suggest that the deck printed the report.

    They share a folder, or one is a folder deeper; or their folders lie side by side, and they are
    namesakes or the report's folder is named for reports.
    """
    folders = folders_of(report.path)
    for own in (folders_of(file.path) for file in deck.files):
        branch = min(folders - own, default=PurePosixPath())
        if len(own - folders) <= 1 and _FOR_REPORTS.search(branch.name):
            return True
    apart = distance(report, deck)
    return apart.steps <= 1 or (apart.steps == 2 and not apart.is_stranger)
