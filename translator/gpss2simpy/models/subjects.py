"""What a tool works on: a deck, or a model class. Both answer the same questions."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from traceback import extract_tb
from typing import Generic, NamedTuple, TypeVar

from simpy_gpss import Model, ParameterError, SimulationError
from simpy_gpss.core.blocks import standing
from simpy_gpss.core.errors import EditError
from simpy_gpss.exact.block_calls import block_number
from simpy_gpss.model.base import AnyModel
from simpy_gpss.model.owners_code import failing_line, files_of, functions_of, shown_name

from ..checking import ending
from ..checking.program import Instruction
from ..options import Options
from ..pipeline import Checked, check_file
from ..problems import DeckError, Line
from .loading import MODULE, execute, import_model, is_model
from .source import PythonSource, at_indent, method_name, python_line, python_name, sources_of

M = TypeVar("M", bound=AnyModel)


class Outline(NamedTuple):
    """A block, as far as an old report can tell of it."""

    verb: str
    label: str
    terminations: float | None
    """By how much the block lowers the termination count; None if that is computed."""


class DeckSubject:
    def __init__(self, checked: Checked) -> None:
        self.checked = checked
        self.file = checked.program.deck.file

    @cached_property
    def model(self) -> type[Model]:
        return self.place(execute(self.checked.python()))

    def place(self, model: type[M]) -> type[M]:
        """Let a class that has no file find the deck's data."""
        files = {statement.line.file for statement in self.checked.program.deck.statements}
        model.came_from(Path(self.file).resolve().parent, files)
        return model

    def has_own_run(self) -> bool:
        return ending.has_own_run(self.checked.program)

    def check_runnable(self, start: int | None, until: float | None, warmup: int = 0) -> None:
        ending.check_runnable(self.checked.program, start, until, warmup)

    def outlines(self) -> list[list[Outline]]:
        """The blocks at each revision."""
        revisions = self.checked.program.as_reported()
        return [[self._outline(block) for block in each.blocks] for each in revisions]

    def _outline(self, block: Instruction) -> Outline:
        counts = block.name == "TERMINATE" and "count" in block
        count = self.checked.program.constant(block["count"]) if counts else 0
        return Outline(block.name, block.source.label, count)

    def line_of(self, error: Exception) -> Line | None:
        if not isinstance(error, SimulationError):
            return None
        place = (error.file or self.file, error.line or 0)
        if error.line is None:
            return self._line_in_traceback(error) or Line(*place)
        lines = (statement.line for statement in self.checked.program.deck.statements)
        return next((line for line in lines if (line.file, line.number) == place), Line(*place))

    def _line_in_traceback(self, error: BaseException) -> Line | None:
        """The deck line behind the innermost generated statement that an exception came through."""
        frames = extract_tb((error.__cause__ or error).__traceback__)
        numbers = [frame.lineno for frame in frames if frame.filename.startswith(f"<{MODULE}")]
        found = self.checked.counterparts() if numbers else {}
        return next((ln for n in reversed(numbers) for ln in found if n in found[ln]), None)


class PythonSubject(Generic[M]):
    """A model that is given as Python, and may have been edited."""

    _RUNS: tuple[str, ...]
    """The methods by which its commands can have something to show."""

    def __init__(self, model: type[M], file: str = "") -> None:
        self.model = model
        self.file = file or next(map(shown_name, files_of(model)), model.__name__)

    @cached_property
    def sources(self) -> list[PythonSource]:
        return sources_of(self.model)

    @cached_property
    def calls(self) -> dict[int, list[tuple[PythonSource, ast.Call]]]:
        """By block number, the calls with that `at=`. Those without one are under 0."""
        found = defaultdict(list)
        for source in self.sources:
            for node in ast.walk(source.tree):
                if isinstance(node, ast.Call):
                    found[block_number(node)].append((source, node))
        return found

    def _calls_of(self, *methods: str) -> list[ast.Call]:
        return [call for _, call in self.calls[0] if method_name(call) in methods]

    def has_own_run(self) -> bool:
        """Commands such as RMULT alone start nothing."""
        functions = {function.__name__ for function in functions_of(self.model)}
        if "run" in functions or "commands" not in functions:
            return "run" in functions
        return not self.sources or bool(self._calls_of(*self._RUNS))

    def check_runnable(self, start: int | None, until: float | None, warmup: int = 0) -> None:
        if start is None and until is None and not self.has_own_run():
            raise DeckError([ending.MissingStart(Line(self.file, 0), ending.NO_START)])

    def outlines(self) -> list[list[Outline]]:
        """The blocks at each revision; nothing for a model without a block table."""
        return []

    def line_of(self, error: Exception) -> Line | None:
        place = failing_line(error.__cause__, self.model) if error.__cause__ else None
        if place is None and isinstance(error, SimulationError):
            place = self._place_of(error)
        if place := place or failing_line(error, self.model):
            return python_line(*place)
        return Line(self.file, 0) if isinstance(error, SimulationError | EditError) else None

    def _place_of(self, error: SimulationError) -> tuple[str, int] | None:
        file, line = error.python_file, error.python_line
        return (file, line) if file and line else None


class ExactSubject(PythonSubject[Model]):
    _RUNS = ("simulate", "step")

    def has_own_run(self) -> bool:
        """A class without a table was written by hand, and may run in any way."""
        is_free = not self.model.blocks and self.model.commands is not Model.commands
        return is_free or super().has_own_run()

    def outlines(self) -> list[list[Outline]]:
        rows = self.model.blocks
        return [
            [
                Outline(row.verb, row.label, self._count(number) if row.verb == "TERMINATE" else 0)
                for number, row in sorted(standing(rows, revision).items())
            ]
            for revision in range(max((row.revision for row in rows), default=-1) + 1)
        ]

    def _count(self, number: int) -> float | None:
        calls = [call for _, call in self.calls[number]]
        return _one_count(calls, 0) if {*map(method_name, calls)} == {"terminate"} else None

    def _place_of(self, error: SimulationError) -> tuple[str, int] | None:
        for row in self.model.blocks:
            is_named = (row.file, row.line) == (error.file or "", error.line)
            for source, call in self.calls[row.number] if is_named else ():
                return source.file, call.lineno
        return super()._place_of(error)


class PlainSubject(PythonSubject[AnyModel]):
    _RUNS = ("simulate", "show")

    def termination_step(self) -> float | None:
        """By how much the model lowers the termination count, if that is always the same."""
        return _one_count(self._calls_of("terminate", "end_after"), 1)


def _one_count(calls: Iterable[ast.Call], default: int) -> float | None:
    """The constant by which each of these calls lowers the termination count, if there is one."""
    counts: set[float | None] = set()
    for call in calls:
        given = [word.value for word in call.keywords if word.arg == "count"]
        match given or (call.args if method_name(call) == "terminate" else []):
            case []:
                counts.add(default)
            case [ast.Constant(int(count) | float(count))]:
                counts.add(count)
            case _:
                counts.add(None)
    return counts.pop() if len(counts) == 1 else None


Subject = DeckSubject | ExactSubject | PlainSubject
Given = type[AnyModel] | str | PathLike[str]


def is_deck(given: Given) -> bool:
    return isinstance(given, str | PathLike) and python_name(given) is None


def refuse_deck_options(options: Options) -> None:
    used = {
        "--dialect": options.dialect,
        "--encoding": options.encoding,
        "--stream": options.streams,
        "--star-multiplies": options.star_multiplies,
        "--command": options.commands,
    }
    for option in (option for option, value in used.items() if value):
        raise ParameterError(
            f"{option} is for reading a deck, and this model is Python: "
            "edit it, or translate the deck again with that option"
        )


def open_subject(given: Given, options: Options) -> Subject:
    """A name that ends in `.py` or `.py:Class` is run as Python. Raises DeckError."""
    if is_model(given):
        refuse_deck_options(options)
        model, file = given, ""
    elif not isinstance(given, str | PathLike):
        raise TypeError(f"give a model's class or the path of a file, not {given!r}")
    elif name := python_name(given):
        refuse_deck_options(options)
        model, file = import_model(name), str(name.path)
    else:
        return DeckSubject(check_file(given, options))
    return ExactSubject(model, file) if issubclass(model, Model) else PlainSubject(model, file)


class RunStopped(Exception):
    """A run's error as text, with the line of the deck or the Python that it came from."""


@contextmanager
def locating(subject: Subject) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        is_stop = isinstance(error, SimulationError | EditError)
        is_callers = isinstance(error, ParameterError | DeckError) and not is_stop
        if is_callers or (line := subject.line_of(error)) is None:
            raise
        text = str(error) if is_stop else f"{type(error).__name__}: {error}"
        first, newline, rest = text.partition("\n")
        problem = at_indent(line, first)
        raise RunStopped(problem.render() + newline + rest) from error
