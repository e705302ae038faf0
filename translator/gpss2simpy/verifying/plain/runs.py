"""One run of either model. Its budget counts steps, never seconds, so each proof ends alike."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from math import inf

from simpy_gpss import Model, SimulationError
from simpy_gpss.exact.trace import TraceRecord
from simpy_gpss.model.base import AnyModel
from simpy_gpss.model.quiet import quiet_model

from ...models.loading import execute_plain
from ...models.subjects import DeckSubject
from ...pipeline import Checked
from ...problems import Line, Problem
from .figures import Figures, figures_of

_SPARE_STREAM = 999_983
_STEPS_PER_ENTRY, _SPARE_STEPS = 20, 100_000  # a waiting TEST is a step at each new try
_STEP = "__count_step__"


class RunFailed(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


class _Spent(BaseException):
    """A budget has run out. It is no error of the model, which must not explain it as one."""


class EntryLog:
    """What the block entries of an exact run show."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.entries = self.arrivals = 0
        self.clock: float = 0
        """The highest that it has reached."""
        self._delayed: dict[int, TraceRecord] = {}
        self._delays: dict[int, tuple[int, float]] = {}

    def note(self, record: TraceRecord) -> None:
        self.entries += 1
        self.clock = max(self.clock, record.clock)
        began = self._delayed.pop(record.transaction, None)
        if record.verb == "GENERATE":
            self.arrivals += 1
        elif began is not None and record.clock >= began.clock:
            count, total = self._delays.get(began.block, (0, 0))
            self._delays[began.block] = count + 1, total + record.clock - began.clock
        if record.verb == "ADVANCE":
            self._delayed[record.transaction] = record
        if self.is_spent:
            raise _Spent

    @property
    def is_spent(self) -> bool:
        return self.entries > self._budget

    def mean_delays(self) -> list[float]:
        """For each ADVANCE that takes time."""
        return [total / count for count, total in self._delays.values() if total > 0]


@dataclass(frozen=True)
class Outcome:
    figures: Figures
    cost: int


@dataclass(frozen=True)
class ExactOutcome(Outcome):
    tally: EntryLog


def _perform(
    model_class: type[AnyModel],
    seed: int | None,
    start: int | None,
    until: float | None,
    log: EntryLog | None = None,
) -> Figures:
    journal: list[str] = []
    model = quiet_model(model_class, seed=seed, journal=journal.append)
    if log and isinstance(model, Model):
        model.trace.start(log.note)
    last = model.run(start, until)
    return figures_of(model.reports, last, journal)


def _with_seed(seed: int | None) -> str:
    return "" if seed is None else f" with seed {seed}"


class ExactRunner:
    def __init__(self, checked: Checked, start: int | None) -> None:
        self._subject, self._start = DeckSubject(checked), start
        self._paired = model = self._subject.model
        if model.dialect.ties_stream:
            # Shuffling ties on one of the deck's streams would put the pair's draws out of step.
            dialect = model.dialect.with_streams(ties=_SPARE_STREAM)
            self._paired = type(model.__name__, (model,), {"dialect": dialect})

    def run(self, until: float | None, budget: int, seed: int | None = None) -> ExactOutcome:
        """It is given up, without figures, after `budget` block entries. Raises RunFailed."""
        tally = EntryLog(budget)
        try:
            model = self._subject.model if seed is None else self._paired
            return ExactOutcome(
                _perform(model, seed, self._start, until, tally), tally.entries, tally
            )
        except _Spent:
            return ExactOutcome({}, tally.entries, tally)
        except SimulationError as error:
            line = self._subject.line_of(error) or Line(self._subject.file, 0)
            message = f"the exact model stops{_with_seed(seed)}, so nothing is proved: {error}"
            raise RunFailed(Problem(line, message.partition("\n")[0])) from error

    def too_long(self) -> RunFailed:
        message = "the figures differ, and with other seeds the runs are too long to replicate"
        return RunFailed(Problem(Line(self._subject.file, 0), message))


class PlainRunner:
    def __init__(self, source: str, deck: str) -> None:
        self._line = Line(deck, 0)
        self._steps, self._budget = 0, inf
        self._model = execute_plain(source, _counting(source), {_STEP: self._count_step})

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > self._budget:
            raise _Spent

    def run(self, until: float | None, exact_cost: int, seed: int | None = None) -> Outcome:
        """Raises RunFailed, also if it takes far longer than the exact run."""
        self._steps, self._budget = 0, _STEPS_PER_ENTRY * exact_cost + _SPARE_STEPS
        try:
            return Outcome(_perform(self._model, seed, None, until), self._steps)
        except (Exception, _Spent) as error:
            cause = str(error) if isinstance(error, SimulationError) else repr(error)
            if self._steps > self._budget:
                cause = f"it has not ended after {self._budget:,} steps"
            message = f"the plain model stops{_with_seed(seed)} where the exact one does not: "
            raise RunFailed(Problem(self._line, message + cause.partition("\n")[0])) from error


def _counting(source: str) -> ast.Module:
    """With a count in each method and `while`, since a loop may spin without any SimPy event."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While | ast.FunctionDef):
            call = ast.Call(ast.Name(_STEP, ast.Load()), [], [])
            node.body.insert(0, ast.copy_location(ast.Expr(call), node))
    return ast.fix_missing_locations(tree)
