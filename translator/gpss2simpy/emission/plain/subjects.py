"""Which entity an operand means, as far as the deck tells for every value of its parameters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ...checking.program import Instruction, Key, Program
from ...checking.references import uses_of
from ...checking.varying import calls_out, parts
from ...language.snas import CLASSES, STATES
from ...language.verbs import ENTITY_KINDS
from ...syntax import nodes
from ...syntax.nodes import Expression

_NUMBERED = {*ENTITY_KINDS, "parameter"}
_PASSING_NUMBERS = ("ASSIGN", "TEST", "SELECT", "COUNT", "FUNCTION")


class Subject(NamedTuple):
    kind: str
    key: Key | Expression | None
    """An expression if a run or a parameter decides it, and None for any of its kind."""

    @property
    def is_computed(self) -> bool:
        return not isinstance(self.key, str | int)

    def may_be(self, other: Subject) -> bool:
        return self.kind == other.kind and (self == other or self.is_computed or other.is_computed)


class Subjects:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.numberings = _numberings(program)
        """The EQU names that only number an entity, and so are no parameters of the model."""
        users = [block for block in program.blocks if "storage" in block]
        several = [self.of(b) for b in users if b.get("units") not in (None, nodes.Number(1))]
        computed = [each for block in users if (each := self.of(block)).is_computed]
        self.pools = list(dict.fromkeys(computed[:1] if several and computed else several))
        """The storages of which several units are taken at once. A computed one stands for all."""

    def key(self, node: Expression) -> Key | None:
        """An EQU name stands for its number; None if a run or a parameter decides that."""
        key = self._program.key(node)
        if isinstance(key, str) and self._program.is_user_variable(key):
            return self.numberings.get(key)
        return key

    def subject(self, kind: str, node: Expression) -> Subject:
        key = self.key(node)
        return Subject(kind, node if key is None else key)

    def of(self, block: Instruction) -> Subject:
        """That of a block's first operand."""
        operand = block.verb.operands[0]
        is_numeric = operand.entity == "group" and "number" in block
        return self.subject("numeric_group" if is_numeric else operand.entity, block[operand.name])

    def is_pool(self, storage: Subject) -> bool:
        return any(storage.may_be(pool) for pool in self.pools)

    def read_by(self, blocks: Iterable[Instruction]) -> list[Subject] | None:
        """What decides whether these blocks admit a process. None if a procedure may read anything."""
        found = []
        for block in blocks:
            if calls_out(self._program, block.expressions()):
                return None
            if block.verb.names_entity:
                found.append(self.of(block))
            if block.name == "GATE":
                family = STATES.get(block.source.operator, ("MB",))[0]
                found.append(self.subject(CLASSES[family].entity, block["subject"]))
            for node in parts(self._program, block.expressions()):
                if isinstance(node, nodes.Sna) and node.of is not None:
                    found.append(self.subject(CLASSES[node.family].entity, node.of))
        return found


def _numberings(program: Program) -> dict[str, int]:
    numbering: set[str] = set()
    counting: set[str] = set()
    for instruction in (*program.blocks, *program.commands):
        if instruction.verb.defines in ENTITY_KINDS:
            numbering.add(instruction.source.label)
        for use in uses_of(instruction):
            if not isinstance(use.node, nodes.Name):
                continue
            if use.role in _NUMBERED:
                numbering.add(use.node.name)
            elif use.role == "term" or instruction.name not in _PASSING_NUMBERS:
                counting.add(use.node.name)
    literals = {
        str(name): int(formula.value)
        for name, (first, *_) in program.definitions["name"].items()
        if isinstance(formula := first.get("formula"), nodes.Number)
    }
    names = numbering - counting - program.changing.keys()
    return {name: number for name, number in literals.items() if name in names}
