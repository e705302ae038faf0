"""GPSS World's commands that show and steer."""

from __future__ import annotations

from ..checking.program import Instruction
from ..language.verbs import WINDOW_COMMANDS
from ..python.code import call
from .commands import Commands, emits, nothing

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
