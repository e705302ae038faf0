"""The results' plots as SVG."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simpy_gpss import Results
from simpy_gpss.core import Row
from simpy_gpss.results.plots import MOST_BARS

MOST_OF_A_KIND = 40
_WIDTH, _HEIGHT = 4.2, 2.7  # inches
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_POLYGON = re.compile(r'<path d="((?:[ML] [-\d.]+ [-\d.]+\s+)+)(z?)\s*"')
_FONTS = re.compile(r'(<text style="[^"]*font-family: )[^;"]*')

Plot = Callable[[Axes], object]


class Chart(NamedTuple):
    svg: Markup
    link: str


class ChartGroup(NamedTuple):
    kind: str
    charts: list[Chart]
    left_out: int


def chart_groups(results: Results, link: Callable[[str, Row], str]) -> list[ChartGroup]:
    """`link` is `Sources.plot_link`. A plot that would be empty, as no time has passed, is left out."""
    rows, has_run = results.rows, results.clock > results.start_time

    def group(kind: str, plot: Callable[..., object], shown: list[Row]) -> ChartGroup:
        charts = [
            Chart(_svg(partial(plot, str(row["name"]))), link(kind, row))
            for row in shown[:MOST_OF_A_KIND]
        ]
        return ChartGroup(kind, charts, len(shown) - len(charts))

    def fullest(kind: str) -> list[Row]:
        recorded = rows.get(kind, []) if has_run and results.history else []
        return sorted(recorded, key=lambda row: (-row["mean_content"], -row["max"]))

    bars = min(len(rows["facilities"]) + len(rows["storages"]), MOST_BARS) if has_run else 0
    height = max(1.1 + 0.2 * bars, _HEIGHT)
    utilization = [Chart(_svg(results.plot_utilization, height), "")] if bars else []
    tables = [row for row in rows.get("tables", ()) if has_run or row["count"]]
    groups = [
        ChartGroup("utilization", utilization, 0),
        group("queues", results.plot_queue, fullest("queues")),
        group("chains", results.plot_chain, fullest("chains")),
        group("tables", results.plot_table, tables),
        group("functions", results.plot_function, rows.get("functions", [])),
    ]
    return [each for each in groups if each.charts]


def _svg(plot: Plot, height: float = _HEIGHT) -> Markup:
    """matplotlib escapes the text in it."""
    text = io.StringIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "page", "font.size": 9}),
        # The browser, not matplotlib, needs the glyphs.
        warnings.catch_warnings(action="ignore", category=UserWarning),
    ):
        figure = Figure((_WIDTH, height), layout="constrained")
        plot(figure.subplots())
        figure.savefig(text, format="svg", metadata=_NO_METADATA)
    svg = _POLYGON.sub(_shortened_path, text.getvalue().partition("<svg")[2])
    return Markup("<svg" + _FONTS.sub(r"\1'DejaVu Sans', Verdana, sans-serif", svg))


def _shortened_path(path: re.Match[str]) -> str:
    """In relative steps of a tenth of a point, a queue's stairs take an eighth of the bytes."""
    steps, x, y = [], 0, 0
    for command, *point in re.findall(r"([ML]) (\S+) (\S+)", path[1]):
        to_x, to_y = (round(10 * float(coordinate)) for coordinate in point)
        across, down = f"{(to_x - x) / 10:g}", f"{(to_y - y) / 10:g}"
        if command == "M":
            steps.append(f"M{to_x / 10:g} {to_y / 10:g}")
        elif to_x != x:
            steps.append(f"h{across}" if to_y == y else f"l{across} {down}")
        elif to_y != y:
            steps.append(f"v{down}")
        x, y = to_x, to_y
    return f'<path d="{"".join(steps)}{path[2]}"'
