"""The real reports that a project's tests already hold a module to."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from simpy_gpss.testing.cases import Case, Origin, Rows, baseline_rows
from simpy_gpss.testing.comparing import differences_from

from ..verifying.comparison import OF_ENTITIES
from ..verifying.old_report import OldReport
from ..verifying.verdict import hold
from .decks import ArchivedDeck, ArchiveWorkers, Setting
from .findings import FittingReport


def with_stored_evidence(
    workers: ArchiveWorkers,
    deck: ArchivedDeck,
    setting: Setting,
    fresh: list[FittingReport],
    olds: Mapping[str, list[OldReport]],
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


def series_would_lose_a_test(deck: ArchivedDeck, reproduced: Collection[str]) -> bool:
    """A test with a count of its own cannot outlast new commands, unless they print its report."""
    stored = (case for case in deck.claim.stored if case.origin is Origin.REAL_REPORT)
    return any(case.start and case.report not in reproduced for case in stored)


def _stored(
    workers: ArchiveWorkers, deck: ArchivedDeck, setting: Setting, fresh: list[FittingReport]
) -> Iterator[FittingReport]:
    """The stored reports that the archive no longer shows, held against the deck as it is now."""
    count = deck.attempt(workers, setting).count
    former_count = deck.claim.record.count if deck.claim.record else None
    known = {case.report for case in deck.claim.stored}
    for case in deck.claim.stored:
        heirs = (each for each in fresh if each.report == case.report or each.report not in known)
        if case.origin is not Origin.REAL_REPORT or any(_covers(each, case) for each in heirs):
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
