"""The distinct decks of an archive, each with the runs that it has had."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

from ..options import Options
from . import trials
from .crew import Crew, Lost
from .findings import DeckVerdict
from .naming import ModuleNames, names_for
from .recognizing import DeckFile
from .trials import Shape, Trial


class Setting(NamedTuple):
    dialect: str | None
    start: int | None = None
    """The count, in place of the deck's own."""


@dataclass(eq=False)
class Deck:
    files: list[DeckFile]
    """Its copies. The first is the one that is translated."""
    names: ModuleNames
    options: Options
    shapes: dict[str, Shape] = field(default_factory=dict)
    trials: dict[Setting, Trial] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return self.files[0].path

    def options_for(self, setting: Setting) -> Options:
        name = self.names.class_name
        return replace(self.options, dialect=setting.dialect, start=setting.start, class_name=name)

    def outline(self, crew: Crew, dialects: list[str]) -> None:
        if self.files[0].is_native:
            dialects = [name for name in dialects if name == self.files[0].dialect]
        try:
            self.shapes = crew.read(trials.shapes_of, self.path, self.options, dialects)
        except Lost:
            self.shapes = {}  # its translation will meet the same fate, and tell of it

    def attempt(self, crew: Crew, setting: Setting) -> Trial:
        """Each setting is run once, and none that would take as long as one that timed out."""
        if setting not in self.trials:
            trial, arguments = Trial(), (self.path, self.options_for(setting))
            try:
                trial = crew.read(trials.translate, *arguments)
                if slow := self.timed_out_by(setting):
                    raise Lost(DeckVerdict.TIMED_OUT, slow.cause)
                if not trial.failure:
                    trial = crew.run(trials.run, *arguments)
            except Lost as lost:
                trial.failure, trial.cause = lost.verdict, lost.cause
            self.trials[setting] = trial
        return self.trials[setting]

    def timed_out_by(self, setting: Setting) -> Trial | None:
        slow = (s for s, trial in self.trials.items() if trial.failure is DeckVerdict.TIMED_OUT)
        return next((self.trials[s] for s in slow if self.length(s) <= self.length(setting)), None)

    def length(self, setting: Setting) -> float:
        shape = self.shapes.get(setting.dialect or "")
        return setting.start or (shape and shape.own_count) or inf


def parts_of_others(files: list[DeckFile]) -> set[str]:
    """Files that only include each other are no parts: their mistake must be told."""
    included = {path for file in files for path in file.includes}
    return {path for file in files if file.path not in included for path in file.includes}


def distinct_decks(files: list[DeckFile], options: Options) -> list[Deck]:
    included = parts_of_others(files)
    copies = defaultdict(list)
    for file in sorted(files, key=_originality):
        if file.is_whole or file.path not in included:
            copies[file.fingerprint].append(file)
    groups = sorted(copies.values(), key=lambda group: group[0].path)
    names = names_for([group[0].path for group in groups])
    return [Deck(group, names[group[0].path], options) for group in groups]


def _originality(file: DeckFile) -> tuple[bool, int, int, str]:
    """A copy tends to lie deeper, and to have the longer name."""
    return not file.is_native, file.path.count("/"), len(file.path), file.path


def attempt_all(crew: Crew, stage: str, wanted: Iterable[tuple[Deck, Setting]]) -> None:
    """A deck's runs take turns, the shortest first, so that one time-out spares the others."""
    settings: dict[Deck, dict[Setting, None]] = defaultdict(dict)
    for deck, setting in wanted:
        if setting not in deck.trials:
            settings[deck][setting] = None

    def attempt(deck: Deck) -> None:
        for setting in sorted(settings[deck], key=deck.length):
            deck.attempt(crew, setting)

    crew.each(stage, attempt, list(settings))
