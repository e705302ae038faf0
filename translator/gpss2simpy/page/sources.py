"""The deck and its Python as highlighted lines that know their counterparts."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pygments.lexers.python import PythonLexer
from pygments.token import Token, is_token_subtype

from simpy_gpss.core import Row
from simpy_gpss.core.strings import printable

from ..checking.program import Program
from ..pipeline import Checked
from ..problems import Line
from ..reading.statement import Statement
from .definitions import defining_lines
from .folded import with_folded

_PYTHON_STYLES = {
    Token.Comment: "comment",
    Token.Keyword: "verb",
    Token.Operator.Word: "verb",
    Token.Name.Function: "label",
    Token.Name.Class: "label",
    Token.String: "string",
    Token.Number: "number",
}
_DECK_TOKEN = re.compile(
    r'(?P<string>"[^"]*")|(?P<comment>;.*)|(?P<number>(?:\d+\.?\d*|\.\d+)(?![\w$]))|(?P<word>[\w$]+)|.'
)
_COMMENT_LINE = re.compile(r"\s*(\d+\s+)?[*;]")

Span = tuple[str, str]
"""A style, and text."""


class SourceRow(NamedTuple):
    number: int | str
    spans: list[Span]
    links: str = ""
    """The ids of the deck lines that it stands for, with blanks between."""


class Sources(NamedTuple):
    deck: list[SourceRow]
    python: list[SourceRow]
    ids: dict[Line, str]
    program: Program | None = None

    def plot_link(self, section: str, row: Row) -> str:
        """The ids of the lines that define this function or table."""
        if self.program is None or section not in ("functions", "tables"):
            return ""
        lines = defining_lines(self.program, section, row)
        return " ".join(self.ids[line] for line in lines if line in self.ids)


def side_by_side(checked: Checked, source: str, found: dict[Line, set[int]]) -> Sources:
    """`found` has, for each deck line, its line numbers in the source."""
    found = with_folded(checked.program, _worth_showing(found, source), source)
    blocks = (block.source.line for block in checked.program.all_blocks())
    ids = {line: f"s{index}" for index, line in enumerate(dict.fromkeys([*found, *blocks]))}
    links: dict[int, list[str]] = defaultdict(list)
    for line, numbers in found.items():
        for number in numbers:
            links[number].append(ids[line])
    python = python_rows(source, links)
    return Sources(list(deck_rows(checked, ids)), python, ids, checked.program)


def deck_rows(checked: Checked, ids: dict[Line, str]) -> Iterator[SourceRow]:
    """The deck's own lines, then the statements from INCLUDE files and `--command`."""
    statements = checked.program.deck.statements
    by_place = {(s.line.file, s.line.number): s for s in statements}
    links: dict[tuple[str, int], list[str]] = defaultdict(list)
    for line, link in ids.items():
        for each in (line, *line.macro_calls):
            links[each.file, each.number].append(link)
    file, lines = checked.program.deck.file, [*(s.line for s in statements), *ids]
    lines += [call for line in ids for call in line.macro_calls]
    others = {(line.file, line.number): line for line in lines if line.file != file}
    for line in (*checked.lines, *(others[place] for place in sorted(others))):
        if line.file != file:
            file = line.file
            yield SourceRow("", [("file", printable(re.split(r"[/\\]", file)[-1]))])
        place = (line.file, line.number)
        yield SourceRow(line.number, _deck_spans(line, by_place.get(place)), " ".join(links[place]))


def _deck_spans(line: Line, statement: Statement | None) -> list[Span]:
    text, comment = printable(line.text.expandtabs()).rstrip(), ""
    if statement is None and _COMMENT_LINE.match(text):
        return [("comment", text)]
    if statement and statement.comment and text.endswith(statement.comment):
        text, comment = text.removesuffix(statement.comment), statement.comment
    words = {statement.label: "label", statement.verb: "verb"} if statement else {}
    spans = []
    for token in _DECK_TOKEN.finditer(text):
        style = words.pop(token[0].upper(), "") if token["word"] else token.lastgroup
        spans.append((style or "", token[0]))
    return _joined([*spans, ("comment", comment)])


def python_rows(source: str, links: Mapping[int, list[str]]) -> list[SourceRow]:
    """`links` has, by line number, the ids of what the line stands for."""
    lines: list[list[Span]] = [[]]
    for kind, text in PythonLexer(stripnl=False).get_tokens(source):
        style = next(
            (s for family, s in _PYTHON_STYLES.items() if is_token_subtype(kind, family)), ""
        )
        first, *others = text.split("\n")
        lines[-1].append((style, first))
        lines += ([(style, part)] for part in others)
    return [
        SourceRow(number, _joined(spans), " ".join(links.get(number, ())))
        for number, spans in enumerate(lines[:-1], start=1)
    ]


def _joined(spans: list[Span]) -> list[Span]:
    groups = groupby(spans, itemgetter(0))
    return [(style, "".join(text for _, text in group)) for style, group in groups]


def _worth_showing(found: dict[Line, set[int]], source: str) -> dict[Line, set[int]]:
    """A value also leads to its parameter's default, and a registration yields to the code."""
    defaults: dict[int, set[int]] = defaultdict(set)
    registrations, numberings = set[int](), set[int]()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef("setup" | "commands", ast.arguments(args=[_, *parameters])):
                declared = {parameter.arg: parameter.lineno for parameter in parameters}
                for name in ast.walk(node):
                    if isinstance(name, ast.Name) and name.id in declared:
                        defaults[name.lineno].add(declared[name.id])
            case ast.Expr(ast.Call(ast.Attribute(attr="variable" | "add_source"))):
                registrations.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
            case ast.Expr(ast.Call(ast.Attribute(attr="named"))):
                numberings.add(node.lineno)
    return {
        line: ((numbers - registrations or numbers) - numberings).union(
            *(defaults[n] for n in numbers)
        )
        for line, numbers in found.items()
    }
