"""Deep nesting becomes guard clauses, and a deep hold or an inner loop a method of its own."""

from __future__ import annotations

import re

from ...python.code import (
    Compound,
    If,
    Item,
    Remark,
    Simple,
    bodies,
    call,
    descend,
    negated,
    text_of,
)
from .expressions import PlainExpressions
from .likeness import ASSIGNING, length, locals_read, tokens_of
from .near_copies import answer_whether_it_goes_on, asking
from .statements import BARE_RETURN

_TOO_DEEP, _LONG, _LONG_LOOP = 4, 4, 10
_JUMPS = ("return", "break", "continue")
_HOLD = re.compile(r"with self\.(\w+)\.request\(")


def flatten(methods: list[Compound], expressions: PlainExpressions) -> list[Compound]:
    """Returns the new methods. None of those given may return the next method."""
    made: list[Compound] = []
    for method in methods:
        made += _extract(method, method.body, expressions, _depth(method.body) >= _TOO_DEEP)
        _guard(method.body, BARE_RETURN)
        made += _extract(method, method.body, expressions, is_deep=False)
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
        is_loop = text_of(item).startswith(("while ", "for ")) and isinstance(item, Compound)
        for body in bodies(item):
            _guard(body, "continue" if is_loop else leave if item is items[-1] else "")


def _extract(
    method: Compound, items: list[Item], expressions: PlainExpressions, is_deep: bool
) -> list[Compound]:
    """An inner loop goes in any case, and a hold inside other statements if the method is deep."""
    made: list[Compound] = []
    is_in_loop = any(
        text_of(each) == "while True" and each.body is items
        for each in descend([method])
        if isinstance(each, Compound)
    )
    for index, item in enumerate(items):
        words, hold = {*tokens_of([item])}, _HOLD.search("".join(tokens_of([item])))
        if text_of(item) == "while True":
            is_wanted = is_in_loop and length([item]) >= _LONG_LOOP
            is_wanted &= "return" not in words or not _answers(method)
        else:
            is_wanted = is_deep and _depth([item]) > 1 and _is_branch(method, items)
            is_wanted &= bool(_HOLD.match(text_of(item))) and words.isdisjoint(_JUMPS)
        sets_nothing = not any(ASSIGNING.match(text_of(each)) for each in descend([item]))
        if not (hold and is_wanted and sets_nothing):
            for body in bodies(item):
                made += _extract(method, body, expressions, is_deep)
            continue
        name = expressions.identifiers.own(object(), f"use_{hold[1]}")
        read = expressions.variables.in_order(locals_read([item]))
        stated = dict(re.findall(r"(\w+): ([\w.]+)", method.heading))
        given = (f"{n}: {stated.get(n) or expressions.variables[n].annotation}" for n in read)
        made.append(Compound(f"def {call(name, 'self', *given)} -> plain.Process", [item]))
        onward = f"yield from {call(f'self.{name}', *read)}"
        items[index] = asking(onward, Remark()) if "return" in words else Simple(onward)
        if "return" in words:
            answer_whether_it_goes_on(made[-1].body)
    return made


def _is_branch(method: Compound, items: list[Item]) -> bool:
    tests = (item for item in descend([method]) if isinstance(item, If))
    return any(body is items for test in tests for body in bodies(test))


def _answers(method: Compound) -> bool:
    return any(text_of(item).startswith("return ") for item in descend([method]))
