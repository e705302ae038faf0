"""Deep nesting becomes guard clauses, and parts of a deep or long method get methods of their own."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable

from ...python.code import call, negated
from ...python.statements import (
    Compound,
    Def,
    If,
    Item,
    Remark,
    Simple,
    bodies,
    descend,
    is_loop,
    returning,
    text_of,
)
from .expressions import PlainExpressions
from .likeness import TOKEN, assigned, length, locals_read, tokens_of
from .near_copies import answer_whether_it_goes_on, asking
from .statements import BARE_RETURN
from .value_names import phrase

_TOO_DEEP, _LONG, _LONG_LOOP, _LONG_METHOD = 4, 4, 10, 24
_JUMPS = frozenset({"return", "break", "continue"})
_VISITING = re.compile(r"yield from|self\.split|\.(request|waiting|join|get|link)\(")
_HOLD = re.compile(r"with self\.(\w+)\.request\(")


def flatten(methods: list[Def], expressions: PlainExpressions) -> list[Def]:
    """Flatten methods that do not return the next one, and return the methods split off."""
    made: list[Def] = []
    for method in methods:
        extraction = _Extraction(method, expressions)
        extraction.deep_holds()
        _guard(method.body, BARE_RETURN)
        extraction.inner_loops()
        extraction.choices()
        made += extraction.made
    return made + flatten(made, expressions) if made else []


def _depth(items: list[Item]) -> int:
    """An `elif` is no deeper than its `if`, and a body of one statement does not count."""

    def of(item: Item) -> int:
        match item:
            case If(then=then, otherwise=[If() as chained]):
                return max(1 + _depth(then), of(chained))
        return max((1 + _depth(body) for body in bodies(item) if length(body) > 1), default=0)

    return max(map(of, items), default=0)


def _guard(items: list[Item], leave: str) -> None:
    """`leave` is the statement that does the same as reaching the end of these, or else ""."""
    follows_guard = False
    while leave and items and isinstance(last := items[-1], If) and not last.otherwise:
        is_nested = length(last.then) >= _LONG and _depth(last.then) > 0
        is_like = follows_guard and last.condition.text.startswith("not ") and length(last.then) > 1
        if not (is_nested or is_like) or [*map(type, last.then)] == [If]:
            break
        items[-1:] = [If(negated(last.condition), [Simple(leave)], [], last.remark), *last.then]
        follows_guard = True
    for item in items:
        for body in bodies(item):
            _guard(body, "continue" if is_loop(item) else leave if item is items[-1] else "")


class _Extraction:
    def __init__(self, method: Def, expressions: PlainExpressions) -> None:
        self._method, self._expressions = method, expressions
        self.made: list[Def] = []

    def _move_inner(
        self, is_outer: Callable[[Item], bool], wish_for: Callable[[Item], str]
    ) -> None:
        """Move the outermost statements that get a wish for a name and stand within an outer one."""

        def search(items: list[Item], is_inside: bool) -> None:
            for item in [*items]:
                if is_inside and (wish := wish_for(item)):
                    self._move(items, item, wish)
                    continue
                for body in bodies(item):
                    search(body, is_inside or is_outer(item))

        search(self._method.body, is_inside=False)

    def _move(self, items: list[Item], item: Item, wish: str, result: str = "") -> None:
        variables, words = self._expressions.variables, tokens_of([item])
        name = self._expressions.identifiers.own(object(), wish)
        read = variables.in_order(locals_read([item]) - assigned([item]))
        stated = self._method.parameters
        given = {n: stated.get(n, variables[n].annotation).partition(" = ")[0] for n in read}
        body, onward = [item], f"yield from {call(f'self.{name}', *read)}"
        use: Item = Simple(f"{result} = {onward}" if result else onward)
        if result:
            body.append(Simple(returning(result)))
        elif "return" in words:
            answer_whether_it_goes_on(body)
            use = asking(onward, Remark())
        items[items.index(item)] = use
        self.made.append(Def(name, given, "plain.Process", body))

    def deep_holds(self) -> None:
        """Move out the holds within a branch, if the method is deep."""

        def wish_for(item: Item) -> str:
            if not (hold := _HOLD.match(text_of(item))) or _depth([item]) < 2 or assigned([item]):
                return ""
            return f"use_{_described(item) or hold[1]}" * _JUMPS.isdisjoint(tokens_of([item]))

        if _depth(self._method.body) >= _TOO_DEEP:
            self._move_inner(lambda outer: isinstance(outer, If), wish_for)

    def inner_loops(self) -> None:
        """Move out the long inner loops that hold a resource."""
        answers = any(text_of(item).startswith("return ") for item in descend([self._method]))

        def wish_for(item: Item) -> str:
            if not _is_endless(item) or length([item]) < _LONG_LOOP or assigned([item]):
                return ""
            hold = _HOLD.search("".join(words := tokens_of([item])))
            return f"{hold[1]}_cycle" if hold and not (answers and "return" in words) else ""

        self._move_inner(_is_endless, wish_for)

    def choices(self) -> None:
        """Move out a long method's `if`s that set one variable, on each way or for a last visit."""
        method = self._method
        size = length(method.body)
        if size < _LONG_METHOD or any(map(is_loop, descend(method.body))):
            return
        statements = [*descend([method])]
        places = {each: n for n, each in enumerate(statements)}
        mentions: dict[str, list[int]] = defaultdict(list)
        for n, each in enumerate(statements):
            for word in TOKEN.findall(text_of(each)):
                mentions[word].append(n)
        visits = [n for n, each in enumerate(statements) if _VISITING.search(text_of(each))]
        lists = [method.body, *(each.body for each in method.body if isinstance(each, Compound))]
        for items, item in [(body, each) for body in lists for each in body]:
            if not (isinstance(item, If) and item.otherwise and _LONG <= length([item]) < size - 1):
                continue
            words, names = tokens_of([item]), assigned([item])
            if len(names) != 1 or "yield" not in words or not _JUMPS.isdisjoint(words):
                continue
            (name,), (first, *inside) = names, (places[each] for each in descend([item]))
            if mentions[name][0] < first:
                continue
            if all(name in assigned(way, nested=False) for way in bodies(item)):
                verb = "take" if ".request" in words else "choose"
                self._move(items, item, f"{verb}_{name}", name)
            elif max(mentions[name][-1:] + visits[-1:]) <= inside[-1]:
                self._move(items, item, "get_served" if "self.serve" in words else f"use_{name}")


def _is_endless(item: Item) -> bool:
    return text_of(item) == "while True"


def _described(hold: Item) -> str:
    """`spare_line`, if the comment on its request is "Get a spare line"."""
    comment = hold.remark.beside.lower().strip()
    found = re.fullmatch(r"(?:get|take|capture|seize) (?:an?d?|the) (.*)", comment)
    return phrase(found[1]) if found else ""
