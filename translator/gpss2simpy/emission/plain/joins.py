"""A parent that only waits for its own copies needs no assembly set: it yields their processes."""

from __future__ import annotations

from ...python.code import Item, Remark, Simple, integer
from .steps import Assemble, Graph, Start, Step
from .variables import FAMILY, PRIORITY, Variables


def join_copies(graph: Graph, variables: Variables) -> None:
    splits = [number for number, step in graph.items() if isinstance(step.purpose, Start)]
    if not splits or not any(isinstance(step.purpose, Assemble) for step in graph.values()):
        return
    needs = graph.needs(variables)
    for first in sorted(splits):
        if (meeting := _meeting_of(graph, first, needs)) is not None:
            _wait_for_copies(graph, variables, first, meeting)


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
    does_as_copies = len(starts) == 1 and starts[first].head == onward
    # GPSS goes on with the values of whichever comes first.
    changed = {name for number in own | theirs for name in graph[number].writes}
    changed |= {start.serial for start in starts.values()}
    is_alike = changed.isdisjoint(needs[graph[meeting].ways[1]] - {FAMILY})
    is_apart = own.isdisjoint(theirs) or does_as_copies
    is_complete = integer(purpose.count) == sum(counts) + 1
    return meeting if is_closed and is_alike and is_apart and is_complete else None


def _wait_for_copies(graph: Graph, variables: Variables, first: int, meeting: int) -> None:
    starts, onward = _starts(graph, first)
    theirs = {number for start in starts.values() for number in _branch(graph, start.head)[0]}
    end, after = graph[meeting].ways
    for number in theirs:
        graph[number].ways = [end if way == meeting else way for way in graph[number].ways]
    if onward in theirs:
        starts[first].includes_parent = True
        graph[first].ways = [meeting]
    events = {}
    for number, start in starts.items():
        is_list = start.includes_parent or integer(start.count) != 1
        start.kept_as = name = variables.processes(number, "parts" if is_list else "part", is_list)
        graph[number].writes = {name}
        events[name] = f"self.env.all_of({name})" if is_list else name
    step, reads = graph[meeting], set(events)
    waiting: list[Item] = [Simple(f"yield {' & '.join(events.values())}")]
    # One process that has ended is yielded without a pause.
    if isinstance(step.purpose, Assemble) and step.purpose.turn and list(events.values()) == [name]:
        waiting.append(
            Simple(f"yield {step.purpose.turn}", Remark(beside="the next owner goes first"))
        )
        reads |= step.reads & {PRIORITY}
    graph[meeting] = Step(waiting, None, [after], step.remark, reads, waits=True)
