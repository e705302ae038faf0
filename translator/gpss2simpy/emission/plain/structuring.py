"""From the graph of steps to methods, as few as will do and none that go round in a circle."""

from __future__ import annotations

from ...flow.analysis import Analysis
from ...flow.graph import Part
from ...flow.structure import MAX_DEPTH, structure
from ...python.code import Code, comparison, numeral
from .steps import Graph, Step, Store
from .variables import Variables

_MOST_REPAIRS = 24


def structured(graph: Graph, entries: set[int], variables: Variables) -> dict[int, list[Part]]:
    """A last step is repeated wherever it would be a method of its own, or a mere `return`."""

    def trees() -> dict[int, list[Part]]:
        return structure(graph, entries, loops_start_methods=False, orderly_depth=0)

    graph.unshare(n for n, step in graph.items() if not step.ways and step.does_nothing())
    if not (further := (found := trees()).keys() - entries):
        return found
    graph.join_tests()
    graph.tidy(entries)
    graph.unshare(head for head in further if head in graph and not graph[head].ways)
    for _ in range(_MOST_REPAIRS):
        if not _repair_a_loop(graph, entries, {*(found := trees())}, variables):
            return found
    return trees()


def _repair_a_loop(graph: Graph, entries: set[int], heads: set[int], variables: Variables) -> bool:
    """Where a loop with one way in has been cut into methods, remove one cause of that."""
    analysis = Analysis(graph, {*entries})
    if not (cuts := (heads - analysis.heads) & analysis.loop.keys()):
        return False
    around = {number: analysis.loops_around(number, MAX_DEPTH) for number in graph}
    for inner in analysis.outer_loop:
        inside = [graph[number] for number in graph if inner in around[number]]
        ways = {way for step in inside for way in step.ways if inner not in around[way]}
        outermost = around[inner][-1]
        exits = sorted(way for way in ways if outermost in around[way])
        goals = {
            graph[way].ways[0] if isinstance(graph[way].purpose, Store) else way for way in exits
        }
        if len(goals) > 1 and any(outermost in around[cut] for cut in cuts):
            _give_one_exit(graph, inside, exits, variables.spare("way_out", "int", len(graph)))
            return True
    joins = sorted(cuts - analysis.latches.keys())
    graph.unshare(joins[:1])
    return bool(joins)


def _give_one_exit(graph: Graph, inside: list[Step], exits: list[int], name: str) -> None:
    """Python breaks out of one loop at a time, so a variable says where to go from there."""
    *others, first = exits
    for way, target in enumerate(others):
        test = comparison(Code(name), "==", numeral(way))
        first = graph.add_beside(target, Step([], test, [target, first], reads={name}))
    for step in inside:
        for index, target in enumerate(step.ways):
            if target in exits:
                store = Store(name, numeral(exits.index(target)))
                setting = Step([], None, [first], writes={name}, purpose=store)
                step.ways[index] = graph.add_beside(target, setting)
