"""Reading, translating and running one deck. All of this runs in a worker."""

from __future__ import annotations

import io
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from pickle import dumps, loads
from typing import Any, NamedTuple

from simpy_gpss import Model, Results, SimulationError
from simpy_gpss.core.errors import Halt
from simpy_gpss.io.files import Folders
from simpy_gpss.model.base import engine_of
from simpy_gpss.model.quiet import quiet_model, reports_of

from ..checking.ending import MissingStart, ends_by_timer, measured_start
from ..dialects import OpenDialect
from ..models.loading import execute_plain
from ..models.subjects import DeckSubject, Outline, RunStopped, locating
from ..options import Options
from ..pipeline import Checked, check_file
from ..problems import DeckError, Problem
from ..verifying.plain import checked_plain
from .decisions import line
from .findings import DeckVerdict
from .recognizing import within_archive

Revisions = tuple[tuple[Outline, ...], ...]
_MOST_PROBLEMS = 5
_READS = re.compile("READ|GETLIST", re.IGNORECASE)


class Shape(NamedTuple):
    """A deck in one dialect, as far as pairing needs it."""

    revisions: Revisions
    has_own_run: bool
    own_count: float | None
    """The count of the deck's only START, unless that is a warm-up."""


@dataclass
class Trial:
    """A translation, and what came of running it."""

    source: str = ""
    dialect: str = ""
    guess: str = ""
    """Why it has this dialect, if that was a guess."""
    reports: list[Results] = field(default_factory=list)
    data_files: dict[str, str] = field(default_factory=dict)
    failure: DeckVerdict | None = None
    cause: str = ""
    answer: str = ""
    """The line of migration.toml that would remove the cause."""
    count: int | None = None
    """The count of the START which `run(count)` replaces."""
    notes: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    """The names of the files that the run wrote without reading them."""
    may_read: bool = True


def shapes_of(path: str, options: Options, dialects: list[str]) -> dict[str, Shape]:
    """The deck's shape in each of the dialects in which it has no mistake."""
    shapes = {}
    for dialect in dialects:
        with suppress(DeckError):
            subject = DeckSubject(check_file(path, replace(options, dialect=dialect)))
            program = subject.checked.program
            starts = program.starts()
            revisions = tuple(map(tuple, subject.outlines()))
            own_count = None
            if starts == [measured_start(program)]:
                own_count = program.constant(starts[0].get("count"))
            shapes[dialect] = Shape(revisions, subject.has_own_run(), own_count)
    return shapes


def _checked(path: str, options: Options) -> Checked:
    return _last_checked(path, dumps(options))  # options cannot be hashed


@lru_cache(maxsize=1)
def _last_checked(path: str, options: bytes) -> Checked:
    return check_file(path, loads(options))


def translate(path: str, options: Options) -> Trial:
    try:
        checked = _checked(path, options)
        source, program = checked.python(), checked.program
    except DeckError as error:
        return _refusal(error)
    trial = Trial(source, program.dialect.name, checked.choice.reason)
    trial.notes = [str(note) for note in checked.notes if not isinstance(note, MissingStart)]
    if (last := measured_start(program)) and (count := program.constant(last.get("count"))):
        trial.count = int(count)
    lines = (each for s in program.deck.statements for each in (s.line, *s.body))
    trial.may_read = any(_READS.search(each.text) for each in lines)
    return trial


def _refusal(error: DeckError) -> Trial:
    trial = Trial(dialect=error.dialect, guess=error.guess, failure=DeckVerdict.REFUSED)
    trial.cause = _first_problems(error)
    if isinstance(problem := error.problems[0], OpenDialect):
        whole, real = problem.choices
        trial.failure, trial.guess = DeckVerdict.NEEDS_INPUT, "the deck leaves it open"
        trial.cause = str(Problem(replace(problem.line, text=""), problem.cause))
        trial.answer = f'{line("dialect", real)}  # or "{whole}"'
    return trial


def _first_problems(error: DeckError) -> str:
    problems = [str(problem) for problem in error.problems if problem.fatal]
    more = len(problems) - _MOST_PROBLEMS
    return "\n".join(problems[:_MOST_PROBLEMS] + [f"and {more} more"] * (more > 0))


class _NoKeyboard(io.StringIO):
    was_asked = False

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self.was_asked = True
        return ""


class _NotedFolders(Folders):
    def __init__(self, path: str, options: Options) -> None:
        super().__init__(Path(path).parent, options.allow)
        self.files: dict[str, str] = {}
        self.paths: dict[str, Path] = {}

    def find(self, name: str, near: Path | None = None) -> Path:
        path = self.paths[name.strip()] = super().find(name, near)
        if path.exists():
            self.files[name.strip()] = within_archive(path)
        return path


def run(path: str, options: Options) -> Trial:
    """Translate and run a deck that `translate` accepts."""
    trial, subject = translate(path, options), DeckSubject(_checked(path, options))
    folders = _NotedFolders(path, options)
    trial.data_files = folders.files
    sys.stdin = keyboard = _NoKeyboard()
    try:
        subject.check_runnable(None, None)
        with locating(subject):
            model = quiet_model(subject.model, folders=folders)
            trial.reports = reports_of(model, model.run())
        outputs = engine_of(model).files.only_written()
        trial.outputs = [name for name, file in folders.paths.items() if file in outputs]
    except DeckError as error:
        trial.failure, trial.cause = DeckVerdict.REFUSED, _first_problems(error)
        if any(isinstance(problem, MissingStart) for problem in error.problems):
            trial.failure = DeckVerdict.NEEDS_INPUT
            is_timed = ends_by_timer(subject.checked.program)
            trial.cause = "the deck has no START, and no report gives the count"
            trial.cause += "; a timer ends its run" * is_timed
            trial.answer = line("start", 1 if is_timed else 100)
    except RunStopped as error:
        trial.failure, trial.cause = DeckVerdict.REFUSED, str(error).replace(f"{Path.cwd()}/", "")
    if keyboard.was_asked:
        trial.failure, trial.reports = DeckVerdict.NEEDS_INPUT, []
        trial.cause = "the deck reads from the keyboard: put the values in a file, and give "
        trial.cause += "GETLIST that FILE="
    return trial


def clocks_at(path: str, options: Options, counts: list[int]) -> dict[int, float]:
    """The clock at each of these rising termination counts, from a single run."""
    clocks: dict[int, float] = {}

    def simulate(model: Model, count: float, **keywords: Any) -> None:
        for before, after in zip([0, *counts], counts, strict=False):
            clocks[after] = Model.simulate(model, after - before, report=False).clock
        raise Halt

    sys.stdin = _NoKeyboard()
    with suppress(DeckError, SimulationError):
        subject = DeckSubject(_checked(path, replace(options, start=counts[0])))
        subject.check_runnable(None, None)
        stepping = type("Stepping", (subject.model,), {"simulate": simulate})
        quiet_model(stepping, folders=_NotedFolders(path, options)).run()
    return clocks


class Plain(NamedTuple):
    source: str
    """The plain source; empty if there is no plain form."""
    verdict: str
    runs: dict[int | None, list[Results]]


def as_plain(path: str, options: Options, counts: list[int | None]) -> Plain:
    """The plain source if it passes its check, and its reports for each count."""
    try:
        checked = _checked(path, replace(options, start=None))
        written = checked_plain(checked, options.start)
        model_class, runs = DeckSubject(checked).place(execute_plain(written.source)), {}
        for count in counts:
            model = quiet_model(model_class, folders=_NotedFolders(path, options))
            runs[count] = reports_of(model, model.run(count))
    except DeckError as error:
        return Plain("", str(error).partition("\n")[0], {})
    except SimulationError as error:
        return Plain("", f"the plain model stops: {error}".partition("\n")[0], {})
    return Plain(written.source, str(written.verdict), runs)
