"""Old and new figures, side by side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from simpy_gpss import Results
from simpy_gpss.core import Row
from simpy_gpss.core.dialects import Dialect
from simpy_gpss.results.printed import NUMBER, printed_like, value_of

from .old_report import OldReport, rows_named_for
from .plain_limits import common_ground

ABSENT = "none"
_OWNERS = {
    "classes": ("tables",),
    "cells": ("matrices",),
    "parameters": ("current_events", "future_events"),
}
_REPORTED = (
    *("clock", "blocks", "facilities", "queues", "storages", "tables", "chains", "groups"),
    *("numeric_groups", "switches", "savevalues", "matrices"),
)
_ALWAYS_PRINTED = ("facilities", "queues", "storages", "tables", "chains", "savevalues")
_ENTITIES = (*_ALWAYS_PRINTED, "groups", "numeric_groups", "switches")
"""The sections of entities, without matrices, which most real reports leave out."""
OF_ENTITIES = (*_ENTITIES, "classes", "cells")
"""The sections whose figures tell one version of a deck from another."""


class Pair(NamedTuple):
    figure: str
    old: str
    new: str
    same: bool


@dataclass
class PairedRow:
    section: str
    name: str
    pairs: list[Pair]
    source: str = ""
    """The row's name in the results."""

    @property
    def differing(self) -> list[Pair]:
        return [pair for pair in self.pairs if not pair.same]


@dataclass
class Comparison:
    rows: list[PairedRow]
    left_out: list[str]
    """The sections that only the new report has, and those of which an excerpt lacks rows."""
    report: int
    """Which of the run's reports it was held against."""
    lacking: list[str]
    """What the old report has, and a plain model cannot."""
    entities: list[str] = field(default_factory=list)
    """The sections in which the run has entities that such a report would print."""

    def __post_init__(self) -> None:
        """Bring the rows of each section together."""
        order = list(dict.fromkeys(row.section for row in self.rows))
        self.rows.sort(key=lambda row: order.index(row.section))

    @property
    def has_entity_figures(self) -> bool:
        return any(row.section in OF_ENTITIES for row in self.rows)

    @property
    def figures(self) -> int:
        return sum(len(row.pairs) for row in self.rows)

    @property
    def differences(self) -> int:
        return sum(len(row.differing) for row in self.rows)


def compare(old: OldReport, results: Results, report: int, is_plain: bool = False) -> Comparison:
    lost: list[str] = []
    if is_plain:
        old, results, lost = common_ground(old, results)
    new = rows_named_for(old.dialect, results)
    # A listing does not tell whether GPSS/H or IBM's GPSS printed it.
    are_listings = old.dialect.layout == results.dialect.layout == "listing"
    printer = results.dialect if are_listings else old.dialect
    rows = []
    for key, figures in old.rows.items():
        pairs = list(_pairs(key[0], figures, new.get(key), printer))
        rows.append(PairedRow(*key, pairs, source=new.get(key, {}).get("source", key[1])))
    lacking: Counter[str] = Counter()
    for section, name in new:
        owner = name.partition("(" if section == "cells" else " ")[0]
        if section in _OWNERS:
            is_listed = any((kind, owner) in old.rows for kind in _OWNERS[section])
        else:
            is_listed = section in old.sections
        if not is_listed or (section, name) in old.rows:
            continue
        if section == "tables" and not new[section, name]["count"]:
            continue  # Studio leaves out a table without entries
        if old.is_excerpt:
            lacking[section] += 1
        else:
            rows.append(PairedRow(section, name, [Pair("row", ABSENT, "present", False)]))
    present = {section for section, _ in new} - old.sections
    left_out = [section for section in _REPORTED if section in present]
    left_out += [f"{count} of the {section}" for section, count in lacking.items()]
    used = {section for (section, _), row in new.items() if row.get("count", True)}
    printed = _ALWAYS_PRINTED if old.dialect.layout == "listing" else _ENTITIES
    entities = [section.replace("_", " ") for section in printed if section in used]
    return Comparison(rows, [part.replace("_", " ") for part in left_out], report, lost, entities)


def _pairs(section: str, old: dict[str, str], new: Row | None, printer: Dialect) -> Iterator[Pair]:
    if new is None and section in ("cells", "classes"):
        # A report may print an empty cell or class, or leave it out.
        empty = old.get("frequency") or old["value"]
        if NUMBER.fullmatch(empty) and not value_of(empty):
            return
    for figure, text in old.items():
        shown = ABSENT if new is None else printed_like(text, figure, new.get(figure), printer)
        yield Pair(figure, text, shown, shown == text)


def closest(old: OldReport, reports: list[Results], is_plain: bool = False) -> Comparison:
    """World saves each START's report in a file of its own, and does not say which it was."""

    def gap(index: int) -> float:
        return 0 if old.is_excerpt else abs(reports[index].clock - old.clock)

    best = None
    for index in sorted(range(len(reports)), key=gap):
        comparison = compare(old, reports[index], index, is_plain)
        if best is None or comparison.differences < best.differences:
            best = comparison
        if not best.differences:
            break
    assert best is not None
    return best
