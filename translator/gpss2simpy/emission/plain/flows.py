"""From a deck's blocks to the graph of plain steps."""

from __future__ import annotations

from collections.abc import Iterator

from ...checking.program import Instruction, Program
from ...checking.varying import parts
from ...syntax import nodes
from . import resource_blocks, routing_blocks, set_blocks  # noqa: F401  they register their emitters
from .blocks import EMITTERS
from .expressions import PlainExpressions, counted_block
from .holdings import Holdings, diversion
from .joins import join_copies
from .refusal import NoPlainForm, Refusals
from .sources import Source, as_timer, generate
from .steps import STRIDE
from .successors import Ways
from .writer import Workbench, Writer


class Flows:
    def __init__(self, program: Program, expressions: PlainExpressions, refusals: Refusals) -> None:
        ways = Ways(program)
        self._bench = Workbench(program, expressions, ways, Holdings(program, ways))
        self.graph = self._bench.graph
        self.sources: dict[int, Source] = {}
        """By the step at which their processes begin."""
        self.timers: dict[int, dict[str, object]] = {}
        self._declare_counters()
        for block in sorted(program.blocks, key=lambda block: block.name == "LINK"):
            with refusals.within(block):
                if block.revision or block.name not in (*EMITTERS, "GENERATE"):
                    raise NoPlainForm(
                        "a block that changes between runs" if block.revision else block.name
                    )
                if block.number in self._bench.holdings.states:
                    self._write(Writer(self._bench, block))

    def unreached(self) -> list[Instruction]:
        states = self._bench.holdings.states
        return [block for block in self._bench.program.blocks if block.number not in states]

    def simplify(self) -> None:
        self.graph.tidy(self.sources)
        for entry, source in self.sources.items():
            if (timer := as_timer(self.graph, entry, source)) is not None:
                self.timers[entry] = timer
        self.graph.tidy(self.sources)
        join_copies(self.graph, self._bench.expressions.variables)
        self.graph.tidy(self.sources)

    def _declare_counters(self) -> None:
        program = self._bench.program
        for reader in (*program.blocks, *program.commands):
            for family, number in _counts_read(program, reader):
                self._bench.expressions.counter(family, number)

    def _write(self, writer: Writer) -> None:
        block = writer.block
        enters_late = self._enters_late(block)
        if not enters_late:
            if any(read == block.number for _, read in _counts_read(writer.program, block)):
                raise NoPlainForm("this use of a block's own N or W")
            self._count_entry(writer)
        if block.verb.creates:
            self.sources[block.number * STRIDE] = generate(writer)
        else:
            EMITTERS[block.name](writer)
        if enters_late:
            self._count_entry(writer)
        if (counter := writer.expressions.counters.get(("W", block.number))) is not None:
            if writer.ways.own(block) != [block.number + 1] or not writer.is_open:
                raise NoPlainForm("the SNA W of a block with several ways out")
            if not self._is_left_late(block.number):
                writer.do(f"{counter}.value -= 1")
        if writer.is_open:
            writer.go(block.number + 1)
        waits = writer.has_waited and block.name != "ADVANCE"
        if waits and any(map(diversion, writer.holdings.threats(writer.state))):
            raise NoPlainForm("a wait from which a PREEMPT or FUNAVAIL sends the transaction away")

    def _enters_late(self, block: Instruction) -> bool:
        """Whether its entry counts after its steps, since GPSS evaluates the operands first."""
        is_straight = self._bench.ways.own(block) == [block.number + 1] and block.name != "SPLIT"
        stays = block.verb.delays or block.verb.waits
        may_refuse = block.verb.may_refuse and "exit" not in block
        return may_refuse or block.verb.creates or (is_straight and not stays)

    def _is_left_late(self, number: int) -> bool:
        """Whether those in a block stay there until the next one admits them."""
        following = self._bench.program.block(number + 1)
        is_only_way = self._bench.holdings.entrances[number + 1] == {number}
        return following is not None and self._enters_late(following) and is_only_way

    def _count_entry(self, writer: Writer) -> None:
        counters, number = writer.expressions.counters, writer.block.number
        if ("W", number - 1) in counters and self._is_left_late(number - 1):
            writer.do(f"{counters['W', number - 1]}.value -= 1")
        for family in "NW":
            if (family, number) in counters:
                writer.do(f"{counters[family, number]}.value += 1")


def _counts_read(program: Program, reader: Instruction) -> Iterator[tuple[str, int]]:
    """The SNAs N and W that a statement reads, each with its block."""
    for node in parts(program, reader.expressions()):
        if isinstance(node, nodes.Sna) and node.of and node.family in ("N", "W"):
            number = counted_block(program, node.of, reader if reader.number else None)
            if number:
                yield node.family, number
