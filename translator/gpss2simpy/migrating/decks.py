"""The distinct decks of an archive, each with the runs that it has had."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import NamedTuple

from simpy_gpss.experiments.workers import WorkerLost

from ..options import Options
from ..reading.documents import file_and_number, is_markup
from . import trials
from .findings import Claim, DeckVerdict
from .naming import class_of, modules_for, visible
from .recognizing import DeckFile
from .trials import Shape, Trial
from .workers import ArchiveWorkers


class Setting(NamedTuple):
    dialect: str | None
    start: int | None = None
    """The count, in place of the deck's own."""
    commands: tuple[str, ...] = ()
    """Worked out from reports. They follow the deck, in place of any in migration.toml."""


@dataclass(eq=False)
class ArchivedDeck:
    files: list[DeckFile]
    """The deck's copies. The first is the one that is translated."""
    options: Options
    """The options, with the `commands` and `start` that migration.toml gives this deck."""
    claim: Claim
    shapes: dict[str, Shape] = field(default_factory=dict)
    trials: dict[Setting, Trial] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return self.files[0].path

    def options_for(self, setting: Setting) -> Options:
        return replace(
            self.options,
            dialect=setting.dialect,
            start=setting.start or (None if setting.commands else self.options.start),
            commands=setting.commands or self.options.commands,
            class_name=class_of(self.claim.decision.module),
        )

    def outline(self, workers: ArchiveWorkers, dialects: list[str]) -> None:
        if self.files[0].is_native:
            dialects = [name for name in dialects if name == self.files[0].dialect]
        with suppress(WorkerLost):  # its translation will meet the same fate, and tell of it
            self.shapes = workers.read(trials.shapes_of, self.path, self.options, dialects)

    def attempt(self, workers: ArchiveWorkers, setting: Setting) -> Trial:
        """Each setting is run once, and none that would take as long as one that timed out."""
        if setting not in self.trials:
            trial, arguments = Trial(), (self.path, self.options_for(setting))
            try:
                trial = workers.read(trials.translate, *arguments)
                if slow := self.timed_out_by(setting):
                    trial.failure, trial.cause = slow.failure, slow.cause
                if not trial.failure:
                    trial = workers.run(trials.run, *arguments)
            except WorkerLost as lost:
                trial.failure = DeckVerdict.TIMED_OUT if lost.timed_out else DeckVerdict.REFUSED
                trial.cause = str(lost)
            self.trials[setting] = trial
        return self.trials[setting]

    def timed_out_by(self, setting: Setting) -> Trial | None:
        slow = (s for s, trial in self.trials.items() if trial.failure is DeckVerdict.TIMED_OUT)
        return next((self.trials[s] for s in slow if self.length(s) <= self.length(setting)), None)

    def length(self, setting: Setting) -> float:
        shape = self.shapes.get(setting.dialect or "")
        if setting.commands:
            return inf
        return setting.start or (shape and shape.own_count) or inf


def parts_of_others(files: list[DeckFile]) -> set[str]:
    """Files that only include each other are no parts: their mistake must be told."""
    included = {path for file in files for path in file.includes}
    return {path for file in files if file.path not in included for path in file.includes}


def distinct_decks(
    files: list[DeckFile], options: Options, claims: dict[str, Claim], taken: set[str], archive: str
) -> list[ArchivedDeck]:
    """A file that has a table in migration.toml stays a deck of its own, whatever it holds now."""
    included = parts_of_others(files)
    groups: list[list[DeckFile]] = []
    copies: dict[str, list[DeckFile]] = {}
    for file in sorted(files, key=lambda file: (file.path not in claims, _originality(file))):
        if file.path not in claims and file.path in included and not file.is_whole:
            continue
        if file.path in claims or file.fingerprint not in copies:
            groups.append([file])
            copies.setdefault(file.fingerprint, groups[-1])
        else:
            copies[file.fingerprint].append(file)
    groups.sort(key=lambda group: group[0].path)
    new = {g[0].path: Claim(visible(g[0].path), is_found=True) for g in groups} | claims
    unnamed = [path for path, claim in new.items() if not claim.decision.module]
    for path, module in modules_for(unnamed, taken, archive).items():
        new[path].decision = replace(new[path].decision, module=module)
    decks = []
    for group in groups:
        decision = (claim := new[group[0].path]).decision
        own = replace(options, commands=decision.commands, start=decision.start)
        decks.append(ArchivedDeck(group, own, claim))
    return decks


def _originality(file: DeckFile) -> tuple[bool, bool, int, int, str]:
    """A copy tends to be in a document, to lie deeper, and to have the longer name."""
    is_listed = is_markup(file_and_number(Path(file.path))[0])
    return not file.is_native, is_listed, file.path.count("/"), len(file.path), file.path


def attempt_all(
    workers: ArchiveWorkers, stage: str, wanted: Iterable[tuple[ArchivedDeck, Setting]]
) -> None:
    """A deck's runs take turns, the shortest first, so that one time-out spares the others."""
    settings: dict[ArchivedDeck, dict[Setting, None]] = defaultdict(dict)
    for deck, setting in wanted:
        if setting not in deck.trials:
            settings[deck][setting] = None

    def attempt(deck: ArchivedDeck) -> None:
        for setting in sorted(settings[deck], key=deck.length):
            deck.attempt(workers, setting)

    workers.each(stage, attempt, list(settings))
