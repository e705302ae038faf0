"""Blocks that take time, and those that ask for a facility or a storage."""

from __future__ import annotations

from ...checking.program import Instruction
from ...checking.varying import parts
from ...language.kinds import Kind
from ...python.code import Code, Level, call, is_literal, literal, minus, numeral
from ...syntax import nodes
from ..operands import delay
from .blocks import emits
from .holdings import diversion
from .refusal import NoPlainForm
from .steps import Delay, Give, Take
from .subjects import subject_of
from .variables import LEFT
from .writer import Writer


def duration(writer: Writer, stream: int) -> Code | None:
    """Operands A and B of GENERATE or ADVANCE as one time. None if that is 0."""
    match delay(writer.block, writer.expressions, writer.scope):
        case [mean, spread]:
            return _spread(writer, writer.stream(stream), mean, spread)
        case [time] if time.constant != 0:
            return time
    return None


def _spread(writer: Writer, stream: str, mean: Code, spread: Code) -> Code:
    if not (is_literal(mean) and is_literal(spread) and float(spread.text) > 0):
        is_closed = not (writer.block.verb.creates or writer.expressions.truncates)
        return Code(call("self.around", stream, mean, spread, closed=is_closed))
    ends = (round(float(mean.text) + sign * float(spread.text), 12) for sign in (-1, 1))
    bounds = (literal(int(end) if end % 1 == 0 else end) for end in ends)
    return Code(
        call(f"{stream}.{'between' if writer.expressions.truncates else 'uniform'}", *bounds)
    )


def never_changes(writer: Writer) -> bool:
    """Whether the block's operands are numbers, or EQU names for them."""
    return all(writer.program.constant(node) is not None for node in writer.block.expressions())


@emits("ADVANCE")
def advance(writer: Writer) -> None:
    if (time := duration(writer, writer.program.dialect.advance_stream)) is None:
        return
    threats = writer.holdings.threats(writer.state)
    fates = {(diversion(threat), threat.get("parameter")): threat for threat in threats}
    if not threats:
        is_fixed = never_changes(writer) and "spread" not in writer.block
        writer.do(
            f"yield {writer.timeout(time)}", waits=True, purpose=Delay(time) if is_fixed else None
        )
    elif list(fates) == [(None, None)]:
        writer.do(f"yield from {call('self.work', time, priority=writer.priority())}", waits=True)
    elif len(fates) == 1 and diversion(threats[0]) is not None:
        _work_until_displaced(writer, time, threats[0])
    else:
        raise NoPlainForm(
            "a delay that is cut short in several ways, or only to note the time left"
        )


def _work_until_displaced(writer: Writer, time: Code, threat: Instruction) -> None:
    work = call("self.try_work", time, priority=writer.priority())
    writer.do(f"{LEFT} = yield from {work}", waits=True, writes=LEFT)
    left = writer.expressions.read(LEFT)
    fork = writer.fork(Code(f"{left} is not None", Kind.TRUTH, Level.COMPARISON, _is_none(left)))
    if "parameter" in threat:
        writer.store(writer.parameter(of=threat), writer.expressions.read(LEFT))
    writer.jump(diversion(threat), threat)
    writer.otherwise(fork)


def _is_none(code: Code) -> Code:
    return Code(f"{code} is None", Kind.TRUTH, Level.COMPARISON)


def _variable(writer: Writer) -> str:
    written = writer.program.key(writer.block[writer.block.verb.operands[0].name])
    return writer.variables.request(subject_of(writer.program, writer.block), written)


def _is_pool(writer: Writer) -> bool:
    return writer.expressions.is_pool(subject_of(writer.program, writer.block))


@emits("SEIZE", "PREEMPT", "ENTER")
def take(writer: Writer) -> None:
    block = writer.block
    resource, priority = writer.entity(block.verb.operands[0].entity), writer.priority()
    rank = None if priority is None else _reversed(priority)  # in SimPy the lower goes first
    if _is_pool(writer):
        asking = call(f"{resource}.get", writer.number("units") or 1, priority=rank)
        writer.do(f"yield {asking}", waits=True)
        return
    preempts = block.name == "PREEMPT"
    if preempts or rank is not None:
        writer.expressions.ours(resource)
    request = call(
        f"{resource}.request",
        priority=rank,
        preempt=preempts and "mode" in block,
        interrupt=preempts and "mode" not in block,
        remove="remove" in block,
    )
    name = _variable(writer)
    writer.do(waits=True, writes=name, purpose=Take(name, request))


def _reversed(priority: Code) -> Code:
    return numeral(-int(float(priority.text))) if is_literal(priority) else minus(priority)


@emits("RELEASE", "RETURN", "LEAVE")
def give(writer: Writer) -> None:
    block, expressions = writer.block, writer.expressions
    resource = writer.entity(block.verb.operands[0].entity)
    if _is_pool(writer):
        writer.do(call(f"{resource}.put", writer.number("units") or 1))
    elif writer.holdings.is_paired(block):
        writer.do(purpose=Give(expressions.read(_variable(writer)).text, resource))
    else:
        writer.do(call("plain.release", resource))


@emits("FAVAIL", "SAVAIL", "SUNAVAIL", "FUNAVAIL")
def availability(writer: Writer) -> None:
    block, mode = writer.block, writer.block.keyword("owner")
    resource = writer.expressions.ours(writer.entity(block.verb.operands[0].entity))
    removes = mode == "RE" and writer.program.dialect.funavail_removes_owner
    others = block.operands.keys() - {"facility", "storage", "owner", "owner_to", "parameter"}
    if others or removes or (mode == "CO" and "owner_to" in block):
        raise NoPlainForm("a FUNAVAIL with these operands")
    is_up = block.name in ("FAVAIL", "SAVAIL")
    writer.do(f"{resource}.close()" if mode == "CO" else f"{resource}.available = {is_up}")


def has_room(writer: Writer, block: Instruction) -> Code:
    """Whether a SEIZE or an ENTER would succeed now."""
    expressions, program = writer.expressions, writer.program
    wanted = subject_of(program, block)
    if any(isinstance(node, nodes.Call) for node in parts(program, block.expressions())):
        raise NoPlainForm("a look ahead at a block with a procedure in its operand")
    may_be_down = any(
        other.name in ("FUNAVAIL", "SUNAVAIL") and wanted.may_be(subject_of(program, other))
        for other in program.blocks
    )
    node = block[wanted.kind]
    if not may_be_down and not expressions.is_pool(wanted):
        return expressions.sna(
            nodes.Sna("FNU" if "facility" in block else "SNF", node), writer.scope
        )
    resource = expressions.ours(expressions.watched(expressions.entity(wanted.kind, node)))
    units = expressions.optional(block.get("units"), writer.scope)
    return Code(
        f"{resource}.free" if "facility" in block else call(f"{resource}.fits", units), Kind.TRUTH
    )
