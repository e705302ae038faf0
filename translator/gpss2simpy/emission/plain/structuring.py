"""From the graph of steps to methods, as few as will do and none that go round in a circle."""

from __future__ import annotations

from copy import deepcopy

from ...flow.analysis import Analysis
from ...flow.graph import Choice, Part, Perform, walk
from ...flow.structure import MAX_DEPTH, structure
from ...python.code import Code, comparison, integer, numeral
from .conditions import inline_tested, join_tests, settled
from .steps import Arrive, Graph, Step, Store
from .variables import REQUEST_TYPE, Variables

_MOST_REPAIRS, _MOST_GROWTH, _MOST_COPIES = 24, 3, 12
_LONG_METHOD, _LONG_BRANCH = 45, 9  # lines of the deck


def structured(graph: Graph, entries: set[int], variables: Variables) -> dict[int, list[Part]]:
    """The body of each method. Long branches of a long one become methods of their own."""
    found = _joined(graph, entries, variables)
    long = (tree for tree in found.values() if _size(graph, tree) > _LONG_METHOD)
    heads = {head for tree in long for head in _long_branches(graph, tree)}
    if not heads:
        return found
    needs = graph.needs(variables)
    needed = (variables[name] for head in heads for name in needs[head])
    cuts_a_hold = any(variable.annotation == REQUEST_TYPE for variable in needed)
    return found if cuts_a_hold else _trees(graph, {*found, *heads})


def _trees(graph: Graph, entries: set[int]) -> dict[int, list[Part]]:
    return structure(graph, entries, loops_start_methods=False, orderly_depth=0)


def _size(graph: Graph, parts: list[Part]) -> int:
    steps = graph.steps_in(parts)
    return len([*walk(parts)]) + sum(len(step.remark.origins[1:]) for step in steps)


def _long_branches(graph: Graph, parts: list[Part]) -> list[int]:
    """The first steps of the ways of a choice among kinds, if each of them is long."""
    for part in parts:
        arms: list[list[Part]] = [[part]]
        while len(last := arms[-1]) == 1 and isinstance(last[0], Choice) and last[0].otherwise:
            arms[-1:] = last[0].then, last[0].otherwise
        firsts = [
            arm[0].node
            for arm in arms
            if isinstance(arm[0], Perform | Choice) and _size(graph, arm) >= _LONG_BRANCH
        ]
        if len(firsts) == len(arms) > 1:
            return firsts
    return []


def _joined(graph: Graph, entries: set[int], variables: Variables) -> dict[int, list[Part]]:
    """A last step is repeated wherever it would be a method of its own, or a mere `return`."""
    _follow_kinds_apart(graph, entries)
    graph.unshare(n for n, step in graph.items() if not step.ways and step.does_nothing())
    if not (further := (found := _trees(graph, entries)).keys() - entries):
        return found
    inline_tested(graph, variables)
    graph.tidy(entries)
    join_tests(graph)
    graph.tidy(entries)
    graph.unshare(head for head in further if head in graph and not graph[head].ways)
    for _ in range(_MOST_REPAIRS):
        if not _repair_a_loop(graph, entries, {*(found := _trees(graph, entries))}, variables):
            return found
    return _trees(graph, entries)


def _follow_kinds_apart(graph: Graph, entries: set[int]) -> None:
    """Kinds that share blocks, and part again by a constant that each has set, get a loop each."""
    if not Analysis(graph, {*entries}).tangled:
        return
    trial, entrances = deepcopy(graph), graph.entrances()
    for entry in sorted(entries):
        if isinstance(graph[entry].purpose, Arrive) and graph[entry].ways:
            _specialize(trial, graph, entry, entrances)
        if len(trial) > _MOST_COPIES * len(graph):
            return
    trial.tidy(entries)
    is_small = len(trial) <= _MOST_GROWTH * len(graph)
    if is_small and not Analysis(trial, {*entries}).tangled:
        graph.clear()
        graph.update(trial)


def _specialize(trial: Graph, graph: Graph, entry: int, entrances: dict[int, list[int]]) -> None:
    """Give one source its own copy of the steps, without the tests that its constants decide."""
    known: dict[str, int] = {}
    (number,), last = graph[entry].ways, entry
    while len(graph[number].ways) == 1 and entrances[number] == [last]:
        store = graph[number].purpose
        if isinstance(store, Store) and store.operator == "=" and integer(store.value) is not None:
            known[store.name] = int(store.value.text)
        else:
            known = {name: n for name, n in known.items() if name not in graph[number].writes}
        last, (number,) = number, graph[number].ways
    onward = graph.reached_from([number])
    changing = {name for number in onward for name in graph[number].writes}
    known = {name: n for name, n in known.items() if name not in changing}
    copies = {old: trial.add_beside(old, deepcopy(graph[old])) for old in sorted(onward)}
    for new in copies.values():
        step = trial[new]
        if step.only_tests() and (holds := settled(str(step.test), known)) is not None:
            step = trial[new] = Step(ways=[step.ways[0 if holds else 1]])
        step.ways = [copies[way] for way in step.ways]
    trial[last].ways = [copies[number]]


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
        goals = {graph[n].ways[0] if isinstance(graph[n].purpose, Store) else n for n in exits}
        is_cut = len(goals) > 1 and any(outermost in around[cut] for cut in cuts)
        if is_cut and _can_share_exit(graph, inner, exits, variables):
            _give_one_exit(graph, inside, exits, variables.spare("way_out", "int", len(graph)))
            return True
    joins = sorted(cuts - analysis.latches.keys())
    graph.unshare(joins[:1])
    return bool(joins)


def _can_share_exit(graph: Graph, loop: int, exits: list[int], variables: Variables) -> bool:
    """Whether no exit needs a variable, such as a request, that the others may leave unset."""
    needs = graph.needs(variables)
    wanted = [needs[way] - needs[loop] for way in exits]
    return all(variables[name].initial for name in set.union(*wanted) - set.intersection(*wanted))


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
