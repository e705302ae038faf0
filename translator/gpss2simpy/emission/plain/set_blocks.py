"""Blocks that concern other processes: copies and user chains."""

from __future__ import annotations

from dataclasses import replace

from ...language.kinds import Kind
from ...language.snas import CLASSES
from ...python.code import Code, call, literal, minus, negated, numeral
from ...syntax import nodes
from ..expressions import RELATIONS
from .blocks import emits
from .expressions import MEMBER
from .refusal import NoPlainForm
from .steps import STRIDE, Assemble, Start
from .variables import ARRIVED, FAMILY, PRIORITY, WAY
from .writer import Writer


def _place(writer: Writer, number: int) -> str:
    """A string that stands for a block."""
    block = writer.program.blocks[number - 1]
    alike = [other for other in writer.program.blocks if other.name == block.name]
    serial = f" {alike.index(block) + 1}" * (len(alike) > 1)
    return literal(block.source.label or f"{block.name.lower()}{serial}")


@emits("SPLIT")
def split(writer: Writer) -> None:
    block = writer.block
    serial = writer.parameter() if "parameter" in block else ""
    if serial:
        if any(isinstance(node, nodes.Sna) for node in nodes.walk(block["count"])):
            writer.store(WAY, writer.value("count"))  # it may read the serial number
            count = Code(WAY)
        else:
            count = writer.value("count")
        writer.store(serial, numeral(1), "+=")
        writer.expressions.usage.variables |= {serial, WAY} if count.text == WAY else {serial}
    else:
        count = writer.value("count")
    is_behind = writer.holdings.may_have_woken(block)
    start = Start(0, count, serial, is_behind, writer.priority() if is_behind else None)
    writer.do(purpose=start)
    writer.go(block.number + 1)
    number = writer.ways.fixed(block.get("to"), block)
    if number is not None and writer.ways.is_open(number):
        start.head = number * STRIDE
    else:
        start.head = writer.aside()
        writer.jump(block.get("to"))


def _meeting(writer: Writer, argument: object) -> str:
    method = f"{writer.expressions.read(FAMILY)}.{writer.block.name.lower()}"
    place = _place(writer, writer.block.number)
    return f"yield {call(method, place, argument, priority=writer.priority())}"


@emits("ASSEMBLE")
def assemble(writer: Writer) -> None:
    count = writer.value("count")
    turn = writer.timeout(0) if writer.holdings.may_have_woken(writer.block) else ""
    is_first = Code(f"({_meeting(writer, count)})", Kind.TRUTH)
    fork = writer.fork(negated(is_first))
    fork.waits, fork.purpose = True, Assemble(count, turn)
    writer.end()
    writer.otherwise(fork)


@emits("GATHER")
def gather(writer: Writer) -> None:
    writer.do(_meeting(writer, writer.value("count")), waits=True)


@emits("MATCH")
def match(writer: Writer) -> None:
    conjugate = writer.ways.fixed(writer.block["conjugate"], writer.block)
    if conjugate is None or not writer.ways.is_open(conjugate):
        raise NoPlainForm("a MATCH with a computed partner")
    writer.do(_meeting(writer, _place(writer, conjugate)), waits=True)


def _sort_key(writer: Writer) -> Code | None:
    expressions = writer.expressions
    match node := writer.block["order"]:
        case nodes.Keyword("FIFO" | "LIFO"):
            return None
        case nodes.Sna("M1"):
            return expressions.read(ARRIVED)
        case nodes.Sna("PR"):
            return minus(expressions.read(PRIORITY))
        case nodes.Sna(family, of) if of and CLASSES[family].entity == "parameter":
            if family != "MP":
                return expressions.exact(node, writer.scope)
    return minus(expressions.number(node, writer.scope))


@emits("LINK")
def link(writer: Writer) -> None:
    """It is written after the UNLINKs, which say what they read of a member."""
    block, expressions = writer.block, writer.expressions
    if "exit" in block:
        writer.jump_if(Code(f"{writer.entity('chain')}.claim()", Kind.TRUTH), block["exit"])
    fields = writer.variables.in_order(expressions.member_fields)
    linking = call(
        f"{writer.entity('chain')}.link",
        call(MEMBER, *map(expressions.read, fields)) if fields else None,
        key=_sort_key(writer),
        front=block.keyword("order") == "LIFO",
        priority=writer.priority(),
    )
    ways = writer.ways.from_chain(block)
    if len(ways) > 1:
        writer.do(f"{WAY} = yield {linking}", waits=True, writes=WAY)
        writer.choose({number: Code(_place(writer, number)) for number in ways})
        return
    writer.do(f"yield {linking}", waits=True)
    if ways:
        writer.go(ways[0])
    else:
        writer.end()


@emits("UNLINK")
def unlink(writer: Writer) -> None:
    block, expressions = writer.block, writer.expressions
    to = writer.ways.fixed(block["to"], block)
    if to is None or not writer.ways.is_open(to):
        raise NoPlainForm("an UNLINK to a computed block")
    which, test, of_member = block.get("which"), None, replace(writer.scope, xact="member")
    if isinstance(which, nodes.Sna) and which.family == "BV":
        test = expressions.value(which, of_member)
    elif which is not None and not block.keyword("which"):
        name, kind = writer.parameter("which"), expressions.stored("parameter")
        own = (
            writer.value("reference") if "reference" in block else expressions.read(name, kind=kind)
        )
        relation = RELATIONS[block.source.operator or "E"]
        test = expressions.compare(expressions.read(name, of_member, kind), relation, own)
    text = call(
        f"{writer.entity('chain')}.unlink",
        None if block.keyword("count") else writer.number("count"),
        way=_place(writer, to) if writer.ways.must_tell_way(block) else None,
        back=block.keyword("which") == "BACK",
        where=test and f"lambda member: {test}",
    )
    if "exit" in block:
        writer.jump_if(negated(Code(text, Kind.TRUTH)), block["exit"])
    else:
        writer.do(text)
