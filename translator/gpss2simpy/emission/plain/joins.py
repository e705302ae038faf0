"""A parent that only waits for its own copies needs no assembly set: it yields their processes.

In GPSS whichever comes first goes on, so this holds only where nothing could tell which that was.
"""

from __future__ import annotations

from ...checking.references import uses_of
from ...python.code import integer
from ...python.statements import Simple
from ...syntax import nodes
from .holdings import TAKING
from .steps import Assemble, Graph, Start, Step, block_of
from .writer import Workbench

_TELLING_BLOCKS = ("JOIN", "ADOPT", "DISPLACE", "GATHER", "MATCH")
_TELLING_AFTERWARDS = (*TAKING, "LINK", "RELEASE", "RETURN", "DEPART", "ASSEMBLE")
_TELLING_SNAS = ("XN1", "XID1", "MB")


def join_copies(bench: Workbench) -> None:
    graph, variables = bench.graph, bench.expressions.variables
    splits = [number for number, step in graph.items() if isinstance(step.purpose, Start)]
    if not any(isinstance(step.purpose, Assemble) for step in graph.values()) or _can_tell(bench):
        return
    needs = graph.needs(variables)
    for first in sorted(splits):
        meeting = _meeting_of(graph, first, needs)
        if meeting is not None and _is_one_generation(bench, first, meeting, splits):
            _wait_for_copies(bench, first, meeting)


def _can_tell(bench: Workbench) -> bool:
    program, findings = bench.program, bench.expressions.findings
    found = (use.node for each in program.instructions() for use in uses_of(each))
    return (
        bool(findings.carried or findings.carries_all or findings.numbers_matter)
        or bool(bench.holdings.diverters)
        or any(b.name in _TELLING_BLOCKS or b.keyword("mode") == "SIM" for b in program.blocks)
        or any(isinstance(node, nodes.Sna) and node.family in _TELLING_SNAS for node in found)
    )


def _is_one_generation(bench: Workbench, first: int, meeting: int, splits: list[int]) -> bool:
    """Whether the family has no other members, and its survivor has nothing of its own."""
    graph, (starts, _) = bench.graph, _starts(bench.graph, first)
    assemble = block_of(bench.program, meeting)
    others = graph.reached_from(number for number in splits if number not in starts)
    afterwards = graph.reached_from(graph[meeting].ways[1:]) - {meeting}
    state = bench.holdings.states[assemble.number]
    return (
        first not in others
        and state.priority is not None
        and not state.owned
        and not bench.counting.changed_by(assemble)
        and not any(block_of(bench.program, n).name in _TELLING_AFTERWARDS for n in afterwards)
    )


def _starts(graph: Graph, first: int) -> tuple[dict[int, Start], int]:
    """The SPLITs in a row from this one, and the step after them."""
    starts, number = {}, first
    while isinstance(start := graph[number].purpose, Start) and number not in starts:
        starts[number], (number,) = start, graph[number].ways
    return starts, number


def _branch(graph: Graph, start: int) -> tuple[set[int], set[int]]:
    """The steps from here, and those at which they stop: ASSEMBLEs, SPLITs and ends."""
    inside, stops, pending = set[int](), set[int](), [start]
    while pending:
        step = graph[number := pending.pop()]
        if isinstance(step.purpose, Assemble | Start) or not step.ways:
            stops.add(number)
        elif number not in inside:
            inside.add(number)
            pending += step.ways
    return inside, stops


def _meeting_of(graph: Graph, first: int, needs: dict[int, set[str]]) -> int | None:
    """The ASSEMBLE at which the parent and all copies arrive, and nothing else does."""
    starts, onward = _starts(graph, first)
    own, stops = _branch(graph, onward)
    theirs: set[int] = set()
    for start in starts.values():
        inside, ends = _branch(graph, start.head)
        theirs |= inside
        stops |= ends
        if start.kept_as or start.head in ends:
            return None
    meeting = min(stops)
    purpose, entrances = graph[meeting].purpose, graph.entrances()
    counts = [integer(start.count) or 0 for start in starts.values()]
    if len(stops) > 1 or not isinstance(purpose, Assemble) or not all(counts):
        return None
    within = own | theirs | set(starts)
    is_closed = all(set(entrances[n]) <= within for n in (within | {meeting}) - {first})
    changed = {name for number in own | theirs for name in graph[number].writes}
    changed |= {start.serial for start in starts.values()}
    is_alike = changed.isdisjoint(needs[graph[meeting].ways[1]])
    is_complete = integer(purpose.count) == sum(counts) + 1
    return meeting if is_closed and is_alike and own.isdisjoint(theirs) and is_complete else None


def _wait_for_copies(bench: Workbench, first: int, meeting: int) -> None:
    graph, (starts, _) = bench.graph, _starts(bench.graph, first)
    theirs = {number for start in starts.values() for number in _branch(graph, start.head)[0]}
    end, after = graph[meeting].ways
    for number in theirs:
        graph[number].ways = [end if way == meeting else way for way in graph[number].ways]
    events = {}
    for number, start in starts.items():
        is_list = integer(start.count) != 1
        wish, kind = ("parts", "list[simpy.Process]") if is_list else ("part", "simpy.Process")
        start.kept_as = name = bench.expressions.variables.spare(wish, kind, number)
        graph[number].writes = {name}
        events[name] = f"self.env.all_of({name})" if is_list else name
    waiting = Simple(f"yield {' & '.join(events.values())}")
    graph[meeting] = Step([waiting], None, [after], graph[meeting].remark, set(events), waits=True)
