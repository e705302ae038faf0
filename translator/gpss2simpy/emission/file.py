"""What surrounds the class of either target: docstring, imports, layout and checksum."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import NamedTuple

from simpy_gpss import FORMAT, dialects

from ..checking.program import Program
from ..python.code import Item, Simple, call, literal, render
from ..python.comments import docstring, split_opening
from ..python.formatting import finish
from ..python.imports import imports_for
from .expressions import Expressions


class Translation(NamedTuple):
    draft: list[str]
    """Its lines still know the deck lines that they come from."""
    source: str


def translation(program: Program, items: list[Item], *paragraphs: list[str]) -> Translation:
    """The file with these top-level statements. `paragraphs` end its docstring."""
    draft = list(render(items))
    code, about = "\n".join(draft), opening_docstring(program, *paragraphs)
    return Translation(draft, finish(f"{about}\n\n{imports_for(code)}\n\n\n{code}\n"))


def opening_docstring(program: Program, *paragraphs: list[str]) -> str:
    source = re.sub(r"[^\w .,()+=@-]", "_", PurePath(program.deck.file).name)
    opening, _ = split_opening(program.deck.statements[0].above)
    origin = f"Translated from {source} ({program.dialect.title})."
    return docstring([*opening, [origin], *paragraphs])


@contextmanager
def opening_set_aside(program: Program) -> Iterator[None]:
    """Meanwhile the first statement lacks the comments that go into the docstring."""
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
