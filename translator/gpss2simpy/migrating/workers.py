"""The worker processes in which a migration reads and runs decks."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from simpy_gpss.experiments.workers import POLL_SECONDS, WorkerLost, Workers
from simpy_gpss.io.progress import Status, progress_bar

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
