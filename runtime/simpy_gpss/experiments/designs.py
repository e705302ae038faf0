"""The designs of an experiment: the rows of `designs`, each with every combination of `vary`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..core.arithmetic import Value
from ..core.errors import ParameterError
from ..model.base import AnyModel
from ..model.parameters import declared_by, keywords_for

if TYPE_CHECKING:
    import pandas as pd

Designs: TypeAlias = "pd.DataFrame | Iterable[Mapping[str, Value]]"
Scenario = dict[str, Value]

MOST_RUNS = 1_000_000


def scenarios_of(
    model: type[AnyModel],
    designs: Designs | None,
    vary: Mapping[str, Iterable[Value]],
    fixed: Mapping[str, Value],
    n: int,
) -> list[Scenario]:
    """All have the same keywords in the same order, and no two are alike."""
    rows = [{}] if designs is None else _rows(model, designs)
    if twice := sorted(rows[0].keys() & fixed.keys()):
        raise _given_twice(twice[0])
    grid: dict[str, list[Value]] = {}
    for name, given in vary.items():
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        if not is_list or not (values := list(dict.fromkeys(map(_native, given)))):
            raise ParameterError(f"give a list of values to vary {name} over")
        (keyword,) = {word for value in values for word in keywords_for(model, {name: value})}
        if keyword in grid or keyword in fixed or keyword in rows[0]:
            raise _given_twice(name)
        grid[keyword] = values
    if (runs := n * len(rows) * prod(map(len, grid.values()))) > MOST_RUNS:
        raise ParameterError(
            f"these are {runs:,} runs, and the limit is {MOST_RUNS:,}; use fewer replications or"
            " designs"
        )
    combinations = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    return [row | combination for row in rows for combination in combinations]


def _given_twice(name: str) -> ParameterError:
    return ParameterError(
        f"parameter {name} is given twice; give it in only one of parameters, vary and designs"
    )


def _rows(model: type[AnyModel], designs: Any) -> list[Scenario]:
    if hasattr(designs, "columns"):
        if twice := [*designs.columns[designs.columns.duplicated()]]:
            raise ParameterError(f"designs has the column {twice[0]} twice; drop one")
        labelled = list(zip(designs.index, designs.to_dict("records"), strict=False))
    else:
        labelled = list(enumerate(designs if isinstance(designs, Iterable) else [designs]))
    if not all(isinstance(row, Mapping) for _, row in labelled):
        raise ParameterError(
            "designs takes a DataFrame or a list of dicts, with a row for each design;"
            " name the columns of an array with pandas.DataFrame(array, columns=names)"
        )
    rows = [(label, _checked(model, label, row)) for label, row in labelled]
    if not (keywords := list(dict.fromkeys(keyword for _, row in rows for keyword in row))):
        raise ParameterError("designs is empty; give at least one row with a parameter")
    for label, row in rows:
        if missing := [keyword for keyword in keywords if keyword not in row]:
            raise ParameterError(f"row {label} of designs has no value for {missing[0]}")
    distinct = dict.fromkeys(tuple(row[keyword] for keyword in keywords) for _, row in rows)
    return [dict(zip(keywords, values, strict=True)) for values in distinct]


def _checked(model: type[AnyModel], label: object, given: Mapping[Any, Any]) -> Scenario:
    """The row under the names that `setup` has."""
    row: Scenario = {}
    declared = declared_by(model)
    for name, value in given.items():
        if value is None or (isinstance(value, float | np.floating) and np.isnan(value)):
            raise ParameterError(f"row {label} of designs has no value for {name}")
        try:
            ((keyword, value),) = keywords_for(model, {str(name): _native(value)}).items()
        except ParameterError as error:
            raise type(error)(f"row {label} of designs: {error}") from None
        if keyword in row:
            raise ParameterError(f"row {label} of designs gives parameter {keyword} twice")
        takes_int = keyword in declared and type(declared[keyword].default) is int
        is_whole = isinstance(value, float) and value.is_integer()
        row[keyword] = int(value) if takes_int and is_whole else value
    return row


def _native(value: Any) -> Value:
    """Without NumPy's types, and fit to be a key: a matrix's rows become tuples."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        raise ParameterError("to vary a matrix give its rows, or name one cell, as in grid_2_1")
    return tuple(map(_native, value)) if isinstance(value, list | tuple) else value
