"""What is known of a transaction at each block: its priority, and what it holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...checking.program import Instruction, Program
from ...language.snas import CLASSES
from ...language.verbs import Role
from ...syntax import nodes
from ...syntax.nodes import Expression
from .subjects import Subject, settled_key, subject_of
from .successors import Ways

TAKING = ("SEIZE", "PREEMPT", "ENTER")
GIVING = ("RELEASE", "RETURN", "LEAVE")
_DISPLACING = ("PREEMPT", "FUNAVAIL")


@dataclass(frozen=True)
class State:
    priority: float | None
    """None if it can have several."""
    held: frozenset[Subject] = frozenset()
    """On every way here."""
    owned: frozenset[tuple[Subject, bool]] = frozenset()
    """On some way here, each facility with whether it was preempted."""

    def met(self, other: State) -> State:
        priority = self.priority if self.priority == other.priority else None
        return State(priority, self.held & other.held, self.owned | other.owned)

    def without(self, resource: Subject) -> State:
        owned = frozenset(entry for entry in self.owned if entry[0] != resource)
        return State(self.priority, self.held - {resource}, owned)


class Holdings:
    def __init__(self, program: Program, ways: Ways) -> None:
        self._program, self._ways = program, ways
        self._displacers = [
            block
            for block in program.blocks
            if block.name in _DISPLACING and block.keyword("owner") != "CO"
        ]
        self.states: dict[int, State] = {}
        """On entering each block that can be reached."""
        self.entrances: dict[int, set[int]] = defaultdict(set)
        for _ in range(2 if self._displacers else 1):  # the second knows their priorities
            self.states = self._settle()
        self.has_priorities = {s.priority for s in self.states.values()} not in ({0}, set())
        self._left_for_others = {
            resource
            for block in program.blocks
            if "storage" in block and block.name in GIVING and block.number in self.states
            if (resource := subject_of(program, block)) not in self.states[block.number].held
        }

    def is_paired(self, block: Instruction) -> bool:
        """Whether it gives back a request that is at hand, and that no other can have taken."""
        resource = subject_of(self._program, block)
        is_shared = any(resource.may_be(other) for other in self._left_for_others)
        return resource in self.states[block.number].held and not is_shared

    def may_have_woken(self, block: Instruction) -> bool:
        """Whether it may have handed something over since its last delay."""
        seen, pending = set(), list(self.entrances[block.number])
        while pending:
            before = self._program.blocks[pending.pop() - 1]
            if before.name in (*GIVING, "UNLINK"):
                return True
            if before.number not in seen and not before.verb.delays:
                seen.add(before.number)
                pending += self.entrances[before.number]
        return False

    def threats(self, state: State) -> list[Instruction]:
        """The blocks that may displace it."""
        return [
            block
            for block in self._displacers
            for facility, by_preempt in state.owned
            if facility.may_be(subject_of(self._program, block))
            and self._can_displace(block, state, by_preempt)
        ]

    def _can_displace(self, block: Instruction, victim: State, by_preempt: bool) -> bool:
        if block.name != "PREEMPT":
            return True
        if "mode" not in block:
            return self._program.dialect.pends_behind_victims or not by_preempt
        own = self.states.get(block.number, State(None)).priority
        return own is None or victim.priority is None or own > victim.priority

    def _settle(self) -> dict[int, State]:
        states = {
            block.number: State(self._priority(block.get("priority")))
            for block in self._program.blocks
            if block.verb.creates
        }
        self.entrances.clear()
        pending = list(states)
        while pending:
            block = self._program.blocks[pending.pop() - 1]
            for number, state in self._onward(block, states[block.number]):
                if self._ways.is_open(number):
                    self.entrances[number].add(block.number)
                    met = states[number].met(state) if number in states else state
                    if states.get(number) != met:
                        states[number] = met
                        pending.append(number)
        return states

    def _priority(self, node: Expression | None) -> float | None:
        return int(node.value) if isinstance(node, nodes.Number) else None if node else 0

    def _onward(self, block: Instruction, state: State) -> Iterator[tuple[int, State]]:
        after = self._after(block, state)
        yield from ((number, after) for number in self._ways.own(block))
        yield from ((number, State(state.priority)) for number in self._ways.of_copies(block))
        for threat in self.threats(state) if block.name == "ADVANCE" else ():
            if (node := diversion(threat)) is not None:
                is_removed = "remove" in threat
                victim = state.without(subject_of(self._program, threat)) if is_removed else state
                yield from ((number, victim) for number in self._ways.to(node, threat))

    def _after(self, block: Instruction, state: State) -> State:
        if block.name == "PRIORITY":
            return replace(state, priority=self._priority(block["priority"]))
        if block.get("target") == nodes.Sna("PR"):
            return replace(state, priority=None)
        if block.name in GIVING:
            return state.without(subject_of(self._program, block))
        if block.name in TAKING:
            resource = subject_of(self._program, block)
            owned = {(resource, block.name == "PREEMPT")} if "facility" in block else set()
            state = State(state.priority, state.held | {resource}, state.owned | owned)
        held = frozenset(each for each in state.held if self._stays(each, block))
        return replace(state, held=held)

    def _stays(self, resource: Subject, block: Instruction) -> bool:
        """Whether its operand still means the same entity after this block."""
        match resource.key:
            case str() | int():
                return True
            case nodes.Sna(family, of) if of and family != "MP":
                named = (o.name for o in block.verb.operands if o.role is Role.PARAMETER)
                written = {
                    settled_key(self._program, block[name]) for name in named if name in block
                }
                is_parameter = CLASSES[family].entity == "parameter"
                may_write = block.name in ("BLET", "INDEX")
                return is_parameter and not (may_write or settled_key(self._program, of) in written)
        return False


def diversion(displacer: Instruction) -> Expression | None:
    """Where it sends the owner."""
    return displacer.get("to") or displacer.get("owner_to")
