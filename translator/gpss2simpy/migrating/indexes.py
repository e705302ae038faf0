"""Finding a report's decks, and its runs, without holding it against all of them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import isfinite
from pathlib import PurePosixPath
from typing import Generic, TypeVar

from simpy_gpss import Results
from simpy_gpss.results.printed import NUMBER, unit_of, value_of

from ..language.verbs import VERBS
from ..verifying.old_report import OldReport, rows_named_for
from ..verifying.origin import foreign
from .decks import Deck
from .recognizing import ReportFile
from .trials import Revisions

_T = TypeVar("_T")
_TELLING = {
    "clock": "time",
    "blocks": "entries",
    "facilities": "mean_time",
    "queues": "mean_time",
    "storages": "mean_content",
    "savevalues": "value",
}


class BlockIndex:
    """Reports with the same block list get the very same list of decks."""

    def __init__(self, decks: list[Deck]) -> None:
        self._shapes: dict[object, dict[Revisions, list[Deck]]] = defaultdict(dict)
        self._known: dict[object, list[Deck]] = {}
        for deck in decks:
            for dialect, shape in deck.shapes.items():
                keys: set[object] = {_place(file.path)[0] for file in deck.files}
                keys |= {len(blocks) for blocks in shape.revisions}
                keys |= {" ".join(block.verb for block in blocks) for blocks in shape.revisions}
                for key in keys:
                    self._shapes[dialect, key].setdefault(shape.revisions, []).append(deck)

    def decks_for(self, report: ReportFile) -> list[Deck]:
        """An excerpt that lacks the number of blocks is looked for in its own folder only."""
        key = report.dialect, _key(report.olds[0]) or _place(report.path)[0]
        question = key, repr([(old.block_count, old.verbs, old.labels) for old in report.olds])
        if question not in self._known:
            self._known[question] = [
                deck
                for revisions, decks in self._shapes.get(key, {}).items()
                if not any(foreign(old, revisions) for old in report.olds)
                for deck in decks
            ]
        return self._known[question]


def _key(old: OldReport) -> str | int:
    blocks = range(1, min(old.block_count, len(old.verbs)) + 1)
    verbs = [[word for word in old.verbs.get(number, ()) if word in VERBS] for number in blocks]
    is_spelled_out = len(verbs) == old.block_count and all(len(each) == 1 for each in verbs)
    return " ".join(each[0] for each in verbs) if is_spelled_out else old.block_count


class FigureIndex(Generic[_T]):
    """Runs in the order of a weighted sum of figures. Those that reproduce a report share its sum."""

    def __init__(self, runs: Iterable[tuple[_T, Results]], like: OldReport) -> None:
        self._rows = [(owner, rows_named_for(like.dialect, results)) for owner, results in runs]
        self._orders: dict[object, list[tuple[float, int]]] = {}

    def around(self, old: OldReport, neighbours: int = 0) -> list[_T]:
        """The runs that may reproduce it, and so many more on either side."""
        texts = {
            key: text
            for key, figures in old.rows.items()
            if NUMBER.fullmatch(text := figures.get(_TELLING.get(key[0], ""), ""))
        }
        order = self._order(tuple(texts))
        total = sum(_weight(n) * value_of(text) for n, text in enumerate(texts.values()))
        slack = 1e-9 * abs(total) + sum(
            _weight(n) * unit_of(text) * (key[0] != "blocks")
            for n, (key, text) in enumerate(texts.items())
        )
        first = max(bisect_left(order, (total - slack, -1)) - neighbours, 0)
        last = bisect_right(order, (total + slack, len(self._rows))) + neighbours
        return list(dict.fromkeys(self._rows[index][0] for _, index in order[first:last]))

    def _order(self, keys: tuple[tuple[str, str], ...]) -> list[tuple[float, int]]:
        if keys not in self._orders:
            sums = []
            for index, (_, rows) in enumerate(self._rows):
                values = enumerate(rows.get(key, {}).get(_TELLING[key[0]]) for key in keys)
                total = sum(_weight(n) * v for n, v in values if isinstance(v, int | float))
                sums += [(total, index)] * isfinite(total)
            self._orders[keys] = sorted(sums)
        return self._orders[keys]


def _weight(position: int) -> float:
    """Unequal, so that what one block gains and another loses does not cancel."""
    return float((position + 1) ** 0.5)


@lru_cache(maxsize=1 << 16)
def _place(path: str) -> tuple[tuple[str, ...], str, frozenset[str]]:
    pure = PurePosixPath(path.casefold())
    return pure.parent.parts, pure.stem, frozenset(re.findall(r"\d+|[^\W\d_]+", pure.stem))


def distance(report: ReportFile, deck: Deck) -> tuple[int, bool, int, str]:
    """By folder and then by name, for the nearest copy."""
    folder, stem, words = _place(report.path)
    distances = []
    for file in deck.files:
        own_folder, own_stem, own_words = _place(file.path)
        shared = 0
        for one, other in zip(folder, own_folder, strict=False):
            if one != other:
                break
            shared += 1
        steps = len(folder) + len(own_folder) - 2 * shared
        is_namesake = f"{stem}.".startswith(f"{own_stem}.")
        distances.append((steps, not is_namesake, len(words ^ own_words), deck.path))
    return min(distances)
