"""`arrival_parameters`, by which a file tells the runtime what recorded arrivals can be given."""

from __future__ import annotations

from collections.abc import Mapping

from simpy_gpss.model.recorded import ANY_NUMBERED

from ..checking.program import Instruction
from ..checking.references import Use
from ..language.kinds import Kind
from ..python.code import call, literal
from ..python.statements import Item, Simple
from .card_expressions import CardExpressions
from .expressions import FLOW, Expressions

_HOLDS = {Kind.ANY: "str", Kind.NUMBER: None}


def source_label(generate: Instruction) -> str:
    """A GENERATE's key in `model.sources`."""
    return generate.source.label or f"GENERATE_{generate.number}"


def column(expressions: Expressions, use: Use, key: str | None, argument: str = "") -> str:
    """The statement for one parameter, or "". `key` is its key's code, None if it is computed."""
    program, family, kind = expressions.program, use.family or "P", expressions.stored("parameter")
    is_mixed = False
    if isinstance(expressions, CardExpressions):
        kind = expressions.cell_kind("parameter", family, use.node, FLOW)
        is_mixed = len(expressions.numbering.parameter_types) > 1
    holds, name = _HOLDS.get(kind, "int"), program.key(use.node)
    if key is None or name is None:
        return "" if is_mixed else call("RecordedColumn", literal(ANY_NUMBERED), holds)
    is_told = key == literal(name)
    if isinstance(name, int):
        is_typed = family in ("PH", "PF", "PB", "PL")
        name, is_told = f"{family if is_typed else 'P'}{name}", is_told and not is_typed
    elif key.startswith(('"P', "'P")) and not is_told:  # one of several types with this name
        name, is_told = key[1:-1], True
    own = None if is_told else key
    return call(
        "RecordedColumn", literal(name), holds, key=own, argument=argument and literal(argument)
    )


def arrival_parameters(columns: Mapping[Instruction, list[str]]) -> list[Item]:
    """The class attribute, unless no GENERATE has any column."""
    entries = [
        f"{literal(source_label(block))}: [{', '.join(dict.fromkeys(filter(None, own)))}]"
        for block, own in columns.items()
        if any(own)
    ]
    return [Simple(f"arrival_parameters: ClassVar = {{{', '.join(entries)}}}")] if entries else []
