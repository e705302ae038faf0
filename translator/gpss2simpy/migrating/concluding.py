"""One deck's source and verdict, from the reports that it was paired with."""

from __future__ import annotations

from simpy_gpss.experiments.workers import WorkerLost

from . import trials
from .choosing import choose_setting
from .decisions import line
from .decks import ArchivedDeck, Setting
from .evidence import ReportsByPath, evidence_from, for_plain, with_stored_evidence
from .findings import SKIP, Conversion, DeckVerdict, FittingReport
from .pairing import Match
from .workers import ArchiveWorkers


def conclude(
    workers: ArchiveWorkers,
    deck: ArchivedDeck,
    matches: list[Match],
    folder_dialect: str | None,
    plain: bool,
) -> Conversion:
    matches = sorted(matches, key=lambda match: match.report.path)
    olds = {match.report.path: match.report.olds for match in matches}
    chosen = choose_setting(workers, deck, matches, folder_dialect)
    setting = chosen.setting
    trial = deck.attempt(workers, setting)
    first, options = deck.files[0], deck.options_for(setting)
    conversion = Conversion(
        deck.path,
        trial.failure or DeckVerdict.NO_REPORT,
        dialect=trial.dialect,
        commands=tuple(options.commands),
        count=trial.count,
        worked_out=chosen.worked_out,
        notes=list(trial.notes),
        evidence=[evidence_from(match, setting) for match in matches],
        baseline=trial.reports,
        includes=first.includes,
        question=trial.cause,
        answer=_answer(workers, trial),
    )
    if chosen.follows_folder:
        taken = f"so it follows its folder, which shows {setting.dialect}"
        conversion.notes.append(f"the deck leaves its dialect open, {taken}")
    if options.start:
        conversion.notes.append(f"its count is {options.start}, by `start` in migration.toml")
    if (decided := deck.claim.decision.dialect) and first.dialect not in ("", decided):
        conversion.notes.append(f"it says {first.dialect}, but migration.toml makes it {decided}")
    if trial.failure is DeckVerdict.REFUSED or not trial.source:
        return conversion
    conversion.module, conversion.class_name = deck.claim.decision.module, options.class_name
    conversion.source = trial.source
    _note_files(conversion, first.data_files, [trial, *(match.trial for match in matches)])
    if not trial.failure:
        fresh = conversion.evidence
        conversion.evidence = with_stored_evidence(workers, deck, setting, fresh, olds)
        _judge(conversion, trial.guess)
    elif trial.failure is DeckVerdict.NEEDS_INPUT:
        _ask_for_earlier(conversion, conversion.evidence)
    unfinished = [match.trial for match in matches if match.has_timed_out]
    if unfinished and conversion.verdict is DeckVerdict.DIFFERS:
        conversion.verdict = DeckVerdict.TIMED_OUT
        conversion.question = f"with the report's count, {unfinished[0].cause}"
        conversion.answer = _answer(workers, unfinished[0])
    if plain and trial.failure:
        conversion.plain = "the exact model has not run"
    elif plain:
        _make_plain(workers, deck, setting, olds, conversion)
    return conversion


def _answer(workers: ArchiveWorkers, trial: trials.Trial) -> str:
    if trial.failure is DeckVerdict.TIMED_OUT:
        return line("time_limit", int(10 * max(workers.time_limit, 1)))
    return trial.answer or (SKIP if trial.failure else "")


def _note_files(conversion: Conversion, named: dict[str, str], runs: list[trials.Trial]) -> None:
    """A file that the deck only writes is a result of an old run, and not its data."""
    files, outputs = dict(named), set(runs[0].outputs)
    for each in runs:
        files |= each.data_files
    if not runs[0].may_read:
        outputs |= files.keys()
    conversion.data_files = {name: file for name, file in files.items() if name not in outputs}
    conversion.outputs = sorted(outputs)


def _judge(conversion: Conversion, guess: str) -> None:
    """The verdict of a deck that has run, and what is left to decide."""
    evidence = conversion.evidence
    if not evidence:
        if guess:
            question = f"taken as dialect {conversion.dialect}, because {guess}; is that right?"
            conversion.ask(question, line("dialect", conversion.dialect))
        return
    is_lost = any(each.is_lost for each in evidence)
    is_proved = any(each.is_identical for each in evidence) and not is_lost
    doubts = [each for each in evidence if not each.is_identical and not each.stored]
    others = ", ".join(e.report for e in doubts if not e.is_inconclusive and not e.lacks_earlier)
    cut = ", ".join(each.report for each in evidence if each.is_inconclusive)
    late = any(each.lacks_earlier for each in doubts)
    if is_proved:
        conversion.verdict = DeckVerdict.IDENTICAL
    elif is_lost or others:
        conversion.verdict = DeckVerdict.DIFFERS
    else:
        conversion.verdict = DeckVerdict.NEEDS_INPUT if late else DeckVerdict.INCONCLUSIVE
    if cut:
        conversion.ask(
            f"is there a whole copy of {cut}, with its entities?", "" if is_proved else SKIP
        )
    _ask_for_earlier(conversion, doubts)
    if others:
        question = f"did another version of the deck, or other commands, print {others}?"
        conversion.ask(question, 'commands = ["RESET", "START 100"]  # as they were typed')


def _ask_for_earlier(conversion: Conversion, doubts: list[FittingReport]) -> None:
    if late := ", ".join(each.report for each in doubts if each.lacks_earlier):
        question = f"an earlier report is missing for {late}: add it, or say what was typed"
        conversion.ask(question, 'commands = ["START 100,NP", "RESET", "START 1000"]')


def _make_plain(
    workers: ArchiveWorkers,
    deck: ArchivedDeck,
    setting: Setting,
    olds: ReportsByPath,
    conversion: Conversion,
) -> None:
    """A plain source must also reproduce each report that the exact one does."""
    proofs = [evidence for evidence in conversion.evidence if evidence.printed]
    counts = list(dict.fromkeys([None, *(evidence.start for evidence in proofs)]))
    try:
        plain = workers.run(trials.as_plain, deck.path, deck.options_for(setting), counts)
    except WorkerLost as lost:
        conversion.plain = f"its check has no result: {lost}"
        return
    conversion.plain = plain.verdict
    if not plain.source:
        return
    anew = []
    for old in conversion.evidence:
        if (new := for_plain(old, plain.runs.get(old.start, []), olds)) is None:
            what = "has all the figures stored from" if old.stored else "reproduces"
            conversion.plain = f"only the exact model {what} {old.report}"
            return
        anew.append(new)
    conversion.source, conversion.is_plain = plain.source, True
    conversion.baseline, conversion.evidence = plain.runs[None], anew
