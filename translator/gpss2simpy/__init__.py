"""Translate GPSS decks into SimPy code.

`translate` gives a deck's Python source, `load` gives its model class, and `compare` checks a model
against a report of the old simulator.
"""

from __future__ import annotations

import warnings
from importlib import import_module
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
    # The translator is imported on first use, so that the command can first take care of Ctrl-C.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = ".verifying.plain" if name == "NotProved" else ".problems"
        return getattr(import_module(module, __name__), name)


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
    """Translate the text of a GPSS deck, and return the source of a Python module.

    `dialect` is "classic", "world", "pc", "h" or "ibm"; by default the deck decides. `name` is the
    deck's file name, which appears in messages and names the model class. `start` supplies or
    replaces the termination count of the last START. The other keywords are the fields of
    `gpss2simpy.options.Options`.

    With `plain`, the source is plain SimPy, and is first run against the exact model.

    Raises `DeckError` if the deck cannot be translated, and its subclass `NotProved` if the plain
    model fails that check. Each note on the deck is issued as a `DeckWarning`.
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
    """Run a model, compare its figures with a report of the old simulator, and return a `Verdict`.

    `model` is a model class, the path of a deck, or the path of a Python file such as "model.py" or
    "model.py:Class". `report` is the path of a GPSS World or GPSS/PC report, or a GPSS/H listing.
    A deck is read in the report's dialect, unless `dialect` is given.

    The run ends at the termination count `start` or the clock time `until`. Without these and
    without a START, the count is taken from the report. `seed`, `parameters` and `limits` are
    passed to the model, and the other keywords are those of `load`.

    Raises `DeckError` if a file cannot be used, and `SimulationError` if an error stops the run.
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
    """Translate the GPSS deck in the file `path`, and return its model class. No file is written.

    `dialect` is "classic", "world", "pc", "h" or "ibm"; by default the deck decides. The other
    keywords are the fields of `gpss2simpy.options.Options`.

    Raises `DeckError` if the deck cannot be translated. Each note on the deck is issued as a
    `DeckWarning`.
    """
    from .models.subjects import DeckSubject
    from .options import Options
    from .pipeline import check_file

    checked = check_file(path, Options(dialect, **options))
    _warn(checked.warnings())
    return DeckSubject(checked).model


def _warn(notes: list[DeckWarning]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
