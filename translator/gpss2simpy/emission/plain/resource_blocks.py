"""Blocks that take time, and those that ask for a facility or a storage."""

from __future__ import annotations

from ...checking.program import Instruction
from ...language.kinds import Kind
from ...python.code import Code, call, is_literal, literal
from .blocks import emits
from .steps import Give, Take
from .writer import Writer

_TREATMENTS = {"CO": "continue", "RE": "remove"}


def duration(writer: Writer, stream: int) -> Code | None:
    """Operands A and B of GENERATE or ADVANCE as one time. None if that is 0."""
    match writer.delay():
        case [mean, spread]:
            return _spread(writer, writer.stream(stream), mean, spread)
        case [time] if time.constant != 0:
            return time
    return None


def _spread(writer: Writer, stream: str, mean: Code, spread: Code) -> Code:
    """Between two bounds, if those give the very same numbers as the mean and the spread."""
    dialect = writer.program.dialect
    is_closed = dialect.generator == "minuteman" and not dialect.whole_numbers
    is_closed &= not writer.block.verb.creates
    if is_literal(mean) and is_literal(spread):
        middle, half = float(mean.text), float(spread.text)
        low, high = (round(middle + sign * half, 12) for sign in (-1, 1))
        is_exact = low == middle - half and high - low == 2 * half
        if is_exact and 0 <= low <= high and (half or is_closed):
            real = "closed_uniform" if is_closed else "uniform"
            bounds = (literal(int(end) if end % 1 == 0 else end) for end in (low, high))
            return Code(call(f"{stream}.{'between' if dialect.whole_numbers else real}", *bounds))
    return Code(call("self.around", stream, mean, spread, closed=is_closed))


@emits("ADVANCE")
def advance(writer: Writer) -> None:
    time = duration(writer, writer.program.dialect.advance_stream)
    if time is not None or writer.bench.counting.changed_by(writer.block):
        writer.wait(call("self.env.timeout", time or 0))


def _variable(writer: Writer) -> str:
    written = writer.program.key(writer.block[writer.block.verb.operands[0].name])
    is_second = writer.holdings.is_second(writer.block, writer.state)
    return writer.variables.request(writer.subjects.of(writer.block), written, is_second)


def _units(writer: Writer, block: Instruction) -> Code | None:
    units = writer.expressions.optional(block.get("units"), writer.scope)
    return units and writer.expressions.whole(units)


@emits("SEIZE", "PREEMPT", "ENTER")
def take(writer: Writer) -> None:
    block = writer.block
    resource = writer.entity(block.verb.operands[0].entity)
    if writer.subjects.is_pool(writer.subjects.of(block)):
        writer.wait(call(f"{resource}.get", _units(writer, block) or 1))
        return
    preempts = block.name == "PREEMPT"
    if preempts or len(writer.holdings.priorities) > 1:
        writer.expressions.ours(resource)
    request = call(
        f"{resource}.request",
        preempt=preempts and "mode" in block,
        by_priority=preempts and "mode" in block,
        interrupt=preempts and "mode" not in block,
        divert_to=writer.method_for_others("to"),
        time_left_in=writer.parameter_key(),
        remove="remove" in block,
    )
    is_watched = preempts or not writer.is_settled(block.verb.operands[0].name)
    writer.ask(Take(_variable(writer), request, is_watched=is_watched))


@emits("RELEASE", "RETURN", "LEAVE")
def give(writer: Writer) -> None:
    block, expressions = writer.block, writer.expressions
    resource = writer.entity(block.verb.operands[0].entity)
    if writer.subjects.is_pool(writer.subjects.of(block)):
        writer.do(call(f"{resource}.put", _units(writer, block) or 1))
    elif writer.holdings.is_paired(block):
        writer.do(purpose=Give(expressions.read(_variable(writer)).text, resource))
    else:
        writer.do(call("plain.release", resource))


@emits("FAVAIL", "SAVAIL", "SUNAVAIL", "FUNAVAIL")
def availability(writer: Writer) -> None:
    block = writer.block
    resource = writer.expressions.ours(writer.entity(block.verb.operands[0].entity))
    keywords: dict[str, object] = {"time_left_in": writer.parameter_key()}
    for group in ("owner", "preempted", "waiting"):
        treatment = _TREATMENTS.get(block.keyword(group))
        keywords[group] = treatment and literal(treatment)
        keywords[f"{group}_to"] = writer.method_for_others(f"{group}_to")
    if any(keywords.values()):
        writer.do(call(f"{resource}.close_down", **keywords))
    else:
        writer.do(f"{resource}.available = {block.name in ('FAVAIL', 'SAVAIL')}")


def has_room(writer: Writer, block: Instruction) -> Code:
    """Whether a SEIZE, a PREEMPT or an ENTER would succeed now."""
    expressions, kind = writer.expressions, block.verb.operands[0].entity
    resource = expressions.ours(expressions.entity(kind, block[kind], writer.scope))
    questions = {
        "SEIZE": f"{resource}.free",
        "PREEMPT": call(f"{resource}.can_be_preempted", by_priority="mode" in block),
        "ENTER": call(f"{resource}.fits", _units(writer, block)),
    }
    return Code(questions[block.name], Kind.TRUTH)
