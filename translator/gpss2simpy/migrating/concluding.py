"""One deck's source and verdict, from the reports that it was paired with."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from simpy_gpss.experiments.workers import WorkerLost
from simpy_gpss.results.printed import printed_rows
from simpy_gpss.testing.cases import Case, Origin, Rows
from simpy_gpss.testing.comparing import differences_from

from ..verifying.verdict import Verdict, hold
from . import trials
from .decisions import Decision, line
from .decks import ArchivedDeck, ArchiveWorkers, Setting
from .evidence import series_would_lose_a_test, with_stored_evidence
from .findings import SKIP, Conversion, DeckVerdict, FittingReport
from .pairing import Match

_FOLDER, _PROJECT = "folder", "project"
"""Where a dialect may come from that the deck leaves open."""


def conclude(
    workers: ArchiveWorkers,
    deck: ArchivedDeck,
    matches: list[Match],
    folder_dialect: str | None,
    plain: bool,
) -> Conversion:
    matches = sorted(matches, key=lambda match: match.report.path)
    if matches:
        setting, origin = _as_decided(deck, matches), ""
    else:
        setting, origin = _unproved(workers, deck, folder_dialect)
    trial = deck.attempt(workers, setting)
    first, options = deck.files[0], deck.options_for(setting)
    conversion = Conversion(
        deck.path,
        trial.failure or DeckVerdict.NO_REPORT,
        dialect=trial.dialect,
        commands=tuple(options.commands),
        count=trial.count,
        notes=list(trial.notes),
        evidence=[_evidence(match, setting) for match in matches],
        baseline=trial.reports,
        includes=first.includes,
        question=trial.cause,
        answer=_answer(workers, trial),
    )
    if origin == _FOLDER:
        taken = f"so it follows its folder, which shows {setting.dialect}"
        conversion.notes.append(f"the deck leaves its dialect open, {taken}")
    if options.start:
        conversion.notes.append(f"its count is {options.start}, by `start` in migration.toml")
    if (decided := deck.claim.decision.dialect) and first.dialect not in ("", decided):
        conversion.notes.append(f"it says {first.dialect}, but migration.toml makes it {decided}")
    if origin == _PROJECT or any(m.is_identical and m.setting == setting for m in matches):
        conversion.worked_out = _worked_out(setting)
    if trial.failure is DeckVerdict.REFUSED or not trial.source:
        return conversion
    conversion.module, conversion.class_name = deck.names
    conversion.source = trial.source
    _note_files(conversion, first.data_files, [trial, *(match.trial for match in matches)])
    if not trial.failure:
        olds = {match.report.path: match.report.olds for match in matches}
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
        _make_plain(workers, deck, setting, matches, conversion)
    return conversion


def _answer(workers: ArchiveWorkers, trial: trials.Trial) -> str:
    if trial.failure is DeckVerdict.TIMED_OUT:
        return line("time_limit", int(10 * max(workers.time_limit, 1)))
    return trial.answer or (SKIP if trial.failure else "")


def _worked_out(setting: Setting) -> dict[str, object]:
    found: dict[str, object] = {"dialect": setting.dialect}
    if setting.commands:
        return found | {"commands": list(setting.commands), "start": setting.start}
    return found | ({"start": setting.start} if setting.start else {})


def _note_files(conversion: Conversion, named: dict[str, str], runs: list[trials.Trial]) -> None:
    """A file that the deck only writes is a result of an old run, and not its data."""
    files, outputs = dict(named), set(runs[0].outputs)
    for each in runs:
        files |= each.data_files
    if not runs[0].may_read:
        outputs |= files.keys()
    conversion.data_files = {name: file for name, file in files.items() if name not in outputs}
    conversion.outputs = sorted(outputs)


def _as_decided(deck: ArchivedDeck, matches: list[Match]) -> Setting:
    """Reports settle only what migration.toml leaves open."""
    decision = deck.claim.decision

    def loses_a_test(setting: Setting) -> bool:
        paths = [m.report.path for m in matches if m.is_identical and m.setting == setting]
        return bool(setting.commands) and series_would_lose_a_test(deck, paths)

    allowed = [m for m in matches if _allows(decision, m.setting) and not loses_a_test(m.setting)]
    if not allowed:
        return Setting(decision.dialect or matches[0].setting.dialect)
    best = _best_proved(allowed)
    has_count = decision.start or any("START" in each.upper() for each in decision.commands)
    return best._replace(start=None) if has_count and not best.commands else best


def _allows(decision: Decision, setting: Setting) -> bool:
    """A series may go on from where the table's commands or count end."""
    decided = decision.commands + ((f"START {decision.start}",) if decision.start else ())
    goes_on = not setting.commands or setting.commands[: len(decided)] == decided
    return goes_on and decision.dialect in (None, setting.dialect)


def _best_proved(matches: list[Match]) -> Setting:
    """The deck's own count if a report confirms it, and else the setting that most reports share."""
    shared = Counter(match.setting for match in matches if match.is_identical)

    # One module has one list of commands, and can be tested with any count.
    testable = Counter(setting.commands for setting in shared.elements())

    def weakness(match: Match) -> tuple[int, ...]:
        differences = 0 if match.verdict is None else match.verdict.differences
        has_failed, is_typed = match.verdict is None, match.setting.start is not None
        commands = match.setting.commands
        breadth = -testable[commands], bool(commands), is_typed, -shared[match.setting]
        return not match.is_identical, has_failed, *breadth, differences

    best = min(matches, key=weakness)
    if best.setting.commands and not best.is_identical:  # a guess is not recorded
        first = best.setting.commands[0]
        is_fresh = (
            first.startswith("START") and not best.deck.shapes[best.report.dialect].has_own_run
        )
        return Setting(best.setting.dialect, int(first.removeprefix("START")) if is_fresh else None)
    own = Setting(best.setting.dialect)
    runs_by_itself = own in best.deck.trials and best.deck.trials[own].reports
    return own if runs_by_itself and not best.is_identical else best.setting


def _unproved(
    workers: ArchiveWorkers, deck: ArchivedDeck, folder_dialect: str | None
) -> tuple[Setting, str]:
    """The setting, and the origin of its dialect if the deck has left that open."""
    usual = Setting(deck.claim.decision.dialect or deck.files[0].dialect or deck.options.dialect)
    former = deck.claim.former_dialect
    if not usual.dialect and (former or folder_dialect):
        with suppress(WorkerLost):  # its run will meet the same fate, and tell of it
            alone = workers.read(trials.translate, deck.path, deck.options_for(usual))
            if not alone.guess or (alone.source and alone.dialect == former and not folder_dialect):
                return usual, ""
        if deck.attempt(workers, following := Setting(former or folder_dialect)).source:
            return following, _PROJECT if former else _FOLDER
    return usual, ""


def _evidence(match: Match, module: Setting) -> FittingReport:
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
    matches: list[Match],
    conversion: Conversion,
) -> None:
    """A plain source must also reproduce each report that the exact one does."""
    proofs = [evidence for evidence in conversion.evidence if evidence.printed]
    olds = {match.report.path: match.report.olds for match in matches}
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
        new, run = old, plain.runs.get(old.start, [])
        if old.stored:
            new = replace(old, run=run if old.start else [])
            case = Case("", Origin.REAL_REPORT, old.start, old.printed)
            holds = old.is_lost or not differences_from(case, run)
        elif old.printed:
            verdict = hold(olds[old.report], run, old.start, is_plain=True)
            new = _reproduced(old.report, verdict, old.start)
            holds = verdict.identical and verdict.figures > 0
        else:
            holds = True
        if not holds:
            what = "has all the figures stored from" if old.stored else "reproduces"
            conversion.plain = f"only the exact model {what} {old.report}"
            return
        anew.append(new)
    conversion.source, conversion.is_plain = plain.source, True
    conversion.baseline, conversion.evidence = plain.runs[None], anew
