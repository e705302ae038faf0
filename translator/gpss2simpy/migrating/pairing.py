"""Which deck printed which report: first by their blocks, and then by running."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from heapq import nsmallest
from math import inf
from posixpath import dirname

from simpy_gpss import Results
from simpy_gpss.experiments.workers import WorkerLost
from simpy_gpss.results.printed import unit_of

from ..verifying import verdict
from ..verifying.origin import termination_count
from ..verifying.series import Commands, Series, first_count
from . import trials
from .decks import ArchivedDeck, Setting, attempt_all
from .findings import DeckVerdict
from .indexes import FigureIndex, families
from .nearness import Distance, are_related, distance
from .recognizing import ReportFile
from .trials import Revisions
from .workers import ArchiveWorkers

_NEAR = 4
"""How many versions get a run of their own for a report, before one run serves all reports."""


@dataclass(frozen=True)
class Match:
    report: ReportFile
    deck: ArchivedDeck
    setting: Setting
    verdict: verdict.Verdict | None
    """The verdict; None if the run gave no figures."""
    gap: str = ""
    """Which earlier report it lacks, if it follows a RESET."""

    @property
    def is_identical(self) -> bool:
        return self.verdict is not None and self.verdict.identical

    @property
    def is_inconclusive(self) -> bool:
        return self.verdict is not None and self.verdict.inconclusive

    @property
    def trial(self) -> trials.Trial:
        return self.deck.trials[self.setting]

    @property
    def has_timed_out(self) -> bool:
        return self.trial.failure is DeckVerdict.TIMED_OUT


class _ReportFamily:
    """The reports with one block list, and the decks that have it."""

    def __init__(self, reports: list[ReportFile], decks: list[ArchivedDeck]) -> None:
        self.searches = [_Search(report, self) for report in reports]
        self.decks = decks
        self.own = Setting(reports[0].dialect)
        self.runnable = [deck for deck in decks if deck.shapes[reports[0].dialect].has_own_run]

    @cached_property
    def own_runs(self) -> FigureIndex:
        """An index of the runnable decks' runs with their own counts, once those are done."""
        runs = ((deck, run) for deck in self.runnable for run in deck.trials[self.own].reports)
        return FigureIndex(runs, self.searches[0].report.olds[-1])


@dataclass(eq=False)
class _Search:
    """The search for the deck of one report."""

    report: ReportFile
    family: _ReportFamily
    tried: dict[tuple[ArchivedDeck, Setting], Match] = field(default_factory=dict)
    found: Match | None = None
    gaps: dict[ArchivedDeck, str] = field(default_factory=dict)
    _counts: dict[Revisions, int] = field(default_factory=dict)

    def typed(self, deck: ArchivedDeck) -> Setting:
        """The setting with the report's count, if it shows one that is not the deck's own."""
        shape = deck.shapes[self.report.dialect]
        if shape.revisions not in self._counts:
            last = self.report.olds[-1]
            self._counts[shape.revisions] = termination_count(last, shape.revisions)
        count = self._counts[shape.revisions]
        return Setting(self.report.dialect, count if count not in (0, shape.own_count) else None)

    def nearest(self, decks: list[ArchivedDeck], how_many: int | None = None) -> list[ArchivedDeck]:
        return nsmallest(how_many or len(decks), decks, key=partial(distance, self.report))

    def match(self, deck: ArchivedDeck, setting: Setting) -> Match:
        if (deck, setting) not in self.tried:
            reports = deck.trials[setting].reports
            held = verdict.hold(self.report.olds, reports, setting.start) if reports else None
            self.tried[deck, setting] = Match(self.report, deck, setting, held)
        return self.tried[deck, setting]

    def consider(self, deck: ArchivedDeck, setting: Setting) -> None:
        if not self.found and (match := self.match(deck, setting)).is_identical:
            self.found = match


class _SeriesSearch:
    """The search for the commands with which one deck printed several reports of a family."""

    def __init__(self, deck: ArchivedDeck, searches: list[_Search]) -> None:
        self.deck, self.searches = deck, searches
        self._dialect = searches[0].report.dialect
        self._shape = deck.shapes[self._dialect]

    def _setting(self, commands: Commands) -> Setting:
        if len(commands) == 1 and not self._shape.has_own_run:
            return Setting(self._dialect, first_count(commands))
        decided = self.deck.claim.decision.as_typed
        return Setting(self._dialect, None, commands and (*decided, *commands))

    def work_out(self, workers: ArchiveWorkers) -> None:
        def run(commands: Commands) -> list[Results]:
            return self.deck.attempt(workers, self._setting(commands)).reports

        olds = [old for search in self.searches for old in search.report.olds]
        self._series = Series(olds, self._shape.revisions, self._shape.has_own_run, run)
        self._series.join_sittings()

    def claim(self) -> None:
        """A report that is already proved joins the series, unless that would prove fewer."""
        main, proved, strayed = self._setting(self._series.commands), [], []
        for search in self.searches:
            if search.found and search.found.deck is self.deck:
                proved.append(search)
            elif not search.found:
                search.gaps[self.deck] = self._series.gap(search.report.olds)
                if commands := self._series.commands_for(search.report.olds):
                    search.consider(self.deck, self._setting(commands))
            elif distance(search.report, self.deck) < distance(search.report, search.found.deck):
                strayed.append(search)  # to a farther version that prints the same
        if main.commands:
            within = [s for s in proved + strayed if s.match(self.deck, main).is_identical]
            found = (search.found for search in self.searches if search.found)
            gained = [m.report for m in found if (m.deck, m.setting) == (self.deck, main)]
            paths = [report.path for report in (*gained, *(s.report for s in within))]
            if len(paths) > len(proved) and not self.deck.claim.series_would_lose_a_test(paths):
                for search in within:
                    search.found = search.match(self.deck, main)


class Pairing:
    def __init__(
        self, workers: ArchiveWorkers, decks: list[ArchivedDeck], reports: list[ReportFile]
    ) -> None:
        self._workers = workers
        self._families = [_ReportFamily(*each) for each in families(reports, decks)]
        searches = {s.report.path: s for family in self._families for s in family.searches}
        self._searches = [searches[report.path] for report in reports]
        self._deck_folders = {dirname(file.path) for deck in decks for file in deck.files}
        self.matches: dict[ArchivedDeck, list[Match]] = defaultdict(list)
        self.unmatched: dict[str, str] = {}

    def settle(self) -> None:
        self._try_own_counts()
        for how_many in (1, _NEAR):
            self._try_typed_counts({s: s.nearest(s.family.decks, how_many) for s in self._open()})
        self._try_typed_counts(self._with_the_right_clock())
        self._try_series()
        for search in self._searches:
            if search.found:
                self.matches[search.found.deck].append(search.found)
        self._share_with_twins()
        for search in self._open():
            self._give_to_the_closest(search)

    def _open(self) -> list[_Search]:
        return [search for search in self._searches if not search.found]

    def _try_own_counts(self) -> None:
        wanted = ((deck, family.own) for family in self._families for deck in family.runnable)
        attempt_all(self._workers, "running decks", wanted)
        for search in self._searches:
            for deck in search.nearest(search.family.own_runs.around(search.report.olds[-1])):
                search.consider(deck, search.family.own)

    def _try_typed_counts(self, decks: dict[_Search, list[ArchivedDeck]]) -> None:
        wanted = ((deck, search.typed(deck)) for search in decks for deck in decks[search])
        attempt_all(self._workers, "trying the reports' counts", wanted)
        for search, versions in decks.items():
            for deck in versions:
                search.consider(deck, search.typed(deck))

    def _with_the_right_clock(self) -> dict[_Search, list[ArchivedDeck]]:
        """Each remaining version is run once, past the counts of all the reports that are open."""
        asking: dict[tuple[ArchivedDeck, str], dict[int, list[_Search]]] = defaultdict(dict)
        for search in self._open():
            for deck in search.family.decks if search.report.olds[-1].times else ():
                setting = search.typed(deck)
                if setting.start and (deck, setting) not in search.tried:
                    counts = asking[deck, search.report.dialect]
                    counts.setdefault(setting.start, []).append(search)

        def clocks(asked: tuple[ArchivedDeck, str]) -> dict[int, float]:
            deck, dialect = asked
            counts = [
                n for n in sorted(asking[asked]) if not deck.timed_out_by(Setting(dialect, n))
            ]
            with suppress(WorkerLost):
                if counts:
                    options = deck.options_for(Setting(dialect))
                    return self._workers.run(trials.clocks_at, deck.path, options, counts)
            return {}

        hopes = defaultdict(list)
        answers = self._workers.each("trying other versions", clocks, list(asking))
        for (deck, dialect), answer in zip(asking, answers, strict=True):
            for count, clock in answer.items():
                for search in asking[deck, dialect][count]:
                    old = search.report.olds[-1]
                    if abs(clock - old.clock) <= unit_of(old.times["time"]):
                        hopes[search].append(deck)
        return {search: search.nearest(decks) for search, decks in hopes.items()}

    def _try_series(self) -> None:
        """Try series on the decks near an open report, and those that printed one it may follow."""
        by_deck: dict[ArchivedDeck, list[_SeriesSearch]] = defaultdict(list)
        for family in self._families:
            timed = [s for s in family.searches if all(old.is_timed for old in s.report.olds)]
            proved = [(s, s.found.deck) for s in timed if s.found]
            asking: dict[ArchivedDeck, list[_Search]] = defaultdict(list)
            for search in (search for search in timed if not search.found):
                decks = [d for d in search.nearest(family.decks, _NEAR) if self._may_own(d, search)]
                if search.report.olds[0].follows_reset:
                    decks += search.nearest(list({deck for _, deck in proved}), _NEAR)
                for deck in dict.fromkeys(decks):
                    asking[deck].append(search)
            for deck, searches in asking.items():
                # Its first report may have gone to another version that prints the same.
                earlier = [s for s, owner in proved if owner is deck or self._may_own(deck, s)]
                by_deck[deck].append(_SeriesSearch(deck, earlier + searches))

        def work_out(deck: ArchivedDeck) -> None:
            for series in by_deck[deck]:
                series.work_out(self._workers)

        def nearness(series: _SeriesSearch) -> Distance:
            return min(distance(s.report, series.deck) for s in series.searches if not s.found)

        self._workers.each("trying series of runs", work_out, list(by_deck))
        for series in sorted((each for group in by_deck.values() for each in group), key=nearness):
            series.claim()

    def _may_own(self, deck: ArchivedDeck, search: _Search) -> bool:
        """Whether a deck lies near enough to own a report. A folder with decks keeps its own."""
        if dirname(search.report.path) in self._deck_folders:
            return distance(search.report, deck).steps <= 1
        return are_related(search.report, deck)

    def _share_with_twins(self) -> None:
        """A version with no report of its own is proved by any that it reproduces as it stands."""
        wanted: list[tuple[_Search, ArchivedDeck, Setting]] = []
        for family in self._families:
            for search in family.searches:
                twins = family.own_runs.around(search.report.olds[-1])
                wanted += [(search, deck, family.own) for deck in twins if deck not in self.matches]
            runnable = set(family.runnable)
            for deck in family.decks:
                if deck not in self.matches and deck not in runnable:
                    near = nsmallest(_NEAR, family.searches, key=lambda s: distance(s.report, deck))
                    wanted += [(search, deck, search.typed(deck)) for search in near]
        attempt_all(self._workers, "trying other versions", (each[1:] for each in wanted))
        for search, deck, setting in wanted:
            if deck not in self.matches and (match := search.match(deck, setting)).is_identical:
                self.matches[deck].append(match)
                search.found = search.found or match

    def _give_to_the_closest(self, search: _Search) -> None:
        report, family = search.report, search.family
        for deck in family.own_runs.around(report.olds[-1], _NEAR):
            search.match(deck, family.own)
        for deck, _ in list(search.tried):
            if family.own in deck.trials:
                search.match(deck, family.own)
        # A report that a deck does not reproduce is no reason to overrule the deck's own word.
        matches = [
            m for m in search.tried.values() if m.deck.files[0].dialect in ("", report.dialect)
        ]
        related = [match for match in matches if self._may_own(match.deck, search)]
        if not report.olds[0].block_count and not any(m.is_inconclusive for m in related):
            reason = "it does not list the blocks, and no deck in its folder reproduces it"
            self.unmatched[report.path] = reason
        elif not matches:
            blocks = report.olds[0].block_count
            reason = f"no deck that can be read as dialect {report.dialect} has its {blocks} blocks"
            self.unmatched[report.path] = reason
        elif not related:
            far = min(matches, key=_remoteness).deck.path
            reason = f"no deck near it has its blocks; {far} has them, but does not reproduce it"
            self.unmatched[report.path] = reason
        else:
            steps = min(distance(report, match.deck).steps for match in related)
            matches = [match for match in related if distance(report, match.deck).steps == steps]
            closest = min(matches, key=_remoteness)
            # The nearest deck may be the right one, and only have failed to run.
            nearest = min(matches, key=lambda m: distance(report, m.deck)).deck
            runs = [match for match in matches if match.deck is nearest]
            unfinished = [match for match in runs if match.has_timed_out]
            has_figures = any(match.verdict is not None for match in runs)
            match = (unfinished or ([closest] if has_figures else runs))[0]
            self.matches[match.deck].append(replace(match, gap=search.gaps.get(match.deck, "")))


def _remoteness(match: Match) -> tuple[float, Distance, int]:
    differences = inf if match.verdict is None else match.verdict.differences
    return differences, distance(match.report, match.deck), match.setting.start or 0
