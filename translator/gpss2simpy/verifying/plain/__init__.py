"""The check of a deck's plain model against its exact one, before the plain one is given out.

The plain model keeps GPSS's order by construction. This is the safety net under that.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil, inf

from simpy_gpss import AnyModel, ParameterError, SimulationError
from simpy_gpss.core.errors import UnsetParameter
from simpy_gpss.model.recorded import ANY_NUMBERED, PRIORITY

from ...checking.ending import has_own_run, with_start
from ...checking.program import Program
from ...emission.plain.module import emit, with_verdict
from ...emission.source_map import counterparts
from ...models.loading import execute_plain
from ...models.subjects import DeckSubject
from ...pipeline import Checked
from ...problems import DeckError, Line, Problem
from ...python.identifiers import base_name
from .figures import differences, printed_differences
from .runs import STEP, Run, Scenario, Spent, counting_steps, probe, replay

ADVICE = "no plain model is written; without --plain you get the exact one"
OWN_BUDGET, OTHER_BUDGET = 100_000, 10_000
_STEPS_PER_ENTRY = 20  # a waiting TEST is a step at each new try
_SHORTER_TRIES = 3
_MOST_SHOWN = 6
_NUMBERED = 12
_MANY, _FEW = 20, 3
"""The largest values to feed. A deck that numbers entities with them may take only few."""


class NotProved(DeckError):
    """Raised when a deck's plain model fails its check against the deck's exact model."""


@dataclass(frozen=True)
class Passed:
    runs: int
    has_cut_capacities: bool
    is_whole: bool
    """Whether the deck's own run was followed to its end."""
    unreached: list[int]
    """The lines of the blocks that no run has entered."""
    needs_feeding: bool = False
    """Whether the deck runs only with recorded arrivals."""

    def __str__(self) -> str:
        own = "as the deck runs" if self.is_whole else "the first part of each START"
        own = "with made-up recorded arrivals" if self.needs_feeding else own
        others = ", with other seeds" + " and with capacities cut" * self.has_cut_capacities
        text = f"identical to the exact model in a check of {self.runs} runs: {own}{others}."
        lines = f"line{'s' * (len(self.unreached) > 1)} {_ranges(self.unreached)}"
        return text + f" No run reached the blocks of {lines}." * bool(self.unreached)


@dataclass(frozen=True)
class PlainFile:
    source: str
    verdict: Passed
    counterparts: Callable[[], dict[Line, set[int]]]
    """For each deck line, its line numbers in the source."""


def checked_plain(checked: Checked, start: int | None = None) -> PlainFile:
    """The deck as plain SimPy. `start` supplies or replaces the last START's count.

    Raises DeckError for a statement with no plain form, and NotProved if the figures differ.
    """
    if checked.options.entries:
        raise ParameterError(
            "--entry is for the exact output; "
            "a plain model has no `inject`, so drop --entry or --plain"
        )
    checked = replace(checked, program=with_start(checked.program, start))
    written = emit(checked.program)
    verdict = verify(checked, written.source)
    final = with_verdict(checked.program, written, str(verdict))
    return PlainFile(final.source, verdict, lambda: counterparts(checked.program, *final))


def verify(checked: Checked, source: str) -> Passed:
    """Hold a plain model's text against a deck. Raises NotProved."""
    pair = _Pair(checked, source)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # they are for the user's own run
        scenarios = [*_scenarios(checked.program, pair.plain)]
        if columns := _recorded_columns(pair.plain):
            scenarios = pair.with_recorded(scenarios, columns)
        runs = [(each, pair.compare(each)) for each in scenarios]
    entered = {
        row["number"]
        for _, run in runs
        for results in run.reports
        for row in results.rows["blocks"]
        if row["entries"]
    }
    lines = {
        block.source.line.number for block in checked.program.blocks if block.number not in entered
    }
    held = [scenario for scenario, run in runs if run.reports]
    is_whole = runs[0][1].first_cut is None and runs[0][1].error is None
    is_cut, is_fed = any(each.parameters for each in held), bool(scenarios[0].fed)
    return Passed(len(held), is_cut, is_whole, sorted(lines), is_fed)


def _recorded_columns(model: type[AnyModel]) -> dict[str, list[str]]:
    named = {}
    for label, columns in model.arrival_parameters.items():
        names = [each.name for each in columns]
        if ANY_NUMBERED in names:
            keys = {each.key for each in columns}
            names += (f"P{n}" for n in range(1, _NUMBERED + 1) if n not in keys)
        named[label] = [*dict.fromkeys(n for n in names if n not in (PRIORITY, ANY_NUMBERED))]
    return {label: names for label, names in named.items() if names}


def _scenarios(program: Program, model: type[AnyModel]) -> Iterator[Scenario]:
    yield Scenario(None, {}, OWN_BUDGET)
    yield from (Scenario(seed, {}, OTHER_BUDGET) for seed in (1, 2))
    names = (key if isinstance(key, str) else f"s{key}" for key in program.definitions["storage"])
    defaults = model.parameters()
    spellings = ([f"{base_name(name)}{end}" for end in ("_capacity", "")] for name in names)
    words = (next((word for word in each if word in defaults), "") for each in spellings)
    capacities = {
        w: defaults[w] for w in words if isinstance(defaults.get(w), int) and defaults[w] > 1
    }
    for seed, share in ((3, 2), (4, 4), (5, inf)) if capacities else ():
        yield Scenario(seed, {w: ceil(n / share) or 1 for w, n in capacities.items()}, OTHER_BUDGET)


class _Pair:
    def __init__(self, checked: Checked, source: str) -> None:
        self._subject, self._has_start = DeckSubject(checked), has_own_run(checked.program)
        self._whole = Line(checked.program.deck.file, 0)
        self._steps_left = 0.0
        self.plain = execute_plain(source, counting_steps(source), {STEP: self._count_step})
        self._subject.place(self.plain)

    def _count_step(self) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise Spent

    def with_recorded(
        self, scenarios: list[Scenario], columns: dict[str, list[str]]
    ) -> list[Scenario]:
        """Add a scenario with recorded arrivals, or feed all if the deck stops without them."""

        def error(scenario: Scenario) -> SimulationError | None:
            short = scenario._replace(budget=OTHER_BUDGET)
            return probe(self._subject.model, short, self._has_start).error

        fed = scenarios[0]._replace(fed=_FEW, columns=columns)
        stop = error(scenarios[0])
        if not (stop and isinstance(stop.__cause__, UnsetParameter)):
            return [*scenarios, fed._replace(seed=6, budget=OTHER_BUDGET)]
        most = next((n for n in (_MANY, _FEW) if not error(fed._replace(fed=n))), 1)
        return [each._replace(fed=most, columns=columns) for each in scenarios]

    def compare(self, scenario: Scenario) -> Run:
        """Run both models and return the exact run. Both go less far if the plain one is slow."""
        exact_class, has_start = self._subject.model, self._has_start
        for attempt in range(_SHORTER_TRIES + 1):
            shorter = scenario._replace(budget=scenario.budget // 4**attempt)
            probed = probe(exact_class, shorter, has_start)
            exact = replay(exact_class, shorter, has_start, probed.horizons)
            self._require_sound(scenario, probed, exact)
            entries = sum(row["entries"] for each in exact.reports for row in each.rows["blocks"])
            self._steps_left = _STEPS_PER_ENTRY * (entries + scenario.budget)
            try:
                plain = replay(self.plain, shorter, has_start, exact.horizons[: len(exact.reports)])
            except Spent:
                continue
            self._require_alike(scenario, exact, plain)
            return exact
        raise self._refusal(scenario, "does not end where the exact one does", [])

    def _require_sound(self, scenario: Scenario, probed: Run, exact: Run) -> None:
        """With another seed or capacity, or after a START that was cut, a deck may rightly stop."""
        error = exact.error or probed.error
        if (
            scenario.seed is None
            and error is not None
            and exact.first_cut in (None, len(probed.horizons) - 1)
        ):
            line = self._subject.line_of(error) or self._whole
            message = f"the exact model stops, so nothing can be checked: {_first_line(error)}"
            raise NotProved([Problem(line, message), Problem(self._whole, ADVICE)]) from error

    def _require_alike(self, scenario: Scenario, exact: Run, plain: Run) -> None:
        pairs = enumerate(zip(exact.reports, plain.reports, strict=False), start=1)
        for number, (ours, theirs) in pairs:
            if found := list(differences(ours, theirs)):
                raise self._refusal(
                    scenario, f"differs from the exact one in report {number}", found
                )
        if plain.error is not None and len(plain.reports) < len(exact.reports):
            cause = f"stops where the exact one does not: {_first_line(plain.error)}"
            raise self._refusal(scenario, cause, []) from plain.error
        if exact.error is None and (
            found := list(printed_differences(exact.printed, plain.printed))
        ):
            raise self._refusal(scenario, "differs from the exact one", found)

    def _refusal(self, scenario: Scenario, cause: str, found: list[str]) -> NotProved:
        settings = [f"--seed {scenario.seed}"] * (scenario.seed is not None)
        settings += (f"--set {name}={value}" for name, value in scenario.parameters.items())
        settings += ["recorded arrivals"] * bool(scenario.fed)
        head = f"with {' '.join(settings)} " * bool(settings) + f"the plain model {cause}"
        more = [f"and {len(found) - _MOST_SHOWN} more figures"] * (len(found) > _MOST_SHOWN)
        lines = (head, *found[:_MOST_SHOWN], *more, ADVICE)
        return NotProved([Problem(self._whole, line) for line in lines])


def _first_line(error: SimulationError) -> str:
    return str(error).partition("\n")[0]


def _ranges(numbers: list[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}" + f" to {run[-1]}" * (len(run) > 1) for run in runs)
