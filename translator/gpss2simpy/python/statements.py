"""Python statements as a tree with their comments, and its lines of text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from simpy_gpss.core.strings import printable

from ..problems import Line
from .code import Code, Level, call, negated
from .comments import prose, spaced, undecorated

WIDTH = 88
INDENT = "    "
_DIRECTIVE = re.compile(
    r"(?i)(^|#)(?=\s*(type\s*:|(noqa|fmt|ruff|mypy|pyright|ty|isort|flake8|pylint|yapf|pragma|nosec)\b)|!|\s*///)"
)


def comment(text: str) -> str:
    """A comment that no tool takes for an instruction, and that stays on its line."""
    text = printable(text.expandtabs(4)).rstrip()
    text = _DIRECTIVE.sub(r"\1 > ", text.removeprefix(" "))
    return f"# {text.removeprefix(' ') if text.startswith(' > ') else text}".rstrip()


@dataclass
class Remark:
    above: list[str] = field(default_factory=list)
    beside: str = ""
    origins: list[Line] = field(default_factory=list)
    """The deck lines of the command that the statement comes from."""

    def lines(self) -> list[str]:
        return [*self.above, *([self.beside] if self.beside else [])]


class Return(str):
    """The text of a `return` statement."""


class BreakText(str):
    """The text of a `break` statement."""


class Assignment(str):
    """The text of an assignment, with its parts."""

    target: str
    value: str
    reads: frozenset[str] = frozenset()
    """For a function, the attributes that its argument and points mention."""


def returning(value: object) -> Return:
    return Return(f"return {value}")


def assignment(target: object, value: object) -> Assignment:
    text = Assignment(f"{target} = {value}")
    text.target, text.value = str(target), str(value)
    return text


def wrapped(entries: Iterable[str], room: int) -> list[str]:
    """Lines of entries, each with a comma after it."""
    rows = [""]
    for entry in entries:
        if rows[-1] and len(rows[-1]) + len(entry) + 1 > room:
            rows.append("")
        rows[-1] += f"{entry}, "
    return [row.rstrip() for row in rows]


def packed(opening: str, entries: list[str], closing: str, depth: int) -> str:
    """Code with a long list, which ruff would spread over a line for each entry."""
    whole = f"{opening}{', '.join(entries)}{closing}"
    if len(whole) <= WIDTH - depth * len(INDENT):
        return whole
    rows = (INDENT + row for row in wrapped(entries, WIDTH - (depth + 1) * len(INDENT)))
    return "\n".join([opening, *rows, f"{closing}  # fmt: skip"])


@dataclass(eq=False)
class Simple:
    text: str
    remark: Remark = field(default_factory=Remark)


@dataclass(eq=False)
class If:
    condition: Code
    then: list[Item]
    otherwise: list[Item] = field(default_factory=list)
    remark: Remark = field(default_factory=Remark)

    def turn_round(self) -> None:
        """Ask the opposite, and swap the two ways."""
        self.condition = negated(self.condition)
        self.then, self.otherwise = self.otherwise, self.then


@dataclass(eq=False)
class Compound:
    """Any statement with a heading and a body: `class`, `for`, `with`."""

    heading: str
    body: list[Item]
    remark: Remark = field(default_factory=Remark)


class Def(Compound):
    """A method. `parameters` has what follows the colon of each but `self`."""

    def __init__(
        self,
        name: str,
        parameters: dict[str, str],
        result: str,
        body: list[Item],
        remark: Remark | None = None,
    ) -> None:
        self.name, self.parameters = name, parameters
        declared = (f"{each}: {annotation}" for each, annotation in parameters.items())
        heading = f"def {call(name, 'self', *declared)} -> {result}"
        super().__init__(heading, body, remark or Remark())


class While(Compound):
    @classmethod
    def around(cls, body: list[Item]) -> While:
        match body:
            case [If(condition, [Simple(BreakText())], [], remark), *rest]:
                return cls(f"while {negated(condition)}", rest, remark)
        return cls("while True", body)


Item: TypeAlias = Simple | If | Compound


def text_of(item: Item) -> str:
    """An item's own line: a statement, a heading or a condition."""
    if isinstance(item, If):
        return item.condition.text
    return item.text if isinstance(item, Simple) else item.heading


def is_loop(item: Item) -> bool:
    return isinstance(item, Compound) and item.heading.startswith(("while ", "for "))


def set_text(item: Item, text: str) -> None:
    if text == text_of(item):
        return
    if isinstance(item, If):
        item.condition = replace(item.condition, text=text, opposite=None)
    elif isinstance(item, Simple):
        item.text = text
    else:
        item.heading = text


def bodies(item: Item) -> list[list[Item]]:
    if isinstance(item, If):
        return [item.then, item.otherwise]
    return [item.body] if isinstance(item, Compound) else []


def descend(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        for body in bodies(item):
            yield from descend(body)


def nested_bodies(items: Iterable[Item]) -> list[list[Item]]:
    """The bodies of these statements, and of all within them."""
    return [body for item in descend(items) for body in bodies(item)]


def assignments(items: Iterable[Item]) -> Iterator[tuple[Simple, Assignment]]:
    for item in items:
        if isinstance(item, Simple) and isinstance(item.text, Assignment):
            yield item, item.text


def origins_of(items: Iterable[Item]) -> list[Line]:
    return [line for item in items for line in item.remark.origins]


def trace(items: Iterable[Item], origins: list[Line]) -> None:
    """Give these statements, and those inside them, an origin where they have none."""
    for item in descend(items):
        item.remark.origins = item.remark.origins or origins


def comments_above(remark: Remark) -> list[Item]:
    """An empty statement with the comments that stand above one which is left out, if any."""
    return [Simple("", Remark(remark.above))] if prose(remark.above) else []


def returns(items: list[Item]) -> bool:
    return any(isinstance(i, Simple) and isinstance(i.text, Return) for i in descend(items))


def has_code(items: list[Item]) -> bool:
    """Whether there is more than comments."""
    return any(not isinstance(item, Simple) or item.text for item in items)


class Traced(str):
    """A rendered statement that remembers its `Remark.origins`."""

    origins: list[Line]


def render(items: Iterable[Item], depth: int = 0) -> Iterator[str]:
    for item in items:
        if isinstance(item, Simple):
            yield from _commented(item.text, item.remark, depth)
        elif isinstance(item, Compound):
            yield from _suite(item.heading, item.body, item.remark, depth)
        else:
            yield from _conditional(item, "if", depth)


def _suite(heading: str, body: list[Item], remark: Remark, depth: int) -> Iterator[str]:
    yield from _commented(f"{heading}:", remark, depth)
    yield from render(body if has_code(body) else [*body, Simple("pass")], depth + 1)


def _conditional(item: If, keyword: str, depth: int) -> Iterator[str]:
    tests = [item]
    while not item.otherwise:
        match item.then:
            case [If(otherwise=[]) as inner]:
                tests.append(item := inner)
            case _:
                break
    heading, remark = _heading(keyword, tests)
    yield from _suite(heading, item.then, remark, depth)
    match item.otherwise:
        case [If() as chained]:
            yield from _conditional(chained, "elif", depth)
        case [_, *_]:
            yield from _suite("else", item.otherwise, Remark(), depth)


def _heading(keyword: str, tests: list[If]) -> tuple[str, Remark]:
    """Nested tests as one condition, in which each keeps its own comment."""
    first, *others = tests
    if not others:
        return f"{keyword} {first.condition}", first.remark
    terms = [f"{'and ' * (test is not first)}{test.condition.within(Level.AND)}" for test in tests]
    origins = origins_of(tests)
    if not any(prose(test.remark.lines()) for test in others):
        return f"{keyword} {' '.join(terms)}", replace(first.remark, origins=origins)
    remarks = [Remark(beside=first.remark.beside), *(test.remark for test in others)]
    lines = (line for pair in zip(terms, remarks, strict=True) for line in _commented(*pair, 1))
    return "\n".join([f"{keyword} (", *lines, ")"]), Remark(first.remark.above, "", origins)


def _commented(text: str, remark: Remark, depth: int) -> Iterator[str]:
    indent = INDENT * depth
    words = undecorated(remark.beside).strip()
    above, line = spaced(remark.above), indent + text.replace("\n", f"\n{indent}")
    if words and text and "\n" not in text:
        beside = f"{line}  {comment(words)}"
        if len(beside) <= WIDTH:
            words, line = "", beside
    yield from (entry and indent + comment(entry) for entry in above)
    if words:
        yield indent + comment(words)
    if text and remark.origins:
        traced = Traced(line)
        traced.origins = remark.origins
        yield traced
    elif text:
        yield line
