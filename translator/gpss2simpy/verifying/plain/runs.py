"""Runs of the check. Their budgets count steps, never seconds, so a deck always gets the same file."""

from __future__ import annotations

import ast
import io
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate
from math import inf
from random import Random
from types import MappingProxyType
from typing import Any, NamedTuple

from simpy_gpss import AnyModel, Limits, Results, SimulationError, Value
from simpy_gpss.core.errors import Halt
from simpy_gpss.model.base import engine_of
from simpy_gpss.model.quiet import quiet_model

STEP = "__count_step__"
_FIRST_SLICE = 45 / 2**15  # no round time, and yet a large clock takes it without rounding
_GROWTH, _NEVER = 1.5, 1e13
_MOST_STARTS, _LEAST_SHARE = 100, 100
_LIMITS = Limits(steps=1_000_000, transactions=200_000)
_FED_ROWS, _GAPS = 300, (0, 1, 2, 5, 20, 100)
_TYPED = "3\n" * 200


class Scenario(NamedTuple):
    seed: int | None
    parameters: Mapping[str, Value]
    budget: int
    """Block entries for its first START; each later one gets fewer."""
    fed: int = 0
    """If not 0, the `columns` are fed with values from 1 to this."""
    columns: Mapping[str, list[str]] = MappingProxyType({})
    """By GENERATE, the parameters that recorded arrivals can bring."""


@dataclass
class Run:
    """What a model has shown, up to its end or its error."""

    reports: list[Results] = field(default_factory=list)
    """The results: one for each START, one for each REPORT, and the last state."""
    printed: list[str] = field(default_factory=list)
    horizons: list[float] = field(default_factory=list)
    """For each START, a clock time that it has not passed."""
    first_cut: int | None = None
    """The first START that was cut short."""
    error: SimulationError | None = None


class Spent(BaseException):
    """A budget has run out. It is no error of the model, which must not explain it as one."""


def _perform(
    model_class: type[AnyModel],
    scenario: Scenario,
    has_start: bool,
    simulate: Callable[[Any, float, Run], None],
) -> Run:
    """The deck's commands, with `simulate` for each START."""
    run = Run()

    class Checked(model_class):  # type: ignore[misc, valid-type]
        def simulate(self, count: float, **_: object) -> Results:
            if len(run.horizons) >= _MOST_STARTS:
                raise Halt
            simulate(self, count, run)
            self.report()
            return run.reports[-1]

        def resume(self) -> None:
            if (count := engine_of(self).count) > 0:
                self.simulate(count)

        def commands(self) -> None:
            super().commands()
            if not has_start:
                self.simulate(inf)

    try:
        with _typing():
            model = quiet_model(
                Checked,
                scenario.parameters,
                seed=scenario.seed,
                limits=_LIMITS,
                journal=run.printed.append,
            )
            if scenario.fed:
                _feed(model, scenario)
            model.on_report = run.reports.append
            run.reports.append(AnyModel.run(model))
            run.printed += engine_of(model).files.written()
    except SimulationError as error:
        run.error = error
    return run


def _feed(model: Any, scenario: Scenario) -> None:
    """Made-up arrivals, some at one time, with small values that can also number an entity."""
    for label, names in scenario.columns.items():
        random = Random(label)
        gaps = (random.choice(_GAPS) for _ in range(_FED_ROWS))
        values = {
            f"P${name}" if name in ("TIME", "PRIORITY") else name: [
                random.randint(1, scenario.fed) for _ in range(_FED_ROWS)
            ]
            for name in names
        }
        model.sources[label].feed({"time": [*accumulate(gaps)], **values})


@contextmanager
def _typing() -> Iterator[None]:
    """A deck that reads the keyboard gets a small number each time."""
    keyboard, sys.stdin = sys.stdin, io.StringIO(_TYPED)
    try:
        yield
    finally:
        sys.stdin = keyboard


def probe(exact: type[AnyModel], scenario: Scenario, has_start: bool) -> Run:
    """Find how far each START may go within the budget, by running the exact model in slices."""

    def simulate(model: Any, count: float, run: Run) -> None:
        engine: Any = engine_of(model)

        def entries() -> int:
            return sum(block.entries for block in engine.counts.blocks)

        budget = scenario.budget / min(len(run.horizons) + 1, _LEAST_SHARE**0.5) ** 2
        began, limit, length, done = engine.now, entries() + budget, _FIRST_SLICE, -1
        run.horizons.append(began + length)
        while engine.advance(count, 0, began + length):
            if entries() > done:
                run.horizons[-1], done = began + length, entries()
            if done > limit or length > _NEVER:
                return
            count, length = engine.count, length * _GROWTH
        run.horizons[-1] = began + length * _GROWTH

    return _perform(exact, scenario, has_start, simulate)


def replay(
    model_class: type[AnyModel], scenario: Scenario, has_start: bool, horizons: list[float]
) -> Run:
    """Run each START in one piece, to its end or to its horizon."""

    def simulate(model: Any, count: float, run: Run) -> None:
        if (index := len(run.horizons)) == len(horizons):
            raise Halt
        run.horizons.append(horizon := max(horizons[index], engine_of(model).now))
        if engine_of(model).advance(count, 0, horizon) and run.first_cut is None:
            run.first_cut = index

    return _perform(model_class, scenario, has_start, simulate)


def counting_steps(source: str) -> ast.Module:
    """The source with a call of STEP in each function and `while`, since those may spin."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        call = ast.Call(ast.Name(STEP, ast.Load()), [], [])
        if isinstance(node, ast.While | ast.FunctionDef):
            node.body.insert(0, ast.copy_location(ast.Expr(call), node))
        elif isinstance(node, ast.Lambda):
            node.body = ast.BoolOp(ast.Or(), [call, node.body])
    return ast.fix_missing_locations(tree)
