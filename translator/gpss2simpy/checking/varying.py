"""Expressions whose value can change although no entity does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..language.library import LIBRARY
from ..syntax import nodes
from ..syntax.nodes import Expression, Sna
from .program import FORMULA_KINDS, Instruction, Program


def parts(program: Program, roots: Iterable[Expression]) -> Iterator[Expression]:
    """The nodes of these expressions, and of the functions and variables that they read."""
    pending, seen = list(roots), set[Instruction]()
    while pending:
        for node in nodes.walk(pending.pop()):
            yield node
            if isinstance(node, Sna) and not _is_computed_formula(program, node):
                found = [new for new in program.formulas_of(node) if new not in seen]
                pending += (root for new in found for root in new.expressions())
                seen.update(found)


def calls_out(program: Program, roots: Iterable[Expression]) -> bool:
    """Whether evaluating these may run a procedure, which can change anything."""
    found = list(parts(program, roots))
    if any(_is_computed_formula(program, node) for node in found):
        found += program.formula_calls
    return any(isinstance(node, nodes.Call) and _has_effects(program, node) for node in found)


def _has_effects(program: Program, call: nodes.Call) -> bool:
    if call.name in program.definitions["procedure"] or call.name not in LIBRARY:
        return True
    return LIBRARY[call.name].family in ("external", "data stream", "experiment")


def _is_computed_formula(program: Program, node: Expression) -> bool:
    return isinstance(node, Sna) and node.entity in FORMULA_KINDS and program.key(node.of) is None


def draws(program: Program, roots: Iterable[Expression]) -> bool:
    """Whether evaluating these expressions may take a random number."""
    return any(may_draw(program, node) for node in parts(program, roots))


def is_unsteady(program: Program, roots: Iterable[Expression]) -> bool:
    """Whether these expressions may draw or run a procedure, so that their order counts."""
    roots = list(roots)
    return draws(program, roots) or calls_out(program, roots)


def may_draw(program: Program, node: Expression) -> bool:
    """Whether this part of an expression may itself take a random number."""
    if isinstance(node, nodes.Call):
        return node.name not in LIBRARY or LIBRARY[node.name].draws
    return _is_computed_formula(program, node) or (
        isinstance(node, Sna) and node.entity == "stream"
    )
