"""The page on methods: `python -m gpss2simpy.language.api_reference > docs/api.md`."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from importlib.resources import files

_INTRODUCTION = """\
# Methods of `Model` and `Transaction`

Generated from their docstrings by `python -m gpss2simpy.language.api_reference`.
[The generated code](generated-code.md) shows them in use.
"""
_SOURCES = {
    "Model": [("model/facade.py", "Model")],
    "Transaction": [
        ("kernel/mover.py", "Mover"),
        ("bridge/process.py", "Transaction"),
        ("kernel/transaction.py", "Transaction"),
    ],
}
_ONLY = {"Mover": ("at", "priority", "age", "p"), "bridge/process.py": ("target", "interrupt")}
"""The rest of these two is the runtime's own."""


def _methods(file: str, name: str) -> Iterator[ast.FunctionDef]:
    """From the source, because a compiled method has lost its signature."""
    module = ast.parse(files("simpy_gpss").joinpath(file).read_text(encoding="utf-8"))
    wanted = _ONLY.get(name) or _ONLY.get(file)
    for kind in module.body:
        if isinstance(kind, ast.ClassDef) and kind.name == name:
            for method in kind.body:
                if isinstance(method, ast.FunctionDef) and ast.get_docstring(method):
                    is_public = method.name in wanted if wanted else method.name[0] != "_"
                    yield from [method] if is_public else []


def _row(method: ast.FunctionDef) -> str:
    arguments = method.args
    arguments.args = arguments.args[1:]
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    is_property = any(ast.unparse(mark) == "property" for mark in method.decorator_list)
    call = method.name if is_property else f"{method.name}({ast.unparse(arguments)})"
    text = " ".join(inspect.cleandoc(ast.get_docstring(method) or "").split())
    return f"| `{call.replace('=_KEEP', '=…')}` | {text.replace('|', chr(92) + '|')} |"


def page() -> str:
    lines = [_INTRODUCTION.rstrip()]
    for title, sources in _SOURCES.items():
        lines += ["", f"## {title}", "", "| Name | Meaning |", "|---|---|"]
        lines += (_row(method) for source in sources for method in _methods(*source))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(), end="")
