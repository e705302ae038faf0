"""Reading the standard output in a GPSS/H listing."""

from __future__ import annotations

import re
from copy import copy
from itertools import pairwise

from simpy_gpss.core.dialects import H
from simpy_gpss.results.layouts.listing import ROW_FORMATS
from simpy_gpss.results.printed import NUMBER

from ..problems import Line
from .damage import DamageWatch, damaged, width_of
from .old_report import OldReport, are_numbers, figures_in, savevalue_name

_CLOCK = re.compile(r"RELATIVE CLOCK: *([\d.]+) +ABSOLUTE CLOCK: *([\d.]+)")
_HEADINGS = {
    "BLOCK CURRENT TOTAL": "blocks",
    "FACILITY TOTAL AVAIL": "facilities",
    "STORAGE TOTAL AVAIL": "storages",
    "QUEUE MAXIMUM AVERAGE": "queues",
    "USER CHAIN ENTRIES": "chains",
    "ENTRIES IN TABLE": "tables",
    "UPPER OBSERVED": "classes",
    "RANDOM ANTITHETIC": "streams",
}
_ENDINGS = ("STATUS OF COMMON", "SIMULATION COMPLETE", "SIMULATION TERMINATED")
_ALWAYS_LISTED = {"facilities", "storages", "queues", "chains", "tables", "savevalues", "streams"}
_SAVEVALUES = re.compile(r"NON-ZERO (\w+) SAVEVALUES")
_SAVEVALUE = re.compile(r"(\S+?) *: *([^\s,]+)")
_TABLE = re.compile(r"TABLE (\S+)")
_NOT_COMPARED = re.compile(r"^NON-ZERO|\bMATRIX\b|EVENTS CHAIN|INTERRUPT CHAIN|^XACT ")
_BLOCK_WIDTH = 25
_OPTIONAL = {"queues": " qtable", "classes": " multiple deviation"}
"""The columns that a row may leave blank."""


def read_listings(lines: list[Line]) -> list[OldReport]:
    reader = _Reader(lines)
    for line in lines:
        reader.take(line)
    reader.close_page()
    return reader.reports


def _plain(line: Line) -> str:
    return line.text.expandtabs().replace("\f", "").upper()


class _Reader:
    def __init__(self, lines: list[Line]) -> None:
        self.watch = DamageWatch(width_of(lines), self._is_row, self._row)
        self.reports: list[OldReport] = []
        self.section = ""
        self.heading = ""
        self.owner = ""
        """The table, or the type of savevalue, that the next rows belong to."""
        self.block_column = 0
        self.verbs: dict[int, list[str]] = {}
        self.cells: list[tuple[Line, list[list[str]]]] = []
        """The rows so far of one page of block counts, which are numbered down its columns."""

    def take(self, line: Line) -> None:
        text = _plain(line)
        words = text.split()
        joined = " ".join(words)
        if clock := _CLOCK.search(joined):
            self.close_page()
            self.reports.append(OldReport(H, line, verbs=self.verbs))
            self.reports[-1].add("clock", "", "relative_time time", clock.groups())
            self.section = "clock"
        elif not self.reports:
            self._source(text)
        elif self.section and words:
            if self._heading(text, joined):
                self.watch.begin_section()
            else:
                needs_mark = self.section in ("blocks", "savevalues")  # rows of any length
                is_read = self.watch.read(line, self.section, needs_mark)
                if not is_read and self.section == "savevalues" and _savevalues(text):
                    raise damaged(line, self.section)

    def _is_row(self, text: str) -> bool:
        trial = copy(self)
        trial.reports, trial.cells = [OldReport(H, self.reports[-1].line)], []
        return self.section != "clock" and trial._row(Line("", 0, text))

    def _source(self, text: str) -> None:
        """The deck above the output tells each block's verb."""
        if "STMT#" in text and "BLOCK#" in text:
            self.block_column = text.index("BLOCK#")
        elif column := self.block_column:
            number = text[column : column + 6].strip()
            if number.isdecimal() and text[:column].split()[1:] and are_numbers(text.split()[:2]):
                self.verbs.setdefault(int(number), text[column + 6 :].strip(" +").split()[:2])

    def _heading(self, text: str, joined: str) -> bool:
        if section := next((s for start, s in _HEADINGS.items() if joined.startswith(start)), ""):
            self.section, self.heading = section, text
        elif savevalues := _SAVEVALUES.match(joined):
            self.section, self.owner = "savevalues", savevalues[1]
        elif table := _TABLE.fullmatch(joined):
            self.section, self.owner = "clock", table[1]
        elif joined.startswith(_ENDINGS):
            self.section = ""
            self.reports[-1].sections |= _ALWAYS_LISTED
        elif _NOT_COMPARED.search(joined):
            self.section = "clock"
        else:
            return False
        self.close_page()
        return True

    def _row(self, line: Line) -> bool:
        report, section, text = self.reports[-1], self.section, _plain(line)
        name, *figures = words = text.split()
        if section == "clock":
            return True
        if section == "blocks":
            return self._blocks(line, text)
        if section == "savevalues":
            pairs = _savevalues(text)
            if pairs and _SAVEVALUE.sub("", text).strip(" ,"):
                return False
            for name, value in pairs:
                report.add(section, savevalue_name(self.owner, name), "value", [value])
            return bool(pairs)
        if section in ("facilities", "storages"):
            return self._equipment(text, name, figures)
        if section == "streams":
            # The chi-square figure is a test of the generator, and no result of the model.
            if fits := len(figures) == 5 and are_numbers(figures[1:4]):
                report.add(section, name, "initial position count", figures[1:4])
            return fits
        if section == "tables":
            name, figures = self.owner, words
        elif section == "classes":
            name, figures = f"{self.owner} {name}", ["_", *figures] if name == "OVERFLOW" else words
        columns = figures_in(ROW_FORMATS[section])
        if len(figures) < len(columns.split()):
            columns = columns.replace(_OPTIONAL.get(section, ""), "")
        numbers = [word for word in figures if word != "_"]
        if fits := len(figures) == len(columns.split()) and are_numbers(numbers):
            report.add(section, name, columns, figures)
        return fits

    def _blocks(self, line: Line, text: str) -> bool:
        """An empty CURRENT is left blank, so only the columns tell the cells apart."""
        margin = len(self.heading) - len(self.heading.lstrip())
        starts = range(margin, len(text.rstrip()), _BLOCK_WIDTH)
        cells = [text[start : start + _BLOCK_WIDTH].split() for start in starts]
        if fits := all(len(cell) in (2, 3) and "".join(cell[1:]).isdecimal() for cell in cells):
            self.cells.append((line, cells))
        return fits

    def close_page(self) -> None:
        for (line, row), (_, below) in pairwise(self.cells):
            if len(below) > len(row):
                raise damaged(line, "blocks")
        for column in range(max((len(row) for _, row in self.cells), default=0)):
            report = self.reports[-1]
            for line, (label, *counts) in ((at, r[column]) for at, r in self.cells if r[column:]):
                report.block_count = number = report.block_count + 1
                if label.isdecimal() and int(label) != number:
                    raise damaged(line, "blocks", "is out of order: rows are wrapped or damaged")
                report.labels[number] = "" if label == str(number) else label
                report.add("blocks", str(number), "current entries", ["0", *counts][-2:])
        self.cells = []

    def _equipment(self, text: str, name: str, figures: list[str]) -> bool:
        status = next((i for i, word in enumerate(figures) if word in ("AVAIL", "UNAVAIL")), 0)
        before, after = figures[:status], figures[status + 1 :]
        if not 3 <= len(before) <= 5 or not are_numbers(before + after):
            return False
        if self.section == "storages" and len(after) != 5:
            return False
        row = {"utilization": before[0], "entries": before[-2], "mean_time": before[-1]}
        row["available"] = str(int(figures[status] == "AVAIL"))
        if len(before) == 5:
            row |= {"utilization_available": before[1], "utilization_unavailable": before[2]}
        if after and "." in after[0]:
            row["percent_available"], *after = after
        if self.section == "storages":
            row |= zip(("capacity", "mean_content", "content", "max"), after, strict=False)
        else:
            if len(after) == 1 and len(text.rstrip()) > self.heading.find("PREEMPTING") > 0:
                after = ["0", *after]
            row |= zip(("seized_by", "preempted_by"), [*after, "0", "0"], strict=False)
        self.reports[-1].add(self.section, name, " ".join(row), list(row.values()))
        return True


def _savevalues(text: str) -> list[tuple[str, str]]:
    return [pair for pair in _SAVEVALUE.findall(text) if NUMBER.fullmatch(pair[1])]
