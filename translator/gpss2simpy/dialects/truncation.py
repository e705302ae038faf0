"""Where a dialect of whole numbers drops a fraction that a dialect of real numbers keeps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from simpy_gpss.core.dialects import Dialect

from ..checking.program import Instruction, Program
from ..checking.rules import SMALL_MEAN, is_random
from ..emission.expressions import CLOCKS, COMPARISONS
from ..emission.whole_names import holds_whole, whole_operands
from ..language.kinds import Kind
from ..language.library import LIBRARY
from ..language.snas import CLASSES
from ..language.verbs import STORES, Role
from ..problems import Line
from ..syntax import nodes
from ..syntax.nodes import Expression
from .estimates import TIMES_FUNCTION, Draws, Estimator

_SMALL_MEAN_OF_A_SPREAD = 5
_COMPUTED = nodes.Sna("XN1")
"""Stands for an entity's number that only the run knows."""


@dataclass(frozen=True)
class Doubt:
    """A line, and what each reading makes of it."""

    line: Line
    whole: str
    real: str


class _Fraction(Enum):
    """What becomes of a value's fraction where it is used."""

    KEPT = auto()
    DROPPED = auto()
    """Dropped in a dialect of whole numbers only."""
    ALWAYS_DROPPED = auto()
    """Dropped in both readings, as in an entity's number."""


@dataclass(frozen=True)
class _Use:
    node: Expression
    fraction: _Fraction
    arithmetic: tuple[str, str] = ("operand", "operand")
    """The `Scope.arithmetic` in whole and in real numbers."""


class Truncation:
    def __init__(self, program: Program, real: Dialect) -> None:
        self._program = program
        self._whole, self._real = Estimator(program, program.dialect), Estimator(program, real)
        self._settled: set[_Use] = set()
        self.harmless: Line | None = None
        """The first random time that is truncated, but is long enough to bear it."""
        self.harm = next(self._doubts(), None)

    def small_spread(self) -> Doubt | None:
        """The first delay whose spread may leave only a few whole times."""
        for block in self._program.all_blocks():
            spread, mean = block.get("spread"), block.get("mean") or nodes.Number(0)
            if spread is None or nodes.is_function(spread):
                continue
            width = self._program.constant(spread)
            if width is not None and not 0 < width < _SMALL_MEAN_OF_A_SPREAD:
                continue
            least = min((case.mean() for case in self._whole.cases(mean)), default=None)
            if least is None or least < _SMALL_MEAN_OF_A_SPREAD:
                around = "a mean that may be small" if least is None else f"{least:.3g}"
                whole = f"this spread gives only whole times around {around}"
                real = "any time between its ends, which makes for other waits"
                return Doubt(block.line, whole, real)
        return None

    def _doubts(self) -> Iterator[Doubt]:
        harmless_times: set[Expression] = set()
        for instruction in (*self._program.all_blocks(), *self._program.commands):
            for use, is_time in self._operands(instruction):
                if is_time and use.node in harmless_times:
                    continue
                if (found := self._first_loss(use, instruction.line)) is None:
                    continue
                pairs = list(
                    zip(self._whole.cases(use.node), self._real.cases(use.node), strict=False)
                )
                differing = [pair for pair in pairs if not np.allclose(*pair, 0, 1e-9)]
                harmed = [pair for pair in differing if not (is_time and _is_harmless(*pair))]
                if is_time and not harmed and any(_is_harmless(*pair) for pair in pairs):
                    harmless_times.add(use.node)
                    self.harmless = self.harmless or instruction.line
                else:
                    yield _doubt(*found, instruction.line, harmed)

    def _operands(self, instruction: Instruction) -> Iterator[tuple[_Use, bool]]:
        """Each operand, and whether it is a time. Formulas and names count where they are read."""
        if instruction.verb.defines in ("variable", "function", "name"):
            return
        operands = dict(instruction.operands)
        if "function" in operands:
            operands["function"] = nodes.Sna("FN", operands["function"])
        for base, factor in (("mean", "spread"), ("value", "function")):
            if base in operands and nodes.is_function(operands.get(factor)):
                operands[base] = nodes.Binary(TIMES_FUNCTION, operands[base], operands.pop(factor))
        if searched := instruction.keyword("class"):
            operands["class"] = nodes.Sna(searched, _COMPUTED)
        for name, node in operands.items():
            is_time = instruction.verb.delays and name in ("mean", "first")
            yield _Use(node, self._fraction_of(instruction, name)), is_time

    def _fraction_of(self, instruction: Instruction, operand: str) -> _Fraction:
        places = {
            o.name for o in instruction.verb.operands if o.role in (Role.BLOCK, Role.PARAMETER)
        }
        if operand in whole_operands(instruction) | places | {"target"}:
            return _Fraction.ALWAYS_DROPPED
        if operand == "value" and (cell := _cell_written_by(instruction)):
            if holds_whole(self._real.expressions, *cell):
                return _Fraction.ALWAYS_DROPPED
            if "function" not in instruction and not holds_whole(self._whole.expressions, *cell):
                return _Fraction.KEPT
        is_class_limit = instruction.verb.defines == "table" and operand != "argument"
        is_kept = is_class_limit or operand in ("mode", "formula")
        return _Fraction.KEPT if is_kept else _Fraction.DROPPED

    def _first_loss(self, root: _Use, line: Line) -> tuple[Expression, Line] | None:
        """The part of an operand that may lose a fraction, and its line."""
        pending, seen = [(root, line)], set[_Use]()
        while pending:
            use, line = pending.pop()
            if use in seen or use in self._settled:
                continue
            seen.add(use)
            use = self._as_it_acts(use)
            if use.fraction is _Fraction.DROPPED and self._makes_fraction(use):
                return use.node, line
            pending += reversed(list(self._parts(use, line)))
        self._settled |= seen
        return None

    def _as_it_acts(self, use: _Use) -> _Use:
        match use.fraction, use.node:
            case _Fraction.KEPT, nodes.Sna() as sna:
                if not self._whole.expressions.keeps_fraction(sna):
                    return replace(use, fraction=_Fraction.DROPPED)
            case _Fraction.DROPPED, nodes.Binary() | nodes.Call():
                if self._real.is_whole(use.node, use.arithmetic[1]):
                    return replace(use, fraction=_Fraction.KEPT)
        return use

    def _makes_fraction(self, use: _Use) -> bool:
        """Whether its value can have a fraction although its parts have none."""
        match node := use.node:
            case nodes.Number(value):
                return bool(value % 1)
            case nodes.Binary("/"):
                return not self._real.divides_whole(node, use.arithmetic[1])
            case nodes.Binary("^", _, exponent):
                power = self._program.constant(exponent)
                return power is None or power < 0 or bool(power % 1)
            case nodes.Call(name) if name not in ("ABS", "FLT"):
                return name not in LIBRARY or LIBRARY[name].kind is Kind.NUMBER
            case nodes.Sna("FN"):
                return any(f.keyword("shape") == "C" for f in self._program.formulas_of(node))
            case nodes.Sna(family, of) if of is not None and family not in CLOCKS:
                if node.entity in STORES.values():
                    return not holds_whole(self._whole.expressions, node.entity, family, of)
                return CLASSES[family].kind is Kind.NUMBER
        return False

    def _parts(self, use: _Use, line: Line) -> Iterator[tuple[_Use, Line]]:
        node = use.node
        if isinstance(node, nodes.Name):
            for definition in self._program.formulas_of(node):
                yield _Use(definition["formula"], use.fraction), line
        elif isinstance(node, nodes.Sna):
            yield from ((_Use(n, _Fraction.ALWAYS_DROPPED), line) for n in nodes.children(node))
            for definition in self._program.formulas_of(node):
                yield from self._parts_of_formula(definition, use.fraction, line)
        elif isinstance(node, nodes.Binary) and node.operator == TIMES_FUNCTION:
            assert isinstance(node.right, nodes.Sna)
            yield _Use(node.left, _Fraction.DROPPED), line
            if use.fraction is _Fraction.KEPT:  # the product is whole
                use = replace(use, fraction=_Fraction.ALWAYS_DROPPED)
            yield _Use(node.right, use.fraction), line
        else:
            fraction = _fraction_of_parts(use)
            yield from ((_Use(n, fraction, use.arithmetic), line) for n in nodes.children(node))

    def _parts_of_formula(
        self, definition: Instruction, fraction: _Fraction, line: Line
    ) -> Iterator[tuple[_Use, Line]]:
        if definition.verb.defines == "function":
            yield from ((_Use(y, fraction), line) for _, y in definition.points)
            if not is_random(definition):
                yield _Use(definition["argument"], _Fraction.DROPPED), definition.line
            return
        whole, real = (each.variable_arithmetic(definition) for each in (self._whole, self._real))
        if real == "stepwise":
            fraction = _Fraction.ALWAYS_DROPPED
        elif definition.verb.holds is Kind.TRUTH:
            fraction = _Fraction.DROPPED
        yield _Use(definition["formula"], fraction, (whole, real)), definition.line


def _fraction_of_parts(use: _Use) -> _Fraction:
    match use.node:
        case nodes.Group():
            return use.fraction
        case nodes.Binary("\\" | "@") | nodes.Call("INT" | "FIX"):
            return _Fraction.ALWAYS_DROPPED
    whole, real = use.arithmetic
    if whole == "stepwise":
        is_shared = real == "stepwise" and not isinstance(use.node, nodes.Call)
        return _Fraction.ALWAYS_DROPPED if is_shared else _Fraction.DROPPED
    is_truth = isinstance(use.node, nodes.Binary) and use.node.operator in (*COMPARISONS, "&", "|")
    return use.fraction if use.fraction is _Fraction.DROPPED and not is_truth else _Fraction.KEPT


def _cell_written_by(instruction: Instruction) -> tuple[str, str, Expression] | None:
    if kind := STORES.get(instruction.name):
        return kind, instruction.cell_types.get(kind, ""), instruction[kind]
    match instruction.get("target"):
        case nodes.Sna(family, of, entity=entity) if of is not None:
            return entity, family, of
    return None


def _is_harmless(whole: Draws, real: Draws) -> bool:
    """A random time with a mean of 50 loses half a unit, unless a factor is truncated too."""
    mean = real.mean()
    is_long = real.size > 1 and mean + 0.5 >= SMALL_MEAN
    return bool(is_long and abs(mean - whole.mean()) <= mean / SMALL_MEAN)


def _doubt(part: Expression, line: Line, used: Line, pairs: list[tuple[Draws, Draws]]) -> Doubt:
    if pairs:
        whole, real = min(pairs, key=lambda pair: pair[1].mean())
        verb, digits = ("averages", 2) if real.size > 1 else ("is", 6)
        a, b = (np.format_float_positional(each.mean(), digits, trim="-") for each in (whole, real))
        subject = "a truncated value" if line == used else f"the value on line {used.number}"
        return Doubt(line, f"{subject} {verb} {a}", f"it {verb} {b}")
    match part:
        case nodes.Binary("/"):
            return Doubt(line, "a quotient loses its fraction, so that 7/2 is 3", "it is 3.5")
        case nodes.Sna(name) | nodes.Call(name):
            return Doubt(line, f"the value of {name} loses its fraction", "it keeps it")
    return Doubt(line, "a fraction is dropped", "it is kept")
