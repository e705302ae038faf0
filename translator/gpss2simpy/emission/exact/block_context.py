"""What the emitter of one block has to hand."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Protocol

from ...checking.program import Instruction
from ...checking.varying import calls_out, draws
from ...flow.targets import Targets
from ...language.kinds import Kind
from ...python.code import Code, call, literal
from ...python.steps import Branch, Do, Leave, Node, Step, Target
from ...syntax.nodes import Expression
from ..emitters import Emitters
from ..expressions import Expressions
from ..operands import Operands

Emitter = Callable[["BlockContext"], Step]
EMITTERS: Emitters[Emitter] = Emitters()
emits = EMITTERS.emits


class Routes(Protocol):
    """What an emitter may ask of `ExactFlows`, which calls it."""

    expressions: Expressions
    watched: set[int]
    nodes: dict[int, Node]

    @property
    def targets(self) -> Targets: ...
    def jump_to(self, number: int) -> Target: ...
    def entry(self, target: Target) -> str: ...
    def enter_any(self, numbers: Iterable[int] | None) -> None: ...
    def computed(self, node: Expression) -> None: ...
    def add_node(self, node: Node) -> int: ...
    def is_asked(self, number: int) -> bool: ...
    def admission(self, number: int) -> Code: ...
    def ways_helper(self) -> str: ...


class BlockContext(Operands):
    """`block` gives the action. `at` differs from its number only where EXECUTE borrows it."""

    def __init__(self, flows: Routes, block: Instruction, at: int) -> None:
        super().__init__(flows.expressions, block)
        self.flows, self.at = flows, at

    @cached_property
    def calls_out(self) -> bool:
        return calls_out(self.program, self.block.expressions())

    # Operands that a TRANSFER may evaluate first

    def is_drawn_once(self, operand: str) -> bool:
        """Whether a TRANSFER may ask this block first, and would draw its operand again."""
        node = self.block.get(operand)
        is_asked = self.flows.is_asked(self.block.number)
        return node is not None and is_asked and draws(self.program, [node])

    def to_ask(self, operand: str, code: object) -> object:
        return call("xact.keep", code) if self.is_drawn_once(operand) else code

    def to_enter(self, operand: str, code: object) -> object:
        return call("xact.kept", f"lambda: {code}") if self.is_drawn_once(operand) else code

    # Destinations; one that is left out is the next block

    def target(self, operand: str | None = None) -> Target:
        node = self.block.get(operand) if operand else None
        return self.flows.jump_to(self.at + 1) if node is None else self.target_of(node)

    def target_of(self, node: Expression) -> Target:
        if (number := self.program.target(node, self.block)) is not None:
            return self.flows.jump_to(number)
        if label := self.expressions.undefined_label(node):
            return Code(call("self.undefined_label", literal(label)))
        self.flows.computed(node)
        return Code(call("self.block", self.expressions.number(node, self.scope)))

    def method(self, operand: str) -> str:
        return self.flows.entry(self.target(operand))

    def optional_method(self, operand: str) -> str | None:
        return self.method(operand) if operand in self.block else None

    def block_number(self, operand: str) -> object:
        return self.program.target(self.block.get(operand), self.block) or self.number(operand)

    # Steps, each of which calls a method of the transaction

    def call(self, method: str, *arguments: object, **keywords: object) -> str:
        return call(f"xact.{method}", *arguments, **keywords, at=self.at)

    def do(self, method: str, *arguments: object, **keywords: object) -> Do:
        """Each block is yielded, so that the run can pause there."""
        return Do([f"yield {self.call(method, *arguments, **keywords)}"], self.target())

    def leave(self, method: str, *arguments: object, **keywords: object) -> Leave:
        return Leave([f"return {self.call(method, *arguments, **keywords)}"])

    def plain(self, lines: list[str], *, changes: bool = False) -> Do:
        """A block whose action is ordinary Python. One that it has woken takes over afterwards."""
        wakes = changes or self.block.verb.wakes or self.calls_out or self.at in self.flows.watched
        return Do([f"yield {self.call('passes')}", *lines, *["yield"] * wakes], self.target())

    def branch(self, text: str, when_true: Target, when_false: Target) -> Step:
        if when_true == when_false:
            return Do([f"yield {text}"], when_true)
        condition = Code(f"(yield {text})", Kind.TRUTH)
        return Branch(condition, when_true, when_false, counted=self.block.verb.counts_down)

    def with_exit(self, method: str, *arguments: object, **keywords: object) -> Step:
        """A block that answers whether it succeeded, and else leaves by its `exit` operand."""
        text = self.call(method, *arguments, **keywords)
        return self.branch(text, self.target(), self.target("exit"))
