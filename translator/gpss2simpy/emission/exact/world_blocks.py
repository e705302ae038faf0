"""Blocks on availability, groups and data streams, and the other rarer ones."""

from __future__ import annotations

from ...language.kinds import Kind
from ...problems import DeckError, PastLimit
from ...python.code import Code, call, comparison, literal, numeral
from ...python.steps import Branch, Do, Node, Step, Target
from ...syntax import nodes
from ..operands import member_criterion
from .block_context import EMITTERS, BlockContext, emits

_MOST_EXECUTED = 20_000  # copies of blocks, over all EXECUTEs with a computed operand


@emits("FAVAIL", "SAVAIL", "SUNAVAIL")
def availability(context: BlockContext) -> Step:
    (kind,) = context.block.operands
    method = "make_unavailable" if context.block.name == "SUNAVAIL" else "make_available"
    return context.do(context.call(method, context.entity(kind)))


@emits("FUNAVAIL")
def funavail(context: BlockContext) -> Step:
    keywords: dict[str, object] = {}
    for group in ("owner", "preempted", "waiting"):
        mode = context.block.keyword(group)
        keywords |= {
            group: mode and literal(mode),
            f"{group}_to": context.optional_method(f"{group}_to"),
        }
    text = context.call(
        "make_unavailable", context.entity("facility"), **keywords, time_left_in=context.parameter()
    )
    return context.do(text)


@emits("ADOPT")
def adopt(context: BlockContext) -> Step:
    return context.do(context.call("adopt", context.number("set")))


@emits("DISPLACE")
def displace(context: BlockContext) -> Step:
    arguments = (context.number("transaction"), context.method("to"), context.parameter())
    return context.with_exit(context.call("displace", *arguments))


@emits("INDEX")
def index(context: BlockContext) -> Step:
    block = context.block
    read = nodes.Sna(block.cell_types.get("parameter", "P"), block["parameter"])
    total = context.expressions.number(nodes.Binary("+", read, block["amount"]), context.scope)
    return context.do(
        context.call(
            "assign",
            context.expressions.parameter(nodes.Number(1), context.scope, read.family),
            total,
        )
    )


@emits("PLUS")
def plus(context: BlockContext) -> Step:
    return context.do(context.call("plus", context.value("value"), context.parameter()))


@emits("TRACE", "UNTRACE")
def trace(context: BlockContext) -> Step:
    return context.do(context.call("trace", None if context.block.name == "TRACE" else "False"))


@emits("MOVE")
def move(context: BlockContext) -> Step:
    return context.plain([])


@emits("INTEGRATION")
def integration(context: BlockContext) -> Step:
    variable = context.block["variable"]
    assert isinstance(variable, nodes.String)
    attribute = context.expressions.identifiers.user_variable(variable.value.upper())
    off = context.block.keyword("state") == "OFF"
    return context.plain(
        [call("self.integration", literal(attribute), on="False" if off else None)]
    )


@emits("HELP")
def help_routine(context: BlockContext) -> Step:
    routine, *given = context.block.operands
    name = literal(context.block.fields[routine].text.strip("&\"'"))
    return context.plain([call("self.external", name, *map(context.value, given))])


@emits("EXECUTE")
def execute(context: BlockContext) -> Step:
    """The other block's action is written out here, so a computed operand becomes a choice."""
    flows, program, node = context.flows, context.program, context.block["target"]

    def borrow(number: int) -> Step:
        other = program.blocks[number - 1]
        return EMITTERS[other.name](BlockContext(flows, other, context.at))

    if (number := program.target(node, context.block)) is not None:
        return borrow(number)
    numbers = [
        n
        for n in flows.targets.blocks(node)
        if not ((verb := program.blocks[n - 1].verb).borrows or verb.creates)
    ]
    if len(flows.nodes) + 2 * len(numbers) > len(program.blocks) + 2 * _MOST_EXECUTED:
        message = f"computed EXECUTEs can reach more than the limit of {_MOST_EXECUTED:,} blocks"
        raise DeckError([PastLimit(context.block.source.line, message)])
    chosen = Code("xact.executing", Kind.WHOLE)
    otherwise: Target = Code(f"xact.cannot_execute(at={context.at})")
    for number in reversed(numbers):
        action = flows.add_node(Node(borrow(number)))
        test = comparison(chosen, "==", numeral(number))
        otherwise = flows.add_node(Node(Branch(test, action, otherwise)))
    value = context.expressions.whole(context.expressions.number(node, context.scope))
    return Do([f"{chosen} = {value}"], otherwise)


# Groups


def _attribute(context: BlockContext, operand: str) -> str | None:
    return literal("PR") if context.block.keyword(operand) else context.parameter(operand)


def _criterion(context: BlockContext) -> dict[str, str]:
    block, expressions = context.block, context.expressions
    if "tested" not in block:
        return {}
    tested = Code("member.priority", Kind.WHOLE)
    if not block.keyword("tested"):
        tested = Code(f"member.p[{context.parameter('tested')}]", expressions.stored("parameter"))
    return member_criterion(expressions, block, context.scope, tested)


def _count(context: BlockContext) -> Code | None:
    return None if context.block.keyword("count") else context.number("count")


@emits("JOIN", "EXAMINE", "REMOVE")
def membership(context: BlockContext) -> Step:
    block = context.block
    group = context.entity("group", "numeric_group" if "number" in block else "group")
    if "count" in block or "tested" in block:
        text = context.call("remove_members", group, _count(context), **_criterion(context))
    else:
        text = context.call(block.name.lower(), group, context.number("number"))
    return context.with_exit(text)


@emits("ALTER")
def alter(context: BlockContext) -> Step:
    change = (_attribute(context, "attribute"), context.value("value"), _count(context))
    text = context.call("alter", context.entity("group"), *change, **_criterion(context))
    return context.with_exit(text)


@emits("SCAN")
def scan(context: BlockContext) -> Step:
    copy = (_attribute(context, "attribute"), context.parameter())
    return context.with_exit(
        context.call("scan", context.entity("group"), *copy, **_criterion(context))
    )


# Data streams


@emits("OPEN", "CLOSE", "READ", "WRITE", "SEEK")
def data_stream(context: BlockContext) -> Step:
    block = context.block
    first = (
        context.value("text")
        if "text" in block
        else context.number("position") or context.parameter()
    )
    text = context.call(
        block.name.lower(),
        first,
        stream=context.number("stream"),
        insert="False" if block.keyword("insert") == "OFF" else None,
    )
    return context.with_exit(text)
