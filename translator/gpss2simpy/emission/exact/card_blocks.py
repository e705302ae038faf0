"""GPSS/H's blocks that do for a transaction what its control statements do."""

from __future__ import annotations

from ...python.statements import render
from ...python.steps import Branch, Do, Node, Step
from ...syntax import nodes
from ..control import output, place_and_value, read_exits, reading
from .block_context import BlockContext, emits


@emits("BLET")
def blet(context: BlockContext) -> Step:
    expressions, target = context.expressions, context.block["target"]
    value = expressions.bounded(context.block["value"], context.scope)
    place, value = place_and_value(expressions, target, value, context.scope)
    if target == nodes.Sna("PR"):
        return context.do("set_priority", value)
    is_entity = isinstance(target, nodes.Sna) and target.entity not in ("", "parameter")
    return context.plain([f"{place} = {value}"], changes=is_entity)


@emits("BPUTPIC", "BPUTSTRING")
def block_put(context: BlockContext) -> Step:
    return context.plain([output(context.expressions, context.block, context.scope)])


@emits("BGETLIST")
def block_getlist(context: BlockContext) -> Step:
    items = reading(context.expressions, context.block.details, context.scope)
    step = context.plain(["\n".join(render([item])) for item in items])
    then = step.then
    for test, label in read_exits(context.block.details):
        branch = Branch(test, context.target_of(nodes.Name(label)), then)
        then = context.flows.add_node(Node(branch))
    return Do(step.lines, then)
