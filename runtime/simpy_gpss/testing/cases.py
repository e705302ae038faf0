"""The file that holds one model's figures."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TypeAlias

from ..core import Row
from ..core.arithmetic import Value
from ..results import Results
from ..results.figures import judged_rows

FIGURES = Path("tests", "figures")
"""Within a migrated project."""
LEDGER = ".gpss2simpy.json"
"""Within a migrated project: what `migrate` has written, and from which decks."""
FORMAT = 1
"""Users keep these files, so every later release reads this format."""

Rows: TypeAlias = dict[tuple[int, str, str], Row]
"""By the number of the run's report, from 1, the section and the name."""


class Origin(StrEnum):
    """Where a case's stored figures come from."""

    REAL_REPORT = "real_report"
    """The figures are those that the old simulator printed."""
    BASELINE = "baseline"
    """The figures are from a run of the model itself, so they show a change but confirm nothing."""


class UnreadableFigures(ValueError):
    """The file is damaged, or in a later release's format."""


@dataclass
class Case:
    """One set of stored figures, to which a test of a migrated project holds a model."""

    model: str
    """The model's class, as `package.module:Class`."""
    origin: Origin
    """Whether the figures come from a real report or from a run of the model."""
    start: int | None
    """The count for `run`, where it is not the model's own."""
    rows: Rows = field(repr=False)
    """The stored figures, by the number of the report, the section and the name."""
    report: str = ""
    """The real report's file in the archive."""

    @property
    def module(self) -> str:
        """The name of the model's module within its package."""
        return self.model.partition(":")[0].rpartition(".")[2]

    @property
    def name(self) -> str:
        """The case's name, as pytest shows it."""
        parts = (self.module, self.origin, self.report or self.start)
        return "-".join(str(part) for part in parts if part)


def baseline_rows(reports: list[Results]) -> Rows:
    return {
        (number, *key): {figure: _storable(value) for figure, value in row.items()}
        for number, results in enumerate(reports, start=1)
        for key, row in judged_rows(results).items()
    }


def _storable(value: Value) -> Value:
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return int(value) if isinstance(value, bool) else value


def read_cases(path: Path) -> list[Case]:
    """Read the cases in one of a migrated project's files under `tests/figures`."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT:
            return [
                Case(
                    stored["model"],
                    Origin(case["origin"]),
                    case["start"],
                    {(n, section, name): dict(row) for n, section, name, row in case["rows"]},
                    case.get("report", ""),
                )
                for case in stored["cases"]
            ]
    except (ValueError, KeyError, TypeError) as error:
        raise UnreadableFigures(
            f"{path}: the stored figures are damaged: {error!r}; restore the file"
        ) from None
    raise UnreadableFigures(
        f"{path}: format {stored['format']!r} needs a later gpss2simpy; upgrade it"
    )


def text_of(cases: list[Case]) -> str:
    """The file for the cases of one model. Each row has a line, so that a change reads well."""
    opening = f'"format": {FORMAT}, "model": {json.dumps(cases[0].model)}'
    return f'{{{opening}, "cases": [\n' + ",\n".join(map(_case_text, cases)) + "\n]}\n"


def _case_text(case: Case) -> str:
    report = {"report": case.report} if case.report else {}
    opening = json.dumps({"origin": case.origin, **report, "start": case.start})[1:-1]
    rows = ",\n".join(f"  {json.dumps([*key, row])}" for key, row in case.rows.items())
    return f' {{{opening}, "rows": [\n{rows}\n ]}}'
