"""GENERATE: a process that starts the others, or the end of the run."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...checking.program import Instruction
from ...python.code import Code, Compound, Item, Remark, Simple, call, integer, numeral
from .refusal import NoPlainForm
from .resource_blocks import duration, never_changes
from .routing_blocks import admission
from .steps import Arrive, Delay, Graph, Start, Terminate
from .variables import DELAY, PRIORITY
from .writer import Writer, as_int


@dataclass
class Source:
    block: Instruction
    interval: Code | None
    first: Code | None
    limit: Code | None
    priority: Code | None
    """None where it makes no difference."""
    is_regular: bool
    """Whether its times never change."""
    held_up: list[Item] = field(default_factory=list)
    """What waits until the first block can be entered."""
    computes_priority: bool = False

    def remark(self) -> Remark:
        source = self.block.source
        return Remark([], source.comment, [source.line])

    def is_population(self) -> bool:
        """Whether all its transactions are there from the start."""
        is_timed = self.interval or self.first or self.priority or self.held_up
        return self.limit is not None and not is_timed

    def _timeout(self, delay: object, remark: Remark | None = None) -> list[Item]:
        before: list[Item] = []
        if self.computes_priority:
            before = [Simple(f"{DELAY} = {delay}"), Simple(f"{PRIORITY} = {self.priority}")]
            timeout = call("self.timeout", DELAY, priority=PRIORITY)
        elif self.priority is not None:
            timeout = call("self.timeout", delay, priority=self.priority)
        else:
            timeout = call("self.env.timeout", delay)
        return [*before, Simple(f"yield {timeout}", remark or Remark())]

    def body(self, launch: str) -> list[Item]:
        """It draws the next interval before the new process moves, as GPSS does."""
        interval, arrival = self.interval or 0, [*self.held_up, Simple(launch)]
        if self.limit is None and self.first is not None:
            later = [*arrival, *self._timeout(interval, self.remark())]
            return [*self._timeout(self.first), Compound("while True", later)]
        if self.limit is None:
            return [Compound("while True", [*self._timeout(interval, self.remark()), *arrival])]
        if integer(self.limit) == 1:
            return [*self._timeout(self.first or interval, self.remark()), *arrival]
        delay = interval if self.first is None else f"{interval} if n else {self.first}"
        heading = f"for {'_' if self.first is None else 'n'} in range({as_int(self.limit)})"
        return [Compound(heading, [*self._timeout(delay, self.remark()), *arrival])]

    def population(self, launch: str) -> Item:
        assert self.limit is not None
        if integer(self.limit) == 1:
            return Simple(launch, self.remark())
        return Compound(f"for _ in range({as_int(self.limit)})", [Simple(launch)], self.remark())


def generate(writer: Writer) -> Source:
    block, expressions, dialect = writer.block, writer.expressions, writer.program.dialect
    with expressions.without_transaction("a GENERATE"):
        first = writer.number("first")
        source = Source(
            block,
            duration(writer, dialect.generate_stream),
            None if first is None or first.constant == 0 else first,
            writer.number("limit"),
            writer.number("priority") if writer.state.priority is None else None,
            never_changes(writer) and "spread" not in block,
            computes_priority=writer.state.priority is None,
        )
    if source.priority is None:
        source.priority = writer.priority()
    else:
        source.priority = expressions.whole(source.priority)
    if dialect.earliest_arrival and not (source.interval or source.first):
        source.first = numeral(dialect.earliest_arrival)
    stalls = dialect.arrivals_stall and not (source.limit and integer(source.limit) == 1)
    if stalls and (is_open := admission(writer, block.number + 1)) is not None:
        if expressions.usage.variables - {PRIORITY}:
            raise NoPlainForm("a GENERATE that is held up by what its transaction carries")
        source.held_up = writer.waiting_for(is_open)
        source.held_up[0].remark = Remark(beside="this holds up the next arrival")
    expressions.usage.variables.clear()
    writer.do(purpose=Arrive(writer.state.priority))
    return source


def as_timer(graph: Graph, entry: int, source: Source) -> dict[str, object] | None:
    """If it only ends the run, the arguments of `end_after`. Its steps then do the rest."""
    if not source.is_regular or source.held_up:
        return None
    (number,), limit = graph[entry].ways, source.limit and integer(source.limit)
    length, entrances = source.first or source.interval, graph.entrances()
    if (source.limit and not limit) or (limit != 1 and (source.first or not source.interval)):
        return None
    if length is None and isinstance(wait := graph[number].purpose, Delay):
        length, (number,) = wait.time, graph[number].ways
    first, last = number, entry
    while len((step := graph[number]).ways) == 1 and len(entrances[number]) == 1:
        if step.waits or isinstance(step.purpose, Start):
            return None
        last, (number,) = number, step.ways
    if length is None or not isinstance(step.purpose, Terminate):
        return None
    if (count := integer(step.purpose.count)) is None:
        return None
    graph[entry].ways = [first]
    graph[last].ways = []
    return {
        "length": length,
        "count": count != 1 and count,
        "priority": source.priority,
        "limit": limit,
    }
