"""The keywords of a model's `setup`."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

from ..core.arithmetic import Truncated, Value
from ..core.errors import DroppedFraction, ParameterError
from .matrix_values import MatrixValues, WholeMatrixValues, by_cell, cell_named

_WHOLE = (int, int | None, Truncated, "int", "int | None", "Truncated")
_WHOLE_MATRIX = (WholeMatrixValues, "WholeMatrixValues")
_MATRIX = (MatrixValues, "MatrixValues", *_WHOLE_MATRIX)
_SUFFIXES = ("", "_", "_initial", "_capacity", "_matrix")


def declared_by(model_class: Any) -> dict[str, inspect.Parameter]:
    """A `setup` with `**rest` has the parameters of the one that it overrides, too."""
    declared: dict[str, inspect.Parameter] = {}
    for owner in reversed(model_class.__mro__):
        if "setup" not in vars(owner):
            continue
        _, *own = inspect.signature(owner.setup).parameters.values()
        inherited, declared = declared, dict(declared) if _takes_rest(owner) else {}
        for p in (p for p in own if p.default is not p.empty):
            is_bare = p.annotation is p.empty and p.name in inherited
            declared[p.name] = p.replace(annotation=inherited[p.name].annotation) if is_bare else p
    return declared


def keywords_for(model_class: Any, given: Mapping[str, Value]) -> dict[str, Value]:
    """The given values under the names that `setup` has for them."""
    if not given:
        return {}
    known, keywords = declared_by(model_class), {}
    matrices = {word: p for word, p in known.items() if p.annotation in _MATRIX}
    for name, value in given.items():
        owner, cell = cell_named(name)
        renamed = getattr(model_class, "deck_names", {}).get(name.upper(), name)
        if parameter := _find(name, known) or _find(renamed, known):
            keyword = parameter.name
        elif (parameter := _find(owner, matrices)) and _takes_rest(model_class):
            keyword = "_".join([parameter.name, *map(str, cell)])
        else:
            listed = ", ".join(known) or "none"
            raise ParameterError(f"unknown parameter {name}; the model has: {listed}")
        values = [value]
        if keyword in matrices and value is not None:
            value = _read_literal(value) if isinstance(value, str) else value
            values = list(by_cell(keyword, value).values())
        if isinstance(value, str) and isinstance(parameter.default, int | float):
            raise ParameterError(f"parameter {name} takes a number, not {value!r}")
        fractions = [each for each in values if isinstance(each, Real) and each % 1]
        if fractions and parameter.annotation in (*_WHOLE, *_WHOLE_MATRIX):
            raise DroppedFraction(
                f"parameter {name} takes a whole number, not {fractions[0]}: "
                f"in {model_class.dialect.title} this model would drop the fraction"
            )
        keywords[keyword] = value
    return keywords


def _find(name: str, known: Mapping[str, inspect.Parameter]) -> inspect.Parameter | None:
    spellings = (name, *(name.lower() + end for end in _SUFFIXES))
    return next((known[spelling] for spelling in spellings if spelling in known), None)


def _takes_rest(model_class: Any) -> bool:
    parameters = inspect.signature(model_class.setup).parameters.values()
    return any(p.kind is p.VAR_KEYWORD for p in parameters)


def _read_literal(text: str) -> Value:
    """Rows as `--set` gives them. Other text stays, to be refused."""
    with suppress(SyntaxError, TypeError, ValueError):
        return ast.literal_eval(text)
    return text
