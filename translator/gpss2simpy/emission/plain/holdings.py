"""What is known of a transaction at each block: its priorities, and what it holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

from ...checking.cells import writes
from ...checking.program import Instruction, Program
from ...syntax import nodes
from ...syntax.nodes import Expression
from .subjects import Subject, Subjects
from .successors import Successors, diversions

TAKING = ("SEIZE", "PREEMPT", "ENTER", "QUEUE")
GIVING = ("RELEASE", "RETURN", "LEAVE", "DEPART")
ANY_PRIORITY = frozenset({-inf, inf})


@dataclass(frozen=True)
class State:
    priorities: frozenset[float]
    """The priorities that it may have. One that is not constant counts as both infinities."""
    held: frozenset[Subject] = frozenset()
    """The facilities, storages and queues that it has entered on every way here."""
    owned: frozenset[Subject] = frozenset()
    """The facilities that it has taken on some way here."""
    twice: frozenset[Subject] = frozenset()
    """The storages of `held` that it has entered again, on every way here."""

    @property
    def priority(self) -> int | None:
        """The transaction's priority; None if it can have several."""
        return int(min(self.priorities)) if len(self.priorities) == 1 else None

    def met(self, other: State) -> State:
        priorities = self.priorities | other.priorities
        held, twice = self.held & other.held, self.twice & other.twice
        return State(priorities, held, self.owned | other.owned, twice)


class Holdings:
    def __init__(self, program: Program, subjects: Subjects, successors: Successors) -> None:
        self._program, self._subjects, self._successors = program, subjects, successors
        blocks = program.blocks
        self._displacers = [block for block in blocks if block.name in ("PREEMPT", "FUNAVAIL")]
        self.diverters = [block for block in blocks if diversions(block)]
        alterations = [block for block in blocks if block.name == "ALTER"]
        self._others_set_priority = any(block.keyword("attribute") for block in alterations)
        self._others_set_parameters = any(
            "parameter" in block or block.name == "ALTER"
            for block in (*alterations, *self._displacers, *self.diverters)
        )
        self.entrances: dict[int, set[int]] = defaultdict(set)
        self.states = self._settle()
        """The state on entering each block that can be reached."""
        self.priorities = frozenset().union(*(state.priorities for state in self.states.values()))
        self._left_for_others = {
            resource
            for block in blocks
            if block.name == "LEAVE" and block.number in self.states
            if (resource := subjects.of(block)) not in self.states[block.number].held
        }

    def is_paired(self, block: Instruction) -> bool:
        """Whether it gives back what is at hand, and what no other can have taken."""
        resource = self._subjects.of(block)
        is_shared = any(resource.may_be(other) for other in self._left_for_others)
        return resource in self.states[block.number].held and not is_shared

    def may_be_displaced(self, state: State) -> bool:
        return any(self._owns(state, block) for block in self._displacers)

    def _owns(self, state: State, displacer: Instruction) -> bool:
        return any(self._subjects.of(displacer).may_be(each) for each in state.owned)

    def _settle(self) -> dict[int, State]:
        states = {
            block.number: State(self._priorities(block.get("priority")))
            for block in self._program.blocks
            if block.verb.creates
        }
        pending = list(states)
        while pending:
            block = self._program.blocks[pending.pop() - 1]
            for number, state in self._onward(block, states[block.number]):
                if self._successors.is_open(number):
                    self.entrances[number].add(block.number)
                    met = states[number].met(state) if number in states else state
                    if states.get(number) != met:
                        states[number] = met
                        pending.append(number)
        return states

    def _priorities(self, node: Expression | None) -> frozenset[float]:
        if self._others_set_priority or not isinstance(node, nodes.Number | None):
            return ANY_PRIORITY
        return frozenset({0 if node is None else int(node.value)})

    def _onward(self, block: Instruction, state: State) -> Iterator[tuple[int, State]]:
        successors, after = self._successors, self.after(block, state)
        yield from ((number, after) for number in successors.own(block))
        yield from ((number, State(state.priorities)) for number in successors.of_copies(block))
        victim = replace(state.met(after), held=frozenset(), twice=frozenset())
        for diverter in self.diverters:
            if diverter.name == "DISPLACE" or self._owns(victim, diverter):
                for node in diversions(diverter).values():
                    yield from ((number, victim) for number in successors.to(node, diverter))

    def after(self, block: Instruction, state: State) -> State:
        if block.name == "PRIORITY":
            return replace(state, priorities=self._priorities(block["priority"]))
        if block.get("target") == nodes.Sna("PR"):
            return replace(state, priorities=self._priorities(block["value"]))
        held, owned, twice = state.held, state.owned, state.twice
        if self.is_second(block, state):
            again = {self._subjects.of(block)}
            twice = twice | again if block.name == "ENTER" else twice - again
        elif block.name in GIVING:
            resource = self._subjects.of(block)
            # One that is not at hand under this operand may be any of those that are.
            gone = {resource} if resource in held else {h for h in held if h.may_be(resource)}
            is_sure = resource in held or not resource.is_computed
            held, owned = held - gone, owned - {resource} if is_sure else owned
        elif block.name in TAKING:
            resource = self._subjects.of(block)
            held, owned = held | {resource}, owned | {resource} if "facility" in block else owned
        lost = {each for each in held if not self._stays(each, block)}
        unknown = {Subject(each.kind, None) for each in lost & owned}
        return State(state.priorities, held - lost, owned - lost | unknown, twice & (held - lost))

    def is_second(self, block: Instruction, state: State) -> bool:
        """Whether it takes or gives back a second unit of a storage, within the hold of a first."""
        if block.name not in ("ENTER", "LEAVE"):
            return False
        return self._subjects.of(block) in (state.held if block.name == "ENTER" else state.twice)

    def _stays(self, resource: Subject, block: Instruction) -> bool:
        """Whether its operand still means the same entity after this block."""
        match resource.key:
            case str() | int():
                return True
            case nodes.Name(name):
                return name not in self._program.changing
            case nodes.Sna(family, of, entity="parameter") if of and family != "MP":
                key = self._subjects.key(of)
                cells = (cell for kind, cell, _ in writes(block) if kind == "parameter")
                is_kept = not {key, None} & set(map(self._subjects.key, cells))
                return key is not None and is_kept and not self._others_set_parameters
        return False
