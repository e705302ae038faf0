"""Blocks that delay a transaction or choose its way."""

from __future__ import annotations

from ...checking.successors import transfer_index
from ...checking.varying import is_unsteady
from ...language.kinds import Kind
from ...language.snas import ATOMS, CLASSES, STATES
from ...python.code import Code, call, negated
from ...python.steps import Do, Leave, Step, Target
from ...syntax import nodes
from ...syntax.nodes import Expression
from ..expressions import RELATIONS, deferred
from ..operands import delay, probability, state
from .block_context import BlockContext, emits

ALWAYS = Code("True", Kind.TRUTH)


def condition(context: BlockContext) -> Code:
    """What a TEST or GATE asks."""
    block, operator = context.block, context.block.source.operator
    if block.name == "TEST":
        left, right = context.value("left"), context.value("right")
        return context.expressions.compare(left, RELATIONS[operator], right)
    if operator in STATES:
        return state(context.expressions, operator, block["subject"], context.scope)
    waits = Code(call("xact.relative_waits_in", block_number(context, "subject")), Kind.TRUTH)
    return waits if operator == "M" else negated(waits)


def block_number(context: BlockContext, operand: str) -> object:
    node = context.block.get(operand)
    return context.program.target(node, context.block) or context.number(operand)


def admission(context: BlockContext) -> Code:
    """Whether the block would let the transaction in now.

    Waiters whose conditions do not name `xact` are tested once for all, so one with side
    effects must name it.
    """
    test = _entry_test(context)
    if test is ALWAYS or not context.calls_out:
        return test
    return Code(call("xact.evaluate", deferred(test)), test.kind)


def names_xact(context: BlockContext) -> bool:
    """Whether the admission of a TEST or GATE needs the transaction as an argument."""
    block = context.block
    if context.calls_out or (block.name == "GATE" and block.source.operator not in STATES):
        return True
    return any(
        (ATOMS if node.of is None else CLASSES)[node.family].reads_transaction
        for root in block.expressions()
        for node in nodes.walk(root)
        if isinstance(node, nodes.Sna)
    )


def _entry_test(context: BlockContext) -> Code:
    block = context.block
    if block.name == "SEIZE":
        return Code(f"{context.to_ask('facility', context.entity('facility'))}.free")
    if block.name == "PREEMPT":
        ask = f"{context.to_ask('facility', context.entity('facility'))}.yields_to"
        return Code(call(ask, "xact", by_priority="mode" in block))
    if block.name == "ENTER":
        storage = context.to_ask("storage", context.entity("storage"))
        return Code(call(f"{storage}.fits", context.to_ask("units", context.number("units"))))
    if block.verb.has_condition and "exit" not in block:
        return context.expressions.waiting(condition(context), list(block.expressions()))
    return ALWAYS


@emits("ADVANCE")
def advance(context: BlockContext) -> Step:
    times = delay(context.block, context.expressions, context.scope)
    return context.do(context.call("advance", *times))


@emits("TERMINATE")
def terminate(context: BlockContext) -> Step:
    return Leave([f"return {context.call('terminate', context.number('count'))}"])


@emits("TEST", "GATE")
def test(context: BlockContext) -> Step:
    if "exit" in context.block:
        return context.with_exit(context.call(context.block.name.lower(), condition(context)))
    admits = context.flows.admission(context.block.number)
    return context.do(context.call("wait_until", deferred(admits)))


@emits("LOOP")
def loop(context: BlockContext) -> Step:
    text = context.call("loop", context.parameter())
    return context.branch(text, context.target("to"), context.target())


@emits("PRIORITY")
def priority(context: BlockContext) -> Step:
    text = context.call(
        "set_priority", context.number("priority"), buffer="buffer" in context.block
    )
    return context.do(text)


@emits("BUFFER")
def buffer(context: BlockContext) -> Step:
    return context.do(context.call("buffer"))


@emits("TRANSFER")
def transfer(context: BlockContext) -> Step:
    block = context.block
    if mode := block.keyword("mode"):
        return _MODES[mode](context)
    if "mode" not in block:
        return _jump(context, block["b"])
    text = context.call("chance", probability(context.expressions, block["mode"], context.scope))
    return context.branch(text, context.target("c"), context.target("b"))


def _jump(context: BlockContext, node: Expression) -> Step:
    target = context.target_of(node)
    if context.at in context.flows.watched:
        return Do([f"yield {context.call('transfer')}"], target)
    if isinstance(target, Code):
        return Leave([f"return {context.call('transfer', target)}"])
    return Do(
        [f"yield {context.call('transfer')}"], target, f"return {context.call('transfer', '{}')}"
    )


def _indexed(context: BlockContext) -> Step:
    return _jump(context, transfer_index(context.block))


def _subroutine(context: BlockContext) -> Step:
    return Leave([f"return {context.call('subroutine', context.method('b'), context.parameter())}"])


def _simultaneous(context: BlockContext) -> Step:
    return context.branch(context.call("was_delayed"), context.target("c"), context.target("b"))


def _span(context: BlockContext) -> range | None:
    """The blocks from B to C, if the deck fixes them."""
    block, program = context.block, context.program
    first = program.target(block["b"], block) if "b" in block else context.at + 1
    last = program.target(block["c"], block) if "c" in block else first
    step = block.get("step") or nodes.Number(1)
    if first is None or last is None or not isinstance(step, nodes.Number):
        return None
    return range(first, last + 1, int(step.value))


def _pick(context: BlockContext) -> Step:
    context.flows.enter_any(_span(context))
    picked = context.call("pick", block_number(context, "b"), block_number(context, "c"))
    return Leave([f"return {call('self.block', f'(yield {picked})')}"])


def _both(context: BlockContext) -> Step:
    first, second = context.target("b"), context.target("c")
    is_fixed = (
        isinstance(target, int) or context.expressions.undefined_label(context.block.get(way))
        for target, way in ((first, "b"), (second, "c"))
    )
    if all(is_fixed):
        opens, otherwise = (
            context.flows.admission(way) if isinstance(way, int) else ALWAYS
            for way in (first, second)
        )
        if otherwise is ALWAYS and _answers_alike_twice(context, first):
            return context.branch(context.call("test", opens), first, second)
        ways = deferred(opens), deferred(otherwise)
        return context.branch(context.call("transfer_both", *ways), first, second)
    for target in (first, second):
        context.flows.entry(target)
    return _first_open(context, f"[{block_number(context, 'b')}, {block_number(context, 'c')}]")


def _answers_alike_twice(context: BlockContext, way: Target) -> bool:
    """Whether a block that admits a transaction when asked will do so again as it enters."""
    program = context.program
    block = program.block(way) if isinstance(way, int) else None
    return block is None or not (block.revision or is_unsteady(program, block.expressions()))


def _all(context: BlockContext) -> Step:
    flows = context.flows
    if (span := _span(context)) is not None:
        ways = (f"{flows.entry(flows.jump_to(n))}: {deferred(flows.admission(n))}" for n in span)
        return Leave(
            [f"return (yield {context.call('transfer_all', '{' + ', '.join(ways) + '}')})"]
        )
    flows.enter_any(None)
    first = block_number(context, "b")
    last = block_number(context, "c") if "c" in context.block else first
    step = context.number("step") or 1
    return _first_open(context, f"range(whole({first}), whole({last}) + 1, whole({step}))")


def _first_open(context: BlockContext, numbers: str) -> Step:
    ways = call(context.flows.ways_helper(), "xact", numbers)
    return Leave([f"return (yield {context.call('transfer_all', ways)})"])


_MODES = {
    "BOTH": _both,
    "ALL": _all,
    "PICK": _pick,
    "FN": _indexed,
    "P": _indexed,
    "SBR": _subroutine,
    "SIM": _simultaneous,
}
