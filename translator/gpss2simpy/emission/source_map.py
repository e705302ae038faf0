"""Which lines of the Python come from which lines of the deck."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

from ..checking.program import Program
from ..problems import Line
from ..python.statements import Traced


def counterparts(program: Program, draft: list[str], source: str) -> dict[Line, set[int]]:
    """For each deck line, its line numbers in `source`, the formatted text of `draft`."""
    origins: dict[int, list[Line]] = {}
    number = 1
    for text in draft:
        if isinstance(text, Traced):
            origins[number] = text.origins
        number += text.count("\n") + 1
    found: dict[Line, set[int]] = defaultdict(set)
    drafted, final = _classes("\n".join(draft)), _classes(source)
    # Formatting moves lines, but keeps every statement in its place in the tree.
    for before, after in zip(_statements(drafted), _statements(final), strict=True):
        for line in origins.get(before.lineno, ()):
            found[line].update(_own_lines(after))
    for node in ast.walk(final):
        if isinstance(node, ast.Call) and (block := program.block(_block_number(node))):
            found[block.line].update(_own_lines(node))
    return found


def _classes(text: str) -> ast.Module:
    return ast.Module([n for n in ast.parse(text).body if isinstance(n, ast.ClassDef)], [])


def _statements(root: ast.AST) -> Iterator[ast.stmt]:
    return (node for node in ast.walk(root) if isinstance(node, ast.stmt))


def _own_lines(node: ast.stmt | ast.expr) -> range:
    """A node's line numbers, without those of the statements inside it."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Try):
        return range(node.lineno, node.lineno + 1)
    heading = getattr(node, "test", None) or getattr(node, "iter", None) or node
    if isinstance(node, ast.With):
        heading = node.items[-1].context_expr
    return range(node.lineno, (heading.end_lineno or node.lineno) + 1)


def _block_number(call: ast.Call) -> int:
    match call:
        case ast.Call(func=ast.Attribute(attr="populate")):  # its `at` is a clock time
            return 0
        case ast.Call(keywords=[*_, ast.keyword("at", ast.Constant(int(number)))]):
            return number
    return 0
