"""How long a model takes to settle: MSER-5 on pilot runs."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from math import inf
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import simpy
from numpy.typing import NDArray

from ..core.arithmetic import Value
from ..core.errors import ParameterError, SimulationError
from ..core.limits import Limits
from ..model.base import AnyModel
from ..model.quiet import quiet_model
from ..results import Results, plots
from . import replication_seeds

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Series = NDArray[np.float64]
_BATCH, _BATCHES = 5, 100
_TAIL = 10  # so few batches can agree by chance, and are no candidates
_MULTIPLES = (4, 16)  # of the model's own run length
_CONTENTS = {
    "queues": "mean_content",
    "chains": "mean_content",
    "storages": "mean_content",
    "facilities": "utilization",
}


@dataclass(frozen=True, eq=False)
class WarmupAdvice:
    """A suggested warm-up time and the pilot runs behind it, as `suggest_warmup` returns them."""

    time: float | None
    """The suggested `warmup_time`, or None if the model does not settle."""
    length: float
    """The length of each pilot run, in the model's unit of time."""
    pilots: int
    """The number of pilot runs."""
    content: Series
    """The mean content of all queues, chains, storages and facilities in equal intervals."""

    @property
    def settles(self) -> bool:
        """Whether the model reached a steady state within the pilot runs."""
        return self.time is not None

    def __str__(self) -> str:
        basis = f"{self.pilots} pilot runs of length {self.length:g}"
        if self.time is None:
            return f"The model does not settle in {basis}: it is overloaded, or needs longer runs."
        if not self.time:
            return f"The model needs no warm-up, by MSER-5 on {basis}."
        return f"Suggested: --warmup-time {self.time:.12g}, by MSER-5 on {basis}."

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot the content over time with the warm-up shaded, on `ax` or on a new figure."""
        ax = ax or plots.new_axes()
        ax.stairs(self.content, np.linspace(0, self.length, len(self.content) + 1), baseline=None)
        if self.time:
            ax.axvspan(0, self.time, color="grey", alpha=0.25)
        title = "Does not settle" if self.time is None else f"Warm-up by MSER-5: {self.time:g}"
        ax.set(title=title, xlabel="clock", ylabel=f"content, mean of {self.pilots} runs")
        return ax


def suggest_warmup(
    model: type[AnyModel],
    n: int = 10,
    *,
    length: float | None = None,
    seed: int | None = None,
    parameters: Mapping[str, Value] | None = None,
    start: int | None = None,
    limits: Limits | None = None,
    allow: Iterable[str | PathLike[str]] = (),
) -> WarmupAdvice:
    """Suggest a warm-up time from n pilot runs of this length.

    By default they are 4 times as long as the model's own run, and 16 times if that is too short.
    """
    if n < 1 or (length is not None and not 0 < length < inf):
        raise ParameterError("n must be at least 1, and length a positive number")
    seeds, folders = replication_seeds(seed, n), list(allow)

    def build(own_seed: int) -> AnyModel:
        return quiet_model(model, parameters, seed=own_seed, limits=limits, allow=folders)

    own_length = length or build(seeds[0]).run(start).clock
    if not own_length:
        raise ParameterError("the model's own run takes no time; give the pilot runs' length")
    for span in [length] if length else [own_length * multiple for multiple in _MULTIPLES]:
        content = np.mean([_content(build(each), start, span) for each in seeds], axis=0)
        if (cut := mser5(content)) is not None:
            return WarmupAdvice(float(f"{span * cut / len(content):.3g}"), span, n, content)
    return WarmupAdvice(None, span, n, content)


def mser5(series: Series) -> int | None:
    """How many values to drop. None if the best cut lies in the second half."""
    batches = series.reshape(-1, _BATCH).mean(axis=1)
    errors = np.array([batches[d:].var() / len(batches[d:]) for d in range(len(batches) - _TAIL)])
    rounding = 1e-18 * batches.max() ** 2
    best = int(np.argmax(errors <= errors.min() + rounding))
    return best * _BATCH if best <= len(batches) // 2 else None


def _content(model: AnyModel, start: int | None, length: float) -> Series:
    """The pilot is one long warm-up, so that neither a count nor a timer ends it."""
    intervals, areas = _BATCH * _BATCHES, [0.0]
    has_entities = False

    def sample(look: Callable[[], Results]) -> Generator[simpy.Event]:
        nonlocal has_entities
        for _ in range(intervals):
            yield model.env.timeout(length / intervals)
            results = look()
            rows = [row[key] for kind, key in _CONTENTS.items() for row in results.rows[kind]]
            has_entities |= bool(rows)
            areas.append(sum(rows) * results.clock)

    model.env.process(sample(model.results))
    model.run(start, until=length * 1.0002, warmup_time=length * 1.0001)
    if len(areas) <= intervals:
        raise SimulationError("the pilot run ended early; does the deck CLEAR before its START?")
    if not has_entities:
        raise SimulationError(
            "the model uses no queue, chain, storage or facility to watch, so no warm-up can be"
            " suggested; choose its length yourself"
        )
    return np.diff(areas) * intervals / length
