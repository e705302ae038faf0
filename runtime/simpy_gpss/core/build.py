"""Which of the two builds of the runtime is in use."""

from importlib.machinery import EXTENSION_SUFFIXES
from typing import Literal

from . import arithmetic


def build_in_use() -> Literal["compiled", "uncompiled"]:
    # A build compiles all of its modules or none, so that one speaks for the rest.
    return "compiled" if arithmetic.__file__.endswith(tuple(EXTENSION_SUFFIXES)) else "uncompiled"
