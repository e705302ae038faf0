"""One run of an experiment, in a form that can travel to a worker."""

from __future__ import annotations

import io
import marshal
import pickle
import sys
import sysconfig
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import isinf, nan
from numbers import Real
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..core.arithmetic import Value
from ..core.errors import SimulationError
from ..core.limits import Limits
from ..exact.model import Model
from ..io.files import Folders
from ..model.base import AnyModel, engine_of
from ..model.owners_code import failing_line
from ..results import Results
from ..results.figures import Key, measures

Measure = Callable[[Results], Mapping[str, Any]]
OWN = "measure"
"""The section of the figures that `measure` gives."""


class Portable:
    """A model class and a measure, pickled with their code, so that a worker needs no files."""

    def __init__(
        self, model: type[AnyModel], measure: Measure | None = None, pickled: bytes = b""
    ) -> None:
        self.model = model
        self.measure = measure
        self.reads_visits = False
        """Learned by each worker from its first run."""
        self._pickled = pickled

    def _pickle(self) -> bytes:
        import cloudpickle

        bases = [
            base for base in self.model.__mro__ if not base.__module__.startswith("simpy_gpss.")
        ]
        parts = [*bases, getattr(self.measure, "func", self.measure)]  # that of a `partial`
        homes = {_home(part) for part in parts if _is_the_owners(part)}
        known = cloudpickle.list_registry_pickle_by_value()
        modules = [module for module in homes if module and module.__name__ not in known]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return _dumps((self.model, self.measure))
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)

    def __reduce__(self) -> tuple[Any, ...]:
        self._pickled = self._pickled or self._pickle()
        return _unpack, (self._pickled,)


def _dumps(code: object) -> bytes:
    """Unlike cloudpickle's own, it keeps the file names that errors point to."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            if isinstance(value, CodeType):
                return marshal.loads, (marshal.dumps(value),)
            return super().reducer_override(value)

    Pickler(pickled := io.BytesIO()).dump(code)
    return pickled.getvalue()


def _home(part: object) -> ModuleType | None:
    return sys.modules.get(getattr(part, "__module__", ""))


def _is_the_owners(part: object) -> bool:
    """A base from a library, such as `typing.Generic`, is on the worker already."""
    file = getattr(_home(part), "__file__", None)
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    is_installed = file is None or any(map(Path(file).is_relative_to, libraries))
    return (isinstance(part, type) and issubclass(part, AnyModel)) or not is_installed


@lru_cache(maxsize=4)
def _unpack(pickled: bytes) -> Portable:
    model, measure = pickle.loads(pickled)
    return Portable(model, measure, pickled)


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


class _MeasureFailed(Exception):
    """The fault is in the user's `measure`, not in the model."""


class _VisitsWanted(BaseException):
    """No `Exception`, so that a handler in the measure lets it through."""


class _WithoutVisits(Results):
    @property
    def visits(self) -> NoReturn:
        raise _VisitsWanted


def run_replication(replication: Replication) -> Measured | str:
    """The figures, or why there are none: an exception might not survive the way back."""
    try:
        return _measure(replication)
    except _MeasureFailed as error:
        return f"in measure: {error}"
    except SimulationError as error:
        return str(error) + _python_place(
            None if error.python_line else error.__cause__, replication
        )
    except (Exception, SystemExit) as error:  # noqa: BLE001  the model's owner may raise anything
        return f"{type(error).__name__}: {error}" + _python_place(
            error.__cause__ or error, replication
        )


def _python_place(error: BaseException | None, replication: Replication) -> str:
    place = failing_line(error, replication.plan.code.model) if error else None
    return f" at {Path(place[0]).name}:{place[1]}" if place else ""


def _measure(replication: Replication) -> Measured:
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
    except Exception as error:
        raise _MeasureFailed(f"{type(error).__name__}: {error}") from error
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
    parameters = plan.parameters | replication.scenario
    model = plan.code.model(seed=replication.seed, limits=plan.limits, **parameters)
    model.rehearse()
    if isinstance(model, Model):
        model.files.folders = lambda: plan.folders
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
