"""Near copies of a station, a loop or a whole method become calls of one method."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ...python.code import Code, Level, call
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
    nested_bodies,
    returning,
    set_text,
    text_of,
)
from .expressions import PlainExpressions
from .likeness import (
    MOST_ARGUMENTS,
    STAND_IN,
    TOKEN,
    General,
    Likeness,
    assigned,
    length,
    locals_read,
    tokens_of,
)
from .statements import BARE_RETURN

_LEAST_STATEMENTS, _LEAST_IN_ALL, _LEAST_BODY = 3, 8, 6
_MANY_ARGUMENTS = 5
_LOOK_UP = re.compile(r"self\.(?P<kind>facility|queue)\([a-z]\w*\)")
_DELAY = re.compile(r"(?<=^yield self\.env\.timeout\().+(?=\)$)")
_STOOD_IN = re.compile(rf"({STAND_IN}\d+)(\(\))?")


@dataclass
class _Run:
    """Statements that follow one another."""

    among: list[Item]
    items: list[Item]
    method: Def
    result: str = ""
    """The one variable that they set, on every way."""

    @property
    def is_body(self) -> bool:
        return self.among is self.method.body and length(self.items) == length(self.among)

    @property
    def is_last(self) -> bool:
        """Whether its method ends with it."""
        is_outermost = self.among is self.method.body
        return is_outermost and self.items[-1] is next(filter(text_of, reversed(self.among)))

    def stands_alone(self) -> bool:
        """Whether it can be a method: it jumps nowhere, and sets nothing for what follows."""
        texts = [text_of(item) for item in descend(self.items)]
        jumps = not is_loop(self.items[-1]) and not {"break", "continue"}.isdisjoint(texts)
        assigns = bool(assigned(self.items) - {self.result})
        joins, departs = (sum(f".{word}(" in text for text in texts) for word in ("join", "depart"))
        if joins != departs and not self.is_body:  # a stay in a queue belongs in one method
            return False
        return not (assigns or jumps) or (STAND_IN not in "".join(texts) and self.is_body)


def _statements(method: Def) -> Iterator[_Run]:
    """Each `with` or loop, together with the joining of a queue just before it."""
    for items in nested_bodies([method]):
        for index, item in enumerate(items):
            if isinstance(item, Compound):
                first = index - (index > 0 and text_of(items[index - 1]).endswith(".join()"))
                yield _Run(items, items[first : index + 1], method)


def _choices(method: Def) -> Iterator[_Run]:
    """Each wait, with the `if` after it that only chooses a value."""
    for items in nested_bodies([method]):
        for wait, test in pairwise(items):
            ways = [assigned(way) if length(way) == 1 else set() for way in bodies(test)]
            is_choice = isinstance(test, If) and len(ways[0]) == 1 and ways[0] == ways[1]
            if is_choice and text_of(wait).startswith("yield self.until("):
                (name,) = ways[0]
                does_more = re.search("[-+]=|yield", "".join(tokens_of([test])))
                if tokens_of([wait, test]).count(name) == 2 and not does_more:
                    yield _Run(items, [wait, test], method, name)


def _whole_body(method: Def) -> Iterator[_Run]:
    if length(method.body) >= _LEAST_BODY:
        yield _Run(method.body, [*method.body], method)


class NearCopies:
    def __init__(self, expressions: PlainExpressions, methods: list[Def]) -> None:
        """None of the methods may return a value."""
        self._identifiers, self._variables = expressions.identifiers, expressions.variables
        self._methods, self._likeness = methods, Likeness(expressions)
        self._shared: list[Def] = []
        self._stood_for: dict[str, str] = {}

    def merge(self) -> list[Def]:
        """Replace the copies by calls. Returns the new methods."""
        self._stand_in(_LOOK_UP)
        self._stand_in(_DELAY)
        self._share_all(_statements, self._has_odd_delay)
        self._spell_out(self._methods, delays_only=True)
        self._share_all(_statements)
        self._spell_out(self._methods)
        self._share_all(_choices)
        self._share_all(_whole_body)
        return self._shared

    # For a time one token stands in for a look-up or a delay, so that it can become one argument.

    def _stand_in(self, pattern: re.Pattern[str]) -> None:
        tokens: dict[str, str] = {}

        def token_for(found: re.Match[str]) -> str:
            kind = found.groupdict().get("kind", "function")
            token = tokens.setdefault(found[0], f"{STAND_IN}{len(self._stood_for)}")
            self._stood_for[token] = found[0]
            self._likeness.kinds[token] = "resource" if kind == "facility" else kind
            return token + "()" * (kind == "function")

        for item in descend(self._methods):
            if not re.search("[\"']", text := text_of(item)):
                set_text(item, pattern.sub(token_for, text))

    def _spelled_out(self, text: str, delays_only: bool = False) -> str:
        def own(found: re.Match[str]) -> str:
            code = self._spelled_out(self._stood_for[found[1]], delays_only)
            if self._likeness.kinds[found[1]] != "function":
                return found[0] if delays_only else code
            if found[2]:
                return code
            return code[:-2] if re.fullmatch(r"self\.\w+\(\)", code) else f"lambda: {code}"

        return _STOOD_IN.sub(own, text)

    def _spell_out(self, items: Iterable[Item], delays_only: bool = False) -> None:
        for item in descend(items):
            set_text(item, self._spelled_out(text_of(item), delays_only))

    def _has_odd_delay(self, runs: list[_Run]) -> bool:
        """Whether one of them would be left over if their delays had to be alike."""
        texts = (self._spelled_out("".join(tokens_of(run.items)), delays_only=True) for run in runs)
        shapes = Counter(self._likeness.shape([Simple(text)]) for text in texts)
        return len(shapes) > 1 and 1 in shapes.values()

    def _late_look_ups(self, run: _Run) -> tuple[tuple[int, str], ...]:
        """The look-ups after a wait or a test, by place. As arguments they would come too soon."""
        early, late, is_late = set[str](), [], False
        for place, item in enumerate(descend(run.items)):
            text = text_of(item)
            found = [token for token, called in _STOOD_IN.findall(text) if not called]
            is_late |= isinstance(item, If) or is_loop(item)
            early.update(() if is_late else found)
            late += [(place, token) for token in found if token not in early]
            is_late |= "yield" in text
        return tuple(late)

    def _without_constant_delays(self, runs: list[_Run]) -> None:
        """A delay that is a constant in every copy needs no `lambda`."""
        for items in zip(*(descend(run.items) for run in runs), strict=True):
            texts = [self._spelled_out(text_of(item), delays_only=True) for item in items]
            if all(re.fullmatch(r"yield self\.env\.timeout\([\d.]+\)", text) for text in texts):
                for item, text in zip(items, texts, strict=True):
                    set_text(item, text)

    # Sharing

    def _share_all(
        self,
        runs_of: Callable[[Def], Iterator[_Run]],
        is_wanted: Callable[[list[_Run]], bool] = bool,
    ) -> None:
        """The longest go first, and take what is inside them along."""
        groups, gone = defaultdict(list), set[Item]()
        for run in (run for method in self._methods for run in runs_of(method)):
            if length(run.items) >= _LEAST_STATEMENTS and run.stands_alone():
                groups[self._likeness.shape(run.items)].append(run)
        for group in sorted(groups.values(), key=lambda runs: -length(runs[0].items)):
            runs = [run for run in group if run.items[-1] not in gone]
            copies = [run.items for run in runs]
            is_worth_it = len(runs) > 1 and sum(map(length, copies)) >= _LEAST_IN_ALL
            if (
                is_worth_it
                and len(self._likeness.differences(copies)) <= MOST_ARGUMENTS
                and len({self._late_look_ups(run) for run in runs}) == 1
                and is_wanted(runs)
            ):
                gone.update(*map(descend, copies))
                self._share(runs)

    def _share(self, runs: list[_Run]) -> None:
        self._without_constant_delays(runs)
        taken = {*TOKEN.findall(self._spelled_out(" ".join(tokens_of(runs[0].items))))}
        general = self._likeness.generalized([run.items for run in runs], taken)
        body, tokens = general.body, tokens_of(general.body)
        name = self._identifiers.own(("shared", len(self._shared)), *_wishes(runs, tokens))
        self._spell_out(body)
        read, waits = self._read(runs[0], general), "yield" in tokens
        if runs[0].result:
            choice = body[-1]
            assert isinstance(choice, If)
            first, other = (
                Simple(returning(text_of(store).partition(" = ")[2]))
                for store in (*choice.then, *choice.otherwise)
                if text_of(store)
            )
            choice.then, choice.otherwise = [first], []
            body.append(other)
        if answers := "return" in tokens and not all(run.is_last for run in runs):
            answer_whether_it_goes_on(body)
        for run, values, remark in zip(runs, general.values, general.remarks, strict=True):
            text = "yield from " * waits + call(f"self.{name}", *_given(general, values, read))
            text = f"{run.result} = {text}" if run.result else text
            use = asking(text, remark) if answers else Simple(text, remark)
            start = run.among.index(run.items[0])
            run.among[start : start + len(run.items)] = [use]
        result = "plain.Process" if waits else "bool" if answers else "None"
        self._shared.append(Def(name, general.variables | read, result, body))

    def _read(self, run: _Run, general: General) -> dict[str, str]:
        """The local variables that the new method takes from the old one."""
        used = locals_read(general.body)
        if run.is_body:
            used &= run.method.parameters.keys()
        return self._variables.as_parameters(used - {*general.variables, run.result})


def _wishes(runs: list[_Run], tokens: list[str]) -> list[str]:
    """A shared method is named by the last word that its callers have in common, or by what it does."""
    if runs[0].result:
        return [f"wait_for_{runs[0].result}"]
    first, *others = (re.findall(r"[^\W_]+", run.method.name) for run in runs)
    common = [w for w in first if w.isalpha() and all(w in words for words in others)]
    nouns = [word for word in common if word not in ("at", "enter", "job")]
    is_server = ".request" in tokens or ".get" in tokens
    own = re.search(r"self\.([a-z]\w*)\.request", "".join(tokens))
    if is_server and "while" in tokens:
        action = "work_cycle"
    elif own and tokens.count(".request") == 1:
        action = f"use_{own[1]}"
    else:
        action = "serve" if is_server else "carry_out" if "yield" in tokens else "update"
    return [*nouns[-1:] * all(run.is_body for run in runs), action]


def _given(general: General, values: list[str], read: dict[str, str]) -> list[str]:
    """A call's arguments, with keywords if bare numbers would not say what they are."""
    numbers = [index for index, value in enumerate(values) if value[0].isdigit()]
    if not numbers or 0 < numbers[0] <= len(values) < _MANY_ARGUMENTS:
        return [*values, *read]
    first = next(n for n, value in enumerate(values) if not value.startswith("self."))
    named = [*zip(general.variables, values, strict=True), *zip(read, read, strict=True)]
    return [*values[:first], *(f"{name}={value}" for name, value in named[first:])]


def asking(onward: str, remark: Remark) -> Item:
    """The call of a method that says whether the process goes on."""
    text = f"not ({onward})" if onward.startswith("yield") else f"not {onward}"
    return If(Code(text, level=Level.NOT), [Simple(BARE_RETURN)], [], remark)


def answer_whether_it_goes_on(body: list[Item]) -> None:
    for item in descend(body):
        if text_of(item) == "return":
            set_text(item, "return False")
    loops = [*filter(is_loop, descend(body))]
    if len(loops) == 1 and loops[0] is body[-1] and text_of(loops[0]) == "while True":
        for item in descend(body):
            if text_of(item) == "break":
                set_text(item, "return True")
    else:
        body.append(Simple("return True"))
    body.insert(0, Simple('"""Returns False if the process leaves the model here."""'))
