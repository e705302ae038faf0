"""The options and lists of PUTPIC, PUTSTRING and GETLIST."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ..problems import LimitMistake
from ..reading.fields import scan
from ..reading.statement import Field, Statement
from ..syntax.nodes import Ampervariable, Expression
from .program import Instruction
from .references import Use

_OPTION = re.compile(r"(FILE|LINES|END|ERR)=(\w+)", re.IGNORECASE)
_COUNTER = re.compile(r"(&\w+)=(.+)")
_MOST_LOOPS = 5


@dataclass
class ImpliedLoop:
    """`(&A(&I),&I=1,5)`"""

    items: list[Expression | ImpliedLoop]
    counter: Ampervariable
    bounds: list[Expression]


@dataclass
class IoList:
    options: dict[str, str] = field(default_factory=dict)
    items: list[Expression | ImpliedLoop] = field(default_factory=list)

    def values(self) -> Iterator[Expression]:
        """What is printed or read."""
        return _flatten(self.items, with_loops=False)

    def uses(self, instruction: Instruction) -> Iterator[Use]:
        source = instruction.source
        for root in _flatten(self.items, with_loops=True):
            yield from Use(root, "term", source.line, source.fields[-1].column, instruction).walk()


def _flatten(items: list[Expression | ImpliedLoop], with_loops: bool) -> Iterator[Expression]:
    for item in items:
        if isinstance(item, ImpliedLoop):
            yield from _flatten(item.items, with_loops)
            yield from (item.counter, *item.bounds) if with_loops else ()
        else:
            yield item


def parse_io_list(statement: Statement, parse: Callable[[Field], Expression]) -> Instruction:
    details = IoList()
    instruction = Instruction(statement, statement.traits, details=details)
    for given in statement.fields:
        if option := _OPTION.fullmatch(given.text):
            details.options[option[1].upper()] = option[2].upper()
        elif given.text:
            details.items += _items(given, parse, 0)
    return instruction


def _inside(given: Field) -> list[Field] | None:
    """The fields of a text that is one pair of parentheses."""
    depth = 0
    unquoted = re.sub(r"'[^']*'", lambda quoted: "'" * len(quoted[0]), given.text)
    for index, char in enumerate(unquoted):
        depth += (char == "(") - (char == ")")
        if depth <= 0 and index < len(given.text) - 1:
            return None
    if depth or len(given.text) < 2:
        return None
    (fields,), end = scan(given.line, given.text[1:-1], 0, formula=True)
    if given.text[1 + end : -1].strip():
        raise given.mistake("the items of a list are separated by commas", 1 + end)
    return [
        replace(inner, column=given.column + 1 + inner.column) for inner in fields if inner.text
    ]


def _items(
    given: Field, parse: Callable[[Field], Expression], loops: int
) -> list[Expression | ImpliedLoop]:
    if (fields := _inside(given)) is None:
        return [parse(given)]
    for index, inner in enumerate(fields):
        if (counter := _COUNTER.fullmatch(inner.text)) and len(fields) - index in (2, 3):
            if loops >= _MOST_LOOPS:
                message = f"implied loops nest deeper than the limit of {_MOST_LOOPS}"
                raise LimitMistake(message, given.column, given.line)
            body = [item for part in fields[:index] for item in _items(part, parse, loops + 1)]
            bounds = map(parse, [replace(inner, text=counter[2]), *fields[index + 1 :]])
            return [ImpliedLoop(body, Ampervariable(counter[1].upper()), list(bounds))]
    return [item for part in fields for item in _items(part, parse, loops)]
