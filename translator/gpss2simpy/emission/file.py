"""What a file of either target has that no statement of the deck spells out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import NamedTuple

from simpy_gpss import FORMAT, dialects

from ..checking.program import FORMULA_KINDS, Program
from ..python.code import call, literal
from ..python.comments import docstring, split_opening
from ..python.formatting import finish, imports_for
from ..python.identifiers import class_name
from ..python.statements import Compound, Item, Remark, Simple, assignment, assignments
from .expressions import Expressions


class Translation(NamedTuple):
    draft: list[str]
    """The unformatted lines, which still know the deck lines that they come from."""
    source: str


def model_class(name: str, base: str, members: list[Item]) -> list[Item]:
    """The model's class, and the statement that runs it as a script."""
    main = Compound('if __name__ == "__main__"', [Simple(f"{name}.main()")])
    return [Compound(f"class {name}({base})", members), main]


def model_name(program: Program) -> str:
    return program.class_name or class_name(PurePath(program.deck.file).stem)


def translation(program: Program, draft: list[str], *paragraphs: list[str]) -> Translation:
    """The file with these lines of code, its imports, and a docstring that ends in `paragraphs`."""
    source = re.sub(r"[^\w .,()+=@-]", "_", PurePath(program.deck.file).name)
    opening, _ = split_opening(program.deck.statements[0].above)
    origin = f"Translated from {source} ({program.dialect.title})."
    code, about = "\n".join(draft), docstring([*opening, [origin], *paragraphs])
    return Translation(draft, finish(f"{about}\n\n{imports_for(code)}\n\n\n{code}\n"))


@contextmanager
def opening_set_aside(program: Program) -> Iterator[None]:
    """For a time, take from the first statement the comments that go into the docstring."""
    first = program.deck.statements[0]
    heading, first.above = first.above, split_opening(first.above)[1]
    try:
        yield
    finally:
        first.above = heading


def _dialect_code(dialect: dialects.Dialect) -> str:
    usual, name = dialects.BY_NAME[dialect.name].streams, f"dialects.{dialect.name.upper()}"
    changed = {use: str(number) for use, number in dialect.streams.items() if number != usual[use]}
    return call(f"{name}.with_streams", **changed) if changed else name


def class_attributes(expressions: Expressions) -> list[Item]:
    program, identifiers = expressions.program, expressions.identifiers
    return [
        Simple(f"dialect = {_dialect_code(program.dialect)}"),
        Simple(f"deck = {literal(PurePath(program.deck.file).name)}"),
        Simple(f"runtime_format = {FORMAT}"),
        *(Simple(f"{identifiers.user_variable(name)}: Value") for name in program.changing),
    ]


def procedure_numbers(program: Program) -> list[Item]:
    """Number the procedures' names first, as World does, since that shifts all other names."""
    return [
        Simple(call("self.named", literal(name)), Remark(beside="World numbers procedures first"))
        for name in program.definitions["procedure"]
    ]


def handles(expressions: Expressions, assigned: set[str]) -> list[Item]:
    """The attributes of the entities that no command defines."""
    return [
        Simple(assignment(attribute, expressions.look_up(kind, key)))
        for (kind, key), attribute in expressions.handles.items()
        if attribute not in assigned
        and kind not in FORMULA_KINDS
        and not expressions.program.defining(kind, key)
    ]


def annotate_early_uses(
    setup: list[Item], expressions: Expressions, type_of: Callable[[str], str]
) -> None:
    """mypy cannot infer an attribute that a function's points use before it is set.

    `type_of` gives the annotation for a kind of entity, or for "value".
    """
    kinds = {attribute: kind for (kind, _), attribute in expressions.handles.items()}
    seen: set[str] = set()
    settled: set[str] = set()
    for item, text in assignments(setup):
        seen.update(text.reads)
        if text.target in seen and text.target not in settled:
            annotation = type_of(kinds.get(text.target, "value"))
            item.text = f"{text.target}: {annotation} = {text.value}"
        settled.add(text.target)
