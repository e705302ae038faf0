"""The standard output of GPSS/H, from its clock line to its table of random streams."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from math import trunc

from ...core import Row
from ...core.arithmetic import ratio
from ...core.cell_types import TYPES, type_and_number
from .. import Results

_COLUMN_ROWS, _COLUMNS = 10, 5
_SAVEVALUES_PER_LINE = 5
_UTILIZATION_HEADING = "          --Avg-Util-During--"

Figure = Callable[[float, int, int], str]
"""Formats a value to a width and a number of decimals."""


def _rounded(value: float, width: int, decimals: int) -> str:
    return f" {value:{width - 1}.{decimals}f}"


def _cut_off(value: float, width: int, decimals: int) -> str:
    scale = 10**decimals
    return _rounded(trunc(round(value * scale, 6)) / scale, width, decimals)


def listing(results: Results) -> Iterator[str]:
    """IBM's GPSS cuts its figures off where GPSS/H rounds them."""
    figure = _cut_off if results.dialect.cuts_off_figures else _rounded
    rows = results.rows

    def used(kind: str) -> list[Row]:
        return [row for row in rows[kind] if row["entries"]]

    relative = results.clock - results.start_time
    sections: list[Iterable[str]] = [
        [f"Relative Clock: {relative:.4f}   Absolute Clock: {results.clock:.4f}"],
        *_blocks(rows["blocks"]),
        _facilities(used("facilities"), figure),
        _storages(used("storages"), figure),
        _queues(used("queues"), figure),
        _chains(used("chains"), figure),
        *(_table(row, figure) for row in rows["tables"] if row["count"]),
        *(_savevalues(kind, rows["savevalues"]) for kind in TYPES),
        *map(_matrix, rows["matrices"]),
        _switches_and_groups(rows),
        _streams(rows["streams"]),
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


def _equipment(row: Row, figure: Figure, always_percent: bool) -> str:
    was_down = row["availability"] < 1
    split = (
        figure(row[f"utilization_{s}"], 7, 3) if was_down else " " * 7
        for s in ("available", "unavailable")
    )
    percent = figure(100 * row["availability"], 8, 1) if was_down or always_percent else " " * 8
    status = "AVAIL" if row["available"] else "UNAVAIL"
    return (
        f"{row['name']!s:>8}{figure(row['utilization'], 7, 3)}{''.join(split)} {row['entries']:11}"
        f"{figure(row['mean_time'], 12, 3)}{status:>9}{percent}"
    )


def _holder(number: int | None) -> str:
    """None stands for a plain model's process, which has no number."""
    return "-" if number is None else str(number or "")


def _facilities(rows: list[Row], figure: Figure) -> Iterator[str]:
    if rows:
        yield _UTILIZATION_HEADING
        yield "Facility  Total  Avail  Unavl     Entries    Average   Current  Percent  Seizing  Preempting"
        yield "           Time   Time   Time               Time/Xact   Status   Avail     Xact      Xact"
    for row in rows:
        owners = f" {_holder(row['seized_by']):>8} {_holder(row['preempted_by']):>9}"
        yield (_equipment(row, figure, always_percent=False) + owners).rstrip()


def _storages(rows: list[Row], figure: Figure) -> Iterator[str]:
    if rows:
        yield _UTILIZATION_HEADING
        yield (
            " Storage  Total  Avail  Unavl     Entries    Average   Current  Percent    Capacity"
            "     Average     Current     Maximum"
        )
        yield (
            "           Time   Time   Time               Time/Unit   Status   Avail             "
            "    Contents    Contents    Contents"
        )
    for row in rows:
        yield (
            f"{_equipment(row, figure, always_percent=True)} {row['capacity']:12}"
            f"{figure(row['mean_content'], 12, 3)} {row['content']:11} {row['max']:11}"
        )


def _queues(rows: list[Row], figure: Figure) -> Iterator[str]:
    if rows:
        yield (
            "   Queue     Maximum      Average       Total        Zero     Percent      Average"
            "      $Average     Qtable     Current"
        )
        yield (
            "            Contents     Contents      Entries     Entries     Zeros      Time/Unit"
            "    Time/Unit     Number    Contents"
        )
    for row in rows:
        zeros = 100 * ratio(row["zero_entries"], row["entries"])
        yield (
            f"{row['name']!s:>8} {row['max']:11}{figure(row['mean_content'], 13, 3)} {row['entries']:11}"
            f" {row['zero_entries']:11}{figure(zeros, 11, 1)}{figure(row['mean_time'], 14, 3)}"
            f"{figure(row['mean_nonzero_time'], 14, 3)} {row['qtable'] or '':>10} {row['content']:11}"
        )


def _chains(rows: list[Row], figure: Figure) -> Iterator[str]:
    if rows:
        yield "User Chain   Entries    Average      Average     Current     Maximum"
        yield "                       Time/Xact    Contents    Contents    Contents"
    for row in rows:
        yield (
            f"{row['name']!s:>8} {row['entries']:11}{figure(row['mean_time'], 12, 3)}"
            f"{figure(row['mean_content'], 12, 3)} {row['content']:11} {row['max']:11}"
        )


def _table(row: Row, figure: Figure) -> Iterator[str]:
    count, mean, deviation = row["count"], row["mean"], row["std"]
    yield f"Table  {row['name']}"
    yield ""
    yield "Entries in Table    Mean Argument    Standard Deviation    Sum of Arguments"
    yield f"{figure(count, 16, 4)}{figure(mean, 17, 4)}{figure(deviation, 22, 4)}{figure(count * mean, 20, 4)}"
    yield ""
    yield "       Upper    Observed    Percent  Cumulative  Cumulative    Multiple    Deviation"
    yield "       Limit   Frequency   of Total  Percentage   Remainder     of Mean    from Mean"
    for entry in table_classes(row):
        limit = entry["high"]
        line = "    Overflow" if limit is None else figure(limit, 12, 4)
        line += figure(entry["frequency"], 12, 4) + figure(entry["percent"], 11, 4)
        line += figure(entry["cumulative_percent"], 12, 2) + figure(entry["remainder"], 12, 2)
        if limit is not None:
            line += figure(entry["multiple"], 12, 4) + figure(entry["deviation"], 13, 4)
        yield line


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


def _streams(rows: list[Row]) -> Iterator[str]:
    if rows:
        yield "  Random    Antithetic     Initial     Current      Sample   Chi-Square"
        yield "  Stream      Variates    Position    Position       Count   Uniformity"
    for row in rows:
        uniformity = "N/A" if row["uniformity"] is None else f"{row['uniformity']:.2f}"
        yield (
            f"{row['name']:8}{'ON' if row['antithetic'] else 'OFF':>14} {row['initial']:11}"
            f" {row['initial'] + row['count']:11} {row['count']:11}{uniformity:>10}"
        )
