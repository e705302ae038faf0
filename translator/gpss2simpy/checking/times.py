"""Names without a value that a GENERATE or ADVANCE takes as its time.

GPSS World gives such a name a number from 10000, and so turns a slip into a very long delay.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..language.library import LIBRARY
from ..problems import closest
from ..syntax import nodes
from ..syntax.nodes import Expression
from .cells import StoredValues
from .program import Program

_PREFIXES = {"parameter": "P$", "savevalue": "X$", "variable": "V$", "function": "FN$"}


def undefined_times(program: Program) -> dict[str, str]:
    """Each name without a value that a delay reads, and what may have been meant."""
    spellings = {
        str(key): f"{prefix}{key}"
        for kind, prefix in _PREFIXES.items()
        for key in program.used[kind]
    } | {str(name): str(name) for name in program.definitions["name"]}
    return {
        node.name: spellings.get(closest(node.name, spellings), "")
        for node in _parts_of_times(program)
        if isinstance(node, nodes.Name)
        if not program.is_user_variable(node.name) and node.name not in program.labels
    }


def _parts_of_times(program: Program) -> Iterator[Expression]:
    """All that a time takes its value from, but not what only selects an entity or a point."""
    pending = [
        block[operand]
        for block in program.all_blocks()
        for operand in ("mean", "spread", "first")
        if block.verb.delays and operand in block
    ]
    stored = StoredValues(program)
    other_reads: Counter[Expression] = Counter()
    for instruction in program.all_instructions():
        roots = [root for name, root in instruction.operands.items() if name != "target"]
        for root in (*roots, *(y for _, y in instruction.points)):
            other_reads.update(node for node in nodes.walk(root) if isinstance(node, nodes.Sna))
    seen = set()
    while pending:
        yield (node := pending.pop())
        definitions = program.formulas_of(node)
        for definition in (each for each in definitions if each not in seen):
            seen.add(definition)
            pending += filter(None, [definition.get("formula"), *(y for _, y in definition.points)])
        if isinstance(node, nodes.Sna):
            # A cell that is also read elsewhere may hold an entity's name at another moment.
            other_reads[node] -= 1
            if not other_reads[node]:
                pending += stored.stored_by_name(node)
        pending += _operands(node)


def _operands(node: Expression) -> tuple[Expression, ...]:
    match node:
        case nodes.Sna() | nodes.Binary("=" | "!="):
            return ()
        case nodes.Call(name, arguments):
            if (builtin := LIBRARY.get(name)) is None:
                return ()
            pairs = list(zip(builtin.arguments, arguments, strict=False))[builtin.draws :]
            return tuple(argument for letter, argument in pairs if letter == "n")
    return nodes.children(node)
