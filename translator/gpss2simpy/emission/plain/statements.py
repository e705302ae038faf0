"""The statements of one method: `with` where a request nests, and `for` where a LOOP counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from ...flow.graph import Break, Choice, Continue, GoTo, Part, Perform, Repeat, heads_reached, walk
from ...python.code import Code, call, integer, negated, numeral
from ...python.comments import prose
from ...python.statements import (
    BreakText,
    Compound,
    If,
    Item,
    Remark,
    Return,
    Simple,
    While,
    comments_above,
    trace,
)
from .conditions import has_effect
from .steps import Arrive, Countdown, Fail, Give, Graph, Start, Step, Store, Take, with_names
from .variables import REQUEST, Variables

BARE_RETURN = Return("return")
MOST_NESTED = 8
"""How deep `with`s and added `else`s may nest. Python takes 20 blocks and 100 indents."""


class Calls(Protocol):
    def flow(self, head: int, instead: dict[str, str]) -> list[str]:
        """The arguments that start a process, with other values for some of its variables."""

    def method(self, head: int) -> str: ...

    def continuation(self, head: int, has_more: bool) -> list[Item]:
        """How one method goes on in another. `has_more` if a visit needs more than it hands on."""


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
        self._open_withs = 0

    def body(self, parts: list[Part]) -> list[Item]:
        for step in self._graph.steps_in(parts):
            self._writes.update(step.writes)
            self._read |= step.reads | step.adds
            if isinstance(step.purpose, Start):
                self._read |= self._needs[step.purpose.head]
            elif isinstance(step.purpose, Arrive):
                self._writes.update(self._needed_after(step))
        for head in heads_reached(parts):
            self._read |= self._needs[head]
        return self._sequence(parts)

    def _purpose(self, part: Part) -> object:
        return self._graph[part.node].purpose if isinstance(part, Perform | Choice) else None

    def _needed_after(self, step: Step) -> set[str]:
        return set().union(*(self._needs[way] for way in step.ways))

    def _sequence(self, parts: list[Part]) -> list[Item]:
        items: list[Item] = []
        parts, index = self._with_one_tail(parts), 0
        while index < len(parts):
            if (ends := self._ends_of_waited_hold(parts, index)) is not None:
                departure, last = ends
                stay = [parts[index], *parts[index + 2 : departure + 1]]
                items.append(self._with([parts[index + 1], *parts[departure + 1 : last + 1]], stay))
                index = last
            elif (end := self._end_of_hold(parts, index)) is not None:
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
                if (named := self._named(test.text)) != test.text:
                    test = replace(test, text=named, opposite=None)
                choice = If(test, self._sequence(then), self._sequence(otherwise))
                return _remarked([*self._action(step), choice], step.remark)
            case Repeat(body):
                return [self._for(body, None) or While.around(self._sequence(body))]
            case GoTo(int(head)):
                own = {*self._writes, *self._needs[self._head]} & self._graph.ever_read
                has_more = any(self._variables[name].is_decks for name in own - self._needs[head])
                return self._calls.continuation(head, has_more and self._graph.may_visit_from(head))
        return [Simple(BreakText("break") if isinstance(part, Break) else "continue")]

    def _action(self, step: Step) -> list[Item]:
        match step.purpose:
            case Arrive():
                return self._arrival(step)
            case Store() as store:
                text, needed = self._store(step, store), self._needed_after(step)
                is_unread = text.startswith(store.name) and store.name not in needed
                return [Simple(text, Remark(beside="only a log of visits reads it" * is_unread))]
            case Take(name, request, False) if name in self._needed_after(step):
                asking = f"{self._declared(name)} = {self._named(request)}"
                return [Simple(asking), Simple(f"yield {name}")]
            case Take(_, request, False):
                return [Simple(f"yield {self._named(request)}")]
            case Give(name, resource, False):
                return [Simple(call(f"{resource}.release", name))]
            case Start() as start:
                return [self._start(start)]
        return [
            Simple(self._named(item.text), item.remark) if isinstance(item, Simple) else item
            for item in step.items
        ]

    def _named(self, text: str) -> str:
        return with_names(text, self._calls.method)

    # Variables

    def _declared(self, name: str) -> str:
        """A variable's name, annotated if this is the first of several values that it gets."""
        is_first = name not in self._annotated and self._writes[name] > 1
        self._annotated.add(name)
        return f"{name}: {self._variables[name].annotation}" if is_first else name

    def _arrival(self, step: Step) -> list[Item]:
        unset = self._variables.in_order(self._needed_after(step) - self._needs[self._head])
        return [Simple(f"{self._declared(n)} = {self._variables[n].initial}") for n in unset]

    def _store(self, step: Step, store: Store) -> str:
        name, value = store.name, self._named(store.value.text)
        variable = self._variables[name]
        if store.operator != "=":
            return f"{name} {store.operator} {value}"
        is_logged = variable.is_decks and self._graph.may_visit_after(step)
        if name in self._needed_after(step) or (is_logged and name in self._graph.ever_read):
            is_uniform = not variable.key and variable.annotation != "Value"
            return f"{name if is_uniform else self._declared(name)} = {value}"
        if is_logged:
            return f"self.tag_visits({name}={value})"
        return value if store.has_effect or (variable.key and _does_something(store.value)) else ""

    def _start(self, start: Start) -> Item:
        count, serial = start.count, start.serial
        is_single = integer(count) == 1
        is_local = serial in self._variables
        is_idle = is_local and serial not in self._needs[start.head]
        serial = "" if is_idle and not self._graph.may_visit_from(start.head) else serial
        step = "1" if is_single else "n"
        numbered = {serial: f"{serial} + {step}"} if serial and is_local else {}
        for_visits = [f"{serial}={value}" for value in numbered.values() if is_idle]
        launch = call("self.split", *self._calls.flow(start.head, numbered), *for_visits)
        if serial and not is_local:
            launch += f"{serial.removeprefix('self')} += {step}"
        if is_single:
            return Simple(f"{start.kept_as} = {launch}" if start.kept_as else launch)
        numbers = call("plain.copies", count)
        if (written := integer(count) or 0) > 0:
            numbers = call("range", 1, written + 1) if serial else call("range", written)
        each = f"for {'n' if serial else '_'} in {numbers}"
        if start.kept_as:
            return Simple(f"{start.kept_as} = [{launch} {each}]")
        return Compound(each, [Simple(launch)])

    # `with`

    def _end_of_hold(self, parts: list[Part], start: int) -> int | None:
        """Where what is taken here is given back, if all between nests within the two."""
        if not isinstance(take := self._purpose(parts[start]), Take) or not take.name:
            return None
        if self._open_withs == MOST_NESTED:
            return None
        for end in range(start + 1, len(parts)):
            if isinstance(give := self._purpose(parts[end]), Give) and give.name == take.name:
                is_cut = take.is_queue and self._cuts_hold(parts, start, end)
                return end if self._nests(parts[start + 1 : end], take) and not is_cut else None
        return None

    def _cuts_hold(self, parts: list[Part], start: int, end: int) -> bool:
        """Whether a request that is made in between would make a `with` that lasts longer."""
        takes = ((n, self._purpose(parts[n])) for n in range(start + 1, end))
        holds = (n for n, take in takes if isinstance(take, Take) and not take.is_queue)
        return any((self._end_of_hold(parts, n) or 0) > end for n in holds)

    def _ends_of_waited_hold(self, parts: list[Part], start: int) -> tuple[int, int] | None:
        """For QUEUE, SEIZE, DEPART and RELEASE, the last two, if the request may be made first."""
        match [self._purpose(part) for part in parts[start : start + 3]]:
            case [Take(stay, _, True, False), Take(_, _, False, False), Give(ended, _, True)]:
                end = self._end_of_hold(parts, start + 1)
                return (start + 2, end) if stay and ended == stay and end else None
        return None

    def _with_one_tail(self, parts: list[Part]) -> list[Part]:
        """Two ways that both give back and then end do so once, where a `with` can end."""
        if sum(isinstance(part, Choice) for part in parts) > MOST_NESTED:
            return parts
        for index, part in enumerate(parts):
            if not isinstance(part, Choice) or part.otherwise:
                continue
            then, rest = self._with_one_tail(part.then), self._with_one_tail(parts[index + 1 :])
            count = 0
            while count < min(len(then), len(rest)) and self._alike(then[~count], rest[~count]):
                count += 1
            tail = rest[len(rest) - count :]
            gives = any(isinstance(self._purpose(each), Give) for each in tail)
            if (
                gives
                and not self._graph.steps_in(tail)[-1].ways
                and max(len(then), len(rest)) > count
            ):
                arms = [then[:-count], rest[:-count]]
                is_negated = part.is_negated != (not arms[0])
                choice = Choice(part.node, is_negated, *filter(None, arms))
                return [*parts[:index], choice, *tail]
            break
        return parts

    def _alike(self, one: Part, other: Part) -> bool:
        if not (isinstance(one, Perform) and isinstance(other, Perform)):
            return False
        first, second = self._graph.steps_in([one, other])
        is_same = first.acts_like(second) and len(first.ways) == len(second.ways)
        return is_same and not prose(first.remark.above)

    def _nests(self, parts: list[Part], take: Take) -> bool:
        """A stay in a queue may cross another hold, since it needs no variable."""
        steps = self._graph.steps_in(parts)
        purposes = [step.purpose for step in steps if isinstance(step.purpose, Take | Give)]
        taken, given = (
            {each.name for each in purposes if isinstance(each, kind) and not each.is_queue}
            for kind in (Take, Give)
        )
        taken &= self._read  # no variable keeps the others
        leaves = any(isinstance(part, GoTo) for part in walk(parts)) or any(_jumps(parts))
        ends = any(not step.ways for step in steps)
        is_again = any(each.name == take.name for each in purposes)
        return (take.is_queue or taken == given) and not (is_again or leaves or ends)

    def _with(self, parts: list[Part], stay: list[Part] | None = None) -> Item:
        """`stay` is the QUEUE and the DEPART that measure the wait for the request."""
        first, last = self._graph.steps_in([parts[0], parts[-1]])
        take = first.purpose
        assert isinstance(take, Take)
        heading, asking = f"with {self._named(take.opening)}", list[Item]()
        if not take.is_queue:
            heading += f" as {REQUEST}"
            asking = [Simple(f"yield {REQUEST}", Remark(origins=first.remark.origins))]
        if stay:
            joining, leaving = self._graph.steps_in(stay)
            assert isinstance(joining.purpose, Take)
            asking[0].remark = first.remark
            origins = joining.remark.origins + leaving.remark.origins
            waiting = Remark([], joining.remark.beside, origins)
            asking = [Compound(f"with {joining.purpose.opening}", asking, waiting)]
            asking += comments_above(leaving.remark)
            first = replace(first, remark=Remark(joining.remark.above, "", first.remark.origins))
        self._open_withs += 1
        body = [*asking, *self._sequence(parts[1:-1])]
        self._open_withs -= 1
        body += comments_above(last.remark)
        origins = first.remark.origins + last.remark.origins
        match body:
            case [Compound(inner, rest, remark)] if inner.startswith("with "):
                heading, body = f"{heading}, {inner.removeprefix('with ')}", rest
                above, origins = first.remark.above + remark.above, origins + remark.origins
                first = replace(first, remark=Remark(above, first.remark.beside or remark.beside))
        return Compound(heading, body, Remark(first.remark.above, first.remark.beside, origins))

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
        name, steps = last.purpose.name, self._graph.steps_in(rounds)
        goes_round = any(isinstance(jump, Continue) for jump in _jumps(rounds))
        if goes_round or name in self._needs[last.ways[1]] or any(name in s.writes for s in steps):
            return None
        count, remark = Code(name), last.remark
        if before is not None:
            store = before.purpose
            if not isinstance(store, Store) or (store.name, store.operator) != (name, "="):
                return None
            count, above = store.value, [*before.remark.lines(), *remark.above]
            remark = Remark(above, remark.beside, before.remark.origins + remark.origins)
        inside = {part.node for part in walk(body) if isinstance(part, Perform | Choice)}
        elsewhere = (way for step in steps for way in step.onward() if way not in inside)
        is_read = any(name in s.reads | s.adds for s in steps)
        is_read |= any(name in self._needs[way] for way in elsewhere)
        # --visit-parameter would record a value from before the loop.
        is_read |= before is None or self._writes[name] > 2 or name in self._needs[self._head]
        is_read |= self._graph.writes[name] > 2 and self._graph.may_visit_after(last)
        if is_read and self._graph.may_visit_after(replace(last, ways=last.ways[1:])):
            return None  # a visit would record its last value in the loop, and not 0
        if (integer(count) or 0) > 0:
            values = call("range", count, 0, numeral(-1)) if is_read else call("range", count)
        else:
            values = call("plain.countdown", count)
        heading = f"for {name if is_read else '_'} in {values}"
        return Compound(heading, self._sequence(rounds), remark)


def _does_something(value: Code) -> bool:
    return value.text != "self.clock" and has_effect(value)


def _remarked(items: list[Item], remark: Remark) -> list[Item]:
    """The first gets the comments, and those that have no origin yet get this one."""
    first, *others = items or [Simple("")]
    first.remark = Remark(remark.above, first.remark.beside or remark.beside, remark.origins)
    nested = first.body if isinstance(first, Compound) else []
    trace([*nested, *(each for each in others if not isinstance(each, If))], remark.origins)
    return [first, *others]
