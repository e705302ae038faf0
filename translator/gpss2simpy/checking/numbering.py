"""The numbers and types that GPSS/H gives a deck's names before the run."""

from __future__ import annotations

from collections import defaultdict
from itertools import count

from ..language.snas import CLASSES
from ..language.verbs import NEED_DEFINITION
from ..problems import Problems
from ..syntax import nodes
from .cells import CELL_KINDS
from .program import Instruction, Key, Program
from .references import Use, uses_of

CELLS = (*CELL_KINDS, "matrix")


def type_letter(family: str) -> str:
    """F, H, B or L for a family such as XH; nothing where it is left open, as in P1."""
    letter = family[1:2].replace("X", "F") if family != "MP" else ""
    return letter or ("F" if family == "X" else "")


class Numbering:
    """Each class, and each type of cell, is numbered in order of first appearance."""

    def __init__(
        self, program: Program, instructions: list[Instruction], problems: Problems
    ) -> None:
        self.program = program
        self.types: dict[tuple[str, Key | None], dict[str, None]] = defaultdict(dict)
        """By kind and key, the types with which a cell is named. The key None is a computed one."""
        self._untyped: list[tuple[Key, Use]] = []
        self._seen: dict[tuple[str, str], dict[Key, None]] = defaultdict(dict)
        self.numbers: dict[tuple[str, str, Key], int] = {}
        """The number of each entity or cell, by kind, type and key."""
        declared = {letter for i in instructions for letter in i.declared_types}
        self.usual_parameter_type = declared.pop() if len(declared) == 1 else "H"
        references = [reference for i in instructions for reference in self._references(i)]
        for kind, key, letter in references:
            if letter:
                self.types[kind, key][letter] = None
        for kind, key, letter in references:
            if key is not None:
                self._seen[kind, letter or self.type_of(kind, key)][key] = None
        self.parameters_are_computed = ("parameter", None) in (each[:2] for each in references)
        named_types = {letter for kind, letter in self._seen if kind == "parameter"}
        self.parameter_types = named_types | set(self.types["parameter", None])
        self._assign()
        for key, use in self._untyped:
            if len(types := self.types["parameter", key]) > 1:
                choices = " or ".join(f"P{letter}" for letter in types)
                message = f"parameter {key} has several types; say {choices}"
                problems.error(use.line, message, use.column)

    def _references(self, instruction: Instruction) -> list[tuple[str, Key | None, str]]:
        """Kind, key and type of all that it names."""
        found: list[tuple[str, Key | None, str]] = []
        kind = instruction.verb.defines
        if kind in NEED_DEFINITION:
            found.append((kind, instruction.key, type_letter(instruction.cell_types.get(kind, ""))))
        if family := instruction.keyword("class"):
            searched = CLASSES[family].entity
            found.append((searched, None, type_letter(family) if searched in CELLS else ""))
        for use in uses_of(instruction):
            if not use.names_entity or use.role == "stream":
                continue
            key, letter = self.program.key(use.node), ""
            if use.role in CELL_KINDS:
                letter = type_letter(use.family or ("X" if use.role == "savevalue" else ""))
            if use.role == "parameter" and not letter and key is not None:
                self._untyped.append((key, use))
            found.append((use.role, key, letter))
        return found

    def type_of(self, kind: str, key: Key | None, family: str = "") -> str:
        """The type that a reference means."""
        if kind not in CELLS:
            return ""
        known = iter(self.types.get((kind, key), ()))
        if kind == "matrix" and key is not None:
            return next(known, "F")
        usual = next(known, self.usual_parameter_type) if kind == "parameter" else "F"
        return type_letter(family) or usual

    def _assign(self) -> None:
        program = self.program
        fixed: dict[tuple[str, Key], int] = {
            (kind, name): number
            for name, commands in program.definitions["numbering"].items()
            for command in commands
            for kind, number in command.details.items()
        }
        for (kind, letter), keys in self._seen.items():
            given: dict[Key, int] = {}
            for key in keys:
                value = key if isinstance(key, int) else program.constant(nodes.Name(key))
                if kind == "matrix" and str(key)[:2] == f"M{letter}" and str(key)[2:].isdigit():
                    value = int(str(key)[2:])
                if (value := fixed.get((kind, key), value)) is not None:
                    given[key] = int(value)
            taken = set(given.values())
            free = (number for number in count(1) if number not in taken)
            self.numbers |= {(kind, letter, key): given.get(key) or next(free) for key in keys}
        self.by_name: dict[Key, int] = {name: number for (_, name), number in fixed.items()}
        """What a bare name stands for."""
        for (_, _, key), number in self.numbers.items():
            self.by_name.setdefault(key, number)
