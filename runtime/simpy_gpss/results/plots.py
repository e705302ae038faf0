"""The plots behind `Results.plot_…` and `Experiment.plot`. They need matplotlib."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING

from ..core import Row
from ..core.arithmetic import Value
from ..core.strings import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOR, _PALE = "#2f6db5", "#a9c4e6"
MOST_BARS = 40
_MOST_LINES = 10  # the colours repeat after that
_MOST_TICK_LETTERS = 40
_LONGEST_NAME = 16


def new_axes() -> Axes:
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def _label(ax: Axes, title: str, x: str, y: str = "") -> Axes:
    ax.set_title(printable(title), parse_math=False)  # `$` is part of many GPSS names
    ax.set(xlabel=x, ylabel=y, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(alpha=0.25)
    return ax


def _first_left(xs: list[float]) -> float:
    """The first step reaches left without end. It gets the mean width, but RN and counts begin at 0."""
    if xs[0] == 0 or (xs[0] > 0 and xs[-1] <= 1):
        return 0
    return xs[0] - ((xs[-1] - xs[0]) / (len(xs) - 1) if len(xs) > 1 else 1)


def function(row: Row, ax: Axes) -> Axes:
    """A y that the run computes, or that is text, leaves a gap."""
    xs = [x for x, _ in row["points"]]
    ys = [y if isinstance(y, int | float) else float("nan") for _, y in row["points"]]
    if row["shape"] == "continuous":
        ax.plot(xs, ys, color=_COLOR, marker="o", markersize=3)
    else:
        if row["shape"] == "discrete":
            lefts = [_first_left(xs), *xs[:-1]]  # a step includes its right end
            ax.hlines(ys, lefts, xs, color=_COLOR)
            ax.vlines(xs[:-1], ys[:-1], ys[1:], color=_COLOR, linestyles=":", linewidth=1)
        ax.plot(xs, ys, "o", color=_COLOR, markersize=4)
    computed = sum(not isinstance(y, int | float) for _, y in row["points"])
    missing = f" ({computed} of its values are no constant)" if computed else ""
    _space_ticks(ax)
    return _label(ax, f"Function {row['name']}{missing}", "argument", "value")


def table(row: Row, ax: Axes) -> Axes:
    """An open class is drawn as wide as the others, and hatched."""
    width, classes = row["width"], row["classes"]
    lefts = [
        entry["low"] if entry["low"] is not None else (entry["high"] or 0) - width
        for entry in classes
    ]
    frequencies = [entry["frequency"] for entry in classes]
    if classes:
        ax.stairs(frequencies, [*lefts, lefts[-1] + width], fill=True, color=_COLOR)
        for index in {0, len(classes) - 1}:
            if None in (classes[index]["low"], classes[index]["high"]):
                style = {"facecolor": "white", "edgecolor": _COLOR, "hatch": "///"}
                ax.bar(lefts[index], frequencies[index], width, align="edge", **style)  # type: ignore[arg-type]
    _space_ticks(ax)
    return _label(ax, f"Table {row['name']}, mean {row['mean']:.4g}", "value", "frequency")


def _shortened(name: object) -> str:
    """In the middle, since long names tend to differ at their ends."""
    text, half = printable(str(name)), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[: half - 1]}…{text[-half:]}"


def _space_ticks(ax: Axes) -> None:
    """matplotlib allows for labels of some four digits along x; longer ones get fewer ticks."""
    digits = max(len(f"{tick:.7g}") for tick in ax.get_xticks())
    if digits > 4:
        ax.locator_params(axis="x", nbins=4)


def utilization(rows: list[Row], ax: Axes) -> Axes:
    shown = sorted(rows, key=lambda row: -row["utilization"])[:MOST_BARS]
    bars = ax.barh(range(len(shown)), [row["utilization"] for row in shown], 0.6, color=_COLOR)
    ax.set_yticks(range(len(shown)), [_shortened(row["name"]) for row in shown], parse_math=False)
    ax.bar_label(bars, fmt="%.3f", padding=3)
    ax.set(xlim=(0, 1.12), ylim=(max(len(shown), 1) - 0.4, -0.6))
    part = f", the busiest {len(shown)} of {len(rows)}" if len(shown) < len(rows) else ""
    return _label(ax, f"Utilization{part}", "share of the time")


def length(title: str, edges: list[float], means: list[float], maxima: list[int], ax: Axes) -> Axes:
    ax.stairs(means, edges, fill=True, color=_COLOR, label="mean", zorder=2)
    # With an outline, so that a peak narrower than a pixel still shows.
    outline = {"facecolor": _PALE, "edgecolor": _PALE, "linewidth": 0.8}
    ax.stairs(maxima, edges, fill=True, label="maximum", **outline)  # type: ignore[arg-type]
    ax.set_ylim(0, 1.2 * max(*maxima, 1))
    ax.locator_params(axis="y", integer=True)
    ax.legend(loc="upper left", ncols=2, frameon=False, borderaxespad=0)
    _space_ticks(ax)
    interval = float(f"{edges[1] - edges[0]:.3g}")
    return _label(ax, title, f"clock, in intervals of {interval:g}", "content")


def intervals(
    lines: Mapping[str, Mapping[Value, tuple[float, float]]], title: str, parameter: str, ax: Axes
) -> Axes:
    """For each setting of the other parameters, `lines` has the mean and half-width at each value."""
    values = list(dict.fromkeys(value for line in lines.values() for value in line))
    is_scale = all(isinstance(value, Real) for value in values)
    places = {value: value if is_scale else index for index, value in enumerate(values)}
    series = {label: [*line.items()] for label, line in lines.items()}
    is_cloud = len(lines) > _MOST_LINES and any(len(line) < len(values) for line in lines.values())
    if is_cloud:
        series = {"": [point for points in series.values() for point in points]}
    for label, points in series.items():
        points.sort(key=lambda point: places[point[0]])
        ax.errorbar(
            [places[value] for value, _ in points],
            [mean for _, (mean, _) in points],
            [half_width for _, (_, half_width) in points],
            fmt="o-" if is_scale and not is_cloud else "o",
            capsize=4,
            label=printable(label),
        )
    ticks = [printable(str(value)) for value in values]
    if not is_scale or sum(map(len, ticks)) <= _MOST_TICK_LETTERS:
        ax.set_xticks(list(places.values()), ticks, parse_math=False)
    if any(series):
        for text in ax.legend().get_texts():
            text.set_parse_math(False)
    return _label(ax, title, parameter)
