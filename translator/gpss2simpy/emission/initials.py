"""What an INITIAL sets, and the INITIALs of a matrix's cells as one literal and one parameter."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from ..checking.program import Instruction, Program
from ..language.snas import CLASSES
from ..python.code import Code
from ..python.statements import INDENT, WIDTH, packed, wrapped
from ..syntax import nodes
from ..syntax.nodes import Expression

Cell = tuple[int, ...]
_SPARSE = 4
"""With more cells than this for each one that is set, only those are listed."""


def initial_target(initial: Instruction) -> tuple[str, Expression, tuple[Expression, ...]]:
    """The SNA class, the entity and its subscripts."""
    target = initial["target"]
    if not isinstance(target, nodes.Sna):
        return "MX", target, ()
    assert target.of is not None
    return target.family, target.of, target.subscripts


def sets_constant(command: Instruction) -> bool:
    """Whether it is an INITIAL whose value is written out or left out."""
    value = command.get("value")
    value = value.operand if isinstance(value, nodes.Unary) else value
    return command.verb.initializes and isinstance(value, nodes.Number | nodes.String | None)


@dataclass
class MatrixLiteral:
    first: Instruction
    """The INITIAL in whose place it stands."""
    cells: dict[Cell, Instruction]
    shape: Cell
    """Rows and columns; empty if only the cells that are set may be listed."""

    def in_signature(self, values: dict[Cell, Code]) -> str:
        """The rows as a default value, if they are constants that fit on a line each."""
        rows = [_tuple(row) for row in self._rows(values)]
        fits = all(len(row) < WIDTH - 3 * len(INDENT) for row in rows)
        is_constant = all(map(sets_constant, self.cells.values()))
        return f"({', '.join(rows)},)" if rows and fits and is_constant else ""

    def assignment(self, word: str, values: dict[Cell, Code]) -> str:
        if not self.shape:
            entries = [f"{cell}: {value}" for cell, value in values.items()]
            return packed(f"{word} = {{", entries, "}", depth=3)
        lines = [f"{word} = ("]
        for row in self._rows(values):
            parts = wrapped(row, WIDTH - 5 * len(INDENT))
            text = _tuple(row) if len(parts) == 1 else "(" + f"\n{INDENT} ".join(parts)[:-1] + ")"
            lines.append(f"{INDENT}{text},")
        return "\n".join([*lines, ")  # fmt: skip"])

    def _rows(self, values: dict[Cell, Code]) -> list[list[str]]:
        rows, columns = self.shape or (0, 0)
        return [
            [str(values.get((row, column), 0)) for column in range(1, columns + 1)]
            for row in range(1, rows + 1)
        ]


def matrix_literals(
    program: Program,
    early: list[Instruction],
    opening: list[Instruction],
    is_overridden: Callable[[Instruction], bool],
) -> dict[Instruction, MatrixLiteral]:
    """For each INITIAL in `setup` that can join the others of its matrix, their literal.

    `opening` is what comes between `setup` and the run.
    """
    position = {command: index for index, command in enumerate(early)}
    writers: dict[Instruction | None, list[Instruction]] = defaultdict(list)
    for command in (*early, *opening):
        if _sets_matrix(command):
            writers[_definition(program, command)].append(command)
    found: dict[Instruction, MatrixLiteral] = {}
    if None in writers:  # a computed matrix could be any of them
        return found
    for definition, commands in writers.items():
        assert definition is not None
        members = [command for command in commands if _cell(command)]
        cells = {_cell(command): command for command in members}
        if not members or len(cells) < len(members) or any(map(is_overridden, members)):
            continue
        if not all(command in position for command in (definition, *commands)):
            continue
        span = early[position[members[0]] : position[members[-1]] + 1]
        sizes = [program.constant(definition.get(n)) or 0 for n in ("rows", "columns")]
        fits = all(1 <= n <= size for cell in cells for n, size in zip(cell, sizes, strict=True))
        if not fits or not _can_gather(members, span, commands):
            continue
        shape = tuple(map(int, sizes))
        is_dense = (
            commands == members
            and "d3" not in definition
            and all(isinstance(definition[n], nodes.Number) for n in ("rows", "columns"))
            and shape[0] * shape[1] <= _SPARSE * len(cells)
            # A name gets its number where it is first used.
            and (all(map(sets_constant, members)) or list(cells) == sorted(cells))
        )
        literal = MatrixLiteral(members[0], cells, shape if is_dense else ())
        found |= dict.fromkeys(members, literal)
    return found


def _can_gather(
    members: list[Instruction], span: list[Instruction], writers: list[Instruction]
) -> bool:
    """Whether nothing can tell that the members have moved up past the rest of the span."""
    others = set(span) - set(members)
    if others & set(writers) or any(map(_reads_model, span)):
        return False
    return all(map(sets_constant, members)) or all(
        _sets_matrix(other) and sets_constant(other) for other in others
    )


def _reads_model(command: Instruction) -> bool:
    read = (node for node in command.walk() if node is not command.get("target"))
    return any(isinstance(node, nodes.Sna | nodes.Call | nodes.Ampervariable) for node in read)


def _sets_matrix(command: Instruction) -> bool:
    return command.verb.initializes and CLASSES[initial_target(command)[0]].entity == "matrix"


def _definition(program: Program, command: Instruction) -> Instruction | None:
    key = program.key(initial_target(command)[1])
    found = [] if key is None else program.defining("matrix", key)
    return found[0] if len(found) == 1 else None


def _cell(command: Instruction) -> Cell:
    """Row and column, if the deck spells them out and gives the cell a value."""
    match command["target"]:
        case nodes.Sna(subscripts=(nodes.Number(int(row)), nodes.Number(int(column)))):
            return () if command.keyword("value") else (row, column)
    return ()


def _tuple(entries: list[str]) -> str:
    return f"({', '.join(entries)}{',' * (len(entries) == 1)})"
