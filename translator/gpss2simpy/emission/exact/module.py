"""The generated file as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from simpy_gpss import FORMAT, dialects

from ...checking.program import Program
from ...python.code import Compound, Item, Remark, Simple, call, literal, render
from ...python.comments import docstring, split_opening
from ...python.formatting import finish
from ...python.gotos import descend
from ...python.identifiers import IMPORTABLE, Identifiers, class_name
from .. import procedures, world_commands  # noqa: F401  they register their emitters
from ..card_expressions import CardExpressions
from ..commands import Commands
from ..control import ControlProgram
from ..expressions import Expressions
from .flows import Flows

_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*""")
_TYPES = {"function": "Lookup", "numeric_group": "Group"}
_NOT_HANDLES = ("function", "variable")


class Translation(NamedTuple):
    draft: list[str]
    """Its lines still know the deck lines that they come from."""
    source: str


def emit(program: Program, entries: Iterable[int] = (), structured: bool = True) -> Translation:
    """`structured=False` gives each block its own method, for testing the structuring."""
    draft = _draft(program, entries, structured)
    return Translation(draft, _finished(program, draft))


def _draft(program: Program, entries: Iterable[int], structured: bool) -> list[str]:
    """The class and its call, before they are formatted."""
    name = class_name(PurePath(program.deck.file).stem)
    expressions = (CardExpressions if program.cards else Expressions)(program, Identifiers(program))
    first = program.deck.statements[0]
    heading, first.above = first.above, split_opening(first.above)[1]
    try:
        members = class_members(program, expressions, list(entries), structured)
    finally:
        first.above = heading
    main = Compound('if __name__ == "__main__"', [Simple(f"{name}.main()")])
    return list(render([Compound(f"class {name}(Model)", members), main]))


def _finished(program: Program, draft: list[str]) -> str:
    code = "\n".join(draft)
    source = re.sub(r"[^\w .,()+=@-]", "_", PurePath(program.deck.file).name)
    opening, _ = split_opening(program.deck.statements[0].above)
    about = docstring([*opening, [f"Translated from {source} ({program.dialect.title})."]])
    return finish(f"{about}\n\n{imports_for(code)}\n\n\n{code}\n")


def class_members(
    program: Program, expressions: Expressions, entries: list[int], structured: bool
) -> list[Item]:
    flows = Flows(program, expressions, entries)
    commands = Commands(program, expressions, flows)
    early, late = commands.split()
    setup = [
        *_procedure_numbers(program),
        *map(Simple, expressions.preamble()),
        *commands.setup(early),
    ]
    actions = ControlProgram(commands, late).emit() if program.cards else commands.actions(late)
    methods = flows.methods(structured)
    setup += _handles(program, expressions, commands.assigned) + flows.generates
    _annotate_early_uses(setup, expressions)

    file = PurePath(program.deck.file).name
    members: list[Item] = [
        Simple(f"dialect = {_dialect(program.dialect)}"),
        Simple(f"deck = {literal(file)}"),
        Simple(f"runtime_format = {FORMAT}"),
        *(
            Simple(f"{expressions.identifiers.user_variable(name)}: Value")
            for name in program.changing
        ),
        Compound(f"def {call('setup', 'self', *commands.signature())} -> None", setup),
        *commands.methods,
        *methods,
    ]
    if any(not isinstance(item, Simple) or item.text for item in actions):
        returns = any(
            isinstance(i, Simple) and i.text.startswith("return") for i in descend(actions)
        )
        heading = call("commands", "self", commands.count_parameter or None)
        members.append(Compound(f"def {heading} -> {'Value' if returns else 'None'}", actions))
    else:
        members += actions
    rows = flows.table()
    table = Simple(
        f"blocks = ({', '.join(rows)}{',' * bool(rows)})", Remark(program.deck.closing_comments)
    )
    return [*members, table]


def _procedure_numbers(program: Program) -> list[Item]:
    """They shift the numbers of all other names, which a report prints and a deck can read."""
    return [
        Simple(call("self.named", literal(name)), Remark(beside="World numbers procedures first"))
        for name in program.definitions["procedure"]
    ]


def _dialect(dialect: dialects.Dialect) -> str:
    usual, name = dialects.BY_NAME[dialect.name].streams, f"dialects.{dialect.name.upper()}"
    changed = {use: str(number) for use, number in dialect.streams.items() if number != usual[use]}
    return call(f"{name}.with_streams", **changed) if changed else name


def _handles(program: Program, expressions: Expressions, assigned: set[str]) -> list[Item]:
    return [
        Simple(f"{attribute} = {expressions.look_up(kind, key)}")
        for (kind, key), attribute in expressions.handles.items()
        if attribute not in assigned
        and kind not in _NOT_HANDLES
        and not program.defining(kind, key)
    ]


def _annotate_early_uses(setup: list[Item], expressions: Expressions) -> None:
    """mypy cannot infer an attribute that a function's points use before it is set."""
    kinds = {attribute: kind for (kind, _), attribute in expressions.handles.items()}
    seen: set[str] = set()
    settled: set[str] = set()
    for item in setup:
        if isinstance(item, Simple) and (assigned := re.match(r"self\.\w+(?= = )", item.text)):
            attribute, rest = assigned[0], item.text[assigned.end() :]
            if kinds.get(attribute) == "function":
                seen.update(re.findall(r"self\.\w+", rest))
            if attribute in seen and attribute not in settled:
                kind = kinds.get(attribute, "value")
                item.text = f"{attribute}: {_TYPES.get(kind, kind.capitalize())}{rest}"
            settled.add(attribute)


def imports_for(code: str) -> str:
    words = set(re.findall(r"(?<![\w.])(\w+)\b(?!=)", _STRING_OR_COMMENT.sub("", code)))
    names = sorted(
        (words & set(IMPORTABLE)) - {"math"}, key=lambda name: (name.islower(), name.lower())
    )
    runtime = f"from simpy_gpss import {', '.join(names)}"
    return f"import math\n\n{runtime}" if "math" in words else runtime
