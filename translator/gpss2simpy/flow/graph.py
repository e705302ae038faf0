"""The block graph as the structuring sees it, and the tree that it makes of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias


class Vertex(Protocol):
    def targets(self) -> Sequence[object]:
        """The next nodes: none, one, or for true and false. Any but an `int` leaves the graph."""

    def is_counted(self) -> bool:
        """A LOOP, which stays inside the method around it."""


def successors(vertex: Vertex) -> list[int]:
    return [target for target in vertex.targets() if isinstance(target, int)]


def reached(starts: Iterable[int], onward: Callable[[int], Iterable[int]]) -> set[int]:
    """The nodes to which `onward` leads from these in any number of steps, and they themselves."""
    found, pending = set(), list(starts)
    while pending:
        if (number := pending.pop()) not in found:
            found.add(number)
            pending += onward(number)
    return found


@dataclass
class Perform:
    node: int


@dataclass
class Choice:
    node: int
    is_negated: bool
    then: list[Part]
    otherwise: list[Part] = field(default_factory=list)


@dataclass
class Repeat:
    body: list[Part]


class Break:
    pass


class Continue:
    pass


@dataclass
class GoTo:
    """The method ends, and the transaction goes on at a head, or outside the graph."""

    target: object


Part: TypeAlias = Perform | Choice | Repeat | Break | Continue | GoTo


def walk(parts: list[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        if isinstance(part, Choice):
            yield from walk(part.then + part.otherwise)
        elif isinstance(part, Repeat):
            yield from walk(part.body)


def heads_reached(parts: list[Part]) -> set[int]:
    """The methods in which these can go on."""
    return {p.target for p in walk(parts) if isinstance(p, GoTo) and isinstance(p.target, int)}
