"""A figure's intervals against a varied parameter. It needs matplotlib."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING

from ..core.arithmetic import Value
from ..core.strings import printable
from .intervals import Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def intervals(
    lines: Mapping[str, Mapping[Value, Interval]], title: str, parameter: str, ax: Axes
) -> Axes:
    """`lines` has, for each setting of the other parameters, the interval at each value."""
    values = list(dict.fromkeys(value for line in lines.values() for value in line))
    is_scale = all(isinstance(value, Real) for value in values)
    places = {value: value if is_scale else index for index, value in enumerate(values)}
    for label, line in lines.items():
        shown = sorted(line, key=places.__getitem__)
        ax.errorbar(
            [places[value] for value in shown],
            [line[value].mean for value in shown],
            [line[value].high - line[value].mean for value in shown],
            fmt="o-" if is_scale else "o",
            capsize=4,
            label=printable(label),
        )
    ticks = [printable(str(value)) for value in values]
    ax.set_xticks(list(places.values()), ticks, parse_math=False)
    ax.set_title(printable(title), parse_math=False)
    ax.set_xlabel(parameter)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(alpha=0.25)
    if any(lines):
        for text in ax.legend().get_texts():
            text.set_parse_math(False)
    return ax
