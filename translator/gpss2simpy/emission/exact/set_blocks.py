"""Blocks that act on other transactions: assembly sets and user chains."""

from __future__ import annotations

from ...language.snas import CLASSES
from ...python.code import Code, call, literal
from ...python.steps import Leave, Step
from ...syntax import nodes
from ..expressions import RELATIONS
from .block_context import BlockContext, emits
from .routing_blocks import block_number


@emits("SPLIT")
def split(context: BlockContext) -> Step:
    target, route = context.target("to"), None
    is_undefined = context.expressions.undefined_label(context.block.get("to"))
    if isinstance(target, Code) and "to" in context.block and not is_undefined:
        number = context.expressions.number(context.block["to"], context.member_scope)
        route = f"lambda member: {call('self.block', number)}"
    to = None if route else context.flows.entry(target)
    count = context.number("count")
    return context.do(context.call("split", count, to, serial=context.parameter(), route=route))


@emits("ASSEMBLE", "GATHER")
def assemble(context: BlockContext) -> Step:
    return context.do(context.call(context.block.name.lower(), context.number("count")))


@emits("MATCH")
def match(context: BlockContext) -> Step:
    return context.do(context.call("match", block_number(context, "conjugate")))


@emits("LINK")
def link(context: BlockContext) -> Step:
    expressions = context.expressions
    order = ascending = descending = None
    match node := context.block["order"]:
        case nodes.Keyword(word) | nodes.Sna("PR" | "M1" as word):
            order = literal(word)
        case nodes.Sna(family, of) if (
            of and CLASSES[family].entity == "parameter" and family != "MP"
        ):
            ascending = expressions.parameter(of, context.scope, family)
        case _:
            descending = f"lambda member: {expressions.number(node, context.member_scope)}"
    text = context.call(
        "link",
        context.entity("chain"),
        order,
        ascending=ascending,
        descending=descending,
        unless_idle=context.optional_method("exit"),
    )
    return Leave([f"return {text}"])


@emits("UNLINK")
def unlink(context: BlockContext) -> Step:
    block, expressions = context.block, context.expressions
    which, test = block.get("which"), None
    if isinstance(which, nodes.Sna) and which.family == "BV":
        test = expressions.value(which, context.member_scope)
    elif which is not None and not block.keyword("which"):
        key = context.parameter("which")
        kind = expressions.stored("parameter")
        reference = (
            context.value("reference") if "reference" in block else Code(f"xact.p[{key}]", kind)
        )
        relation = RELATIONS[block.source.operator or "E"]
        test = expressions.compare(Code(f"member.p[{key}]", kind), relation, reference)
    text = context.call(
        "unlink",
        context.entity("chain"),
        context.method("to"),
        None if block.keyword("count") else context.number("count"),
        back=block.keyword("which") == "BACK",
        where=test and f"lambda member: {test}",
    )
    return context.with_exit(text)
