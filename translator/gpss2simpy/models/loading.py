"""Generated text as a model class, without a file."""

from __future__ import annotations

import ast
import linecache
import sys
from collections.abc import Mapping
from itertools import count
from types import ModuleType
from typing import TypeVar

from simpy_gpss import Model, plain

MODULE = "gpss2simpy_model"
_M = TypeVar("_M")
_loaded = count(1)


def execute(source: str) -> type[Model]:
    """Run generated text as a module, and return its model class."""
    return _class_in(_run(source, None, {}), Model)


def execute_plain(
    source: str, tree: ast.Module | None = None, names: Mapping[str, object] | None = None
) -> type[plain.Model]:
    """The same for plain text. A `tree` runs in its place, and can use `names`."""
    return _class_in(_run(source, tree, names or {}), plain.Model)


def _run(source: str, tree: ast.Module | None, names: Mapping[str, object]) -> ModuleType:
    module = ModuleType(f"{MODULE}_{next(_loaded)}")
    vars(module).update(names)
    file = f"<{module.__name__}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    sys.modules[module.__name__] = module  # a dataclass looks for it there
    try:
        exec(compile(tree or source, file, "exec", dont_inherit=True), vars(module))  # noqa: S102
    finally:
        del sys.modules[module.__name__]
    return module


def _class_in(module: ModuleType, base: type[_M]) -> type[_M]:
    (model,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, base)
        if value.__module__ == module.__name__
    )
    return model
