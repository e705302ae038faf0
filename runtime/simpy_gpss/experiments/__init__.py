"""Independent replications of a model."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ..core.arithmetic import Value
from ..core.errors import ParameterError
from ..core.limits import Limits
from ..io.files import Folders
from ..model.parameters import keywords_for
from ..model.surroundings import home_of
from ..randomness.generators import DEFAULT_SEED, checked_seed
from .any_model import AnyModel
from .outcome import Experiment, Failure
from .replication import Plan, Portable, Replication

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from os import PathLike

__all__ = ["Experiment", "Failure", "replicate"]

MOST_RUNS = 1_000_000


def replicate(
    model: type[AnyModel],
    n: int,
    *,
    seed: int | None = None,
    warmup: int = 0,
    warmup_time: float = 0,
    vary: Mapping[str, Iterable[Value]] | None = None,
    parameters: Mapping[str, Value] | None = None,
    start: int | None = None,
    until: float | None = None,
    report: int | None = None,
    confidence: float = 0.95,
    executor: Executor | None = None,
    jobs: int | None = None,
    limits: Limits | None = None,
    allow: Iterable[str | PathLike[str]] = (),
) -> Experiment:
    """Run `model` n times for each combination of the values in `vary`.

    Each combination gets the same n seeds, which follow from `seed` alone. `start`, `until` and
    the warm-up are those of `Model.run`. The figures are its result, or the `report` with that
    index. Without an `executor`, `jobs` processes do the work: by default one for each core.

    Runs that fail, or that Ctrl-C cuts short, are listed in the result's `failures`.
    """
    from .workers import perform

    if not (isinstance(model, type) and issubclass(model, AnyModel)):
        raise TypeError(f"replicate takes a model's class, not {model!r}")
    if n < 1 or (jobs is not None and jobs < 1) or not 0 < confidence < 1:
        raise ParameterError("n and jobs must be at least 1, and confidence between 0 and 1")
    fixed = keywords_for(model, parameters or {})
    scenarios = _scenarios(model, vary or {}, fixed, n)
    folders = Folders(home_of(model), allow)
    plan = Plan(Portable(model), fixed, start, until, warmup, warmup_time, report, limits, folders)
    seeds = replication_seeds(seed, n)
    # Seed by seed, so that an interrupted experiment has as many runs of each scenario.
    replications = [
        Replication(plan, scenario, number, own_seed)
        for number, own_seed in enumerate(seeds, start=1)
        for scenario in scenarios
    ]
    outcomes, interrupted = perform(replications, executor, jobs)
    experiment = Experiment(replications, outcomes, confidence, interrupted)
    if failures := experiment.failures:
        message = f"{len(failures)} of {len(replications)} runs have no figures: {failures[0]}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return experiment


def replication_seeds(seed: int | None, n: int) -> list[int]:
    """48 bits each, so that a spreadsheet keeps all their digits."""
    sequence = np.random.SeedSequence(DEFAULT_SEED if seed is None else checked_seed(seed))
    return [int(word) >> 16 for word in sequence.generate_state(n, np.uint64)]


def _scenarios(
    model: type[AnyModel], vary: Mapping[str, Iterable[Value]], fixed: Mapping[str, Value], n: int
) -> list[dict[str, Value]]:
    grid: dict[str, list[Value]] = {}
    runs = n
    for name, given in vary.items():
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        if not is_list or not (values := list(dict.fromkeys(given))):
            raise ParameterError(f"give a list of values to vary {name} over")
        (keyword,) = {word for value in values for word in keywords_for(model, {name: value})}
        if keyword in grid or keyword in fixed:
            raise ParameterError(f"parameter {name} is given twice")
        grid[keyword] = [v.item() if isinstance(v, np.generic) else v for v in values]
        runs *= len(values)
    if runs > MOST_RUNS:
        raise ParameterError(f"these are {runs:,} runs, and the limit is {MOST_RUNS:,}")
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
