"""The keywords of a model's `setup`."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from numbers import Real
from typing import Any

from ..core.arithmetic import Truncated, Value
from ..core.errors import DroppedFraction, ParameterError

_WHOLE = (int, int | None, Truncated, "int", "int | None", "Truncated")


def declared_by(model_class: Any) -> dict[str, inspect.Parameter]:
    _, *declared = inspect.signature(model_class.setup).parameters.values()
    return {p.name: p for p in declared if p.default is not p.empty}


def keywords_for(model_class: Any, given: Mapping[str, Value]) -> dict[str, Value]:
    """The given values under the names that `setup` has for them."""
    known, keywords = declared_by(model_class), {}
    for name, value in given.items():
        spellings = (name, *(name.lower() + end for end in ("", "_", "_initial", "_capacity")))
        if (keyword := next((s for s in spellings if s in known), None)) is None:
            listed = ", ".join(known) or "none"
            raise ParameterError(f"unknown parameter {name}; the model has: {listed}")
        if isinstance(value, str) and isinstance(known[keyword].default, int | float):
            raise ParameterError(f"parameter {name} takes a number, not {value!r}")
        if known[keyword].annotation in _WHOLE and isinstance(value, Real) and value % 1:
            raise DroppedFraction(
                f"parameter {name} takes a whole number, not {value}: "
                f"in {model_class.dialect.title} this model would drop the fraction"
            )
        keywords[keyword] = value
    return keywords
