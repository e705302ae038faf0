"""What a file of either target has that no statement of the deck spells out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import NamedTuple

from simpy_gpss import FORMAT, dialects

from ..checking.program import Program
from ..python.code import Assignment, Item, Remark, Simple, assignment, call, literal, render
from ..python.comments import docstring, split_opening
from ..python.formatting import finish, imports_for
from .expressions import Expressions


class Translation(NamedTuple):
    draft: list[str]
    """The unformatted lines, which still know the deck lines that they come from."""
    source: str


def translation(program: Program, items: list[Item], *paragraphs: list[str]) -> Translation:
    """The file with these top-level statements. `paragraphs` end its docstring."""
    return file_of(program, list(render(items)), *paragraphs)


def file_of(program: Program, draft: list[str], *paragraphs: list[str]) -> Translation:
    code, about = "\n".join(draft), opening_docstring(program, *paragraphs)
    return Translation(draft, finish(f"{about}\n\n{imports_for(code)}\n\n\n{code}\n"))


def opening_docstring(program: Program, *paragraphs: list[str]) -> str:
    source = re.sub(r"[^\w .,()+=@-]", "_", PurePath(program.deck.file).name)
    opening, _ = split_opening(program.deck.statements[0].above)
    origin = f"Translated from {source} ({program.dialect.title})."
    return docstring([*opening, [origin], *paragraphs])


@contextmanager
def opening_set_aside(program: Program) -> Iterator[None]:
    """For a time, take from the first statement the comments that go into the docstring."""
    first = program.deck.statements[0]
    heading, first.above = first.above, split_opening(first.above)[1]
    try:
        yield
    finally:
        first.above = heading


def dialect_code(dialect: dialects.Dialect) -> str:
    usual, name = dialects.BY_NAME[dialect.name].streams, f"dialects.{dialect.name.upper()}"
    changed = {use: str(number) for use, number in dialect.streams.items() if number != usual[use]}
    return call(f"{name}.with_streams", **changed) if changed else name


def class_attributes(expressions: Expressions) -> list[Item]:
    program, identifiers = expressions.program, expressions.identifiers
    return [
        Simple(f"dialect = {dialect_code(program.dialect)}"),
        Simple(f"deck = {literal(PurePath(program.deck.file).name)}"),
        Simple(f"runtime_format = {FORMAT}"),
        *(Simple(f"{identifiers.user_variable(name)}: Value") for name in program.changing),
    ]


_TYPES = {"function": "Lookup", "numeric_group": "Group"}
_NOT_HANDLES = ("function", "variable")


def procedure_numbers(program: Program) -> list[Item]:
    """Number the procedures' names first, as World does, since that shifts all other names."""
    return [
        Simple(call("self.named", literal(name)), Remark(beside="World numbers procedures first"))
        for name in program.definitions["procedure"]
    ]


def handles(program: Program, expressions: Expressions, assigned: set[str]) -> list[Item]:
    return [
        Simple(assignment(attribute, expressions.look_up(kind, key)))
        for (kind, key), attribute in expressions.handles.items()
        if attribute not in assigned
        and kind not in _NOT_HANDLES
        and not program.defining(kind, key)
    ]


def _exact_type(kind: str) -> str:
    return _TYPES.get(kind, kind.capitalize())


def annotate_early_uses(
    setup: list[Item], expressions: Expressions, type_of: Callable[[str], str] = _exact_type
) -> None:
    """mypy cannot infer an attribute that a function's points use before it is set.

    `type_of` gives the annotation for a kind of entity, or for "value".
    """
    kinds = {attribute: kind for (kind, _), attribute in expressions.handles.items()}
    seen: set[str] = set()
    settled: set[str] = set()
    for item in setup:
        if isinstance(item, Simple) and isinstance(text := item.text, Assignment):
            seen.update(text.reads)
            if text.target in seen and text.target not in settled:
                annotation = type_of(kinds.get(text.target, "value"))
                item.text = f"{text.target}: {annotation} = {text.value}"
            settled.add(text.target)
