"""Reading the standard report of GPSS World, GPSS Studio or GPSS/PC.

It goes by words, because pasting moves the columns.
"""

from __future__ import annotations

import re
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from simpy_gpss.core.dialects import PC, WORLD
from simpy_gpss.results.figures import cell_name
from simpy_gpss.results.layouts.world import SECTIONS
from simpy_gpss.results.printed import NUMBER

from ..problems import Line
from .damage import DamageWatch, damaged, width_of
from .old_report import OldReport, are_numbers, figures_in

_WORD = re.compile(r'".*"|\S+')
_CELL = re.compile(r"\s*\(?\s*(\d+(?:[\s,]+\d+)*)\s*\)?\s+(\".*\"|\S+)\s*")
_ZERO_CELLS = re.compile(r"(?i)\bzero|^[\s.]+$")
_PAGE_TITLE = "GPSS/PC REPORT"
_HEADINGS = {
    "START TIME END": "clock",
    "NAME VALUE": "names",
    "LABEL LOC BLOCK": "blocks",
    "LINE LOC BLOCK": "blocks",
    "FACILITY ENTRIES": "facilities",
    "QUEUE MAX CONT": "queues",
    "STORAGE CAP. REM": "storages",
    "TABLE MEAN STD": "tables",
    "USER CHAIN SIZE": "chains",
    "USER CHAIN CHAIN": "chains",
    "XACT GROUP GROUP": "groups",
    "NUMERIC GROUP GROUP": "numeric_groups",
    "LOGICSWITCH VALUE": "switches",
    "SAVEVALUE RETRY": "savevalues",
    "SAVEVALUE VALUE": "savevalues",
    "MATRIX RETRY": "matrices",
    "CEC XN PRI": "current_events",
    "CEC XACT NUMBER": "current_events",
    "FEC XN PRI": "future_events",
    "FEC XACT NUMBER": "future_events",
}
_ONLY_IN_PC = re.compile(r"[A-Z.]_[A-Z]|ENTRIES\(0\)|REMAIN\.|RETRY RANGE|^SAVEVALUE VALUE")


class Heading(NamedTuple):
    section: str
    columns: str
    """The figures after a row's name."""
    is_pc: bool


def _heading_of(text: str) -> Heading | None:
    text = " ".join(text.upper().split())
    spaced = text.replace("_", " ")
    section = next((name for start, name in _HEADINGS.items() if spaced.startswith(start)), "")
    if not section:
        return None
    columns = figures_in(SECTIONS[section][1]) if section in SECTIONS else ""
    if spaced.startswith("SAVEVALUE VALUE"):
        columns = "value retry"
    elif "XACT NUMBER" in spaced and "ASSEM" not in spaced:
        columns = columns.replace(" assembly_set", "")
    return Heading(section, columns, _ONLY_IN_PC.search(text) is not None)


def read_world_reports(lines: list[Line]) -> list[OldReport]:
    """The whole reports, or else the sections that stand without a START TIME line."""
    found = [(i, heading) for i, line in enumerate(lines) if (heading := _heading_of(line.text))]
    firsts = [n for n, (_, heading) in enumerate(found) if heading.section == "clock"]
    is_excerpt = not firsts
    if is_excerpt and any(heading.section != "names" for _, heading in found):
        firsts = [0]
    ends = [index for index, _ in found[1:]] + [len(lines)]
    reports, width = [], width_of(lines)
    for first, last in pairwise([*firsts, len(found)]):
        is_pc = any(h.is_pc for _, h in found[first : last if is_excerpt else first + 1])
        report = OldReport(PC if is_pc else WORLD, lines[found[first][0]], is_excerpt)
        sections = [
            (heading, lines[index + 1 : end])
            for (index, heading), end in zip(found[first:last], ends[first:last], strict=True)
        ]
        for heading, body in _own_sections(sections).values():
            _SectionReader(report, heading).read(body, width)
        reports.append(report)
    return reports


def _own_sections(
    sections: list[tuple[Heading, list[Line]]],
) -> dict[str, tuple[Heading, list[Line]]]:
    """A section that comes again is from some other run, unless it continues on a new page."""
    own: dict[str, tuple[Heading, list[Line]]] = {}
    continued = ""
    for heading, body in sections:
        filled = [line for line in body if line.text.strip()]
        is_own = heading.section == continued or heading.section not in own
        if is_own and heading.section != "names":
            rows = (line for line in filled if _PAGE_TITLE not in line.text.upper())
            own.setdefault(heading.section, (heading, []))[1].extend(rows)
        turns_page = any(_PAGE_TITLE in line.text.upper() for line in filled[-1:])
        continued = heading.section if is_own and turns_page else ""
    return own


def _are_whole(words: list[str]) -> bool:
    return all(word.isdecimal() for word in words)


class _SectionReader:
    def __init__(self, report: OldReport, heading: Heading) -> None:
        self.report = report
        self.section, self.columns = heading.section, heading.columns
        self.is_pc = report.dialect is PC
        self.owner = ""
        """The table, matrix or transaction that the next rows belong to."""
        self.place = 0
        """The number of the last block, or of the table's last class."""

    def read(self, lines: list[Line], width: int) -> None:
        if self.section == "matrices":
            lines = [line for line in lines if not self._stands_for_zeros(line.text)]
        elif self.section == "blocks" and self.is_pc:
            self.place = _blocks_before(lines)
        watch = DamageWatch(width, self._is_row, self._row)
        for line in lines:
            watch.read(line, self.section)

    @staticmethod
    def _stands_for_zeros(text: str) -> bool:
        is_row = '"' in text or (len(words := text.split()) == 2 and words[1].isdecimal())
        return not is_row and _ZERO_CELLS.search(text) is not None

    def _is_row(self, text: str) -> bool:
        trial = copy(self)
        trial.report = OldReport(self.report.dialect, self.report.line)
        return trial._row(Line("", 0, text))

    def _is_value(self, word: str) -> bool:
        """World prints decimals, which tells a value from a line of prose such as `Lab 3`."""
        if NUMBER.fullmatch(word):
            return self.is_pc or word == "0" or not word.isdecimal()
        return word == "UNSPECIFIED" or word.startswith('"')

    def _row(self, line: Line) -> bool:
        section, words = self.section, _WORD.findall(line.text)
        name, *figures = words
        if section == "clock":
            return self._summary(words)
        if section == "blocks":
            return self._pc_block(words) if self.is_pc else self._block(words)
        if section.endswith("_events"):
            return self._event(line, words) or self._parameter(words)
        if section == "savevalues":
            return self._savevalue(name, figures)
        is_cell = name.startswith("(") or len(words) != 2 or not figures[0].isdecimal()
        if section == "matrices" and self.owner and is_cell:
            return self._cell(line.text)
        if len(figures) == len(self.columns.split()) and are_numbers(figures) and name != "-":
            # GPSS/PC lists a group of its own, which serves its animation.
            if not (self.is_pc and section == "groups" and words == ["POSITION", "0", "0"]):
                self.report.add(section, name, self.columns, figures)
            self.owner, self.place = name, 0
            return True
        return section == "tables" and self._class(words)

    def _summary(self, words: list[str]) -> bool:
        count = 6 if self.is_pc else 5  # the sixth is the free memory
        if fits := len(words) == count and are_numbers(words) and words[2].isdecimal():
            figures = words[:2] + words[3:5]
            self.report.add("clock", "", "start_time time facilities storages", figures)
            self.report.block_count = int(words[2])
        return fits

    def _block(self, words: list[str]) -> bool:
        if len(words) not in (5, 6):
            return False
        label, (number, verb, *counts) = words[:-5], words[-5:]
        if fits := _are_whole([number, *counts]) and not any(map(str.isdecimal, [*label, verb])):
            self._add_block(int(number), verb, counts)
        return fits

    def _pc_block(self, words: list[str]) -> bool:
        if fits := _is_pc_block(words):
            self.place = int(words[1]) if words[1].isdecimal() else self.place + 1
            self._add_block(self.place, words[2], words[3:])
        return fits

    def _add_block(self, number: int, verb: str, counts: list[str]) -> None:
        self.report.add("blocks", str(number), "entries current retry", counts)
        self.report.verbs[number] = [verb.upper()]

    def _savevalue(self, name: str, figures: list[str]) -> bool:
        row = dict(zip(self.columns.split(), figures, strict=False))
        if fits := len(figures) == 2 and row["retry"].isdecimal() and self._is_value(row["value"]):
            self.report.add(self.section, name, self.columns, figures)
        return fits

    def _class(self, words: list[str]) -> bool:
        """Only World marks the open end of a class with `_`; the others leave it blank."""
        match words:
            case [low, "-", high, frequency, share]:
                pass
            case [low, "-", frequency, share] if not share.isdecimal():
                high = "_"
            case ["-", high, frequency, share]:
                low = "_"
            case _:
                return False
        limits = [limit for limit in (low, high) if limit != "_"]
        if fits := bool(self.owner) and frequency.isdecimal() and are_numbers([*limits, share]):
            self.place += 1
            name, texts = f"{self.owner} {self.place}", (low, high, frequency, share)
            self.report.add("classes", name, "low high frequency cumulative_percent", texts)
        return fits

    def _cell(self, text: str) -> bool:
        if (cell := _CELL.fullmatch(text)) and (cell[2].isdecimal() or self._is_value(cell[2])):
            subscripts = tuple(map(int, re.findall(r"\d+", cell[1])))
            self.report.add("cells", cell_name(self.owner, subscripts), "value", [cell[2]])
            return True
        return False

    def _event(self, line: Line, words: list[str]) -> bool:
        """Studio repeats the row for each parameter, and prints whole values without decimals."""
        width = 1 + len(self.columns.split())
        (number, *figures), parameter = words[:width], words[width:]
        if len(words) not in (width, width + 2) or not are_numbers(figures):
            return False
        if not _are_whole([number, *figures[2:]]):
            return False
        if parameter and not (parameter[1].isdecimal() or self._is_value(parameter[1])):
            return False
        earlier = self.report.rows.get((self.section, number))
        if earlier and list(earlier.values()) != figures:
            raise damaged(line, self.section, "is damaged: it contradicts an earlier one")
        self.owner = number
        self.report.add(self.section, number, self.columns, figures)
        if parameter:
            self.report.add("parameters", f"{number} {parameter[0]}", "value", parameter[1:])
        return True

    def _parameter(self, words: list[str]) -> bool:
        is_parameter = len(words) == 2 and words[0][0].isalnum() and self._is_value(words[1])
        if fits := is_parameter and bool(self.owner):
            self.report.add("parameters", f"{self.owner} {words[0]}", "value", words[1:])
        return fits


def _is_pc_block(words: list[str]) -> bool:
    """The line's number, the label or else the block's number, the verb and three counts."""
    is_complete = len(words) == 6 and are_numbers(words[:1]) and _are_whole(words[3:])
    return is_complete and not words[2].isdecimal()


def _blocks_before(lines: list[Line]) -> int:
    """An excerpt may begin at a labelled block, whose number only a later row tells."""
    rows = filter(_is_pc_block, (line.text.split() for line in lines))
    return next((int(row[1]) - n for n, row in enumerate(rows, start=1) if row[1].isdecimal()), 0)
