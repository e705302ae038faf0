"""Arithmetic on truths, which decks use for "and", "or" and "not", as the conditions it means."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...checking.program import Program
from ...checking.varying import calls_out, parts
from ...language.kinds import Kind
from ...python.code import Code, Level, integer, joined, negated
from ...syntax import nodes


class Truths:
    def __init__(self, program: Program, truth: Callable[[Code], Code]) -> None:
        self._program, self._truth = program, truth
        roots = [
            node
            for block in program.blocks
            if block.name not in ("ASSIGN", "SAVEVALUE")
            and not (block.name == "TEST" and "exit" in block)
            for node in block.expressions()
        ]
        self._awaited = None if calls_out(program, roots) else set(parts(program, roots))
        """What a waiting process may read. None if that is anything."""

    def nonzero(self, node: nodes.Binary, left: Code, right: Code) -> Code | None:
        """The condition under which the operation is not 0, if that is simpler than comparing."""
        if node.operator == "-" and integer(left) == 1 and right.kind is Kind.TRUTH:
            return negated(right)
        widest = {"*": Kind.WHOLE, "+": Kind.COUNT}.get(node.operator)
        sides = left, right
        if widest is None or any(side.kind > widest or side.constant is not None for side in sides):
            return None
        if not any(side.kind is Kind.TRUTH or side.nonzero for side in sides):
            return None
        truths = [self._truth(side) for side in sides]
        if self._may_skip(node):
            return joined("and" if node.operator == "*" else "or", *truths)
        opening = "all([" if node.operator == "*" else "any(["
        terms = (
            truth.text[len(opening) : -2]
            if side.nonzero and truth.level is Level.ATOM and truth.text.startswith(opening)
            else truth.text
            for side, truth in zip(sides, truths, strict=True)
        )
        code = Code(f"{opening}{', '.join(terms)}])", Kind.TRUTH)
        if all(truth.opposite and truth.level is Level.COMPARISON for truth in truths):
            other = "any" if node.operator == "*" else "all"
            opposite = f"{other}([{', '.join(negated(truth).text for truth in truths)}])"
            return replace(code, opposite=Code(opposite, Kind.TRUTH, opposite=code))
        return code

    def _may_skip(self, node: nodes.Binary) -> bool:
        """Whether the right side may go unread. What a wait reads decides its place in waking."""
        if self._awaited is None or node in self._awaited:
            return False
        return all(map(self._is_inert, nodes.walk(node.right)))

    def _is_inert(self, node: nodes.Expression) -> bool:
        """To read a facility, a queue or a switch gives it a row in the report."""
        storages = self._program.definitions["storage"]
        if isinstance(node, nodes.Sna):
            return node.entity == "storage" and self._program.key(node.of) in storages
        if isinstance(node, nodes.Binary):
            return node.operator not in ("/", "\\", "@", "^")
        if isinstance(node, nodes.Name):
            return node.name not in self._program.valueless and node.name in storages
        return isinstance(node, nodes.Number | nodes.Group | nodes.Unary)
