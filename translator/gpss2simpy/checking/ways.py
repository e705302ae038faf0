"""Where a transaction can go from a block."""

from __future__ import annotations

from ..language.verbs import Role
from .program import Instruction, Program


def jumps_of(block: Instruction, program: Program) -> list[int | None]:
    """The blocks that its operands lead to; None for one that the run computes."""
    ways = [o.name for o in block.verb.operands if o.role is Role.BLOCK and o.name in block]
    return [program.target(block[way], block) for way in ways]


def falls_through(block: Instruction) -> bool:
    jumps = block.name == "TRANSFER" and "b" in block and ("mode" not in block or "c" in block)
    return bool(block.number) and not jumps and block.name != "TERMINATE"
