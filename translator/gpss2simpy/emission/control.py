"""GPSS/H's control statements, whose input, output and assignment some blocks share."""

from __future__ import annotations

from ..checking.io_lists import ImpliedLoop, IoList
from ..checking.program import Instruction
from ..language.kinds import Kind
from ..language.verbs import LISTING_CONTROLS, REVISE
from ..python.code import Code, call, integer, is_literal, is_string, literal, numeral
from ..python.gotos import Goto, Label, Loop, without_gotos
from ..python.identifiers import local_names
from ..python.statements import Compound, If, Item, Remark, Simple, assignment, descend, returning
from ..syntax import nodes
from ..syntax.nodes import Expression
from .card_expressions import CardExpressions
from .commands import Commands, emits, nothing, remark_of
from .expressions import MODEL, Expressions, Scope

_ENDS = ("ELSEIF", "ELSE", "ENDIF", "ENDDO")
_READERS = {Kind.WHOLE: "whole", Kind.NUMBER: "real", Kind.TEXT: "text"}

emits(*LISTING_CONTROLS, "STARTMACRO", "MACRO", "HERE", "EQU of entities")(nothing)


def actions_of(commands: Commands) -> list[Item]:
    """The body of the method `commands`."""
    return _ControlProgram(commands).emit() if commands.program.cards else commands.actions()


class _ControlProgram:
    """Control statements with DO as `for`, IF as `if`, and GOTO structured."""

    def __init__(self, commands: Commands) -> None:
        self.commands = commands
        self.expressions = commands.expressions
        self.upcoming = commands.late[::-1]
        self.has_jumps = any(map(commands.program.control_label, commands.late))

    def emit(self) -> list[Item]:
        body = self._sequence()
        if not any(isinstance(item, Goto) for item in descend(body)):
            return body
        return without_gotos([*body, Simple(returning(None))], [], local_names())

    def _label(self, command: Instruction) -> list[Item]:
        label = self.commands.program.control_label(command)
        return [Label("", Remark(beside=label), label=label)] if label else []

    def _sequence(self) -> list[Item]:
        items: list[Item] = []
        while self.upcoming and self.upcoming[-1].name not in _ENDS:
            command = self.upcoming.pop()
            items += self._label(command)
            if command.name == "DO":
                items += self._loop(command)
            elif command.name == "IF":
                items += self._choice(command)
            elif command.name == "GOTO":
                label = command.fields["label"].text.upper()
                items.append(Goto("", remark_of(command), label))
            else:
                items += self.commands.emit(command)
        return items

    def _closing(self) -> list[Item]:
        end = self.upcoming.pop()
        return [*self._label(end), Simple("", remark_of(end))]

    def _loop(self, command: Instruction) -> list[Item]:
        expressions = self.expressions
        counter = expressions.exact(command["target"], MODEL)
        bounds = [
            expressions.number(command[name], MODEL)
            for name in ("value", "last", "step")
            if name in command
        ]
        if counter.kind is Kind.WHOLE:
            bounds = [expressions.whole(bound) for bound in bounds]
        body = self._sequence() + self._closing()
        if not self.has_jumps:
            heading = f"for {counter} in {call('self.counting', *bounds)}"
            return [Compound(heading, body, remark_of(command))]
        first, last, step = [*bounds, numeral(1)][:3]
        within = f"{counter} <= {last}"
        if integer(step) != 1:
            within = f"({counter} - ({last})) * ({step}) <= 0"
        body.append(Simple(f"{counter} = {counter} + ({step})"))
        return [Simple(f"{counter} = {first}", remark_of(command)), Loop(within, body, Remark())]

    def _choice(self, command: Instruction) -> list[Item]:
        items: list[Item] = []
        rest = items
        while command.name in ("IF", "ELSEIF"):
            test = self.expressions.truth(self.expressions.exact(command["formula"], MODEL))
            rest.append(choice := If(test, self._sequence(), [], remark_of(command)))
            rest = choice.otherwise
            if self.upcoming[-1].name == "ENDIF":
                return items + self._closing()
            command = self.upcoming.pop()
        rest += [Simple("", remark_of(command)), *self._sequence()]
        return items + self._closing()


@emits("INTEGER", "REAL", "CHAR", "VCHAR")
def declare(commands: Commands, command: Instruction) -> str:
    attribute = f"self.{commands.identifiers.user_variable(command.source.label)}"
    initial = {"INTEGER": "0", "REAL": "0.0"}.get(command.name, '""')
    if "size" in command:
        return assignment(attribute, call("self.array", commands.number(command, "size"), initial))
    return f"{attribute}: Value = {initial}"


@emits(REVISE.name)
def revise(commands: Commands, command: Instruction) -> str:
    return call("self.revise", command.revision)


@emits("FILEDEF")
def filedef(commands: Commands, command: Instruction) -> str:
    path = commands.exact(command["path"])
    return call("self.files.define", literal(command.source.label), path)


def place_and_value(
    expressions: Expressions, target: Expression, value: Code, scope: Scope
) -> tuple[str, Code]:
    """The place that LET or GETLIST stores in, and the value as that holds it."""
    assert isinstance(expressions, CardExpressions)
    if isinstance(target, nodes.Sna):
        if target.of is not None:
            value = expressions.for_cell(value, target.entity, target.family, target.of, scope)
        return expressions.sna(target, scope).text, value
    if isinstance(target, nodes.Ampervariable):
        value = expressions.for_ampervariable(value, target.name)
    return expressions.exact(target, scope).text, value


@emits("LET")
def let(commands: Commands, command: Instruction) -> str:
    expressions, target = commands.expressions, command["target"]
    value = expressions.bounded(command["value"], commands.scope)
    place, value = place_and_value(expressions, target, value, commands.scope)
    if isinstance(target, nodes.Ampervariable) and target.index is None and is_literal(value):
        return assignment(place, commands.keyword(("name", target.name), target.name, value))
    return assignment(place, value)


def _counting(expressions: Expressions, loop: ImpliedLoop, scope: Scope) -> str:
    bounds = (expressions.number(bound, scope) for bound in loop.bounds)
    return f"for {expressions.exact(loop.counter, scope)} in {call('self.counting', *bounds)}"


def _printed(expressions: Expressions, item: Expression | ImpliedLoop, scope: Scope) -> Code:
    if not isinstance(item, ImpliedLoop):
        return expressions.exact(item, scope)
    rounds = _counting(expressions, item, scope)
    values = ", ".join(_printed(expressions, each, scope).text for each in item.items)
    return Code(f"*[value {rounds} for value in [{values}]]")


def output(expressions: Expressions, instruction: Instruction, scope: Scope) -> str:
    details: IoList = instruction.details
    values = [_printed(expressions, item, scope) for item in details.items]
    file = details.options.get("FILE")
    if not instruction.verb.has_picture:
        is_text = len(values) == 1 and is_string(values[0])
        text = values[0] if is_text else call("strings.catenate", *values)
        return call("self.put_string", text, file=file and literal(file))
    picture = ", ".join(literal(line.text.rstrip()) for line in instruction.source.body)
    return call("self.put_picture", f"[{picture}]", *values, file=file and literal(file))


@emits("PUTPIC", "PUTSTRING")
def put(commands: Commands, command: Instruction) -> str:
    return output(commands.expressions, command, commands.scope)


def reading(expressions: Expressions, details: IoList, scope: Scope) -> list[Item]:
    options = details.options
    may_stop = "END" in options or "ERR" in options

    def read(item: Expression | ImpliedLoop) -> Item:
        if isinstance(item, ImpliedLoop):
            return Compound(_counting(expressions, item, scope), [*map(read, item.items)])
        target = expressions.exact(item, scope)
        text = call(f"self.record.{_READERS[target.kind]}", target if may_stop else None)
        place, value = place_and_value(expressions, item, Code(text, target.kind), scope)
        return Simple(f"{place} = {value}")

    file = literal(options["FILE"]) if "FILE" in options else None
    opening = call("self.get_list", file, may_end="END" in options, may_fail="ERR" in options)
    return [Simple(opening), *map(read, details.items)]


def read_exits(details: IoList) -> list[tuple[Code, str]]:
    outcomes = {"END": "self.record.ended", "ERR": "self.record.failed"}
    return [
        (Code(outcomes[o], Kind.TRUTH), label)
        for o, label in details.options.items()
        if o in outcomes
    ]


@emits("GETLIST")
def getlist(commands: Commands, command: Instruction) -> list[Item]:
    items = reading(commands.expressions, command.details, commands.scope)
    items[0].remark = remark_of(command)
    exits = (If(test, [Goto("", label=label)]) for test, label in read_exits(command.details))
    return [*items, *exits]
