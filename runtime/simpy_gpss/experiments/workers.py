"""Getting replications done, whatever becomes of a worker."""

from __future__ import annotations

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from ..io.progress import progress_bar
from .outcome import CANCELLED, INTERRUPTED
from .replication import Measured, Replication, run_replication

Submit = Callable[[Replication], Future[Measured | str]]
_MOST_SUBMITTED = 4096  # enough to keep a large cluster busy
_POLL_SECONDS = 0.2  # on Windows a wait without a timeout is deaf to Ctrl-C


class Work:
    """The replications so far, each with its figures or the cause of its failure."""

    def __init__(self, submit: Submit) -> None:
        self._submit = submit
        self.replications: list[Replication] = []
        self.outcomes: list[Measured | str] = []
        self.interrupted = False

    def perform(self, more: list[Replication]) -> None:
        outcomes: dict[int, Measured | str] = {}
        done, total = len(self.outcomes), len(self.outcomes) + len(more)
        with progress_bar(lambda: ("replications", done + len(outcomes), total)):
            try:
                _collect(more, self._submit, outcomes)
            except KeyboardInterrupt:
                self.interrupted = True
        self.replications += more
        self.outcomes += [outcomes.get(index, INTERRUPTED) for index in range(len(more))]


def _collect(
    replications: list[Replication], submit: Submit, outcomes: dict[int, Measured | str]
) -> None:
    waiting = enumerate(replications)
    running: dict[Future[Measured | str], int] = {}
    finished: SimpleQueue[Future[Measured | str]] = SimpleQueue()
    try:
        while len(outcomes) < len(replications):
            for index, replication in islice(waiting, _MOST_SUBMITTED - len(running)):
                try:
                    future = submit(replication)
                except RuntimeError as error:  # the executor is broken or shut down
                    outcomes[index] = _cause(error)
                else:
                    running[future] = index
                    future.add_done_callback(finished.put)
            try:
                future = finished.get(bool(running), _POLL_SECONDS)
            except Empty:
                continue
            outcomes[running[future]] = _outcome(future)
            del running[future]
    finally:
        for future, index in running.items():
            if future.done():
                outcomes[index] = _outcome(future)
            else:
                future.cancel()


def _outcome(future: Future[Measured | str]) -> Measured | str:
    if future.cancelled():
        return CANCELLED
    return _cause(error) if (error := future.exception()) is not None else future.result()


def _cause(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(error, BrokenExecutor):
        return "a worker process died"
    return f"{type(error).__name__}: {error}"


@contextmanager
def submitter(executor: Executor | None, jobs: int | None) -> Iterator[Submit]:
    if executor is not None:
        yield lambda replication: executor.submit(run_replication, replication)
        return
    workers = _Workers(jobs)
    try:
        yield workers.submit
    finally:
        workers.close()


def serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that is killed."""

    def watch() -> None:
        while os.getppid() == parent or os.name != "posix":
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class _Workers:
    """Each thread feeds a process of its own, because one death breaks a shared pool for all.

    The processes are loky's, which need no `if __name__ == "__main__"` in the caller's script.
    """

    def __init__(self, jobs: int | None) -> None:
        import loky

        self._new_process = partial(
            loky.ProcessPoolExecutor, 1, initializer=serve, initargs=(os.getpid(),)
        )
        self._threads = ThreadPoolExecutor(jobs or loky.cpu_count())
        self._processes: dict[int, Any] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, replication: Replication) -> Future[Measured | str]:
        return self._threads.submit(self._run, replication)

    def _run(self, replication: Replication) -> Measured | str:
        try:
            return self._attempt(replication)
        except BrokenExecutor:  # the death may have had nothing to do with this run
            return self._attempt(replication)

    def _attempt(self, replication: Replication) -> Measured | str:
        thread = threading.get_ident()
        try:
            with self._lock:
                if self._closed:
                    return INTERRUPTED
                if thread not in self._processes:
                    self._processes[thread] = self._new_process()
                future: Future[Measured | str] = self._processes[thread].submit(
                    run_replication, replication
                )
            return future.result()
        except BrokenExecutor:
            with self._lock:
                del self._processes[thread]
            raise

    def close(self) -> None:
        with self._lock:
            self._closed = True
            processes = list(self._processes.values())
        for process in processes:
            process.shutdown(kill_workers=True)
        self._threads.shutdown(cancel_futures=True)
