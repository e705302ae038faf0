"""Translate GPSS decks into SimPy code.

The translator is imported on first use, so that the command can first take care of Ctrl-C.
"""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simpy_gpss import Model

    from .problems import DeckError, Problem
else:

    def __getattr__(name):
        if name not in ("DeckError", "Problem"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import problems

        return getattr(problems, name)


__all__ = ["DeckError", "Problem", "load", "translate"]


def translate(
    text: str, dialect: str | None = None, *, name: str = "deck.gps", **options: Any
) -> str:
    """The Python source for a deck. `name` is its file name, which also names the class.

    Raises DeckError. The other keywords are the fields of `gpss2simpy.options.Options`.
    """
    from .options import Options
    from .pipeline import check_text

    return check_text(text, Options(dialect, **options), name).python()


def load(path: str | PathLike[str], dialect: str | None = None, **options: Any) -> type[Model]:
    """The model class for a deck file."""
    from .options import Options
    from .pipeline import check_file

    return check_file(path, Options(dialect, **options)).model()
