"""A progress bar for long runs on a terminal."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TypeAlias

QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.2

Status: TypeAlias = tuple[str, float, float | None]
"""A description, how much is done, and of how much if that is known."""


@contextmanager
def progress_bar(status: Callable[[], Status]) -> Iterator[None]:
    """A thread asks for the status, so the work itself pays nothing."""
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    painter = threading.Thread(target=_paint, args=(status, done), daemon=True)
    painter.start()
    try:
        yield
    finally:
        done.set()
        painter.join()


def _paint(status: Callable[[], Status], done: threading.Event) -> None:
    if done.wait(QUIET_SECONDS) or not find_spec("rich"):  # a standalone model does without
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    shares_screen = sys.stdout.isatty()
    with Progress(console=console, transient=True, redirect_stdout=shares_screen) as progress:
        task = progress.add_task("", total=None)
        while not done.is_set():
            description, completed, total = status()
            progress.update(task, description=description, completed=completed, total=total)
            done.wait(_REFRESH_SECONDS)
