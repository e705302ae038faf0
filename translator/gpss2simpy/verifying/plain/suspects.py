"""The deck lines most likely to be behind a difference."""

from __future__ import annotations

from collections.abc import Iterator

from ...checking.program import Instruction, Program
from ...problems import Problem
from ...syntax.nodes import Name, Number, ungrouped
from .figures import ReportRow

_MOST_USERS, _MOST_OF_ORDER = 5, 4
_KINDS = {
    "facilities": "facility",
    "storages": "storage",
    "queues": "queue",
    "chains": "chain",
    "tables": "table",
    "savevalues": "savevalue",
    "switches": "switch",
    "cells": "matrix",
}


def suspects(program: Program, places: list[ReportRow]) -> list[Problem]:
    """`places` are the rows that differ, the worst first."""
    found: dict[Instruction, str] = {}
    for place in dict.fromkeys(places):
        for block in _users(program, place):
            if len(found) < _MOST_USERS:
                found.setdefault(block, f"this uses {_KINDS[place.section]} {_entity(place)}")
    near = [block.number for block in found]
    ordering = [(b, cause) for b in program.blocks if (cause := _order_matters(program, b))]
    ordering.sort(key=lambda pair: min((abs(pair[0].number - n) for n in near), default=0))
    for block, cause in ordering[:_MOST_OF_ORDER]:
        found.setdefault(block, cause)
    return [
        Problem(block.source.line, cause, _indent(block))
        for block, cause in sorted(found.items(), key=lambda pair: pair[0].number)
    ]


def _indent(block: Instruction) -> int:
    text = block.source.line.text
    return len(text) - len(text.lstrip())


def _entity(place: ReportRow) -> str:
    return place.name.partition("(")[0]


def _users(program: Program, place: ReportRow) -> Iterator[Instruction]:
    """Those that name the entity, or else those that compute which one they use."""
    kind = _KINDS.get(place.section)
    keys = [
        (block, program.key(block[operand.name]))
        for block in program.blocks
        for operand in block.verb.operands
        if operand.entity == kind and operand.name in block
    ]
    named = [block for block, key in keys if str(key) == _entity(place)]
    yield from named or (block for block, key in keys if key is None)


def _order_matters(program: Program, block: Instruction) -> str:
    if block.name in ("TEST", "GATE") and "exit" not in block:
        return "who passes here depends on the order within an instant"
    if "priority" in block and program.constant(block["priority"]) != 0:
        return "a priority changes the order within an instant"
    if block.name in ("ADVANCE", "GENERATE") and "mean" in block and "spread" not in block:
        is_constant = isinstance(ungrouped(block["mean"]), Number | Name)
        return "a constant time can make events simultaneous" if is_constant else ""
    return ""
