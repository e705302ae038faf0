"""An old report as figures, each as it was printed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..problems import DeckError, Line, Problem

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
RowKey = tuple[str, str]
"""Section and name, as in `Results.rows`."""


@dataclass
class OldReport:
    dialect: str
    line: Line
    rows: dict[RowKey, dict[str, str]] = field(default_factory=dict)
    sections: set[str] = field(default_factory=set)
    """Those in which a missing row means that there was none."""
    block_count: int = 0
    labels: dict[int, str] = field(default_factory=dict)
    verbs: dict[int, list[str]] = field(default_factory=dict)
    """By block, the words of which one is its verb."""

    def add(self, section: str, name: str, columns: str, texts: Sequence[str]) -> None:
        self.sections.add(section)
        figures = dict(zip(columns.split(), texts, strict=True))
        self.rows.setdefault((section, name.upper()), {}).update(figures)

    def number(self, section: str, name: str, figure: str) -> float:
        return float(with_point(self.rows[section, name][figure]))


def with_point(number: str) -> str:
    """A report may have decimal commas."""
    return number.replace(",", ".")


def are_numbers(words: Sequence[str]) -> bool:
    return all(NUMBER.fullmatch(word) for word in words)


def unreadable(line: Line, section: str) -> DeckError:
    message = f"this row of the report's {section.replace('_', ' ')} is cut off or damaged"
    return DeckError([Problem(line, message)])


def looks_like_row(words: Sequence[str]) -> bool:
    """Tells a damaged row, which must not be passed over, from prose around a pasted report."""
    return len(words) > 1 and sum(map(bool, map(NUMBER.fullmatch, words))) > len(words) / 2
