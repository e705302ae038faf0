"""Where a computed jump can lead. Each such block must start a method."""

from __future__ import annotations

from itertools import product

from simpy_gpss.core.arithmetic import whole

from ..checking.cells import StoredValues
from ..checking.program import Instruction, Program
from ..language.kinds import Kind
from ..syntax import nodes
from ..syntax.nodes import Expression

Values = frozenset[float] | None
"""The values that an expression can take; None stands for any value."""
_MOST_PAIRS = 10_000
_MOST_STEPS = 40


def span_of(program: Program, transfer: Instruction, at: int) -> range | None:
    """The blocks from B to C of a TRANSFER ALL or PICK that acts at `at`, if the deck fixes them."""
    first = program.target(transfer["b"], transfer) if "b" in transfer else at + 1
    last = program.target(transfer["c"], transfer) if "c" in transfer else first
    step = transfer.get("step") or nodes.Number(1)
    if first is None or last is None or not isinstance(step, nodes.Number):
        return None
    return range(first, last + 1, int(step.value))


class Targets:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._known: dict[Expression, Values] = {}
        self._open: set[Expression] = set()
        self._stored = StoredValues(program)

    def blocks(self, node: Expression) -> list[int]:
        count = len(self.program.blocks)
        values = self.values(node)
        numbers = range(1, count + 1) if values is None else sorted(map(whole, values))
        return [number for number in numbers if 1 <= number <= count]

    def values(self, node: Expression | None) -> Values:
        if node is None or node in self._open or len(self._open) > _MOST_STEPS:
            return None
        if node not in self._known:
            self._open.add(node)
            self._known[node] = self._compute(node)
            self._open.discard(node)
        return self._known[node]

    def _compute(self, node: Expression) -> Values:
        match node:
            case nodes.Number(value):
                return frozenset([value])
            case nodes.Name(name) if name in self.program.labels:
                return frozenset([self.program.labels[name]])
            case nodes.Name(name) if not self.program.is_user_variable(name):
                return frozenset()
            case nodes.Group(inner):
                return self.values(inner)
            case nodes.Binary("+" | "-" | "*" as operator, left, right):
                firsts, seconds = self.values(left), self.values(right)
                if firsts is None or seconds is None or len(firsts) * len(seconds) > _MOST_PAIRS:
                    return None
                pairs = product(firsts, seconds)
                values = frozenset({"+": a + b, "-": a - b, "*": a * b}[operator] for a, b in pairs)
                return values if all(abs(value) < 1e15 for value in values) else None
            case nodes.Sna():
                return self._read(node)
        return None

    def _read(self, sna: nodes.Sna) -> Values:
        sources = [*self._stored.read_by(sna), nodes.Number(0)]  # a savevalue may be unset
        key = sna.of and self.program.key(sna.of)
        is_fixed = key is not None and not self.program.is_user_variable(str(key))
        if is_fixed and (definitions := self.program.formulas_of(sna)):
            sources = []
            for definition in definitions:
                is_curve = definition.keyword("shape") == "C" or definition.verb.holds is Kind.TRUTH
                ys = [y for _, y in definition.points] or [definition["formula"]]
                sources += [None] if is_curve else ys
        found = [self.values(source) for source in sources]
        return None if None in found else frozenset().union(*found)  # type: ignore[arg-type]
