"""Code that differs only in its entities and constants becomes one method with those as arguments."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import groupby
from os.path import commonprefix

from ...checking.program import Key
from ...python.code import Code, Compound, If, Item, Level, Remark, Simple, call, descend
from ...syntax import nodes
from .expressions import PlainExpressions
from .statements import BARE_RETURN

_LEAST_STATEMENTS, _LEAST_IN_ALL, _LEAST_BODY, _MOST_ARGUMENTS = 3, 8, 6, 6
_TOKEN = re.compile(
    r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|self\.\w+|\.\w+|\d[\d.]*(?:e[-+]?\d+)?|\w+)"""
)
_LEAST_ROWS = 4
_ACTING = r"yield|lambda|return|break|continue|self\.\w+\(|^\w+(: \w+)? [-+]?= "
_LOOK_UP = re.compile(r"self\.(?P<kind>facility|queue)\([a-z]\w*\)")
_DELAY = re.compile(r"(?<=^yield self\.env\.timeout\().+(?=\)$)")
_ENTITIES = {
    "facility": ("server", "plain.Facility"),
    "storage": ("storage", "plain.Storage"),
    "queue": ("line", "plain.Queue"),
    "table": ("table", "plain.Table"),
    "chain": ("chain", "plain.Chain"),
    "savevalue": ("total", "plain.Savevalue"),
    "switch": ("switch", "plain.Switch"),
    "function": ("service_time", "plain.Function"),
    "stream": ("stream", "plain.Stream"),
}
_ROLES = {
    r"(uniform|between)\($": "low",
    r"(uniform|between)\([^()]*, $": "high",
    r"(exponential\([^()]*, |normal\()$": "mean",
    r"normal\([^()]*, $": "deviation",
    r"timeout\($": "duration",
    r"chance\($": "share",
    r"(\.get|\.put|\.fits|waiting|join)\($": "units",
    r"range\($": "count",
    r"priority = $": "priority",
    r"[-+]= $": "amount",
    r"[<>]=? $": "limit",
}
"""What a number is called, by the code before it."""


@dataclass
class _Run:
    """Statements that follow one another."""

    among: list[Item]
    items: list[Item]
    method: Compound

    @property
    def is_body(self) -> bool:
        return self.among is self.method.body and _length(self.items) == _length(self.among)

    @property
    def is_last(self) -> bool:
        """Whether its method ends with it."""
        return self.among is self.method.body and self.items[-1] is [*filter(_text, self.among)][-1]

    def stands_alone(self) -> bool:
        """Whether it can be a method: it jumps nowhere, and sets nothing for what follows."""
        texts = [_text(item) for item in descend(self.items)]
        if any(text.startswith("return ") for text in texts):
            return False
        is_loop = _text(self.items[-1]).startswith(("while", "for"))
        jumps = not is_loop and not {"break", "continue"}.isdisjoint(texts)
        assigns = any(re.match(r"\w+(: [\w.| ]+)? [-+]?= |for (?!_ )", text) for text in texts)
        is_whole = self.is_body and not any("self.__" in text for text in texts)
        return is_whole or not (assigns or jumps)

    def tokens(self) -> list[str]:
        return [token for item in descend(self.items) for token in _TOKEN.split(_text(item))]


RunsOf = Callable[[Compound], Iterator[_Run]]


def _text(item: Item) -> str:
    if isinstance(item, If):
        return item.condition.text
    return item.text if isinstance(item, Simple) else item.heading


def _set_text(item: Item, text: str) -> None:
    if text == _text(item):
        return
    if isinstance(item, If):
        item.condition = replace(item.condition, text=text, opposite=None)
    elif isinstance(item, Simple):
        item.text = text
    else:
        item.heading = text


def _bodies(item: Item) -> list[list[Item]]:
    if isinstance(item, If):
        return [item.then, item.otherwise]
    return [item.body] if isinstance(item, Compound) else []


def _statements(method: Compound) -> Iterator[_Run]:
    """Each `with` or loop, together with the joining of a queue just before it."""
    for items in (body for item in descend([method]) for body in _bodies(item)):
        for index, item in enumerate(items):
            if isinstance(item, Compound):
                first = index - (index > 0 and _text(items[index - 1]).endswith(".join()"))
                yield _Run(items, items[first : index + 1], method)


def _whole_body(method: Compound) -> Iterator[_Run]:
    if _length(method.body) >= _LEAST_BODY:
        yield _Run(method.body, [*method.body], method)


class NearCopies:
    def __init__(self, expressions: PlainExpressions) -> None:
        self._expressions, self._variables = expressions, expressions.variables
        self._kinds = {name: kind for (kind, _), name in expressions.handles.items()}
        fixed = expressions.program.definitions["name"].keys() - expressions.program.changing.keys()
        self._settings = {
            f"self.{expressions.identifiers.user_variable(str(name))}"
            for name in sorted(fixed - expressions.unread.keys(), key=str)
        }
        self._stand_ins: dict[str, str] = {}
        subjects = expressions.subjects
        self._pools = {
            name
            for (kind, key), name in expressions.handles.items()
            if kind == "storage" and subjects.is_pool(subjects.subject(kind, _node(key)))
        }

    def merge(self, methods: list[Compound]) -> list[Compound]:
        """Replace the copies in these methods by calls, the longest first. Returns the new methods."""
        shared: list[Compound] = []

        def share(runs_of: RunsOf, is_wanted: Callable[[list[_Run]], bool] = bool) -> None:
            while groups := [*filter(is_wanted, self._groups(methods, runs_of))]:
                shared.append(self._share(max(groups, key=_each_length), len(shared)))

        for items in [body for item in descend([*methods]) for body in _bodies(item)]:
            items[:] = [
                each
                for _, like in groupby(items, self._row_shape)
                for each in self._rolled([*like])
            ]
        self._stand_in(methods, _LOOK_UP)
        self._stand_in(methods, _DELAY)
        share(_statements, self._has_odd_delay)
        self._spell_out(methods, "function")
        share(_statements)
        self._spell_out(methods)
        share(_whole_body)
        return shared

    # Like tests in a row become a loop over a table.

    def _row_shape(self, item: Item) -> Hashable:
        """An attribute may go into the table if nothing in the test can change it."""
        texts = [_text(each) for each in descend([item])]
        is_row = isinstance(item, If) and not any(re.search(_ACTING, text) for text in texts)
        return self._shape([item], any_attribute=True) if is_row else id(item)

    def _rolled(self, like: list[Item]) -> list[Item]:
        runs = [_Run(like, [item], Compound("", like)) for item in like]
        if len(like) < _LEAST_ROWS or not 0 < len(holes := self._holes(runs)) <= _MOST_ARGUMENTS:
            return like
        copies = [run.tokens() for run in runs]
        rows = [", ".join(copy[places[0]] for places in holes.values()) for copy in copies]
        remarks = _share_remarks(runs, body := deepcopy(like[:1]))
        names = self._fill(body, copies, holes)
        table = ", ".join(f"({row})" if len(holes) > 1 else row for row in rows)
        origins = [line for remark in remarks for line in remark.origins]
        return [
            Compound(
                f"for {', '.join(names)} in ({table},)", body, Remark(remarks[0].above, "", origins)
            )
        ]

    # For a time a name stands in for a look-up or a delay, so that it can become one argument.

    def _stand_in(self, methods: list[Compound], pattern: re.Pattern[str]) -> None:
        def name(found: re.Match[str]) -> str:
            kind = found.groupdict().get("kind") or "function"
            known = (each for each, text in self._stand_ins.items() if text == found[0])
            token = next(known, f"self.__{len(self._stand_ins)}")
            self._stand_ins[token], self._kinds[token] = found[0], kind
            return token + "()" * (kind == "function")

        for item in descend([*methods]):
            if '"' not in _text(item) and "'" not in _text(item):
                _set_text(item, pattern.sub(name, _text(item)))

    def _spelled_out(self, text: str, kind: str = "") -> str:
        for token in reversed(self._stand_ins) if "self.__" in text else ():
            own = self._stand_ins[token]
            if self._kinds[token] == "function":
                text = text.replace(f"{token}()", own)
                own = own[:-2] if re.fullmatch(r"self\.\w+\(\)", own) else f"lambda: {own}"
            if kind in ("", self._kinds[token]):
                text = "".join(own if each == token else each for each in _TOKEN.split(text))
        return text

    def _spell_out(self, items: Sequence[Item], kind: str = "") -> None:
        for item in descend([*items]):
            _set_text(item, self._spelled_out(_text(item), kind))

    def _has_odd_delay(self, runs: list[_Run]) -> bool:
        """Whether one of them would be left over if delays had to be alike."""
        shapes = Counter(
            self._shape([Simple(self._spelled_out("".join(run.tokens()), "function"))])
            for run in runs
        )
        return len(shapes) > 1 and 1 in shapes.values()

    # Finding them

    def _groups(self, methods: list[Compound], runs_of: RunsOf) -> Iterator[list[_Run]]:
        groups = defaultdict(list)
        for run in (run for method in methods for run in runs_of(method)):
            if _length(run.items) >= _LEAST_STATEMENTS and run.stands_alone():
                groups[self._shape(run.items)].append(run)
        several = (runs for runs in groups.values() if len(runs) > 1)
        several = (runs for runs in several if len(runs) * _each_length(runs) >= _LEAST_IN_ALL)
        return (runs for runs in several if len(self._holes(runs)) <= _MOST_ARGUMENTS)

    def _shape(self, items: list[Item], any_attribute: bool = False) -> Hashable:
        def blank(token: str) -> Hashable:
            kind = self._kinds.get(token)
            if kind in ("facility", "storage") and token not in self._expressions.beyond_stock:
                return "resource"
            if kind in _ENTITIES:
                return kind, token in self._pools
            if any_attribute and token in self._settings:
                return "setting"
            return float if token[:1].isdigit() else token

        def of(item: Item) -> Hashable:
            tokens = tuple(map(blank, _TOKEN.split(_text(item))))
            return (
                type(item).__name__,
                tokens,
                tuple(self._shape(body, any_attribute) for body in _bodies(item)),
            )

        return tuple(map(of, items))

    def _holes(self, runs: list[_Run]) -> dict[Hashable, list[int]]:
        """The places at which the copies differ. Those of one entity share an argument."""
        holes: dict[Hashable, list[int]] = defaultdict(list)
        for place, tokens in enumerate(zip(*(run.tokens() for run in runs), strict=True)):
            if len(set(tokens)) > 1:
                holes[
                    tokens if self._kinds.get(tokens[0], "function") != "function" else place
                ].append(place)
        return holes

    # Writing the method

    def _share(self, runs: list[_Run], serial: int) -> Compound:
        holes, copies = self._holes(runs), [run.tokens() for run in runs]
        for place in (places[0] for places in holes.values()):
            delays = [self._stand_ins.get(copy[place], "") for copy in copies]
            if all(re.fullmatch(r"[\d.]+", each) for each in delays):  # these need no `lambda`
                for copy, delay in zip(copies, delays, strict=True):
                    copy[place : place + 2] = delay, copy[place + 1].removeprefix("()")
        remarks = _share_remarks(runs, body := deepcopy(runs[0].items))
        signature = self._fill(body, copies, holes)
        tokens = _Run(body, body, runs[0].method).tokens()
        self._spell_out(body)
        read = [name for name in self._read(runs[0], body) if name not in signature]
        signature |= {name: self._variables[name].annotation for name in read}
        name = self._expressions.identifiers.own(("shared", serial), *self._wishes(runs, tokens))
        waits = "yield" in tokens
        answers = "return" in tokens and not all(run.is_last for run in runs)
        if answers:
            _answer_whether_it_goes_on(body)
        for run, copy, remark in zip(runs, copies, remarks, strict=True):
            text = call(f"self.{name}", *(copy[places[0]] for places in holes.values()), *read)
            start = next(n for n, item in enumerate(run.among) if item is run.items[0])
            use: Item = Simple("yield from " * waits + text, remark)
            if answers:
                has_ended = Code(
                    f"not (yield from {text})" if waits else f"not {text}", level=Level.NOT
                )
                use = If(has_ended, [Simple(BARE_RETURN)], remark=remark)
            run.among[start : start + len(run.items)] = [use]
        heading = call(name, "self", *(f"{each}: {kind}" for each, kind in signature.items()))
        return Compound(
            f"def {heading} -> {'plain.Process' if waits else 'bool' if answers else 'None'}", body
        )

    def _fill(
        self, body: list[Item], copies: list[list[str]], holes: dict[Hashable, list[int]]
    ) -> dict[str, str]:
        """Put a variable where the copies differ. Returns the variables with their annotations."""
        tokens, signature = [*copies[0]], dict[str, str]()
        taken = _TOKEN.findall(self._spelled_out("".join(copies[0])))
        for places in holes.values():
            values = [copy[places[0]] for copy in copies]
            wish, annotation = self._argument(values, "".join(copies[0][: places[0]]))
            wishes = [wish, *(f"{wish}_{n + 2}" for n in range(len(holes)))]
            names = map(self._variables.spare, wishes)
            name = next(name for name in names if name not in signature and name not in taken)
            signature[name] = annotation
            for place in places:
                tokens[place] = name
        rest = iter(tokens)
        for item in descend(body):
            _set_text(item, "".join(next(rest) for _ in _TOKEN.split(_text(item))))
        return signature

    def _read(self, run: _Run, body: list[Item]) -> list[str]:
        """The local variables that the new method's body takes from the old one."""
        texts = [re.sub(r"(?<=[( ])\w+=(?!=)", "", _text(item)) for item in descend(body)]
        requests = {name for text in texts for name in re.findall(r" as (\w+)", text)}
        used = {token for text in texts for token in _TOKEN.findall(text)}
        if run.is_body:
            used &= {*re.findall(r"(\w+):", run.method.heading)}
        return self._variables.in_order(used - requests)

    def _argument(self, values: list[str], before: str) -> tuple[str, str]:
        if values[0] in self._settings:
            return _stem([value.removeprefix("self.") for value in values]) or "setting", "Value"
        if (kind := self._kinds.get(values[0])) is None:
            role = next(
                (name for code, name in _ROLES.items() if re.search(code, before[-99:])), ""
            )
            return role or "constant", "int" if all(map(str.isdigit, values)) else "float"
        wish, annotation = _ENTITIES[kind]
        wish = "function" if kind == "function" and not before.endswith("timeout(") else wish
        if values[0] in self._pools:
            annotation = "plain.Pool"
        elif kind in ("facility", "storage") and not self._expressions.beyond_stock & {*values}:
            wish, annotation = "server", "simpy.Resource"
        stem = _stem([value.removeprefix("self.") for value in values])
        return stem if stem and kind in (
            "savevalue",
            "switch",
            "table",
            "chain",
        ) else wish, annotation

    def _wishes(self, runs: list[_Run], tokens: list[str]) -> list[str]:
        """By what their methods have in common, or else by what it does."""
        words = [run.method.heading[4:].partition("(")[0].split("_") for run in runs]
        common = [
            w
            for w in words[0]
            if w.isalpha() and w not in ("at", "job") and all(w in others for others in words)
        ]
        is_server = ".request" in tokens or ".get" in tokens
        action = "serve" if is_server else "carry_out" if "yield" in tokens else "update"
        own = re.search(r"self\.([a-z]\w*)\.request", "".join(tokens))
        if "while" in tokens and is_server:
            action = "work_cycle"
        elif own and tokens.count(".request") == 1:
            action = f"use_{own[1]}"
        return ["_".join(common)] * bool(common and all(run.is_body for run in runs)) + [action]


def _answer_whether_it_goes_on(body: list[Item]) -> None:
    for item in descend(body):
        if _text(item) == "return":
            _set_text(item, "return False")
    body[:] = [Simple('"""Returns whether the process goes on."""'), *body, Simple("return True")]


def _node(key: Key) -> nodes.Expression:
    return nodes.Name(key) if isinstance(key, str) else nodes.Number(key)


def _length(items: list[Item]) -> int:
    return sum(bool(_text(item)) for item in descend(items))


def _each_length(runs: list[_Run]) -> int:
    return _length(runs[0].items)


def _stem(names: list[str]) -> str:
    """What the names have in common, if that is a word."""
    stem = commonprefix(names).rstrip("_0123456789")
    return stem if len(stem) > 2 else ""


def _share_remarks(runs: list[_Run], body: list[Item]) -> list[Remark]:
    """Comments that say the same stay in the method. A call gets that of its delay, or its first."""
    calls = [Remark() for _ in runs]
    for kept, *items in zip(descend(body), *(descend(run.items) for run in runs), strict=True):
        remarks = [item.remark for item in items]
        words = [re.findall(r"\w+", remark.beside.lower()) for remark in remarks]
        shortest = min(zip(words, remarks, strict=True), key=lambda pair: len(pair[0]))
        is_common = all({*shortest[0]} <= {*each} for each in words) and bool(shortest[0])
        is_asking = re.search(r"request|waiting", _text(kept)) is not None
        origins = [line for remark in remarks for line in remark.origins]
        kept.remark = Remark([], shortest[1].beside * is_common, origins)
        for at_call, remark in zip(calls, remarks, strict=True):
            at_call.above += remark.above
            at_call.origins += remark.origins
            if not is_common and (".timeout(" in _text(kept) or (is_asking and not at_call.beside)):
                at_call.beside = remark.beside or at_call.beside
            elif not is_common and ".chance(" in _text(kept):
                at_call.beside = "; ".join(filter(None, [at_call.beside, remark.beside]))
    return calls
