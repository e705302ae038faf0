"""GPSS/H's blocks that do for a transaction what its control statements do."""

from __future__ import annotations

from ...language.snas import CLASSES
from ...python.code import render
from ...python.steps import Branch, Do, Node, Step
from ...syntax import nodes
from ...syntax.nodes import Expression
from ..control import card_expressions, output, place_and_value, read_exits, reading
from .block_context import BlockContext, emits


def _is_entity(target: Expression) -> bool:
    if not isinstance(target, nodes.Sna) or target.of is None:
        return False
    return CLASSES[target.family].entity != "parameter"


@emits("BLET")
def blet(context: BlockContext) -> Step:
    expressions, target = card_expressions(context.expressions), context.block["target"]
    place, value = place_and_value(
        expressions,
        target,
        expressions.bounded(context.block["value"], context.scope),
        context.scope,
    )
    if target == nodes.Sna("PR"):
        return context.do(context.call("set_priority", value))
    return context.plain([f"{place} = {value}"], changes=_is_entity(target))


@emits("BPUTPIC", "BPUTSTRING")
def block_put(context: BlockContext) -> Step:
    return context.plain([output(context.expressions, context.block, context.scope)])


@emits("BGETLIST")
def block_getlist(context: BlockContext) -> Step:
    items = reading(card_expressions(context.expressions), context.block.details, context.scope)
    step = context.plain(["\n".join(render([item])) for item in items])
    then = step.then
    for test, label in read_exits(context.block.details):
        then = context.flows.add_node(
            Node(Branch(test, context.target_of(nodes.Name(label)), then))
        )
    return Do(step.lines, then)
