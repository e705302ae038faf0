"""A run's figures, as the dialect's text report and as DataFrames."""

from __future__ import annotations

import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TextIO, overload

from ..core import Row
from ..core.dialects import Dialect
from ..core.errors import needed_for

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from .visits import VisitRecord

_OCCUPANCY = "entries content max mean_content mean_time retry"


class _Section:
    """One kind of row as a DataFrame, which has its columns even when it is empty."""

    def __init__(self, columns: str, index: str = "name") -> None:
        self.columns = columns.split()
        self.index = index

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, results: None, owner: type) -> _Section: ...
    @overload
    def __get__(self, results: Results, owner: type) -> pd.DataFrame: ...
    def __get__(self, results: Results | None, owner: type) -> _Section | pd.DataFrame:
        if results is None:
            return self
        with needed_for("a DataFrame", "pandas"):
            import pandas as pd

        rows = results.rows.get(self.name, [])
        growth = ["growth"] if rows and "growth" in rows[0] else []  # only after a warm-up
        columns = [self.index, *self.columns, *growth]
        return pd.DataFrame(rows, columns=columns).set_index(self.index)


@dataclass(frozen=True)
class Recording:
    """How queues, chains and blocks filled over time, as `Results.history` holds it."""

    edges: list[float]
    """The clock times between which `lengths` are averaged."""
    lengths: dict[str, dict[str, list[float]]]
    """For `queues` and `chains`, by name, the mean length in each interval."""
    maxima: dict[str, dict[str, list[int]]]
    """Likewise the greatest length, however briefly it lasted."""
    residents: dict[int, float]
    """The mean number of transactions in each block."""
    waiting: dict[int, dict[int, float]]
    """The mean number of those that are in no delay, by the block that holds them up.

    That is the one that refuses them, or their own, such as a LINK; -1 stands for a preemption.
    """
    lone: frozenset[int]
    """The blocks that one and the same transaction has had to itself."""


@dataclass(frozen=True, repr=False)
class Results:
    """A copy of a model's figures at one moment, as `run` and `results` return it.

    Each section, such as `facilities`, is a DataFrame that is indexed by name or number.
    """

    model: str
    """The name of the model's class."""
    dialect: Dialect
    """The model's dialect, which decides the layout of the report."""
    start_time: float
    """The clock at the last RESET or CLEAR."""
    clock: float
    """The clock at which the figures were taken."""
    rows: dict[str, list[Row]] = field(default_factory=dict)
    """All figures as lists of dicts, by section, which need no pandas."""
    history: Recording | None = None
    """The lengths over time that `model.history.start()` has recorded, or None."""
    visit_record: VisitRecord | None = None
    """The raw record from which `visits` is made, or None."""

    facilities = _Section(
        "entries utilization mean_time available owner pending interrupted retry delayed"
    )
    """A DataFrame of each facility's entries, utilization, mean holding time and state."""
    storages = _Section(f"capacity remaining utilization {_OCCUPANCY} min available delayed")
    """A DataFrame of each storage's capacity, utilization, contents and mean holding time."""
    queues = _Section(f"{_OCCUPANCY} zero_entries mean_nonzero_time")
    """A DataFrame of each queue's entries, contents and mean waiting times."""
    tables = _Section("count mean std retry")
    """A DataFrame of each table's count, mean and standard deviation. See also `histogram`."""
    chains = _Section(_OCCUPANCY)
    """A DataFrame of each user chain's entries, contents and mean waiting time."""
    groups = _Section("size retry")
    """A DataFrame of the size of each group of transactions."""
    numeric_groups = _Section("size retry")
    """A DataFrame of the size of each group of numbers."""
    savevalues = _Section("value retry")
    """A DataFrame of each savevalue's value, and after a warm-up its `growth` since then."""
    switches = _Section("value retry")
    """A DataFrame of each logic switch's state, as 0 or 1."""
    streams = _Section("antithetic initial count uniformity")
    """A DataFrame of the use of each of GPSS/H's random streams."""
    names = _Section("value")
    """A DataFrame of the value of each of the deck's names; empty for a plain model."""
    blocks = _Section("label verb line python_line entries current retry", index="number")
    """A DataFrame of each block's total and current counts; empty for a plain model."""
    current_events = _Section("priority time assembly_set current next parameters", "number")
    """A DataFrame of the transactions on the current events chain; empty for a plain model."""
    future_events = _Section("priority time assembly_set current next parameters", "number")
    """A DataFrame of the transactions on the future events chain; empty for a plain model."""

    @property
    def visits(self) -> pd.DataFrame:
        """A DataFrame of each stay at an entity. Call `model.visits.start()` before the run."""
        if self.visit_record is None:
            raise ValueError("no visits were recorded; call model.visits.start() before the run")
        return self.visit_record.frame()

    def _row(self, section: str, name: str | int) -> Row:
        for row in self.rows[section]:
            if str(name).upper() == str(row["name"]):
                return row
        known = ", ".join(str(row["name"]) for row in self.rows[section]) or "none"
        raise KeyError(f"{name} is not among the {section}: {known}")

    def histogram(self, table: str | int) -> pd.DataFrame:
        """Return a table's classes from the first filled one to the last; an open end is NaN."""
        with needed_for("a DataFrame", "pandas"):
            import pandas as pd

        classes = self._row("tables", table)["classes"]
        frame = pd.DataFrame(classes, columns=["low", "high", "frequency"])
        return frame.astype({"low": float, "high": float})

    def cells(self, matrix: str | int) -> pd.DataFrame:
        """Return the cells of a matrix that are not zero, indexed by their subscripts."""
        import numpy as np

        with needed_for("a DataFrame", "pandas"):
            import pandas as pd

        row = self._row("matrices", matrix)
        cells = row["cells"]
        subscripts = np.fromiter(cells, np.dtype((int, (len(row["shape"]),))), len(cells))
        index = pd.MultiIndex.from_arrays(list(subscripts.T))
        return pd.DataFrame({"value": [value for _, value in cells.items()]}, index=index)

    def plot_function(self, name: str | int, ax: Axes | None = None) -> Axes:
        """Plot a FUNCTION as steps or segments, on `ax` or on a new figure."""
        from . import plots

        return plots.function(self._row("functions", name), ax or plots.new_axes())

    def plot_table(self, name: str | int, ax: Axes | None = None) -> Axes:
        """Plot a table as a histogram, on `ax` or on a new figure."""
        from . import plots

        return plots.table(self._row("tables", name), ax or plots.new_axes())

    def plot_utilization(self, ax: Axes | None = None) -> Axes:
        """Plot each facility's and storage's utilization as a bar, on `ax` or on a new figure."""
        from . import plots

        equipment = self.rows["facilities"] + self.rows["storages"]
        return plots.utilization(equipment, ax or plots.new_axes())

    def plot_queue(self, name: str | int, ax: Axes | None = None) -> Axes:
        """Plot a queue's length over time. Call `model.history.start()` before the run."""
        return self._plot_length("queues", "Queue", name, ax)

    def plot_chain(self, name: str | int, ax: Axes | None = None) -> Axes:
        """Plot a user chain's length over time. Call `model.history.start()` before the run."""
        return self._plot_length("chains", "User chain", name, ax)

    def _plot_length(self, section: str, kind: str, name: str | int, ax: Axes | None) -> Axes:
        from . import plots

        name = str(self._row(section, name)["name"])
        if self.history is None:
            raise ValueError("no lengths were recorded; call model.history.start() before the run")
        means, maxima = self.history.lengths[section][name], self.history.maxima[section][name]
        title = f"{kind} {name}"
        return plots.length(title, self.history.edges, means, maxima, ax or plots.new_axes())

    def report(self) -> str:
        """Return the standard report as text, in the dialect's layout."""
        text = io.StringIO()
        self.write_report(text)
        return text.getvalue()

    def write_report(self, file: TextIO) -> None:
        """Write the standard report to a file, line by line."""
        from .layouts import report_lines

        file.writelines(f"{line}\n" for line in report_lines(self))

    def __str__(self) -> str:
        return self.report()

    def __repr__(self) -> str:
        return f"<Results of {self.model} at clock {self.clock:g}>"

    def _repr_html_(self) -> str:
        shown = ("facilities", "queues", "storages", "tables", "chains", "savevalues", "blocks")
        tables = [
            f"<h4>{name.capitalize()}</h4>{getattr(self, name).to_html()}"
            for name in shown
            if self.rows.get(name)
        ]
        return f"<p>Clock {self.clock:g}</p>{''.join(tables)}"
