"""The two kinds of model, which the tools take alike."""

from __future__ import annotations

from typing import TypeAlias

from .. import plain
from ..exact.model import Model
from ..results.visits import Visits

AnyModel: TypeAlias = Model | plain.Model
"""An exact or a plain model. `isinstance` and `issubclass` take it."""


def visits_of(model: AnyModel) -> Visits:
    """`model.visits`, even where a deck's name hides that."""
    return model._visits
