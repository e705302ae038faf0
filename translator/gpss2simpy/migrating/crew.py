"""Worker processes whose working folder is the archive, and which can be stopped."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Self, TypeVar

from simpy_gpss.experiments.workers import serve

from .findings import DeckVerdict

Progress = Callable[[str, int, int], object]
"""Is told the stage, how many of its steps are done, and of how many."""

_T = TypeVar("_T")
_R = TypeVar("_R")
_POLL_SECONDS = 0.2  # on Windows a wait without a timeout is deaf to Ctrl-C
_READING_SECONDS = 60.0
_SAFE_PATH = "PYTHONSAFEPATH"


class Lost(Exception):
    """A piece of work has no result."""

    def __init__(self, verdict: DeckVerdict, cause: str) -> None:
        super().__init__(verdict, cause)
        self.verdict, self.cause = verdict, cause


def _settle_in(parent: int, archive: Path) -> None:
    serve(parent)
    import_module(f"{__package__}.survey")  # before any deck's time runs
    warnings.simplefilter("ignore")
    os.chdir(archive)  # a deck reaches its own folder and the working folder, and no other


class Crew:
    """Each thread feeds a process of its own, so that ending one loses no other's work."""

    def __init__(
        self, archive: Path, jobs: int | None, time_limit: float, on_progress: Progress
    ) -> None:
        import loky

        self._new_process = partial(
            loky.ProcessPoolExecutor, 1, initializer=_settle_in, initargs=(os.getpid(), archive)
        )
        self._threads = ThreadPoolExecutor(jobs or loky.cpu_count())
        self._time_limit, self._on_progress = time_limit, on_progress
        self._processes: dict[int, Any] = {}
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        # Else a new process imports from the folder that it starts in, which may be the archive.
        self._safe_path = os.environ.get(_SAFE_PATH)
        os.environ[_SAFE_PATH] = "1"
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for thread in list(self._processes):
            self._dismiss(thread)
        self._threads.shutdown()
        if self._safe_path is None:
            os.environ.pop(_SAFE_PATH, None)
        else:
            os.environ[_SAFE_PATH] = self._safe_path

    def each(self, stage: str, job: Callable[[_T], _R], items: Sequence[_T]) -> list[_R]:
        """The jobs' results, in order. A job runs in a thread, and leaves its work to a process."""
        futures = [self._threads.submit(job, item) for item in items]
        for done, future in enumerate(futures):
            self._on_progress(stage, done, len(futures))
            while not wait([future], _POLL_SECONDS).done:
                self._on_progress(stage, sum(each.done() for each in futures), len(futures))
        return [future.result() for future in futures]

    def run(self, function: Callable[..., _R], *arguments: object) -> _R:
        """Call it in this thread's process, within the time limit. Raises Lost."""
        return self._call(self._time_limit, function, *arguments)

    def read(self, function: Callable[..., _R], *arguments: object) -> _R:
        """The same for work that always ends, which a short limit is not meant to cut off."""
        return self._call(max(self._time_limit, _READING_SECONDS), function, *arguments)

    def _call(self, seconds: float, function: Callable[..., _R], *arguments: object) -> _R:
        thread = threading.get_ident()
        for _ in range(2):  # the first death may have had nothing to do with this deck
            try:
                if thread not in self._processes:
                    self._submit(os.getpid).result()
                future = self._submit(function, *arguments)
                if wait([future], min(seconds, threading.TIMEOUT_MAX)).done:
                    return future.result()
            except BrokenExecutor:
                self._dismiss(thread)
                continue
            except Lost:
                raise
            except Exception as error:
                cause = f"gpss2simpy failed on it: {type(error).__name__}: {error}"
                raise Lost(DeckVerdict.REFUSED, cause) from error
            self._dismiss(thread)
            cause = f"it was stopped after {seconds:g} seconds; raise --time-limit"
            raise Lost(DeckVerdict.TIMED_OUT, cause)
        raise Lost(DeckVerdict.REFUSED, "its worker process died, perhaps for lack of memory")

    def _submit(self, function: Callable[..., _R], *arguments: object) -> Future[_R]:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise Lost(DeckVerdict.REFUSED, "the migration was interrupted")
            if thread not in self._processes:
                self._processes[thread] = self._new_process()
            future: Future[_R] = self._processes[thread].submit(function, *arguments)
        return future

    def _dismiss(self, thread: int) -> None:
        with self._lock:
            process = self._processes.pop(thread, None)
        if process is not None:
            process.shutdown(kill_workers=True)
