"""Figures as JSON and CSV."""

from __future__ import annotations

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from ..core.arithmetic import Value
from . import Results
from .figures import flat_rows

# Where a spreadsheet could see a cell begin: many split at `;` or a tab, whatever the quotes.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[-=+@＝＋－＠\t\r])""")


def write_csv(columns: Sequence[str], rows: Iterable[Iterable[Value]], file: TextIO) -> None:
    write_row = row_writer(file)
    write_row(columns)
    for row in rows:
        write_row(row)


def row_writer(file: TextIO) -> Callable[[Iterable[Value]], object]:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    writer = csv.writer(file, lineterminator="\n")
    return lambda row: writer.writerow(map(_inert, row))


def _inert(value: Value) -> Value:
    if isinstance(value, str):
        return _FORMULA_START.sub(r"\1'", value)
    return int(value) if isinstance(value, bool) else _finite(value)


def write_json(data: dict[str, Any], file: TextIO) -> None:
    file.writelines(_json(data, "\n"))
    file.write("\n")


def _json(value: Any, newline: str) -> Iterator[str]:
    """Piece by piece, because `json.dump` would need a whole matrix as a dict with text keys."""
    if isinstance(value, Mapping):
        brackets, items = "{}", ((f"{_key(key)}: ", item) for key, item in value.items())
    elif isinstance(value, list | tuple):
        brackets, items = "[]", (("", item) for item in value)
    else:
        yield json.dumps(_finite(value))
        return
    separator, indented = brackets[0], newline + " "
    for key, item in items:
        yield separator + indented + key
        yield from _json(item, indented)
        separator = ","
    yield newline + brackets[1] if value else brackets


def _key(key: object) -> str:
    return json.dumps(",".join(map(str, key)) if isinstance(key, tuple) else str(key))


def _finite(value: Value) -> Value:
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
