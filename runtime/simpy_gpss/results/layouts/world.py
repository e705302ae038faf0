"""GPSS World's standard report. It has no date, so that equal runs print equal text."""

from __future__ import annotations

from collections.abc import Iterator

from ...core import Row
from ...core.arithmetic import Value, ratio
from ...core.strings import printable
from .. import Results
from ..figures import cell_name

_EVENT_HEADING = "      ASSEM  CURRENT  NEXT  PARAMETER    VALUE"
_EVENT = "{number:6} {priority:4} {time:15.3f}   {assembly_set:4} {current:6} {next:6}"
SECTIONS = {
    "names": ("              NAME                       VALUE", "          {name:<24} {value}"),
    "blocks": (
        " LABEL              LOC  BLOCK TYPE     ENTRY COUNT CURRENT COUNT RETRY",
        "{label:<16} {number:4}    {verb:<12} {entries:9} {current:13} {retry:7}",
    ),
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
    "tables": (
        "TABLE              MEAN    STD.DEV.       RANGE           RETRY FREQUENCY CUM.%",
        " {name!s:<14} {mean:8.3f} {std:8.3f} {retry:27}",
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
    "savevalues": ("SAVEVALUE               RETRY       VALUE", " {name!s:<20} {retry:5} {value}"),
    "matrices": ("MATRIX               RETRY    INDICES          VALUE", " {name!s:<20} {retry:3}"),
    "current_events": (f"CEC XN   PRI          M1{_EVENT_HEADING}", _EVENT),
    "future_events": (f"FEC XN   PRI         BDT{_EVENT_HEADING}", _EVENT),
}
"""In the report's order, each heading and the format of a row. Old reports are read by it too."""


def world_report(results: Results) -> Iterator[str]:
    rows = results.rows
    yield from (f"              GPSS World Simulation Report - {results.model}", "", "")
    yield "           START TIME           END TIME  BLOCKS  FACILITIES  STORAGES"
    yield (
        f" {results.start_time:20.3f} {results.clock:18.3f} {len(rows['blocks']) or '-':>5}"
        f" {len(rows['facilities']):8} {len(rows['storages']):10}"
    )
    for section, (heading, row_format) in SECTIONS.items():
        if rows.get(section):
            yield from ("", "", heading)
            for row in rows[section]:
                yield from _lines(section, row, row_format)


def _lines(section: str, row: Row, row_format: str) -> Iterator[str]:
    if section in ("names", "savevalues"):
        width = 12 if section == "names" and row["value"] is not None else 14
        row = row | {"value": _value(row["value"], width)}
    elif row.get("owner", 0) is None:  # a plain model's process has no number
        row = row | {"owner": "-"}
    line = row_format.format_map(row)
    if parameters := row.get("parameters"):
        for key in sorted(parameters, key=lambda key: (isinstance(key, str), key)):
            yield f"{line:<48}    {key!s:^8} {_value(parameters[key], 12)}"
            line = ""
        return
    yield line
    if section == "tables":
        yield from _classes(row)
    elif section == "matrices":
        for subscripts, value in row["cells"].items():
            yield f"{'':30}{cell_name('', subscripts):<10} {_value(value, 12)}"
        yield f"{'':30}All other cells are zero."


def _value(value: Value, width: int) -> str:
    if value is None:
        return "UNSPECIFIED".rjust(width)
    if isinstance(value, str):
        return f'"{printable(value)}"'.rjust(width)
    return f"{value + 0:{width}.3f}"


def _classes(table: Row) -> Iterator[str]:
    counted = 0
    for entry in table["classes"]:
        counted += entry["frequency"]
        low = "_  ".rjust(39) if entry["low"] is None else f"{entry['low']:39.3f}"
        high = " _".ljust(12) if entry["high"] is None else f"{entry['high']:12.3f}"
        share = 100 * ratio(counted, table["count"])
        yield f" {low}  - {high} {entry['frequency']:13.0f} {share:8.2f}"
