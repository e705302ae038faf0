"""Blocks that act on an entity or a parameter."""

from __future__ import annotations

from ...python.code import Code, Level
from ...python.steps import Step
from ...syntax import nodes
from ..expressions import EXTREMES
from ..operands import criterion, stored_value
from .block_context import BlockContext, emits

_SIGNED = {"+": "add", "-": "subtract"}


@emits("SEIZE", "RELEASE", "RETURN")
def facility(context: BlockContext) -> Step:
    method = "seize" if context.block.name == "SEIZE" else "release"
    return context.do(context.call(method, _wanted(context, "facility")))


def _wanted(context: BlockContext, operand: str) -> object:
    code = context.number(operand) if operand == "units" else context.entity(operand)
    return context.to_enter(operand, code) if context.block.verb.may_refuse else code


@emits("PREEMPT")
def preempt(context: BlockContext) -> Step:
    text = context.call(
        "preempt",
        _wanted(context, "facility"),
        by_priority="mode" in context.block,
        victim_to=context.optional_method("to"),
        time_left_in=context.parameter(),
        remove="remove" in context.block,
    )
    return context.do(text)


@emits("ENTER", "LEAVE")
def storage(context: BlockContext) -> Step:
    text = context.call(
        context.block.name.lower(), _wanted(context, "storage"), _wanted(context, "units")
    )
    return context.do(text)


@emits("QUEUE", "DEPART")
def queue(context: BlockContext) -> Step:
    text = context.call(
        context.block.name.lower(), context.entity("queue"), context.number("units")
    )
    return context.do(text)


@emits("TABULATE")
def tabulate(context: BlockContext) -> Step:
    text = context.call("tabulate", context.entity("table"), context.number("weight"))
    return context.do(text)


def _stored_value(context: BlockContext, operand: str) -> Code:
    return stored_value(context.expressions, context.block, operand, context.scope)


@emits("ASSIGN")
def assign(context: BlockContext) -> Step:
    method = _SIGNED.get(context.block.sign, "assign")
    return context.do(
        context.call(method, context.parameter(), _stored_value(context, "parameter"))
    )


@emits("SAVEVALUE")
def savevalue(context: BlockContext) -> Step:
    block = context.block
    cell = context.expressions.cell(
        block.cell_types.get("savevalue", "X"), block["savevalue"], context.scope
    )
    text = context.call(_SIGNED.get(block.sign, "save"), cell, _stored_value(context, "savevalue"))
    return context.do(text)


@emits("MSAVEVALUE")
def matrix_cell(context: BlockContext) -> Step:
    block, value = context.block, _stored_value(context, "matrix")
    amount = f"-{value.within(Level.POWER)}" if block.sign == "-" else value
    matrix = context.expressions.cell(
        block.cell_types.get("matrix", "MX"), block["matrix"], context.scope
    )
    place = (matrix, context.number("row"), context.number("column"))
    return context.do(context.call("add_to_cell" if block.sign else "save_cell", *place, amount))


@emits("LOGIC")
def logic(context: BlockContext) -> Step:
    method = {"S": "set_switch", "R": "reset_switch", "I": "invert_switch"}
    text = context.call(method[context.block.source.operator], context.entity("switch"))
    return context.do(text)


@emits("MARK")
def mark(context: BlockContext) -> Step:
    block, clock = context.block, context.expressions.exact(nodes.Sna("AC1"))
    if "parameter" in block:
        family = block.cell_types.get("parameter", "")
        held = context.expressions.for_cell(
            clock, "parameter", family, block["parameter"], context.scope
        )
        if held != clock:
            return context.do(context.call("assign", context.parameter(), held))
    return context.do(context.call("mark", context.parameter()))


@emits("SELECT", "COUNT")
def search(context: BlockContext) -> Step:
    block, expressions = context.block, context.expressions
    operator, test = block.source.operator, criterion(expressions, block, context.scope)
    asked = {EXTREMES.get(operator, "where"): f"lambda n: {test}"}
    arguments = (context.parameter(), context.number("first"), context.number("last"))
    if block.name == "COUNT":
        return context.do(context.call("count", *arguments, **asked))
    keeps = "None" if "exit" in block else None
    return context.with_exit(context.call("select", *arguments, **asked, otherwise=keeps))
