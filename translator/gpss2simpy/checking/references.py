"""Finding what each name in a deck refers to."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ..language.library import LIBRARY
from ..language.snas import looks_like_sna
from ..language.verbs import NEED_DEFINITION, Role
from ..problems import Line, Problems, nearest
from ..reading.fields import latin
from ..syntax import nodes
from ..syntax.nodes import Expression
from .program import Instruction, Program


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

    @property
    def names_entity(self) -> bool:
        """Whether the expression names an entity or a parameter."""
        return self.role not in ("number", "value", "term", "keyword", "class", "block")

    def walk(self) -> Iterator[Use]:
        """This use, and the uses within it."""
        return nodes.preorder(self, Use._parts)

    def _parts(self) -> list[Use]:
        node, family = self.node, ""
        inner = nodes.children(node)
        roles = ["term"] * len(inner)
        if isinstance(node, nodes.Sna) and inner:
            roles[0], family = node.entity, node.family
        elif isinstance(node, nodes.Call) and node.name in LIBRARY:
            for index, letter in enumerate(LIBRARY[node.name].arguments[: len(inner)]):
                roles[index] = {"p": "parameter", "m": "matrix"}.get(letter, "term")
            if inner and LIBRARY[node.name].draws and isinstance(inner[0], nodes.Name):
                roles[0] = "stream"
        place = self.line, self.column, self.instruction
        return [Use(part, role, *place, family) for part, role in zip(inner, roles, strict=True)]


def uses_of(instruction: Instruction) -> Iterator[Use]:
    for operand in instruction.verb.operands:
        if (node := instruction.get(operand.name)) and operand.role is not Role.RAW:
            field, role = instruction.fields[operand.name], operand.entity or operand.role.value
            if role == "group" and "number" in instruction:
                role = "numeric_group"
            family = instruction.cell_types.get(operand.name, "")
            yield from Use(node, role, field.line, field.column, instruction, family).walk()
    for point, fields in zip(instruction.points, instruction.source.points, strict=False):
        for node, field, role in zip(point, fields, ("term", "value"), strict=False):
            yield from Use(node, role, field.line, field.column, instruction).walk()
    if hasattr(instruction.details, "uses"):
        yield from instruction.details.uses(instruction)


class ReferenceChecker:
    def __init__(self, program: Program, problems: Problems) -> None:
        self.program = program
        self.problems = problems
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
            return f"a string cannot name a {use.role}; write a name without quotes, or a number"
        if (key := program.key(node)) is None:
            return ""
        if isinstance(key, int) and key < 1:
            return f"there is no {use.role} {key}; numbers start at 1"
        unlimited = use.role == "storage" and not program.dialect.needs_storage_definition
        if use.role in NEED_DEFINITION and not unlimited and not program.defining(use.role, key):
            hint = _suggest(str(key), program.definitions[use.role])
            return f"{use.role} {key} is not defined by any {use.role.upper()}{hint or '; add one'}"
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
        undefined = f"{name} has no value: no EQU defines it"
        tolerates = program.dialect.tolerates_undefined
        if name in program.undefined_times and (tolerates or use.role == "value"):
            meant = program.undefined_times[name]
            return self._undefined(use, undefined, f"; did you mean {meant}?" if meant else "")
        if not tolerates:
            is_stored = use.role == "value" and use.instruction.name != "TEST"
            if is_stored and program.dialect.stores_any_name:
                return ""
            return undefined + _suggest(name, program.definitions["name"])
        fate = "gives it a number from 10000"
        if not self._numbered(use):
            fate = "stops if it gets here"
            program.valueless.add(name)
        if use.role != "value":
            hint = _suggest(name, program.definitions["name"])
            message = f"no EQU defines {name}, so GPSS World {fate}{hint}"
            self.problems.note(use.line, message, use.column)
        return ""

    def _numbered(self, use: Use) -> bool:
        """World accepts any name as a whole operand, and a variable's name as a stream."""
        is_variable = self.program.key(use.node) in self.program.definitions["variable"]
        is_whole = use.role in ("number", "value") or (use.role == "stream" and is_variable)
        return self.program.dialect.tolerates_undefined and is_whole

    def _shape(self, use: Use) -> str:
        match use.node:
            case nodes.Sna(family, _, subscripts, entity=entity):
                if subscripts and entity != "matrix":
                    return f"{family} takes no subscripts"
                may_be_whole = use.instruction.verb.initializes or use.instruction.verb.clears
                if entity == "matrix" and not (subscripts or may_be_whole):
                    return f"{family} needs a row and a column in parentheses"
            case nodes.Call(name, arguments):
                return self._call(use, name, arguments)
            case nodes.Ampervariable(name, index):
                if not (declared := self.program.definitions["ampervariable"].get(name)):
                    hint = _suggest(name, self.program.definitions["ampervariable"])
                    return f"{name} is not declared{hint or ' by any INTEGER, REAL, CHAR or VCHAR'}"
                if ("size" in declared[0]) != (index is not None):
                    return f"{name} {'takes no' if index else 'needs a'} subscript"
            case nodes.Relative() if not use.instruction.number:
                advice = "in a command, give a label or a number"
                return f"only a block can use a relative address; {advice}"
        return ""

    def _call(self, use: Use, name: str, arguments: Sequence[Expression]) -> str:
        procedures, given = self.program.definitions["procedure"], len(arguments)
        if name == "DOCOMMAND":
            return "DoCommand takes one string, and must be a statement of its own in a procedure"
        if name in procedures:
            if procedures[name][-1].details is None:
                return ""
            wanted, open_ended = len(procedures[name][-1].details.parameters), False
        elif name in LIBRARY:
            is_system = LIBRARY[name].family in ("data stream", "experiment", "query")
            if is_system and not self.program.dialect.has_system_procedures:
                return f"{name} is not part of {self.program.dialect.title}; try --dialect world"
            letters = LIBRARY[name].arguments
            wanted, open_ended = len(letters.rstrip("*")), letters.endswith("*")
        else:
            hint = nearest(name, [*procedures, *LIBRARY])
            return self._undefined(use, f"there is no procedure {name}", hint)
        if given < wanted or (given > wanted and not open_ended):
            return f"{name} takes {wanted} argument{'s' * (wanted != 1)}, not {given}"
        draws = name not in procedures and LIBRARY[name].draws
        if draws and isinstance(stream := arguments[0], nodes.Number) and stream.value < 1:
            return f"there is no random stream {stream.value:g}; numbers start at 1"
        return ""


def _suggest(name: str, candidates: Collection[object]) -> str:
    if len(candidates) < 2000:
        for candidate in map(str, candidates):
            if latin(candidate) == latin(name):
                return f"; {candidate} looks the same, but one has Cyrillic letters"
    return nearest(name, candidates)
