"""The results' plots as SVG."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simpy_gpss import Results
from simpy_gpss.results.plots import MOST_BARS

MOST_OF_A_KIND = 40
_WIDTH, _HEIGHT = 4.2, 2.7  # inches
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))

Plot = Callable[[Axes], object]


class ChartGroup(NamedTuple):
    kind: str
    charts: list[Markup]
    left_out: int


def chart_groups(results: Results) -> list[ChartGroup]:
    rows = results.rows

    def each(section: str, plot: Callable[..., object]) -> list[Plot]:
        return [partial(plot, row["name"]) for row in rows.get(section, ())]

    bars = min(len(rows["facilities"]) + len(rows["storages"]), MOST_BARS)
    groups: dict[str, list[Plot]] = {
        "utilization": [results.plot_utilization] if bars else [],
        "queues": each("queues", results.plot_queue) if results.history else [],
        "chains": each("chains", results.plot_chain) if results.history else [],
        "tables": each("tables", results.plot_table),
        "functions": each("functions", results.plot_function),
    }
    heights = {"utilization": max(1.1 + 0.2 * bars, _HEIGHT)}
    return [
        ChartGroup(
            kind,
            [_svg(plot, heights.get(kind, _HEIGHT)) for plot in plots[:MOST_OF_A_KIND]],
            max(len(plots) - MOST_OF_A_KIND, 0),
        )
        for kind, plots in groups.items()
    ]


def _svg(plot: Plot, height: float) -> Markup:
    """matplotlib escapes the text in it."""
    text = io.StringIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "page", "font.size": 9}),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter(
            "ignore", UserWarning
        )  # the browser, not matplotlib, needs the glyphs
        figure = Figure((_WIDTH, height), layout="constrained")
        plot(figure.subplots())
        figure.savefig(text, format="svg", metadata=_NO_METADATA)
    return Markup("<svg" + text.getvalue().partition("<svg")[2])
