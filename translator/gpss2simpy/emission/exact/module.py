"""The generated file as a whole, and the commands that refer to the methods of blocks."""

from __future__ import annotations

from collections.abc import Iterable
from types import MappingProxyType

from ...checking.program import Instruction, Program
from ...checking.references import Use
from ...flow.unset import read_before_set
from ...python.code import call, literal
from ...python.statements import Def, Item, Remark, Simple, render
from ...syntax.nodes import Number
from ..card_expressions import expressions_for
from ..commands import Commands
from ..control import actions_of
from ..expressions import FLOW, MODEL, Expressions, deferred
from ..file import (
    Translation,
    annotate_early_uses,
    class_attributes,
    handles,
    model_class,
    model_name,
    opening_set_aside,
    procedure_numbers,
    translation,
)
from ..recorded import arrival_parameters, column
from .flows import ExactFlows

_TYPES = {"function": "Lookup", "numeric_group": "Group"}


def emit(program: Program, entries: Iterable[int] = ()) -> Translation:
    """The program as an exact file, in which each block of `entries` starts a method."""
    with opening_set_aside(program):
        members = _members(ExactFlows(expressions_for(program), entries))
    return translation(program, [*render(model_class(model_name(program), "Model", members))])


def _members(flows: ExactFlows) -> list[Item]:
    program, expressions, commands = flows.program, flows.expressions, ExactCommands(flows)
    setup = [*procedure_numbers(program), *map(Simple, expressions.preamble()), *commands.setup()]
    actions, methods = actions_of(commands), flows.methods()
    setup += handles(expressions, commands.assigned) + flows.generates
    annotate_early_uses(setup, expressions, lambda kind: _TYPES.get(kind, kind.capitalize()))
    rows = flows.table()
    table = f"blocks = ({', '.join(rows)}{',' * bool(rows)})"
    return [
        *class_attributes(expressions),
        *_arrival_parameters(expressions),
        Def("setup", commands.signature(), "None", setup),
        *commands.methods,
        *methods,
        *commands.commands_method(actions),
        Simple(table, Remark(program.deck.closing_comments)),
    ]


def _arrival_parameters(expressions: Expressions) -> list[Item]:
    program = expressions.program

    def key(use: Use) -> str | None:
        if (name := program.key(use.node)) is None:
            return None
        if program.is_user_variable(str(name)) and not program.cards:
            return literal(name)  # the runtime knows the number that EQU gives it
        number = program.constant(use.node)
        node = use.node if number is None else Number(int(number))
        return expressions.parameter(node, FLOW, use.family or "P")

    found = read_before_set(program).items()
    return arrival_parameters(
        {block: [column(expressions, use, key(use)) for use in uses] for block, uses in found}
    )


def _integrate(commands: ExactCommands, command: Instruction) -> str:
    expressions, flows = commands.expressions, commands.flows
    thresholds = []
    for level, to in (("level1", "to1"), ("level2", "to2")):
        if level in command:
            if (number := commands.program.target(command[to], command)) is None:
                flows.computed(command[to])
                method = call("self.block", commands.number(command, to))
            else:
                method = flows.entry(flows.jump_to(number))
            thresholds.append(f"({deferred(expressions.number(command[level], MODEL))}, {method})")
    attribute = literal(commands.identifiers.user_variable(command.source.label))
    rate = deferred(expressions.number(command["rate"], MODEL))
    return call("self.integrate", attribute, rate, *thresholds)


class ExactCommands(Commands):
    emitters = MappingProxyType({**Commands.emitters, "INTEGRATE": _integrate})

    def __init__(self, flows: ExactFlows) -> None:
        super().__init__(flows.expressions)
        self.flows = flows
