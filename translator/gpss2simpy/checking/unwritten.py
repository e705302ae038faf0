"""Savevalues and parameters that a deck reads and never writes: legal, but mostly a slip."""

from __future__ import annotations

from collections.abc import Iterator

from ..language.snas import CLASSES
from ..language.verbs import Role
from ..problems import Problems, nearest
from ..syntax.nodes import Expression, Name, Number, Sna
from .procedures import HOLE
from .program import Instruction, Key, Program
from .references import Use, uses_of

_KINDS = ("savevalue", "parameter")
_SETTING = ("INITIAL", "LET", "BLET")
_INPUT = ("GETLIST", "BGETLIST")
_MOST_NOTES = 50


def note_unwritten(program: Program, problems: Problems) -> None:
    instructions = [*program.blocks, *program.all_commands()]
    if any(i.source.broken or i.name == "HELP" for i in instructions):
        return  # either may write anything
    written: dict[str, dict[Key | None, Key | None]] = {kind: {} for kind in _KINDS}
    for instruction in instructions:
        for kind, node in _writes(instruction):
            written[kind][_identity(node, program)] = program.key(node)
    unwritten: dict[tuple[str, Key], Use] = {}
    for instruction in (*program.blocks, *program.commands):
        for use in uses_of(instruction):
            if use.role in _KINDS and (key := _identity(use.node, program)) is not None:
                cells = written[use.role]
                if key not in cells and None not in cells:
                    unwritten.setdefault((use.role, key), use)
    for (kind, key), use in list(unwritten.items())[:_MOST_NOTES]:
        others = (type(other) is not type(key) for other in written[kind])
        if program.dialect.numbers_names_by_kind and any(others):
            continue  # a name and a number may be the same cell
        name = program.key(use.node)
        hint = nearest(name, written[kind].values()) if isinstance(name, str) else ""
        problems.note(use.line, f"{kind} {name} is read, but nothing writes it{hint}", use.column)


def _identity(node: Expression, program: Program) -> Key | None:
    """The same for a number and a name that EQU gives it; None if only the run can tell."""
    if isinstance(node, Name) and HOLE.match(node.name):
        return None
    number = program.constant(node)
    return program.key(node) if number is None else int(number)


def _writes(instruction: Instruction) -> Iterator[tuple[str, Expression]]:
    if instruction.name in _SETTING:
        yield from _cell(instruction.get("target"))
    elif instruction.name in _INPUT:
        for use in uses_of(instruction):
            yield from _cell(use.node)
    elif instruction.name == "SAVEVALUE":
        yield "savevalue", instruction["savevalue"]
    elif instruction.name == "INDEX":
        yield "parameter", Number(1)
    elif not instruction.verb.counts_down and instruction.keyword("mode") != "P":
        target = "attribute" if instruction.name == "ALTER" else "parameter"
        for operand in instruction.verb.operands:
            is_target = operand.name == target and operand.role is Role.PARAMETER
            if is_target and target in instruction and not instruction.keyword(target):
                yield "parameter", instruction[target]


def _cell(node: Expression | None) -> Iterator[tuple[str, Expression]]:
    if isinstance(node, Sna) and node.of and (kind := CLASSES[node.family].entity) in _KINDS:
        yield kind, node.of
