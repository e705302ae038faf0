"""Blocks that delay a transaction or choose its way."""

from __future__ import annotations

from dataclasses import replace

from ...checking.successors import transfer_index
from ...checking.varying import is_unsteady
from ...flow.targets import span_of
from ...language.kinds import Kind
from ...language.snas import ATOMS, CLASSES, STATES
from ...python.code import Code, call, negated
from ...python.steps import Do, Leave, Step, Target
from ...syntax import nodes
from ...syntax.nodes import Expression
from ..expressions import RELATIONS, deferred
from .block_context import BlockContext, emits

ALWAYS = Code("True", Kind.TRUTH)


def condition(context: BlockContext) -> Code:
    """What a TEST or GATE asks."""
    block, operator = context.block, context.block.source.operator
    if block.name == "TEST":
        left, right = context.value("left"), context.value("right")
        return context.expressions.compare(left, RELATIONS[operator], right)
    if operator in STATES:
        return context.in_state(block["subject"], context.scope)
    waits = Code(call("xact.relative_waits_in", context.block_number("subject")), Kind.TRUTH)
    return waits if operator == "M" else negated(waits)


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
        for node in block.walk()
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
    return context.do("advance", *context.delay())


@emits("TERMINATE")
def terminate(context: BlockContext) -> Step:
    return context.leave("terminate", context.number("count"))


@emits("TEST", "GATE")
def test(context: BlockContext) -> Step:
    if "exit" in context.block:
        return context.with_exit(context.block.name.lower(), condition(context))
    admits = context.flows.admission(context.block.number)
    return context.do("wait_until", deferred(admits))


@emits("LOOP")
def loop(context: BlockContext) -> Step:
    text = context.call("loop", context.parameter_key())
    return context.branch(text, context.target("to"), context.target())


@emits("PRIORITY")
def priority(context: BlockContext) -> Step:
    return context.do("set_priority", context.number("priority"), buffer="buffer" in context.block)


@emits("BUFFER")
def buffer(context: BlockContext) -> Step:
    return context.do("buffer")


@emits("TRANSFER")
def transfer(context: BlockContext) -> Step:
    block = context.block
    if mode := block.keyword("mode"):
        return _MODES[mode](context)
    if "mode" not in block:
        return _jump(context, block["b"])
    text = context.call("chance", context.probability())
    return context.branch(text, context.target("c"), context.target("b"))


def _jump(context: BlockContext, node: Expression) -> Step:
    target = context.target_of(node)
    step = Do([f"yield {context.call('transfer')}"], target)
    if context.at in context.flows.watched:
        return step
    if isinstance(target, Code):
        return context.leave("transfer", target)
    return replace(step, as_return=f"return {context.call('transfer', '{}')}")


def _indexed(context: BlockContext) -> Step:
    return _jump(context, transfer_index(context.block))


def _subroutine(context: BlockContext) -> Step:
    return context.leave("subroutine", context.method("b"), context.parameter_key())


def _simultaneous(context: BlockContext) -> Step:
    return context.branch(context.call("was_delayed"), context.target("c"), context.target("b"))


def _pick(context: BlockContext) -> Step:
    context.flows.enter_any(span_of(context.program, context.block, context.at))
    picked = context.call("pick", context.block_number("b"), context.block_number("c"))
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
    return _first_open(context, f"[{context.block_number('b')}, {context.block_number('c')}]")


def _answers_alike_twice(context: BlockContext, way: Target) -> bool:
    """Whether a block that admits a transaction when asked will do so again as it enters."""
    program = context.program
    block = program.block(way) if isinstance(way, int) else None
    return block is None or not (block.revision or is_unsteady(program, block.expressions()))


def _all(context: BlockContext) -> Step:
    flows = context.flows
    if (span := span_of(context.program, context.block, context.at)) is not None:
        ways = (f"{flows.entry(flows.jump_to(n))}: {deferred(flows.admission(n))}" for n in span)
        return _transfer_all(context, f"{{{', '.join(ways)}}}")
    flows.enter_any(None)
    first = context.block_number("b")
    last = context.block_number("c") if "c" in context.block else first
    step = context.number("step") or 1
    return _first_open(context, f"range(whole({first}), whole({last}) + 1, whole({step}))")


def _first_open(context: BlockContext, numbers: str) -> Step:
    return _transfer_all(context, call(context.flows.ways_helper(), "xact", numbers))


def _transfer_all(context: BlockContext, ways: str) -> Step:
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
