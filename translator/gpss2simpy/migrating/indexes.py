"""Finding a report's decks, and its runs, without holding it against all of them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import isfinite

from simpy_gpss import Results
from simpy_gpss.results.printed import NUMBER, unit_of, value_of

from ..verifying.old_report import OldReport, rows_named_for
from ..verifying.origin import foreign
from .decks import ArchivedDeck
from .nearness import folders_of
from .recognizing import ReportFile
from .trials import Revisions

_TELLING = {
    "clock": "time",
    "blocks": "entries",
    "facilities": "mean_time",
    "queues": "mean_time",
    "storages": "mean_content",
    "savevalues": "value",
}


def families(
    reports: list[ReportFile], decks: list[ArchivedDeck]
) -> Iterator[tuple[list[ReportFile], list[ArchivedDeck]]]:
    """The reports that share a block list, and the decks that could have printed it.

    An excerpt that lacks the number of blocks is looked for in its own folder only.
    """
    shapes: dict[object, dict[Revisions, list[ArchivedDeck]]] = defaultdict(dict)
    for deck in decks:
        for dialect, shape in deck.shapes.items():
            keys: set[object] = {folders_of(file.path) for file in deck.files}
            keys |= {len(blocks) for blocks in shape.revisions}
            keys |= {" ".join(block.verb for block in blocks) for blocks in shape.revisions}
            for key in keys:
                shapes[dialect, key].setdefault(shape.revisions, []).append(deck)
    alike = defaultdict(list)
    for report in reports:
        key = report.dialect, _key(report.olds[0]) or folders_of(report.path)
        block_lists = repr([(old.block_count, old.verbs, old.labels) for old in report.olds])
        alike[key, block_lists].append(report)
    for (key, _), family in alike.items():
        fitting = [
            deck
            for revisions, versions in shapes[key].items()
            if not any(foreign(old, revisions) for old in family[0].olds)
            for deck in versions
        ]
        yield family, fitting


def _key(old: OldReport) -> str | int:
    blocks = range(1, min(old.block_count, len(old.verbs)) + 1)
    verbs = [old.verbs_of(number) for number in blocks]
    is_spelled_out = len(verbs) == old.block_count and all(len(each) == 1 for each in verbs)
    return " ".join(each[0] for each in verbs) if is_spelled_out else old.block_count


class FigureIndex:
    """Runs in the order of a weighted sum of figures. Those that reproduce a report share its sum."""

    def __init__(self, runs: Iterable[tuple[ArchivedDeck, Results]], like: OldReport) -> None:
        self._rows = [(deck, rows_named_for(like.dialect, results)) for deck, results in runs]
        self._orders: dict[object, list[tuple[float, int]]] = {}

    def around(self, old: OldReport, neighbours: int = 0) -> list[ArchivedDeck]:
        """The decks whose runs may reproduce it, and so many more on either side."""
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
