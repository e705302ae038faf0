"""Which deck lines define the FUNCTION or TABLE that a plot shows."""

from __future__ import annotations

from itertools import zip_longest
from math import remainder

from simpy_gpss.core import Row

from ..checking.program import Instruction, Program
from ..problems import Line

_SHAPES = {"C": "continuous", "D": "discrete", "E": "discrete"}


def defining_lines(program: Program, section: str, row: Row) -> list[Line]:
    """Of several definitions, those that agree best with the row: the run decides which holds."""
    kind = section.removesuffix("s")
    differences = _function_differences if kind == "function" else _table_differences
    counts = {
        command.source.line: differences(program, command, row)
        for key, commands in program.definitions[kind].items()
        if str(key) == str(row["name"])
        for command in commands
    }
    return [line for line, count in counts.items() if count == min(counts.values())]


def _function_differences(program: Program, command: Instruction, row: Row) -> int:
    written = [[*map(program.constant, point)] for point in command.points]
    count = int(_SHAPES.get(command.keyword("shape"), "listed") != row["shape"])
    for own, ran in zip_longest(written, row["points"]):
        if own is None or ran is None:
            count += 2
        else:
            count += sum(a is not None and a != b for a, b in zip(own, ran, strict=True))
    return count


def _table_differences(program: Program, command: Instruction, row: Row) -> int:
    first, width, number = (program.constant(command.get(n)) for n in ("first", "width", "classes"))
    if first is None or not width or number is None:
        return 0
    count = int(width != row["width"])
    for entry in row["classes"]:
        low, high = entry["low"], entry["high"]
        if low is None:
            count += high is not None and high != first
        else:
            index = round((low - first) / width) + 1
            is_bound = abs(remainder(low - first, width)) < 1e-9 * width
            count += not (
                is_bound and 0 < index < number and (high is None) == (index == number - 1)
            )
    return count
