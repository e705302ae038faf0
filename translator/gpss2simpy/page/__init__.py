"""The page that `gpss2simpy inspect` writes. It loads nothing from anywhere."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Callable
from importlib.resources import files
from pathlib import PurePath

import jinja2
from markupsafe import Markup

from simpy_gpss import Model, Results
from simpy_gpss.core.strings import printable
from simpy_gpss.experiments.any_model import AnyModel

from ..subjects import ClassSubject, PlainSubject, Subject
from .charts import chart_groups
from .diagram import Diagram, draw, pile_up
from .python_view import PythonView, python_rows
from .sources import Sources, side_by_side

__all__ = ["is_own", "prepare", "side_by_side"]

_MARK = '<meta name="generator" content="gpss2simpy">'


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def prepare(
    subject: Subject, model: AnyModel, with_deck: Sources | None = None
) -> Callable[[Results, str], str]:
    """Call it before the run. The result makes the page from the figures and any trouble.

    `with_deck` is for a plain model that has just been translated.
    """
    if isinstance(subject, PlainSubject):
        shown = with_deck or Sources([], list(python_rows(subject.sources, {})), {})
        return lambda results, trouble: _render(subject.file, shown, None, results, trouble)
    assert isinstance(model, Model)
    model.history.start()
    if isinstance(subject, ClassSubject):
        view = PythonView(subject, model)
        return lambda results, trouble: _render(
            subject.file, *view.parts(results), results, trouble
        )
    checked, program = subject.checked, subject.checked.program
    sources = side_by_side(checked, checked.python(), checked.counterparts())
    return lambda results, trouble: _render(
        subject.file, sources, draw(program, results, sources.ids), results, trouble
    )


def _render(
    file: str, sources: Sources, diagram: Diagram | None, results: Results, trouble: str
) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    script = _asset("page.js")
    return environment.from_string(_asset("page.html")).render(
        mark=Markup(_MARK),
        style=Markup(_asset("page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        name=printable(PurePath(file).name),
        results=results,
        trouble=trouble,
        sources=sources,
        diagram=diagram,
        pile_up=diagram and pile_up(diagram),
        chart_groups=chart_groups(results),
    )


def is_own(text: str) -> bool:
    return _MARK in text[:500]
