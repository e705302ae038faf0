"""Blocks that are typed as commands, in DoCommand or `--command`, and act at once."""

from __future__ import annotations

from ..language.verbs import VERBS
from ..problems import Mistake
from ..syntax import nodes
from ..syntax.nodes import Expression
from .program import Instruction


def as_command(block: Instruction) -> Instruction:
    """The INITIAL that does what the block would."""
    target: Expression
    value: Expression
    if block.name == "LOGIC":
        target = nodes.Sna("LS", block["switch"])
        states: dict[str, Expression] = {
            "S": nodes.Number(1),
            "R": nodes.Number(0),
            "I": nodes.Unary("~", target),
        }
        value = states[block.source.operator]
    elif block.name == "SAVEVALUE":
        target, value = nodes.Sna("X", block["savevalue"]), block["value"]
    elif block.name == "MSAVEVALUE":
        target = nodes.Sna("MX", block["matrix"], (block["row"], block["column"]))
        value = block["value"]
    else:
        raise Mistake("of the blocks, only SAVEVALUE, MSAVEVALUE and LOGIC can be commands")
    if block.sign:
        value = nodes.Binary(block.sign, target, value)
    field = next(iter(block.fields.values()))
    operands = {"target": target, "value": value}
    return Instruction(block.source, VERBS["INITIAL"], operands, dict.fromkeys(operands, field))
