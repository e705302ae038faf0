"""Passes over the graph of steps that leave it fewer tests."""

from __future__ import annotations

import re
from dataclasses import replace

from ...python.code import Code, Level, comparison, joined, negated
from ...python.statements import Remark, Simple
from .steps import Graph, Step, Store
from .variables import Variables


def drop_idle_tests(graph: Graph) -> None:
    """A test whose ways do the same decides nothing, but what it draws or reads still counts."""
    for number in sorted(graph, reverse=True):
        step = graph[number]
        if step.test is None or not step.only_tests():
            continue
        one, other = (graph[way] for way in step.ways)
        if one is other or (not (one.ways or other.ways) and one.acts_like(other)):
            other.remark.beside *= one.remark.beside == other.remark.beside
            test, step.test, step.ways = step.test, None, step.ways[1:]
            if not has_effect(test):
                step.reads = set()
            else:
                is_call = test.level is Level.ATOM and test.text.endswith(")")
                step.items = [Simple(test.text if is_call else f"_ = {test}")]
                step.remark.beside = "Its answer makes no difference, but without this test the figures would change."


def inline_tested(graph: Graph, variables: Variables) -> None:
    """A value that only the next test reads goes into that test."""
    needs, entrances = graph.needs(variables), graph.entrances()
    before_visits, writes = graph.leading_to_visits(), graph.count_writes()
    for number, step in graph.items():
        store = step.purpose
        if not isinstance(store, Store) or store.operator != "=" or not step.ways:
            continue
        if number in before_visits and variables[store.name].is_decks and writes[store.name] > 1:
            continue  # a visit would record the value from another place
        later = graph[step.ways[0]]
        is_own = entrances[step.ways[0]] == [number] and not (later.items or later.purpose)
        is_last = not any(store.name in needs[way] for way in later.ways)
        found = later.test and re.fullmatch(rf"{store.name} ([<>=!]=?) ([\d.]+)", later.test.text)
        if found and is_own and is_last and later.reads == {store.name}:
            step.test = comparison(store.value, found[1], Code(found[2]))
            if (some := store.value.nonzero) and found.groups() in (("==", "0"), ("!=", "0")):
                step.test = some if found[1] == "!=" else negated(some)
            step.ways, step.purpose, step.writes = [*later.ways], None, set()
            step.remark.origins += later.remark.origins


def join_tests(graph: Graph) -> None:
    """Two tests in a row that share a way become one, with `and` or `or`."""
    entrances = graph.entrances()
    for number in sorted(graph, reverse=True):
        for way in (0, 1) if (step := graph[number]).test and not step.purpose else ():
            later = graph[next_ := step.ways[way]]
            is_own = entrances[next_] == [number] != [next_] and next_ not in graph.mentioned
            shared = step.ways[1 - way]
            if is_own and later.only_tests() and shared in later.ways:
                entrances[shared].remove(next_)
                (onward,) = [each for each in later.ways if each != shared] or [shared]
                entrances[onward] = [number if n == next_ else n for n in entrances[onward]]
                _join(step, way, later, shared, onward)
                break


def settled(test: str, known: dict[str, int]) -> bool | None:
    """The answer to a test of a variable against a whole number, if its value is `known`."""
    found = re.fullmatch(r"(\w+) ([=!])= (\d+)", test)
    if found is None or found[1] not in known:
        return None
    return (known[found[1]] == int(found[3])) == (found[2] == "=")


def has_effect(value: Code) -> bool:
    """Whether evaluating it may draw a number, make an entity or divide by 0."""
    return re.search(r"self\.|[/%]", value.text) is not None


def _join(step: Step, way: int, later: Step, shared: int, onward: int) -> None:
    assert step.test is not None and later.test is not None
    tests = step.test, later.test
    on = (
        negated(tests[0]) if way else tests[0],
        negated(tests[1]) if later.ways[0] == shared else tests[1],
    )
    step.test = replace(joined("and", *on), opposite=joined("or", *map(negated, on)))
    step.ways, step.reads = [onward, shared], step.reads | later.reads - step.writes
    step.remark = Remark(
        [*step.remark.above, *later.remark.above],
        "",  # either test may have been turned round, and its comment would mislead
        step.remark.origins + later.remark.origins,
    )
