"""What each block does and where it leads, and the statements of a structured method."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

from ..flow.graph import Break, Choice, GoTo, Part, Perform, Repeat
from .code import Code, negated
from .statements import BreakText, If, Item, Remark, Return, Simple, While, returning

Target: TypeAlias = int | Code
"""A node, or an expression for a method that only the run can tell."""


@dataclass
class Do:
    """Statements, then a jump."""

    lines: list[str]
    then: Target
    as_return: str = ""
    """One statement for both, should the jump be a return; `{}` is the method."""


@dataclass
class Branch:
    condition: Code
    when_true: Target
    when_false: Target
    counted: bool = False
    """A LOOP, which stays inside the method around it."""


@dataclass
class Leave:
    """Statements of which the last returns."""

    lines: list[str]


Step: TypeAlias = Do | Branch | Leave


@dataclass
class Node:
    step: Step
    remark: Remark = field(default_factory=Remark)

    def targets(self) -> list[Target]:
        match self.step:
            case Do(then=then):
                return [then]
            case Branch(when_true=first, when_false=second):
                return [first, second]
        return []

    def is_counted(self) -> bool:
        return isinstance(self.step, Branch) and self.step.counted


def statements(
    parts: list[Part], nodes: dict[int, Node], method: Callable[[int], str]
) -> list[Item]:
    """`method` gives the expression for the method that starts at a node."""
    out: list[Item] = []
    for before, part in pairwise([None, *parts]):
        match part:
            case Perform(number):
                node = nodes[number]
                assert not isinstance(node.step, Branch)
                lines = node.step.lines
                if isinstance(node.step, Leave):
                    lines = [*lines[:-1], Return(lines[-1])]
                first, *others = lines
                out += [Simple(first, node.remark), *map(Simple, others)]
            case Choice(number, is_negated, then, otherwise):
                node = nodes[number]
                assert isinstance(node.step, Branch)
                test = negated(node.step.condition) if is_negated else node.step.condition
                arms = (statements(arm, nodes, method) for arm in (then, otherwise))
                out.append(If(test, next(arms), next(arms), node.remark))
            case Repeat(body):
                out.append(While.around(statements(body, nodes, method)))
            case GoTo(int(head)):
                step = nodes[before.node].step if isinstance(before, Perform) else None
                if isinstance(step, Do) and step.as_return:
                    out[-1] = Simple(Return(step.as_return.format(method(head))), out[-1].remark)
                else:
                    out.append(Simple(returning(method(head))))
            case GoTo(code):
                out.append(Simple(returning(code)))
            case _:
                out.append(Simple(BreakText("break") if isinstance(part, Break) else "continue"))
    return out
