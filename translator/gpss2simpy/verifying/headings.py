"""The headings of a standard report, as GPSS World, GPSS Studio and GPSS/PC print them."""

from __future__ import annotations

import re
from typing import NamedTuple

_SECTIONS = {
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
    "savevalues": "retry value",
    "matrices": "retry",
    "current_events": "priority time assembly_set current next",
    "future_events": "priority time assembly_set current next",
}
_ONLY_IN_PC = re.compile(r"[A-Z.]_[A-Z]|ENTRIES\(0\)|REMAIN\.|RETRY RANGE|^SAVEVALUE VALUE")


class Heading(NamedTuple):
    section: str
    columns: str
    """The figures after a row's name."""
    is_pc: bool


def heading_of(text: str) -> Heading | None:
    text = " ".join(text.upper().split())
    spaced = text.replace("_", " ")
    section = next((name for start, name in _SECTIONS.items() if spaced.startswith(start)), "")
    if not section:
        return None
    columns = _COLUMNS.get(section, "")
    if spaced.startswith("SAVEVALUE VALUE"):
        columns = "value retry"
    elif "XACT NUMBER" in spaced and "ASSEM" not in spaced:
        columns = columns.replace(" assembly_set", "")
    return Heading(section, columns, _ONLY_IN_PC.search(text) is not None)
