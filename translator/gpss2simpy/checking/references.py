"""Finding what each name in a deck refers to."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ..language.library import LIBRARY
from ..language.snas import CLASSES, looks_like_sna
from ..language.verbs import Role
from ..problems import Line, Problems, nearest
from ..reading.fields import latin
from ..syntax import nodes
from ..syntax.nodes import Expression
from .program import Instruction, Program

NEED_DEFINITION = {
    "storage": "STORAGE",
    "table": "TABLE",
    "matrix": "MATRIX",
    "function": "FUNCTION",
    "variable": "VARIABLE",
}


@dataclass(frozen=True)
class Use:
    """An expression, and what it stands for where it is."""

    node: Expression
    role: str
    """A kind of entity, "parameter", "block", "number", "value", or "term" inside an expression."""
    line: Line
    column: int
    instruction: Instruction
    family: str = ""
    """The SNA class or cell type that refers to it, such as PH."""


def uses_of(instruction: Instruction) -> Iterator[Use]:
    for operand in instruction.verb.operands:
        if operand.name in instruction and operand.role is not Role.RAW:
            field, role = instruction.fields[operand.name], operand.entity or operand.role.value
            if role == "group" and "number" in instruction:
                role = "numeric_group"
            family = instruction.cell_types.get(operand.name, "")
            yield from uses_in(
                instruction[operand.name],
                role,
                field.line,
                field.column,
                instruction,
                family=family,
            )
    for point, fields in zip(instruction.points, instruction.source.points, strict=False):
        for node, field, role in zip(point, fields, ("term", "value"), strict=False):
            yield from uses_in(node, role, field.line, field.column, instruction)
    if hasattr(instruction.details, "uses"):
        yield from instruction.details.uses(instruction)


def uses_in(
    root: Expression,
    role: str,
    line: Line,
    column: int,
    instruction: Instruction,
    local_names: Collection[str] = (),
    family: str = "",
) -> Iterator[Use]:
    stack = [(root, role, family)]
    while stack:
        node, role, family = stack.pop()
        if isinstance(node, nodes.Name) and node.name in local_names:
            continue
        yield Use(node, role, line, column, instruction, family)
        inner = nodes.children(node)
        roles = ["term"] * len(inner)
        if isinstance(node, nodes.Sna) and inner:
            roles[0] = CLASSES[node.family].entity
        elif isinstance(node, nodes.Call) and node.name in LIBRARY:
            for index, letter in enumerate(LIBRARY[node.name].arguments[: len(inner)]):
                roles[index] = {"p": "parameter", "m": "matrix"}.get(letter, "term")
            if inner and LIBRARY[node.name].draws and isinstance(inner[0], nodes.Name):
                roles[0] = "stream"
        family = node.family if isinstance(node, nodes.Sna) else ""
        stack += reversed([(*pair, family) for pair in zip(inner, roles, strict=True)])


def collect(program: Program, uses: Iterator[Use]) -> None:
    """Note every entity and parameter that is named."""
    for use in uses:
        is_reference = use.role not in ("number", "value", "term", "keyword", "class", "block")
        if is_reference and (key := program.key(use.node)) is not None:
            program.used[use.role][key] = None


class ReferenceChecker:
    def __init__(self, program: Program, problems: Problems) -> None:
        self.program = program
        self.problems = problems
        self._foreign_families = (
            () if program.dialect.has_system_procedures else ("data stream", "experiment", "query")
        )
        self.entity_names = {key for keys in program.used.values() for key in keys}

    def check(self, use: Use) -> None:
        if message := self._reference(use) or self._shape(use):
            self.problems.error(use.line, message, use.column)

    def _reference(self, use: Use) -> str:
        program, node = self.program, use.node
        if use.role == "block":
            return self._block(use)
        if use.role in ("number", "value", "term", "stream"):
            return self._value(use, node.name) if isinstance(node, nodes.Name) else ""
        if isinstance(node, nodes.String):
            return f"a string cannot name a {use.role}"
        if (key := program.key(node)) is None:
            return ""
        if isinstance(key, int) and key < 1:
            return f"there is no {use.role} {key}; numbers start at 1"
        unlimited = use.role == "storage" and not program.dialect.needs_storage_definition
        if use.role in NEED_DEFINITION and not unlimited and not program.defining(use.role, key):
            hint = _suggest(str(key), program.definitions[use.role])
            return f"{use.role} {key} is not defined by any {NEED_DEFINITION[use.role]}{hint}"
        return ""

    def _block(self, use: Use) -> str:
        program, node = self.program, use.node
        if isinstance(node, nodes.Name) and node.name not in program.labels:
            if program.is_user_variable(node.name):
                return ""
            hint = _suggest(node.name, program.labels)
            return self._undefined(use, f"no block has the label {node.name}", hint)
        number = program.target(node, use.instruction)
        if number is not None and program.block(number) is None:
            return f"there is no block {number}; the deck has {len(program.blocks)}"
        return ""

    def _undefined(self, use: Use, cause: str, hint: str) -> str:
        """An error, or only a note where the vendor runs such a deck."""
        if not self.program.dialect.tolerates_undefined or use.instruction.name == "STOP":
            return cause + hint
        self.problems.note(use.line, f"{cause}, so a run stops if it gets there{hint}", use.column)
        return ""

    def _value(self, use: Use, name: str) -> str:
        program = self.program
        if program.is_user_variable(name) or name in program.labels:
            return ""
        is_number = use.role == "value" or program.dialect.numbers_names_by_kind
        if name in self.entity_names and is_number and name not in program.undefined_times:
            return ""
        for kind, prefix in (("function", "FN$"), ("variable", "V$"), ("savevalue", "X$")):
            if name in program.used[kind] and use.role != "value" and not self._numbered(use):
                return f"{name} is a {kind}; its value is {prefix}{name}"
        if not name.isascii() and looks_like_sna(latin(name)):
            return f"{name} has a Cyrillic letter in it; the SNA is {latin(name)}"
        if (meant := program.undefined_times.get(name)) is not None and (
            program.dialect.tolerates_undefined or use.role == "value"
        ):
            hint = f"; did you mean {meant}?" if meant else ""
            return self._undefined(use, f"{name} has no value: no EQU defines it", hint)
        if program.dialect.tolerates_undefined:
            if use.role != "value":
                fate = (
                    "gives it a number from 10000"
                    if self._numbered(use)
                    else "stops if it gets here"
                )
                message = f"no EQU defines {name}, so GPSS World {fate}"
                self.problems.note(
                    use.line, message + _suggest(name, program.definitions["name"]), use.column
                )
            if not self._numbered(use):
                program.valueless.add(name)
            return ""
        if (
            use.role == "value"
            and use.instruction.name != "TEST"
            and program.dialect.stores_any_name
        ):
            return ""
        return (
            f"{name} has no value: no EQU defines it{_suggest(name, program.definitions['name'])}"
        )

    def _numbered(self, use: Use) -> bool:
        """World accepts any name as a whole operand, and a variable's name as a stream."""
        is_variable = self.program.key(use.node) in self.program.definitions["variable"]
        is_whole = use.role in ("number", "value") or (use.role == "stream" and is_variable)
        return self.program.dialect.tolerates_undefined and is_whole

    def _shape(self, use: Use) -> str:
        match use.node:
            case nodes.Sna(family, _, subscripts):
                is_matrix = family in CLASSES and CLASSES[family].entity == "matrix"
                if subscripts and not is_matrix:
                    return f"{family} takes no subscripts"
                if (
                    is_matrix
                    and not subscripts
                    and not (use.instruction.verb.initializes or use.instruction.verb.clears)
                ):
                    return f"{family} needs a row and a column in parentheses"
            case nodes.Call(name, arguments):
                return self._call(use, name, len(arguments)) or self._stream_of(name, arguments)
            case nodes.Ampervariable(name, index):
                if not (declared := self.program.definitions["ampervariable"].get(name)):
                    return f"{name} is not declared{_suggest(name, self.program.definitions['ampervariable'])}"
                if ("size" in declared[0]) != (index is not None):
                    return f"{name} {'takes no' if index else 'needs a'} subscript"
            case nodes.Relative() if not use.instruction.number:
                return "only a block can use a relative address"
        return ""

    def _stream_of(self, name: str, arguments: Sequence[nodes.Expression]) -> str:
        is_builtin = name in LIBRARY and name not in self.program.definitions["procedure"]
        draws = is_builtin and LIBRARY[name].draws
        if draws and isinstance(stream := arguments[0], nodes.Number) and stream.value < 1:
            return f"there is no random stream {stream.value:g}; numbers start at 1"
        return ""

    def _call(self, use: Use, name: str, given: int) -> str:
        procedures = self.program.definitions["procedure"]
        if name == "DOCOMMAND":
            return "DoCommand takes one string, and must be a statement of its own in a procedure"
        if name in procedures:
            if procedures[name][-1].details is None:
                return ""
            wanted, open_ended = len(procedures[name][-1].details.parameters), False
        elif name in LIBRARY and LIBRARY[name].family in self._foreign_families:
            return f"{name} is not part of {self.program.dialect.title}"
        elif name in LIBRARY:
            letters = LIBRARY[name].arguments
            wanted, open_ended = len(letters.rstrip("*")), letters.endswith("*")
        else:
            hint = nearest(name, [*procedures, *LIBRARY])
            return self._undefined(use, f"there is no procedure {name}", hint)
        if given == wanted or (open_ended and given > wanted):
            return ""
        return f"{name} takes {wanted} argument{'s' * (wanted != 1)}, not {given}"


def _suggest(name: str, candidates: Collection[object]) -> str:
    if len(candidates) < 2000:
        for candidate in map(str, candidates):
            if latin(candidate) == latin(name):
                return f"; {candidate} looks the same, but one has Cyrillic letters"
    return nearest(name, candidates)
