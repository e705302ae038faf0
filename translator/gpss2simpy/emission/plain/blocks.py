"""The blocks that set values and take statistics. An emitter's steps lead on to the next block."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...checking.program import Instruction, Program
from ...checking.varying import calls_out
from ...language.kinds import Kind
from ...python.code import Code, call, integer, is_literal, negated
from ...python.statements import Remark
from ...syntax import nodes
from ..control import output, place_and_value, read_exits, reading
from ..emitters import Emitters
from ..expressions import EXTREMES
from .expressions import PROCESS
from .records import RECORD
from .steps import Give, Step, Store, Take
from .variables import FOUND
from .writer import Writer, sum_with_text

Emitter = Callable[[Writer], None]
EMITTERS: Emitters[Emitter] = Emitters()
emits = EMITTERS.emits


@emits("ASSIGN")
def assign(writer: Writer) -> None:
    if setting := writer.expressions.record.setting_with(writer.block):
        _set_record(writer, setting)
    elif writer.is_unsteady("parameter"):
        key = writer.ahead("key", writer.parameter_key())
        writer.store(f"self.p[{key}]", writer.stored_value("parameter"), writer.block.sign)
    else:
        entity = writer.expressions.held_entity(writer.block, writer.scope)
        writer.assign(entity or writer.stored_value("parameter"), writer.block.sign)


def _set_record(writer: Writer, setting: list[Instruction]) -> None:
    """The first of the ASSIGNs does the work of all, unless a jump can lead among them."""
    expressions, first = writer.expressions, setting[0].number
    if any(writer.holdings.entrances[n + 1] - {n} for n in range(first, setting[-1].number)):
        expressions.carry({RECORD})
    if writer.block is setting[0]:
        remark = Remark(writer.block.source.above, "", [each.line for each in setting])
        store = Store(RECORD, expressions.new_record(setting, writer.scope))
        number = writer.add(Step([], None, [0], writes={RECORD}, purpose=store))
        writer.bench.graph[number].remark = remark


@emits("INDEX")
def index(writer: Writer) -> None:
    total = writer.index_sum()
    writer.store(writer.expressions.place(nodes.Number(1), writer.scope, writer.family()), total)


@emits("MARK")
def mark(writer: Writer) -> None:
    if "parameter" in writer.block:
        writer.assign(writer.as_held("parameter", writer.expressions.now()))
    else:
        writer.store(writer.expressions.arrival(), writer.expressions.now())


def _set_priority(writer: Writer, value: Code) -> None:
    writer.do(f"{PROCESS}.priority = {writer.expressions.whole(value)}")


@emits("PRIORITY", "BUFFER")
def priority(writer: Writer) -> None:
    if (value := writer.number("priority")) is not None:
        _set_priority(writer, value)
    if value is None or "buffer" in writer.block:
        writer.wait("self.others_first()")


@emits("PLUS")
def plus(writer: Writer) -> None:
    if "parameter" in writer.block:
        writer.assign(writer.value("value"))
    else:
        writer.do(writer.value("value").text)


def _cell(writer: Writer, kind: str) -> str:
    with writer.expressions.identifying():
        cell = writer.cell(kind)
    return writer.ahead(kind, cell, writer.is_unsteady(kind))


def _update(writer: Writer, place: str, kind: str) -> None:
    sign, expressions = writer.block.sign, writer.expressions
    value = writer.stored_value(kind)
    # Python reads the old value first, which a procedure may then change, or number a name.
    reads_early = calls_out(writer.program, [writer.block["value"]])
    reads_early |= expressions.findings.numbers_matter
    if sign and reads_early and not is_literal(value):
        value = Code(writer.ahead("amount", value))
    if sign and expressions.stored(kind) is Kind.ANY:
        writer.do(f"{place} = {sum_with_text(place, sign, value)}")
    else:
        writer.do(f"{place} {sign}= {value}")


@emits("SAVEVALUE")
def savevalue(writer: Writer) -> None:
    _update(writer, f"{_cell(writer, 'savevalue')}.value", "savevalue")


@emits("MSAVEVALUE")
def matrix_cell(writer: Writer) -> None:
    matrix = _cell(writer, "matrix")
    is_early = writer.is_unsteady("row", "column")
    row, column = (writer.ahead(name, writer.number(name), is_early) for name in ("row", "column"))
    _update(writer, f"{matrix}[{row}, {column}]", "matrix")


@emits("LOGIC")
def logic(writer: Writer) -> None:
    switch = f"{_cell(writer, 'switch')}.value"
    value = {"S": "True", "R": "False", "I": f"not {switch}"}[writer.block.source.operator]
    writer.do(f"{switch} = {value}")


@emits("QUEUE", "DEPART")
def queue(writer: Writer) -> None:
    block, subject = writer.block, writer.subjects.of(writer.block)
    line, units = writer.entity("queue"), writer.number("units")
    units = None if units is None or units.constant == 1 else units
    is_steady = units is None or writer.is_constant("units")
    name = f"{subject} {units}" if is_steady else ""
    if block.name == "QUEUE":
        is_watched = writer.expressions.findings.numbers_matter or not writer.is_settled("queue")
        is_watched |= bool(writer.bench.waking.watchers_of(subject))
        take = Take(name, call(f"{line}.waiting", units), is_queue=True, is_watched=is_watched)
        writer.do(call(f"{line}.join", units), purpose=take)
    else:
        give = Give(name if writer.holdings.is_paired(block) else "", line, is_queue=True)
        writer.do(call(f"{line}.depart", units=units), purpose=give)


def tabulated(program: Program, block: Instruction) -> set[nodes.Expression]:
    """The arguments of the tables that a TABULATE may mean."""
    tables = program.candidates("table", program.key(block["table"]))
    return {table["argument"] for table in tables if "argument" in table}


@emits("TABULATE")
def tabulate(writer: Writer) -> None:
    table, weight = writer.entity("table"), writer.number("weight")
    if len(arguments := tabulated(writer.program, writer.block)) != 1:
        writer.do(call(f"{table}.tabulate", weight))
        return
    is_early = writer.is_unsteady("weight")
    table = writer.ahead("table", table, is_early and writer.is_unsteady("table"))
    given = weight and writer.ahead("weight", weight, is_early)
    value = writer.expressions.number(arguments.pop(), writer.scope)
    writer.do(call(f"{table}.record", value, given))


@emits("SELECT", "COUNT")
def search(writer: Writer) -> None:
    block, expressions = writer.block, writer.expressions
    operator, first = block.source.operator, block["first"]
    may_fail = "exit" in block and operator not in EXTREMES
    is_number = isinstance(first, nodes.Number) and first.value % 1 == 0 < first.value
    if may_fail and is_number and first == block["last"]:
        writer.assign_unless(negated(writer.criterion(first)), lambda: writer.value("first"))
        return
    test = writer.criterion()
    span = _span(writer.value("first"), writer.value("last"))
    lines, of_line = _among_queues(writer, test)
    some = None
    if block.name == "COUNT" and lines:
        each = f"({of_line} for each in {lines})"
        found, some = f"sum{each}", Code(f"any{each}", Kind.TRUTH)
    elif block.name == "COUNT":
        found = f"sum({test} for n in {span})"
    elif operator in EXTREMES and lines:
        found = call(operator.lower(), lines, key=f"lambda each: {of_line}") + ".number"
    elif operator in EXTREMES:
        found = call(operator.lower(), span, key=f"lambda n: {test}")
    else:
        found = f"next((n for n in {span} if {test}), 0)"
    result = Code(found, Kind.COUNT, nonzero=some)
    if may_fail:
        writer.store(FOUND, result)
        writer.assign_unless(negated(expressions.read(FOUND)), lambda: expressions.read(FOUND))
    else:
        writer.assign(result)


def _span(first: Code, last: Code) -> str:
    """A `range` would let an empty search pass, at which GPSS stops."""
    low, high = integer(first), integer(last)
    if low is not None and high is not None and low <= high:
        return call("range", low, high + 1)
    return call("plain.span", first, last)


def _among_queues(writer: Writer, test: Code) -> tuple[str, str]:
    """The queues of a search as a list, and its test of `each`. Empty unless it reads only those."""
    found = re.fullmatch(r"self\.queue\(n\)(\.\w+( \S+ [\d.]+)?)", test.text)
    if found is None:
        return "", ""
    return call("self.queue_range", writer.value("first"), writer.value("last")), f"each{found[1]}"


# GPSS/H's blocks that do for a transaction what its control statements do


def _retest(writer: Writer) -> None:
    if writer.bench.has_unannounced_waits:
        writer.do("self.retest()")


@emits("MOVE")
def move(writer: Writer) -> None:
    """MOVE only animates."""
    _retest(writer)


@emits("BLET")
def blet(writer: Writer) -> None:
    expressions, target = writer.expressions, writer.block["target"]
    if target != nodes.Sna("PR"):
        _retest(writer)
    value = expressions.bounded(writer.block["value"], writer.scope)
    if target == nodes.Sna("PR"):
        _set_priority(writer, value)
    elif isinstance(target, nodes.Sna) and target.of and target.entity == "parameter":
        value = expressions.for_cell(value, "parameter", target.family, target.of, writer.scope)
        writer.store(expressions.place(target.of, writer.scope, target.family), value)
    else:
        writer.do("{} = {}".format(*place_and_value(expressions, target, value, writer.scope)))


@emits("BPUTPIC", "BPUTSTRING")
def block_put(writer: Writer) -> None:
    _retest(writer)
    writer.do(output(writer.expressions, writer.block, writer.scope))


@emits("BGETLIST")
def block_getlist(writer: Writer) -> None:
    _retest(writer)
    with writer.expressions.detached():
        items = reading(writer.expressions, writer.block.details, writer.scope)
    writer.do(*items)
    for test, label in reversed(read_exits(writer.block.details)):
        writer.jump_if(test, nodes.Name(label))
