"""The runs of an experiment: one of them, and many on an executor."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from math import isinf, nan
from numbers import Real
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..core.arithmetic import Value
from ..core.errors import SimulationError
from ..core.limits import Limits
from ..io.files import Folders
from ..model.base import AnyModel, engine_of
from ..model.owners_code import failing_line
from ..model.quiet import quiet_model
from ..results import Results
from ..results.figures import Key, measures
from .portable import ModuleWanted, Portable
from .workers import POLL_SECONDS, WorkerLost, Workers

Measure = Callable[[Results], Mapping[str, Any]]
OWN = "measure"
"""The section of the figures that `measure` gives."""
UNFINISHED = INTERRUPTED, CANCELLED = "interrupted", "cancelled by the executor"
_MOST_SUBMITTED = 4096  # enough to keep a large cluster busy


@dataclass(frozen=True)
class Plan:
    """What the runs of an experiment share."""

    code: Portable
    parameters: dict[str, Value]
    start: int | None
    until: float | None
    warmup: int
    warmup_time: float
    report: int | None
    limits: Limits | None
    folders: Folders
    visits: tuple[str | int, ...] | None
    """The parameters to record with each visit, if visits were asked for."""


class Measured(NamedTuple):
    figures: dict[Key, float]
    constants: frozenset[Key]
    """The variables among them that the run has left as they were."""


@dataclass(frozen=True)
class Replication:
    plan: Plan
    scenario: dict[str, Value]
    number: int
    seed: int


class _VisitsWanted(BaseException):
    """No `Exception`, so that a handler in the measure lets it through."""


class _WithoutVisits(Results):
    @property
    def visits(self) -> NoReturn:
        raise _VisitsWanted


def run_all(
    runs: list[Replication],
    executor: Executor | None,
    outcomes: dict[int, Measured | str],
    meanwhile: Callable[[], object],
) -> None:
    """Fill in the missing `outcomes`, by index. Without an executor, this thread does the runs.

    It also does them during a head start. `meanwhile` is called before each wait for the executor.
    """
    waiting = deque(range(len(outcomes), len(runs)))
    running: dict[Future[Any], int] = {}
    finished: SimpleQueue[Future[Any]] = SimpleQueue()

    def settle(index: int, outcome: Measured | str | ModuleWanted) -> None:
        if not isinstance(outcome, ModuleWanted):
            outcomes[index] = outcome
            return
        try:
            runs[index].plan.code.add(str(outcome))
            waiting.appendleft(index)
        except Exception as error:  # noqa: BLE001  the module may raise anything
            outcomes[index] = f"in importing {outcome}: {_cause(error)}"

    try:
        while waiting or running:
            if not waiting or len(running) >= _MOST_SUBMITTED:
                if has_head_start(executor) and (future := next(iter(running))).cancel():
                    index = running.pop(future)
                    settle(index, run_replication(runs[index]))
                    continue
                meanwhile()
                with suppress(Empty):
                    if (future := finished.get(timeout=POLL_SECONDS)) in running:
                        settle(running.pop(future), _outcome(future))
                continue
            index = waiting.popleft()
            if executor is None:
                settle(index, run_replication(runs[index]))
                continue
            try:
                running[future := executor.submit(run_replication, runs[index])] = index
                future.add_done_callback(finished.put)
            except RuntimeError as error:  # the executor is broken or shut down
                outcomes[index] = _cause(error)
    finally:
        for future, index in running.items():
            if not future.done():
                future.cancel()
            elif not isinstance(outcome := _outcome(future), ModuleWanted):
                outcomes[index] = outcome


def has_head_start(executor: Executor | None) -> bool:
    return isinstance(executor, Workers) and executor.is_holding_back


def _outcome(future: Future[Measured | str | ModuleWanted]) -> Measured | str | ModuleWanted:
    if future.cancelled():
        return CANCELLED
    return _cause(error) if (error := future.exception()) is not None else future.result()


def _cause(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    is_worded = isinstance(error, WorkerLost | SimulationError)
    return str(error) if is_worded else f"{type(error).__name__}: {error}"


def run_replication(replication: Replication) -> Measured | str | ModuleWanted:
    """The figures, or why there are none: an exception might not survive the way back."""
    try:
        with replication.plan.code.importable():
            return _measure(replication)
    except ModuleWanted as wanted:
        return wanted
    except (Exception, SystemExit) as error:  # noqa: BLE001  the model's owner may raise anything
        place = failing_line(error.__cause__ or error, replication.plan.code.model)
        is_told = isinstance(error, SimulationError) and (error.python_line or not error.__cause__)
        return _cause(error) + (
            f" at {Path(place[0]).name}:{place[1]}" if place and not is_told else ""
        )


def _measure(replication: Replication) -> Measured | str:
    code = replication.plan.code
    with_visits = code.reads_visits or replication.plan.visits is not None
    results, measured = _simulate(replication, with_visits)
    if code.measure is None:
        return measured
    if results.visit_record is None and not with_visits:
        results = _WithoutVisits(**vars(results))
    try:
        own = _own_figures(code.measure(results))
    except _VisitsWanted:
        code.reads_visits = True
        return _measure(replication)  # the same seed gives the same run
    except Exception as error:  # noqa: BLE001  the fault is the measure's, not the model's
        return f"in measure: {_cause(error)}"
    return Measured(measured.figures | own, measured.constants)


def _own_figures(given: Mapping[str, Any]) -> dict[Key, float]:
    if not hasattr(given, "items") or not len(given):
        raise TypeError(f"it must return names with numbers, as in {{'p90': 1.5}}, not {given!r}")
    figures = {}
    for name, value in given.items():
        number = nan if value is None else value
        if not isinstance(number, Real | np.bool_) or isinf(number):
            raise TypeError(f"{name} must be a finite number, not {value!r}")
        figures[Key(OWN, str(name), "value")] = float(number)
    return figures


def _simulate(replication: Replication, with_visits: bool) -> tuple[Results, Measured]:
    plan = replication.plan
    model = quiet_model(
        plan.code.model,
        plan.parameters | replication.scenario,
        seed=replication.seed,
        limits=plan.limits,
        folders=plan.folders,
    )
    if plan.report is None:
        model.on_report = lambda results: None
    if with_visits:
        engine_of(model).visits.start(parameters=plan.visits or ())
    before = _variables(model)
    results = model.run(plan.start, plan.until, warmup=plan.warmup, warmup_time=plan.warmup_time)
    if plan.report is not None:
        results = model.reports[plan.report]
        return results, Measured(measures(results), frozenset())
    after = _variables(model)
    constants = frozenset(key for key, value in after.items() if before.get(key) == value)
    return results, Measured(measures(results) | after, constants)


def _variables(model: AnyModel) -> dict[Key, float]:
    """User variables, ampervariables and the owner's own counters are plain attributes."""
    return {
        Key("variables", name.rstrip("_").upper(), "value"): float(value)
        for name, value in vars(model).items()
        if isinstance(value, Real) and not name.startswith("_")
    }
