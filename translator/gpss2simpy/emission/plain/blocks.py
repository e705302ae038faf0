"""The plain form of each block that has one. The emitter's steps lead on to the next block."""

from __future__ import annotations

from collections.abc import Callable

from ...checking.program import Instruction, Program
from ...language.kinds import Kind
from ...language.snas import CLASSES
from ...python.code import Code, call, is_literal, negated
from ...syntax import nodes
from ..control import card_expressions, place_and_value
from ..emitters import Emitters
from ..operands import criterion, stored_value
from .refusal import NoPlainForm
from .subjects import subject_of
from .variables import ARRIVED, FOUND, PRIORITY
from .writer import Writer, as_int

Emitter = Callable[[Writer], None]
EMITTERS: Emitters[Emitter] = Emitters()
emits = EMITTERS.emits


def _stored(writer: Writer, operand: str) -> Code:
    return stored_value(writer.expressions, writer.block, operand, writer.scope)


@emits("MOVE")
def move(writer: Writer) -> None:
    """It only animates."""


@emits("ASSIGN")
def assign(writer: Writer) -> None:
    writer.store(writer.parameter(), _stored(writer, "parameter"), f"{writer.block.sign}=")


@emits("INDEX")
def index(writer: Writer) -> None:
    block, expressions = writer.block, writer.expressions
    read = nodes.Sna(block.cell_types.get("parameter", "P"), block["parameter"])
    total = expressions.number(nodes.Binary("+", read, block["amount"]), writer.scope)
    writer.store(expressions.local(nodes.Number(1), writer.scope, read.family), total)


@emits("MARK")
def mark(writer: Writer) -> None:
    block, now = writer.block, writer.expressions.now()
    if "parameter" not in block:
        writer.store(ARRIVED, now)
        return
    family = block.cell_types.get("parameter", "")
    held = writer.expressions.for_cell(now, "parameter", family, block["parameter"], writer.scope)
    writer.store(writer.parameter(), held)


def _set_priority(writer: Writer, value: Code) -> None:
    value = writer.expressions.whole(value)
    writer.store(PRIORITY, value, has_effect=not is_literal(value))
    writer.expressions.priority = int(float(value.text)) if is_literal(value) else None


@emits("PRIORITY", "BUFFER")
def priority(writer: Writer) -> None:
    if (value := writer.number("priority")) is not None:
        _set_priority(writer, value)
    if value is None or "buffer" in writer.block:
        writer.do(f"yield {writer.timeout(0)}", waits=True)


@emits("PLUS")
def plus(writer: Writer) -> None:
    if "parameter" in writer.block:
        writer.store(writer.parameter(), writer.value("value"))
    else:
        writer.do(writer.value("value").text)


@emits("BLET")
def blet(writer: Writer) -> None:
    expressions, target = card_expressions(writer.expressions), writer.block["target"]
    value = expressions.bounded(writer.block["value"], writer.scope)
    if target == nodes.Sna("PR"):
        _set_priority(writer, value)
    elif (
        isinstance(target, nodes.Sna) and target.of and CLASSES[target.family].entity == "parameter"
    ):
        value = expressions.for_cell(value, "parameter", target.family, target.of, writer.scope)
        writer.store(writer.expressions.local(target.of, writer.scope, target.family), value)
    else:
        writer.do("{} = {}".format(*place_and_value(expressions, target, value, writer.scope)))


def _cell(writer: Writer, kind: str, family: str) -> str:
    family = writer.block.cell_types.get(kind, family)
    return writer.expressions.cell(family, writer.block[kind], writer.scope)


@emits("SAVEVALUE")
def savevalue(writer: Writer) -> None:
    cell = _cell(writer, "savevalue", "X")
    writer.do(f"{cell}.value {writer.block.sign}= {_stored(writer, 'savevalue')}")


@emits("MSAVEVALUE")
def matrix_cell(writer: Writer) -> None:
    cell = f"{_cell(writer, 'matrix', 'MX')}[{writer.number('row')}, {writer.number('column')}]"
    writer.do(f"{cell} {writer.block.sign}= {_stored(writer, 'matrix')}")


@emits("LOGIC")
def logic(writer: Writer) -> None:
    switch = f"{writer.entity('switch')}.value"
    value = {"S": "True", "R": "False", "I": f"not {switch}"}[writer.block.source.operator]
    writer.do(f"{switch} = {value}")


def _place(writer: Writer) -> str:
    written = writer.program.key(writer.block["queue"])
    return writer.variables.place(subject_of(writer.program, writer.block), written)


@emits("QUEUE")
def queue(writer: Writer) -> None:
    joining = call(f"{writer.entity('queue')}.join", writer.number("units"))
    writer.store(_place(writer), Code(joining), has_effect=True)


@emits("DEPART")
def depart(writer: Writer) -> None:
    place = writer.expressions.read(_place(writer))
    writer.do(call(f"{writer.entity('queue')}.depart", place, writer.number("units")))


def _selectable_tables(program: Program) -> list[Instruction]:
    """Those that have a number, or whose name the deck uses as a value."""
    statements = (*program.blocks, *program.commands)
    values = (root for each in statements if "table" not in each for root in each.expressions())
    names = {
        node.name for root in values for node in nodes.walk(root) if isinstance(node, nodes.Name)
    }
    return [
        table
        for key, tables in program.definitions["table"].items()
        if isinstance(key, int) or key in names or program.is_user_variable(key)
        for table in tables
    ]


@emits("TABULATE")
def tabulate(writer: Writer) -> None:
    program, key = writer.program, writer.program.key(writer.block["table"])
    tables = program.defining("table", key) if key is not None else _selectable_tables(program)
    arguments = {table["argument"] for table in tables if "argument" in table}
    if len(arguments) != 1:
        raise NoPlainForm("a TABULATE whose table the deck leaves open")
    value = writer.expressions.number(arguments.pop(), writer.scope)
    writer.do(call(f"{writer.entity('table')}.record", value, writer.number("weight")))


@emits("SELECT", "COUNT")
def search(writer: Writer) -> None:
    block, expressions = writer.block, writer.expressions
    operator, test = block.source.operator, criterion(expressions, block, writer.scope)
    span = call("range", as_int(writer.value("first")), as_int(writer.value("last"), plus=1))
    if "exit" not in block and block.name == "COUNT":
        found = f"sum({test} for n in {span})"
    elif operator in ("MIN", "MAX"):
        found = call(operator.lower(), span, key=f"lambda n: {test}")
    else:
        found = f"next((n for n in {span} if {test}), 0)"
    result = Code(found, Kind.COUNT)
    if "exit" in block:
        writer.store(FOUND, result)
        writer.jump_if(negated(expressions.read(FOUND)), block["exit"])
        result = expressions.read(FOUND)
    writer.store(writer.parameter(), result)
