"""What a deck stores in each parameter and savevalue, and those that it reads but never writes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..language.verbs import STORES
from ..problems import Problems, nearest
from ..syntax.nodes import Expression, Number, Sna
from .do_command import is_hole
from .program import Instruction, Key, Program
from .references import Use, uses_of

CELL_KINDS = ("savevalue", "parameter")
_MOST_NOTES = 50


def writes(instruction: Instruction) -> Iterator[tuple[str, Expression, Expression | None]]:
    """The kind, the cell and the value of each store. The value is None if the run computes it."""
    name, is_plain = instruction.name, not instruction.sign and "function" not in instruction
    if name in ("INITIAL", "LET", "BLET", "GETLIST", "BGETLIST"):
        is_input = instruction.verb.has_io_list
        nodes = [use.node for use in uses_of(instruction)] if is_input else [instruction["target"]]
        value = None if is_input else instruction.get("value") or Number(1)
        for node in nodes:
            if isinstance(node, Sna) and node.of and node.entity in CELL_KINDS:
                yield node.entity, node.of, value
    elif (kind := STORES.get(name, "")) in CELL_KINDS:
        yield kind, instruction[kind], instruction["value"] if is_plain else None
    elif name == "INDEX":
        yield "parameter", Number(1), None
    elif (mode := instruction.keyword("mode")) != "P":
        target = "attribute" if name == "ALTER" else "parameter"
        if target in instruction and not instruction.keyword(target):
            value = Number(instruction.number) if mode == "SBR" else None
            yield "parameter", instruction[target], value


def identity(node: Expression, program: Program) -> Key | None:
    """A cell's key, alike for a number and its EQU name; None if only the run can tell."""
    if is_hole(node):
        return None
    number = program.constant(node)
    return program.key(node) if number is None else int(number)


class StoredValues:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._values: dict[tuple[str, Key | None], list[Expression | None]] = defaultdict(list)
        for instruction in program.all_instructions():
            for kind, cell, value in () if instruction.source.broken else writes(instruction):
                self._values[kind, self._key(cell)].append(value)

    def _key(self, cell: Expression) -> Key | None:
        """An EQU name is a parameter of the model, so a caller may make it mean any cell."""
        key = self._program.key(cell)
        return None if isinstance(key, str) and self._program.is_user_variable(key) else key

    def read_by(self, sna: Sna) -> list[Expression | None]:
        """All that may be in the parameter or savevalue of an SNA; None for an unknown value."""
        if (cell := self._cell(sna)) is None:
            return [None]
        return self._values[cell] + self._values[cell[0], None] or [None]

    def stored_by_name(self, sna: Sna) -> list[Expression]:
        """The operands that are stored in this very cell, and not in one that the run selects."""
        cell = self._cell(sna)
        return list(filter(None, self._values[cell])) if cell else []

    def _cell(self, sna: Sna) -> tuple[str, Key] | None:
        if sna.of is None or sna.family == "MP" or (key := self._key(sna.of)) is None:
            return None
        return (sna.entity, key) if sna.entity in CELL_KINDS else None


def note_unwritten(program: Program, problems: Problems) -> None:
    """Reading such a cell is legal, but mostly a slip."""
    instructions = [*program.blocks, *program.all_commands()]
    if any(i.source.broken or i.name == "HELP" for i in instructions):
        return  # either may write anything
    written: dict[str, dict[Key | None, Key | None]] = {kind: {} for kind in CELL_KINDS}
    for instruction in instructions:
        for kind, node, _ in () if instruction.verb.counts_down else writes(instruction):
            written[kind][identity(node, program)] = program.key(node)
    unwritten: dict[tuple[str, Key], Use] = {}
    for instruction in program.instructions():
        for use in uses_of(instruction):
            if use.role in CELL_KINDS and (key := identity(use.node, program)) is not None:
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
