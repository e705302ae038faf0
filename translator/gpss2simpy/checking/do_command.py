"""The commands that a procedure issues as strings, through DoCommand.

A generated file holds no parser, so all but the numbers of such a command must be known now.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..problems import Line, Mistake
from ..syntax import nodes, plus
from ..syntax.nodes import Expression
from .program import Instruction

_HOLE = re.compile(r"\(?(FILLED_IN_\d+)\)?")


@dataclass
class Issued:
    """The command of one DoCommand. Its computed parts are names that `holes` explains."""

    command: Instruction
    holes: dict[str, Expression]


def is_hole(node: Expression) -> bool:
    """Whether it is the name that stands for a computed part of a command."""
    return isinstance(node, nodes.Name) and bool(_HOLE.match(node.name))


def is_do_command(call: Expression) -> bool:
    return isinstance(call, nodes.Call) and call.name == "DOCOMMAND" and len(call.arguments) == 1


def parse_do_command(
    call: Expression,
    before: plus.Statement | None,
    line: Line,
    parse_command: Callable[[Line], Instruction],
) -> Issued:
    """The statement `before` the call may have put the command's text into a variable."""
    argument = nodes.ungrouped(nodes.children(call)[0])
    if (
        isinstance(before, plus.Assign)
        and before.target == argument
        and all(_is_repeatable(node, argument) for node in nodes.walk(before.value))
    ):
        argument = before.value
    text = ""
    holes: dict[str, Expression] = {}
    for part in _parts(argument):
        if isinstance(part, nodes.String):
            text += part.value
        elif isinstance(part, nodes.Number) and isinstance(part.value, int):
            text += str(part.value)
        else:
            holes[name := f"FILLED_IN_{len(holes)}"] = part
            text += f"({name})"
    if not text.strip() or _HOLE.match(text.lstrip()):
        cause = "DoCommand needs its verb and names as string constants"
        raise Mistake(f"{cause}; only numbers can be computed", line=line)
    try:
        command = parse_command(replace(line, text=text, typed=True))
        if holes and (command.verb.defines == "variable" or _HOLE.search(_lazy_text(command))):
            raise Mistake(
                "a formula cannot have a computed part; let it read a user variable, and set that"
            )
    except Mistake as mistake:
        raise Mistake(f"in DoCommand: {mistake}", line=line) from None
    command.operands = {name: _fill_strings(value) for name, value in command.operands.items()}
    return Issued(command, holes)


def _lazy_text(command: Instruction) -> str:
    return " ".join(f.text for name, f in command.fields.items() if name in ("argument", "rate"))


def _is_repeatable(node: Expression, target: Expression) -> bool:
    """Whether evaluating it once more, right after it was assigned to `target`, gives the same."""
    if isinstance(node, nodes.Call):
        return node.name in ("CATENATE", "POLYCATENATE", "STRING", "INT", "ABS")
    may_draw = isinstance(node, nodes.Sna) and node.family in ("RN", "FN", "V", "BV")
    return node != target and not may_draw


def _parts(node: Expression) -> Iterator[Expression]:
    node = nodes.ungrouped(node)
    if isinstance(node, nodes.Call) and node.name in ("CATENATE", "POLYCATENATE", "STRING"):
        for argument in node.arguments:
            yield from _parts(argument)
    else:
        yield node


def _fill_strings(node: Expression) -> Expression:
    """A computed part inside the command's own string becomes a concatenation."""
    match node:
        case nodes.String(text) if len(pieces := re.split(r"\((FILLED_IN_\d+)\)", text)) > 1:
            filled = (
                nodes.Name(f"{p}_TEXT") if i % 2 else nodes.String(p) for i, p in enumerate(pieces)
            )
            return nodes.Call("POLYCATENATE", tuple(filled))
        case nodes.Group(inner):
            return nodes.Group(_fill_strings(inner))
        case nodes.Call(name, arguments):
            return nodes.Call(name, tuple(map(_fill_strings, arguments)))
    return node
