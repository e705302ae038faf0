"""Expression trees."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from ..language.snas import CLASSES

_Node = TypeVar("_Node")


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class String:
    value: str


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Keyword:
    """A word such as ALL, or an SNA class, in an operand that takes one."""

    word: str


@dataclass(frozen=True)
class Sna:
    """`Q$LINE` is Sna("Q", Name("LINE")); `Q*3` is Sna("Q", Sna("P", Number(3)))."""

    family: str
    of: Expression | None = None
    subscripts: tuple[Expression, ...] = ()

    @property
    def entity(self) -> str:
        """The kind of thing that it reads; empty for one that stands alone, such as AC1."""
        return "" if self.of is None else CLASSES[self.family].entity


@dataclass(frozen=True)
class Ampervariable:
    name: str
    index: Expression | None = None


@dataclass(frozen=True)
class Relative:
    """A block counted from the present one, as in `*+3`."""

    offset: int


@dataclass(frozen=True)
class Unary:
    operator: str
    operand: Expression


@dataclass(frozen=True)
class Binary:
    operator: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Group:
    """Parentheses. They matter in one place: `(FN$X)` as operand B is a spread."""

    inner: Expression


Expression: TypeAlias = (
    Number
    | String
    | Name
    | Keyword
    | Sna
    | Ampervariable
    | Relative
    | Unary
    | Binary
    | Call
    | Group
)


def children(node: Expression) -> tuple[Expression, ...]:
    match node:
        case Sna(_, of, subscripts) if of is not None:
            return (of, *subscripts)
        case Ampervariable(_, index) if index is not None:
            return (index,)
        case Unary(_, inner) | Group(inner):
            return (inner,)
        case Binary(_, left, right):
            return (left, right)
        case Call(_, arguments):
            return arguments
    return ()


def preorder(root: _Node, below: Callable[[_Node], Sequence[_Node]]) -> Iterator[_Node]:
    """The nodes of a tree, in the order of its text."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += reversed(below(node))


def walk(node: Expression) -> Iterator[Expression]:
    return preorder(node, children)


def depth(node: Expression) -> int:
    levels, level = 0, [node]
    while level:
        levels += 1
        level = [child for parent in level for child in children(parent)]
    return levels


def ungrouped(node: Expression) -> Expression:
    while isinstance(node, Group):
        node = node.inner
    return node


def is_function(node: Expression | None) -> bool:
    """As operand B of GENERATE or ADVANCE, a function is a factor and no spread."""
    return isinstance(node, Sna) and node.family == "FN"


def typed_matrix(family: str, key: Expression) -> Expression:
    """Matrix 1 of a type other than fullword goes by a name such as MH1."""
    is_typed = family in ("MH", "MB", "ML")
    return Name(f"{family}{key.value}") if is_typed and isinstance(key, Number) else key
