"""Independent replications of a model."""

from __future__ import annotations

import io
import sys
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from os import PathLike

import numpy as np

from ..core.arithmetic import Value
from ..core.errors import ParameterError
from ..core.limits import Limits
from ..io.files import Folders
from ..io.progress import progress_bar
from ..model.base import AnyModel
from ..model.engine import home_of
from ..model.parameters import keywords_for
from ..randomness.generators import DEFAULT_SEED, checked_seed
from .designs import Designs, scenarios_of
from .intervals import DEFAULT_MAX_N, LEAST_N, next_n, student_t
from .outcome import Experiment, Failure, listed
from .portable import Portable
from .replication import INTERRUPTED, Measure, Measured, Plan, Replication, has_head_start, run_all
from .workers import Workers

__all__ = ["Experiment", "Failure", "replicate"]


def replicate(
    model: type[AnyModel],
    n: int,
    *,
    seed: int | None = None,
    warmup: int = 0,
    warmup_time: float = 0,
    vary: Mapping[str, Iterable[Value]] | None = None,
    designs: Designs | None = None,
    parameters: Mapping[str, Value] | None = None,
    start: int | None = None,
    until: float | None = None,
    report: int | None = None,
    confidence: float = 0.95,
    measure: Measure | None = None,
    visits: bool | Iterable[str | int] = False,
    only: str | Iterable[str] = (),
    precision: float | None = None,
    max_n: int | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    limits: Limits | None = None,
    allow: Iterable[str | PathLike[str]] = (),
) -> Experiment:
    """Run `model` n times for each row of `designs` with each combination of the values in `vary`.

    Each such design gets the same n seeds, which follow from `seed` alone. `start`, `until` and
    the warm-up are those of `Model.run`. The figures are its result, or the `report` with that
    index. Without an `executor`, `jobs` processes do the work: by default one for each core.
    With `jobs=1` it is this process.

    `measure` turns a run's results into figures of your own. `visits` lists the transactions'
    parameters that it needs in `results.visits`. `only` keeps the figures that match a pattern.
    With `precision`, replications are added, up to `max_n`, until each interval's half-width is
    at most that share of its mean: for the figures of `only`, else of `measure`, else for all.

    Runs that fail, or that Ctrl-C cuts short, are listed in the result's `failures`.
    """
    if not (isinstance(model, type) and issubclass(model, AnyModel)):
        raise TypeError(f"replicate takes a model's class, not {model!r}")
    if n < 1 or (jobs is not None and jobs < 1) or not 0 < confidence < 1:
        raise ParameterError("n and jobs must be at least 1, and confidence between 0 and 1")
    if measure is not None and not callable(measure):
        raise TypeError(f"measure takes a function of a run's results, not {measure!r}")
    n, max_n = _bounds(n, precision, max_n)
    patterns = [only] if isinstance(only, str) else list(only)
    fixed = keywords_for(model, parameters or {})
    scenarios = scenarios_of(model, designs, vary or {}, fixed, max_n)
    folders = Folders(home_of(model), allow)
    code, recorded = Portable(model, measure), _visit_parameters(visits)
    plan = Plan(code, fixed, start, until, warmup, warmup_time, report, limits, folders, recorded)
    seeds = replication_seeds(seed, max_n)
    runs: list[Replication] = []
    outcomes: dict[int, Measured | str] = {}
    done, interrupted = 0, False
    with ExitStack() as stack:
        if (executor is None and jobs == 1) or has_head_start(executor):
            # As on a worker, a deck finds no keyboard.
            stack.callback(setattr, sys, "stdin", sys.stdin)
            sys.stdin = io.StringIO()
        elif executor is None:
            executor = stack.enter_context(Workers(jobs))
        if executor is not None and not isinstance(executor, ThreadPoolExecutor):
            code.pack()
        stack.enter_context(progress_bar(lambda: ("replications", len(outcomes), len(runs))))
        while True:
            # Seed by seed, so that an interrupted experiment has as many runs of each scenario.
            runs += [
                Replication(plan, scenario, number, own_seed)
                for number, own_seed in enumerate(seeds[done:n], start=done + 1)
                for scenario in scenarios
            ]
            try:
                # Importing SciPy for the intervals takes as long as the workers take to start.
                run_all(runs, executor, outcomes, partial(student_t, confidence, n))
            except KeyboardInterrupt:
                outcomes = dict.fromkeys(range(len(runs)), INTERRUPTED) | outcomes
                interrupted = True
            experiment = Experiment(runs, outcomes, confidence, interrupted, patterns, precision)
            can_go_on = n < max_n and experiment.has_every_design and not interrupted
            if precision is None or not can_go_on or not experiment.imprecise:
                break
            done, n = n, min(max_n, next_n(n, experiment.imprecise, precision, confidence))
    if failures := experiment.failures:
        message = f"{len(failures)} of {len(runs)} runs have no figures: {failures[0]}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    if experiment.precision_reached is False:
        warnings.warn(missed_precision(experiment), RuntimeWarning, stacklevel=2)
    return experiment


def missed_precision(experiment: Experiment) -> str:
    causes = [f"[{each}]" for each in experiment.imprecise]
    if failed := len(experiment.failures):
        causes.insert(0, f"the intervals leave out {failed} runs without figures")
    aim, n = experiment.precision, experiment.n
    return f"the precision {aim:g} was not reached in {n} replications: {listed(causes)}"


def _bounds(n: int, precision: float | None, max_n: int | None) -> tuple[int, int]:
    """The replications to begin with, and the most."""
    if precision is None:
        if max_n is not None:
            raise ParameterError("a maximum of replications needs a precision to aim for")
        return n, n
    if not 0 < precision < 1:
        raise ParameterError(f"precision is a share of the mean, such as 0.05, not {precision}")
    if max_n is not None and max_n < n:
        raise ParameterError(f"the maximum of {max_n} is below the first {n} replications")
    most = max_n or max(n, DEFAULT_MAX_N)
    return min(max(n, LEAST_N), most), most


def _visit_parameters(visits: bool | Iterable[str | int]) -> tuple[str | int, ...] | None:
    if isinstance(visits, bool):
        return () if visits else None
    return (visits,) if isinstance(visits, str) else tuple(visits)


def replication_seeds(seed: int | None, n: int) -> list[int]:
    """48 bits each, so that a spreadsheet keeps all their digits."""
    sequence = np.random.SeedSequence(DEFAULT_SEED if seed is None else checked_seed(seed))
    return [int(word) >> 16 for word in sequence.generate_state(n, np.uint64)]
