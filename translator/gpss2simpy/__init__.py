"""Translate GPSS decks into SimPy code."""

from __future__ import annotations

from os import PathLike
from typing import Any

from simpy_gpss import Model

from .options import Options
from .pipeline import check_file, check_text
from .problems import DeckError, Problem

__all__ = ["DeckError", "Problem", "load", "translate"]


def translate(
    text: str, dialect: str | None = None, *, name: str = "deck.gps", **options: Any
) -> str:
    """The Python source for a deck. `name` is its file name, which also names the class.

    Raises DeckError. The other keywords are the fields of `gpss2simpy.options.Options`.
    """
    return check_text(text, Options(dialect, **options), name).python()


def load(path: str | PathLike[str], dialect: str | None = None, **options: Any) -> type[Model]:
    """The model class for a deck file."""
    return check_file(path, Options(dialect, **options)).model()
