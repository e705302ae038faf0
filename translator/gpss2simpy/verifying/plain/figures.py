"""Every figure of a run, and those in which two runs differ."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from simpy_gpss import Results, Value
from simpy_gpss.core import Row
from simpy_gpss.results.figures import is_same, judged_rows

from ..plain_limits import LACKING, TRANSACTION_NUMBERS, is_unused

END = 0
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")


class ReportRow(NamedTuple):
    report: int
    """From 1, or END for the state in which the run ends."""
    section: str
    name: str


Figures = dict[ReportRow, Row]


class Difference(NamedTuple):
    place: ReportRow
    figure: str
    exact: Value
    plain: Value


def figures_of(reports: list[Results], last: Results, journal: list[str]) -> Figures:
    figures = {
        ReportRow(report, section, name): _without_numbers(row)
        for report, results in (*enumerate(reports, start=1), (END, last))
        for (section, name), row in judged_rows(results).items()
        if section not in LACKING
    }
    for index, line in enumerate(journal, start=1):
        numbers = {f"number {n}": float(text) for n, text in enumerate(_NUMBER.findall(line), 1)}
        figures[ReportRow(END, "printed", f"line {index}")] = {
            "text": _NUMBER.sub("#", line)
        } | numbers
    return figures


def _without_numbers(row: Row) -> Row:
    """Of a transaction's or a table's number, only whether there is one."""
    kept = row | {figure: row[figure] != 0 for figure in TRANSACTION_NUMBERS if figure in row}
    return kept | ({"qtable": row["qtable"] is not None} if "qtable" in row else {})


def differences(exact: Figures, plain: Figures) -> list[Difference]:
    return [found for place in exact | plain for found in _in_row(place, exact, plain)]


def _in_row(place: ReportRow, exact: Figures, plain: Figures) -> Iterator[Difference]:
    ours, theirs = exact.get(place, {}), plain.get(place, {})
    if not (ours and theirs) and place.section != "clock" and is_unused(ours or theirs):
        return
    clock = exact.get(ReportRow(place.report, "clock", ""), {}).get("time", 0)
    for figure in ours | theirs:
        if not is_same(figure, ours, theirs, clock):
            yield Difference(place, figure, ours.get(figure), theirs.get(figure))
