"""The block graph, and the structured code that is made of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from ..emission.code import Code, Remark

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

    def successors(self) -> list[int]:
        return [target for target in self.targets() if isinstance(target, int)]
