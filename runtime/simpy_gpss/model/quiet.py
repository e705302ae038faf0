"""How the tools run a model: it prints nothing, and the files that it writes stay in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import TypeVar

from ..core.arithmetic import Value
from ..core.limits import Limits
from ..io.files import Folders
from ..results import Results
from .base import AnyModel, engine_of
from .parameters import keywords_for

M = TypeVar("M", bound=AnyModel)


def quiet_model(
    model_class: type[M],
    parameters: Mapping[str, Value] | None = None,
    *,
    seed: int | None = None,
    limits: Limits | None = None,
    allow: Iterable[str | PathLike[str]] = (),
    folders: Folders | None = None,
    journal: Callable[[str], object] | None = None,
    every_start: bool = False,
) -> M:
    """A new model that is ready for a quiet run. `journal` gets the lines that it would print.

    Its data files are in `folders`, or else in its own folders and those in `allow`.
    """
    model = model_class(seed=seed, limits=limits, **keywords_for(model_class, parameters or {}))
    # Through the class, since a name in a stored file's deck may hide these methods.
    model_class.rehearse(model, every_start=every_start)
    for folder in allow:
        model_class.allow(model, folder)
    if folders is not None:
        engine_of(model).files.folders = lambda: folders
    if journal is not None:
        model.journal = journal
    return model


def reports_of(model: AnyModel, last: Results) -> list[Results]:
    """The reports of a run that returned `last`, which stands in if it made none."""
    return model.reports or [last]
