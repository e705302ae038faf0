"""The `gpss2simpy` command. It imports the rest late, once Ctrl-C is taken care of."""

import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn


def perform(argv: Sequence[str] | None = None) -> int:
    """Carry out a command line within this process, and return its exit status."""
    from .dispatch import dispatch

    return dispatch(argv)


def main() -> NoReturn:
    # There is nothing to save yet, and an extension module may turn an interrupt into another error.
    usual_handler = signal.getsignal(signal.SIGINT)
    if usual_handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(128 + number))
    from simpy_gpss.cli.script import INTERRUPTED, interrupt_on_sigterm

    from .dispatch import dispatch

    try:
        signal.signal(signal.SIGINT, usual_handler)
        interrupt_on_sigterm()
        sys.exit(dispatch())
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
