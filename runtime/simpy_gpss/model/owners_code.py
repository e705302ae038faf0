"""Telling the code of a model's owner from that of the libraries."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from traceback import walk_tb
from types import FunctionType

_RUNTIME = __name__.partition(".")[0]


def functions_of(model_class: type) -> Iterator[FunctionType]:
    """The methods of a class and its bases, without the runtime's own."""
    for base in model_class.__mro__:
        if base.__module__.partition(".")[0] != _RUNTIME:
            yield from (value for value in vars(base).values() if isinstance(value, FunctionType))


def files_of(model_class: type) -> list[str]:
    return list(dict.fromkeys(each.__code__.co_filename for each in functions_of(model_class)))


def failing_line(error: BaseException, model_class: type) -> tuple[str, int] | None:
    """The innermost place of a traceback in the model's files, or in a module beside them."""
    folders = {Path(file).parent for file in files_of(model_class) if not file.startswith("<")}
    places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    return next((place for place in reversed(places) if Path(place[0]).parent in folders), None)


def shown_name(file: str) -> str:
    """From the working folder, if the file lies under it."""
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file
