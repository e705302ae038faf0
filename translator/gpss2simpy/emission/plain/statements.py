"""The statements of one method: `with` where a request nests, and `for` where a LOOP counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Protocol

from ...flow.graph import Break, Choice, Continue, GoTo, Part, Perform, Repeat
from ...python import code
from ...python.code import (
    Code,
    Compound,
    If,
    Item,
    Remark,
    Return,
    Simple,
    While,
    call,
    descend,
    integer,
    negated,
    numeral,
)
from ...python.comments import prose
from .steps import Arrive, Countdown, Fail, Give, Graph, Start, Step, Store, Take
from .variables import PRIORITY, REQUEST, Variables
from .writer import as_int

BARE_RETURN = Return("return")


class Calls(Protocol):
    def flow(self, head: int, instead: dict[str, str]) -> str:
        """The generator for a new process, with other values for some of its variables."""

    def continuation(self, head: int) -> list[Item]:
        """The statements with which one method goes on in another."""


def walk(parts: list[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        if isinstance(part, Choice):
            yield from walk(part.then + part.otherwise)
        elif isinstance(part, Repeat):
            yield from walk(part.body)


def _jumps(parts: list[Part]) -> Iterator[Part]:
    """The `break`s and `continue`s of the loop around these."""
    for part in parts:
        if isinstance(part, Choice):
            yield from _jumps(part.then + part.otherwise)
        elif isinstance(part, Break | Continue):
            yield part


class Method:
    def __init__(
        self,
        head: int,
        graph: Graph,
        variables: Variables,
        needs: dict[int, set[str]],
        calls: Calls,
    ) -> None:
        self._head, self._graph, self._variables = head, graph, variables
        self._needs, self._calls = needs, calls
        self._annotated = set(needs[head])
        self._writes: Counter[str] = Counter()
        self._read: set[str] = set()
        self._requests: dict[str, str] = {}
        """The names that the `with` statements around here have for theirs."""

    def body(self, parts: list[Part]) -> list[Item]:
        for step in self._steps(parts):
            self._writes.update(step.writes)
            self._read |= step.reads
            if isinstance(step.purpose, Start):
                self._read |= self._needs[step.purpose.head]
            elif isinstance(step.purpose, Arrive):
                self._writes.update(self._needed_after(step))
        for part in walk(parts):
            if isinstance(part, GoTo) and isinstance(part.target, int):
                self._read |= self._needs[part.target]
        return _without_last_return(self._sequence(parts))

    def _steps(self, parts: list[Part]) -> list[Step]:
        return [
            self._graph[part.node] for part in walk(parts) if isinstance(part, Perform | Choice)
        ]

    def _purpose(self, part: Part) -> object:
        return self._graph[part.node].purpose if isinstance(part, Perform | Choice) else None

    def _needed_after(self, step: Step) -> set[str]:
        return set().union(*(self._needs[way] for way in step.ways))

    def _sequence(self, parts: list[Part]) -> list[Item]:
        items: list[Item] = []
        index = 0
        while index < len(parts):
            if (end := self._end_of_hold(parts, index)) is not None:
                items.append(self._with(parts[index : end + 1]))
                index = end
            elif (loop := self._counted_from(parts[index : index + 2])) is not None:
                items.append(loop)
                index += 1
            else:
                items += self._part(parts[index])
            index += 1
        return items

    def _part(self, part: Part) -> list[Item]:
        match part:
            case Perform(number):
                step = self._graph[number]
                is_last = not step.ways and not isinstance(step.purpose, Fail)
                ending: list[Item] = [Simple(BARE_RETURN)] * is_last
                return _remarked(self._action(step) + ending, step.remark)
            case Choice(number, is_negated, then, otherwise):
                step = self._graph[number]
                assert step.test is not None
                test = negated(step.test) if is_negated else step.test
                choice = If(test, self._sequence(then), self._sequence(otherwise))
                return _remarked([*self._action(step), choice], step.remark)
            case Repeat(body):
                return [self._for(body, None) or While.around(self._sequence(body))]
            case GoTo(int(head)):
                return self._calls.continuation(head)
        return [Simple(code.BreakText("break") if isinstance(part, Break) else "continue")]

    def _action(self, step: Step) -> list[Item]:
        match step.purpose:
            case Arrive(priority):
                return self._arrival(step, priority)
            case Store() as store:
                return [Simple(self._store(step, store))]
            case Take(name, request) if name in self._needed_after(step):
                return [Simple(f"{self._declared(name)} = {request}"), Simple(f"yield {name}")]
            case Take(_, request):
                return [Simple(f"yield {request}")]
            case Give(name, resource):
                return [Simple(call(f"{resource}.release", name))]
            case Start() as start:
                return [self._start(start)]
        return [
            Simple(item.text, item.remark) if isinstance(item, Simple) else item
            for item in step.items
        ]

    # Variables

    def _declared(self, name: str) -> str:
        """With its annotation, if this is the first of several values that it gets."""
        is_first = name not in self._annotated and self._writes[name] > 1
        self._annotated.add(name)
        return f"{name}: {self._variables[name].annotation}" if is_first else name

    def _arrival(self, step: Step, priority: float | None) -> list[Item]:
        initial = {
            name: str(priority) if name == PRIORITY else self._variables[name].initial
            for name in self._variables.in_order(self._needed_after(step) - self._needs[self._head])
        }
        return [Simple(f"{self._declared(name)} = {value}") for name, value in initial.items()]

    def _store(self, step: Step, store: Store) -> str:
        name, variable = store.name, self._variables[store.name]
        if store.operator != "=":
            return f"{name} {store.operator} {store.value}"
        if name in self._needed_after(step) or (variable.is_decks and name in self._read):
            is_uniform = not variable.is_inherited and name not in self._needs[self._head]
            is_uniform &= self._is_never_initial(name)
            return f"{name if is_uniform else self._declared(name)} = {store.value}"
        if variable.is_decks:
            return f"_{name} = {store.value}"  # nothing reads it
        return store.value.text if store.has_effect else ""

    def _is_never_initial(self, name: str) -> bool:
        return (
            name not in self._needed_after(self._graph[self._head])
            or name in self._graph[self._head].writes
        )

    def _start(self, start: Start) -> Item:
        count, serial = start.count, start.serial
        is_single = integer(count) == 1 and not start.includes_parent
        serial = serial if serial in self._needs[start.head] else ""
        numbered = {serial: f"{serial} + {1 if is_single else 'n'}"} if serial else {}
        starter = "self.start_behind" if start.is_behind else "self.env.process"
        launch = call(starter, self._calls.flow(start.head, numbered), priority=start.priority)
        if is_single:
            return Simple(f"{start.kept_as} = {launch}" if start.kept_as else launch)
        skips_parent = bool(serial) and not start.includes_parent
        stop = as_int(count, plus=start.includes_parent or skips_parent)
        each = f"for {'n' if serial else '_'} in {call('range', 1 if skips_parent else None, stop)}"
        if start.kept_as:
            return Simple(f"{start.kept_as} = [{launch} {each}]")
        return Compound(each, [Simple(launch)])

    # `with`

    def _end_of_hold(self, parts: list[Part], start: int) -> int | None:
        """Where the request that is made here is given back, if all between nests within them."""
        if not isinstance(take := self._purpose(parts[start]), Take):
            return None
        for end in range(start + 1, len(parts)):
            if isinstance(give := self._purpose(parts[end]), Give) and give.name == take.name:
                return end if self._nests(parts[start + 1 : end], take.name) else None
        return None

    def _nests(self, parts: list[Part], name: str) -> bool:
        steps = self._steps(parts)
        taken = {step.purpose.name for step in steps if isinstance(step.purpose, Take)}
        given = {step.purpose.name for step in steps if isinstance(step.purpose, Give)}
        leaves = any(isinstance(part, GoTo) for part in walk(parts)) or any(_jumps(parts))
        ends = any(not step.ways for step in steps)
        return taken == given and name not in taken and not leaves and not ends

    def _with(self, parts: list[Part]) -> Item:
        first, last = self._steps([parts[0], parts[-1]])
        take = first.purpose
        assert isinstance(take, Take)
        name = self._requests[take.name] = take.name if self._requests else REQUEST
        body = [
            Simple(f"yield {name}"),
            *self._sequence(parts[1:-1]),
            Simple("", Remark(last.remark.above)),
        ]
        del self._requests[take.name]
        origins = first.remark.origins + last.remark.origins
        body[0].remark.origins = first.remark.origins
        remark = Remark(first.remark.above, first.remark.beside, origins)
        return Compound(f"with {take.request} as {name}", body, remark)

    # `for`

    def _counted_from(self, parts: list[Part]) -> Item | None:
        """A LOOP together with the ASSIGN before it."""
        match parts:
            case [Perform(number), Repeat(body)] if isinstance(self._graph[number].purpose, Store):
                return self._for(body, self._graph[number])
        return None

    def _for(self, body: list[Part], before: Step | None) -> Item | None:
        match body:
            case [*rounds, Choice(number, True, [Break()], [])]:
                last = self._graph[number]
            case _:
                return None
        if not isinstance(last.purpose, Countdown):
            return None
        name, steps = last.purpose.name, self._steps(rounds)
        goes_round = any(isinstance(jump, Continue) for jump in _jumps(rounds))
        if goes_round or name in self._needs[last.ways[1]] or any(name in s.writes for s in steps):
            return None
        count, remark = Code(name), last.remark
        if before is not None:
            store = before.purpose
            if not isinstance(store, Store) or (store.name, store.operator) != (name, "="):
                return None
            above = [*before.remark.lines(), *remark.above]
            count, remark = (
                store.value,
                Remark(above, remark.beside, before.remark.origins + remark.origins),
            )
        inside = {part.node for part in walk(body) if isinstance(part, Perform | Choice)}
        elsewhere = (way for step in steps for way in step.onward() if way not in inside)
        is_read = any(name in s.reads for s in steps) or any(
            name in self._needs[w] for w in elsewhere
        )
        if (integer(count) or 0) > 0:
            values = call("range", count, 0, numeral(-1)) if is_read else call("range", count)
        else:
            values = call("plain.countdown", count)
        return Compound(
            f"for {name if is_read else '_'} in {values}", self._sequence(rounds), remark
        )


def _remarked(items: list[Item], remark: Remark) -> list[Item]:
    """The first gets the comments, and those that have no origin yet get this one."""
    first, *others = items or [Simple("")]
    first.remark = Remark(remark.above, remark.beside or first.remark.beside, remark.origins)
    nested = first.body if isinstance(first, Compound) else []
    for item in descend([*nested, *(each for each in others if not isinstance(each, If))]):
        item.remark.origins = item.remark.origins or remark.origins
    return [first, *others]


def _without_last_return(items: list[Item]) -> list[Item]:
    match items:
        case [*before, Simple(text, remark)] if text is BARE_RETURN:
            return [*before, Simple("", Remark(remark.above))] if prose(remark.above) else before
        case [*_, If() as choice]:
            choice.then = _without_last_return(choice.then)
            choice.otherwise = _without_last_return(choice.otherwise)
    return items
