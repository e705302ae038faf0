"""The figures of a run as plain data, by names that every release has."""

import json
import runpy
from io import StringIO
from unittest.mock import patch

import pytest

from simpy_gpss import Model, plain

SECTIONS = (
    "facilities",
    "storages",
    "queues",
    "tables",
    "chains",
    "groups",
    "numeric_groups",
    "savevalues",
    "switches",
    "names",
)


def _section(results, section):
    return {str(row["name"]): row for row in results.rows.get(section, [])}


def _figures(results):
    cells = {
        name: {str(place): value for place, value in row["cells"].items()}
        for name, row in _section(results, "matrices").items()
    }
    figures = {section: _section(results, section) for section in SECTIONS}
    counts = [[row["entries"], row["current"]] for row in results.rows["blocks"]]
    figures |= {"matrices": cells, "clock": results.clock, "blocks": counts}
    return {section: held for section, held in figures.items() if held != {}}


def model_in(file):
    defined = runpy.run_path(str(file)).values()
    bases = ((Model,), (plain.Model,))
    (model,) = (each for each in defined if getattr(each, "__bases__", ()) in bases)
    return model


def figures_of(model_class, seed=None, parameters=None, **options):
    """`options` are those of `run`."""
    model, printed = model_class(seed=seed, **parameters or {}), []
    model.rehearse()
    model.journal = printed.append
    if isinstance(model, Model):
        model.register("TWICE", lambda value: 2 * value)
    with patch("sys.stdin", StringIO("3 4.5 abc\n")):
        figures = _figures(model.run(**options))
    clocks = [report.clock for report in model.reports]
    return json.loads(json.dumps({**figures, "reports": clocks, "printed": printed}))


def _leaves(figures, path=()):
    if not isinstance(figures, dict | list):
        return {path: figures}
    parts = figures.items() if isinstance(figures, dict) else enumerate(figures)
    found = (_leaves(part, (*path, key)) for key, part in parts)
    return {place: value for each in found for place, value in each.items()} or {path: None}


def _about(value):
    return pytest.approx(value, rel=1e-9, abs=1e-9) if isinstance(value, float) else value


def assert_same(new, old):
    assert _leaves(new) == {place: _about(value) for place, value in _leaves(old).items()}
