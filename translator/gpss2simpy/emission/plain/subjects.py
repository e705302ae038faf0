"""Which entity an operand means, as far as the deck tells for every value of its parameters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from ...checking.program import Instruction, Key, Program
from ...checking.references import uses_of
from ...checking.varying import calls_out, parts
from ...flow.unset import read_before_set
from ...language.snas import CLASSES, STATES
from ...language.verbs import ENTITY_KINDS
from ...syntax import nodes
from ...syntax.nodes import Expression

_Held = TypeVar("_Held")
_NUMBERED = {*ENTITY_KINDS, "parameter"}
_PASSING_NUMBERS = ("ASSIGN", "TEST", "SELECT", "COUNT", "FUNCTION")


class Subject(NamedTuple):
    kind: str
    key: Key | Expression | None
    """An expression if a run or a parameter decides it, and None for any of its kind."""
    among: frozenset[str] = frozenset()
    """The names from which a run chooses it, if those are known."""

    @property
    def is_computed(self) -> bool:
        return not isinstance(self.key, str | int)

    def may_be(self, other: Subject) -> bool:
        for one, named in ((self, other), (other, self)):
            if one.among and isinstance(named.key, str) and named.key not in one.among:
                return False
        return self.kind == other.kind and (self == other or self.is_computed or other.is_computed)


class BySubject(Generic[_Held]):
    """Values that are filed under subjects, and found under every subject that may be the same."""

    def __init__(self) -> None:
        self._fixed: dict[Subject, set[_Held]] = {}
        self._computed: dict[Subject, set[_Held]] = {}

    def add(self, subject: Subject, value: _Held) -> None:
        filed = self._computed if subject.is_computed else self._fixed
        filed.setdefault(subject, set()).add(value)

    def under(self, subject: Subject) -> set[_Held]:
        others = [*self._computed.items(), *(self._fixed.items() if subject.is_computed else ())]
        found = (values for other, values in others if subject.may_be(other))
        return set(self._fixed.get(subject, ())).union(*found)


class Subjects:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.numberings = _numberings(program)
        """The EQU names that only number an entity, and so are no parameters of the model."""
        self.setters: dict[Key | None, list[Instruction]] = {}
        """By parameter, the blocks that may set it. Empty where one does so without naming it."""
        if not any(block.name in ("INDEX", "BLET", "BGETLIST") for block in program.blocks):
            for use in (use for block in program.blocks for use in uses_of(block)):
                operands = use.instruction.operands.values()
                if use.role == "parameter" and any(use.node is node for node in operands):
                    self.setters.setdefault(self.key(use.node), []).append(use.instruction)
        self.unset = read_before_set(program)
        """By GENERATE, the parameters that recorded arrivals can bring, with any value."""
        for generate, uses in self.unset.items():
            keys = {self.key(use.node) for use in uses}
            for key in self.setters.keys() if None in keys else self.setters.keys() & keys:
                self.setters[key].append(generate)
        users = [block for block in program.blocks if "storage" in block]
        several = [self.of(b) for b in users if b.get("units") not in (None, nodes.Number(1))]
        computed = [each for block in users if (each := self.of(block)).is_computed]
        every = [each._replace(among=frozenset()) for each in computed[:1]]
        self.pools = list(dict.fromkeys(every if several and computed else several))
        """The storages of which several units are taken at once. A computed one stands for all."""
        self._pools = BySubject[Subject]()
        for pool in self.pools:
            self._pools.add(pool, pool)

    def key(self, node: Expression) -> Key | None:
        """An EQU name stands for its number; None if a run or a parameter decides that."""
        key = self._program.key(node)
        if isinstance(key, str) and self._program.is_user_variable(key):
            return self.numberings.get(key)
        return key

    def subject(self, kind: str, node: Expression) -> Subject:
        key = self.key(node)
        return Subject(kind, node, self._names_in(node)) if key is None else Subject(kind, key)

    def _names_in(self, node: Expression) -> frozenset[str]:
        """All that a parameter can hold, if ASSIGNs give it nothing but the names of entities."""
        program = self._program
        if not (parameter := selector(node)) or program.cards:
            return frozenset()
        setters = self.setters.get(self.key(parameter), [])
        names = {
            value.name if isinstance(value := block.get("value"), nodes.Name) else ""
            for block in setters
        }
        is_plain = all(map(is_plain_assign, setters))
        are_entities = all(name and not program.is_user_variable(name) for name in names)
        is_sure = is_plain and are_entities and names.isdisjoint(program.labels)
        is_sure &= None not in self.setters and not program.dialect.numbers_names_by_kind
        return frozenset(names if is_sure else ())

    def of(self, block: Instruction) -> Subject:
        """The subject of a block's first operand."""
        operand = block.verb.operands[0]
        is_numeric = operand.entity == "group" and "number" in block
        return self.subject("numeric_group" if is_numeric else operand.entity, block[operand.name])

    def is_pool(self, storage: Subject) -> bool:
        return bool(self._pools.under(storage))

    def is_pool_key(self, kind: str, key: Key) -> bool:
        node = nodes.Name(key) if isinstance(key, str) else nodes.Number(key)
        return kind == "storage" and self.is_pool(self.subject(kind, node))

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
                    found.append(self.subject(node.entity, node.of))
        return found


def is_plain_assign(block: Instruction) -> bool:
    """Whether it is an ASSIGN that stores its value operand as it is."""
    return block.name == "ASSIGN" and not block.sign and "function" not in block


def selector(node: Expression) -> Expression | None:
    """The parameter's name or number, if this is the SNA P."""
    return node.of if isinstance(node, nodes.Sna) and node.family == "P" else None


def _numberings(program: Program) -> dict[str, int]:
    numbering: set[str] = set()
    counting: set[str] = set()
    for instruction in program.instructions():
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
