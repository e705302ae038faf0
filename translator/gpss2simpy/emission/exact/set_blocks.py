"""Blocks that act on other transactions: assembly sets, user chains and groups."""

from __future__ import annotations

from ...python.code import Code, call, literal
from ...python.steps import Step
from ...syntax import nodes
from .block_context import BlockContext, emits


@emits("SPLIT")
def split(context: BlockContext) -> Step:
    target, route = context.target("to"), None
    is_undefined = context.expressions.undefined_label(context.block.get("to"))
    if isinstance(target, Code) and "to" in context.block and not is_undefined:
        number = context.expressions.number(context.block["to"], context.member_scope)
        route = f"lambda member: {call('self.block', number)}"
    to = None if route else context.flows.entry(target)
    count = context.number("count")
    return context.do("split", count, to, serial=context.parameter_key(), route=route)


@emits("ASSEMBLE", "GATHER")
def assemble(context: BlockContext) -> Step:
    return context.do(context.block.name.lower(), context.number("count"))


@emits("MATCH")
def match(context: BlockContext) -> Step:
    return context.do("match", context.block_number("conjugate"))


@emits("LINK")
def link(context: BlockContext) -> Step:
    expressions = context.expressions
    order = ascending = descending = None
    match node := context.block["order"]:
        case nodes.Keyword(word) | nodes.Sna("PR" | "M1" as word):
            order = literal(word)
        case nodes.Sna(family, of, entity="parameter") if of and family != "MP":
            ascending = expressions.parameter(of, context.scope, family)
        case _:
            descending = f"lambda member: {expressions.number(node, context.member_scope)}"
    return context.leave(
        "link",
        context.entity("chain"),
        order,
        ascending=ascending,
        descending=descending,
        unless_idle=context.optional_method("exit"),
    )


@emits("UNLINK")
def unlink(context: BlockContext) -> Step:
    choice = context.unlink_choice()
    chain, to = context.entity("chain"), context.method("to")
    return context.with_exit("unlink", chain, to, context.count(), **choice)


@emits("JOIN", "EXAMINE", "REMOVE")
def membership(context: BlockContext) -> Step:
    block, group = context.block, context.entity("group")
    if "count" in block or "tested" in block:
        count = context.count()
        return context.with_exit("remove_members", group, count, **context.member_choice())
    return context.with_exit(block.name.lower(), group, context.number("number"))


@emits("ALTER")
def alter(context: BlockContext) -> Step:
    change = context.attribute(), context.value("value"), context.count()
    return context.with_exit("alter", context.entity("group"), *change, **context.member_choice())


@emits("SCAN")
def scan(context: BlockContext) -> Step:
    copy = context.attribute(), context.parameter_key()
    return context.with_exit("scan", context.entity("group"), *copy, **context.member_choice())
