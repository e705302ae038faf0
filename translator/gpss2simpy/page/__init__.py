"""The page that `gpss2simpy inspect` writes. It loads nothing from anywhere."""

from __future__ import annotations

import base64
import hashlib
from importlib.resources import files
from pathlib import PurePath

import jinja2
from markupsafe import Markup

from simpy_gpss import Results
from simpy_gpss.core.strings import printable

from ..pipeline import Checked
from .charts import chart_groups
from .diagram import draw, pile_up
from .sources import side_by_side

_MARK = '<meta name="generator" content="gpss2simpy">'


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def render(checked: Checked, results: Results, trouble: str) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    script = _asset("page.js")
    sources = side_by_side(checked)
    return environment.from_string(_asset("page.html")).render(
        mark=Markup(_MARK),
        style=Markup(_asset("page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        name=printable(PurePath(checked.program.deck.file).name),
        results=results,
        trouble=trouble,
        sources=sources,
        diagram=draw(checked.program, results, sources.ids),
        pile_up=pile_up(results),
        chart_groups=chart_groups(results),
    )


def is_own(text: str) -> bool:
    return _MARK in text[:500]
