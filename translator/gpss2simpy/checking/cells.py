"""What a deck stores in each parameter and savevalue."""

from __future__ import annotations

from collections import defaultdict

from ..language.snas import CLASSES
from ..language.verbs import STORES, Role
from ..syntax import nodes
from ..syntax.nodes import Expression
from .program import Program

_KINDS = ("parameter", "savevalue")


def _cell(program: Program, kind: str, node: Expression) -> tuple[str, object]:
    """Its second part is None if the run computes the cell's number."""
    return kind, program.constant(node) or program.key(node)


def cell_read_by(program: Program, node: Expression) -> object:
    """The key in `stored_values` of the parameter or savevalue that an SNA reads, or None."""
    if not isinstance(node, nodes.Sna) or node.of is None or node.family == "MP":
        return None
    kind, key = _cell(program, CLASSES[node.family].entity, node.of)
    return (kind, key) if kind in _KINDS and key is not None else None


def stored_values(program: Program) -> dict[object, list[Expression | None]]:
    """By cell, the operands that are stored in it. None is for a sum, a count or the like."""
    found: dict[tuple[str, object], list[Expression | None]] = defaultdict(list)
    for instruction in (*program.all_blocks(), *program.all_commands()):
        is_plain = not instruction.sign and "function" not in instruction
        stores = instruction.name in STORES or instruction.verb.initializes
        value = instruction.get("value") if stores and is_plain else None
        for operand in instruction.verb.operands:
            if (node := instruction.get(operand.name)) is None:
                continue
            if operand.role is Role.PARAMETER or operand.entity == "savevalue":
                found[_cell(program, operand.entity or "parameter", node)].append(value)
            elif operand.name == "target" and isinstance(node, nodes.Sna) and node.of is not None:
                found[_cell(program, CLASSES[node.family].entity, node.of)].append(value)
    return {
        (kind, key): values + [None] * ((kind, None) in found)
        for (kind, key), values in found.items()
    }
