"""The generated file as a whole, and the commands that refer to the methods of blocks."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePath
from types import MappingProxyType

from ...checking.program import Instruction, Program
from ...checking.references import Use
from ...flow.unset import read_before_set
from ...python.code import Compound, Item, Remark, Simple, call, has_code, literal, returns
from ...python.identifiers import class_name
from ...syntax.nodes import Number
from ..card_expressions import expressions_for
from ..commands import Commands
from ..control import ControlProgram
from ..expressions import FLOW, MODEL, Expressions, deferred
from ..file import (
    Translation,
    annotate_early_uses,
    class_attributes,
    handles,
    opening_set_aside,
    procedure_numbers,
    translation,
)
from ..recorded import arrival_parameters, column
from .flows import ExactFlows


def emit(program: Program, entries: Iterable[int] = (), structured: bool = True) -> Translation:
    """`structured=False` gives each block its own method, for testing the structuring."""
    name = program.class_name or class_name(PurePath(program.deck.file).stem)
    expressions = expressions_for(program)
    with opening_set_aside(program):
        members = _members(program, expressions, list(entries), structured)
    main = Compound('if __name__ == "__main__"', [Simple(f"{name}.main()")])
    return translation(program, [Compound(f"class {name}(Model)", members), main])


def _members(
    program: Program, expressions: Expressions, entries: list[int], structured: bool
) -> list[Item]:
    flows = ExactFlows(program, expressions, entries)
    commands = ExactCommands(flows)
    early, late = commands.split()
    setup = [
        *procedure_numbers(program),
        *map(Simple, expressions.preamble()),
        *commands.setup(early),
    ]
    actions = ControlProgram(commands, late).emit() if program.cards else commands.actions(late)
    methods = flows.methods(structured)
    setup += handles(program, expressions, commands.assigned) + flows.generates
    annotate_early_uses(setup, expressions)

    members: list[Item] = [
        *class_attributes(expressions),
        *_arrival_parameters(expressions),
        Compound(f"def {call('setup', 'self', *commands.signature())} -> None", setup),
        *commands.methods,
        *methods,
    ]
    if has_code(actions):
        heading = call("commands", "self", commands.count_parameter or None)
        members.append(
            Compound(f"def {heading} -> {'Value' if returns(actions) else 'None'}", actions)
        )
    else:
        members += actions
    rows = flows.table()
    table = Simple(
        f"blocks = ({', '.join(rows)}{',' * bool(rows)})", Remark(program.deck.closing_comments)
    )
    return [*members, table]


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
    return call(
        "self.integrate",
        attribute,
        deferred(expressions.number(command["rate"], MODEL)),
        *thresholds,
    )


class ExactCommands(Commands):
    emitters = MappingProxyType({**Commands.emitters, "INTEGRATE": _integrate})

    def __init__(self, flows: ExactFlows) -> None:
        super().__init__(flows.program, flows.expressions)
        self.flows = flows
