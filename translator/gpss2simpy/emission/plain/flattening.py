"""Deep nesting becomes guard clauses, and a deep hold of a resource a method of its own."""

from __future__ import annotations

import re

from ...python.code import Compound, If, Item, Simple, bodies, call, descend, negated, text_of
from .expressions import PlainExpressions
from .likeness import ASSIGNING, TOKEN, length, locals_read
from .statements import BARE_RETURN

_TOO_DEEP, _LONG = 4, 4
_HOLD = re.compile(r"with self\.(\w+)\.request\(")


def flatten(methods: list[Compound], expressions: PlainExpressions) -> list[Compound]:
    """Returns the new methods. None of those given may return the next method."""
    made: list[Compound] = []
    for method in methods:
        _guard(method.body, BARE_RETURN)
        if _depth(method.body) >= _TOO_DEEP:
            made += _extract_holds(method, method.body, expressions)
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


def _extract_holds(
    method: Compound, items: list[Item], expressions: PlainExpressions
) -> list[Compound]:
    made: list[Compound] = []
    for index, item in enumerate(items):
        hold = _HOLD.match(text_of(item))
        is_deep = items is not method.body and _depth([item]) > 1
        if not (hold and is_deep and _stands_alone(item)):
            made += (
                new for body in bodies(item) for new in _extract_holds(method, body, expressions)
            )
            continue
        name = expressions.identifiers.own(object(), f"use_{hold[1]}")
        read = expressions.variables.in_order(locals_read([item]))
        stated = dict(re.findall(r"(\w+): ([\w.]+)", method.heading))
        given = (f"{n}: {stated.get(n) or expressions.variables[n].annotation}" for n in read)
        made.append(Compound(f"def {call(name, 'self', *given)} -> plain.Process", [item]))
        items[index] = Simple(f"yield from {call(f'self.{name}', *read)}")
    return made


def _stands_alone(hold: Item) -> bool:
    """Whether it jumps nowhere, and sets no variable."""
    texts = [text_of(item) for item in descend([hold])]
    words = {word for text in texts for word in TOKEN.findall(text)}
    return words.isdisjoint({"return", "break", "continue"}) and not any(
        map(ASSIGNING.match, texts)
    )
