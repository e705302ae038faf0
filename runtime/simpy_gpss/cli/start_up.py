"""Ctrl-C while `python model.py` is still importing the runtime."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType


@contextmanager
def quiet_if_interrupted() -> Iterator[None]:
    """An importer can still catch the interrupt. If none does, it prints no traceback."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        quiet, usual_hook = interrupt, sys.excepthook

        def hook(
            kind: type[BaseException], error: BaseException, traceback: TracebackType | None
        ) -> None:
            if error is not quiet:
                usual_hook(kind, error, traceback)

        sys.excepthook = hook
        raise
