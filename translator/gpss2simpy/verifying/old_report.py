"""An old report's figures as they were printed, and a run's under the same names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from simpy_gpss import Results
from simpy_gpss.core import Row
from simpy_gpss.core.cell_types import type_and_number
from simpy_gpss.core.dialects import Dialect
from simpy_gpss.results.figures import RowKey
from simpy_gpss.results.layouts.listing import ENTERED, own_name
from simpy_gpss.results.printed import NUMBER, printed_like, printed_rows, value_of

from ..language.verbs import VERBS
from ..problems import Line

NAME_LENGTH = 8
"""How many characters of a name a listing prints."""


@dataclass(eq=False)
class OldReport:
    dialect: Dialect
    line: Line
    is_excerpt: bool = False
    """Whether the report lacks the clock, and may lack any other row."""
    rows: dict[RowKey, dict[str, str]] = field(default_factory=dict)
    sections: set[str] = field(default_factory=set)
    """The sections in which a missing row means that there was none."""
    block_count: int = 0
    labels: dict[int, str] = field(default_factory=dict)
    verbs: dict[int, list[str]] = field(default_factory=dict)
    """By block, the words of which one is its verb."""

    def add(self, section: str, name: str, columns: str, texts: Sequence[str]) -> None:
        self.sections.add(section)
        figures = dict(zip(columns.split(), texts, strict=True))
        self.rows.setdefault((section, name.upper()), {}).update(figures)

    def number(self, section: str, name: str, figure: str) -> float:
        return value_of(self.rows[section, name][figure])

    def verbs_of(self, block: int) -> list[str]:
        """The words that could be this block's verb."""
        return [word for word in self.verbs.get(block, ()) if word in VERBS]

    @property
    def times(self) -> dict[str, str]:
        """The row of the clock, which an excerpt lacks."""
        return self.rows.get(("clock", ""), {})

    @property
    def clock(self) -> float:
        return value_of(self.times["time"])

    @property
    def is_timed(self) -> bool:
        """Whether it tells where its run began, as the whole reports of World and GPSS/PC do."""
        return "start_time" in self.times

    @property
    def start_time(self) -> float:
        """The clock at the last RESET, or 0 if the report does not tell of one."""
        return value_of(self.times.get("start_time", "0"))

    @property
    def follows_reset(self) -> bool:
        return self.start_time != 0

    def starts_at(self, clock: float) -> bool:
        start = self.times["start_time"]
        return printed_like(start, "time", clock, self.dialect) == start


def figures_in(row_format: str) -> str:
    """The columns that one of our own layouts prints after a row's name or number."""
    return " ".join(re.findall(r"\{(?!name|number)(\w+)", row_format))


def are_numbers(words: Sequence[str]) -> bool:
    return all(NUMBER.fullmatch(word) for word in words)


def savevalue_name(kind: str, name: str) -> str:
    """Each type of savevalue has names of its own."""
    name = name[:NAME_LENGTH]
    return name if kind.upper() == "FULLWORD" else f"{name} ({kind.upper()})"


def rows_named_for(printer: Dialect, results: Results) -> dict[RowKey, Row]:
    """A run's rows, named as an old report's are. Each has its name in the results as `source`."""
    rows = {
        (section, name.upper()): {**row, "source": name}
        for (section, name), row in printed_rows(results).items()
        if section != "names"
    }
    rows["clock", ""] |= {kind: len(results.rows[kind]) for kind in ("facilities", "storages")}
    return _as_listed(rows, results) if printer.layout == "listing" else rows


def _as_listed(rows: dict[RowKey, Row], results: Results) -> dict[RowKey, Row]:
    """A listing shortens names, and leaves out what is unused or zero."""
    listed: dict[RowKey, Row] = {}
    for (section, name), row in rows.items():
        if section == "classes":
            table = name.partition(" ")[0][:NAME_LENGTH]
            limit = "OVERFLOW" if row["high"] is None else f"{row['high']:.4f}"
            if row["frequency"]:
                listed[section, f"{table} {limit}"] = row
        elif section != "savevalues" and (
            row["entries"] if section in ENTERED else row.get("count", True)
        ):
            listed[section, name[:NAME_LENGTH]] = row
    for row in results.rows["savevalues"]:
        if row["value"]:
            name = savevalue_name(type_and_number(row["number"])[0], own_name(row))
            listed["savevalues", name] = {**row, "source": str(row["name"])}
    return listed
