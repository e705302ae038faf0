"""Which old reports a module reproduces: those in the archive, and those stored in its tests."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from simpy_gpss import Results
from simpy_gpss.results.printed import printed_rows
from simpy_gpss.testing.cases import Case, Origin, Rows, baseline_rows
from simpy_gpss.testing.comparing import differences_from

from ..verifying.comparison import OF_ENTITIES
from ..verifying.old_report import OldReport
from ..verifying.verdict import Verdict, hold
from .decks import ArchivedDeck, Setting
from .findings import FittingReport
from .pairing import Match
from .workers import ArchiveWorkers

ReportsByPath = Mapping[str, list[OldReport]]


def evidence_from(match: Match, module: Setting) -> FittingReport:
    """What a match says about the module that is made with this setting."""
    path, (dialect, count, commands) = match.report.path, match.setting
    start = None if count == module.start else count
    if match.gap:
        return FittingReport(path, False, match.gap, start, lacks_earlier=True)
    if match.verdict is None:
        return FittingReport(path, False, f"not compared: {match.trial.cause}", start)
    if dialect != module.dialect:
        words = f"the module has dialect {module.dialect}; as dialect {dialect}, {match.verdict}"
        return FittingReport(path, False, words, start)
    if commands != module.commands and not match.is_identical:
        typed = f"after {', '.join(commands)}, " * bool(commands)
        return FittingReport(path, False, f"{typed}{match.verdict}", start)
    if commands != module.commands:
        typed = f"after {', '.join(commands)}" if commands else "without them"
        words = f"the module has other commands; {typed}, {match.verdict}"
        return FittingReport(path, False, words, start)
    if not match.is_identical:
        return FittingReport(
            path, False, str(match.verdict), start, is_inconclusive=match.is_inconclusive
        )
    return _reproduced(path, match.verdict, start)


def _reproduced(path: str, verdict: Verdict, start: int | None) -> FittingReport:
    """A reproduced report's figures under the run's names, without its counts of its own rows."""
    found: Rows = {}
    for comparison in verdict.comparisons:
        rows = printed_rows(verdict.reports[comparison.report])
        for row in comparison.rows:
            known = rows.get((row.section, row.source), {})
            if texts := {pair.figure: pair.old for pair in row.pairs if pair.figure in known}:
                found[comparison.report + 1, row.section, row.source] = texts
    number = max((comparison.report + 1 for comparison in verdict.comparisons), default=None)
    run = verdict.reports if start else []
    return FittingReport(path, True, str(verdict), start, found, run, number)


def for_plain(
    exact: FittingReport, run: list[Results], olds: ReportsByPath
) -> FittingReport | None:
    """The same evidence for a plain model's run, or None if only the exact model bears it out."""
    if exact.stored:
        case = Case("", Origin.REAL_REPORT, exact.start, exact.printed)
        holds = exact.is_lost or not differences_from(case, run)
        return replace(exact, run=run if exact.start else []) if holds else None
    if not exact.printed:
        return exact
    verdict = hold(olds[exact.report], run, exact.start, is_plain=True)
    holds = verdict.identical and verdict.figures > 0
    return _reproduced(exact.report, verdict, exact.start) if holds else None


def with_stored_evidence(
    workers: ArchiveWorkers,
    deck: ArchivedDeck,
    setting: Setting,
    fresh: list[FittingReport],
    olds: ReportsByPath,
) -> list[FittingReport]:
    """A report is listed twice only if its file now holds another one than was stored."""

    def speaks_for_its_file(each: FittingReport) -> bool:
        if not each.is_identical:
            return True
        is_there = each.report in olds and bool(each.run)
        return is_there and hold(olds[each.report], each.run, each.start).identical

    stored = list(_stored(workers, deck, setting, fresh))
    told = {each.report for each in stored if speaks_for_its_file(each)}
    others = [each for each in fresh if each.is_identical or each.report not in told]
    return sorted(others + stored, key=lambda each: each.report)


def _stored(
    workers: ArchiveWorkers, deck: ArchivedDeck, setting: Setting, fresh: list[FittingReport]
) -> Iterator[FittingReport]:
    """The stored reports that the archive no longer shows, held against the deck as it is now."""
    count = deck.attempt(workers, setting).count
    former_count = deck.claim.record.count if deck.claim.record else None
    known = {case.report for case in deck.claim.stored}
    for case in deck.claim.real_reports:
        heirs = (each for each in fresh if each.report == case.report or each.report not in known)
        if any(_covers(each, case) for each in heirs):
            continue
        start = case.start or former_count
        case = replace(case, start=None if start == count else start)
        run = deck.attempt(workers, setting._replace(start=case.start or setting.start)).reports
        # Other commands may print the same report earlier or later in the run.
        places = (replace(case, rows=_ending_at(n + 1, case.rows)) for n in range(len(run)))
        held = next((c for c in (case, *places) if run and not differences_from(c, run)), None)
        holds, case = held is not None, held or case
        if not holds and deck.claim.is_edited:
            continue  # the tests of an edited module are not about the deck, and stay as they are
        words = f"{'identical to' if holds else 'differs from'} the figures stored from it"
        evidence = FittingReport(case.report, holds, words, case.start, case.rows, stored=True)
        evidence.run = run if case.start else []
        # Release 0.2.0 also stored reports that were cut off before their entities.
        if holds and _has_entities(baseline_rows(run)) and not _has_entities(case.rows):
            evidence.is_identical, evidence.is_inconclusive = False, True
            evidence.verdict = "inconclusive: the figures stored from it agree, but are no entity's"
        yield evidence


def _ending_at(number: int, rows: Rows) -> Rows:
    """The rows with their reports renumbered to end at `number`, if the first has a place."""
    numbers = [key[0] for key in rows] or [number]
    shift = number - max(numbers)
    if min(numbers) + shift < 1:
        return rows
    return {(n + shift, section, name): row for (n, section, name), row in rows.items()}


def _has_entities(rows: Rows) -> bool:
    return any(section in OF_ENTITIES for _, section, _ in rows)


def _covers(evidence: FittingReport, case: Case) -> bool:
    """Whether it is the same report, perhaps moved. A plain module's figures are fewer."""
    old, new = (
        {(key, name): text for key, row in rows.items() for name, text in row.items()}
        for rows in (_ending_at(evidence.number or 0, case.rows), evidence.printed)
    )
    shared = old.keys() & new.keys()
    is_same_file = evidence.report == case.report or shared == old.keys()
    return is_same_file and bool(shared) and all(old[key] == new[key] for key in shared)
