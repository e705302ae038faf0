"""Parsing and checking PLUS procedures."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from lark import UnexpectedInput

from ..options import MAX_PARENTHESES
from ..problems import LimitMistake, Line, Mistake
from ..reading.statement import Statement
from ..syntax import nodes, plus
from ..syntax.parser import describe, swap_star
from .do_command import Issued, is_do_command, is_hole, parse_do_command
from .program import Instruction
from .references import Use, uses_of

MAX_NESTING = 2 * MAX_PARENTHESES - 10
MAX_LOOPS = 15  # Python compiles at most 20 nested blocks


@dataclass
class Procedure:
    source: Statement
    parameters: list[str]
    body: plus.Statement
    locals: list[str] = field(default_factory=list)
    matrices: set[str] = field(default_factory=set)
    issued: dict[plus.Statement, Issued] = field(default_factory=dict)

    def statements(self) -> Iterator[plus.Statement]:
        return nodes.preorder(self.body, plus.parts)

    def targets(self) -> list[str]:
        assignments = (s.target for s in self.statements() if isinstance(s, plus.Assign))
        return [target.name for target in assignments if isinstance(target, nodes.Name)]

    def assigned(self) -> list[str]:
        """The user variables that it changes."""
        equated = (i.command.source.label for i in self.issued.values() if i.command.name == "EQU")
        return [*(name for name in self.targets() if name not in self.locals), *equated]

    def uses(self, instruction: Instruction) -> Iterator[Use]:
        local_names = set(self.locals)
        for statement in self.statements():
            line = self.line_of(statement)
            roots = plus.expressions(statement)
            if (issued := self.issued.get(statement)) is not None:
                roots = list(issued.holes.values())
                for use in uses_of(issued.command):
                    if not is_hole(use.node):
                        yield replace(use, line=line, column=line.indent)
            for root in roots:
                for use in Use(root, "term", line, line.indent, instruction).walk():
                    if not (isinstance(use.node, nodes.Name) and use.node.name in local_names):
                        yield use

    def line_of(self, statement: plus.Statement) -> Line:
        return self.source.body_lines[statement.row]


def parse_procedure(
    source: Statement, star_multiplies: bool, parse_command: Callable[[Line], Instruction]
) -> Procedure:
    text = "\n".join(line.text for line in source.body)
    try:
        parsed = plus.plus_parser().parse(swap_star(text) if star_multiplies else text)
    except UnexpectedInput as error:
        line = source.body_lines[max(error.line, 1) - 1]
        raise Mistake(describe(error, text), max(error.column - 1, 0), line) from None
    procedure = Procedure(source, *parsed)  # type: ignore[misc]
    _check_statements(procedure)
    for sequence in [plus.Sequence(0, [procedure.body]), *procedure.statements()]:
        before = None
        for statement in plus.parts(sequence):
            if isinstance(statement, plus.Invocation) and is_do_command(statement.call):
                line = procedure.line_of(statement)
                issued = parse_do_command(statement.call, before, line, parse_command)
                procedure.issued[statement] = issued
            before = statement if isinstance(sequence, plus.Sequence) else None
    return procedure


def _check_statements(procedure: Procedure) -> None:
    if len(set(procedure.parameters)) < len(procedure.parameters):
        raise Mistake("two arguments have the same name; rename one")
    procedure.locals += procedure.parameters
    labels = [s.label for s in procedure.statements() if isinstance(s, plus.Labelled)]
    around = {procedure.body: (0, 0)}  # how many statements enclose each, and how many loops
    for statement in procedure.statements():
        line = procedure.line_of(statement)
        depth, loops = around[statement]
        loops += isinstance(statement, plus.Repetition)
        around |= dict.fromkeys(plus.parts(statement), (depth + 1, loops))
        if depth > MAX_NESTING or loops > MAX_LOOPS:
            limits = f"{MAX_NESTING} statements or {MAX_LOOPS} loops"
            raise LimitMistake(f"this nests deeper than the limit of {limits}", line=line)
        match statement:
            case plus.Temporaries(_, names, shape):
                procedure.locals += names
                procedure.matrices.update(names if shape else ())
            case plus.Jump(_, label) if label not in labels:
                message = f"the procedure has no label {label} for this GOTO to go to"
                raise Mistake(message, line=line)
            case plus.Labelled(_, label) if labels.count(label) > 1:
                raise Mistake(f"the label {label} is used twice; rename one", line=line)
            case plus.Assign(_, nodes.Sna(family, _, ())):
                cause = f"{family} is an SNA, which PLUS can only read"
                raise Mistake(f"{cause}; assign to a variable of another name", line=line)
