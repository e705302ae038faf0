"""The standard output of GPSS/H, from its clock line to its table of random streams."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import trunc
from string import Formatter

from ...core import Row
from ...core.arithmetic import Value, ratio
from ...core.cell_types import TYPES, type_and_number
from .. import Results

_COLUMN_ROWS, _COLUMNS = 10, 5
_SAVEVALUES_PER_LINE = 5
_HEADINGS = {
    "facilities": """\
          --Avg-Util-During--
Facility  Total  Avail  Unavl     Entries    Average   Current  Percent  Seizing  Preempting
           Time   Time   Time               Time/Xact   Status   Avail     Xact      Xact""",
    "storages": """\
          --Avg-Util-During--
 Storage  Total  Avail  Unavl     Entries    Average   Current  Percent    Capacity     Average     Current     Maximum
           Time   Time   Time               Time/Unit   Status   Avail                 Contents    Contents    Contents""",
    "queues": """\
   Queue     Maximum      Average       Total        Zero     Percent      Average      $Average     Qtable     Current
            Contents     Contents      Entries     Entries     Zeros      Time/Unit    Time/Unit     Number    Contents""",
    "chains": """\
User Chain   Entries    Average      Average     Current     Maximum
                       Time/Xact    Contents    Contents    Contents""",
    "tables": "Entries in Table    Mean Argument    Standard Deviation    Sum of Arguments",
    "classes": """\
       Upper    Observed    Percent  Cumulative  Cumulative    Multiple    Deviation
       Limit   Frequency   of Total  Percentage   Remainder     of Mean    from Mean""",
    "streams": """\
  Random    Antithetic     Initial     Current      Sample   Chi-Square
  Stream      Variates    Position    Position       Count   Uniformity""",
}
_EQUIPMENT = (
    "{name:8} {utilization:6.3f} {utilization_available:6.3f} {utilization_unavailable:6.3f}"
    " {entries:11} {mean_time:11.3f}{available:9} {percent_available:7.1f}"
)
ROW_FORMATS = {
    "facilities": _EQUIPMENT + " {seized_by:8} {preempted_by:9}",
    "storages": _EQUIPMENT + " {capacity:12} {mean_content:11.3f} {content:11} {max:11}",
    "queues": (
        "{name:8} {max:11} {mean_content:12.3f} {entries:11} {zero_entries:11} {zero_percent:10.1f}"
        " {mean_time:13.3f} {mean_nonzero_time:13.3f} {qtable:10} {content:11}"
    ),
    "chains": "{name:8} {entries:11} {mean_time:11.3f} {mean_content:11.3f} {content:11} {max:11}",
    "tables": " {count:15.4f} {mean:16.4f} {std:21.4f} {sum:19.4f}",
    "classes": (
        " {high:11.4f} {frequency:11.4f} {percent:10.4f} {cumulative_percent:11.2f}"
        " {remainder:11.2f} {multiple:11.4f} {deviation:12.4f}"
    ),
    "streams": "{name:8}{antithetic:14} {initial:11} {position:11} {count:11}{uniformity:10}",
}
"""Text may stand in for any number. Old listings are read by these formats too."""
ENTERED = ("facilities", "storages", "queues", "chains")
"""A listing has only those that were entered."""


class _Printer(Formatter):
    """IBM's GPSS cuts its figures off where GPSS/H rounds them."""

    def __init__(self, cuts_off: bool) -> None:
        self._cuts_off = cuts_off

    def format_field(self, value: Value, spec: str) -> str:
        width, _, decimals = spec.removesuffix("f").partition(".")
        if isinstance(value, str):
            return value.rjust(int(width))
        if decimals and self._cuts_off:
            scale = 10 ** int(decimals)
            value = trunc(round(value * scale, 6)) / scale
        return format(value, spec)

    def section(self, section: str, rows: list[Row]) -> Iterator[str]:
        if rows:
            yield from _HEADINGS[section].split("\n")
        for row in rows:
            shown = row | derived_figures(section, row) | _words(section, row)
            yield self.format(ROW_FORMATS[section], **shown).rstrip()

    def table(self, row: Row) -> Iterator[str]:
        yield from (f"Table  {row['name']}", "", *self.section("tables", [row]), "")
        yield from self.section("classes", list(table_classes(row)))


def listing(results: Results) -> Iterator[str]:
    rows, printer = results.rows, _Printer(results.dialect.cuts_off_figures)
    relative = results.clock - results.start_time
    sections: list[Iterable[str]] = [
        [f"Relative Clock: {relative:.4f}   Absolute Clock: {results.clock:.4f}"],
        *_blocks(rows["blocks"]),
        *(printer.section(kind, [row for row in rows[kind] if row["entries"]]) for kind in ENTERED),
        *(printer.table(row) for row in rows["tables"] if row["count"]),
        *(_savevalues(kind, rows["savevalues"]) for kind in TYPES),
        *map(_matrix, rows["matrices"]),
        _switches_and_groups(rows),
        printer.section("streams", rows["streams"]),
    ]
    gap: tuple[str, ...] = ()
    for lines in map(iter, sections):
        if (first := next(lines, None)) is not None:
            yield from (*gap, first)
            yield from lines
            gap = ("", "", "")


def _chunks(rows: list[Row], size: int) -> list[list[Row]]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _blocks(rows: list[Row]) -> Iterator[list[str]]:
    def cell(row: Row) -> str:
        lead = f"{(row['label'] or str(row['number']))[:8]:<8} {row['current'] or '':>4}"
        return f"{lead} {row['entries']:>{22 - len(lead)}}  "

    for page in _chunks(rows, _COLUMN_ROWS * _COLUMNS):
        heading = "Block Current     Total  " * len(_chunks(page, _COLUMN_ROWS))
        lines = ("".join(map(cell, page[row::_COLUMN_ROWS])) for row in range(_COLUMN_ROWS))
        yield [line.rstrip() for line in (heading, *lines) if line]


def _words(section: str, row: Row) -> Row:
    """The figures that are printed as a word, or left blank."""
    words: Row = {}
    if section in ("facilities", "storages"):
        words["available"] = "AVAIL" if row["available"] else "UNAVAIL"
        if row["availability"] >= 1:
            words["utilization_available"] = words["utilization_unavailable"] = ""
            if section == "facilities":
                words["percent_available"] = ""
        for holder in row.keys() & {"seized_by", "preempted_by"}:
            # None stands for a plain model's process, which has no number.
            words[holder] = "-" if row[holder] is None else row[holder] or ""
    elif section == "queues":
        words["qtable"] = row["qtable"] or ""
    elif section == "classes" and row["high"] is None:
        words = {"high": "Overflow", "multiple": "", "deviation": ""}
    elif section == "streams":
        words["antithetic"] = "ON" if row["antithetic"] else "OFF"
        words["uniformity"] = "N/A" if row["uniformity"] is None else f"{row['uniformity']:.2f}"
    return words


def derived_figures(section: str, row: Row) -> Row:
    """Those that a listing computes from the others of a row."""
    match section:
        case "clock":
            return {"relative_time": row["time"] - row["start_time"]}
        case "streams":
            return {"position": row["initial"] + row["count"]}
        case "tables":
            return {"sum": row["count"] * row["mean"]}
        case "queues":
            return {"zero_percent": 100 * ratio(row["zero_entries"], row["entries"])}
        case "facilities" | "storages":
            return {"percent_available": 100 * row["availability"]}
    return {}


def table_classes(table: Row) -> Iterator[Row]:
    """Each class with the figures that a listing derives for it."""
    counted = 0
    for entry in table["classes"]:
        counted += entry["frequency"]
        share, limit = ratio(100 * counted, table["count"]), entry["high"] or 0
        yield {
            **entry,
            "percent": ratio(100 * entry["frequency"], table["count"]),
            "cumulative_percent": share,
            "remainder": 100 - share,
            "multiple": ratio(limit, table["mean"]),
            "deviation": ratio(limit - table["mean"], table["std"]),
        }


def own_name(row: Row) -> str:
    """A savevalue's or matrix's name within its type."""
    name, number = str(row["name"]).rpartition("$")[2], type_and_number(row["number"])[1]
    return str(number) if name[2:] == str(number) and name[0] in "XM" or name.isdigit() else name


def _cell(value: object) -> str:
    return f" {value:11.4f}" if isinstance(value, float) else f" {value!s:>11}"


def _savevalues(kind: str, rows: list[Row]) -> Iterator[str]:
    shown = [row for row in rows if row["value"] and type_and_number(row["number"])[0] == kind]
    if shown:
        yield f"Non-zero {kind.capitalize()} Savevalues:  (NAME : VALUE)"
        yield ""
    for line in _chunks(shown, _SAVEVALUES_PER_LINE):
        yield ", ".join(f"{own_name(row):>8}:{_cell(row['value'])}" for row in line)


def _matrix(row: Row) -> Iterator[str]:
    if row["cells"]:
        kind = type_and_number(row["number"])[0].capitalize()
        yield f"Non-zero Cells of {kind} Matrix {own_name(row)}:  (ROW,COLUMN : VALUE)"
        yield ""
    for subscripts, value in row["cells"].items():
        yield f"{','.join(map(str, subscripts)):>8}:{_cell(value)}"


def _switches_and_groups(rows: dict[str, list[Row]]) -> Iterator[str]:
    if names := [str(row["name"]) for row in rows["switches"] if row["value"]]:
        yield f"Non-zero Logic Switches:  {', '.join(names)}"
    if sizes := [
        f"{row['name']} : {row['size']}"
        for row in rows["groups"] + rows["numeric_groups"]
        if row["size"]
    ]:
        yield f"Non-zero Group Sizes:  {', '.join(sizes)}"
