"""Pieces of Python: expressions that know their precedence, and statements with their comments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from math import copysign
from operator import eq, ge, gt, le, lt, ne
from typing import TypeAlias

from simpy_gpss.core.strings import printable

from ..language.kinds import Kind
from ..problems import Line
from .comments import prose, spaced, undecorated

WIDTH = 88
INDENT = "    "
_DIRECTIVE = re.compile(
    r"(?i)(^|#)(?=\s*(type\s*:|(noqa|fmt|ruff|mypy|pyright|ty|isort|flake8|pylint|yapf|pragma|nosec)\b)|!|\s*///)"
)
_COMPARE = {"==": eq, "!=": ne, "<": lt, ">=": ge, ">": gt, "<=": le}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Level(IntEnum):
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    POWER = 8
    ATOM = 9


@dataclass(frozen=True)
class Code:
    text: str
    kind: Kind = Kind.NUMBER
    level: Level = Level.ATOM
    opposite: Code | None = None
    method: str = ""
    """The method that it merely calls, if any."""
    constant: float | str | None = None
    """The expression's value, if it is a number or a string written out."""
    holds_power: bool = False
    """Whether this base of a power has a `**` of its own."""
    nonzero: Code | None = None
    """A simpler way to say that it is not 0."""

    def __str__(self) -> str:
        return self.text

    def within(self, level: int) -> str:
        """The text, in parentheses if it binds less tightly than `level`."""
        return self.text if self.level >= level else f"({self.text})"


def is_literal(code: Code) -> bool:
    """Whether it is a number written out."""
    return isinstance(code.constant, int | float)


def is_string(code: Code) -> bool:
    return isinstance(code.constant, str)


def integer(code: Code) -> int | None:
    """The expression's value, if it is an integer written out."""
    return code.constant if isinstance(code.constant, int) else None


def numeral(value: float, kind: Kind = Kind.NUMBER) -> Code:
    level = Level.SIGN if value < 0 or (value == 0 and copysign(1, value) < 0) else Level.ATOM
    return Code(repr(value), kind, level, constant=value)


def minus(code: Code) -> Code:
    value = code.constant if code.level is Level.ATOM else None
    constant = -value if isinstance(value, int | float) else None
    text = f"-{code.within(Level.POWER)}"
    return Code(text, max(code.kind, Kind.WHOLE), Level.SIGN, constant=constant)


def negated(code: Code) -> Code:
    if code.opposite is not None:
        return replace(code.opposite, opposite=code) if code.kind is Kind.TRUTH else code.opposite
    undone = code if code.kind is Kind.TRUTH else None
    return Code(f"not {code.within(Level.NOT)}", Kind.TRUTH, Level.NOT, undone)


def joined(word: str, *sides: Code) -> Code:
    """Truths with "and" or "or" between them. Its opposite has no `not` around a `not`."""

    def join(word: str, sides: Iterable[Code]) -> Code:
        level = Level.AND if word == "and" else Level.OR
        return Code(f" {word} ".join(side.within(level) for side in sides), Kind.TRUTH, level)

    code = join(word, sides)
    if not any(side.opposite and side.level <= Level.NOT for side in sides):
        return code
    opposite = join("or" if word == "and" else "and", map(negated, sides))
    return replace(code, opposite=opposite)


def comparison(left: Code, operator: str, right: Code) -> Code:
    if is_literal(left) and is_literal(right):
        return Code(str(_COMPARE[operator](float(left.text), float(right.text))), Kind.TRUTH)

    def join(symbol: str, opposite: Code | None = None) -> Code:
        text = f"{left.within(Level.SUM)} {symbol} {right.within(Level.SUM)}"
        return Code(text, Kind.TRUTH, Level.COMPARISON, opposite)

    return join(operator, join(_OPPOSITES[operator]))


def call(function: str, *arguments: object, **keywords: object) -> str:
    """A call, without the arguments that are None or empty."""
    given = [str(argument) for argument in arguments if argument is not None]
    given += [
        f"{name}={value}"
        for name, value in keywords.items()
        if value is not None and value is not False and value != ""
    ]
    return f"{function}({', '.join(given)})"


def packed(opening: str, entries: Iterable[str], closing: str, depth: int = 2) -> str:
    """A statement with a long list, which ruff would spread over a line for each entry."""
    entries = list(entries)
    room = WIDTH - (depth + 1) * len(INDENT)
    if len(whole := f"{opening}{', '.join(entries)}{closing}") <= room + len(INDENT):
        return whole
    rows = (INDENT + row for row in wrapped(entries, room))
    return "\n".join([opening, *rows, f"{closing}  # fmt: skip"])


def packed_assignment(around: Callable[[str], Assignment], entries: list[str]) -> Assignment:
    """As `packed`, for a list anywhere in an assignment of `setup`."""
    room = WIDTH - 3 * len(INDENT)
    if len(whole := around(f"[{', '.join(entries)}]")) <= room + len(INDENT):
        return whole
    spread = around("\n".join(["[", *(INDENT + row for row in wrapped(entries, room)), "]"]))
    return assignment(spread.target, f"{spread.value}  # fmt: skip")


def wrapped(entries: Iterable[str], room: int) -> list[str]:
    """Lines of entries, each with a comma after it."""
    rows = [""]
    for entry in entries:
        if rows[-1] and len(rows[-1]) + len(entry) + 1 > room:
            rows.append("")
        rows[-1] += f"{entry}, "
    return [row.rstrip() for row in rows]


def literal(value: object) -> str:
    if not isinstance(value, str):
        return repr(value)
    quoted = repr(value)
    return quoted if '"' in value or "'" in value else f'"{quoted[1:-1]}"'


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


@dataclass
class Simple:
    text: str
    remark: Remark = field(default_factory=Remark)


@dataclass
class If:
    condition: Code
    then: list[Item]
    otherwise: list[Item] = field(default_factory=list)
    remark: Remark = field(default_factory=Remark)


@dataclass
class Compound:
    """Any statement with a heading and a body: `def`, `for`, `try`."""

    heading: str
    body: list[Item]
    remark: Remark = field(default_factory=Remark)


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


def method_name(method: Item) -> str:
    return text_of(method).removeprefix("def ").partition("(")[0]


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


def descend(items: list[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        for body in bodies(item):
            yield from descend(body)


def nested_bodies(items: list[Item]) -> list[list[Item]]:
    """The bodies of these statements, and of all within them."""
    return [body for item in descend(items) for body in bodies(item)]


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
    origins = [line for test in tests for line in test.remark.origins]
    if not any(prose(test.remark.lines()) for test in others):
        return f"{keyword} {' '.join(terms)}", Remark(
            first.remark.above, first.remark.beside, origins
        )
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
