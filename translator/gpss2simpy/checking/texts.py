"""Where a string can end up. Only values read from there need converting before arithmetic."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..language.kinds import Kind
from ..language.library import LIBRARY
from ..language.verbs import STORES
from ..syntax import nodes, plus
from ..syntax.nodes import Expression
from .procedures import Procedure
from .program import Instruction, Program

_TEXT = "a string"
_STORES = {**STORES, "ALTER": "parameter", "PLUS": "parameter"}


def text_holders(program: Program) -> set[str]:
    """Kinds of entity in lower case, and names of variables and procedures in upper case."""
    feeds: dict[str, set[str]] = defaultdict(set)
    for instruction in program.all_instructions():
        for holder, value in _stores(instruction):
            feeds[_source(value)].add(holder)
        roots = list(instruction.expressions())
        if isinstance(instruction.details, Procedure):
            roots += [e for s in instruction.details.statements() for e in plus.expressions(s)]
        for call in (n for root in roots for n in nodes.walk(root) if isinstance(n, nodes.Call)):
            if call.name in LIBRARY and {*map(_source, call.arguments)} == {"parameter", _TEXT}:
                feeds[_TEXT].add("parameter")  # a recorded arrival may bring what it is compared to
            for callee in program.definitions["procedure"].get(call.name, ()):
                for name, argument in zip(callee.details.parameters, call.arguments, strict=False):
                    feeds[_source(argument)].add(name)
    holders: set[str] = set()
    stack = [_TEXT]
    while stack:
        found = feeds[stack.pop()] - holders
        holders |= found
        stack += found
    return holders


def _source(value: Expression) -> str:
    match nodes.ungrouped(value):
        case nodes.String():
            return _TEXT
        case nodes.Call(name) if name in LIBRARY:
            return _TEXT if LIBRARY[name].kind >= Kind.TEXT else name
        case nodes.Name(name) | nodes.Call(name):
            return name
        case nodes.Sna(entity=entity):
            return entity
    return ""


def _stores(instruction: Instruction) -> Iterator[tuple[str, Expression]]:
    value = instruction.get("value") or instruction.get("formula")
    if instruction.name == "READ":
        yield "parameter", nodes.String("")
    elif value is not None and instruction.verb.initializes:
        target = instruction["target"]
        yield _source(target) if isinstance(target, nodes.Sna) else "matrix", value
    elif value is not None and (kind := _STORES.get(instruction.name, instruction.verb.defines)):
        yield instruction.source.label if kind == "name" else kind, value
    yield from (("function", y) for _, y in instruction.points)
    if isinstance(instruction.details, Procedure):
        for statement in instruction.details.statements():
            if isinstance(statement, plus.Assign):
                yield _source(statement.target), statement.value
            elif isinstance(statement, plus.Exit):
                yield instruction.source.label, statement.value
