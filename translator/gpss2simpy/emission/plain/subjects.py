"""Which entity an operand means, as far as the deck alone tells."""

from __future__ import annotations

from typing import NamedTuple

from ...checking.program import Instruction, Key, Program
from ...syntax import nodes
from ...syntax.nodes import Expression


class Subject(NamedTuple):
    kind: str
    key: Key | Expression
    """An expression if the run computes it."""

    @property
    def is_computed(self) -> bool:
        return not isinstance(self.key, str | int)

    def may_be(self, other: Subject) -> bool:
        return self.kind == other.kind and (self == other or self.is_computed or other.is_computed)


def settled_key(program: Program, node: Expression) -> Key | None:
    """An EQU name stands for its number."""
    key = program.key(node)
    if isinstance(key, str) and program.is_user_variable(key):
        number = program.constant(node)
        return None if number is None else int(number)
    return key


def subject(program: Program, kind: str, node: Expression) -> Subject:
    key = settled_key(program, node)
    return Subject(kind, node if key is None else key)


def subject_of(program: Program, block: Instruction) -> Subject:
    """That of its first operand."""
    operand = block.verb.operands[0]
    return subject(program, operand.entity, block[operand.name])


def pools(program: Program) -> list[Subject]:
    """The storages of which several units are taken at once. A computed one stands for all."""
    users = [block for block in program.blocks if "storage" in block]
    found = [
        subject_of(program, block)
        for block in users
        if block.get("units") not in (None, nodes.Number(1))
    ]
    computed = [each for block in users if (each := subject_of(program, block)).is_computed]
    return list(dict.fromkeys(computed[:1] if found and computed else found))
