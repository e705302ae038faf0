"""Pieces of code that differ only in entities and constants, and one piece that serves for all."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from copy import deepcopy
from os.path import commonprefix
from typing import NamedTuple

from ...python.statements import Item, Remark, bodies, descend, origins_of, set_text, text_of
from .expressions import PlainExpressions

STAND_IN = "\x01"
"""With a number, the token for a look-up or a delay. `literal` escapes it in a deck's text."""
TOKEN = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x01\d+|self\.\w+|\.\w+|\d[\d.]*(?:e[-+]?\d+)?|\w+)"""
)
ASSIGNING = re.compile(r"\w+(: [\w.| \[\]]+)? [-+]?= |for (?!_ )")
MOST_ARGUMENTS = 6
_ARGUMENTS = {
    "facility": ("server", "plain.Facility"),
    "storage": ("storage", "plain.Storage"),
    "pool": ("pool", "plain.Pool"),
    "resource": ("server", "simpy.Resource"),
    "queue": ("line", "plain.Queue"),
    "table": ("table", "plain.Table"),
    "chain": ("chain", "plain.Chain"),
    "savevalue": ("total", "plain.Savevalue"),
    "switch": ("switch", "plain.Switch"),
    "function": ("function", "plain.Function"),
    "stream": ("stream", "plain.Stream"),
    "setting": ("setting", "Value"),
}
_RESOURCES = ("facility", "storage", "resource")
_NAMED_BY_STEM = ("table", "chain", "savevalue", "switch", "setting")
_ROLES = {
    r"(uniform|between)\(@": "low",
    r"(uniform|between)\([^()]*, @": "high",
    r"(exponential\([^()]*, |normal\()@": "mean",
    r"normal\([^()]*, @": "deviation",
    r"timeout\(@\(\)": "service_time",
    r"timeout\(@\)": "duration",
    r"timeout\(@ \*": "mean",
    r"chance\(@": "chance",
    r"(\.get|\.put|\.fits|waiting|join)\(@": "units",
    r"range\(@": "count",
    r"priority = @": "priority",
    r"@\.waiting\(\), ": "whole_stay",
    r"@\.value \+= 1(?![\d.])": "tally",
    r"[-+]= @[^.]": "amount",
    r"remaining >= @": "units",
    r"[<>]=? @[^.]": "limit",
    r"== @[^.]": "expected",
}
"""What an argument is called, by the code around its place `@`."""


def tokens_of(items: Iterable[Item]) -> list[str]:
    return [token for item in descend(items) for token in TOKEN.split(text_of(item))]


def set_tokens(items: list[Item], tokens: list[str]) -> None:
    """Put others in the places of `tokens_of` these statements."""
    rest = iter(tokens)
    for item in descend(items):
        set_text(item, "".join(next(rest) for _ in TOKEN.split(text_of(item))))


def users_by_word(items: list[Item]) -> dict[str, list[Item]]:
    """By token, the statements that have it."""
    users: dict[str, list[Item]] = defaultdict(list)
    for item in descend(items):
        for word in {*TOKEN.findall(text_of(item))}:
            users[word].append(item)
    return users


def length(items: list[Item]) -> int:
    """The number of statements, nested ones included."""
    return sum(bool(text_of(item)) for item in descend(items))


def assigned(items: list[Item], nested: bool = True) -> set[str]:
    """The local variables that these set."""
    texts = (text_of(item) for item in (descend(items) if nested else items))
    return {re.split("[ :]", t.removeprefix("for "))[0] for t in texts if ASSIGNING.match(t)}


def locals_read(items: list[Item]) -> set[str]:
    """The words in these statements, but for keywords of calls and their own `with`s' requests."""
    texts = [re.sub(r"(?<=[( ])\w+=(?!=)", "", text_of(item)) for item in descend(items)]
    requests = {name for text in texts for name in re.findall(r" as (\w+)", text)}
    return {token for text in texts for token in TOKEN.findall(text)} - requests


class General(NamedTuple):
    """One piece of code for several copies."""

    body: list[Item]
    variables: dict[str, str]
    """The body's new variables, with their annotations."""
    values: list[list[str]]
    """For each copy, what those variables hold."""
    remarks: list[Remark]
    """For each copy, its comments that the body lacks."""


class Likeness:
    def __init__(self, expressions: PlainExpressions) -> None:
        self._variables = expressions.variables
        self.kinds: dict[str, str] = {}
        """For each token that may become an argument, a key of `_ARGUMENTS`."""
        stock = expressions.stock_resources()
        for (kind, key), name in expressions.handles.items():
            if expressions.subjects.is_pool_key(kind, key):
                self.kinds[name] = "pool"
            elif name in stock:
                self.kinds[name] = "resource"
            elif kind in _ARGUMENTS:
                self.kinds[name] = kind

    def shape(self, items: list[Item]) -> Hashable:
        """What copies have in common."""

        def of(item: Item) -> Hashable:
            tokens = TOKEN.split(text_of(item))
            blanked = (0 if t[:1].isdigit() else self._blank(t) for t in tokens)
            return type(item).__name__, tuple(blanked), tuple(map(self.shape, bodies(item)))

        return tuple(map(of, items))

    def _blank(self, token: str) -> Hashable:
        kind = self.kinds.get(token)
        return token if kind is None else ("resource" if kind in _RESOURCES else kind,)

    def differences(self, copies: Sequence[list[Item]]) -> list[list[int]]:
        """For each argument that they need, its places among the tokens. An entity or a bound has one."""
        places: dict[Hashable, list[int]] = defaultdict(list)
        before = ["", *tokens_of(copies[0])]
        for place, tokens in enumerate(zip(*map(tokens_of, copies), strict=True)):
            if len(set(tokens)) > 1:
                is_entity = self.kinds.get(tokens[0], "function") != "function"
                is_bound = before[place].endswith(" >= ")
                places[(tokens, is_entity) if is_entity or is_bound else place].append(place)
        return [*places.values()]

    def generalized(self, copies: Sequence[list[Item]], taken: set[str]) -> General:
        """`taken` are further names that its variables must not have."""
        body, every = deepcopy(copies[0]), [tokens_of(copy) for copy in copies]
        tokens, variables = [*every[0]], dict[str, str]()
        differences = self.differences(copies)
        values = [[each[places[0]] for places in differences] for each in every]
        for places, own in zip(differences, zip(*values, strict=True), strict=True):
            at = places[0]
            before, after = every[0][max(at - 12, 0) : at], every[0][at + 1 : at + 8]
            wish, annotation = self._argument(own, "".join([*before, "@", *after, " "]))
            if wish == "chance":
                wish = _subject_of_chance(copies, at) + wish
            if wish == "duration" and "service_time" in variables:
                wish = f"{_held_at(tokens, at)}_time"
            stem, ending = _common_parts(own)
            numbered = (f"{wish}_{n + 2}" for n in range(len(tokens)))
            wishes = [wish, *filter(str.isalpha, (ending, stem)), *numbered]
            names = map(self._variables.spare, wishes)
            name = next(name for name in names if name not in tokens and name not in taken)
            variables[name] = annotation
            for place in places:
                tokens[place] = name
        set_tokens(body, tokens)
        return General(body, variables, values, _share_remarks(copies, body))

    def _argument(self, values: Sequence[str], around: str) -> tuple[str, str]:
        role = next((name for code, name in _ROLES.items() if re.search(code, around)), "")
        if (kind := self.kinds.get(values[0])) is None:
            return role or "constant", "int" if all(map(str.isdigit, values)) else "float"
        kinds = sorted({self.kinds[value] for value in values})
        wish, annotation = _ARGUMENTS[kind := "resource" if "resource" in kinds else kind]
        if len(kinds) > 1 and kind != "resource":
            annotation = " | ".join(_ARGUMENTS[each][1] for each in kinds)
        stem = _common_parts(values)[0]
        return stem if len(stem) > 2 and kind in _NAMED_BY_STEM else role or wish, annotation


def _common_parts(values: Sequence[str]) -> tuple[str, str]:
    """The beginning and the last word that the attributes among these have in common."""
    names = [each.removeprefix("self.") for each in values]
    endings = {name.rpartition("_")[2] for name in names}
    stem = commonprefix(names).rstrip("_0123456789")
    return stem if len(stem) > 1 else "", endings.pop() if len(endings) == 1 else ""


def _held_at(tokens: list[str], place: int) -> str:
    """The resource that was last asked for before this token."""
    asked = re.findall(r"(\w+)\.request", "".join(tokens[:place]))
    return str(asked[-1]) if asked else "further"


def _subject_of_chance(copies: Sequence[list[Item]], place: int) -> str:
    """`rework_`, if each copy's comment at this token is like "5% need rework"."""
    words = set()
    for copy in copies:
        owners = [item for item in descend(copy) for _ in TOKEN.split(text_of(item))]
        comment = owners[place].remark.beside.lower().strip()
        found = re.fullmatch(r"[\d. ]+% (?:need|are|is) ([a-z]{4,})", comment)
        words.add(f"{found[1]}_" if found else "")
    return words.pop() if len(words) == 1 else ""


def _share_remarks(copies: Sequence[list[Item]], body: list[Item]) -> list[Remark]:
    """Comments that say the same stay in the body. A copy keeps that of its delay or its request."""
    own = [Remark() for _ in copies]
    for kept, *items in zip(descend(body), *map(descend, copies), strict=True):
        remarks, text = [item.remark for item in items], text_of(kept)
        words = [set(re.findall(r"\w+", remark.beside.lower())) for remark in remarks]
        fewest, shortest = min(zip(words, remarks, strict=True), key=lambda pair: len(pair[0]))
        is_common = bool(fewest) and all(fewest <= each for each in words)
        kept.remark = Remark([], shortest.beside * is_common, origins_of(items))
        for whole, remark in zip(own, remarks, strict=True):
            whole.above += remark.above
            whole.origins += remark.origins
            if is_common or not remark.beside:
                continue
            if ".timeout(" in text or (re.search("request|waiting", text) and not whole.beside):
                whole.beside = remark.beside
            elif ".chance(" in text:
                whole.beside = "; ".join(filter(None, [whole.beside, remark.beside]))
    return own
