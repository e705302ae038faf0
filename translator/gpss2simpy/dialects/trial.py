"""A short run in whole numbers, to see how much truncation moves each value."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from warnings import catch_warnings

from simpy_gpss import Limits, Model, Results, SimulationError
from simpy_gpss.core.arithmetic import EXACT

from ..checking.program import Instruction, Program
from ..emission.exact.module import class_members
from ..emission.origins import counterparts
from ..models.loading import execute
from ..problems import Line
from ..python.code import Compound, render
from ..python.identifiers import Identifiers
from ..python.imports import imports_for_draft
from ..syntax import nodes
from .places import CardProbing, Place, Probing, Role, has_spread
from .probe import Probe, Spent, Tally

_ENTRIES, _LEAST_ENTRIES_OF_A_START, _OPERATIONS = 20_000, 500, 300_000
_LIMITS = Limits(transactions=3_000)
_FEW = 30
_SMALL_MEAN_OF_A_SPREAD = 5


@dataclass(frozen=True)
class Doubt:
    """A line, and what each reading makes of it."""

    line: Line
    whole: str
    real: str


@dataclass(frozen=True)
class Findings:
    harm: Doubt | None = None
    """Where truncation moves a value too far, or by an unknown amount."""
    truncated: Line | None = None
    """Where it acts at all."""
    small_spread: Doubt | None = None


class _Trial(Model):
    """Each START runs for a fixed number of block entries, whatever its count.

    The underscores keep these attributes apart from a deck's names.
    """

    _probe: Probe
    _entries_of_a_start: int
    _at_counts: list[dict[int, Tally]]
    """The tallies of each START when its count ran out."""
    _at_ends: list[dict[int, Tally]]

    def simulate(self, count: float, *, report: bool = True, snap: float = 0) -> Results:
        tallies, known = self._probe.tallies, len(self._at_counts)

        def watch_count(record: object) -> None:
            if len(self._at_counts) == known and EXACT - self.termination_count >= count:
                self._at_counts.append({place: replace(t) for place, t in tallies.items()})

        self.trace.start(watch_count)
        with suppress(SimulationError):  # such as having no transactions left
            self.step(self._entries_of_a_start)
        self.trace.stop()
        self._at_ends.append(dict(tallies))
        tallies.clear()
        return self.results()


def try_out(program: Program) -> Findings:
    """It is the same each time. Only dialects without files and input are tried."""
    expressions = (CardProbing if program.cards else Probing)(program, Identifiers(program))
    members = class_members(program, expressions, [], False)
    spread = next(_constant_small_spreads(program), None)
    if not _may_truncate(expressions.places):
        return Findings(small_spread=spread)
    draft = list(render([Compound("class Deck(Model)", members)]))
    code = "\n".join(draft)
    source = f"{imports_for_draft(code)}\n{code}\npass\n"
    rows = dict(sorted(_probed_rows(source)))
    places = {number: expressions.places[number] for number in rows}
    if not _may_truncate(places.values()):
        return Findings(small_spread=spread)

    origins: dict[int, Line] = {}
    for line, numbers in counterparts(program, draft, source).items():
        for row in numbers:
            origins.setdefault(row, line)
    at_counts, at_ends = _run(program, execute(source))
    unused, random_lines = _unused_variables(program), _random_lines(program)
    spreads = {block.source.line for block in filter(has_spread, program.blocks)}
    harms: list[Doubt] = []
    unknown: list[Doubt] = []
    truncated = None
    for number, place in places.items():
        line = origins.get(rows[number], Line(program.deck.file, 0))
        tallies = [run[number] for run in at_ends if number in run]
        if place.role is Role.MEAN:
            means = (tally.real / tally.count for tally in tallies)
            if (mean := min(means, default=EXACT)) < _SMALL_MEAN_OF_A_SPREAD and line in spreads:
                spread = spread or _spread_doubt(line, mean)
            continue
        # The values of a long trial may outgrow the deck's own, but a few draws say little.
        is_draw = place.ample or place.role is Role.SCALED or line in random_lines
        early = [run[number] for run in at_counts if number in run]
        early = [tally for tally in early if not is_draw or tally.count >= 10 * _FEW]
        if harmed := next((t for t in (*early, *tallies) if _is_harmed(place, t)), None):
            harms.append(_measured_doubt(line, place, harmed))
        elif place.role in (Role.CUT, Role.SCALED) and line not in unused:
            if not tallies and not place.ample:
                real = "it is kept (a short trial did not come here, so the amount is unknown)"
                unknown.append(Doubt(line, "a fraction is dropped", real))
            elif not tallies or any(tally.moved for tally in tallies):
                truncated = truncated or line
    return Findings(next(iter(harms + unknown), None), truncated, spread)


def _may_truncate(places: Iterable[Place]) -> bool:
    return any(place.role not in (Role.RESULT, Role.CONDITION) for place in places)


def _probed_rows(source: str) -> Iterator[tuple[int, int]]:
    """Each place that the code has kept, and its line there."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(
                ast.Attribute(ast.Attribute(attr="_probe")), [ast.Constant(int(place)), *_]
            ):
                yield place, node.lineno


def _run(program: Program, deck: type[Model]) -> tuple[list[dict[int, Tally]], ...]:
    starts = sum(command.verb.starts for command in program.commands)
    probe = Probe(_OPERATIONS)
    at_counts: list[dict[int, Tally]] = []
    at_ends: list[dict[int, Tally]] = []
    fields: dict[str, Any] = {
        "_probe": probe,
        "_entries_of_a_start": max(_ENTRIES // max(starts, 1), _LEAST_ENTRIES_OF_A_START),
        "_at_counts": at_counts,
        "_at_ends": at_ends,
    }
    # A real run reports the error or the warning, if it has it too.
    with suppress(SimulationError, Spent), catch_warnings(action="ignore"):
        model = type("Trial", (deck, _Trial), fields)(limits=_LIMITS)
        model.rehearse()
        model.run(None if starts else EXACT - 1)
    return at_counts, [*at_ends, probe.tallies]


def _random_lines(program: Program) -> set[Line]:
    """The delays, and the variables that draw a random number."""
    return {
        instruction.source.line
        for instruction in (*program.blocks, *program.commands)
        if instruction.verb.delays or any(sna.family == "RN" for sna in _snas(instruction))
    }


def _snas(instruction: Instruction) -> Iterator[nodes.Sna]:
    everything = (node for root in instruction.expressions() for node in nodes.walk(root))
    return (node for node in everything if isinstance(node, nodes.Sna))


def _is_harmed(place: Place, tally: Tally) -> bool:
    if tally.count < _FEW and (place.ample or place.role is Role.SCALED):
        return tally.moved > 0 and not place.ample
    return tally.matters


def _measured_doubt(line: Line, place: Place, tally: Tally) -> Doubt:
    whole, real = tally.whole / tally.count, tally.real / tally.count
    if place.role is Role.CONDITION:
        return Doubt(line, f"a comparison holds {whole:.1%} of the time", f"{real:.1%}")
    verb = "is" if tally.count == 1 else "averages"
    return Doubt(line, f"a truncated value {verb} {whole:.4g}", f"it {verb} {real:.4g}")


def _constant_small_spreads(program: Program) -> Iterator[Doubt]:
    for block in filter(has_spread, program.blocks):
        mean = program.constant(block.get("mean"))
        if mean is not None and mean < _SMALL_MEAN_OF_A_SPREAD:
            yield _spread_doubt(block.source.line, mean)


def _spread_doubt(line: Line, mean: float) -> Doubt:
    whole = f"this spread gives only whole times around {mean:.3g}"
    return Doubt(line, whole, "any time between its ends, which makes for other waits")


def _unused_variables(program: Program) -> set[Line]:
    keys = {
        program.key(sna.of)
        for instruction in (*program.blocks, *program.commands)
        for sna in _snas(instruction)
        if sna.family in ("V", "BV") and sna.of is not None
    }
    if None in keys:
        return set()
    used = {variable for key in keys if key for variable in program.defining("variable", key)}
    defined = (v for versions in program.definitions["variable"].values() for v in versions)
    return {variable.source.line for variable in defined if variable not in used}
