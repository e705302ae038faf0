"""The values that an expression takes in one dialect, worked out from the deck's text alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from simpy_gpss.core.arithmetic import whole
from simpy_gpss.core.dialects import Dialect

from ..checking.cells import StoredValues
from ..checking.program import Instruction, Program
from ..checking.rules import is_random
from ..emission.card_expressions import expressions_for
from ..language.kinds import Kind
from ..syntax import nodes
from ..syntax.nodes import Expression

Draws: TypeAlias = NDArray[np.float64]
"""One value, or one for each of the random numbers 0 to 999."""
Cases: TypeAlias = list[Draws]
"""The alternatives among which the run chooses, such as each y of a function of a parameter."""

TIMES_FUNCTION = "times a function"
"""The operator of a mean and the function that modifies it, which keeps its fraction."""

_DRAWS, _MOST_CASES, _MOST_STEPS = 1000, 500, 1000
_whole = np.vectorize(lambda x: whole(float(x)), otypes=[float])
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "\\": lambda a, b: np.trunc(_whole(a) / _whole(b)),
    "@": lambda a, b: np.fmod(_whole(a), _whole(b)),
    "ABS": np.abs,
    "EXP": np.exp,
    "LOG": np.log,
    "SIN": np.sin,
    "COS": np.cos,
    "FLT": np.positive,
    **dict.fromkeys(("SQR", "SQRT"), np.sqrt),
    **dict.fromkeys(("INT", "FIX"), _whole),
}


class _Unknown(Exception):
    """Only a run can tell the value."""


class Estimator:
    def __init__(self, program: Program, dialect: Dialect) -> None:
        self._program = program
        self.expressions = expressions_for(replace(program, dialect=dialect))
        self._stored = StoredValues(program)
        self._steps = self._draws = 0
        self._certain = False

    def cases(self, node: Expression) -> Cases:
        """An operand's values, or none if only a run can tell them."""
        return self._attempt(lambda: self._operand(node, "operand"), certain=False)

    def is_whole(self, node: Expression, arithmetic: str) -> bool:
        """Whether constants and tables prove that an expression never has a fraction."""
        cases = self._attempt(lambda: self._value(node, arithmetic), certain=True)
        return bool(cases) and all(np.allclose(c, np.round(c), 0, 1e-9) for c in cases)

    def variable_arithmetic(self, variable: Instruction) -> str:
        return "stepwise" if self.expressions.is_stepwise(variable) else "real"

    def divides_whole(self, quotient: nodes.Binary, arithmetic: str) -> bool:
        if arithmetic != "operand":
            return arithmetic == "stepwise"
        return self.expressions.exact(quotient).kind <= Kind.WHOLE

    def _attempt(self, work: Callable[[], Cases], certain: bool) -> Cases:
        self._steps, self._draws, self._certain = 0, 0, certain
        try:
            with np.errstate(all="raise", under="ignore"):
                return work()
        except (_Unknown, RecursionError, ArithmeticError):
            return []

    def _operand(self, node: Expression, arithmetic: str) -> Cases:
        return self._cut(self._value(node, arithmetic), self.expressions.truncates)

    def _term(self, node: Expression, arithmetic: str) -> Cases:
        return self._cut(self._value(node, arithmetic), arithmetic == "stepwise")

    @staticmethod
    def _cut(cases: Cases, truncates: bool) -> Cases:
        return list(map(_whole, cases)) if truncates else cases

    def _value(self, node: Expression, arithmetic: str) -> Cases:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _Unknown
        match node:
            case nodes.Number(value):
                return [np.array([float(value)])]
            case nodes.Group(inner):
                return self._value(inner, arithmetic)
            case nodes.Name():
                definitions = self._program.formulas_of(node)
                return _either([self._value(d["formula"], "operand") for d in definitions])
            case nodes.Unary("-", operand):
                return [-case for case in self._term(operand, arithmetic)]
            case nodes.Binary(operator, mean, nodes.Sna() as factor) if operator == TIMES_FUNCTION:
                return _apply(np.multiply, self._operand(mean, arithmetic), self._sna(factor))
            case nodes.Binary(operator, left, right) if operator in _OPERATIONS:
                if operator == "/" and self.divides_whole(node, arithmetic):
                    operator = "\\"
                terms = self._term(left, arithmetic), self._term(right, arithmetic)
                return _apply(_OPERATIONS[operator], *terms)
            case nodes.Call(name, (argument,)) if name in _OPERATIONS:
                return _apply(_OPERATIONS[name], self._value(argument, arithmetic))
            case nodes.Sna():
                truncates = self.expressions.truncates and not self.expressions.keeps_fraction(node)
                return self._cut(self._sna(node), truncates)
        raise _Unknown

    def _sna(self, node: nodes.Sna) -> Cases:
        if node.family == "FN":
            return _either([self._function(f) for f in self._program.formulas_of(node)])
        if node.family == "V":
            variables = self._program.formulas_of(node)
            if any(variable.verb.holds is Kind.TRUTH for variable in variables):
                raise _Unknown
            return _either(
                [self._term(v["formula"], self.variable_arithmetic(v)) for v in variables]
            )
        if self._certain:
            raise _Unknown
        if node.family in ("RN", "FRN"):
            return [self._fractions() if node.family == "FRN" else self._random_numbers()]
        values = self._stored.read_by(node)
        if None in values:
            raise _Unknown
        return _either([self._operand(value, "operand") for value in filter(None, values)])

    def _function(self, function: Instruction) -> Cases:
        is_curve = function.keyword("shape") == "C"
        if is_curve and self._certain:
            raise _Unknown
        evaluate = self._operand if function.keyword("shape") in "EM" else self._value
        ys = [evaluate(y, "operand") for _, y in function.points]
        if self._certain or not is_random(function):
            return _either(ys)
        xs = np.concatenate([self._value(x, "operand")[0][:1] for x, _ in function.points])
        fractions = self._fractions()
        if is_curve:
            return _apply(lambda *y: np.interp(fractions, xs, np.concatenate(y)), *ys)
        steps = np.minimum(np.searchsorted(xs, fractions), len(xs) - 1)
        return _apply(lambda *y: np.select([steps == n for n in range(len(y))], y), *ys)

    def _random_numbers(self) -> Draws:
        """Each draw of an expression has its own order, the same in every dialect."""
        self._draws += 1
        return np.random.default_rng(self._draws).permutation(_DRAWS).astype(float)

    def _fractions(self) -> Draws:
        return (self._random_numbers() + 0.5) / _DRAWS


def _either(alternatives: Sequence[Cases]) -> Cases:
    if not alternatives:
        raise _Unknown
    return [case for cases in alternatives for case in cases]


def _apply(operation: Callable[..., Any], *operands: Cases) -> Cases:
    if prod(map(len, operands)) > _MOST_CASES:
        raise _Unknown
    return [operation(*values) for values in product(*operands)]
