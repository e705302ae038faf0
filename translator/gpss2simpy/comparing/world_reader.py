"""Reading GPSS World's standard report. It goes by words, because pasting moves the columns."""

from __future__ import annotations

import re

from simpy_gpss.figures import cell_name

from ..problems import Line
from .old_report import NUMBER, OldReport, are_numbers, looks_like_row, unreadable

_HEADINGS = {
    "START TIME END": "clock",
    "NAME VALUE": "names",
    "LABEL LOC BLOCK": "blocks",
    "FACILITY ENTRIES": "facilities",
    "QUEUE MAX CONT": "queues",
    "STORAGE CAP. REM": "storages",
    "TABLE MEAN STD": "tables",
    "USER CHAIN SIZE": "chains",
    "XACT GROUP GROUP": "groups",
    "NUMERIC GROUP GROUP": "numeric_groups",
    "LOGICSWITCH VALUE": "switches",
    "SAVEVALUE RETRY": "savevalues",
    "MATRIX RETRY": "matrices",
    "CEC XN PRI": "current_events",
    "FEC XN PRI": "future_events",
}
_COLUMNS = {
    "facilities": "entries utilization mean_time available owner pending interrupted retry delayed",
    "queues": "max content entries zero_entries mean_content mean_time mean_nonzero_time retry",
    "storages": (
        "capacity remaining min max entries available mean_content utilization retry delayed"
    ),
    "tables": "mean std retry",
    "chains": "content retry mean_content entries max mean_time",
    "groups": "size retry",
    "numeric_groups": "size retry",
    "switches": "value retry",
    "matrices": "retry",
}
_WORD = re.compile(r'".*"|\S+')
_CELL = re.compile(r"\s*\(?\s*(\d+(?:[\s,]+\d+)*)\s*\)?\s+(\".*\"|\S+)\s*")
_ZERO_CELLS = re.compile(r"(?i)\bzero|^[\s.]+$")


def read_world_reports(lines: list[Line]) -> list[OldReport]:
    reader = _Reader()
    for line in lines:
        reader.take(line)
    return reader.reports


def _is_value(word: str) -> bool:
    """World prints decimals, which tells a value from a line of prose such as `Lab 3`."""
    is_number = NUMBER.fullmatch(word) is not None and (word == "0" or not word.isdecimal())
    return is_number or word == "UNSPECIFIED" or word.startswith('"')


class _Reader:
    def __init__(self) -> None:
        self.reports: list[OldReport] = []
        self.section = ""
        self.owner = ""
        """The table, matrix or transaction that the next rows belong to."""
        self.classes = 0
        self.seen: set[str] = set()

    def take(self, line: Line) -> None:
        words = _WORD.findall(line.text)
        text = " ".join(words).upper()
        if section := next((s for start, s in _HEADINGS.items() if text.startswith(start)), ""):
            if section == "clock":
                self.reports.append(OldReport("world", line))
                self.seen = set()
            # A section that comes again is an excerpt from some other run.
            is_own = bool(self.reports) and section not in self.seen
            self.section, self.owner = section if is_own else "", ""
            self.seen.add(section)
        elif words and self.section not in ("", "names"):
            is_read = self._row(line, words)
            if not is_read and looks_like_row(words):
                raise unreadable(line, self.section)

    def _row(self, line: Line, words: list[str]) -> bool:
        report, section = self.reports[-1], self.section
        name, *figures = words
        if section == "clock":
            return self._summary(report, words)
        if section == "blocks":
            return self._block(report, words)
        if section.endswith("_events"):
            return self._event(report, words)
        if section == "savevalues":
            if fits := len(figures) == 2 and figures[0].isdecimal() and _is_value(figures[1]):
                report.add(section, name, "retry value", figures)
            return fits
        is_cell = name.startswith("(") or len(words) != 2 or not figures[0].isdecimal()
        if section == "matrices" and self.owner and is_cell:
            return self._cell(report, line.text)
        if len(figures) == len(_COLUMNS[section].split()) and are_numbers(figures):
            report.add(section, name, _COLUMNS[section], figures)
            self.owner, self.classes = name, 0
            return True
        return section == "tables" and self._class(report, words)

    def _summary(self, report: OldReport, words: list[str]) -> bool:
        if fits := len(words) == 5 and are_numbers(words) and words[2].isdecimal():
            report.add("clock", "", "start_time time facilities storages", words[:2] + words[3:])
            report.block_count = int(words[2])
        return fits

    def _block(self, report: OldReport, words: list[str]) -> bool:
        match words:
            case [*label, number, verb, entries, current, retry] if (
                len(label) < 2 and f"{number}{entries}{current}{retry}".isdecimal()
            ):
                report.add("blocks", number, "entries current retry", (entries, current, retry))
                report.verbs[int(number)] = [verb.upper()]
                return True
        return False

    def _class(self, report: OldReport, words: list[str]) -> bool:
        match words:
            case [low, "-", high, frequency, share] if self.owner and are_numbers(words[3:]):
                self.classes += 1
                name, texts = f"{self.owner} {self.classes}", (low, high, frequency, share)
                report.add("classes", name, "low high frequency cumulative_percent", texts)
                return True
        return False

    def _cell(self, report: OldReport, text: str) -> bool:
        if (cell := _CELL.fullmatch(text)) and (cell[2].isdecimal() or _is_value(cell[2])):
            subscripts = tuple(map(int, re.findall(r"\d+", cell[1])))
            report.add("cells", cell_name(self.owner, subscripts), "value", [cell[2]])
            return True
        return _ZERO_CELLS.search(text) is not None

    def _event(self, report: OldReport, words: list[str]) -> bool:
        if len(words) in (6, 8) and are_numbers(words[:6]):
            self.owner, columns = words[0], "priority time assembly_set current next"
            report.add(self.section, self.owner, columns, words[1:6])
            if not (words := words[6:]):
                return True
        is_parameter = len(words) == 2 and words[0][0].isalnum() and _is_value(words[1])
        if fits := is_parameter and bool(self.owner):
            report.add("parameters", f"{self.owner} {words[0]}", "value", words[1:])
        return fits
