"""One deck's source and verdict, from the reports that it was paired with."""

from __future__ import annotations

from collections import Counter

from simpy_gpss.experiments.workers import WorkerLost
from simpy_gpss.results.printed import printed_rows
from simpy_gpss.testing.cases import Rows

from ..verifying.verdict import Verdict, hold
from . import trials
from .decks import ArchivedDeck, ArchiveWorkers, Setting
from .findings import Conversion, DeckVerdict, FittingReport
from .pairing import Match


def conclude(
    workers: ArchiveWorkers,
    deck: ArchivedDeck,
    matches: list[Match],
    folder_dialect: str | None,
    plain: bool,
) -> Conversion:
    matches = sorted(matches, key=lambda match: match.report.path)
    setting = _best_proved(matches) if matches else _unproved(workers, deck, folder_dialect)
    trial = deck.attempt(workers, setting)
    first, *copies = deck.files
    conversion = Conversion(
        deck.path,
        trial.failure or DeckVerdict.NO_REPORT,
        copies=sorted(copy.path for copy in copies),
        dialect=trial.dialect,
        commands=tuple(deck.options_for(setting).commands),
        evidence=[_evidence(match, setting) for match in matches],
        baseline=trial.reports,
        includes=first.includes,
        question=trial.cause,
    )
    if trial.failure is DeckVerdict.REFUSED or not trial.source:
        return conversion
    conversion.module, conversion.class_name = deck.names
    conversion.source = trial.source
    conversion.data_files = dict(first.data_files)
    for each in (trial, *(match.trial for match in matches)):
        conversion.data_files |= each.data_files
    if not trial.failure:
        conversion.verdict, conversion.question = _verdict(conversion, trial.guess)
    unfinished = [match.trial for match in matches if match.has_timed_out]
    if unfinished and conversion.verdict is DeckVerdict.DIFFERS:
        conversion.verdict = DeckVerdict.TIMED_OUT
        conversion.question = f"with the report's count, {unfinished[0].cause}"
    if plain and trial.failure:
        conversion.plain = "the exact model has not run"
    elif plain:
        _make_plain(workers, deck, setting, matches, conversion)
    return conversion


def _best_proved(matches: list[Match]) -> Setting:
    """The deck's own count if a report confirms it, and else the setting that most reports share."""
    shared = Counter(match.setting for match in matches if match.is_identical)

    def weakness(match: Match) -> tuple[bool, bool, bool, int, int]:
        differences = 0 if match.verdict is None else match.verdict.differences
        has_failed, is_typed = match.verdict is None, match.setting.start is not None
        return not match.is_identical, has_failed, is_typed, -shared[match.setting], differences

    best = min(matches, key=weakness)
    own = Setting(best.setting.dialect)
    runs_by_itself = own in best.deck.trials and best.deck.trials[own].reports
    return own if runs_by_itself and not best.is_identical else best.setting


def _unproved(workers: ArchiveWorkers, deck: ArchivedDeck, folder_dialect: str | None) -> Setting:
    usual = Setting(deck.files[0].dialect or deck.options.dialect)
    if usual.dialect or not folder_dialect:
        return usual
    following = Setting(folder_dialect)
    if deck.attempt(workers, following).source:
        return following
    alone = deck.attempt(workers, usual)  # it may plainly be in another dialect than its folder
    return usual if alone.source and not alone.guess else following


def _evidence(match: Match, module: Setting) -> FittingReport:
    path, (dialect, count, commands) = match.report.path, match.setting
    start = None if count == module.start else count
    if match.verdict is None:
        return FittingReport(path, False, f"not compared: {match.trial.cause}", start)
    if dialect != module.dialect:
        words = f"the module has dialect {module.dialect}; as dialect {dialect}, {match.verdict}"
        return FittingReport(path, False, words, start)
    if commands != module.commands:
        typed = f"after {', '.join(commands)}" if commands else "without them"
        words = f"the module has other commands; {typed}, {match.verdict}"
        return FittingReport(path, False, words, start)
    if not match.is_identical:
        return FittingReport(path, False, str(match.verdict), start)
    return _reproduced(path, match.verdict, start)


def _reproduced(path: str, verdict: Verdict, start: int | None) -> FittingReport:
    """It has the old figures under the run's names, without the report's counts of its own rows."""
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


def _verdict(conversion: Conversion, guess: str) -> tuple[DeckVerdict, str]:
    """For a deck that has run, with what is left to decide."""
    if not conversion.evidence:
        advice = "if that is wrong, add a comment `* dialect: NAME`"
        notice = f"taken as dialect {conversion.dialect}, because {guess}; {advice}"
        return DeckVerdict.NO_REPORT, notice if guess else ""
    others = ", ".join(each.report for each in conversion.evidence if not each.is_identical)
    question = f"did another version of the deck, or other commands, print {others}?"
    is_proved = any(each.is_identical for each in conversion.evidence)
    return DeckVerdict.IDENTICAL if is_proved else DeckVerdict.DIFFERS, question if others else ""


def _make_plain(
    workers: ArchiveWorkers,
    deck: ArchivedDeck,
    setting: Setting,
    matches: list[Match],
    conversion: Conversion,
) -> None:
    """A plain source must also reproduce each report that the exact one does."""
    proofs = [(e, m) for e, m in zip(conversion.evidence, matches, strict=True) if e.is_identical]
    counts = list(dict.fromkeys([None, *(evidence.start for evidence, _ in proofs)]))
    try:
        plain = workers.run(trials.as_plain, deck.path, deck.options_for(setting), counts)
    except WorkerLost as lost:
        conversion.plain = f"its check has no result: {lost}"
        return
    conversion.plain = plain.verdict
    if not plain.source:
        return
    anew = {}
    for old, match in proofs:
        verdict = hold(match.report.olds, plain.runs[old.start], old.start, is_plain=True)
        if not verdict.identical or not verdict.figures:
            conversion.plain = f"only the exact model reproduces {old.report}"
            return
        anew[old.report] = _reproduced(old.report, verdict, old.start)
    conversion.source, conversion.is_plain = plain.source, True
    conversion.baseline = plain.runs[None]
    conversion.evidence = [anew.get(each.report, each) for each in conversion.evidence]
