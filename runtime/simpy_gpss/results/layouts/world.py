"""GPSS World's standard report. It has no date, so that equal runs print equal text."""

from __future__ import annotations

from collections.abc import Iterator

from ...core import Row
from ...core.arithmetic import Value, ratio
from ...core.strings import printable
from .. import Results

_ROW_FORMATS = {
    "facilities": (
        "FACILITY         ENTRIES  UTIL.   AVE. TIME AVAIL. OWNER PEND INTER RETRY DELAY",
        (
            " {name!s:<16} {entries:5} {utilization:8.3f} {mean_time:11.3f} {available:2d}"
            " {owner:>8} {pending:4} {interrupted:4} {retry:5} {delayed:6}"
        ),
    ),
    "queues": (
        "QUEUE              MAX CONT. ENTRY ENTRY(0) AVE.CONT. AVE.TIME   AVE.(-0) RETRY",
        (
            " {name!s:<16} {max:4} {content:4} {entries:6} {zero_entries:6} {mean_content:9.3f}"
            " {mean_time:10.3f} {mean_nonzero_time:10.3f} {retry:3}"
        ),
    ),
    "storages": (
        "STORAGE            CAP. REM. MIN. MAX.  ENTRIES AVL.  AVE.C. UTIL. RETRY DELAY",
        (
            " {name!s:<16} {capacity:4} {remaining:4} {min:3} {max:5} {entries:8} {available:3d}"
            " {mean_content:8.3f} {utilization:6.3f} {retry:4} {delayed:4}"
        ),
    ),
    "chains": (
        "USER CHAIN         SIZE RETRY  AVE.CONT   ENTRIES  MAX     AVE.TIME",
        (
            " {name!s:<16} {content:5} {retry:4} {mean_content:10.3f} {entries:8} {max:5}"
            " {mean_time:12.3f}"
        ),
    ),
    "groups": ("XACT GROUP           GROUP SIZE   RETRY", " {name!s:<20} {size:6} {retry:9}"),
    "numeric_groups": (
        "NUMERIC GROUP        GROUP SIZE   RETRY",
        " {name!s:<20} {size:6} {retry:9}",
    ),
    "switches": ("LOGICSWITCH            VALUE      RETRY", " {name!s:<20} {value:4} {retry:11}"),
}


def world_report(results: Results) -> Iterator[str]:
    rows = results.rows
    sections = [
        _summary(results),
        _names(rows["names"]),
        _blocks(rows["blocks"]),
        *(_plain(kind, rows) for kind in ("facilities", "queues", "storages")),
        _tables(rows["tables"]),
        *(_plain(kind, rows) for kind in ("chains", "groups", "numeric_groups", "switches")),
        _savevalues(rows["savevalues"]),
        _matrices(rows["matrices"]),
        _events("CEC XN   PRI          M1", rows["current_events"]),
        _events("FEC XN   PRI         BDT", rows["future_events"]),
    ]
    yield f"              GPSS World Simulation Report - {results.model}"
    for lines in sections:
        heading = next(lines)
        if (first_row := next(lines, None)) is not None:
            yield from ("", "", heading, first_row)
            yield from lines


def _value(value: Value, width: int) -> str:
    if value is None:
        return "UNSPECIFIED".rjust(width)
    return (
        f'"{printable(value)}"'.rjust(width)
        if isinstance(value, str)
        else f"{value + 0:{width}.3f}"
    )


def _summary(results: Results) -> Iterator[str]:
    blocks, facilities, storages = (
        len(results.rows[kind]) for kind in ("blocks", "facilities", "storages")
    )
    yield "           START TIME           END TIME  BLOCKS  FACILITIES  STORAGES"
    yield (
        f" {results.start_time:20.3f} {results.clock:18.3f} {blocks or '-':>5} {facilities:8} {storages:10}"
    )


def _names(rows: list[Row]) -> Iterator[str]:
    yield "              NAME                       VALUE"
    for row in rows:
        yield f"          {row['name']:<24} {_value(row['value'], 14 if row['value'] is None else 12)}"


def _blocks(rows: list[Row]) -> Iterator[str]:
    yield " LABEL              LOC  BLOCK TYPE     ENTRY COUNT CURRENT COUNT RETRY"
    for row in rows:
        yield "{label:<16} {number:4}    {verb:<12} {entries:9} {current:13} {retry:7}".format_map(
            row
        )


def _plain(kind: str, rows: dict[str, list[Row]]) -> Iterator[str]:
    heading, row_format = _ROW_FORMATS[kind]
    yield heading
    for row in rows.get(kind, ()):
        is_unnumbered = row.get("owner", 0) is None  # a plain model's process
        yield row_format.format_map(row | {"owner": "-"} if is_unnumbered else row)


def _tables(rows: list[Row]) -> Iterator[str]:
    yield "TABLE              MEAN    STD.DEV.       RANGE           RETRY FREQUENCY CUM.%"
    for row in rows:
        yield " {name!s:<14} {mean:8.3f} {std:8.3f} {retry:27}".format_map(row)
        counted = 0
        for entry in row["classes"]:
            counted += entry["frequency"]
            low = "_  ".rjust(39) if entry["low"] is None else f"{entry['low']:39.3f}"
            high = " _".ljust(12) if entry["high"] is None else f"{entry['high']:12.3f}"
            share = 100 * ratio(counted, row["count"])
            yield f" {low}  - {high} {entry['frequency']:13.0f} {share:8.2f}"


def _savevalues(rows: list[Row]) -> Iterator[str]:
    yield "SAVEVALUE               RETRY       VALUE"
    for row in rows:
        yield f" {row['name']!s:<20} {row['retry']:5} {_value(row['value'], 14)}"


def _matrices(rows: list[Row]) -> Iterator[str]:
    yield "MATRIX               RETRY    INDICES          VALUE"
    for row in rows:
        yield f" {row['name']!s:<20} {row['retry']:3}"
        for subscripts, value in row["cells"].items():
            yield f"{'':30}{'(' + ','.join(map(str, subscripts)) + ')':<10} {_value(value, 12)}"
        yield f"{'':30}All other cells are zero."


def _events(heading: str, rows: list[Row]) -> Iterator[str]:
    yield f"{heading}      ASSEM  CURRENT  NEXT  PARAMETER    VALUE"
    row_format = "{number:6} {priority:4} {time:15.3f}   {assembly_set:4} {current:6} {next:6}"
    for row in rows:
        lead = row_format.format_map(row)
        parameters = sorted(row["parameters"].items(), key=lambda p: (isinstance(p[0], str), p[0]))
        if not parameters:
            yield lead
        for key, value in parameters:
            yield f"{lead:<48}    {key!s:^8} {_value(value, 12)}"
            lead = ""
