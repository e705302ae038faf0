"""The figures of an experiment, run by run and in summary."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic import Value
from ..core.errors import ParameterError
from ..model.parameters import keywords_for
from ..results import plots
from ..results.figures import MEASURES, Key, unused
from .intervals import Interval, Shortfall, interval, runs_needed
from .replication import OWN, Measured, Replication

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Design = tuple[Value, ...]
"""A value for each varied parameter."""
Row = tuple[Any, ...]
"""A design, then a figure's key, then its interval."""

_MOST_NAMED = 20
_RUN_COLUMNS = ("replication", "seed", *Key._fields, "value")
_SUMMARY_COLUMNS = (*Key._fields, *Interval._fields)
_SECTIONS = [*MEASURES, "variables", OWN]


class Failure(NamedTuple):
    """A run without figures. `parameters` are those that were varied."""

    replication: int
    seed: int
    parameters: dict[str, Value]
    cause: str

    def __str__(self) -> str:
        settings = "".join(f", {name}={value}" for name, value in self.parameters.items())
        return f"replication {self.replication} (seed {self.seed}{settings}): {self.cause}"


class Experiment:
    """The figures of a model's replications, as `replicate` returns them."""

    def __init__(
        self,
        replications: list[Replication],
        outcomes: Mapping[int, Measured | str],
        confidence: float,
        interrupted: bool,
        only: Sequence[str] = (),
        precision: float | None = None,
    ) -> None:
        self.confidence = confidence
        """The confidence level of the intervals, such as 0.95."""
        self.interrupted = interrupted
        """Whether Ctrl-C has cut the experiment short."""
        self.precision = precision
        """The half-width that was asked for, as a share of the mean, or None."""
        self.n = replications[-1].number
        """The number of replications of each design, including those that failed."""
        taken = {*_RUN_COLUMNS, *_SUMMARY_COLUMNS}
        self.varied = [f"{name}_" if name in taken else name for name in replications[0].scenario]
        """The names of the columns that hold the varied parameters."""
        self._parameters = list(replications[0].scenario)
        self._plan = replications[0].plan
        self._only = only
        self._scenarios: dict[Design, dict[int, tuple[int, Measured]]] = {}
        self.failures: list[Failure] = []
        """The runs that have no figures, each with its seed and the cause."""
        keys: dict[Key, None] = {}
        for index, run in enumerate(replications):
            runs = self._scenarios.setdefault(tuple(run.scenario.values()), {})
            if isinstance(outcome := outcomes[index], str):
                self.failures.append(Failure(run.number, run.seed, run.scenario, outcome))
            else:
                runs[run.number] = run.seed, outcome
                keys |= {key: None for key in outcome.figures if key not in outcome.constants}
        self._keys = sorted(keys, key=lambda key: _SECTIONS.index(key.section))
        if only:
            for pattern in only if keys and not interrupted else ():
                _matching(self._keys, pattern)
            self._keys = [key for key in self._keys if any(key.matches(p) for p in only)]

    def __repr__(self) -> str:
        done = sum(map(len, self._scenarios.values()))
        return f"<Experiment: {done} runs with figures, {len(self.failures)} without>"

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False)

    def _values(self, measured: Measured) -> list[float]:
        return [
            measured.figures.get(key, nan if key.section == OWN else unused(key.figure))
            for key in self._keys
        ]

    def _table(self, design: Design) -> NDArray[np.float64]:
        """A row for each replication and a column for each figure. A failed run is all NaN."""
        table = np.full((self.n, len(self._keys)), nan)
        for number, (_, measured) in self._scenarios[design].items():
            table[number - 1] = self._values(measured)
        return table

    def _intervals(self, table: NDArray[np.float64]) -> Iterator[tuple[Key, Interval]]:
        for key, column in zip(self._keys, table.T, strict=True):
            yield key, interval(column, self.confidence)

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A DataFrame with one row for each figure of each run."""
        import pandas as pd

        rows = (
            (*scenario, number, seed, *key, float(value))
            for scenario, runs in self._scenarios.items()
            for number, (seed, measured) in runs.items()
            for key, value in zip(self._keys, self._values(measured), strict=True)
        )
        return pd.DataFrame(rows, columns=[*self.varied, *_RUN_COLUMNS])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A DataFrame of each figure's mean, and its Student-t interval from `low` to `high`."""
        return self._frame(self.summary_rows())

    def summary_rows(self) -> list[Row]:
        """Return the rows of `summary` as tuples, which spares importing pandas."""
        return self._summarize((design, self._table(design)) for design in self._scenarios)

    def _summarize(self, tables: Iterator[tuple[Design, NDArray[np.float64]]]) -> list[Row]:
        return [
            (*design, *key, *found)
            for design, table in tables
            for key, found in self._intervals(table)
            if found.n
        ]

    def _frame(self, rows: list[Row]) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(rows, columns=[*self.varied, *_SUMMARY_COLUMNS])

    def difference(self, design: Mapping[str, Value]) -> pd.DataFrame:
        """Return each other design minus `design`, paired by seed, with the columns of `summary`.

        A varied parameter that `design` leaves out is the same on both sides of each pair, and a
        design that has no such partner gets no rows.
        """
        return self._frame(self.difference_rows(design))

    def difference_rows(self, design: Mapping[str, Value]) -> list[Row]:
        """Return the rows of `difference` as tuples, which spares importing pandas."""
        base = {self._position(name): value for name, value in design.items()}
        if not base or len(base) < len(design):
            raise ParameterError("give the design to compare with, naming each parameter once")
        for position, value in base.items():
            tried = list(dict.fromkeys(each[position] for each in self._scenarios))
            if value not in tried:
                raise ParameterError(
                    f"{self.varied[position]}={value!r} was not run, only {listed([*map(repr, tried)])}"
                )
        wanted = {
            each: tuple(base.get(position, value) for position, value in enumerate(each))
            for each in self._scenarios
        }
        wanted = {each: other for each, other in wanted.items() if each != other}
        pairs = [(each, other) for each, other in wanted.items() if other in self._scenarios]
        if wanted and not pairs:
            settings = ", ".join(f"{self.varied[place]}={value}" for place, value in base.items())
            raise ParameterError(
                f"no design can be paired with {settings}; give one that was run,"
                f" with a value for each of {listed(self.varied)}"
            )
        return self._summarize((each, self._table(each) - self._table(to)) for each, to in pairs)

    def _position(self, name: str) -> int:
        """Of a varied parameter, under any name that `vary` takes or under its column's."""
        if name in self.varied:
            return self.varied.index(name)
        (keyword,) = keywords_for(self._plan.code.model, {name: None})
        if keyword not in self._parameters:
            raise ParameterError(f"{name} was not varied; varied: {listed(self.varied) or 'none'}")
        return self._parameters.index(keyword)

    def plot(self, figure: str, against: str | None = None, ax: Axes | None = None) -> Axes:
        """Plot one figure's intervals against a varied parameter, by default the first.

        `figure` is a pattern as for `only`. Each setting of the other parameters gets a line.
        Designs that are no grid, and would need many lines, are drawn as points.
        """
        if not self.varied:
            raise ParameterError(
                "no parameter was varied, so there is nothing to plot against; give replicate"
                " `vary` or `designs`"
            )
        key, *others = found = _matching(self._keys, figure)
        if others:
            raise ParameterError(
                f"{figure!r} is several figures: {listed([k.dotted for k in found])}; name one of"
                " them"
            )
        position, column = self._position(against or self.varied[0]), self._keys.index(key)
        lines: dict[str, dict[Value, tuple[float, float]]] = {}
        for design in self._scenarios:
            settings = [f"{name}={value}" for name, value in zip(self.varied, design, strict=True)]
            del settings[position]
            line = lines.setdefault(", ".join(settings), {})
            _, mean, _, _, high = interval(self._table(design)[:, column], self.confidence)
            line[design[position]] = mean, high - mean
        title = f"{key.dotted}, with {100 * self.confidence:g}% intervals"
        return plots.intervals(lines, title, self.varied[position], ax or plots.new_axes())

    @cached_property
    def imprecise(self) -> list[Shortfall]:
        """The chosen figures whose intervals are wider than `precision` asks."""
        if self.precision is None:
            return []
        own_only = self._plan.code.measure is not None and not self._only
        were_named = own_only or bool(self._only)
        return [
            Shortfall(dict(zip(self._parameters, design, strict=True)), key, found)
            for design in self._scenarios
            for key, found in self._intervals(self._table(design))
            if (key.section == OWN or not own_only) and (found.n or were_named)
            if runs_needed(found, self.precision, self.confidence) > found.n
        ]

    @property
    def has_every_design(self) -> bool:
        """Whether each design has a run with figures."""
        return all(self._scenarios.values())

    @property
    def precision_reached(self) -> bool | None:
        """Whether every interval is as narrow as `precision` asks; None if none was asked for.

        It is False after any failed run, because the runs that are left are biased.
        """
        return None if self.precision is None else not (self.failures or self.imprecise)


def _matching(keys: Sequence[Key], pattern: str) -> list[Key]:
    """The figures that match, of which there must be one."""
    if found := [key for key in keys if key.matches(pattern)]:
        return found
    entities = (f"{key.section}.{key.name}".rstrip(".") for key in keys if key.section != "blocks")
    raise ParameterError(
        f"no figure matches {pattern!r}; there are figures of {listed(list(dict.fromkeys(entities)))}"
    )


def listed(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
