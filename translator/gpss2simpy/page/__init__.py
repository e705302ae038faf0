"""The page that `gpss2simpy inspect` writes. It loads nothing from anywhere."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import PurePath
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from simpy_gpss import Model, Results
from simpy_gpss.core.strings import printable
from simpy_gpss.exact.engine import KernelEngine
from simpy_gpss.model.base import AnyModel, engine_of

from ..models.subjects import ExactSubject, PlainSubject, Subject
from .charts import ChartGroup, chart_groups
from .diagram import Diagram, draw
from .headline import Jam, find_jam
from .python_view import PythonView, rows_of_files
from .recorder import Recorder
from .sources import Sources, side_by_side

__all__ = ["Runs", "is_own", "prepare", "side_by_side"]

_MARK = '<meta name="generator" content="gpss2simpy">'
_MOST_RUNS = 12
_BYTES_OF_RUNS = 1_600_000  # the replay and the sources take the rest of 3 MB
_BYTES_PER_BLOCK = 800

_Parts = Callable[[Results], tuple[Sources, Diagram | None]]


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


class Runs:
    """The figures of each START: the first few and the last, since a loop may hold one."""

    def __init__(self) -> None:
        self.kept: dict[int, Results] = {}
        self.count = 0
        self.recorder: Recorder | None = None

    def record(self, model: AnyModel, start: float, steps: int) -> None:
        """Keep a stretch of the run for the replay, if the model has blocks."""
        if isinstance(engine := engine_of(model), KernelEngine):
            self.recorder = Recorder(engine, start, steps, lambda: self.count + 1)

    def add(self, results: Results) -> None:
        if self.count >= _MOST_RUNS:
            del self.kept[self.count]
        self.count += 1
        self.kept[self.count] = results

    def end_with(self, results: Results) -> None:
        """The final figures take the place of the last START's, unless the model has moved on."""
        last = self.kept.get(self.count)
        if last and (last.start_time, last.clock) == (results.start_time, results.clock):
            self.kept[self.count] = results
        else:
            self.add(results)


class _Shown(NamedTuple):
    number: int
    results: Results
    diagram: Diagram | None
    jam: Jam | None
    chart_groups: list[ChartGroup]


def prepare(
    subject: Subject, model: AnyModel, with_deck: Sources | None = None
) -> Callable[[Runs, str, str], str]:
    """Before the run, return the function that makes the page from the figures, any trouble, and
    the options that changed the model.

    `with_deck` has a deck's plain Python, to be shown with the exact run, which it equals.
    """
    if isinstance(subject, PlainSubject):
        shown = Sources([], list(rows_of_files(subject.sources, {})), {})
        return partial(_render, subject.file, lambda results: (shown, None))
    assert isinstance(model, Model)
    model.history.start()
    if isinstance(subject, ExactSubject):
        return partial(_render, subject.file, PythonView(subject, model).parts)
    checked, program = subject.checked, subject.checked.program
    sources = with_deck or side_by_side(checked, checked.python(), checked.counterparts())
    return partial(
        _render, subject.file, lambda results: (sources, draw(program, results, sources.ids))
    )


def _within_budget(parts: _Parts, runs: Runs) -> tuple[Sources, list[_Shown]]:
    """The last START, after as many of the first as leave the page small."""
    *earlier, last = runs.kept
    shown, room = list[_Shown](), _BYTES_OF_RUNS
    for number in (last, *earlier):
        sources, diagram = parts(results := runs.kept[number])
        groups = chart_groups(results, sources.plot_link)
        room -= sum(len(chart.svg) for group in groups for chart in group.charts)
        room -= _BYTES_PER_BLOCK * len(results.rows.get("blocks", ()))
        if room < 0 and shown:
            break
        jam = find_jam(diagram, results.history) if diagram and results.history else None
        shown.append(_Shown(number, results, diagram, jam, groups))
    return sources, [*shown[1:], shown[0]]


def _render(file: str, parts: _Parts, runs: Runs, trouble: str, settings: str) -> str:
    sources, shown = _within_budget(parts, runs)
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.loader = jinja2.FunctionLoader(_asset)
    script = _asset("page.js") + _asset("replay.js")
    return environment.get_template("page.html").render(
        mark=Markup(_MARK),
        style=Markup(_asset("page.css") + _asset("replay.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        name=printable(PurePath(file).name),
        runs=shown,
        trouble=trouble,
        replay=runs.recorder and runs.recorder.recording(),
        settings=settings,
        sources=sources,
    )


def is_own(text: str) -> bool:
    return _MARK in text[:500]
