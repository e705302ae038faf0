"""GOTO in a procedure or among control statements, structured like the jumps between blocks."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..flow.graph import reached, successors
from ..flow.structure import structure
from ..language.kinds import Kind
from .code import Code, call
from .identifiers import Namespace, base_name
from .statements import (
    Compound,
    If,
    Item,
    Remark,
    Return,
    Simple,
    assignments,
    descend,
    render,
    returning,
)
from .steps import Branch, Do, Leave, Node, statements


@dataclass(eq=False)
class Label(Simple):
    label: str = ""


@dataclass(eq=False)
class Goto(Simple):
    label: str = ""


class Loop(Compound):
    """A `while` that counts its rounds against the run's limit."""

    def __init__(self, test: object, body: list[Item], remark: Remark) -> None:
        self.condition = Code(call("self.repeat", test), Kind.TRUTH)
        super().__init__(f"while {self.condition}", body, remark)


def without_gotos(body: list[Item], variables: list[str], names: Namespace) -> list[Item]:
    """The same body as Python can say it. It must end in a return.

    A label that no `if` or `while` can reach becomes an inner function, which shares `variables`.
    """
    if not any(isinstance(item, Goto) for item in descend(body)):
        return body
    graph = _Graph(body)
    labels = {number: label for label, number in graph.labels.items()}

    named: set[int] = set()

    def part(number: int) -> str:
        named.add(number)
        wish = base_name(labels[number]) if number in labels else f"part_{number}"
        return names.claim(("part", number), wish, f"{wish}_")

    trees = structure(graph.nodes, {1}, loops_start_methods=False)
    bodies = {head: statements(tree, graph.nodes, part) for head, tree in trees.items()}
    if len(bodies) == 1 and 1 not in named:
        return bodies[1]
    functions: list[Item] = []
    for number, items in bodies.items():
        targets = {text.target for _, text in assignments(descend(items))}
        shared = [name for name in variables if name in targets]
        declaration = Simple(f"nonlocal {', '.join(shared)}" if shared else "")
        functions.append(Compound(f"def {part(number)}() -> Value", [declaration, *items]))
    step = names.claim("the next part", "step")
    return [
        *functions,
        Simple(f"{step}: Value = {part(1)}"),
        Compound(f"while callable({step})", [Simple(f"{step} = {step}()")]),
        Simple(returning(step)),
    ]


class _Graph:
    def __init__(self, body: list[Item]) -> None:
        self._numbers = {item: number for number, item in enumerate(descend(body), start=1)}
        self.labels = {i.label: n for i, n in self._numbers.items() if isinstance(i, Label)}
        self.nodes: dict[int, Node] = {}
        self._link(body, 0)
        live = reached([1], lambda number: successors(self.nodes[number]))
        self.nodes = {number: self.nodes[number] for number in sorted(live)}

    def _link(self, items: list[Item], following: int) -> int:
        """Add these items, and return the first one's node."""
        for item in reversed(items):
            number = self._numbers[item]
            self.nodes[number] = Node(self._step(item, number, following), item.remark)
            following = number
        return following

    def _step(self, item: Item, number: int, following: int) -> Do | Branch | Leave:
        if isinstance(item, If):
            then, otherwise = (self._link(way, following) for way in (item.then, item.otherwise))
            return Branch(item.condition, then, otherwise)
        if isinstance(item, Loop):
            return Branch(item.condition, self._link(item.body, number), following)
        if isinstance(item, Compound):  # a loop with no jump in it
            return Do(["\n".join(render([replace(item, remark=Remark())]))], following)
        if isinstance(item, Goto):
            target = self.labels[item.label]
            return Do(["self.repeat()" if target <= number else ""], target)
        is_return = isinstance(item.text, Return)
        return Leave([item.text]) if is_return else Do([item.text], following)
