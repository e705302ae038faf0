"""Checking PLUS procedures, and translating the commands that they issue as strings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from lark import UnexpectedInput

from ..options import MAX_PARENTHESES
from ..problems import LimitMistake, Line, Mistake
from ..reading.statement import Statement
from ..syntax import nodes, plus
from ..syntax.nodes import Expression
from ..syntax.parser import describe, swap_star
from .program import Instruction
from .references import Use, uses_of

MAX_NESTING = 2 * MAX_PARENTHESES - 10
MAX_LOOPS = 15  # Python compiles at most 20 nested blocks
HOLE = re.compile(r"\(?(FILLED_IN_\d+)\)?")


@dataclass
class Issued:
    """The command of one DoCommand. Its computed parts are names that `holes` explains."""

    command: Instruction
    holes: dict[str, Expression]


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
            line = self.source.body_lines[statement.row]
            roots = plus.expressions(statement)
            if (issued := self.issued.get(statement)) is not None:
                roots = list(issued.holes.values())
                for use in uses_of(issued.command):
                    if not (isinstance(use.node, nodes.Name) and HOLE.match(use.node.name)):
                        yield replace(use, line=line, column=line.indent)
            for root in roots:
                for use in Use(root, "term", line, line.indent, instruction).walk():
                    if not (isinstance(use.node, nodes.Name) and use.node.name in local_names):
                        yield use

    def mistake(self, statement: plus.Statement, message: str) -> Mistake:
        return Mistake(message, line=self.source.body_lines[statement.row])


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
            if isinstance(statement, plus.Invocation) and _is_do_command(statement.call):
                _issue(procedure, statement, before, parse_command)
            before = statement if isinstance(sequence, plus.Sequence) else None
    return procedure


def _check_statements(procedure: Procedure) -> None:
    if len(set(procedure.parameters)) < len(procedure.parameters):
        raise Mistake("two arguments have the same name; rename one")
    procedure.locals += procedure.parameters
    labels = [s.label for s in procedure.statements() if isinstance(s, plus.Labelled)]
    around = {procedure.body: (0, 0)}  # how many statements enclose each, and how many loops
    for statement in procedure.statements():
        depth, loops = around[statement]
        loops += isinstance(statement, plus.Repetition)
        around |= dict.fromkeys(plus.parts(statement), (depth + 1, loops))
        if depth > MAX_NESTING or loops > MAX_LOOPS:
            limits = f"{MAX_NESTING} statements or {MAX_LOOPS} loops"
            line = procedure.source.body_lines[statement.row]
            raise LimitMistake(f"this nests deeper than the limit of {limits}", line=line)
        match statement:
            case plus.Temporaries(_, names, shape):
                procedure.locals += names
                procedure.matrices.update(names if shape else ())
            case plus.Jump(_, label) if label not in labels:
                raise procedure.mistake(
                    statement, f"the procedure has no label {label} for this GOTO to go to"
                )
            case plus.Labelled(_, label) if labels.count(label) > 1:
                raise procedure.mistake(statement, f"the label {label} is used twice; rename one")
            case plus.Assign(_, nodes.Sna(family, _, ())):
                raise procedure.mistake(
                    statement,
                    f"{family} is an SNA, which PLUS can only read; "
                    "assign to a variable of another name",
                )


def _is_do_command(call: Expression) -> bool:
    return isinstance(call, nodes.Call) and call.name == "DOCOMMAND" and len(call.arguments) == 1


def _issue(
    procedure: Procedure,
    statement: plus.Invocation,
    before: plus.Statement | None,
    parse_command: Callable[[Line], Instruction],
) -> None:
    """A generated file holds no parser, so all but the numbers of a command must be known now."""
    argument = nodes.ungrouped(nodes.children(statement.call)[0])
    if (
        isinstance(before, plus.Assign)
        and before.target == argument
        and all(_is_repeatable(node, argument) for node in nodes.walk(before.value))
    ):
        argument = before.value
    text = ""
    holes: dict[str, Expression] = {}
    for part in _parts(argument):
        if isinstance(part, nodes.String):
            text += part.value
        elif isinstance(part, nodes.Number) and isinstance(part.value, int):
            text += str(part.value)
        else:
            holes[name := f"FILLED_IN_{len(holes)}"] = part
            text += f"({name})"
    if not text.strip() or HOLE.match(text.lstrip()):
        cause = (
            "DoCommand needs its verb and names as string constants; only numbers can be computed"
        )
        raise procedure.mistake(statement, cause)
    try:
        line = procedure.source.body_lines[statement.row]
        command = parse_command(replace(line, text=text, typed=True))
        if holes and (command.verb.defines == "variable" or HOLE.search(_lazy_text(command))):
            raise Mistake(
                "a formula cannot have a computed part; let it read a user variable, and set that"
            )
    except Mistake as mistake:
        raise procedure.mistake(statement, f"in DoCommand: {mistake}") from None
    command.operands = {name: _fill_strings(value) for name, value in command.operands.items()}
    procedure.issued[statement] = Issued(command, holes)


def _lazy_text(command: Instruction) -> str:
    return " ".join(f.text for name, f in command.fields.items() if name in ("argument", "rate"))


def _is_repeatable(node: Expression, target: Expression) -> bool:
    """Whether evaluating it once more, right after it was assigned to `target`, gives the same."""
    if isinstance(node, nodes.Call):
        return node.name in ("CATENATE", "POLYCATENATE", "STRING", "INT", "ABS")
    may_draw = isinstance(node, nodes.Sna) and node.family in ("RN", "FN", "V", "BV")
    return node != target and not may_draw


def _parts(node: Expression) -> Iterator[Expression]:
    node = nodes.ungrouped(node)
    if isinstance(node, nodes.Call) and node.name in ("CATENATE", "POLYCATENATE", "STRING"):
        for argument in node.arguments:
            yield from _parts(argument)
    else:
        yield node


def _fill_strings(node: Expression) -> Expression:
    """A computed part inside the command's own string becomes a concatenation."""
    match node:
        case nodes.String(text) if len(pieces := re.split(r"\((FILLED_IN_\d+)\)", text)) > 1:
            filled = (
                nodes.Name(f"{p}_TEXT") if i % 2 else nodes.String(p) for i, p in enumerate(pieces)
            )
            return nodes.Call("POLYCATENATE", tuple(filled))
        case nodes.Group(inner):
            return nodes.Group(_fill_strings(inner))
        case nodes.Call(name, arguments):
            return nodes.Call(name, tuple(map(_fill_strings, arguments)))
    return node
