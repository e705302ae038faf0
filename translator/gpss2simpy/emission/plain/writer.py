"""What the emitter of one block has to hand. It adds the block's steps one after another."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from ...checking.program import Instruction
from ...checking.varying import is_unsteady
from ...language.kinds import Kind
from ...python.code import Code, Level, call, comparison, literal, minus, negated
from ...python.statements import Item, Remark, Simple
from ...syntax import nodes
from ...syntax.nodes import Expression
from ..operands import Operands
from .conditions import has_effect
from .counting import Counting
from .expressions import PlainExpressions, Usage
from .holdings import Holdings
from .refusal import NoPlainForm
from .steps import STRIDE, Arrive, Fail, Graph, Purpose, Step, Store, Take
from .successors import Successors
from .variables import FOUND, WAY
from .waking import Waking

_DULL_LABEL = re.compile(
    r"OUT|TERM\w*|END\w*|EXIT|FIN\w*|DONE|NEXT|SKIP|BYE|AGAIN|BACK|LOOP|MET\w*"
)


class Workbench:
    """What the writers of all blocks share."""

    def __init__(self, expressions: PlainExpressions) -> None:
        program, subjects = expressions.program, expressions.subjects
        self.program, self.expressions, self.graph = program, expressions, Graph()
        self.successors = Successors(program, subjects)
        self.holdings = Holdings(program, subjects, self.successors)
        self.waking = Waking(program, subjects, self.successors, self.holdings)
        self.counting = Counting(expressions, self.successors, self.holdings, self.waking)

    @cached_property
    def has_comments(self) -> bool:
        return any(block.source.comment.strip() for block in self.program.blocks)

    @cached_property
    def has_unannounced_waits(self) -> bool:
        """Whether a process may wait for what wakes nobody when it changes, as an ampervariable."""
        waits = (each for block in self.program.blocks for each in self.successors.asked_by(block))
        never = Code("False")
        return any(self.expressions.waiting(never, [*w.expressions()]) is not never for w in waits)


class Writer(Operands):
    expressions: PlainExpressions

    def __init__(self, bench: Workbench, block: Instruction) -> None:
        super().__init__(bench.expressions, block)
        self.bench, self.successors, self.holdings = bench, bench.successors, bench.holdings
        self.variables, self.subjects = bench.expressions.variables, bench.expressions.subjects
        self.state = bench.holdings.states[block.number]
        self._graph = bench.graph
        self._next = block.number * STRIDE
        self._loose: list[tuple[Step, int]] = []
        """The ways that lead to whatever comes next."""
        self.is_open = True
        self.closing: list[str] = []
        """The statements that must follow the block's action, whichever way it then takes."""
        self.expressions.usage, self.expressions.priority = Usage(), self.state.priority

    # Operands

    def stream(self, number: int) -> str:
        return self.expressions.entity("stream", nodes.Number(number))

    def is_unsteady(self, *operands: str) -> bool:
        """Whether evaluating these may draw a number or call a procedure, so that order counts."""
        return is_unsteady(self.program, filter(None, map(self.block.get, operands)))

    def is_settled(self, operand: str) -> bool:
        """Whether it is written out or is a parameter, so that no other statement can alter it."""
        node = self.block[operand]
        if isinstance(node, nodes.Sna) and node.family.startswith("P") and node.of:
            node = node.of
        return isinstance(node, nodes.Name | nodes.Number)

    def is_constant(self, *operands: str) -> bool:
        """Whether those that are given keep one value throughout a run, as an EQU name does."""
        given = (self.block[operand] for operand in operands if operand in self.block)
        return all(self.program.constant(node) is not None for node in given)

    def ahead(self, wish: str, code: object, is_needed: bool = True) -> str:
        """Evaluate it now into a variable, where Python would do that later than GPSS, or twice."""
        if not is_needed:
            return str(code)
        read = self.expressions.usage.variables
        self.store(name := self.variables.spare(wish), Code(str(code)), has_effect=True)
        self.expressions.usage.variables |= read | {name}
        return name

    # Steps. Each needs the variables that have been read since the one before.

    def add(self, step: Step) -> int:
        number, source, usage = self._next, self.block.source, self.expressions.usage
        is_first = number == self.block.number * STRIDE
        is_source = isinstance(step.purpose, Arrive)  # its comments go with the arrivals
        step.remark = self._remark() if is_first and not is_source else Remark()
        step.remark.origins = [source.line]
        step.reads |= usage.variables
        self.expressions.findings.numbers_matter |= usage.has_names
        self.expressions.usage = Usage()
        self._join(number)
        self._graph[number] = step
        self._next += 1
        self._loose, self.is_open = [(step, len(step.ways) - 1)] * bool(step.ways), bool(step.ways)
        return number

    def _remark(self) -> Remark:
        source, label = self.block.source, self._telling_label()
        if self.block.verb.ends:
            return Remark(source.above, source.comment or label)
        return Remark([*source.above, *[f"{label}:"] * bool(label)], source.comment)

    def _telling_label(self) -> str:
        """In a deck without comments, the label of a block that begins a branch says what that is."""
        label, block = self.block.source.label, self.block
        is_joined = block.number - 1 in self.holdings.entrances[block.number]
        is_word = re.fullmatch(r"[^\W\d]{3,}", label) and re.search("[AEIOUАЕИОУ]", label)
        is_telling = is_word and not _DULL_LABEL.fullmatch(label)
        before = self.program.block(block.number - 1)
        is_branch = not is_joined or (before is not None and before.name == "TRANSFER")
        return label if is_telling and is_branch and not self.bench.has_comments else ""

    def _join(self, number: int) -> None:
        for step, index in self._loose:
            step.ways[index] = number

    def do(self, *lines: str | Item, purpose: Purpose | None = None) -> None:
        items = [Simple(line) if isinstance(line, str) else line for line in lines]
        self.add(Step(items, None, [0], purpose=purpose))

    def wait(self, event: str, *, into: str = "") -> None:
        items: list[Item] = [Simple(f"{into} = yield {event}" if into else f"yield {event}")]
        self.add(Step(items, None, [0], writes={into} - {""}, waits=True))

    def ask(self, take: Take) -> None:
        self.add(Step([], None, [0], writes={take.name}, waits=True, purpose=take))

    def store(self, place: str, value: Code, sign: str = "", has_effect: bool = False) -> None:
        """Set a local variable or what the process carries, or with a sign add to it."""
        if place not in self.variables:
            self.do(f"{place} = {value}" if not sign else _increase(place, sign, value))
            return
        store = Store(place, value, f"{sign}=", has_effect)
        if sign and self.expressions.stored("parameter") is Kind.ANY:
            store = Store(place, sum_with_text(place, sign, value))
        adds = {place} if sign else set()
        self.add(Step([], None, [0], adds=adds, writes={place}, purpose=store))

    def assign(self, value: Code, sign: str = "") -> None:
        """Store in the parameter that the block names."""
        self.expressions.note_stored(self.block["parameter"], self.scope, self.family())
        with self.expressions.identifying():
            place = self.parameter()
        self.store(place, value, sign)

    def assign_unless(self, failed: Code, value: Callable[[], Code]) -> None:
        """Set the parameter operand if the block has found something, and else take its exit."""
        self.exit_if(failed)
        if "parameter" in self.block:
            self.assign(value())

    def give_way_after(self, block: Instruction, changes_counts: bool) -> None:
        """Let a higher priority move after a block that may wake one."""
        if self.bench.waking.is_overtaken(block, changes_counts):
            self.closing.append("yield self.higher_first()")

    def end(self, *lines: str, purpose: Purpose | None = None) -> None:
        self.add(Step([Simple(line) for line in lines], purpose=purpose))

    def close(self) -> None:
        """Write the statements of `closing`."""
        lines, self.closing = self.closing, []
        for line in lines:
            self.wait(line.removeprefix("yield ")) if line.startswith("yield ") else self.do(line)

    # Ways

    def go(self, target: int) -> None:
        """To a block."""
        self.close()
        if not self.successors.is_open(target):
            self.fail()
            return
        if not self._loose:
            self.do()
        self._join(target * STRIDE)
        self._loose, self.is_open = [], False

    def fail(self) -> None:
        message = literal("the deck has no block to go to from here")
        self.end(f"raise RuntimeError({message})", purpose=Fail())

    def fork(self, test: Code, step: Step | None = None) -> Step:
        """The steps that follow are for a test that holds, until `otherwise`."""
        if self.closing:
            if step is not None:
                self.add(replace(step, ways=[0], purpose=None))
                self.expressions.usage.variables |= step.writes
            self.store(FOUND, test, has_effect=True)
            self.close()
            test, step = self.expressions.read(FOUND, Kind.TRUTH), None
        step = replace(step or Step(), test=test, ways=[0, 0])
        self.add(step)
        self._loose = [(step, 0)]
        return step

    def otherwise(self, fork: Step) -> None:
        self._loose, self.is_open = [(fork, 1)], True

    def aside(self) -> int:
        """Begin steps that nothing leads to yet. Returns the number of the first."""
        self._loose = []
        return self._next

    def jump(self, node: Expression | None) -> None:
        """To where an operand leads."""
        successors = self.successors
        if (number := successors.fixed(node, self.block)) is not None:
            self.go(number)
            return
        assert node is not None
        if successors.is_unbounded(node) or not (numbers := successors.to(node, self.block)):
            raise NoPlainForm("a jump that may lead to any block")
        way = self.expressions.whole(self.expressions.number(node, self.scope))
        self.store(WAY, way, has_effect=has_effect(way))
        ways = {number: self.expressions.label(number) for number in numbers}
        self.choose(ways, is_complete=successors.is_sure(node))

    def jump_if(self, test: Code, node: Expression | None, step: Step | None = None) -> None:
        if self.closing and self.successors.fixed(node, self.block) is None:
            raise NoPlainForm("a computed exit from a block after which others may move")
        fork = self.fork(test, step)
        self.jump(node)
        self.otherwise(fork)

    def exit_if(self, test: Code) -> None:
        """To the `exit` operand, before the block has acted, so that each way has its `closing`."""
        closing, self.closing = self.closing, []
        fork = self.fork(test)
        self.closing = [*closing]
        self.jump(self.block.get("exit"))
        self.otherwise(fork)
        self.closing = closing

    def leave_unless(self, succeeds: str) -> None:
        """A call that answers whether it has succeeded, and else leads to the `exit` operand."""
        if "exit" in self.block:
            self.jump_if(negated(Code(succeeds, Kind.TRUTH)), self.block["exit"])
        else:
            self.do(succeeds)

    def choose(self, ways: dict[int, Code], is_complete: bool = True) -> None:
        """To the block whose value the variable `way` has."""
        self.close()
        *others, last = ways
        for number in others if is_complete else ways:
            fork = self.fork(comparison(self.expressions.read(WAY), "==", ways[number]))
            self.go(number)
            self.otherwise(fork)
        self.go(last) if is_complete else self.fail()

    def fixed_block(self, operand: str, otherwise: str) -> int:
        """The block that an operand names. `otherwise` is what has no plain form if there is none."""
        number = self.successors.fixed(self.block[operand], self.block)
        if number is None or not self.successors.is_open(number):
            raise NoPlainForm(otherwise)
        return number

    def method_for_others(self, operand: str) -> str | None:
        """The method in which another process goes on. `Methods` puts its name in."""
        if operand not in self.block:
            return None
        number = self.fixed_block(operand, "sending another transaction to a computed block")
        if number not in self.holdings.states:  # nobody can be there to be sent
            return None
        return self._graph.mention(number * STRIDE)


def _increase(place: str, sign: str, value: Code) -> str:
    """A parameter that has never been set counts as 0."""
    key = place.removeprefix("self.p[").removesuffix("]")
    return call("self.p.add", key, minus(value) if sign == "-" else value)


def sum_with_text(place: str, sign: str, value: Code) -> Code:
    """The sum or difference, where the place may hold a string."""
    return Code(f"number({place}) {sign} {value.within(Level.PRODUCT)}")
