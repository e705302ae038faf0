"""The generator methods, and how one leads to another."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from ...flow.graph import heads_reached
from ...python.code import call, literal
from ...python.statements import Def, Item, Remark, Simple, has_code, returning, trace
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
from .statements import BARE_RETURN, Method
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
    def __init__(self, expressions: PlainExpressions, flows: Flows) -> None:
        self._expressions, self._flows, self._graph = expressions, flows, flows.graph
        self._variables = expressions.variables
        starts = (step.purpose for step in self._graph.values())
        copies = {start.head for start in starts if isinstance(start, Start)}
        others = (flows.sources[entry] for entry in flows.sources.keys() - flows.timers.keys())
        self._regular_sources = sum(each.regular_time() is not None for each in others)
        self._alike = self._sources_alike()
        self._names = MethodNames(expressions, flows, self._alike.values())
        self._graph.tidy(entries := {*self._alike.values(), *copies, *self._graph.mentioned})
        self._trees = structured(self._graph, entries, self._variables)
        self._needs = self._graph.needs(self._variables)
        self._leads_to = {head: heads_reached(tree) for head, tree in self._trees.items()}
        self._written: dict[int, Def] = {}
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
        steps = self._graph.steps_in(self._trees[head])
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
        return [self._followed(head, self._call(head, instead))]

    def _followed(self, head: int, flow: str) -> str:
        return call("plain.follow", flow) if head in self._circling else flow

    def _launch(self, head: int) -> str:
        """A source's own arrivals leave the method's arguments at their defaults."""
        if not self._waits(head):
            return call("self.arrive", self.method(head))
        return call("self.env.process", self._followed(head, call(self.method(head))))

    def continuation(self, head: int, has_more: bool) -> list[Item]:
        flow = self._call(head, {})
        if head in self._circling:
            return [*[Simple("self.keep_for_visits()")] * has_more, Simple(returning(flow))]
        text = f"yield from {flow}" if head in self._generators else flow
        return [Simple(text), Simple(BARE_RETURN)]

    # Output

    def write(self) -> tuple[list[Item], list[Def]]:
        """The statements that set the model going, and all methods of the blocks."""
        starts: dict[int, Simple] = {}
        methods: list[Def] = []
        for entry in sorted({*self._trees, *self._alike}):
            head = self._alike.get(entry, entry)
            if entry in self._alike:
                starts[entry] = self._start(entry, methods)
            if head == entry and (head not in self._flows.timers or self._graph[head].ways):
                self._written[head] = self._method(head)
                methods.append(self._written[head])
        methods = self._polished(methods, [*starts.values()])
        for entry, start in starts.items():
            source, head = self._flows.sources[entry], self._alike[entry]
            self._flows.arguments.taken[source.block.number] = self._needs[head]
            self._label(start, source, head)
        return [*starts.values()], methods

    def _start(self, entry: int, methods: list[Def]) -> Simple:
        """The statement that starts a source. Its method for arrivals, if any, joins `methods`."""
        source, head = self._flows.sources[entry], self._alike[entry]
        above, origins = source.block.source.above, source.remark().origins
        if text := self._in_one_call(source, head):
            return Simple(text, replace(source.remark(), above=above))
        name, body = self._names.source(entry, head), source.body(self._launch(head))
        methods.append(Def(name, {}, "plain.Process", body, Remark(above)))
        trace(methods[-1:], origins)
        text = call("self.add_source", f"self.{name}", self.method(head), **source.keywords())
        return Simple(text, Remark(origins=origins))

    def _polished(self, methods: list[Def], starts: list[Item]) -> list[Def]:
        """The methods after the passes that work across them, with those that these add."""
        expressions, written = self._expressions, self._written
        returning_nothing = [each for head, each in written.items() if head not in self._circling]
        firsts = {head: each for head, each in written.items() if head in self._alike}
        without_stray_comments(methods)
        roll_up_tests(methods, expressions)
        added = NearCopies(expressions, returning_nothing).merge()
        users = users_by_word([*starts, *methods])
        for head, method in firsts.items():
            if not self._needs[head] and without_forwarder(method, users):
                methods.remove(method)
        for method in returning_nothing:
            with_chances_as_two_ways(method.body)
        added += flatten([*returning_nothing, *added], expressions)
        roll_up_stages([*returning_nothing, *added], self._variables)
        with_questions_answered([*methods, *added], expressions.failures)
        for method in (*methods, *added):
            name_inner_requests([method], {*tokens_of([method])})
        onward = {*written.values()} - {*firsts.values()}
        return _callers_first([*sorted(methods, key=onward.__contains__), *added])

    def _label(self, start: Simple, source: Source, head: int) -> None:
        """Add the source's key in `sources`, unless the name of its method gives that."""
        label = source_label(source.block)
        method = self.method(head) if head in self._written else ""
        is_given = f"SELF.{label}" == method.upper()
        if not (is_given and re.search(rf"(\(|, ){method}[,)]", start.text)):
            start.text = f"{start.text.removesuffix(')')}, label={literal(label)})"

    def _in_one_call(self, source: Source, head: int) -> str:
        """The call that starts a source which needs no method for its arrivals, or else ""."""
        time, limit, priority = source.regular_time(), source.limit, source.priority
        is_single = limit is not None and limit.constant == 1
        if head in self._flows.timers:
            return self._timer(source, head)
        if source.is_population:
            count = None if is_single else limit
            return call("self.populate", self.method(head), count, priority=priority)
        if time and is_single:
            return call("self.populate", self.method(head), at=time, priority=priority)
        if times := source.bounded_times():
            gap = times.pop("gap")
            return call("self.every", gap, self.method(head), **times, priority=priority)
        if time and (self._regular_sources >= _MANY or not self._waits(head)):
            return call("self.every", time, self.method(head), priority=priority)
        return ""

    def _timer(self, source: Source, head: int) -> str:
        (length, count, limit), priority = self._flows.timers[head], source.priority
        then = self.method(head) if self._graph[head].ways else None
        if then and not self._names.ends_run(head):
            return call("self.every", length, then, priority=priority, limit=limit, terminate=count)
        stated = None if count == 1 else count
        return call("self.end_after", length, then, count=stated, priority=priority, limit=limit)

    def _method(self, head: int) -> Def:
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
        given = self._variables.as_parameters(self._needs[head])
        for name in given if head in self._alike else ():  # only a recorded arrival brings it
            given[name] += f" = {self._flows.arguments.default(name)}"
        return Def(self._names.method(head), given, result, body)


def _callers_first(methods: list[Def]) -> list[Def]:
    """A method that stands among its callers goes after the last of them."""
    places: dict[Def, tuple[int, ...]] = {method: (n,) for n, method in enumerate(methods)}
    callers: dict[str, list[Def]] = defaultdict(list)
    for method in methods:
        for word in {*tokens_of(method.body)}:
            callers[word].append(method)
    for turn, method in enumerate(methods):
        theirs = [places[each] for each in callers[f"self.{method.name}"]]
        if theirs and min(theirs) < places[method] < max(theirs):
            places[method] = (*max(theirs), -turn)
    return sorted(methods, key=places.__getitem__)
