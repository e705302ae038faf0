"""Generated text as a model class, without a file."""

from __future__ import annotations

import linecache
from itertools import count
from types import ModuleType

from simpy_gpss import Model

MODULE = "gpss2simpy_model"
_loaded = count(1)


def execute(source: str) -> type[Model]:
    """Run generated text as a module, and return its model class."""
    module = ModuleType(f"{MODULE}_{next(_loaded)}")
    file = f"<{module.__name__}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec", dont_inherit=True), vars(module))  # noqa: S102
    (model,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and value.__module__ == module.__name__
    )
    return model
