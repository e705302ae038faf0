"""Blocks that concern other processes: copies, user chains and groups."""

from __future__ import annotations

from ...checking.program import FORMULA_KINDS
from ...checking.varying import parts
from ...language.kinds import Kind
from ...python.code import Code, call, comparison, literal, minus, negated, numeral
from ...syntax import nodes
from ..expressions import MEMBER, Scope
from .blocks import emits
from .expressions import PROCESS
from .refusal import NoPlainForm
from .steps import STRIDE, Assemble, Start
from .variables import WAY
from .writer import Writer


def _place(writer: Writer, number: int) -> str:
    """A string that stands for a block."""
    block = writer.program.blocks[number - 1]
    alike = [other for other in writer.program.blocks if other.name == block.name]
    serial = f" {alike.index(block) + 1}" * (len(alike) > 1)
    return literal(block.source.label or f"{block.name.lower()}{serial}")


@emits("SPLIT")
def split(writer: Writer) -> None:
    block, count, serial = writer.block, writer.value("count"), ""
    if "parameter" in block:
        reads_serial = any(isinstance(node, nodes.Sna) for node in nodes.walk(block["count"]))
        count = Code(writer.ahead("copies", count)) if reads_serial else count
        needed = set(writer.expressions.usage.variables)
        writer.assign(numeral(1), "+")
        writer.expressions.usage.variables |= needed
        serial = writer.expressions.read(writer.parameter()).text
    start = Start(0, count, serial)
    writer.do(purpose=start)
    writer.go(block.number + 1)
    number = writer.successors.fixed(block.get("to"), block)
    if number is not None and writer.successors.is_open(number):
        start.head = number * STRIDE
        return
    if number is None and not _is_personal(writer, block["to"]):
        raise NoPlainForm("a SPLIT whose copies go where a random number or an entity says")
    start.head = writer.aside()
    writer.jump(block.get("to"))


def _is_personal(writer: Writer, root: nodes.Expression) -> bool:
    """Whether only a transaction's own parameters decide its value."""
    return all(
        node.entity in ("parameter", *FORMULA_KINDS)
        if isinstance(node, nodes.Sna)
        else not isinstance(node, nodes.Call | nodes.Ampervariable)
        for node in parts(writer.program, [root])
    )


def _meeting(writer: Writer, argument: object) -> str:
    method = f"self.family.{writer.block.name.lower()}"
    return call(method, _place(writer, writer.block.number), argument)


@emits("ASSEMBLE")
def assemble(writer: Writer) -> None:
    count = writer.value("count")
    fork = writer.fork(negated(Code(f"(yield {_meeting(writer, count)})", Kind.TRUTH)))
    fork.waits, fork.purpose = True, Assemble(count)
    writer.end()
    writer.otherwise(fork)


@emits("GATHER")
def gather(writer: Writer) -> None:
    writer.wait(_meeting(writer, writer.value("count")))


@emits("MATCH")
def match(writer: Writer) -> None:
    conjugate = writer.fixed_block("conjugate", "a MATCH with a computed partner")
    writer.wait(_meeting(writer, _place(writer, conjugate)))


@emits("ADOPT")
def adopt(writer: Writer) -> None:
    writer.do(call(f"{PROCESS}.adopt", writer.number("set")))


@emits("DISPLACE")
def displace(writer: Writer) -> None:
    arguments = writer.number("transaction"), writer.method_for_others("to"), writer.parameter_key()
    writer.leave_unless(call("self.displace", *arguments))


# User chains


def _sort_key(writer: Writer, scope: Scope) -> tuple[Code, bool] | None:
    """What a LINK orders by, the least first, and whether a member's never changes."""
    expressions = writer.expressions
    match node := writer.block["order"]:
        case nodes.Keyword("FIFO" | "LIFO"):
            return None
        case nodes.Sna("M1"):
            return expressions.read(expressions.arrival(scope)), True
        case nodes.Sna(family, entity="parameter") if family != "MP":
            return expressions.exact(node, scope), True
    return minus(expressions.number(node, scope)), node == nodes.Sna("PR")


def _link_key(writer: Writer) -> object:
    """A value where all members have one of the same kind, and else a function of a member."""
    block, subjects = writer.block, writer.subjects
    with writer.expressions.apart():
        if (key := _sort_key(writer, writer.scope)) is None:
            return None
    blocks = writer.program.blocks
    if key[1] and any(other.name == "ALTER" for other in blocks):
        raise NoPlainForm("a LINK in an order that an ALTER may upset")
    links = (b for b in blocks if b.name == "LINK" and subjects.of(b).may_be(subjects.of(block)))
    is_value = key[1] and all(other["order"] == block["order"] for other in links)
    code, _ = _sort_key(writer, writer.scope if is_value else writer.member_scope) or key
    return code if is_value else f"lambda {MEMBER}: {code}"


@emits("LINK")
def link(writer: Writer) -> None:
    block = writer.block
    chain = writer.ahead("chain", writer.entity("chain"), writer.is_unsteady("chain"))
    needed = set(writer.expressions.usage.variables)
    if "exit" in block:
        writer.exit_if(Code(f"{chain}.claim()", Kind.TRUTH))
    writer.closing = []  # it pauses anyway
    writer.expressions.usage.variables |= needed
    linking = call(f"{chain}.link", key=_link_key(writer), front=block.keyword("order") == "LIFO")
    ways = writer.successors.from_chain(block)
    writer.wait(linking, into=WAY if len(ways) > 1 else "")
    if ways:
        writer.choose({number: Code(_place(writer, number)) for number in ways})
    else:
        writer.end()


@emits("UNLINK")
def unlink(writer: Writer) -> None:
    to, choice = writer.fixed_block("to", "an UNLINK to a computed block"), writer.unlink_choice()
    way = _place(writer, to) if writer.successors.must_tell_way(writer.block) else None
    writer.leave_unless(call(f"{writer.entity('chain')}.unlink", writer.count(), way=way, **choice))


# Groups


@emits("JOIN", "EXAMINE", "REMOVE")
def membership(writer: Writer) -> None:
    block, group = writer.block, writer.entity("group")
    member = writer.number("number") or Code(PROCESS)
    if "count" in block or "tested" in block:
        writer.leave_unless(call(f"{group}.remove", writer.count(), **writer.member_choice()))
    elif block.name == "EXAMINE":
        writer.jump_if(comparison(member, "not in", Code(group)), block.get("exit"))
    else:
        writer.leave_unless(call(f"{group}.{'add' if block.name == 'JOIN' else 'discard'}", member))


@emits("ALTER")
def alter(writer: Writer) -> None:
    change = writer.attribute(), writer.value("value"), writer.count()
    writer.leave_unless(call(f"{writer.entity('group')}.alter", *change, **writer.member_choice()))


@emits("SCAN")
def scan(writer: Writer) -> None:
    found = writer.ahead("other", call(f"{writer.entity('group')}.first", **writer.member_choice()))

    def attribute() -> Code:
        return writer.of_member("attribute", writer.expressions.read(found).text)

    writer.assign_unless(_is_none(found), attribute)


def _is_none(variable: str) -> Code:
    return comparison(Code(variable), "is", Code("None"))


# Data streams


@emits("OPEN", "WRITE", "SEEK", "CLOSE", "READ")
def data_stream(writer: Writer) -> None:
    block, stream = writer.block, writer.number("stream") or 1
    if block.name == "READ":
        line = writer.ahead("line", call("self.files.next_line", stream))
        writer.assign_unless(_is_none(line), lambda: writer.expressions.read(line))
        return
    given = writer.value("text") if "text" in block else writer.number("position")
    insert = "False" if block.keyword("insert") == "OFF" else None
    error = Code(call(f"self.files.{block.name.lower()}", stream, given, insert=insert))
    if "parameter" in block:
        writer.assign(error)
        error = writer.expressions.read(writer.parameter())
    if "exit" in block:
        writer.jump_if(error, block["exit"])
    elif "parameter" not in block:
        writer.do(error.text)
