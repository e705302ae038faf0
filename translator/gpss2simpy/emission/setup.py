"""The statements of `setup` that no command of the deck spells out."""

from __future__ import annotations

from collections.abc import Callable

from ..checking.program import Program
from ..python.code import Assignment, Item, Remark, Simple, assignment, call, literal
from .expressions import Expressions

_TYPES = {"function": "Lookup", "numeric_group": "Group"}
_NOT_HANDLES = ("function", "variable")


def procedure_numbers(program: Program) -> list[Item]:
    """They shift the numbers of all other names, which a report prints and a deck can read."""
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
