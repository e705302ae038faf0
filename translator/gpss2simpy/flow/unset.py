"""The parameters that a GENERATE's transactions may read before they set them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from ..checking.cells import identity, writes
from ..checking.program import Instruction, Key, Program
from ..checking.references import Use, uses_of
from ..checking.successors import falls_through, input_exits, transfer_index
from ..checking.varying import calls_out
from ..language.verbs import Role
from ..syntax import nodes
from .targets import Targets

Cell: TypeAlias = tuple[str, Key | None]
"""A parameter's type in GPSS/H, and its key, which is None if the run computes it."""
_READING_OTHERS = {"UNLINK": "LINK", **dict.fromkeys(("ALTER", "SCAN", "REMOVE"), "JOIN")}
"""The blocks that read other transactions, and the block by which those come within reach."""
_DIVERTING = ("PREEMPT", "FUNAVAIL", "DISPLACE")
_UPDATING = ("LOOP", "INDEX")


def read_before_set(program: Program) -> dict[Instruction, list[Use]]:
    """By GENERATE, one use of each parameter that may be read before it is set, if any."""
    return _Liveness(program).at_sources()


def is_ever_set(program: Program, use: Use) -> bool:
    """Whether any statement may store in this parameter."""
    everything = program.all_instructions()
    stored = (node for each in everything for kind, node, _ in writes(each) if kind == "parameter")
    return any(identity(node, program) in (None, identity(use.node, program)) for node in stored)


class _Liveness:
    def __init__(self, program: Program) -> None:
        self._program, self._targets = program, Targets(program)
        self._uses: dict[Cell, Use] = {}
        self._named: dict[str, list[Instruction]] = defaultdict(list)
        for block in program.blocks:
            self._named[block.name].append(block)

    def at_sources(self) -> dict[Instruction, list[Use]]:
        blocks = self._program.blocks
        live = {block.number: self._reads(block) for block in blocks}
        for reader, entrance in _READING_OTHERS.items():
            read = set[Cell]().union(*(live[block.number] for block in self._named[reader]))
            for block in self._named[entrance]:
                live[block.number] |= read
        if not any(live.values()):
            return {}
        entrances = defaultdict(list)
        for block in blocks:
            for number, through in self._ways(block):
                entrances[number].append((block.number, self._sets(through)))
        pending = [number for number, cells in live.items() if cells]
        while pending:
            number = pending.pop()
            for before, stored in () if blocks[number - 1].verb.creates else entrances[number]:
                if new := live[number] - stored - live[before]:
                    live[before] |= new
                    pending.append(before)
        return {
            block: [use for cell, use in self._uses.items() if cell in live[block.number]]
            for block in blocks
            if block.verb.creates and live[block.number]
        }

    def _cell(self, node: nodes.Expression, family: str) -> Cell:
        key, numbering = identity(node, self._program), self._program.numbering
        if numbering is None:
            return "", key
        letter = numbering.type_of("parameter", key, family or "P")  # type: ignore[attr-defined]
        return letter, numbering.numbers.get(("parameter", letter, key), key)  # type: ignore[attr-defined]

    def _stored(self, block: Instruction) -> list[nodes.Expression]:
        """The operands that name a parameter only to replace its value.

        A SPLIT's is among them: the deck numbers its copies with it.
        """
        if block.sign or block.name in _UPDATING:
            return []
        return [node for kind, node, _ in writes(block) if kind == "parameter"]

    def _sets(self, block: Instruction) -> set[Cell]:
        if block.name == "INDEX":
            return {self._cell(nodes.Number(1), block.cell_types.get("parameter", ""))}
        stored = self._stored(block)
        uses = (use for use in uses_of(block) if any(use.node is node for node in stored))
        cells = {self._cell(use.node, use.family) for use in uses if use.role == "parameter"}
        return {cell for cell in cells if cell[1] is not None}

    def _reads(self, block: Instruction) -> set[Cell]:
        """The parameters that a block reads, also through formulas, tables and procedures."""
        program, found = self._program, set[Cell]()
        pending, seen = [block], {block}
        if calls_out(program, block.expressions()):
            pending += program.candidates("procedure", None)
        while pending:
            stored = self._stored(instruction := pending.pop())
            for use in uses_of(instruction):
                if use.role == "parameter" and not any(use.node is node for node in stored):
                    found.add(cell := self._cell(use.node, use.family))
                    self._uses.setdefault(cell, use)
                new = [each for each in self._definitions(use) if each not in seen]
                seen.update(new)
                pending += new
        return found

    def _definitions(self, use: Use) -> Iterable[Instruction]:
        program, kind = self._program, use.role
        is_tabulated = kind == "table" and use.instruction.name == "TABULATE"
        if kind not in ("function", "variable") and not is_tabulated:
            return ()
        return program.candidates(kind, program.key(use.node))

    def _ways(self, block: Instruction) -> Iterator[tuple[int, Instruction]]:
        """Where a transaction can go from it, and the block whose parameter it gets on the way."""
        is_linked = block.name == "LINK"
        if falls_through(block) and not is_linked:
            yield block.number + 1, block
        if block.name not in (*_DIVERTING, "UNLINK"):
            yield from ((number, block) for number in self._jumps(block))
        elif "exit" in block:
            yield from ((number, block) for number in self._to(block["exit"], block))
        senders = self._named["DISPLACE"] if block.verb.waits else []
        if block.name in ("SEIZE", "PREEMPT"):
            others = (*self._named["PREEMPT"], *self._named["FUNAVAIL"])
            senders = [*senders, *self._at_same("facility", block, others)]
        elif is_linked:
            senders = [*senders, *self._at_same("chain", block, self._named["UNLINK"])]
        for sender in senders:
            yield from ((number, sender) for number in self._jumps(sender, but="exit"))

    def _at_same(
        self, operand: str, block: Instruction, others: Iterable[Instruction]
    ) -> list[Instruction]:
        key = identity(block[operand], self._program)
        return [
            other
            for other in others
            if key is None or identity(other[operand], self._program) in (key, None)
        ]

    def _jumps(self, block: Instruction, but: str = "") -> list[int]:
        operands = (each.name for each in block.verb.operands if each.role is Role.BLOCK)
        ways = [block[name] for name in operands if name in block and name != but]
        found = [number for way in ways + input_exits(block) for number in self._to(way, block)]
        mode = block.keyword("mode") if block.verb.transfers else ""
        if mode in ("ALL", "PICK") and found:
            return [*range(min(found), max(found) + 1)]
        if mode in ("FN", "P"):
            return self._targets.blocks(transfer_index(block))
        return found

    def _to(self, node: nodes.Expression, block: Instruction) -> list[int]:
        number = self._program.target(node, block)
        return self._targets.blocks(node) if number is None else [number]
