"""Where a deck line leads a reader, who looks for its values and formulas."""

from __future__ import annotations

import ast
from collections import defaultdict

from ..problems import Line


def worth_showing(found: dict[Line, set[int]], source: str) -> dict[Line, set[int]]:
    """A value also leads to its parameter's default, and a VARIABLE only to its formula."""
    defaults: dict[int, set[int]] = defaultdict(set)
    registrations = set[int]()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef("setup" | "commands", ast.arguments(args=[_, *parameters])):
                declared = {parameter.arg: parameter.lineno for parameter in parameters}
                for name in ast.walk(node):
                    if isinstance(name, ast.Name) and name.id in declared:
                        defaults[name.lineno].add(declared[name.id])
            case ast.Expr(ast.Call(ast.Attribute(attr="variable"))):
                registrations.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    return {
        line: (numbers - registrations or numbers).union(*(defaults[n] for n in numbers))
        for line, numbers in found.items()
    }
