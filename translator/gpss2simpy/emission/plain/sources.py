"""GENERATE: a process that starts the others, a population, or the end of the run."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

from ...checking.program import Instruction
from ...python.code import Code, Level, call, integer, is_literal
from ...python.statements import Compound, Item, Remark, Simple
from ...syntax import nodes
from ..expressions import deferred
from .expressions import PROCESS
from .refusal import NoPlainForm
from .resource_blocks import duration
from .steps import Arrive, Graph, Start, Terminate
from .successors import may_refuse
from .variables import DELAY
from .writer import Writer

_LONG_LAMBDA = 60


class Timer(NamedTuple):
    length: Code
    terminates: int
    limit: int | None


@dataclass
class Source:
    block: Instruction
    interval: Code | None
    first: Code | None
    """The time of the first arrival, where that is not the interval."""
    limit: Code | None
    priority: Code | None
    counter: str | None
    has_fixed_limit: bool
    has_fixed_priority: bool
    has_fixed_times: bool
    stalls: bool
    """Whether an arrival that is refused holds up the next."""
    is_random: bool
    draws_past_limit: bool

    def remark(self) -> Remark:
        source = self.block.source
        return Remark([], source.comment, [source.line])

    @property
    def has_offset(self) -> bool:
        return self.block.get("first") not in (None, nodes.Number(0))

    @property
    def is_simple(self) -> bool:
        """Whether constants say all about it."""
        is_fixed = self.has_fixed_times and self.has_fixed_limit and self.has_fixed_priority
        return is_fixed and not self.stalls and not self.counter

    @property
    def is_population(self) -> bool:
        """Whether all its transactions are there from the start."""
        times = {"mean", "spread", "first"} & self.block.operands.keys()
        is_timed = any(self.block[name] != nodes.Number(0) for name in times)
        return self.is_simple and self.limit is not None and not is_timed

    @property
    def _has_written_limit(self) -> bool:
        """Whether its limit, if it has one, is a positive integer that is written out."""
        return self.limit is None or (integer(self.limit) or 0) > 0

    def regular_time(self) -> Code | None:
        """The positive constant that gives all its times, if there is one."""
        is_once = self.limit is not None and integer(self.limit) == 1
        time = self.first or self.interval if is_once else None if self.first else self.interval
        is_positive = time is not None and is_literal(time) and float(time.text) > 0
        return time if self.is_simple and is_positive and self._has_written_limit else None

    def bounded_times(self) -> dict[str, object] | None:
        """The arguments of `every`, for a source with a first time or a limit that is written out."""
        first, limit, gap = self.first if self.has_offset else None, self.limit, self.interval
        is_written = (first is None or is_literal(first)) and self._has_written_limit
        is_free = self.has_fixed_priority and not self.stalls and not self.counter
        if gap is None or not (first or limit) or not (is_written and is_free):
            return None
        if len(gap.text) > _LONG_LAMBDA:
            return None
        if limit and not (is_literal(gap) or self.is_random):  # `every` may evaluate it once more
            return None
        return {"gap": gap if is_literal(gap) else deferred(gap), "first": first, "limit": limit}

    def _timeout(self, delay: object, remark: Remark | None = None) -> list[Item]:
        prioritized: Item = Simple(f"{PROCESS}.priority = {self.priority}")
        before = [] if self.has_fixed_priority else [prioritized]
        if before and not self.has_fixed_times:  # GPSS evaluates the time first
            before, delay = [Simple(f"{DELAY} = {delay}"), *before], DELAY
        timeout = call("self.env.timeout", delay)
        return [*before, Simple(f"yield {timeout}", remark or Remark())]

    def body(self, launch: str) -> list[Item]:
        """The source's method, which like GPSS draws the next interval before an arrival moves."""
        arrival: list[Item] = [Simple(launch)]
        if self.stalls:
            remark = Remark(beside="no other arrives until this one is let in")
            arrival.append(Simple("yield self.admission()", remark))
        return self._arrivals(arrival) + self._last_draw()

    def keywords(self) -> dict[str, object]:
        """What `add_source` must be told, to feed it or switch it on again."""
        is_computed = self.priority is not None and not self.has_fixed_priority
        return {
            "counter": self.counter,
            "priority": deferred(self.priority) if self.priority and is_computed else self.priority,
            "bounded": self.has_offset or self.limit is not None,
        }

    def _arrivals(self, arrival: list[Item]) -> list[Item]:
        interval, first, limit = self.interval or 0, self.first, self.limit
        count = limit and integer(limit)
        if first is not None and (limit is None or (count or 0) > 1):
            later = [*self._timeout(interval, self.remark()), *deepcopy(arrival)]
            heading = f"for _ in range({count - 1})" if count else "while True"
            return [*self._timeout(first), *arrival, Compound(heading, later)]
        if limit is not None and integer(limit) == 1:
            return [*self._timeout(first or interval, self.remark()), *arrival]
        delay = interval if first is None else f"{interval} if made else {first}"
        rounds = [*self._timeout(delay, self.remark()), *arrival]
        if limit is None:
            return [Compound("while True", rounds)]
        if self.has_fixed_limit:
            return [Compound(f"for {'made' if first else '_'} in range({_as_int(limit)})", rounds)]
        loop = Compound(f"while made < {_as_int(limit)}", [*rounds, Simple("made += 1")])
        return [Simple("made = 0"), loop]

    def _last_draw(self) -> list[Item]:
        if not self.draws_past_limit or self.limit is None:
            return []
        draw = Simple(f"_ = {self.interval}", Remark(beside="GPSS draws one interval more"))
        if "first" not in self.block or self._has_written_limit:
            return [draw]
        if self.first is not None and not is_literal(self.first):  # an offset of 0 draws too
            draw.text = f"_ = {self.interval} if {self.limit} >= 1 else {self.first}"
            return [draw]
        return [Compound(f"if {self.limit} >= 1", [draw])]


def _as_int(code: Code) -> str:
    """A value as an integer for `range`, since variables are annotated as floats."""
    return str(int(float(code.text))) if is_literal(code) else call("whole", code)


def generate(writer: Writer) -> Source:
    block, expressions, dialect = writer.block, writer.expressions, writer.program.dialect
    if writer.bench.counting.is_read_by(block):
        raise NoPlainForm("a GENERATE that reads its own count")
    with expressions.detached():
        interval = duration(writer, dialect.generate_stream)
        first = _first_time(writer, interval)
        limit, priority = writer.number("limit"), writer.number("priority")
    following = writer.program.block(block.number + 1)
    is_random = "spread" in block or writer.is_unsteady("mean")
    writer.do(purpose=Arrive())
    return Source(
        block,
        interval,
        first,
        limit,
        None if priority is None or priority.constant == 0 else expressions.whole(priority),
        expressions.counters.get(block.number),
        has_fixed_limit=writer.is_constant("limit"),
        has_fixed_priority=writer.is_constant("priority"),
        has_fixed_times=writer.is_constant("mean", "first") and "spread" not in block,
        stalls=dialect.arrivals_stall
        and bool(following and may_refuse(following))
        and (limit is None or integer(limit) != 1 or is_random),
        is_random=is_random,
        draws_past_limit=dialect.draws_past_limit and is_random,
    )


def _first_time(writer: Writer, interval: Code | None) -> Code | None:
    """An offset of 0 is none, and in some dialects nothing arrives at clock 0."""
    offset, earliest = writer.number("first"), writer.program.dialect.earliest_arrival
    if offset is not None and is_literal(offset):
        if offset.constant:
            return offset
        offset = None
    mean, spread = (writer.block.get(name) or nodes.Number(0) for name in ("mean", "spread"))
    is_later = (
        isinstance(mean, nodes.Number)
        and isinstance(spread, nodes.Number)
        and mean.value - spread.value >= 1
    )
    times = [offset, interval, Code(str(earliest)) if earliest and not is_later else None]
    if times[0] is None and times[2] is None:
        return None
    return Code(" or ".join(each.within(Level.OR) for each in times if each), level=Level.OR)


def as_timer(graph: Graph, entry: int, source: Source) -> Timer | None:
    """The source as a timer, if it only ends the run. Its steps then do the rest."""
    limit = integer(source.limit) if source.limit else None
    length = source.first if source.has_offset else source.interval
    if not source.is_simple or length is None or (source.limit and not limit):
        return None
    if source.has_offset and limit != 1:
        return None
    (number,), last, entrances = graph[entry].ways, entry, graph.entrances()
    while len((step := graph[number]).ways) == 1 and len(entrances[number]) == 1:
        if step.waits or isinstance(step.purpose, Start) or number in graph.mentioned:
            return None
        last, (number,) = number, step.ways
    if not isinstance(step.purpose, Terminate) or (count := integer(step.purpose.count)) is None:
        return None
    graph[last].ways = []
    return Timer(length, count, limit)
