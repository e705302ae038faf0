"""Blocks that choose a process's way, or make it wait for a condition."""

from __future__ import annotations

from ...checking.program import Instruction
from ...checking.successors import transfer_index
from ...checking.varying import calls_out, is_unsteady, parts
from ...language.kinds import Kind
from ...language.snas import STATES
from ...python.code import Code, Level, call, comparison, is_literal, joined, negated, numeral
from ...python.statements import Simple
from ...syntax import nodes
from ..expressions import RELATIONS, deferred
from ..operands import Operands
from .blocks import emits
from .refusal import NoPlainForm
from .resource_blocks import has_room
from .steps import Countdown, Step, Terminate
from .successors import may_refuse
from .variables import WAY
from .writer import Writer


def _condition(writer: Writer, block: Instruction) -> Code:
    expressions, operator = writer.expressions, block.source.operator
    operands = Operands(expressions, block)
    if operator in STATES:
        return operands.in_state(block["subject"], operands.scope)
    if operator not in RELATIONS:
        waits = expressions.of_block("M", block["subject"], operands.scope)
        return waits if operator == "M" else negated(waits)
    had_names = expressions.usage.has_names
    left, right = operands.value("left"), operands.value("right")
    read = parts(writer.program, block.expressions())
    is_bare = not any(isinstance(node, nodes.Binary) for node in read)
    if operator in ("E", "NE") and is_bare and not (is_literal(left) or is_literal(right)):
        expressions.usage.has_names = had_names
    return expressions.compare(left, RELATIONS[operator], right)


def _admission(writer: Writer, block: Instruction) -> Code:
    """Whether a block that may refuse would let the process in now."""
    if not block.verb.has_condition:
        return has_room(writer, block)
    return writer.expressions.waiting(_condition(writer, block), [*block.expressions()])


def _until(writer: Writer, condition: Code, blocks: list[Instruction], into: str = "") -> None:
    """GPSS does not test again when a user variable changes, and so nor does the process."""
    program = writer.program
    roots = [root for block in blocks for root in block.expressions()]
    names = {node.name for node in parts(program, roots) if isinstance(node, nodes.Name)}
    is_unannounced = calls_out(program, roots) or not names.isdisjoint(program.changing)
    polls = "False" if is_unannounced else None
    writer.wait(call("self.until", deferred(condition), polls=polls), into=into)


@emits("TEST", "GATE")
def test(writer: Writer) -> None:
    block = writer.block
    if "exit" in block:
        failed = negated(_condition(writer, block))
        writer.expressions.failures[block.line] = failed.text
        writer.jump_if(failed, block["exit"])
    else:
        _until(writer, _admission(writer, block), [block])


@emits("TERMINATE")
def terminate(writer: Writer) -> None:
    count = writer.number("count")
    if count is not None and writer.closing:
        count = Code(writer.ahead("ended", count))
    writer.close()
    if count is None or count.constant == 0:
        writer.end()
    else:
        text = call("self.terminate", None if count.constant == 1 else count)
        writer.end(text, purpose=Terminate(count))


@emits("LOOP")
def loop(writer: Writer) -> None:
    counter = writer.expressions.read(writer.parameter())
    step = Step([Simple(f"{counter} -= 1")])
    if counter.text in writer.variables:
        step.writes, step.purpose = {counter.text}, Countdown(counter.text)
    writer.jump_if(comparison(counter, ">", numeral(0)), writer.block.get("to"), step)


@emits("TRANSFER")
def transfer(writer: Writer) -> None:
    block, stream = writer.block, writer.program.dialect.transfer_stream
    match block.keyword("mode"):
        case "BOTH" | "ALL":
            _first_open(writer, _span(writer))
        case "PICK":
            span = _span(writer)
            drawn = Code(call(f"{writer.stream(stream)}.below", len(span)))
            writer.store(WAY, drawn, has_effect=True)
            writer.choose({number: numeral(index) for index, number in enumerate(span)})
        case "FN" | "P":
            writer.jump(transfer_index(block))
        case "SBR":
            writer.assign(writer.expressions.label(block.number))
            writer.jump(block["b"])
        case "SIM":
            writer.jump_if(Code("self.was_delayed()", Kind.TRUTH), block.get("c"))
            writer.jump(block.get("b"))
        case _:
            if "mode" in block:
                share = writer.probability()
                chance = Code(call(f"{writer.stream(stream)}.chance", share), Kind.TRUTH)
                writer.jump_if(chance, block.get("c"))
            writer.jump(block.get("b"))


def _span(writer: Writer) -> list[int]:
    if not (span := writer.successors.span(writer.block)):
        raise NoPlainForm("a TRANSFER among computed blocks")
    return span


def _first_open(writer: Writer, span: list[int]) -> None:
    """A TEST or GATE that has just let the process in is not asked again."""
    counting, asked = writer.bench.counting, list[Instruction]()
    for block in map(writer.program.block, span):
        if block is None or not may_refuse(block):
            break
        asked.append(block)
    unsteady = [block for block in asked if is_unsteady(writer.program, block.expressions())]
    if any(not block.verb.has_condition for block in unsteady):
        raise NoPlainForm("a TRANSFER that tries a facility or storage with a random operand")
    tests = [_admission(writer, block) for block in asked]
    needed, ways = set(writer.expressions.usage.variables), span[: len(asked) + 1]
    always_goes_on = len(asked) < len(span)

    def go(number: int) -> None:
        block = writer.program.block(number)
        if block in asked and block is not None and block.verb.has_condition:
            writer.closing += counting.entry(block)
            writer.give_way_after(block, bool(writer.closing))
            number += 1
        writer.go(number)

    if writer.closing or unsteady:
        # Each is evaluated once, and the answer holds although others move before it is used.
        chain = "".join(f"{n} if {test} else " for n, test in enumerate(tests, start=1))
        answer = Code(chain + str(len(ways) if always_goes_on else 0), level=Level.OR)
        if always_goes_on:
            writer.store(WAY, answer, has_effect=True)
        else:
            _until(writer, answer, asked, into=WAY)
        writer.close()
        tests = [comparison(Code(WAY), "==", numeral(n)) for n in range(1, len(ways))]
        needed = {WAY}
    elif not always_goes_on:
        _until(writer, tests[0] if len(tests) == 1 else joined("or", *tests), asked)
    for is_open, number in zip(tests, ways[:-1], strict=False):
        writer.expressions.usage.variables |= needed
        fork = writer.fork(is_open)
        go(number)
        writer.otherwise(fork)
    go(ways[-1])
