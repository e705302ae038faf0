"""Small rewritings of a method's statements, into what a programmer would have written."""

from __future__ import annotations

import re

from ...language.verbs import VERBS
from ...python.code import (
    Compound,
    If,
    Item,
    Remark,
    Return,
    Simple,
    call,
    descend,
    has_code,
    negated,
)
from ...python.comments import prose, undecorated
from .statements import BARE_RETURN, MOST_NESTED

_SHORT = 2  # statements


def returning_none(body: list[Item]) -> list[Item]:
    """For a method that elsewhere returns the next one."""
    for item in descend(body):
        if isinstance(item, Simple) and item.text is BARE_RETURN:
            item.text = Return("return None")
    return body


def without_last_return(items: list[Item]) -> list[Item]:
    match items:
        case [*before, Simple(text, remark)] if text is BARE_RETURN:
            items = [*before, Simple("", Remark(remark.above))] if prose(remark.above) else before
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
                if (
                    onward.startswith("yield from")
                    and len([*descend(rest), *descend([final])]) <= _SHORT
                ):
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
                item.condition, item.then, item.otherwise = (
                    negated(item.condition),
                    item.otherwise,
                    [],
                )
        tidied += [item, *after]
    return tidied


def _common_ending(choice: If) -> Simple | None:
    match choice.then[-1:], choice.otherwise[-1:]:
        case [Simple(text, one)], [Simple(same, other)] if text and text == same:
            del choice.then[-1], choice.otherwise[-1]
            beside = one.beside * (one.beside == other.beside)
            return Simple(
                text, Remark(one.above + other.above, beside, one.origins + other.origins)
            )
    return None


def with_fitting_comments(items: list[Item]) -> list[Item]:
    """Blocks that the deck had commented out go, and what only seems idle says why it is there."""
    for item in descend(items):
        remark = item.remark
        above = [line for line in remark.above if not _is_block(line)]
        item.remark = remark = Remark(
            above, "" if _is_block(remark.beside) else remark.beside, remark.origins
        )
        if isinstance(item, Simple) and re.search(
            r"self\.around\(.*, 0(, closed=True)?\)\)$", item.text
        ):
            above.append("A spread of 0 still takes a random number, as in GPSS.")
    return items


def _is_block(line: str) -> bool:
    words = undecorated(line).split()
    if len(words) == 1:  # what a REALLOCATE has left
        return re.fullmatch(r"([A-Z]{3},\d+,?)+", words[0]) is not None
    return 1 < len(words) < 4 and words[-2] in VERBS


def with_counts_folded(body: list[Item]) -> list[Item]:
    """A parameter that starts at 0 and is at once added to starts with that value."""
    for index in reversed(range(len(body) - 1)):
        match body[index : index + 2]:
            case [Simple(first), Simple(second) as adding]:
                texts = f"{first}\n{second}"
                if found := re.fullmatch(r"((\w+)(?:: \w+)? = )0\n\2 \+= (\d+)", texts):
                    body[index : index + 2] = [Simple(found[1] + found[3], adding.remark)]
    return body


def without_forwarder(method: Compound, users: list[Item]) -> bool:
    """Where a source's method only hands constants to another, the source starts that one."""
    name = "self." + method.heading.removeprefix("def ").partition("(")[0]
    *settings, last = [getattr(item, "text", "?") for item in method.body if has_code([item])] or [
        "?"
    ]
    onward = re.fullmatch(r"yield from (self\.\w+)\(([\w., ]*)\)", last)
    found = [re.fullmatch(r"(\w+)(?:: \w+)? = ([\d.]+)", text) for text in settings]
    if not onward or not all(found):
        return False
    given = {each[1]: each[2] for each in found if each}
    arguments = onward[2].split(", ") if onward[2] else []
    if given and given.keys() != {*arguments}:
        return False
    flow = call(onward[1], *(f"{each}={given[each]}" if given else each for each in arguments))
    for item in descend(users):
        if isinstance(item, Simple) and name in item.text and re.search(rf"{name}\b", item.text):
            other = onward[1] if item.text.startswith("self.add_source") else f"lambda: {flow}"
            item.text = re.sub(rf"{name}\b", other, item.text.replace(f"{name}()", flow))
    return True
