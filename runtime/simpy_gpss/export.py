"""Figures as JSON and CSV."""

from __future__ import annotations

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from .arithmetic import Value
from .figures import flat_rows
from .results import Results

# Where a spreadsheet could see a cell begin: many split at `;` or a tab, whatever the quotes.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[-=+@＝＋－＠\t\r])""")


def write_csv(columns: Sequence[str], rows: Iterable[Iterable[Value]], file: TextIO) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(value: Value) -> Value:
    if isinstance(value, str):
        return _FORMULA_START.sub(r"\1'", value)
    return int(value) if isinstance(value, bool) else _plain(value)


def write_json(data: dict[str, Any], file: TextIO) -> None:
    json.dump(_plain(data), file, indent=1, allow_nan=False)
    file.write("\n")


def _plain(value: Any) -> Any:
    """JSON has no NaN, and no tuples as keys."""
    if isinstance(value, dict):
        return {
            ",".join(map(str, key)) if isinstance(key, tuple) else key: _plain(item)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_run(reports: list[Results], printed: list[str], form: str, file: TextIO) -> None:
    """`printed` holds the lines that the deck itself has printed."""
    if form == "csv":
        columns = ("report", "section", "name", "figure", "value")
        write_csv(columns, _run_rows(reports, printed), file)
        return
    plain = [
        {
            "model": results.model,
            "dialect": results.dialect.name,
            "start_time": results.start_time,
            "clock": results.clock,
            **results.rows,
        }
        for results in reports
    ]
    write_json({"reports": plain, "printed": printed}, file)


def _run_rows(reports: list[Results], printed: list[str]) -> Iterator[tuple[Value, ...]]:
    for number, results in enumerate(reports, start=1):
        for section, name, row in flat_rows(results):
            yield from ((number, section, name, *figure) for figure in row.items())
    for number, line in enumerate(printed, start=1):
        yield None, "printed", str(number), "text", line
