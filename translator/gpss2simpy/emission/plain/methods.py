"""The generator methods, and how one leads to another."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from ...checking.program import Program
from ...flow.graph import GoTo
from ...python.code import (
    Compound,
    Item,
    Remark,
    Simple,
    bodies,
    call,
    has_code,
    literal,
    method_name,
    returning,
)
from ..commands import trace
from ..recorded import source_label
from .commenting import with_questions_answered, without_stray_comments
from .expressions import PlainExpressions
from .flattening import flatten
from .flows import Flows
from .likeness import tokens_of, users_by_word
from .method_names import MethodNames
from .near_copies import NearCopies
from .rolling import roll_up_stages, roll_up_tests
from .sources import Source
from .statements import BARE_RETURN, Method, steps_in, walk
from .steps import Start
from .structuring import structured
from .tidying import (
    name_inner_requests,
    returning_none,
    with_chances_as_two_ways,
    with_common_endings_after,
    with_copies_numbered_outright,
    with_counts_folded,
    with_settled_tests_folded,
    with_short_retests,
    without_forwarder,
    without_last_return,
)

_MANY = 3


class Methods:
    def __init__(self, program: Program, expressions: PlainExpressions, flows: Flows) -> None:
        self._expressions = expressions
        self._program, self._flows, self._graph = program, flows, flows.graph
        self._variables = expressions.variables
        starts = (step.purpose for step in self._graph.values())
        copies = {start.head for start in starts if isinstance(start, Start)}
        others = (flows.sources[entry] for entry in flows.sources.keys() - flows.timers.keys())
        self._has_many_regular_sources = (
            sum(each.regular_time() is not None for each in others) >= _MANY
        )
        self._alike = self._sources_alike()
        self._names = MethodNames(program, expressions.identifiers, flows, self._alike.values())
        self._graph.tidy(entries := {*self._alike.values(), *copies, *self._graph.mentioned})
        self._trees = structured(self._graph, entries, self._variables)
        self._needs = self._graph.needs(self._variables)
        self._leads_to = {
            head: {
                p.target for p in walk(tree) if isinstance(p, GoTo) and isinstance(p.target, int)
            }
            for head, tree in self._trees.items()
        }
        self._generators: set[int] = set()
        self._circling = set(self._trees)
        """The methods from which a process can go round among methods. They return the next one."""
        self._sort_out()

    def _sources_alike(self) -> dict[int, int]:
        """For each source, the first whose arrivals go to the same step. They share its method."""
        firsts: dict[object, int] = {}
        timers, graph = self._flows.timers, self._graph
        return {
            entry: entry if entry in timers else firsts.setdefault(graph[entry].ways[0], entry)
            for entry in self._flows.sources
        }

    def _sort_out(self) -> None:
        callers = defaultdict(list)
        for head, targets in self._leads_to.items():
            for target in targets:
                callers[target].append(head)
        open_ways = {head: len(targets) for head, targets in self._leads_to.items()}
        settled = [head for head, count in open_ways.items() if not count]
        for head in settled:
            self._circling.remove(head)
            if self._waits(head):
                self._generators.add(head)
            for caller in callers[head]:
                open_ways[caller] -= 1
                settled += [caller] * (not open_ways[caller])
        self._generators |= self._circling

    def _waits(self, head: int) -> bool:
        steps = steps_in(self._graph, self._trees[head])
        delegates = (self._leads_to[head] - self._circling) & self._generators
        return bool(delegates) or any(step.waits for step in steps)

    # Calls

    def method(self, head: int) -> str:
        return f"self.{self._names.method(head)}"

    def _given(self, head: int, instead: dict[str, str]) -> list[str]:
        return [instead.get(name, name) for name in self._variables.in_order(self._needs[head])]

    def _call(self, head: int, instead: dict[str, str]) -> str:
        return call(self.method(head), *self._given(head, instead))

    def flow(self, head: int, instead: dict[str, str]) -> list[str]:
        if not self._waits(head):  # a call would run it at once
            return [self.method(head), *self._given(head, instead)]
        flow = self._call(head, instead)
        return [call("plain.follow", flow) if head in self._circling else flow]

    def _launch(self, head: int) -> str:
        """A source's own arrivals leave the method's arguments at their defaults."""
        if not self._waits(head):
            return call("self.arrive", self.method(head))
        flow = call(self.method(head))
        return call(
            "self.env.process", call("plain.follow", flow) if head in self._circling else flow
        )

    def continuation(self, head: int, has_more: bool) -> list[Item]:
        flow = self._call(head, {})
        if head in self._circling:
            return [*[Simple("self.keep_for_visits()")] * has_more, Simple(returning(flow))]
        return [
            Simple(f"yield from {flow}" if head in self._generators else flow),
            Simple(BARE_RETURN),
        ]

    # Output

    def starts(self) -> tuple[list[Item], list[Item]]:
        """The statements that set the model going, and all methods of the blocks."""
        starts: list[Simple] = []
        methods: list[Item] = []
        flows: dict[int, Compound] = {}
        started: list[tuple[Simple, Source, int]] = []
        for entry in sorted({*self._trees, *self._alike}):
            source, head = self._flows.sources.get(entry), self._alike.get(entry, entry)
            if source is not None and (text := self._in_one_call(source, head)):
                starts.append(
                    Simple(text, replace(source.remark(), above=source.block.source.above))
                )
                started.append((starts[-1], source, head))
                if head in self._flows.timers and not self._graph[head].ways:
                    continue
            elif source is not None:
                name = self._names.source(entry, head)
                remark = Remark(source.block.source.above, "", source.remark().origins)
                heading = f"def {name}(self) -> plain.Process"
                methods.append(Compound(heading, source.body(self._launch(head)), remark))
                trace(methods[-1:], remark.origins)
                text = call(
                    "self.add_source", f"self.{name}", self.method(head), **source.keywords()
                )
                starts.append(Simple(text, Remark(origins=remark.origins)))
                started.append((starts[-1], source, head))
            if head == entry:
                flows[head] = self._method(head)
                methods.append(flows[head])
        without_stray_comments(methods)
        roll_up_tests(methods, self._expressions)
        returning_nothing = [body for head, body in flows.items() if head not in self._circling]
        shared = NearCopies(self._expressions, returning_nothing).merge()
        heads = sorted(flows.keys() & self._alike.values())
        firsts = [flows[head] for head in heads if not self._needs[head]]
        users = users_by_word([*starts, *methods])
        gone = {id(method) for method in firsts if without_forwarder(method, users)}
        methods = [each for each in methods if id(each) not in gone]
        for own in returning_nothing:
            with_chances_as_two_ways(own.body)
        shared += flatten([*returning_nothing, *shared], self._expressions)
        roll_up_stages([*returning_nothing, *shared], self._expressions)
        with_questions_answered([*methods, *shared], self._expressions.failures)
        for method in (*methods, *shared):
            name_inner_requests([method], {*tokens_of([method])})
        for head in heads:
            self._give_defaults(flows[head], head)
        for start, source, head in started:
            self._flows.arguments.taken[source.block.number] = self._needs[head]
            self._label(start, source, head in flows and self.method(head))
        onward = {id(body) for head, body in flows.items() if head not in self._alike}
        methods.sort(key=lambda method: id(method) in onward)
        return [*starts], _callers_first([*methods, *shared])

    def _give_defaults(self, method: Compound, head: int) -> None:
        for name in self._needs[head]:
            default = self._flows.arguments.default(name)
            method.heading = re.sub(rf"\b{name}: [^,)]+", rf"\g<0> = {default}", method.heading)

    def _label(self, start: Simple, source: Source, method: str | bool) -> None:
        """Add the source's key in `sources`, unless the name of its method gives that."""
        label = source_label(source.block)
        is_given = method and f"SELF.{label}" == str(method).upper()
        if not (is_given and re.search(rf"(\(|, ){method}[,)]", start.text)):
            start.text = f"{start.text.removesuffix(')')}, label={literal(label)})"

    def _in_one_call(self, source: Source, head: int) -> str:
        """The call that starts a source which needs no method for its arrivals, or else ""."""
        time, limit, priority = source.regular_time(), source.limit, source.priority
        is_single = limit is not None and limit.constant == 1
        if head in self._flows.timers:
            return self._timer(source, head)
        if source.is_population:
            return call(
                "self.populate", self.method(head), None if is_single else limit, priority=priority
            )
        if time and is_single:
            return call("self.populate", self.method(head), at=time, priority=priority)
        if times := source.bounded_times():
            return call(
                "self.every", times.pop("gap"), self.method(head), **times, priority=priority
            )
        if time and (self._has_many_regular_sources or not self._waits(head)):
            return call("self.every", time, self.method(head), priority=priority)
        return ""

    def _timer(self, source: Source, head: int) -> str:
        (length, count, limit), priority = self._flows.timers[head], source.priority
        then = self.method(head) if self._graph[head].ways else None
        if then and not self._names.ends_run(head):
            return call("self.every", length, then, priority=priority, limit=limit, terminate=count)
        stated = None if count == 1 else count
        return call("self.end_after", length, then, count=stated, priority=priority, limit=limit)

    def _method(self, head: int) -> Compound:
        body = Method(head, self._graph, self._variables, self._needs, self).body(self._trees[head])
        is_generator = head in self._generators
        result = "plain.Process" if is_generator else "None"
        if is_generator and not self._waits(head):
            result = "plain.Process | None"
        body = returning_none(body) if head in self._circling else without_last_return(body)
        body = with_settled_tests_folded(with_common_endings_after(with_counts_folded(body)))
        body = with_copies_numbered_outright(body)
        with_short_retests(body)
        if not has_code(body):
            body.append(Simple("pass", Remark(beside="the process just ends")))
        names = self._variables.in_order(self._needs[head])
        given = (f"{name}: {self._variables[name].annotation}" for name in names)
        return Compound(f"def {call(self._names.method(head), 'self', *given)} -> {result}", body)


def _callers_first(methods: list[Item]) -> list[Item]:
    """A method that stands among its callers goes after the last of them."""
    places: dict[int, tuple[int, ...]] = {id(method): (n,) for n, method in enumerate(methods)}
    callers: dict[str, list[Item]] = defaultdict(list)
    for method in methods:
        for word in {*tokens_of(bodies(method)[0])}:
            callers[word].append(method)
    for turn, method in enumerate(methods):
        theirs = [places[id(each)] for each in callers[f"self.{method_name(method)}"]]
        if theirs and min(theirs) < places[id(method)] < max(theirs):
            places[id(method)] = (*max(theirs), -turn)
    return sorted(methods, key=lambda method: places[id(method)])
