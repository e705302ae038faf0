"""Blocks that choose a process's way, or make it wait for a condition."""

from __future__ import annotations

from ...checking.program import Instruction
from ...checking.varying import calls_out, may_draw, parts
from ...language.kinds import Kind
from ...language.snas import STATES
from ...python.code import Code, Level, Simple, call, comparison, negated, numeral
from ...syntax import nodes
from ..expressions import RELATIONS
from ..operands import probability, state
from .blocks import emits
from .refusal import NoPlainForm
from .resource_blocks import has_room
from .steps import Countdown, Step, Terminate
from .variables import WAY
from .writer import Writer


def _condition(writer: Writer, block: Instruction) -> Code:
    expressions, operator = writer.expressions, block.source.operator
    if operator in RELATIONS:
        left, right = (expressions.value(block[side], writer.scope) for side in ("left", "right"))
        return expressions.compare(left, RELATIONS[operator], right)
    if operator not in STATES:
        raise NoPlainForm(f"GATE {operator}")
    return state(expressions, operator, block["subject"], writer.scope)


def admission(writer: Writer, number: int) -> Code | None:
    """Whether a block would let the process in now; None if it always does."""
    program, block = writer.program, writer.program.block(number)
    if block is None:
        return None
    if block.name in ("SEIZE", "ENTER"):
        test = has_room(writer, block)
    elif block.verb.has_condition and "exit" not in block:
        test = _condition(writer, block)
    elif block.name == "PREEMPT" and writer.block.verb.transfers:
        raise NoPlainForm("a TRANSFER that tries a PREEMPT")
    else:
        return None
    found = list(parts(program, block.expressions()))
    is_retried = block is not writer.block or program.dialect.scans
    if calls_out(program, found) or any(
        isinstance(node, nodes.Ampervariable) or (is_retried and may_draw(program, node))
        for node in found
    ):
        raise NoPlainForm("waiting on a procedure, an ampervariable or a random number")
    return test


@emits("TEST", "GATE")
def test(writer: Writer) -> None:
    block = writer.block
    if "exit" in block:
        writer.jump_if(negated(_condition(writer, block)), block["exit"])
    elif (condition := admission(writer, block.number)) is not None:
        writer.wait_until(condition)


@emits("TERMINATE")
def terminate(writer: Writer) -> None:
    count = writer.number("count")
    if count is None or count.constant == 0:
        writer.end()
    else:
        text = call("self.terminate", None if count.constant == 1 else count)
        writer.end(text, purpose=Terminate(count))


@emits("LOOP")
def loop(writer: Writer) -> None:
    counter = writer.expressions.read(writer.parameter())
    step = Step([Simple(f"{counter} -= 1")], writes={counter.text}, purpose=Countdown(counter.text))
    writer.jump_if(comparison(counter, ">", numeral(0)), writer.block.get("to"), step)


@emits("TRANSFER")
def transfer(writer: Writer) -> None:
    block, stream = writer.block, writer.program.dialect.transfer_stream
    match block.keyword("mode"):
        case "BOTH" | "ALL":
            _first_open(writer, _span(writer))
        case "PICK":
            span = _span(writer)
            writer.store(
                WAY, Code(call(f"{writer.stream(stream)}.below", len(span))), has_effect=True
            )
            writer.choose({number: numeral(index) for index, number in enumerate(span)})
        case "FN" | "P":
            writer.jump(writer.ways.index(block))
        case "SBR":
            writer.store(writer.parameter(), writer.expressions.label(block.number))
            writer.jump(block["b"])
        case "SIM":
            raise NoPlainForm("TRANSFER SIM")
        case _:
            if "mode" in block:
                share = probability(writer.expressions, block["mode"], writer.scope)
                chance = Code(call(f"{writer.stream(stream)}.chance", share), Kind.TRUTH)
                writer.jump_if(chance, block.get("c"))
            writer.jump(block.get("b"))


def _span(writer: Writer) -> list[int]:
    if not (span := writer.ways.span(writer.block)):
        raise NoPlainForm("a TRANSFER among computed blocks")
    return span


def _first_open(writer: Writer, span: list[int]) -> None:
    tests: list[Code] = []
    for number in span:
        if (is_open := admission(writer, number)) is None:
            break
        tests.append(is_open)
    needed = set(writer.expressions.usage.variables)
    if len(tests) == len(span):
        either = " or ".join(each.within(Level.OR) for each in tests)
        writer.wait_until(tests[0] if len(tests) == 1 else Code(either, Kind.TRUTH, Level.OR))
        tests.pop()
    for is_open, number in zip(tests, span, strict=False):
        writer.expressions.usage.variables |= needed
        writer.go_if(is_open, number)
    writer.go(span[len(tests)])
