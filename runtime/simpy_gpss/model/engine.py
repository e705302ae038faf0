"""What moves a model and holds its state. The kernel and SimPy's processes each complete it."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any

import simpy

from ..core import Row
from ..core.arithmetic import as_time, whole
from ..core.errors import SimulationError
from ..core.limits import Limits
from ..core.registry import Names
from ..core.visit_log import VisitLog
from ..entities.base import Occupied
from ..entities.context import Context
from ..io.data_streams import DataStreams
from ..io.files import Folders
from ..procedures.control import Console
from ..randomness.streams import NamedGenerators, Streams
from ..results import Recording, Results
from ..results.visits import Visits
from .entities import Entities
from .recorded import RecordedArrivals


def home_of(model_class: Any) -> Path | None:
    """The folder of a model's data files."""
    script = getattr(sys.modules.get(model_class.__module__), "__file__", None)
    return model_class.folder or (Path(script).resolve().parent if script else None)


@dataclass(eq=False)
class Origin:
    """A GENERATE, or a process that a plain model's `setup` starts, as a warm-up watches it."""

    name: str
    is_limited: bool = False
    has_ended: bool = False
    """Whether no further arrival is to come."""
    arrivals: int = 0
    watcher: Callable[[float, float, float], None] | None = None
    """Hears of each termination: its count, the arrival, and the end of the last delay."""


class Engine(ABC):
    """The parts of a model's state that do not depend on how its transactions move."""

    env: simpy.Environment
    context: Context
    entities: Entities
    visits: Visits
    since: Callable[[float], float]
    """The time that has passed since a reading of the clock."""

    def __init__(self, model: Any, seed: int | None, limits: Limits, decks: list[str]) -> None:
        self.model, self.dialect, self.limits = model, model.dialect, limits
        self.streams = Streams(model.dialect, seed, limits)
        self.generators = NamedGenerators(seed)
        self.allowed: list[str | PathLike[str]] = []
        """Further folders that the data streams may reach."""
        self.files = DataStreams(
            lambda: Folders(home_of(type(model)), self.allowed),
            {PureWindowsPath(file).name.lower() for file in decks},
        )
        self.console = Console(self.files, self.journal)
        self.externals: dict[str, Callable[..., Any]] = {}
        """By name, what stands in for a DLL's functions and for HELP routines."""
        self.wipes = 0
        """How many RESETs and CLEARs there have been."""
        self.has_started = False
        self.has_run_out = False
        """Whether the latest START has ended because the recorded arrivals had all left."""
        self._callers_error: Exception | None = None

    def journal(self, line: str) -> None:
        self.model.journal(line)

    @property
    @abstractmethod
    def now(self) -> float: ...

    @property
    def names(self) -> Names:
        return self.context.names

    @property
    def reset_at(self) -> float:
        """The clock at the last RESET."""
        return self.context.reset_at

    @property
    @abstractmethod
    def count(self) -> float:
        """The termination count."""

    @property
    def pause(self) -> str:
        """Where the run stands, if STEP or STOP has paused it."""
        return ""

    @abstractmethod
    def share(self, equipment: Any, resource: simpy.Resource) -> None:
        """Put a resource of the caller's behind a facility or storage."""

    # Running

    def start(self, count: float, floor: float = 0) -> simpy.Event:
        """Let the model move. The event fires when the count has fallen to `floor`."""
        if count < 1:
            raise SimulationError(
                f"the termination count must be positive, not {count}; give START a count from 1"
            )
        if self.has_started and self.since(0) == 0 and self.dialect.resets_at_time_zero:
            self.reset()
        self.has_started, self.has_run_out = True, False
        return self.open(count if count == inf else whole(count), floor)

    @abstractmethod
    def open(self, count: float, floor: float) -> simpy.Event: ...

    def advance(self, count: float, floor: float, horizon: float) -> bool:
        """Step the environment until the count falls to `floor`. True if `horizon` came first."""
        if self.env.active_process is not None:
            raise RuntimeError("inside a process, use `yield model.start(n)` to run a model")
        return self._step_until(count, floor, horizon)

    @abstractmethod
    def _step_until(self, count: float, floor: float, horizon: float) -> bool: ...

    @abstractmethod
    def all_sources(self) -> Sequence[Any]:
        """The GENERATEs, each with `enabled`, `recorded` and `play`."""

    def ends_with_recorded(self, transactions: Iterable[Any]) -> bool:
        """Whether a run in which nothing is left to happen ends normally.

        It does so once: a further START with no further arrival would measure nothing.
        """
        fed = [source.recorded for source in self.all_sources() if source.recorded is not None]
        live = {number for each in transactions for number in (each.number, each.assembly_set)}
        have_left = all(recorded.numbers.isdisjoint(live) for recorded in fed)
        if have_left and not all(recorded.has_ended_run for recorded in fed):
            self.has_run_out = True
            for recorded in fed:
                recorded.has_ended_run = True
        return self.has_run_out

    @abstractmethod
    def prime(self) -> None:
        """Draw the first arrival of each source that has none yet."""

    @abstractmethod
    def reset(self) -> None: ...

    @abstractmethod
    def clear(self, spared: tuple[Any, ...], keep_values: bool) -> None: ...

    @abstractmethod
    def check_progress(self, steps: int) -> None:
        """Count steps against the limit for one instant."""

    @abstractmethod
    def snapshot(self) -> Results:
        """The figures as they stand. Taking them does not disturb the run."""

    def results_with(
        self,
        rows: dict[str, list[Row]],
        history: Recording | None = None,
        with_unused: bool = False,
    ) -> Results:
        """The entities' figures, and the further sections in `rows`."""
        return Results(
            type(self.model).__name__,
            self.dialect,
            as_time(self.reset_at),
            as_time(self.now),
            self.entities.rows(with_unused) | {"streams": self.streams.rows()} | rows,
            history,
            visit_record=self.visits.record(),
        )

    # For the recording of visits

    def has_moved(self) -> bool:
        occupied = (each for each in self.entities.all() if isinstance(each, Occupied))
        return self.now > 0 or any(e.occupancy.entries or e.count_waiting() for e in occupied)

    def report_to(self, log: VisitLog) -> None:
        self.context.visits = log

    # For a warm-up

    def take_after(self, other: Engine) -> None:
        """Get what the owner of another model of this class has set since it was made."""
        self.files.folders, self.externals = other.files.folders, other.externals
        self.console.listen_for(other.console)
        for mine, source in zip(self.all_sources(), other.all_sources(), strict=False):
            mine.enabled = source.enabled
            if source.recorded is not None:
                mine.play(RecordedArrivals(source.recorded.rows))
        for kind in ("savevalues", "switches"):
            for cell in other.entities.sections[kind].all:
                own = self.entities.sections[kind].handle(cell.name or cell.number)
                if (value := cell.row()["value"]) != own.row()["value"]:
                    own.value = value

    @abstractmethod
    def origins(self) -> Sequence[Origin]:
        """One for each source, in the order of their definitions."""

    @abstractmethod
    def sleepers(self, origin: Origin) -> list[tuple[Any, float]]:
        """Those of its transactions that are in a delay, its next arrival too, and their times."""

    @abstractmethod
    def hold(self, sleeper: Any) -> None: ...

    @abstractmethod
    def wake(self, sleeper: Any, time: float) -> None:
        """Put one that is held back into its delay, up to this clock time."""

    # Whose code runs

    @contextmanager
    def acting(self, is_acting: bool) -> Iterator[None]:
        """Around the model's own code, for which an entity that is read counts as used."""
        before = self.context.set_acting(is_acting)
        try:
            yield
        finally:
            self.context.set_acting(before)

    @abstractmethod
    def explain(self, error: Exception) -> SimulationError | None:
        """The error with its place in the model; None if it is not the model's."""

    @contextmanager
    def own_code(self) -> Iterator[None]:
        """Around `setup` and the commands, whose errors get their place."""
        try:
            with self.acting(True):
                yield
        except Exception as error:
            is_known = error is self._callers_error or isinstance(error, SimulationError)
            if is_known or (explained := self.explain(error)) is None:
                raise
            raise explained from error

    @contextmanager
    def callers_code(self) -> Iterator[None]:
        """Around code that may look without changing anything, and whose errors are its own."""
        try:
            with self.acting(False):
                yield
        except Exception as error:
            self._callers_error = error
            raise
