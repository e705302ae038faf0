"""PLUS procedures as trees. `row` counts the procedure's own lines from 0."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from lark import Lark, Token, v_args

from . import nodes
from .nodes import Expression
from .parser import ExpressionBuilder, build_parser, check_depth


@dataclass(eq=False)
class Sequence:
    row: int
    statements: list[Statement]


@dataclass(eq=False)
class Conditional:
    row: int
    condition: Expression
    then: Statement
    otherwise: Statement | None


@dataclass(eq=False)
class Repetition:
    row: int
    condition: Expression
    body: Statement


@dataclass(eq=False)
class Jump:
    row: int
    label: str


@dataclass(eq=False)
class Labelled:
    row: int
    label: str
    body: Statement


@dataclass(eq=False)
class Exit:
    row: int
    value: Expression


@dataclass(eq=False)
class Temporaries:
    row: int
    names: list[str]
    shape: tuple[Expression, ...] = ()


@dataclass(eq=False)
class Assign:
    row: int
    target: Expression
    value: Expression


@dataclass(eq=False)
class Invocation:
    row: int
    call: Expression


Statement: TypeAlias = (
    Sequence | Conditional | Repetition | Jump | Labelled | Exit | Temporaries | Assign | Invocation
)


def parts(statement: Statement) -> list[Statement]:
    match statement:
        case Sequence(_, statements):
            return statements
        case Conditional(_, _, then, otherwise):
            return [then, otherwise] if otherwise else [then]
        case Repetition(body=body) | Labelled(body=body):
            return [body]
    return []


def expressions(statement: Statement) -> tuple[Expression, ...]:
    match statement:
        case (
            Conditional(condition=only)
            | Repetition(condition=only)
            | Exit(value=only)
            | Invocation(call=only)
        ):
            return (only,)
        case Temporaries(shape=shape):
            return shape
        case Assign(_, target, value):
            return (target, value)
    return ()


def walk(root: Statement) -> Iterator[tuple[Statement, int]]:
    """Each statement in source order, with the number of statements around it."""
    stack = [(root, 0)]
    while stack:
        statement, depth = stack.pop()
        yield statement, depth
        stack += [(part, depth + 1) for part in reversed(parts(statement))]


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

    def compound(self, begin: Token, *statements: Statement) -> Statement:
        return Sequence(_row(begin), list(statements))

    def conditional(
        self, word: Token, test: Expression, then: Statement, otherwise: Any
    ) -> Statement:
        return Conditional(_row(word), check_depth(test), then, otherwise)

    def repetition(self, word: Token, test: Expression, body: Statement) -> Statement:
        return Repetition(_row(word), check_depth(test), body)

    def goto(self, word: Token, label: Token) -> Statement:
        return Jump(_row(word), label.upper())

    def exit(self, word: Token, value: Expression | None) -> Statement:
        return Exit(_row(word), check_depth(value or nodes.Number(0)))

    def temporaries(self, word: Token, names: list[str]) -> Statement:
        return Temporaries(_row(word), names)

    def temporary_matrix(
        self, word: Token, name: Token, shape: tuple[Expression, ...]
    ) -> Statement:
        return Temporaries(_row(word), [name.upper()], tuple(map(check_depth, shape)))

    def labelled(self, label: Token, body: Statement) -> Statement:
        return Labelled(_row(label), label.upper(), body)

    def assignment(self, name: Token, _equals: Token, value: Expression) -> Statement:
        return Assign(_row(name), self.word(name), check_depth(value))

    def cell_assignment(
        self, name: Token, indices: Any, _equals: Token, value: Expression
    ) -> Statement:
        return Assign(_row(name), check_depth(self.cell(name, indices)), check_depth(value))

    def invocation(self, name: Token, arguments: tuple[Expression, ...]) -> Statement:
        return Invocation(_row(name), check_depth(nodes.Call(name.upper(), arguments)))


@cache
def plus_parser() -> Lark:
    return build_parser(_PlusBuilder(cards=False), "procedure", "expression.lark", "plus.lark")
