"""Checks of the control language, and of typed parameters."""

from __future__ import annotations

from ..language.snas import CLASSES, looks_like_sna
from ..problems import Mistake, PastLimit, Problems, nearest
from ..syntax.nodes import Ampervariable, Expression, Sna
from .program import Instruction, Program
from .rules import fail, rule

MAX_CONTROL_DEPTH = 10
_OPENERS = {"ENDDO": "DO", "ENDIF": "IF", "ELSE": "IF", "ELSEIF": "IF"}


def _can_be_set(target: Expression, in_block: bool) -> bool:
    if not isinstance(target, Sna) or target.family == "MP":
        return isinstance(target, Ampervariable)
    entity = CLASSES[target.family].entity if target.of else ""
    return entity in ("savevalue", "matrix") or (
        in_block and (entity == "parameter" or target.family == "PR")
    )


@rule("LET", "BLET")
def let(instruction: Instruction, program: Program, problems: Problems) -> None:
    if not _can_be_set(instruction["target"], instruction.verb.is_block):
        raise fail(instruction, "target", f"{instruction.name} cannot set this")


@rule("DO")
def do(command: Instruction, program: Program, problems: Problems) -> None:
    if not isinstance(counter := command["target"], Ampervariable) or counter.index is not None:
        raise fail(command, "target", "DO counts with a plain ampervariable")


@rule("GETLIST", "BGETLIST")
def getlist(instruction: Instruction, program: Program, problems: Problems) -> None:
    targets = list(instruction.details.values())
    if not targets or not all(isinstance(target, Ampervariable) for target in targets):
        raise Mistake(f"{instruction.name} reads into ampervariables")
    labels = program.labels if instruction.verb.is_block else program.control_labels()
    for option in ("END", "ERR"):
        if (label := instruction.details.options.get(option)) and label not in labels:
            raise Mistake(f"there is no label {label} for {option}{nearest(label, labels)}")


@rule("GOTO")
def goto(command: Instruction, program: Program, problems: Problems) -> None:
    if (label := command.fields["label"].text.upper()) not in (labels := program.control_labels()):
        raise fail(
            command, "label", f"no control statement has the label {label}{nearest(label, labels)}"
        )


@rule("RESET")
def reset(command: Instruction, program: Program, problems: Problems) -> None:
    rest = command.source.unmarked
    if (
        rest is not None
        and rest.text
        and looks_like_sna(rest.text.split()[0].split(",")[0].split("-")[0])
    ):
        raise Mistake("a RESET that spares entities is not supported", rest.column)


@rule("JOB")
def job(command: Instruction, program: Program, problems: Problems) -> None:
    if program.blocks and program.blocks[0].source.line.number < command.source.line.number:
        raise Mistake("JOB begins another model; put each in a file of its own")


@rule("MATRIX")
def matrix(command: Instruction, program: Program, problems: Problems) -> None:
    if command.cell_types != program.definitions["matrix"][command.key][0].cell_types:
        raise Mistake(f"a matrix of another type has the name {command.key} too; rename one")


@rule("INTEGER", "REAL", "CHAR", "VCHAR")
def declaration(command: Instruction, program: Program, problems: Problems) -> None:
    first = program.definitions["ampervariable"][command.key][0]
    if first is not command:
        raise Mistake(f"{command.key} is already declared on line {first.source.line.number}")


def check_control_structure(program: Program, problems: Problems) -> None:
    open_: list[tuple[Instruction, str]] = []  # each DO or IF, with the last part of it seen
    labels = set()
    for command in program.commands:
        name, line = command.name, command.source.line
        if label := program.control_label(command):
            if label in labels or name in ("ELSE", "ELSEIF"):
                problems.error(line, f"the label {label} is used twice, or stands on an ELSE")
            labels.add(label)
        if command.verb.nesting > 0:
            open_.append((command, name))
            if len(open_) == MAX_CONTROL_DEPTH + 1:
                problems.error(
                    line,
                    f"DO and IF nest deeper than the limit of {MAX_CONTROL_DEPTH}",
                    kind=PastLimit,
                )
        elif name in _OPENERS:
            if (
                not open_
                or open_[-1][0].name != _OPENERS[name]
                or (open_[-1][1] == "ELSE" and name != "ENDIF")
            ):
                problems.error(line, f"this {name} belongs to no {_OPENERS[name]}")
            elif command.verb.nesting < 0:
                open_.pop()
            else:
                open_[-1] = (open_[-1][0], name)
    for command, _ in open_:
        problems.error(command.source.line, f"this {command.name} has no END{command.name}")
