"""Which runtime is in use: its build, and the format of generated files that it runs."""

from importlib.machinery import EXTENSION_SUFFIXES
from typing import Literal

from . import arithmetic
from .errors import FormatError

FORMAT = 3
"""The newest format of generated files that this runtime runs."""


def require_format(needed: int) -> None:
    """Refuse a generated file that needs a newer runtime."""
    if needed > FORMAT:
        raise FormatError(
            f"this model needs runtime format {needed}, and the installed simpy_gpss has "
            f"format {FORMAT}: upgrade gpss2simpy"
        )


def build_in_use() -> Literal["compiled", "uncompiled"]:
    # A build compiles all of its modules or none, so that one speaks for the rest.
    return "compiled" if arithmetic.__file__.endswith(tuple(EXTENSION_SUFFIXES)) else "uncompiled"
