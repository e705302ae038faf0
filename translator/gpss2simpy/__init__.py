"""Translate GPSS decks into SimPy code.

The translator is imported on first use, so that the command can first take care of Ctrl-C.
"""

from __future__ import annotations

import warnings
from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Mapping

    from simpy_gpss import Limits, Model, Value
    from simpy_gpss.model.base import AnyModel

    from .problems import DeckError, DeckWarning, Problem
    from .verifying.plain import NotProved
    from .verifying.verdict import Verdict
else:

    def __getattr__(name):
        if name == "NotProved":
            from .verifying.plain import NotProved

            return NotProved
        if name not in ("DeckError", "DeckWarning", "Problem"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import problems

        return getattr(problems, name)


__all__ = ["DeckError", "DeckWarning", "NotProved", "Problem", "compare", "load", "translate"]


def translate(
    text: str,
    dialect: str | None = None,
    *,
    name: str = "deck.gps",
    plain: bool = False,
    start: int | None = None,
    **options: Any,
) -> str:
    """The Python source for a deck. `name` is its file name, which also names the class.

    `start` supplies or replaces the last START's count. With `plain` it is plain SimPy, which is
    first run against the exact model. Raises DeckError, of the kind NotProved if the two disagree.
    Each note on the deck is a DeckWarning. The other keywords are the fields of
    `gpss2simpy.options.Options`.
    """
    from .options import Options
    from .pipeline import check_text

    checked = check_text(text, Options(dialect, start=start, **options), name)
    _warn(checked.warnings(tell_of_start=True))
    if not plain:
        return checked.python()
    from .verifying.plain import checked_plain

    return checked_plain(checked, start).source


def compare(
    model: type[AnyModel] | str | PathLike[str],
    report: str | PathLike[str],
    dialect: str | None = None,
    *,
    start: int | None = None,
    until: float | None = None,
    seed: int | None = None,
    parameters: Mapping[str, Value] | None = None,
    limits: Limits | None = None,
    **options: Any,
) -> Verdict:
    """Run a model class, a deck or `model.py[:Class]`, and hold it against an old report's file.

    The result's `identical` is the answer. Without a START or `start`, the count is the report's.
    The other keywords are those of `load`. Raises DeckError, or SimulationError if the run stops.
    """
    from pathlib import Path

    from .models.subjects import DeckSubject, open_subject
    from .options import Options
    from .verifying.verdict import judge, read_for

    olds, settled = read_for(model, Path(report), Options(dialect, **options))
    subject = open_subject(model, settled)
    if isinstance(subject, DeckSubject):
        _warn(subject.checked.warnings())
    return judge(
        subject,
        olds,
        start,
        until,
        parameters=parameters,
        seed=seed,
        limits=limits,
        allow=settled.allow,
    )


def load(path: str | PathLike[str], dialect: str | None = None, **options: Any) -> type[Model]:
    """The model class for a deck file. Raises DeckError; each note is a DeckWarning."""
    from .models.subjects import DeckSubject
    from .options import Options
    from .pipeline import check_file

    checked = check_file(path, Options(dialect, **options))
    _warn(checked.warnings())
    return DeckSubject(checked).model


def _warn(notes: list[DeckWarning]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
