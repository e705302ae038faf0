"""An old report as figures, each as it was printed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from simpy_gpss.core.dialects import Dialect

from ..problems import Line

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
RowKey = tuple[str, str]
"""Section and name, as in `Results.rows`."""


@dataclass
class OldReport:
    dialect: Dialect
    line: Line
    is_excerpt: bool = False
    """It lacks the clock, and may lack any other row."""
    cut_off: tuple[str, ...] = ()
    """The figures whose further digits are dropped, and not rounded."""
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
