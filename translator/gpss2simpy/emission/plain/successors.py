"""The blocks to which each block can lead."""

from __future__ import annotations

from functools import cached_property

from ...checking.program import Instruction, Program
from ...flow.targets import Targets
from ...syntax import nodes
from ...syntax.nodes import Expression
from .subjects import subject_of

NOWHERE = 0


class Ways:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._unlinks = [block for block in program.blocks if block.name == "UNLINK"]

    @cached_property
    def _targets(self) -> Targets:
        return Targets(self._program)

    def is_open(self, number: int) -> bool:
        block = self._program.block(number)
        return block is not None and not block.verb.creates

    def fixed(self, node: Expression | None, block: Instruction) -> int | None:
        """None if the run computes it. One that is left out is the next block."""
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

    def span(self, block: Instruction) -> list[int] | None:
        """The ways of a TRANSFER BOTH, ALL or PICK, if the deck fixes them."""
        first = self.fixed(block.get("b"), block)
        is_both = block.keyword("mode") == "BOTH"
        last = self.fixed(block.get("c"), block) if "c" in block or is_both else first
        step = block.get("step") or nodes.Number(1)
        if first is None or last is None or not isinstance(step, nodes.Number):
            return None
        return [first, last] if is_both else list(range(first, last + 1, int(step.value)))

    def index(self, block: Instruction) -> Expression:
        """What a TRANSFER FN or P computes."""
        if "function" in block:
            node = nodes.Sna("FN", block["function"])
        else:
            node = nodes.Sna(block.cell_types.get("parameter", "P"), block["parameter"])
        return nodes.Binary("+", node, block["offset"]) if "offset" in block else node

    def from_chain(self, block: Instruction) -> list[int]:
        """Where the UNLINKs send the members of its chain."""
        chain = subject_of(self._program, block)
        found = (
            number
            for unlink in self._unlinks
            if chain.may_be(subject_of(self._program, unlink))
            for number in self.to(unlink["to"], unlink)
        )
        return list(dict.fromkeys(found))

    def must_tell_way(self, unlink: Instruction) -> bool:
        """Whether a member that it takes cannot know by itself where to go."""
        chain = subject_of(self._program, unlink)
        links = (block for block in self._program.blocks if block.name == "LINK")
        return any(
            chain.may_be(subject_of(self._program, link)) and len(self.from_chain(link)) > 1
            for link in links
        )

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
        return [block.number + 1, *exits]

    def _of_transfer(self, block: Instruction) -> list[int]:
        match block.keyword("mode"):
            case "BOTH" | "ALL" | "PICK":
                return self.span(block) or []
            case "FN" | "P":
                return self.to(self.index(block), block)
        is_jump = "mode" not in block or block.keyword("mode") == "SBR"
        return self.to(block.get("b"), block) + ([] if is_jump else self.to(block.get("c"), block))
