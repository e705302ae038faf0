"""GPSS World's commands that show, steer and integrate."""

from __future__ import annotations

from ..checking.program import Instruction
from ..language.verbs import WINDOW_COMMANDS
from ..python.code import call, literal
from .commands import Commands, emits, nothing
from .expressions import MODEL, deferred

emits("INCLUDE", *WINDOW_COMMANDS)(nothing)


@emits("SHOW")
def show(commands: Commands, command: Instruction) -> str:
    return call("self.show", commands.expressions.exact(command["formula"], commands.scope))


@emits("CONDUCT")
def conduct(commands: Commands, command: Instruction) -> str:
    return commands.expressions.exact(command["formula"], commands.scope).text


@emits("REPORT")
def report(commands: Commands, command: Instruction) -> str:
    """With a file name and no NOW it is GPSS/PC's REPORT, which only says where reports go."""
    return "" if "file" in command and "now" not in command else "self.report()"


@emits("HALT", "EXIT", "CONTINUE")
def steer(commands: Commands, command: Instruction) -> str:
    return "self.resume()" if command.name == "CONTINUE" else "self.halt()"


@emits("STEP")
def step(commands: Commands, command: Instruction) -> str:
    return call("self.step", commands.number(command, "count"))


@emits("STOP")
def stop(commands: Commands, command: Instruction) -> str:
    return call(
        "self.stop",
        transaction=commands.number(command, "transaction"),
        block=commands.number(command, "block"),
        on="False" if command.keyword("state") == "OFF" else None,
    )


@emits("INTEGRATE")
def integrate(commands: Commands, command: Instruction) -> str:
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
