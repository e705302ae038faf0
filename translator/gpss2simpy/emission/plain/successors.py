"""The blocks to which each block can lead."""

from __future__ import annotations

from functools import cached_property

from ...checking.program import Instruction, Program
from ...checking.successors import input_exits, transfer_index
from ...flow.targets import Targets, span_of
from ...syntax import nodes
from ...syntax.nodes import Expression
from .subjects import Subjects

NOWHERE = 0


class Successors:
    def __init__(self, program: Program, subjects: Subjects) -> None:
        self._program, self._subjects = program, subjects
        self._unlinks = [block for block in program.blocks if block.name == "UNLINK"]

    @cached_property
    def _targets(self) -> Targets:
        return Targets(self._program)

    def is_open(self, number: int) -> bool:
        block = self._program.block(number)
        return block is not None and not block.verb.creates

    def fixed(self, node: Expression | None, block: Instruction) -> int | None:
        """The block that an operand leads to, by default the next; None if the run computes it."""
        number = self._program.target(node, block)
        is_name = isinstance(node, nodes.Name) and not self._program.is_user_variable(node.name)
        return NOWHERE if number is None and is_name else number

    def to(self, node: Expression | None, block: Instruction) -> list[int]:
        if (number := self.fixed(node, block)) is not None:
            return [number]
        assert node is not None
        return [number for number in self._targets.blocks(node) if self.is_open(number)]

    def is_unbounded(self, node: Expression) -> bool:
        return len(self._targets.blocks(node)) == len(self._program.blocks)

    def is_sure(self, node: Expression) -> bool:
        """Whether each value that it can have is a block to go to."""
        values = self._targets.values(node)
        return values is not None and all(self.is_open(int(value)) for value in values)

    def span(self, block: Instruction) -> list[int]:
        """The ways of a TRANSFER BOTH, ALL or PICK; none unless the deck fixes them."""
        first = self.fixed(block.get("b"), block)
        if block.keyword("mode") == "BOTH":
            last = self.fixed(block.get("c"), block)
            return [] if first is None or last is None else [first, last]
        if first == NOWHERE:
            return [NOWHERE]
        return list(span_of(self._program, block, block.number) or ())

    def from_chain(self, block: Instruction) -> list[int]:
        """Where the UNLINKs send the members of its chain."""
        chain = self._subjects.of(block)
        found = (
            number
            for unlink in self._unlinks
            if chain.may_be(self._subjects.of(unlink))
            for number in self.to(unlink["to"], unlink)
        )
        return list(dict.fromkeys(found))

    def must_tell_way(self, unlink: Instruction) -> bool:
        """Whether a member that it takes cannot know by itself where to go."""
        chain = self._subjects.of(unlink)
        links = (block for block in self._program.blocks if block.name == "LINK")
        return any(
            chain.may_be(self._subjects.of(link)) and len(self.from_chain(link)) > 1
            for link in links
        )

    def asked_by(self, block: Instruction) -> list[Instruction]:
        """The blocks whose conditions a process waits on in this one."""
        if block.verb.has_condition and "exit" not in block:
            return [block]
        if not block.verb.transfers or block.keyword("mode") not in ("BOTH", "ALL"):
            return []
        tried = filter(None, map(self._program.block, self.span(block)))
        return list(filter(may_refuse, tried))

    def of_copies(self, block: Instruction) -> list[int]:
        return self.to(block.get("to"), block) if block.name == "SPLIT" else []

    def own(self, block: Instruction) -> list[int]:
        exits = self.to(block["exit"], block) if "exit" in block else []
        match block.name:
            case "TERMINATE":
                return []
            case "TRANSFER":
                return self._of_transfer(block)
            case "LINK":
                return exits + self.from_chain(block)
            case "LOOP":
                exits = self.to(block.get("to"), block)
            case "BGETLIST":
                exits = [number for label in input_exits(block) for number in self.to(label, block)]
        return [block.number + 1, *exits]

    def _of_transfer(self, block: Instruction) -> list[int]:
        match block.keyword("mode"):
            case "BOTH" | "ALL" | "PICK":
                return self.span(block)
            case "FN" | "P":
                return self.to(transfer_index(block), block)
        is_jump = "mode" not in block or block.keyword("mode") == "SBR"
        return self.to(block.get("b"), block) + ([] if is_jump else self.to(block.get("c"), block))


def may_refuse(block: Instruction) -> bool:
    return block.verb.may_refuse and "exit" not in block


def diversions(block: Instruction) -> dict[str, Expression]:
    """By operand, where a block sends other transactions from wherever they are."""
    names = ("to", "owner_to", "preempted_to", "waiting_to")
    diverts = block.name in ("PREEMPT", "FUNAVAIL", "DISPLACE")
    return {name: block[name] for name in names if diverts and name in block}
