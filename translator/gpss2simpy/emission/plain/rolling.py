"""Like statements in a row become one loop over a table, or one look-up in it."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Hashable
from itertools import groupby
from textwrap import indent

from ...python.code import Code, call
from ...python.comments import prose
from ...python.statements import (
    INDENT,
    Compound,
    Def,
    If,
    Item,
    Remark,
    Simple,
    assignments,
    bodies,
    comment,
    descend,
    nested_bodies,
    origins_of,
    packed,
    text_of,
)
from .expressions import PlainExpressions
from .likeness import MOST_ARGUMENTS, TOKEN, General, Likeness, locals_read, set_tokens, tokens_of
from .variables import Variables

_LEAST_ROWS, _LONG_TABLE = 4, 6
_ACTING = re.compile(r"yield|lambda|return|break|continue|self\.\w+\(|^\w+(: \w+)? [-+]?= ")
_ASKING = re.compile(r"not \(yield from (self\.(\w+)\(.*\))\)")
_ALWAYS_THERE = ("int", "float", "plain.Savevalue", "plain.Switch", "plain.Queue")
"""What `setup` can always put in a dictionary."""
_CALL = re.compile(r"self\.\w+\(")
_LOOK_UP = re.compile(r'self\.(savevalue|switch|queue)\(("\w+"|\d+)\)')
_DERIVED = re.compile(r"((?:self\.\w+|[-+*\d. ])+) if (\w+) is None else \2")


class Table(Compound):
    """A loop over rows that are written out."""

    def __init__(self, general: General, remark: Remark) -> None:
        self.names, self.rows = ", ".join(general.variables), general.values
        rows = ", ".join(map(_row, self.rows))
        super().__init__(f"for {self.names} in ({rows},)", general.body, remark)
        self.first_heading = self.heading
        """The loop has another if it has come to serve for several tables."""


def _row(cells: list[str]) -> str:
    return f"({', '.join(cells)})" if len(cells) > 1 else cells[0]


def roll_up_tests(methods: list[Def], expressions: PlainExpressions) -> None:
    """The table is read before the loop, so only tests that neither wait nor call are taken."""
    likeness, program = Likeness(expressions), expressions.program
    fixed = program.definitions["name"].keys() - program.changing.keys() - expressions.unread.keys()
    for name in sorted(map(str, fixed)):
        likeness.kinds[f"self.{expressions.identifiers.user_variable(name)}"] = "setting"

    def shape(item: Item) -> Hashable:
        acts = any(_ACTING.search(text_of(each)) for each in descend([item]))
        return likeness.shape([item]) if isinstance(item, If) and not acts else id(item)

    for items in nested_bodies(methods):
        items[:] = [
            each
            for _, like in groupby(items, shape)
            for each in _rolled([*like], likeness, expressions)
        ]


def _rolled(like: list[Item], likeness: Likeness, expressions: PlainExpressions) -> list[Item]:
    copies = [[item] for item in like]
    if len(like) < _LEAST_ROWS or not 0 < len(likeness.differences(copies)) <= MOST_ARGUMENTS:
        return like
    general = likeness.generalized(copies, set())
    origins = [line for each in general.remarks for line in each.origins]
    remark = Remark(general.remarks[0].above, "", origins)
    for kept, first, *others in zip(descend(general.body), *map(descend, copies), strict=True):
        if not any(other.remark.beside for other in others):  # it speaks for all
            kept.remark.beside = first.remark.beside
    return _looked_up(general, remark, expressions) or [Table(general, remark)]


def _looked_up(general: General, remark: Remark, expressions: PlainExpressions) -> list[Item]:
    """Tests of one variable against different numbers, as a dictionary."""
    (test,), (key, *others) = general.body, general.variables
    found = re.fullmatch(rf"(\w+) == {key}", text_of(test))
    numbers = {row[0] for row in general.values if row[0].isdecimal()}
    if not (found and isinstance(test, If)) or test.otherwise or len(others) != 1:
        return []
    held = general.variables[others[0]]
    if len(numbers) < len(general.values) or held not in _ALWAYS_THERE:
        return []
    table = f"self.{expressions.identifiers.own(object(), re.sub('ys$', 'ies', f'{others[0]}s'))}"
    entry = f"{table}[{found[1]}]"
    set_tokens(test.then, [entry if word == others[0] else word for word in tokens_of(test.then)])
    entries = ", ".join(f"{number}: {value}" for number, value in general.values)
    test.condition = Code(f"{found[1]} in {table}")
    test.remark.above = remark.above
    data = f"{table}: dict[float, {held}] = {{{entries}}}"
    expressions.data.append(Simple(data, Remark(origins=remark.origins)))
    return [test]


def build_tables_in_setup(
    setup: list[Item],
    members: list[Item],
    parameters: dict[str, str],
    expressions: PlainExpressions,
) -> None:
    """A long table, whose cells nothing else uses, replaces their attributes in `setup`.

    A cell that the deck derives from other values then is no longer a parameter.
    """
    mentions = Counter(tokens_of([*setup, *members]))
    values = {text.target: text.value for _, text in assignments(setup)}
    settings = Counter(re.split("[ :]", text_of(item))[0] for item in descend(setup))
    tables = [item for item in descend(members) if isinstance(item, Table)]
    for table in (each for each in tables if each.heading == each.first_heading):
        cells = [cell for row in table.rows for cell in row if not cell[0].isdigit()]
        found = {
            cell: _LOOK_UP.fullmatch(values[cell]) or _DERIVED.fullmatch(values[cell])
            for cell in cells
            if cell in values and mentions[cell] == 2
            # The table comes last, when a name that is set twice has its later value.
            if all(settings[word] < 2 for word in TOKEN.findall(values[cell]))
        }
        if len(table.rows) < _LONG_TABLE or not cells or not all(map(found.get, cells)):
            continue
        spelled = {}
        for cell, match in found.items():
            assert match is not None
            spelled[cell] = match[1] if match.re is _DERIVED else match[0]
            if match.re is _DERIVED:
                del parameters[match[2]]
        gone = [item for item, text in assignments(setup) if text.target in found]
        remark = Remark([line for item in gone for line in item.remark.above], "", origins_of(gone))
        name = f"self.{expressions.identifiers.own(object(), 'checkpoints')}"
        rows = [_row([spelled.get(cell, cell) for cell in row]) for row in table.rows]
        setup[:] = [item for item in setup if item not in gone]
        setup.append(Simple(f"{name} = {_listed(rows)}", remark))
        table.heading = f"for {table.names} in {name}"


def _listed(rows: list[str]) -> str:
    """Rows that differ in just one number, also within names, come from a comprehension."""
    numbers, patterns = [], set()
    for row in rows:
        number = re.findall(r"(?<![\d.])[1-9]\d*(?![\d.])", row)[-1:] or ["?"]
        pattern = re.sub(rf'"([^"\d]+){re.escape(number[0])}"', r'f"\1{n}"', row)
        patterns.add(re.sub(rf'(?<![\w."]){re.escape(number[0])}(?![\w."])', "n", pattern))
        numbers += number
    if len(patterns) > 1 or "?" in numbers:
        return f"[{', '.join(rows)}]"
    source = packed("for n in (", numbers, ")", depth=3).removesuffix("  # fmt: skip")
    inside = indent(f"{patterns.pop()}\n{source}", INDENT)
    return f"[\n{inside}\n]  # fmt: skip"


def roll_up_commands(actions: list[Item]) -> list[Item]:
    """Commands that are written out again and again, perhaps with a rising number, become a loop."""
    rolled: list[Item] = []
    start = 0
    while start < len(actions):
        loops = (_repeated(actions, start, period) for period in (1, 2, 3))
        loop, count = next(filter(None, loops), (actions[start], 1))
        rolled.append(loop)
        start += count
    return rolled


def _repeated(actions: list[Item], start: int, period: int) -> tuple[Item, int] | None:
    """The loop for the rounds of `period` statements from `start` on, and how many it replaces."""
    body = actions[start : start + period]
    if not all(isinstance(item, Simple) and _CALL.match(item.text) for item in body):
        return None
    first, second = tokens_of(body), tokens_of(actions[start + period : start + 2 * period])
    rising = {n for n, pair in enumerate(zip(first, second, strict=False)) if pair == ("1", "2")}

    def in_round(number: object) -> list[str]:
        return [str(number) if place in rising else token for place, token in enumerate(first)]

    rounds = 1
    while tokens_of(actions[start + rounds * period :][:period]) == in_round(rounds + 1):
        rounds += 1
    if rounds < _LEAST_ROWS:
        return None
    replaced = actions[start : start + rounds * period]
    heading = f"for n in range(1, {rounds + 1})" if rising else f"for _ in range({rounds})"
    inside: list[Item] = [Simple(text_of(i), Remark(origins=origins_of(replaced))) for i in body]
    set_tokens(inside, in_round("n"))
    return Compound(heading, inside, Remark(body[0].remark.above)), len(replaced)


def roll_up_stages(methods: list[Def], variables: Variables) -> None:
    """Calls of a shared method, each of which may end the process, become a loop over the stages."""
    arguments = {method.name: [*method.parameters] for method in methods}

    def callee(item: Item) -> str:
        found = _ASKING.fullmatch(text_of(item))
        return found[2] if found else ""

    for method in methods:
        taken = locals_read([method])
        for items in nested_bodies([method]):
            items[:] = [
                each
                for name, like in groupby(items, callee)
                for each in (_stages([*like], arguments[name], taken, variables) if name else like)
            ]


def _stages(
    asks: list[Item], names: list[str], taken: set[str], variables: Variables
) -> list[Item]:
    """`names` are the arguments of the method that they call, and `taken` the caller's words."""
    calls = [_ASKING.sub(r"\1", text_of(item)) for item in asks]
    goes_on = variables.spare("goes_on")

    def asking(text: str, remark: Remark) -> list[Item]:
        answer = Simple(f"{goes_on} = yield from {text}", remark)
        return [answer, If(Code(f"not {goes_on}"), bodies(asks[0])[0])]

    rows = [_arguments(text) for text in calls]
    varying = [n for n, column in enumerate(zip(*rows, strict=True)) if len({*column}) > 1]
    is_early = any(row[n].endswith(")") and "lambda" not in row[n] for row in rows for n in varying)
    # A table would look an entity up too soon, or its loop overwrite a variable of the caller.
    if not varying or is_early or any(names[n] in taken for n in varying):
        pairs = zip(calls, asks, strict=True)
        return [each for text, ask in pairs for each in asking(text, ask.remark)]
    lines = []
    for row, ask in zip(rows, asks, strict=True):
        lines += [INDENT + comment(line) for line in prose(ask.remark.lines())]
        lines.append(f"{INDENT}{_row([row[n] for n in varying])},")
    stages = variables.spare("stages", thing=asks[0])
    origins = origins_of(asks)
    given = (names[n] if n in varying else cell for n, cell in enumerate(rows[0]))
    body = asking(call(calls[0].partition("(")[0], *given), Remark(origins=origins))
    return [
        Simple("\n".join([f"{stages} = (", *lines, ")"]), Remark(origins=origins)),
        Compound(f"for {', '.join(names[n] for n in varying)} in {stages}", body),
    ]


def _arguments(text: str) -> list[str]:
    found = ast.parse(text, mode="eval").body
    assert isinstance(found, ast.Call)
    values = [*found.args, *(keyword.value for keyword in found.keywords)]
    return [ast.get_source_segment(text, value) or "" for value in values]
