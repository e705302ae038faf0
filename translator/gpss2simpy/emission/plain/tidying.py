"""Small rewritings of a method's statements, into what a programmer would have written."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import count, pairwise

from ...python.code import Code, call, joined, negated
from ...python.statements import (
    Compound,
    Def,
    If,
    Item,
    Remark,
    Return,
    Simple,
    bodies,
    comments_above,
    descend,
    nested_bodies,
    set_text,
    text_of,
)
from .conditions import settled
from .likeness import assigned, length, tokens_of
from .statements import BARE_RETURN, MOST_NESTED
from .variables import REQUEST

_SHORT, _WAY = 2, 8  # statements
_STORING = r"(\w+)(?:: \w+)? = "


def returning_none(body: list[Item]) -> list[Item]:
    """Spell out `return None`, in a method that elsewhere returns the next one."""
    for item in descend(body):
        if isinstance(item, Simple) and item.text is BARE_RETURN:
            item.text = Return("return None")
    return body


def without_last_return(items: list[Item]) -> list[Item]:
    match items:
        case [*before, Simple(text, remark)] if text is BARE_RETURN:
            items = before + comments_above(remark)
    items = _with_else(items)
    match items:
        case [*before, Simple(onward) as last] if onward.startswith("yield from"):
            items = [*_falling_into(before, onward), last]
    if items and isinstance(choice := items[-1], If):
        choice.then = without_last_return(choice.then)
        choice.otherwise = without_last_return(choice.otherwise)
    return items


def _falling_into(items: list[Item], onward: str) -> list[Item]:
    """The statement `onward` follows these and ends the method, so no way needs its own."""
    if sum(isinstance(item, If) for item in items) > MOST_NESTED:
        return items
    for index, item in enumerate(items):
        match item:
            case If(then=[*own, Simple(text), Simple(last)], otherwise=[]) if own:
                if text == onward and last is BARE_RETURN:
                    item.then, item.otherwise, items = own, items[index + 1 :], items[: index + 1]
                    break
    if items and isinstance(choice := items[-1], If):
        choice.then = _falling_into(choice.then, onward)
        choice.otherwise = _falling_into(choice.otherwise, onward)
    return items


def _with_else(items: list[Item]) -> list[Item]:
    """A way that goes on in another method gets the rest as its `else`, if that is short or does so too."""
    for index, item in enumerate(items[:-1]):
        match item:
            case If(then=[*own, Simple(onward), Simple(last)], otherwise=[]) if last is BARE_RETURN:
                *rest, final = items[index + 1 :]
                if own and rest and isinstance(final, Simple) and final.text == onward:
                    return items
                following = [*descend([*rest, final])]
                texts = {text_of(each) for each in following if not isinstance(each, If)}
                only_goes_on = all(t.startswith("yield from") for t in texts - {"", BARE_RETURN})
                is_short = len(following) <= _SHORT or (only_goes_on and len(rest) < 2)
                if is_short and onward.startswith("yield from"):
                    item.otherwise = [*rest, final]
                    return items[: index + 1]
    return items


def with_common_endings_after(items: list[Item]) -> list[Item]:
    """A statement with which both ways of an `if` end goes after it."""
    tidied: list[Item] = []
    for item in items:
        after: list[Item] = []
        if isinstance(item, Compound):
            item.body = with_common_endings_after(item.body)
        elif isinstance(item, If):
            item.then, item.otherwise = map(with_common_endings_after, (item.then, item.otherwise))
            while len(item.then + item.otherwise) > 2 and (last := _common_ending(item)):
                after.insert(0, last)
            if after and not item.then:
                item.turn_round()
        tidied += [item, *after]
    return tidied


def _common_ending(choice: If) -> Simple | None:
    match choice.then[-1:], choice.otherwise[-1:]:
        case [Simple(text, one)], [Simple(same, other)] if text and text == same:
            del choice.then[-1], choice.otherwise[-1]
            beside = one.beside * (one.beside == other.beside)
            remark = Remark(one.above + other.above, beside, one.origins + other.origins)
            return Simple(text, remark)
    return None


def without_else_after_return(items: Iterable[Item]) -> None:
    for body in nested_bodies(items)[::-1]:
        for index, item in reversed([*enumerate(body)]):
            match item:
                case If(then=[*_, Simple(Return())], otherwise=[Simple(), *_] as rest):
                    item.otherwise = []
                    body[index + 1 : index + 1] = rest


def with_settled_tests_folded(body: list[Item]) -> list[Item]:
    """A test of a variable that the method has just set to a number, once and for all, goes."""
    writes = Counter(name for item in descend(body) for name in assigned([item], nested=False))
    known: dict[str, int] = {}
    folded: list[Item] = []
    for item in body:
        if isinstance(item, If) and (holds := settled(text_of(item), known)) is not None:
            taken, dropped = (item.then, item.otherwise) if holds else (item.otherwise, item.then)
            # The method must stay a generator, and gain no code that is never reached.
            if "yield" not in tokens_of(dropped) and "return" not in tokens_of(taken):
                folded += [Simple("", Remark(item.remark.above)), *taken]
                continue
        if (store := re.fullmatch(rf"{_STORING}(\d+)", text_of(item))) and writes[store[1]] == 1:
            known[store[1]] = int(store[2])
        folded.append(item)
    return folded


def with_copies_numbered_outright(body: list[Item]) -> list[Item]:
    """A method that only numbers its copies, from a constant, and then goes on as they do."""
    texts = [text_of(item) for item in descend(body) if text_of(item)]
    found = re.fullmatch(
        rf"{_STORING}(\d+)\nfor n in range\(1, (\d+)\)\nself\.split\((self\.\w+)\(\1 \+ n\)\)\n"
        r"(self\.process\.priority = \d+\n)?yield from \4\(\1\)",
        "\n".join(texts),
    )
    if not found:
        return body
    name, first, method = found[1], int(found[2]), found[4]
    store, loop, split, *_, last = (item for item in descend(body) if text_of(item))
    set_text(loop, f"for {name} in range({first + 1}, {first + int(found[3])})")
    set_text(split, f"self.split({method}({name}))")
    set_text(last, f"yield from {method}({first})")
    set_text(store, "")
    return body


def with_chances_as_two_ways(body: list[Item]) -> None:
    """A draw between two short ways to the method's end is an `if` with an `else`."""
    for index, item in enumerate(body):
        match item:
            case If(then=[*own, Simple(last)], otherwise=[]) if last is BARE_RETURN:
                rest = body[index + 1 :]
                are_ways = all("yield" in tokens_of(w) and length(w) <= _WAY for w in (own, rest))
                if are_ways and re.fullmatch(r"not self\.\w+\.chance\([\d.]+\)", text_of(item)):
                    item.condition, item.then, item.otherwise = negated(item.condition), rest, own
                    del body[index + 1 :]
                    return


def with_short_retests(body: list[Item]) -> None:
    """A test that repeats the first terms of the wait before it need not read all of them again."""
    for items in [body, *nested_bodies(body)]:
        for wait, test in pairwise(items):
            terms = re.fullmatch(r"all\(\[([\w., ]+)\]\)", text_of(test))
            is_repeated = text_of(wait).startswith(f"yield self.until(lambda: {text_of(test)}")
            if isinstance(test, If) and is_repeated and terms and " or " not in terms[1]:
                test.condition = joined("and", *map(Code, terms[1].split(", ")))


def name_inner_requests(items: list[Item], taken: set[str], is_inside: bool = False) -> None:
    """A request within the `with` of another is named after its resource, unless that is `taken`."""
    for item in items:
        hold = re.search(rf"(\w+)(\(.*\))?\.request\(.*\) as {REQUEST}\b", text_of(item))
        name = REQUEST
        if hold and is_inside:
            wishes = (f"{'second_' * n}{hold[1]}_{REQUEST}" for n in count())
            name = next(wish for wish in wishes if wish not in taken)
            asking = next(each for each in descend([item]) if text_of(each) == f"yield {REQUEST}")
            set_text(item, re.sub(rf" as {REQUEST}\b", f" as {name}", text_of(item)))
            set_text(asking, f"yield {name}")
        for body in bodies(item):
            name_inner_requests(body, taken | {name}, is_inside or bool(hold))


def with_counts_folded(body: list[Item]) -> list[Item]:
    """A parameter that starts at 0 and is at once added to starts with that value."""
    for index in reversed(range(len(body) - 1)):
        match body[index : index + 2]:
            case [Simple(first), Simple(second) as adding]:
                texts = f"{first}\n{second}"
                if found := re.fullmatch(rf"({_STORING})0\n\2 \+= (\d+)", texts):
                    body[index : index + 2] = [Simple(found[1] + found[3], adding.remark)]
    return body


def without_forwarder(method: Def, users: dict[str, list[Item]]) -> bool:
    """Where a source's method only hands constants to another, the source starts that one."""
    name = f"self.{method.name}"
    *settings, last = [*filter(None, map(text_of, method.body))] or [""]
    onward = re.fullmatch(r"yield from (self\.\w+)\(([\w.,= ]*)\)", last)
    found = [re.fullmatch(rf"{_STORING}([\d.]+)", text) for text in settings]
    if not onward or not all(found):
        return False
    given = {each[1]: each[2] for each in found if each}
    arguments = onward[2].split(", ") if onward[2] else []
    if given and given.keys() != {*arguments}:
        return False
    flow = call(onward[1], *(f"{each}={given[each]}" if given else each for each in arguments))
    for item in users[name]:
        if isinstance(item, Simple):
            is_bare = item.text.startswith("self.add_source") and not arguments
            other = onward[1] if is_bare else f"lambda: {flow}"
            item.text = re.sub(rf"{name}\b", other, item.text.replace(f"{name}()", flow))
    return True
