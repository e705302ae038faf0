"""The methods that transactions run through, and the table of blocks."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from ...checking.program import Instruction, Program
from ...checking.successors import asked_blocks, jumps_of
from ...flow.structure import structure
from ...flow.targets import Targets
from ...language.kinds import Kind
from ...python.code import Code, call, is_literal, literal
from ...python.statements import Def, Item, Remark, Simple
from ...python.steps import Branch, Do, Node, Step, Target, statements
from ...syntax import nodes
from ...syntax.nodes import Expression
from ..arrival_names import arrival_names
from ..expressions import MODEL, Expressions, deferred
from ..operands import Operands
from . import card_blocks, entity_blocks, set_blocks, world_blocks  # noqa: F401  they register their emitters
from .block_context import EMITTERS, BlockContext
from .routing_blocks import ALWAYS, admission, names_xact

_XACT = {"xact": "Transaction"}


class ExactFlows:
    def __init__(self, expressions: Expressions, entries: Iterable[int]) -> None:
        self.program = program = expressions.program
        self.expressions = expressions
        self.watched = _watched_blocks(program)
        self._arrival_names = arrival_names(program)
        self.heads: set[int] = set()
        self.nodes: dict[int, Node] = {}
        self._all_entered = False
        self._computed: set[Expression] = set()
        self._ways_name = ""
        self._asked = asked_blocks(program)
        self._conditions: dict[int, Item] = {}
        self._spare_number = len(program.blocks)
        self._emitting: Instruction | None = None
        self.enter_any(entries)
        stops = {
            program.target(stop["block"], stop) or 0 if "block" in stop else 0
            for stop in program.all_commands()
            if stop.name == "STOP" and stop.keyword("state") != "OFF"
        }
        for block in program.blocks:
            if not block.verb.creates:
                step = self._revised_step(block) if block.revision else self._step(block)
                if block.number in stops or 0 in stops:
                    step = Do([f"yield xact.checkpoint({block.number})"], self.add_node(Node(step)))
                self.nodes[block.number] = Node(step)
        self.generates = [self._generate(b) for b in program.all_blocks() if b.verb.creates]

    def _step(self, block: Instruction) -> Step:
        self._emitting = block
        step = EMITTERS[block.name](BlockContext(self, block, block.number))
        self._emitting = None
        return step

    def _revised_step(self, latest: Instruction) -> Step:
        """A choice among the blocks that have this place in turn, made as a transaction gets here."""
        first, *later = latest.versions()
        otherwise = self._bypass(first) if first.revision else self._version_node(first)
        *between, _ = [first, *later] if first.revision else later
        for block in between:
            otherwise = self.add_node(Node(self._if_revised(block, otherwise)))
        return self._if_revised(latest, otherwise)

    def _bypass(self, inserted: Instruction) -> Target:
        """Where transactions go until this block is inserted."""
        number = inserted.number + 1
        while (b := self.program.block(number)) and not b.as_of(inserted.revision - 1):
            number += 1
        return self.jump_to(number)

    def _if_revised(self, block: Instruction, otherwise: Target) -> Step:
        revised = Code(call("self.revised", block.revision), Kind.TRUTH)
        return Branch(revised, self._version_node(block), otherwise)

    def _version_node(self, block: Instruction) -> int:
        remark = Remark(block.source.above, _labelled(block), [block.line])
        return self.add_node(Node(self._step(block), remark))

    # What the blocks' emitters ask for

    def jump_to(self, number: int) -> Target:
        """A node, or for a GENERATE or the end of the deck the call that stops the run."""
        block = self.program.block(number)
        return number if block and not block.verb.creates else Code(call("self.block", number))

    def entry(self, target: Target) -> str:
        """The expression for the method that starts at a target."""
        if isinstance(target, Code):
            return target.text
        self.heads.add(target)
        return self._method(target)

    def enter_any(self, numbers: Iterable[int] | None) -> None:
        if numbers is None and not self._all_entered:
            self._all_entered = True
            numbers = range(1, len(self.program.blocks) + 1)
        self.heads.update(n for n in numbers or () if isinstance(self.jump_to(n), int))

    @cached_property
    def targets(self) -> Targets:
        return Targets(self.program)

    def computed(self, node: Expression) -> None:
        if node not in self._computed and not self._all_entered:
            self._computed.add(node)
            blocks = self.targets.blocks(node)
            self.enter_any(None if len(blocks) == len(self.program.blocks) else blocks)

    def add_node(self, node: Node) -> int:
        """A node that is no block of the deck."""
        self._spare_number += 1
        self.nodes[self._spare_number] = node
        return self._spare_number

    def is_asked(self, number: int) -> bool:
        return number in self._asked

    def admission(self, number: int) -> Code:
        block = self.program.block(number)
        if self._emitting and self._emitting.number == number:
            block = self._emitting
        if block is None:
            return ALWAYS
        context = BlockContext(self, block, number)
        test = admission(context)
        if number not in self._asked or not block.verb.has_condition or test is ALWAYS:
            return test
        # Written once, so that an edit changes both the block and the TRANSFER that asks it.
        name = self.expressions.identifiers.own(("admits", number), f"admits_{number}")
        parameters = _XACT if names_xact(context) else {}
        answer = Simple(f"return {test}", Remark(origins=[block.line]))
        self._conditions[number] = Def(name, parameters, "Value", [answer])
        return Code(call(f"self.{name}", *parameters), test.kind)

    def _may_refuse(self, number: int) -> bool:
        block = self.program.block(number)
        return any(
            each.verb.borrows or admission(BlockContext(self, each, number)) is not ALWAYS
            for each in (block.versions() if block else ())
        )

    def ways_helper(self) -> str:
        self._ways_name = self.expressions.identifiers.own("ways", "ways")
        return f"self.{self._ways_name}"

    # Output

    def _name(self, number: int) -> str:
        block, before = self.program.block(number), self.program.block(number - 1)
        label = block.source.label if block else ""
        fallback = f"{block.name.lower() if block else 'part'}_{number}"
        if before is not None and before.verb.creates and block is not None:
            label, fallback = label or before.source.label, self._arrival_names[before.number]
        return self.expressions.identifiers.method(number, label, fallback)

    def _method(self, number: int) -> str:
        return f"self.{self._name(number)}"

    def _generate(self, block: Instruction) -> Simple:
        def lazy(code: Code | None) -> object:
            return code if code is None or is_literal(code) else deferred(code)

        target = self.jump_to(block.number + 1)
        to = self.entry(target) if isinstance(target, int) else f"lambda xact: {target}"
        operands = Operands(self.expressions, block, MODEL)
        times = map(lazy, operands.delay())
        keywords = {name: lazy(operands.number(name)) for name in ("first", "limit", "priority")}
        stalls = self.program.dialect.arrivals_stall and self._may_refuse(block.number + 1)
        text = call("self.generate", to, *times, **keywords, stalls=stalls, at=block.number)
        if block.revision:
            text += f".revision = {block.revision}"
        above = [] if isinstance(target, int) and not block.replaces else block.source.above
        return Simple(text, Remark(above, _labelled(block)))

    def methods(self) -> list[Item]:
        self.nodes = dict(sorted(self.nodes.items()))
        bodies = structure(self.nodes, self.heads)
        self.heads = set(bodies)
        for block in self.program.blocks:
            if block.number in self.nodes and not block.revision:
                remark = self.nodes[block.number].remark
                remark.above = block.source.above
                remark.beside = block.source.comment if block.number in bodies else _labelled(block)
        methods: list[Item] = []
        for head, parts in bodies.items():
            body = statements(parts, self.nodes, self._method)
            before = self.program.block(head - 1)
            above = before.versions()[0].source.above if before and before.verb.creates else []
            remark = Remark(above if self.program.block(head) else [])
            methods.append(Def(self._name(head), _XACT, "Flow", body, remark))
        ways = [self._ways()] if self._ways_name else []
        return [*methods, *(self._conditions[n] for n in sorted(self._conditions)), *ways]

    def _ways(self) -> Item:
        tests = ((block.number, self.admission(block.number)) for block in self.program.blocks)
        listed = ", ".join(f"{n}: {deferred(test)}" for n, test in tests if test is not ALWAYS)
        body: list[Item] = [
            Simple('"""For each of these blocks, its method and whether it would admit `xact`."""'),
            Simple(f"tests: Value = {{{listed}}}"),
            Simple("return {self.block(n): tests.get(whole(n), lambda: True) for n in numbers}"),
        ]
        return Def(self._ways_name, {**_XACT, "numbers": "Value"}, "Value", body)

    def table(self) -> list[str]:
        rows = []
        for block in self.program.all_blocks():
            source = block.source
            method = self._name(block.number) if block.number in self.heads else None
            included = source.line.file != self.program.deck.file
            row = call(
                "Block",
                block.number,
                literal(block.name),
                source.line.number,
                literal(source.label) if source.label else None,
                method=method,
                file=included and literal(source.line.file),
                revision=block.revision or None,
            )
            rows.append(row)
        return rows


def _labelled(block: Instruction) -> str:
    return ": ".join(filter(None, (block.source.label, block.source.comment)))


def _may_wait_on_change(block: Instruction) -> bool:
    refuses = block.verb.has_condition and "exit" not in block
    return refuses or (block.verb.transfers and block.keyword("mode") in ("BOTH", "ALL"))


def _watched_blocks(program: Program) -> set[int]:
    """Blocks whose mere entry can wake a transaction of higher priority, through N or W."""
    waiting = list(filter(_may_wait_on_change, program.all_blocks()))
    if not waiting or not program.dialect.overtakes:
        return set()
    if not any("priority" in block or block.name == "ALTER" for block in program.all_blocks()):
        return set()
    watched: set[int] = set()
    for reader in (*waiting, *program.commands):
        for node in reader.walk():
            if not isinstance(node, nodes.Sna) or node.family not in ("N", "W", "MB"):
                continue
            if (block := program.block(program.target(node.of, reader) or 0)) is None:
                return set(range(1, len(program.blocks) + 1))
            watched.add(block.number)
            if node.family != "N":
                exits = (way or 0 for way in jumps_of(block, program))
                watched.update([block.number + 1, *exits])
    return watched
