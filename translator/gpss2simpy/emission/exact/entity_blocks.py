"""Blocks that act on an entity or a parameter."""

from __future__ import annotations

from ...python.code import Level
from ...python.steps import Step
from ...syntax import nodes
from ..expressions import EXTREMES
from .block_context import BlockContext, emits

_SIGNED = {"+": "add", "-": "subtract"}


@emits("SEIZE", "RELEASE", "RETURN")
def facility(context: BlockContext) -> Step:
    method = "seize" if context.block.name == "SEIZE" else "release"
    return context.do(method, _wanted(context, "facility"))


def _wanted(context: BlockContext, operand: str) -> object:
    code = context.number(operand) if operand == "units" else context.entity(operand)
    return context.to_enter(operand, code) if context.block.verb.may_refuse else code


@emits("PREEMPT")
def preempt(context: BlockContext) -> Step:
    return context.do(
        "preempt",
        _wanted(context, "facility"),
        by_priority="mode" in context.block,
        victim_to=context.optional_method("to"),
        time_left_in=context.parameter_key(),
        remove="remove" in context.block,
    )


@emits("ENTER", "LEAVE")
def storage(context: BlockContext) -> Step:
    return context.do(
        context.block.name.lower(), _wanted(context, "storage"), _wanted(context, "units")
    )


@emits("QUEUE", "DEPART")
def queue(context: BlockContext) -> Step:
    return context.do(context.block.name.lower(), context.entity("queue"), context.number("units"))


@emits("TABULATE")
def tabulate(context: BlockContext) -> Step:
    return context.do("tabulate", context.entity("table"), context.number("weight"))


@emits("ASSIGN")
def assign(context: BlockContext) -> Step:
    method = _SIGNED.get(context.block.sign, "assign")
    return context.do(method, context.parameter_key(), context.stored_value("parameter"))


@emits("SAVEVALUE")
def savevalue(context: BlockContext) -> Step:
    method = _SIGNED.get(context.block.sign, "save")
    return context.do(method, context.cell("savevalue"), context.stored_value("savevalue"))


@emits("MSAVEVALUE")
def matrix_cell(context: BlockContext) -> Step:
    block, value = context.block, context.stored_value("matrix")
    amount = f"-{value.within(Level.POWER)}" if block.sign == "-" else value
    place = (context.cell("matrix"), context.number("row"), context.number("column"))
    return context.do("add_to_cell" if block.sign else "save_cell", *place, amount)


@emits("LOGIC")
def logic(context: BlockContext) -> Step:
    method = {"S": "set_switch", "R": "reset_switch", "I": "invert_switch"}
    return context.do(method[context.block.source.operator], context.entity("switch"))


@emits("MARK")
def mark(context: BlockContext) -> Step:
    clock = context.expressions.exact(nodes.Sna("AC1"))
    if "parameter" in context.block and (held := context.as_held("parameter", clock)) != clock:
        return context.do("assign", context.parameter_key(), held)
    return context.do("mark", context.parameter_key())


@emits("SELECT", "COUNT")
def search(context: BlockContext) -> Step:
    block = context.block
    asked = {EXTREMES.get(block.source.operator, "where"): f"lambda n: {context.criterion()}"}
    arguments = (context.parameter_key(), context.number("first"), context.number("last"))
    if block.name == "COUNT":
        return context.do("count", *arguments, **asked)
    keeps = "None" if "exit" in block else None
    return context.with_exit("select", *arguments, **asked, otherwise=keeps)
