"""Expressions in GPSS/H and IBM's GPSS: typed cells, ampervariables, and names with fixed numbers."""

from __future__ import annotations

import re
from dataclasses import replace

from ..checking.numbering import CELLS, Numbering
from ..checking.program import Instruction, Key, Program
from ..checking.varying import may_draw, parts
from ..language.kinds import Kind
from ..language.snas import CLASSES
from ..python.code import Code, call, comparison, is_literal, literal, numeral
from ..python.identifiers import Identifiers
from ..syntax import nodes
from ..syntax.nodes import Expression
from .expressions import FLOW, Expressions, Scope

_RANGES = {"H": "halfword", "B": "byte", "L": "floating"}
_TYPED_KEY = re.compile(r"X([HBL])(?:\$(.+)|(\d+))")


def _in_range(letter: str, number: object) -> str:
    return call(_RANGES[letter], number) if letter in _RANGES else str(number)


class CardExpressions(Expressions):
    @property
    def numbering(self) -> Numbering:
        assert isinstance(self.program.numbering, Numbering)
        return self.program.numbering

    # Names

    def fixed_number(self, kind: str, key: Key) -> object:
        letter = self.numbering.type_of(kind, key)
        if kind == "savevalue" and (typed := _TYPED_KEY.fullmatch(str(key))):
            letter, key = typed[1], typed[2] or int(typed[3])
        elif kind == "savevalue" and "F" not in (types := self.numbering.types[kind, key]):
            letter = next(iter(types), letter)
        if isinstance(key, int) and letter not in _RANGES:
            return None
        if isinstance(key, str) and self.program.is_user_variable(key):
            return _in_range(letter, super().name(key, FLOW)) if letter in _RANGES else None
        number = self.numbering.numbers.get((kind, letter, key))
        return number and _in_range(letter, number)

    def name(self, name: str, scope: Scope) -> Code:
        program = self.program
        if name in scope.locals or name in program.labels:
            return super().name(name, scope)
        if program.is_user_variable(name):
            is_whole = isinstance(program.constant(nodes.Name(name)), int)
            return replace(super().name(name, scope), kind=Kind.WHOLE if is_whole else Kind.NUMBER)
        for kind in ("facility", "storage", "queue", "chain", "switch", "table"):
            if self.numbering.numbers.get((kind, "", name)) == self.numbering.by_name[name]:
                return Code(f"{self.entity(kind, nodes.Name(name), scope)}.number", Kind.COUNT)
        return numeral(self.numbering.by_name[name], Kind.COUNT)

    # Cells

    def parameter(self, node: Expression, scope: Scope = FLOW, family: str = "P") -> str:
        """A name serves as its own key, unless the deck computes parameter numbers."""
        numbering, key = self.numbering, self.static_key(node, scope)
        letter = numbering.type_of("parameter", key, family)
        computed, mixed = numbering.parameters_are_computed, len(numbering.parameter_types) > 1
        number: object = key
        if key is None or (isinstance(key, str) and self.program.is_user_variable(key)):
            number = self.whole(self.number(node, scope))
        elif isinstance(key, str) and (computed or key in self.program.definitions["numbering"]):
            number = numbering.numbers["parameter", letter, key]
        elif isinstance(key, str):
            has_types = len(numbering.types["parameter", key]) > 1
            return literal(f"P{letter}${key}" if has_types else key)
        return _in_range(letter, number) if mixed else str(number)

    def cell(self, family: str, node: Expression, scope: Scope) -> str:
        kind = "matrix" if family in ("MF", "MB") else CLASSES[family].entity
        if kind not in CELLS:
            return super().cell(family, node, scope)
        if (key := self.static_key(node, scope)) is None:
            letter = self.numbering.type_of(kind, None, family)
            return call(f"self.{kind}", _in_range(letter, self.number(node, scope)))
        key = self.cell_key(family, key)
        return self.handle(kind, key) if scope.handles else self.look_up(kind, key)

    def cell_key(self, family: str, key: Key) -> Key:
        """A savevalue that is no fullword shows its type, unless its name alone tells it."""
        if family not in ("XH", "XB", "XL"):
            return key
        if isinstance(key, int):
            return f"{family}{key}"
        return f"{family}${key}" if len(self.numbering.types["savevalue", key]) > 1 else key

    def cell_kind(self, kind: str, family: str, node: Expression, scope: Scope) -> Kind:
        if kind not in CELLS:
            return Kind.NUMBER
        is_real = self.numbering.type_of(kind, self.static_key(node, scope), family) == "L"
        return Kind.NUMBER if is_real else Kind.WHOLE

    def for_cell(self, code: Code, kind: str, family: str, node: Expression, scope: Scope) -> Code:
        is_real = self.cell_kind(kind, family, node, scope) is Kind.NUMBER
        return self.numeric(code) if is_real else self.whole(code)

    def sna(self, node: nodes.Sna, scope: Scope) -> Code:
        code = super().sna(node, scope)
        if node.of is not None and node.family != "MP" and node.entity in CELLS:
            return replace(code, kind=self.cell_kind(node.entity, node.family, node.of, scope))
        return code

    def keeps_fraction(self, node: nodes.Sna) -> bool:
        return node.family in ("FRN", "PL", "XL", "ML")

    def preamble(self) -> list[str]:
        """The sizes of the parameters whose keys do not show them."""
        numbering, lines = self.numbering, []
        for letter in sorted(numbering.parameter_types & {"H", "B"}):
            names = [
                literal(key)
                for kind, own, key in numbering.numbers
                if (kind, own) == ("parameter", letter) and isinstance(key, str)
            ]
            if len(numbering.parameter_types) == 1:
                lines.append(call("self.size_parameters", literal(_RANGES[letter])))
            elif names:
                lines.append(call("self.size_parameters", literal(_RANGES[letter]), *names))
        return lines

    # Ampervariables

    def declaration(self, name: str) -> Instruction:
        return self.program.definitions["ampervariable"][name][0]

    def _holds(self, name: str) -> Kind:
        kind = self.declaration(name).verb.holds
        assert kind is not None
        return kind

    def exact(self, node: Expression, scope: Scope = FLOW) -> Code:
        if not isinstance(node, nodes.Ampervariable):
            return super().exact(node, scope)
        text = self.user_variable(node.name)
        if node.index is not None:
            text += f"[{self.number(node.index, scope)}]"
        return Code(text, self._holds(node.name))

    def for_ampervariable(self, code: Code, name: str) -> Code:
        declaration = self.declaration(name)
        if declaration.verb.holds is Kind.WHOLE:
            return self.whole(code)
        if declaration.verb.holds is Kind.NUMBER:
            return self.numeric(code)
        length = self.optional(declaration.get("length")) or 1
        return Code(call("strings.left", code, length), Kind.TEXT)

    def compare(self, left: Code, operator: str, right: Code) -> Code:
        if left.kind is Kind.TEXT and right.kind is Kind.TEXT:  # trailing blanks do not count
            return comparison(Code(f"{left}.rstrip()"), operator, Code(f"{right}.rstrip()"))
        return super().compare(left, operator, right)

    # Arithmetic

    def function(self, node: Expression, scope: Scope = FLOW) -> Code:
        code = super().function(node, scope)
        return code if self.truncates else replace(code, kind=Kind.NUMBER)

    def variable_kind(self, variable: Instruction) -> Kind:
        return Kind.WHOLE if variable.verb.holds is Kind.WHOLE else super().variable_kind(variable)

    def is_stepwise(self, variable: Instruction) -> bool:
        return variable.verb.holds is Kind.WHOLE or super().is_stepwise(variable)

    def divide(self, left: Code, right: Code, scope: Scope) -> Code:
        """Whole by whole is whole, but in an FVARIABLE. Division by zero gives 0."""
        is_whole = scope.arithmetic != "real" and max(left.kind, right.kind) <= Kind.WHOLE
        if is_literal(right) and float(right.text):
            arithmetic = "stepwise" if is_whole else "real"
            return super().divide(left, right, replace(scope, arithmetic=arithmetic))
        code = Code(call("ratio", left, right))
        return self.whole(code) if is_whole else code

    def waiting(self, condition: Code, roots: list[Expression]) -> Code:
        unannounced = (
            isinstance(node, nodes.Ampervariable) or may_draw(self.program, node)
            for node in parts(self.program, roots)
        )
        if not any(unannounced):
            return condition
        return Code(call("self.each_pass", condition), Kind.TRUTH)


def expressions_for(program: Program) -> Expressions:
    return (CardExpressions if program.cards else Expressions)(program, Identifiers(program))
