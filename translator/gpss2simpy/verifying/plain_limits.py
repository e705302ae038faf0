"""Where a plain model's results cannot be like an exact model's, or an old report."""

from __future__ import annotations

from dataclasses import replace

from simpy_gpss import Results
from simpy_gpss.core import Row

from ..models.subjects import Outline
from .old_report import OldReport, rows_named_for

LACKING = ("blocks", "current_events", "future_events", "parameters", "names")
"""The sections that it does not have."""
_TRANSACTION_NUMBERS = ("owner", "seized_by", "preempted_by")
"""The figures that a plain model has as None while a facility is held."""
_DECLARED = (
    *("name", "number", "source", "capacity", "remaining", "available", "availability"),
    *("percent_available", "width", "shape", "qtable"),
)


def _is_unused(row: Row) -> bool:
    """A plain model has a row for each entity that it declares; GPSS only for those it has used."""
    return row.get("available", True) and not any(
        value for figure, value in row.items() if figure not in _DECLARED
    )


def common_ground(old: OldReport, results: Results) -> tuple[OldReport, Results, list[str]]:
    """Both without what only one side can have, and what the old report has lost by that."""
    new = rows_named_for(old.dialect, results)
    listed = {(key[0], row["source"]) for key, row in new.items() if key in old.rows}
    used = {
        section: [
            row for row in rows if not _is_unused(row) or (section, str(row["name"])) in listed
        ]
        for section, rows in results.rows.items()
    }
    rows = {
        key: {f: text for f, text in row.items() if not _is_someone(f, text, new.get(key, {}))}
        for key, row in old.rows.items()
        if key[0] not in LACKING
    }
    lost = [section.replace("_", " ") for section in LACKING[:3] if section in old.sections]
    lost += ["transaction numbers"] * any(row != old.rows[key] for key, row in rows.items())
    narrowed = replace(old, rows=rows, sections=old.sections - set(LACKING))
    return narrowed, replace(results, rows=used), lost


def _is_someone(figure: str, old: str, new: Row) -> bool:
    return figure in _TRANSACTION_NUMBERS and old != "0" and new.get(figure, 0) is None


def outlines_from(old: OldReport, step: float | None) -> list[list[Outline]]:
    """Outlines that give the count: if only one TERMINATE was entered, it lowers it by `step`."""
    numbers = range(1, max(old.verbs, default=0) + 1)
    entered = [
        number
        for number in numbers
        if "TERMINATE" in old.verbs.get(number, ())
        and ("blocks", str(number)) in old.rows
        and old.number("blocks", str(number), "entries")
    ]
    if len(entered) != 1 or old.is_excerpt:
        return []
    return [[Outline("", "", step if number in entered else 0) for number in numbers]]
