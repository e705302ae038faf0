"""Running generated text, or the Python file that a user has named, to get its model class."""

from __future__ import annotations

import ast
import linecache
import sys
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import TypeGuard, TypeVar, get_args

from simpy_gpss import Model, plain
from simpy_gpss.model.base import AnyModel

from ..problems import DeckError, nearest, refuse
from .runtime_copy import edited_copy
from .source import PythonName, at_indent, python_line, read_source, syntax_problem

MODULE = "gpss2simpy_model"
_M = TypeVar("_M")
_loaded = count(1)


def execute(source: str) -> type[Model]:
    """Run generated text as a module, and return its model class."""
    return _run_text(Model, source, None, {})


def execute_plain(
    source: str, tree: ast.Module | None = None, names: Mapping[str, object] | None = None
) -> type[plain.Model]:
    """Run plain text, and return its class. A `tree` runs in its place, and can use `names`."""
    return _run_text(plain.Model, source, tree, names or {})


def _run_text(
    base: type[_M], source: str, tree: ast.Module | None, names: Mapping[str, object]
) -> type[_M]:
    module = ModuleType(f"{MODULE}_{next(_loaded)}")
    vars(module).update(names)
    file = f"<{module.__name__}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    sys.modules[module.__name__] = module  # a dataclass looks for it there
    try:
        exec(compile(tree or source, file, "exec", dont_inherit=True), vars(module))  # noqa: S102
    finally:
        del sys.modules[module.__name__]
    (model,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, base)
        if value.__module__ == module.__name__
    )
    return model


def is_model(value: object) -> TypeGuard[type[AnyModel]]:
    return (
        isinstance(value, type) and issubclass(value, AnyModel) and value not in get_args(AnyModel)
    )


def import_model(name: PythonName) -> type[AnyModel]:
    model = _model_in(name)
    if issubclass(model, plain.Model) and (copy := edited_copy(name.path)):
        message = (
            f"its copy of the runtime, {copy}, was edited, and the installed one could give other "
            "figures; run the file with python, or move the edits into the model"
        )
        raise refuse(name.path, message, 0)
    return model


def _model_in(name: PythonName) -> type[AnyModel]:
    module = _run_file(name.path)
    models = {word: value for word, value in vars(module).items() if is_model(value)}
    if name.class_name in models:
        return models[name.class_name]
    own = {model: word for word, model in models.items() if model.__module__ == module.__name__}
    if len(own) == 1 and not name.class_name:
        return next(iter(own))
    choices = list(own.values() or models)
    if name.class_name:
        hint = nearest(name.class_name, models) or f"; it has: {', '.join(models) or 'none'}"
        message = f"this file has no model class {name.class_name}{hint}"
    elif not choices:
        message = "this file defines no model class, that is, no subclass of simpy_gpss.Model"
    else:
        cause = "defines several model classes" if own else "defines no model class, but imports"
        message = f"this file {cause}: {', '.join(choices)}; name one, as in "
        message += f"{name.path}:{choices[-1]}"
    raise refuse(name.path, message, 0)


def _run_file(path: Path) -> ModuleType:
    """The module's name is not the file's, which may be that of a library, as queue.py is."""
    source, code = read_source(path)
    module = ModuleType(f"gpss2simpy_file_{next(_loaded)}")
    module.__file__ = source.file
    sys.modules[module.__name__] = module
    folder = Path(source.file).parent
    # Its siblings come first for the file itself, then last, so as not to stand in for our libraries.
    sys.path.insert(0, siblings := str(path.resolve().parent))
    try:
        exec(code, vars(module))  # noqa: S102
    except SyntaxError as error:
        raise DeckError([syntax_problem(error, source.file)]) from error
    except (Exception, SystemExit) as error:
        message = f"{type(error).__name__}: {error}"
        if isinstance(error, SystemExit):
            message = 'the file exits when imported; put this under `if __name__ == "__main__":`'
        frames = extract_tb(error.__traceback__)
        *_, frame = (frame for frame in frames if Path(frame.filename).parent == folder)
        line = python_line(frame.filename, frame.lineno or 0)
        raise DeckError([at_indent(line, message)]) from error
    finally:
        if siblings in sys.path:
            sys.path.remove(siblings)
        if siblings not in sys.path:
            sys.path.append(siblings)
    return module
