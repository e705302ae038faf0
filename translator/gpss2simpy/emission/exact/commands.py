"""The commands that refer to the methods of blocks."""

from __future__ import annotations

from types import MappingProxyType

from ...checking.program import Instruction
from ...python.code import call, literal
from ..commands import Commands
from ..expressions import MODEL, deferred
from .flows import Flows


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

    def __init__(self, flows: Flows) -> None:
        super().__init__(flows.program, flows.expressions)
        self.flows = flows
