"""Where a transaction can go from a block."""

from __future__ import annotations

from collections.abc import Container

from ..language.verbs import Role
from ..syntax.nodes import Binary, Expression, Name, Sna
from .program import Instruction, Program


def input_exits(block: Instruction) -> list[Expression]:
    """The labels in the options END and ERR of a BGETLIST."""
    options = block.details.options if block.verb.has_io_list else {}
    return [Name(options[option]) for option in ("END", "ERR") if option in options]


def jumps_of(block: Instruction, program: Program) -> list[int | None]:
    """The blocks that its operands lead to; None for one that the run computes."""
    ways = [block[o.name] for o in block.verb.operands if o.role is Role.BLOCK and o.name in block]
    return [program.target(way, block) for way in ways + input_exits(block)]


def transfer_index(block: Instruction) -> Expression:
    """The block number that a TRANSFER FN or P computes."""
    if "function" in block:
        node = Sna("FN", block["function"])
    else:
        node = Sna(block.cell_types.get("parameter", "P"), block["parameter"])
    return Binary("+", node, block["offset"]) if "offset" in block else node


def asked_blocks(program: Program) -> Container[int]:
    """The blocks whose condition a TRANSFER BOTH or ALL may evaluate."""
    asked: set[int] = set()
    for block in program.all_blocks():
        if block.verb.transfers and (mode := block.keyword("mode")) in ("BOTH", "ALL"):
            first, last = (program.target(block.get(way), block) for way in "bc")
            if first is None or last is None:
                return range(len(program.blocks) + 1)
            asked.update((first, last) if mode == "BOTH" else (first, *range(first, last + 1)))
    return asked


def falls_through(block: Instruction) -> bool:
    jumps = block.verb.transfers and "b" in block and ("mode" not in block or "c" in block)
    return bool(block.number) and not jumps and not block.verb.ends
