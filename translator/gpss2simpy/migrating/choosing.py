"""The dialect, count and commands that a deck's module is made with."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from simpy_gpss.experiments.workers import WorkerLost

from ..verifying.series import first_count
from . import trials
from .decisions import Decision
from .decks import ArchivedDeck, Setting
from .pairing import Match
from .workers import ArchiveWorkers


class ChosenSetting(NamedTuple):
    setting: Setting
    is_known: bool = False
    """Whether a report or an earlier module shows it, so that migration.toml should keep it."""
    follows_folder: bool = False
    """Whether the deck leaves its dialect open, and takes that of the files around it."""

    @property
    def worked_out(self) -> dict[str, object]:
        """The lines that the deck's table gains, or with None loses."""
        dialect, start, commands = self.setting
        if not self.is_known:
            return {}
        if commands:
            return {"dialect": dialect, "commands": list(commands), "start": start}
        return {"dialect": dialect, "start": start} if start else {"dialect": dialect}


def choose_setting(
    workers: ArchiveWorkers, deck: ArchivedDeck, matches: list[Match], folder_dialect: str | None
) -> ChosenSetting:
    if matches:
        setting = _as_decided(deck, matches)
        return ChosenSetting(setting, any(m.is_identical and m.setting == setting for m in matches))
    usual = Setting(deck.claim.decision.dialect or deck.files[0].dialect or deck.options.dialect)
    former = deck.claim.former_dialect
    if not usual.dialect and (former or folder_dialect):
        with suppress(WorkerLost):  # its run will meet the same fate, and tell of it
            alone = workers.read(trials.translate, deck.path, deck.options_for(usual))
            if not alone.guess or (alone.source and alone.dialect == former and not folder_dialect):
                return ChosenSetting(usual)
        if deck.attempt(workers, following := Setting(former or folder_dialect)).source:
            return ChosenSetting(following, is_known=bool(former), follows_folder=not former)
    return ChosenSetting(usual)


def _as_decided(deck: ArchivedDeck, matches: list[Match]) -> Setting:
    """Reports settle only what migration.toml leaves open."""
    decision = deck.claim.decision

    def loses_a_test(setting: Setting) -> bool:
        paths = [m.report.path for m in matches if m.is_identical and m.setting == setting]
        return bool(setting.commands) and deck.claim.series_would_lose_a_test(paths)

    allowed = [m for m in matches if _allows(decision, m.setting) and not loses_a_test(m.setting)]
    if not allowed:
        return Setting(decision.dialect or matches[0].setting.dialect)
    best = _best_proved(allowed)
    has_count = any("START" in command.upper().split() for command in decision.as_typed)
    return best._replace(start=None) if has_count and not best.commands else best


def _allows(decision: Decision, setting: Setting) -> bool:
    """A series may go on from where the table's commands or count end."""
    decided = decision.as_typed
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
        has_own_run = best.deck.shapes[best.report.dialect].has_own_run
        count = None if has_own_run else first_count(best.setting.commands)
        return Setting(best.setting.dialect, count)
    own = Setting(best.setting.dialect)
    runs_by_itself = own in best.deck.trials and best.deck.trials[own].reports
    return own if runs_by_itself and not best.is_identical else best.setting
