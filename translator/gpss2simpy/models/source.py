"""A model's Python file: its name, as in `model.py:Class`, and reading it without running it."""

from __future__ import annotations

import ast
import linecache
import re
from dataclasses import dataclass
from importlib.util import decode_source
from os import PathLike, fspath
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from simpy_gpss.model.owners_code import files_of, shown_name

from ..problems import DeckError, Line, Problem, refuse

_NAME = re.compile(r"(.*\.py)(?::([^:/\\]*))?", re.IGNORECASE | re.DOTALL)


class PythonName(NamedTuple):
    path: Path
    class_name: str


def python_name(given: str | PathLike[str]) -> PythonName | None:
    """A Python file's path and class, or None for a deck. Only a colon after `.py` divides."""
    found = _NAME.fullmatch(fspath(given))
    return PythonName(Path(found[1]), found[2] or "") if found else None


@dataclass(frozen=True)
class PythonSource:
    file: str
    text: str
    tree: ast.Module

    def problem(self, number: int, message: str, *, fatal: bool = True) -> Problem:
        lines = self.text.split("\n")
        text = lines[number - 1] if 0 < number <= len(lines) else ""
        return at_indent(Line(shown_name(self.file), number, text), message, fatal=fatal)


def python_line(file: str, number: int) -> Line:
    """A line that a traceback names, as the file has it now."""
    linecache.checkcache(file)
    return Line(shown_name(file), number, linecache.getline(file, number))


def at_indent(line: Line, message: str, *, fatal: bool = True) -> Problem:
    return Problem(line, message, line.indent, fatal)


def syntax_problem(error: SyntaxError, file: str) -> Problem:
    line = Line(shown_name(error.filename or file), error.lineno or 0, error.text or "")
    return Problem(line, f"{type(error).__name__}: {error.msg}", max((error.offset or 1) - 1, 0))


def read_source(path: Path) -> tuple[PythonSource, CodeType]:
    """A file's source and code. Raises DeckError if it is missing or is no Python."""
    file = str(path.absolute())
    try:
        text = decode_source(path.read_bytes())
        code = compile(text, file, "exec", dont_inherit=True)
        return PythonSource(file, text, ast.parse(text)), code
    except SyntaxError as error:
        raise DeckError([syntax_problem(error, file)]) from None
    except OSError as error:
        raise refuse(path, str(error.strerror), 0) from None
    except (ValueError, RecursionError) as error:
        raise refuse(path, f"this cannot be read as Python: {error}", 0) from None


def sources_of(model: type) -> list[PythonSource]:
    """The files of a class and of its owner's bases, as far as their text is to be had."""
    found = []
    for file in files_of(model):
        linecache.checkcache(file)
        if text := "".join(linecache.getlines(file)):
            found.append(PythonSource(file, text, ast.parse(text)))
    return found


def method_name(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else ""
