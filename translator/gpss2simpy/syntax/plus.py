"""PLUS procedures as trees. `row` counts the procedure's own lines from 0."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from lark import Lark, Token, v_args

from . import nodes
from .nodes import Expression
from .parser import ExpressionBuilder, build_parser, check_depth


@dataclass(eq=False)
class Statement:
    row: int

    def __post_init__(self) -> None:
        for expression in expressions(self):
            check_depth(expression)


@dataclass(eq=False)
class Sequence(Statement):
    statements: list[Statement]


@dataclass(eq=False)
class Conditional(Statement):
    condition: Expression
    then: Statement
    otherwise: Statement | None


@dataclass(eq=False)
class Repetition(Statement):
    condition: Expression
    body: Statement


@dataclass(eq=False)
class Jump(Statement):
    label: str


@dataclass(eq=False)
class Labelled(Statement):
    label: str
    body: Statement


@dataclass(eq=False)
class Exit(Statement):
    value: Expression


@dataclass(eq=False)
class Temporaries(Statement):
    names: list[str]
    shape: tuple[Expression, ...] = ()


@dataclass(eq=False)
class Assign(Statement):
    target: Expression
    value: Expression


@dataclass(eq=False)
class Invocation(Statement):
    call: Expression


def _members(statement: Statement) -> Iterator[object]:
    for value in vars(statement).values():
        yield from value if isinstance(value, list | tuple) else [value]


def parts(statement: Statement) -> list[Statement]:
    return [member for member in _members(statement) if isinstance(member, Statement)]


def expressions(statement: Statement) -> list[Expression]:
    return [member for member in _members(statement) if isinstance(member, Expression)]


def _row(token: Token) -> int:
    return (token.line or 1) - 1


@v_args(inline=True)
class _PlusBuilder(ExpressionBuilder):
    def procedure(
        self, _kind: Token, _name: Token, parameters: list[str] | None, body: Statement
    ) -> Any:
        return parameters or [], body

    def names(self, *words: Token) -> list[str]:
        return [word.upper() for word in words]

    def compound(self, begin: Token, *statements: Statement) -> Sequence:
        return Sequence(_row(begin), list(statements))

    def conditional(
        self, word: Token, test: Expression, then: Statement, otherwise: Any
    ) -> Conditional:
        return Conditional(_row(word), test, then, otherwise)

    def repetition(self, word: Token, test: Expression, body: Statement) -> Repetition:
        return Repetition(_row(word), test, body)

    def goto(self, word: Token, label: Token) -> Jump:
        return Jump(_row(word), label.upper())

    def exit(self, word: Token, value: Expression | None) -> Exit:
        return Exit(_row(word), value or nodes.Number(0))

    def temporaries(self, word: Token, names: list[str]) -> Temporaries:
        return Temporaries(_row(word), names)

    def temporary_matrix(
        self, word: Token, name: Token, shape: tuple[Expression, ...]
    ) -> Statement:
        return Temporaries(_row(word), [name.upper()], shape)

    def labelled(self, label: Token, body: Statement) -> Labelled:
        return Labelled(_row(label), label.upper(), body)

    def assignment(self, name: Token, _equals: Token, value: Expression) -> Assign:
        return Assign(_row(name), self.word(name), value)

    def cell_assignment(
        self, name: Token, indices: Any, _equals: Token, value: Expression
    ) -> Assign:
        return Assign(_row(name), self.cell(name, indices), value)

    def invocation(self, name: Token, arguments: tuple[Expression, ...]) -> Invocation:
        return Invocation(_row(name), nodes.Call(name.upper(), arguments))


@cache
def plus_parser() -> Lark:
    return build_parser(_PlusBuilder(cards=False), "procedure", "expression.lark", "plus.lark")
