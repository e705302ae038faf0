"""The pool of worker processes, for replications and migrations."""

from __future__ import annotations

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

POLL_SECONDS = 0.2  # on Windows a wait without a timeout is deaf to Ctrl-C
_R = TypeVar("_R")


class WorkerLost(Exception):
    """A call has no result, because its process died or was stopped."""

    def __init__(self, cause: str, *, timed_out: bool = False) -> None:
        super().__init__(cause)
        self.timed_out = timed_out


class Workers(Executor):
    """Each thread feeds a process of its own, so that ending one loses no other's work.

    The processes are loky's, which need no `if __name__ == "__main__"` in the caller's script.
    Each begins with `prepare`. Shutting down kills them. None is started for the first
    `head_start` seconds, in which the caller can cancel calls and make them itself.
    """

    def __init__(
        self, jobs: int | None, prepare: Callable[[], object] | None = None, head_start: float = 0
    ) -> None:
        import loky

        self._begin = time.monotonic() + head_start
        self._closed = threading.Event()
        self.threads = ThreadPoolExecutor(
            jobs or loky.cpu_count(),
            initializer=lambda: self._closed.wait(self._begin - time.monotonic()),
        )
        self._new_process = partial(
            loky.ProcessPoolExecutor, 1, initializer=_serve, initargs=(os.getpid(), prepare)
        )
        self._processes: dict[int, Any] = {}
        self._lock = threading.Lock()

    @property
    def is_holding_back(self) -> bool:
        """Whether the caller's head start still lasts."""
        return time.monotonic() < self._begin

    def submit(self, function: Callable[..., _R], /, *args: Any, **keywords: Any) -> Future[_R]:
        return self.threads.submit(self.call, partial(function, *args, **keywords))

    def call(self, function: Callable[[], _R], seconds: float = threading.TIMEOUT_MAX) -> _R:
        """From one of `threads`, call `function` in that thread's process. Raises WorkerLost."""
        thread = threading.get_ident()
        for _ in range(2):  # the first death may have had nothing to do with this call
            try:
                if thread not in self._processes:
                    self._send(os.getpid).result()  # the start does not count against `seconds`
                future = self._send(function)
                if wait([future], min(seconds, threading.TIMEOUT_MAX)).done:
                    return future.result()
            except BrokenExecutor:
                self._kill(thread)
            else:
                self._kill(thread)
                raise WorkerLost(f"it was stopped after {seconds:g} seconds", timed_out=True)
        raise WorkerLost("its worker process died, perhaps for lack of memory")

    def _send(self, function: Callable[[], _R]) -> Future[_R]:
        with self._lock:
            if self._closed.is_set():
                raise WorkerLost("it was interrupted")
            if (thread := threading.get_ident()) not in self._processes:
                self._processes[thread] = self._new_process()
            future: Future[_R] = self._processes[thread].submit(function)
        return future

    def _kill(self, thread: int) -> None:
        if (process := self._processes.pop(thread, None)) is not None:
            process.shutdown(kill_workers=True)  # without psutil, loky may wait here for ever

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        with self._lock:
            self._closed.set()
        for thread in list(self._processes):
            self._kill(thread)
        self.threads.shutdown(wait, cancel_futures=cancel_futures)


def _serve(parent: int, prepare: Callable[[], object] | None) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that is killed."""

    def watch() -> None:
        _wait_for_end_of(parent)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    if prepare is not None:
        prepare()


def _wait_for_end_of(parent: int) -> None:
    if os.name == "nt":  # there `getppid` goes on naming a parent that has ended
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(1)
