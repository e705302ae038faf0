"""The figures of an experiment, run by run and in summary."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..core.arithmetic import Value
from ..results.figures import MEASURES, Key, unused
from .replication import Measured, Replication

if TYPE_CHECKING:
    import pandas as pd

UNFINISHED = INTERRUPTED, CANCELLED = "interrupted", "cancelled by the executor"
_RUN_COLUMNS = ("replication", "seed", *Key._fields, "value")
_SUMMARY_COLUMNS = (*Key._fields, "n", "mean", "std", "low", "high")
_SECTIONS = [*MEASURES, "variables"]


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
    """What `replicate` returns."""

    def __init__(
        self,
        replications: list[Replication],
        outcomes: list[Measured | str],
        confidence: float,
        interrupted: bool,
    ) -> None:
        pairs = list(zip(replications, outcomes, strict=True))
        self.confidence = confidence
        self.interrupted = interrupted
        self.failures = [
            Failure(run.number, run.seed, run.scenario, outcome)
            for run, outcome in pairs
            if isinstance(outcome, str)
        ]
        taken = {*_RUN_COLUMNS, *_SUMMARY_COLUMNS}
        self.varied = [f"{name}_" if name in taken else name for name in replications[0].scenario]
        """The columns that hold the parameters that were varied."""
        self._scenarios: dict[tuple[Value, ...], list[tuple[int, int, Measured]]] = {}
        for run, outcome in pairs:
            runs = self._scenarios.setdefault(tuple(run.scenario.values()), [])
            if not isinstance(outcome, str):
                runs.append((run.number, run.seed, outcome))
        keys = dict.fromkeys(
            key
            for outcome in outcomes
            if not isinstance(outcome, str)
            for key in outcome.figures
            if key not in outcome.constants
        )
        self._keys = sorted(keys, key=lambda key: _SECTIONS.index(key.section))

    def __repr__(self) -> str:
        done = sum(map(len, self._scenarios.values()))
        return f"<Experiment: {done} runs with figures, {len(self.failures)} without>"

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False)

    def _values(self, measured: Measured) -> list[float]:
        return [measured.figures.get(key, unused(key.figure)) for key in self._keys]

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row for each figure of each run."""
        import pandas as pd

        rows = (
            (*scenario, number, seed, *key, float(value))
            for scenario, runs in self._scenarios.items()
            for number, seed, measured in runs
            for key, value in zip(self._keys, self._values(measured), strict=True)
        )
        return pd.DataFrame(rows, columns=[*self.varied, *_RUN_COLUMNS])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """For each figure its mean, and the Student-t interval from `low` to `high`."""
        import pandas as pd

        return pd.DataFrame(self._summary_rows(), columns=[*self.varied, *_SUMMARY_COLUMNS])

    def _summary_rows(self) -> Iterator[tuple[Value, ...]]:
        for scenario, runs in self._scenarios.items():
            table = np.array([self._values(measured) for *_, measured in runs], float)
            for key, column in zip(self._keys, table.T, strict=False):
                values = column[~np.isnan(column)]
                if n := len(values):
                    mean, std = values.mean(), values.std(ddof=1) if n > 1 else np.nan
                    half = student_t(self.confidence, n) * std / np.sqrt(n)
                    yield *scenario, *key, n, mean, std, mean - half, mean + half


@cache
def student_t(confidence: float, n: int) -> float:
    """The two-sided factor for a sample of n."""
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, (1 + confidence) / 2))
