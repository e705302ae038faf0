"""What the emitter of one block has to hand. It adds the block's steps one after another."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...checking.program import Instruction, Program
from ...python.code import (
    Code,
    Compound,
    Item,
    Remark,
    Simple,
    call,
    comparison,
    is_literal,
    literal,
    negated,
)
from ...syntax import nodes
from ...syntax.nodes import Expression
from ..expressions import FLOW
from .expressions import PlainExpressions, Usage
from .holdings import Holdings
from .refusal import NoPlainForm
from .steps import STRIDE, Arrive, Fail, Graph, Purpose, Step, Store
from .successors import Ways
from .variables import PRIORITY, WAY


@dataclass
class Workbench:
    """What the writers of all blocks share."""

    program: Program
    expressions: PlainExpressions
    ways: Ways
    holdings: Holdings
    graph: Graph = field(default_factory=Graph)


class Writer:
    def __init__(self, bench: Workbench, block: Instruction) -> None:
        self.block = block
        self.program, self.expressions = bench.program, bench.expressions
        self.ways, self.holdings = bench.ways, bench.holdings
        self.variables = bench.expressions.variables
        self.state = bench.holdings.states[block.number]
        self.scope = replace(FLOW, block=block)
        self._graph = bench.graph
        self._next = block.number * STRIDE
        self._loose: list[tuple[Step, int]] = []
        """The ways that lead to whatever comes next."""
        self.is_open, self.has_waited = True, False
        self.expressions.usage, self.expressions.priority = Usage(), self.state.priority

    # Operands, each None if it is left out

    def number(self, operand: str) -> Code | None:
        return self.expressions.optional(self.block.get(operand), self.scope)

    def value(self, operand: str) -> Code:
        return self.expressions.value(self.block[operand], self.scope)

    def entity(self, kind: str) -> str:
        return self.expressions.entity(kind, self.block[kind], self.scope)

    def parameter(self, operand: str = "parameter", of: Instruction | None = None) -> str:
        block = of or self.block
        return self.expressions.local(
            block[operand], self.scope, block.cell_types.get(operand, "P")
        )

    def stream(self, number: int) -> str:
        return self.expressions.entity("stream", nodes.Number(number))

    def priority(self) -> Code | None:
        """None where it makes no difference."""
        if not self.holdings.has_priorities or self.expressions.priority == 0:
            return None
        return self.expressions.read(PRIORITY)

    def timeout(self, delay: object) -> str:
        if (priority := self.priority()) is None:
            return call("self.env.timeout", delay)
        return call("self.timeout", delay, priority=priority)

    # Steps. Each needs the variables that have been read since the one before.

    def add(self, step: Step) -> int:
        number, source = self._next, self.block.source
        is_first = number == self.block.number * STRIDE
        is_source = isinstance(step.purpose, Arrive)  # its comments go with the arrivals
        step.remark = (
            Remark(source.above, source.comment) if is_first and not is_source else Remark()
        )
        step.remark.origins = [source.line]
        step.reads |= self.expressions.usage.variables
        self.expressions.usage = Usage()
        self._join(number)
        self._graph[number] = step
        self._next += 1
        self.has_waited |= step.waits
        self._loose, self.is_open = [(step, len(step.ways) - 1)] * bool(step.ways), bool(step.ways)
        return number

    def _join(self, number: int) -> None:
        for step, index in self._loose:
            step.ways[index] = number

    def do(
        self,
        *lines: str | Item,
        waits: bool = False,
        writes: str = "",
        purpose: Purpose | None = None,
    ) -> None:
        items = [Simple(line) if isinstance(line, str) else line for line in lines]
        written = {writes} if writes else set()
        self.add(Step(items, None, [0], writes=written, waits=waits, purpose=purpose))

    def store(self, name: str, value: Code, operator: str = "=", has_effect: bool = False) -> None:
        if operator != "=":
            self.expressions.usage.variables.add(name)
        self.do(writes=name, purpose=Store(name, value, operator, has_effect))

    def end(self, *lines: str, purpose: Purpose | None = None) -> int:
        return self.add(Step([Simple(line) for line in lines], purpose=purpose))

    def waiting_for(self, condition: Code) -> list[Item]:
        """It tests again when one of the entities changes that were read since the last step."""
        usage = self.expressions.usage
        events = [f"{self.expressions.ours(entity)}.changed" for entity in usage.entities]
        events += ["self.tick"] * usage.has_clock
        body: list[Item] = [Simple(f"yield {' | '.join(events) or 'self.env.event()'}")]
        if self.holdings.has_priorities:
            turn = Remark(beside="higher priorities look first")
            body.append(Simple(f"yield {self.timeout(0)}", turn))
        return [Compound(f"while {negated(condition)}", body)]

    def wait_until(self, condition: Code) -> None:
        self.do(*self.waiting_for(condition), waits=True)

    # Ways

    def go(self, target: int) -> None:
        """To a block."""
        if not self.ways.is_open(target):
            message = literal("the deck has no block to go to from here")
            self.end(f"raise RuntimeError({message})", purpose=Fail())
            return
        if not self._loose:
            self.do()
        self._join(target * STRIDE)
        self._loose, self.is_open = [], False

    def fork(self, test: Code, step: Step | None = None) -> Step:
        """The steps that follow are for a test that holds, until `otherwise`."""
        step = replace(step or Step(), test=test, ways=[0, 0])
        self.add(step)
        self._loose = [(step, 0)]
        return step

    def otherwise(self, fork: Step, way: int = 1) -> None:
        self._loose, self.is_open = [(fork, way)], True

    def aside(self) -> int:
        """Begin steps that nothing leads to yet. Returns the number of the first."""
        self._loose = []
        return self._next

    def go_if(self, test: Code, target: int) -> None:
        fork = self.fork(test)
        self.go(target)
        self.otherwise(fork)

    def jump(self, node: Expression | None, of: Instruction | None = None) -> None:
        """To where an operand leads."""
        block = of or self.block
        if (number := self.ways.fixed(node, block)) is not None:
            self.go(number)
            return
        assert node is not None
        if self.ways.is_unbounded(node) or not (numbers := self.ways.to(node, block)):
            raise NoPlainForm("a jump that may lead to any block")
        self.store(WAY, self.expressions.whole(self.expressions.number(node, self.scope)))
        self.choose({number: self.expressions.label(number) for number in numbers})

    def jump_if(self, test: Code, node: Expression | None, step: Step | None = None) -> None:
        fork = self.fork(test, step)
        self.jump(node)
        self.otherwise(fork)

    def choose(self, ways: dict[int, Code]) -> None:
        """To the block whose value the variable `way` has."""
        *others, last = ways
        for number in others:
            self.go_if(comparison(self.expressions.read(WAY), "==", ways[number]), number)
        self.go(last)


def as_int(code: Code, plus: int = 0) -> str:
    """For `range`. Variables are annotated as floats."""
    if is_literal(code):
        return str(int(float(code.text)) + plus)
    return call("whole", code) + (f" + {plus}" if plus else "")
