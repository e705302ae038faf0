"""The names whose fraction, if they were given one, some statement would drop."""

from __future__ import annotations

from collections.abc import Iterator

from ..checking.program import Instruction
from ..language.kinds import Kind
from ..language.verbs import STORES, Role
from ..python.code import Code
from ..syntax import nodes
from ..syntax.nodes import Expression
from .expressions import MODEL, Expressions, is_draw

_COUNTS = {"capacity", "count", "units", "limit", "priority", "classes", "row", "column"}
_COUNTS |= {"rows", "columns"}
_RANGES = ("COUNT", "SELECT")


def whole_names(expressions: Expressions) -> set[str]:
    program = expressions.program
    names = {
        node.name
        for instruction in program.instructions()
        for node in map(nodes.ungrouped, _truncated(instruction, expressions))
        if isinstance(node, nodes.Name)
    }
    for command in reversed(program.commands):
        if command.verb.defines == "ampervariable" and command.verb.holds is Kind.WHOLE:
            names.add(command.source.label)
        elif command.verb.defines == "name" and command.source.label in names:
            same = nodes.ungrouped(command["formula"])
            names |= {same.name} if isinstance(same, nodes.Name) else set()
    return names


def holds_whole(expressions: Expressions, kind: str, family: str, cell: Expression) -> bool:
    stored = expressions.for_cell(Code("value", Kind.NUMBER), kind, family, cell, MODEL)
    return stored.kind <= Kind.WHOLE


def whole_operands(instruction: Instruction) -> set[str]:
    """The entity numbers and counts, which every dialect truncates."""
    operands = instruction.verb.operands
    limits = operands[1:3] if instruction.name in _RANGES else ()
    return {o.name for o in operands if o.role is Role.ENTITY or o in limits} | _COUNTS


def _truncated(instruction: Instruction, expressions: Expressions) -> Iterator[Expression]:
    if instruction.verb.defines == "variable":
        formula = instruction["formula"]
        if expressions.is_stepwise(instruction):
            yield formula
            for node in nodes.walk(formula):
                if isinstance(node, nodes.Binary | nodes.Unary):
                    yield from nodes.children(node)
        return
    if instruction.verb.defines == "name":
        return
    for node in (node for root in instruction.operands.values() for node in nodes.walk(root)):
        if is_draw(node):
            yield from nodes.children(node)[:1]  # the number of a stream
    if kind := STORES.get(instruction.name):
        family = instruction.cell_types.get(kind, "")
        if holds_whole(expressions, kind, family, instruction[kind]):
            yield instruction["value"]
    numbers = whole_operands(instruction)
    for operand, node in instruction.operands.items():
        keeps_fraction = instruction.verb.defines == "table" or operand == "mode"
        if operand in numbers or (expressions.truncates and not keeps_fraction):
            yield node
