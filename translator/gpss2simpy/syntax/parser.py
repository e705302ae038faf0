"""Parsing operands with the grammar in `expression.lark`."""

from __future__ import annotations

import math
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, TypeGuard

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from ..language.snas import ATOMS, BYTE_MATRIX, CLASSES
from ..options import MAX_OPERATIONS
from ..problems import LimitMistake, Mistake
from . import nodes
from .nodes import Expression

_SPELLINGS = {
    "OR": "|",
    "AND": "&",
    "NOT": "~",
    "E": "=",
    "NE": "!=",
    "/=": "!=",
    "<>": "!=",
    "L": "<",
    "LE": "<=",
    "G": ">",
    "GE": ">=",
    "#": "*",
}
_SNA = re.compile(r"([A-Z]+)(?:([0-9]+)|\$(\w+))")
_LONE_TOKEN = re.compile(r"(?P<number>[0-9]+(\.[0-9]*)?|\.[0-9]+)|[^\W\d_]\w*(\$\w+)?")
_MAX_DIGITS = 15


@v_args(inline=True)
class ExpressionBuilder(Transformer[Token, Any]):
    def __init__(self, cards: bool, usual_order: bool = False) -> None:
        super().__init__()
        self.usual_order = usual_order
        self.classes = {name for name, sna in CLASSES.items() if sna.exists(cards)}
        self.atoms = {name for name, sna in ATOMS.items() if sna.exists(cards)}
        self.cards = cards

    def number(self, token: str) -> nodes.Number:
        if token.isdigit() and len(token) <= _MAX_DIGITS:
            return nodes.Number(int(token))
        if not math.isfinite(float(token)):
            raise Mistake("this number is too large; the largest is about 1e308")
        return nodes.Number(float(token))

    def string(self, token: Token) -> nodes.String:
        return nodes.String(token[1:-1].replace(token[0] * 2, token[0]))

    def word(self, token: str) -> Expression:
        word = token.upper()
        if word in self.atoms:
            return nodes.Sna(word)
        sna = _SNA.fullmatch(word)
        if sna and sna[1] in self.classes:
            return self._sna(sna[1], self._key(sna[2] or sna[3]))
        if sna and self.cards and sna[1] == "K" and sna[2]:
            return self.number(sna[2])
        if "$" in word:
            cause = f"{word.partition('$')[0]} is no SNA class"
            raise Mistake(f"{cause}; before $ stands a class such as Q, X or FN")
        return nodes.Name(word)

    def _sna(
        self, family: str, of: Expression, subscripts: tuple[Expression, ...] = ()
    ) -> nodes.Sna:
        of = nodes.typed_matrix(family, of) if self.cards else of
        return nodes.Sna(BYTE_MATRIX if self.cards and family == "MB" else family, of, subscripts)

    def _key(self, text: str) -> Expression:
        return self.number(text) if re.fullmatch("[0-9]+", text) else nodes.Name(text.upper())

    def indirect(self, token: Token) -> nodes.Sna:
        family, _, parameter = token.upper().partition("*")
        return self._sna(family, self.parameter(token, parameter))

    def parameter(self, _star: Token, key: str) -> Expression:
        key = key.upper().lstrip("$")
        sna = _SNA.fullmatch(key)
        if sna and sna[1] in self.classes and CLASSES[sna[1]].entity == "parameter":
            return self.word(key)  # as in Q*PH3
        if not re.fullmatch(r"\w+", key):
            raise Mistake(f"* is followed by a parameter's number or name, not by {key}")
        return nodes.Sna("P", self._key(key))

    def ampervariable(self, token: Token) -> nodes.Ampervariable:
        return nodes.Ampervariable(token.upper())

    def relative(self, _star: Token, sign: Token, offset: Token) -> nodes.Relative:
        return nodes.Relative(int(self.number(offset).value) * (-1 if sign == "-" else 1))

    def arguments(self, *arguments: Expression | None) -> tuple[Expression, ...]:
        return tuple(argument for argument in arguments if argument is not None)

    def call(self, callee: Expression, arguments: tuple[Expression, ...]) -> Expression:
        match callee, arguments:
            case nodes.Name(name), (first, *subscripts) if name in self.classes:
                return self._sna(name, first, tuple(subscripts))
            case nodes.Name(name), _:
                return nodes.Call(name, arguments)
            case nodes.Sna(family, of), _ if of is not None:
                return nodes.Sna(family, of, arguments)
            case nodes.Ampervariable(name), (index,):
                return nodes.Ampervariable(name, index)
        raise Mistake("parentheses cannot follow here; put an operator before them")

    def cell(self, matrix: Token, subscripts: tuple[Expression, ...]) -> nodes.Sna:
        return nodes.Sna("MX", nodes.Name(matrix.upper()), subscripts)

    def group(self, inner: Expression) -> nodes.Group:
        return nodes.Group(inner)

    def unary(self, operator: Token, operand: Expression) -> Expression:
        if operator == "+":
            return operand
        if operator == "-" and isinstance(operand, nodes.Number):
            return nodes.Number(-operand.value)
        return nodes.Unary(_spelling(operator), operand)

    def binary(self, left: Expression, operator: Token, right: Expression) -> nodes.Binary:
        # The grammar has World's order. Elsewhere `@` ranks with `*` and `/`: a@b*c is (a@b)*c.
        later = []
        while self.usual_order and operator == "@" and _is_product(right):
            later.append(right)
            right = right.left
        result = nodes.Binary(_spelling(operator), left, right)
        for step in reversed(later):
            result = nodes.Binary(step.operator, result, step.right)
        return result


def _is_product(node: Expression) -> TypeGuard[nodes.Binary]:
    return isinstance(node, nodes.Binary) and node.operator in ("*", "/", "\\")


def _spelling(operator: Token) -> str:
    return _SPELLINGS.get(operator.upper().strip("'"), str(operator))


def build_parser(builder: ExpressionBuilder, start: str, *grammars: str) -> Lark:
    grammar = "\n".join((files(__package__) / name).read_text("utf-8") for name in grammars)
    grammar = grammar.replace("SNA_CLASSES", "|".join(sorted(filter(str.isalpha, builder.classes))))
    return Lark(grammar, start=start, parser="lalr", transformer=builder)


_builder = cache(ExpressionBuilder)


@cache
def _parser(cards: bool, usual_order: bool) -> Lark:
    return build_parser(_builder(cards, usual_order), "expression", "expression.lark")


def swap_star(text: str) -> str:
    """Undo World's setting in which `*` multiplies and `#` is indirection."""
    swapped = {"*": "#", "#": "*"}
    return re.sub(
        r'"[^"]*"|/\*.*?\*/|[*#]', lambda m: swapped.get(m[0], m[0]), text, flags=re.DOTALL
    )


def check_depth(expression: Expression) -> Expression:
    if nodes.depth(expression) > MAX_OPERATIONS:
        raise LimitMistake(
            f"the expression nests deeper than the limit of {MAX_OPERATIONS} operations"
        )
    return expression


def describe(error: UnexpectedInput, text: str) -> str:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        if text.count("(") > text.count(")"):
            return "a ) is missing"
        return "something is missing at the end of this expression or statement"
    found = error.token if isinstance(error, UnexpectedToken) else text[error.pos_in_stream or 0]
    if found == "\ufffd":
        return "a character here could not be decoded; name the file's encoding with --encoding"
    return f"{found} is not expected here"


@lru_cache(maxsize=4096)
def parse_expression(text: str, cards: bool = False, usual_order: bool = False) -> Expression:
    """A Mistake's column counts from the start of `text`."""
    # Most operands are one token, and most runs are over sooner than the parser is built.
    if token := _LONE_TOKEN.fullmatch(text):
        builder = _builder(cards, usual_order)
        return builder.number(text) if token["number"] else builder.word(text)
    try:
        return check_depth(_parser(cards, usual_order).parse(text))  # type: ignore[arg-type]
    except UnexpectedInput as error:
        raise Mistake(describe(error, text), error.pos_in_stream) from None
