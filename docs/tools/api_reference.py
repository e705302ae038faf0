"""The page on methods: `python docs/tools/api_reference.py > docs/api.md`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from importlib.resources import files
from itertools import pairwise

_INTRODUCTION = """\
# Methods of `Model` and `Transaction`

Generated from their docstrings by `python docs/tools/api_reference.py`.
[The generated code](generated-code.md) shows them in use.
"""
_SOURCES = {
    "Model": [("model/base.py", "AnyModel"), ("exact/model.py", "Model")],
    "Transaction": [
        ("kernel/mover.py", "Mover"),
        ("bridge/process.py", "Transaction"),
        ("kernel/transaction.py", "Transaction"),
    ],
}
_ONLY = {"Mover": ("at", "priority", "age", "p"), "bridge/process.py": ("target", "interrupt")}
"""The rest of these two is the runtime's own."""


def _members(file: str, name: str) -> Iterator[tuple[str, str]]:
    """How each is written, and its meaning. From the source: compiling drops a signature."""
    module = ast.parse(files("simpy_gpss").joinpath(file).read_text(encoding="utf-8"))
    wanted = _ONLY.get(name) or _ONLY.get(file)
    kind = next(k for k in module.body if isinstance(k, ast.ClassDef) and k.name == name)
    for member, following in pairwise([*kind.body, None]):
        if isinstance(member, ast.FunctionDef):
            word, call, meaning = member.name, _call(member), ast.get_docstring(member)
        elif isinstance(member, ast.AnnAssign) and _is_property(member.value):
            word = call = ast.unparse(member.target)
            meaning = ast.literal_eval(following.value) if isinstance(following, ast.Expr) else None
        else:
            continue
        if meaning and (word in wanted if wanted else word[0] != "_"):
            yield call, meaning


def _is_property(value: ast.expr | None) -> bool:
    return isinstance(value, ast.Call) and ast.unparse(value.func) == "property"


def _call(method: ast.FunctionDef) -> str:
    if any(ast.unparse(mark) == "property" for mark in method.decorator_list):
        return method.name
    arguments = method.args
    arguments.args = arguments.args[1:]
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"{method.name}({ast.unparse(arguments)})"


def _row(call: str, meaning: str) -> str:
    text = " ".join(meaning.split())
    return f"| `{call.replace('=_KEEP', '=…')}` | {text.replace('|', chr(92) + '|')} |"


def page() -> str:
    lines = [_INTRODUCTION.rstrip()]
    for title, sources in _SOURCES.items():
        lines += ["", f"## {title}", "", "| Name | Meaning |", "|---|---|"]
        lines += (_row(*member) for source in sources for member in _members(*source))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(), end="")
