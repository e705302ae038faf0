"""From a deck's blocks to the graph of plain steps."""

from __future__ import annotations

from ...checking.program import Instruction
from . import resource_blocks, routing_blocks, set_blocks  # noqa: F401  they register their emitters
from .arguments import Arguments
from .blocks import EMITTERS
from .conditions import drop_idle_tests
from .expressions import PlainExpressions
from .joins import join_copies
from .refusal import NoPlainForm, Refusals
from .sources import Source, Timer, as_timer, generate
from .steps import STRIDE, Arrive, Start, block_of
from .writer import Workbench, Writer

_PAUSING = ("SPLIT", "LINK", "ASSEMBLE", "GATHER", "MATCH", "PRIORITY", "TABULATE")


class Flows:
    def __init__(self, expressions: PlainExpressions, refusals: Refusals) -> None:
        self._program = program = expressions.program
        self._bench = Workbench(expressions)
        self._has_groups = any(block.name == "JOIN" for block in program.blocks)
        self.graph = self._bench.graph
        self.sources: dict[int, Source] = {}
        """The sources, by the step at which their processes begin."""
        self.timers: dict[int, Timer] = {}
        self.arguments = Arguments(expressions)
        for block in program.blocks:
            with refusals.within(block):
                if block.revision:
                    raise NoPlainForm("a block that changes between runs")
                if block.name not in EMITTERS and not block.verb.creates:
                    raise NoPlainForm(block.name)
                if block.number in self._bench.holdings.states:
                    self._write(Writer(self._bench, block))

    def unreached(self) -> list[Instruction]:
        states = self._bench.holdings.states
        return [block for block in self._program.blocks if block.number not in states]

    def carry_what_would_be_lost(self) -> None:
        """Let a process carry what it needs once diverted, and what it may read before setting."""
        graph, expressions = self.graph, self._bench.expressions
        variables = expressions.variables
        starts_at_zero = self._program.dialect.parameters_start_at_zero
        needs = graph.needs(variables)
        for head in graph.mentioned:
            expressions.carry(needs[head])
        needs = graph.needs(variables, adding_reads=False)
        for step in graph.values():
            if isinstance(step.purpose, Arrive):
                unset = {name for name in needs[step.ways[0]] if variables[name].is_decks}
                unset -= {*filter(self.arguments.is_never_set, unset)}
                step.purpose.arguments = frozenset(self.arguments.among({*variables}))
                unset -= {name for name in unset if starts_at_zero and variables[name].initial}
                expressions.carry(unset)

    def simplify(self) -> None:
        self.graph.tidy(self.sources)
        self._forget_idle_results()
        drop_idle_tests(self.graph)
        self.graph.tidy(self.sources)
        for entry, source in self.sources.items():
            if (timer := as_timer(self.graph, entry, source)) is not None:
                self.timers[entry] = timer
        self.graph.tidy(self.sources)
        join_copies(self._bench)
        self.graph.tidy(self.sources)

    def _forget_idle_results(self) -> None:
        """What only MARK, SELECT or COUNT stores, and nothing reads, is not kept for visits."""
        variables, wanted = self._bench.expressions.variables, set[str]()
        for number, step in self.graph.items():
            is_result = block_of(self._program, number).name in ("MARK", "SELECT", "COUNT")
            wanted |= step.reads | step.adds | (set() if is_result else step.writes)
            wanted |= {step.purpose.serial} if isinstance(step.purpose, Start) else set()
        for name in variables.keys() - wanted:
            variables[name].is_decks = False

    def _write(self, writer: Writer) -> None:
        block = writer.block
        if block.verb.creates:
            self.sources[block.number * STRIDE] = generate(writer)
        else:
            self._count_entry(writer)
            if not self._only_ends(block):
                writer.give_way_after(block, bool(self._bench.counting.changed_by(block)))
            EMITTERS[block.name](writer)
        if writer.is_open:
            writer.go(block.number + 1)

    def _count_entry(self, writer: Writer) -> None:
        """GPSS evaluates a block's operands, counts the entry, and then acts."""
        block, counting = writer.block, self._bench.counting
        is_read = counting.is_read_by(block)
        if counting.is_admitted_late(block) or (is_read and block.name == "ADVANCE"):
            lines = counting.entry(block, once_admitted=True)
        elif not is_read:
            lines = counting.entry(block)
        elif block.name in _PAUSING or (block.verb.wakes and self._bench.waking.count_watchers()):
            raise NoPlainForm(f"a {block.name} that reads a count which entering it changes")
        else:
            lines, writer.closing = [], counting.entry(block)
        for line in lines:
            writer.do(line)

    def _only_ends(self, block: Instruction) -> bool:
        """Whether the process does nothing more that another could notice."""
        bench, following = self._bench, self._program.block(block.number + 1)
        if following is None or not following.verb.ends or "count" in following:
            return False
        state = bench.holdings.states.get(following.number)
        return (
            bench.successors.own(block) == [following.number]
            and not (bench.counting.changed_by(following) or self._has_groups)
            and not (bench.holdings.diverters or state is None or state.owned)
            and not bench.expressions.findings.carries_all
        )
