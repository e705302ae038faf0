"""The counters of the blocks whose SNAs N, W or MB a deck reads."""

from __future__ import annotations

from collections.abc import Iterator

from ...checking.program import Instruction, Program
from ...checking.references import uses_of
from ...checking.varying import calls_out, parts
from ...language.snas import STATES
from ...python.code import call
from ...syntax import nodes
from .expressions import PlainExpressions, counted_block
from .holdings import Holdings
from .successors import Successors, may_refuse
from .waking import Waking

_HOLDING = ("GENERATE", "SPLIT", "LINK")


class Counting:
    """A transaction is in a block until the next one admits it, and RESET keeps those who are."""

    def __init__(
        self,
        expressions: PlainExpressions,
        successors: Successors,
        holdings: Holdings,
        waking: Waking,
    ) -> None:
        self._program = program = expressions.program
        self._counters, self._successors = expressions.counters, successors
        self._holdings, self._waking = holdings, waking
        with_residents = set()
        for reader in program.instructions():
            for family, number in _counts_read(program, reader):
                expressions.counter(number)
                with_residents |= {number} if family != "N" else set()
        self._tracked = {
            number
            for number in self._counters.keys() & holdings.states.keys()
            if number in with_residents or self._may_keep(program.blocks[number - 1])
        }
        """The counted blocks in which a transaction can be while others move."""

    def _may_keep(self, block: Instruction) -> bool:
        if block.verb.ends:
            return False
        onward = filter(None, map(self._program.block, self._successors.own(block)))
        return (
            block.verb.waits
            or block.name in _HOLDING
            or bool(self._successors.asked_by(block))
            or self._waking.is_overtaken(block, changes_counts=True)
            or any(map(self.is_admitted_late, (block, *onward)))
        )

    def is_admitted_late(self, block: Instruction) -> bool:
        """Whether a transaction may have to wait before it is in the block."""
        state = self._holdings.states.get(block.number)
        is_put_off = block.name == "ADVANCE" and state and self._holdings.may_be_displaced(state)
        return may_refuse(block) or bool(is_put_off)

    def changed_by(self, block: Instruction) -> set[int]:
        """The blocks whose counts change when a transaction enters this one."""
        own = {block.number} & self._counters.keys()
        return own | self._holdings.entrances[block.number] & self._tracked

    def is_read_by(self, block: Instruction) -> bool:
        """Whether its operands, which GPSS evaluates first, read a count that entering it changes."""
        changed = self.changed_by(block)
        read = {number for _, number in _counts_read(self._program, block)}
        return bool(changed & read or (changed and calls_out(self._program, block.expressions())))

    def entry(self, block: Instruction, once_admitted: bool = False) -> list[str]:
        """The statements that count a transaction into a block."""
        counter = self._counters.get(block.number)
        if block.number in self._tracked:
            return [call("self.count_in", counter, once_admitted=once_admitted)]
        lines = []
        if self._holdings.entrances[block.number] & self._tracked:
            lines.append(call("self.count_in", "None", once_admitted=once_admitted))
        return [*lines, f"{counter}.value += 1"] if counter else lines


def _counts_read(program: Program, reader: Instruction) -> Iterator[tuple[str, int]]:
    """The SNAs of blocks that a statement reads, each with its block."""
    within = reader if reader.number else None
    found = [
        (node.family, node.of)
        for node in parts(program, (use.node for use in uses_of(reader)))
        if isinstance(node, nodes.Sna) and node.of and node.family in ("N", "W", "MB")
    ]
    if reader.name == "GATE" and reader.source.operator not in STATES:
        found.append(("M", reader["subject"]))
    for family, of in found:
        if number := counted_block(program, of, within):
            yield family, number
