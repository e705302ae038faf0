"""Blocks on availability and data streams, and the other rarer ones."""

from __future__ import annotations

from ...language.kinds import Kind
from ...problems import DeckError, PastLimit
from ...python.code import Code, call, comparison, literal, numeral
from ...python.steps import Branch, Do, Node, Step, Target
from ...syntax import nodes
from .block_context import EMITTERS, BlockContext, emits

_MOST_EXECUTED = 20_000  # copies of blocks, over all EXECUTEs with a computed operand


@emits("FAVAIL", "SAVAIL", "SUNAVAIL")
def availability(context: BlockContext) -> Step:
    (kind,) = context.block.operands
    method = "make_unavailable" if context.block.name == "SUNAVAIL" else "make_available"
    return context.do(method, context.entity(kind))


@emits("FUNAVAIL")
def funavail(context: BlockContext) -> Step:
    keywords: dict[str, object] = {}
    for group in ("owner", "preempted", "waiting"):
        mode = context.block.keyword(group)
        keywords[group] = mode and literal(mode)
        keywords[f"{group}_to"] = context.optional_method(f"{group}_to")
    facility, time_left_in = context.entity("facility"), context.parameter_key()
    return context.do("make_unavailable", facility, **keywords, time_left_in=time_left_in)


@emits("ADOPT")
def adopt(context: BlockContext) -> Step:
    return context.do("adopt", context.number("set"))


@emits("DISPLACE")
def displace(context: BlockContext) -> Step:
    arguments = (context.number("transaction"), context.method("to"), context.parameter_key())
    return context.with_exit("displace", *arguments)


@emits("INDEX")
def index(context: BlockContext) -> Step:
    total = context.index_sum()
    first = context.expressions.parameter(nodes.Number(1), context.scope, context.family())
    return context.do("assign", first, total)


@emits("PLUS")
def plus(context: BlockContext) -> Step:
    return context.do("plus", context.value("value"), context.parameter_key())


@emits("TRACE", "UNTRACE")
def trace(context: BlockContext) -> Step:
    return context.do("trace", None if context.block.name == "TRACE" else "False")


@emits("MOVE")
def move(context: BlockContext) -> Step:
    return context.plain([])


@emits("INTEGRATION")
def integration(context: BlockContext) -> Step:
    variable = context.block["variable"]
    assert isinstance(variable, nodes.String)
    attribute = context.expressions.identifiers.user_variable(variable.value.upper())
    on = "False" if context.block.keyword("state") == "OFF" else None
    return context.plain([call("self.integration", literal(attribute), on=on)])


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
        raise DeckError([PastLimit(context.block.line, message)])
    chosen = Code("xact.executing", Kind.WHOLE)
    otherwise: Target = Code(f"xact.cannot_execute(at={context.at})")
    for number in reversed(numbers):
        action = flows.add_node(Node(borrow(number)))
        test = comparison(chosen, "==", numeral(number))
        otherwise = flows.add_node(Node(Branch(test, action, otherwise)))
    value = context.expressions.whole(context.expressions.number(node, context.scope))
    return Do([f"{chosen} = {value}"], otherwise)


@emits("OPEN", "CLOSE", "READ", "WRITE", "SEEK")
def data_stream(context: BlockContext) -> Step:
    block = context.block
    given = context.value("text") if "text" in block else context.number("position")
    return context.with_exit(
        block.name.lower(),
        given or context.parameter_key(),
        stream=context.number("stream"),
        insert="False" if block.keyword("insert") == "OFF" else None,
    )
