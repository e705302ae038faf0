"""The distinct decks of an archive, each with the runs that it has had."""

from __future__ import annotations

import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from pathlib import Path
from typing import NamedTuple, TypeVar

from simpy_gpss.experiments.workers import POLL_SECONDS, WorkerLost, Workers
from simpy_gpss.io.progress import Status, progress_bar

from ..options import Options
from ..reading.documents import file_and_number, is_markup
from . import trials
from .findings import Claim, DeckVerdict
from .naming import ModuleNames, names_for, names_of, visible
from .recognizing import DeckFile
from .trials import Shape, Trial

_T = TypeVar("_T")
_R = TypeVar("_R")
_READING_SECONDS = 60.0
_SAFE_PATH = "PYTHONSAFEPATH"


@dataclass
class ArchiveWorkers:
    """The pool of workers, with a migration's time limits and progress."""

    pool: Workers
    time_limit: float
    status: Status = ("looking for files", 0, 1)

    def each(self, stage: str, job: Callable[[_T], _R], items: Sequence[_T]) -> list[_R]:
        """The jobs' results, in order. A job runs in a thread, and leaves its work to a process."""
        futures = [self.pool.threads.submit(job, item) for item in items]
        for done, future in enumerate(futures):
            self.status = stage, done, len(futures)
            while not wait([future], POLL_SECONDS).done:
                self.status = stage, sum(each.done() for each in futures), len(futures)
        return [future.result() for future in futures]

    def run(self, function: Callable[..., _R], *arguments: object, at_least: float = 0) -> _R:
        """Call a function in this thread's process, within the time limit. Raises WorkerLost."""
        try:
            return self.pool.call(partial(function, *arguments), max(self.time_limit, at_least))
        except WorkerLost as lost:
            if lost.timed_out:
                raise WorkerLost(f"{lost}; raise the time limit", timed_out=True) from None
            raise
        except Exception as error:
            raise WorkerLost(f"gpss2simpy failed on it: {type(error).__name__}: {error}") from error

    def read(self, function: Callable[..., _R], *arguments: object) -> _R:
        """Like `run`, for work that always ends, which a short limit is not meant to cut off."""
        return self.run(function, *arguments, at_least=_READING_SECONDS)


@contextmanager
def archive_workers(archive: Path, jobs: int | None, time_limit: float) -> Iterator[ArchiveWorkers]:
    # Else a new process imports from the folder that it starts in, which may be the archive.
    before, os.environ[_SAFE_PATH] = os.environ.get(_SAFE_PATH), "1"
    try:
        with Workers(jobs, partial(_settle_in, archive)) as pool:
            workers = ArchiveWorkers(pool, time_limit)
            with progress_bar(lambda: workers.status):
                yield workers
    finally:
        if before is None:
            os.environ.pop(_SAFE_PATH, None)
        else:
            os.environ[_SAFE_PATH] = before


def _settle_in(archive: Path) -> None:
    warnings.simplefilter("ignore")
    os.chdir(archive)  # a deck reaches its own folder and the working folder, and no other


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
    names: ModuleNames
    options: Options
    """The options, with the `commands` and `start` that migration.toml gives this deck."""
    claim: Claim = field(default_factory=Claim)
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
            class_name=self.names.class_name,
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
    for path, names in names_for(unnamed, taken, archive).items():
        new[path].decision = replace(new[path].decision, module=names.module)
    decks = []
    for group in groups:
        decision = (claim := new[group[0].path]).decision
        own = replace(options, commands=decision.commands, start=decision.start)
        decks.append(ArchivedDeck(group, names_of(decision.module), own, claim))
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
