"""Expressions that report to a probe wherever whole and real numbers could part."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from ..checking.program import Instruction, Program
from ..checking.rules import SMALL_MEAN
from ..emission.card_expressions import CardExpressions
from ..emission.expressions import FLOW, Expressions, Scope
from ..language.kinds import Kind
from ..python.code import Code, call, is_literal, literal
from ..python.identifiers import Identifiers
from ..syntax import nodes
from ..syntax.nodes import Expression


class Role(Enum):
    CUT = auto()
    """A fraction is dropped."""
    SCALED = auto()
    """A mean times a function is cut."""
    RESULT = auto()
    """A sum or the like, in which an earlier loss may grow."""
    CONDITION = auto()
    MEAN = auto()
    """The computed mean of a delay with a spread."""


@dataclass(frozen=True)
class Place:
    role: Role
    ample: bool = False
    """Whether the deck's numbers show that a fraction is a small part of the value."""


def has_spread(block: Instruction) -> bool:
    spread = block.get("spread")
    is_factor = isinstance(spread, nodes.Sna) and spread.family == "FN"
    return spread not in (None, nodes.Number(0)) and not is_factor


class Probing(Expressions):
    def __init__(self, program: Program, identifiers: Identifiers) -> None:
        super().__init__(program, identifiers)
        self.places: list[Place] = []
        self._means = {block.get("mean") for block in filter(has_spread, program.blocks)}
        self._uncut: dict[Code, Code] = {}
        self._ordinates: dict[Code, list[float]] = {}

    def _probed(self, place: Place, method: str, kind: Kind, *arguments: object) -> Code:
        self.places.append(place)
        return Code(call(f"self._probe.{method}", len(self.places) - 1, *arguments), kind)

    def _cut(self, code: Code, place: Place) -> Code:
        if code.kind <= Kind.WHOLE or (is_literal(code) and float(code.text).is_integer()):
            return Expressions.whole(self, code)
        cut = self._probed(place, "cut", Kind.WHOLE, code)
        self._uncut[cut] = code
        return cut

    def whole(self, code: Code) -> Code:
        ample = min(self._ordinates.get(code, [0])) >= SMALL_MEAN
        return self._cut(self.numeric(code), Place(Role.CUT, ample))

    def function(self, node: Expression, scope: Scope = FLOW) -> Code:
        code, key = super().function(node, scope), self.static_key(node, scope)
        functions = [] if key is None else self.program.defining("function", key)
        if ordinates := [self.program.constant(y) or 0 for f in functions for _, y in f.points]:
            self._ordinates[code] = ordinates
        return code

    def scaled(self, factor: Code, function: Code) -> Code:
        product = super()._arithmetic("*", self.numeric(factor), self.numeric(function), FLOW)
        least = float(factor.text) if is_literal(factor) else min(self._ordinates.get(factor, [0]))
        ample = least >= SMALL_MEAN and max(self._ordinates.get(function, [0])) >= 1
        return self._cut(product, Place(Role.SCALED, ample))

    def name(self, name: str, scope: Scope) -> Code:
        code = super().name(name, scope)
        values = [
            self.program.constant(d.get("formula")) for d in self.program.defining("name", name)
        ]
        if not values or not all(isinstance(value, int) for value in values):
            return code
        code = replace(code, kind=Kind.WHOLE)
        self._ordinates[code] = [value or 0 for value in values]
        return code

    def optional(self, node: Expression | None, scope: Scope = FLOW) -> Code | None:
        code = super().optional(node, scope)
        if code is None or is_literal(code) or node not in self._means:
            return code
        return self._probed(Place(Role.MEAN), "watch", code.kind, code)

    def compare(self, left: Code, operator: str, right: Code) -> Code:
        sides = self.numeric(left), self.numeric(right)
        return self._probed(Place(Role.CONDITION), "apply", Kind.TRUTH, literal(operator), *sides)

    def _arithmetic(self, operator: str, left: Code, right: Code, scope: Scope) -> Code:
        if operator == "/":
            return self.divide(left, right, scope)
        kind = super()._arithmetic(operator, left, right, scope).kind
        return self._probed(Place(Role.RESULT), "apply", kind, literal(operator), left, right)

    def divide(self, left: Code, right: Code, scope: Scope) -> Code:
        ratio = self._probed(Place(Role.RESULT), "apply", Kind.NUMBER, literal("/"), left, right)
        return self.whole(ratio) if scope.arithmetic == "stepwise" else ratio


class CardProbing(Probing, CardExpressions):
    """What GPSS/H truncates too is no place: VARIABLE, whole by whole, and a whole cell."""

    def __init__(self, program: Program, identifiers: Identifiers) -> None:
        super().__init__(program, identifiers)
        self._plain = CardExpressions(program, identifiers)
        self._plain.handles = self.handles

    def formula(self, variable: Instruction) -> Code:
        is_shared = variable.verb.holds is Kind.WHOLE
        return self._plain.formula(variable) if is_shared else super().formula(variable)

    def divide(self, left: Code, right: Code, scope: Scope) -> Code:
        return self._plain.divide(left, right, scope)

    def for_cell(self, code: Code, kind: str, family: str, node: Expression, scope: Scope) -> Code:
        if self.cell_kind(kind, family, node, scope) is Kind.WHOLE:
            code = self._uncut.get(code, code)
        return self._plain.for_cell(code, kind, family, node, scope)
