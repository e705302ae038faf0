"""Working out the STARTs, RESETs and CLEARs that were typed between a deck's old reports.

A report starts at the clock of the last RESET, and its TERMINATE blocks tell the count since then.
A CLEAR leaves no trace but in the random numbers, so it is found by trying.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from simpy_gpss import Results

from ..models.subjects import Outline
from .comparison import closest, compare
from .old_report import OldReport
from .origin import terminations_in, terminations_since_reset

Commands = tuple[str, ...]
_MOST_CLEARS = 2
_REWIND = ("RMULT 1,2,3,4,5,6,7", "CLEAR")
"""These leave most decks as World has them after translating."""


def first_count(commands: Commands) -> int | None:
    """The count of the first of the commands that were worked out, if that is a START."""
    verb, _, count = commands[0].partition(" ")
    return int(count) if verb == "START" else None


def _begins_with(commands: Commands, first: Commands) -> bool:
    return commands[: len(first)] == first


@dataclass(eq=False)
class _Stop:
    """Where some commands leave the model."""

    commands: Commands
    results: Results | None
    """The last results; None before the first START."""
    reproduced: list[OldReport] = field(default_factory=list)

    @property
    def is_sure(self) -> bool:
        return bool(self.reproduced) or not self.commands


class Series:
    """The commands behind the reports of one deck, which may come in any order.

    `run` gives the reports of the deck with commands after it, and none if that run fails.
    """

    def __init__(
        self,
        olds: Sequence[OldReport],
        revisions: Sequence[Sequence[Outline]],
        has_own_run: bool,
        run: Callable[[Commands], list[Results]],
    ) -> None:
        self._olds = sorted((old for old in olds if old.is_timed), key=lambda old: old.clock)
        self._revisions, self._run = revisions, run
        self._stops: list[_Stop] = []
        self._commands: dict[OldReport, Commands] = {}
        """For each report, the commands that reproduce it, or else the likeliest."""
        self._tried: set[tuple[OldReport, Commands]] = set()
        if not has_own_run:
            self._stops.append(_Stop((), None))
        elif own := run(()):
            reproduced = [old for old in self._olds if not closest(old, own).differences]
            self._stops.append(_Stop((), own[-1], reproduced))
            self._commands = dict.fromkeys(reproduced, ())
        while self._reproduce_one() or self._begin_anew() or self._guess_one():
            pass

    @property
    def commands(self) -> Commands:
        """The commands of the one run that reproduces the most reports."""
        return max(self._stops, key=self._reach).commands if self._stops else ()

    def join_sittings(self) -> None:
        """Add to `commands` the runs for which the deck was translated anew, where that works."""
        first = self._stops[0].results if self._stops else None
        own = (f"START {terminations_in(first, self._revisions)}",) if first else ()
        for last in sorted(self._stops, key=self._reach, reverse=True):
            main = self.commands
            apart = [
                old for old in self._passed(last) if not _begins_with(main, self._commands[old])
            ]
            if last.reproduced and apart:
                commands = (*main, *_REWIND, *own, *last.commands)
                reports = self._run(commands)
                if reports and not any(closest(old, reports).differences for old in apart):
                    self._stops.append(_Stop(commands, reports[-1], apart))
                    self._commands |= dict.fromkeys(apart, commands)

    def _passed(self, last: _Stop) -> list[OldReport]:
        """The reports that are reproduced on the way to a stop."""
        stops = (stop for stop in self._stops if _begins_with(last.commands, stop.commands))
        return [old for stop in stops for old in stop.reproduced]

    def _reach(self, last: _Stop) -> int:
        return len(self._passed(last))

    def commands_for(self, olds: Sequence[OldReport]) -> Commands | None:
        """The commands for one file's reports: `commands`, unless they are from another sitting."""
        known = [self._commands[old] for old in olds if old in self._commands]
        if len(known) < len(olds):
            return None
        own, longest = max(known, key=len), self.commands
        return longest if _begins_with(longest, own) else own

    def gap(self, olds: Sequence[OldReport]) -> str:
        """Which earlier report is missing for these, or nothing."""
        for old in olds:
            first = old
            while first.follows_reset and first not in self._commands:
                earlier = (o for o in self._olds if o.start_time < first.start_time)
                before = next((o for o in earlier if first.starts_at(o.clock)), None)
                if before is None:
                    if self._is_reached(first):
                        break
                    reset = first.times["start_time"]
                    return (
                        f"it lacks an earlier report: it follows a RESET at clock {reset}, "
                        "and no report ends there"
                    )
                first = before
        return ""

    def _is_reached(self, old: OldReport) -> bool:
        return any(stop.results and old.starts_at(stop.results.clock) for stop in self._stops)

    def _open(self) -> list[OldReport]:
        return [old for old in self._olds if old not in self._commands]

    def _reproduce_one(self) -> bool:
        """The latest stop is tried first, so that one run prints as many reports as it can."""
        for stop in reversed(self._stops):
            for clears in range(_MOST_CLEARS + 1 if stop.is_sure else 1):
                for old in sorted(self._open(), key=lambda old: not old.follows_reset):
                    if any(self._reproduces(old, each) for each in self._ways(stop, old, clears)):
                        return True
        return False

    def _begin_anew(self) -> bool:
        """A series may have begun with another count than the deck has now."""
        if not self._stops or self._stops[0].results is None:
            return False
        later = [old for old in self._open() if old.follows_reset]
        firsts = (old for old in self._open() if any(o.starts_at(old.clock) for o in later))
        anew = _Stop((*self.commands, *_REWIND), None)
        return any(self._reproduces(old, way) for old in firsts for way in self._ways(anew, old, 0))

    def _reproduces(self, old: OldReport, commands: Commands) -> bool:
        if (old, commands) in self._tried:
            return False
        self._tried.add((old, commands))
        reports = self._run(commands)
        if not reports or compare(old, reports[-1], 0).differences:
            return False
        copies = [each for each in self._open() if not compare(each, reports[-1], 0).differences]
        self._stops.append(_Stop(commands, reports[-1], copies))
        self._commands |= dict.fromkeys(copies, commands)
        return True

    def _guess_one(self) -> bool:
        """A report that differs still tells its count, and the next one may be reproduced."""
        for old in self._open():
            for stop in self._stops:
                if stop.results and not old.follows_reset:
                    continue
                for commands in self._ways(stop, old, 0):
                    if reports := self._run(commands):
                        self._stops.append(_Stop(commands, reports[-1]))
                        self._commands[old] = commands
                        return True
        return False

    def _ways(self, stop: _Stop, old: OldReport, clears: int) -> Iterator[Commands]:
        """The commands that could lead from a stop to this report, with so many CLEARs."""
        if not (count := terminations_since_reset(old, self._revisions)):
            return
        if clears or stop.results is None:
            if not old.follows_reset:
                yield (*stop.commands, *["CLEAR"] * clears, f"START {count}")
            return
        ends = [stop.results.clock]
        if not stop.is_sure:  # the run that is guessed may end elsewhere than its report
            ends += [o.clock for o in self._olds if self._commands.get(o) == stop.commands]
        if old.follows_reset and any(old.starts_at(end) for end in ends):
            yield (*stop.commands, "RESET", f"START {count}")
        counted = terminations_in(stop.results, self._revisions)
        if stop.is_sure and old.starts_at(stop.results.start_time) and 0 < counted < count:
            yield (*stop.commands, f"START {count - counted}")
