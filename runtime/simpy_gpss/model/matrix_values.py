"""A matrix as one parameter of `setup`, and its cells as keywords such as `grid_2_1`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Annotated, Protocol, TypeAlias

import numpy as np

from ..core.arithmetic import Value
from ..core.errors import ParameterError, SimulationError

Cell: TypeAlias = tuple[int, ...]
MatrixValues: TypeAlias = Sequence[Sequence[Value]] | Mapping[tuple[int, int], Value] | None
"""The type of a matrix parameter: all rows, some cells by row and column, or None."""
WholeMatrixValues: TypeAlias = Annotated[MatrixValues, "whole"]
"""The type of a matrix parameter whose cells take whole numbers only."""

_CELL_KEYWORD = re.compile(r"(.+)_([0-9]{1,9})_([0-9]{1,9})")


class Matrix(Protocol):
    """That of an exact or a plain model."""

    shape: tuple[int, ...]

    def __setitem__(self, subscripts: tuple[float, ...], value: Value) -> None: ...


class UnfitValues(SimulationError, ParameterError):
    """Only `setup` knows a matrix's shape, and only a SimulationError leaves it unchanged."""


def cell_named(keyword: str) -> tuple[str, Cell]:
    """The matrix and the cell that a keyword names; no matrix if it has another form."""
    found = _CELL_KEYWORD.fullmatch(keyword)
    return (found[1], (int(found[2]), int(found[3]))) if found else ("", ())


def by_cell(name: str, values: Value) -> dict[Cell, Value]:
    if isinstance(values, Mapping):
        cells = dict(values)
    elif _is_row(values) and all(map(_is_row, values)):
        cells = {(r, c): v for r, row in enumerate(values, 1) for c, v in enumerate(row, 1)}
    else:
        raise UnfitValues(
            f"parameter {name} takes a list of rows, not {values!r}; one cell is {name}_1_1"
        )
    return {cell: v.item() if isinstance(v, np.generic) else v for cell, v in cells.items()}


def load_matrix(
    matrix: Matrix, name: str, values: MatrixValues, single: Mapping[str, Value]
) -> None:
    """Fill a matrix from the parameter `name`, then from keywords for `single` cells of it."""
    cells = {} if values is None else by_cell(name, values)
    rows, columns = matrix.shape[:2]
    size = f"{matrix} is {rows} × {columns}"
    if isinstance(values, Sequence | np.ndarray) and list(map(len, values)) != [columns] * rows:
        raise UnfitValues(f"parameter {name} has the wrong shape: {size}")
    for keyword, value in single.items():
        owner, cell = cell_named(keyword)
        if not owner:
            raise UnfitValues(
                f"unknown parameter {keyword}; a matrix's cell is named as in {name}_1_1"
            )
        if owner == name:
            if isinstance(value, str) and not isinstance(cells.get(cell), str):
                raise UnfitValues(f"parameter {keyword} takes a number, not {value!r}")
            cells[cell] = value
    for cell, value in cells.items():
        match cell:
            case (row, column) if row in range(1, rows + 1) and column in range(1, columns + 1):
                if not isinstance(value, Real | str):
                    raise UnfitValues(
                        f"cell {cell} of parameter {name} cannot be {value!r}; give a number or a"
                        " string"
                    )
                matrix[cell] = value
            case _:
                raise UnfitValues(f"parameter {name} has no cell {cell}: {size}")


def _is_row(values: object) -> bool:
    return isinstance(values, Sequence | np.ndarray) and not isinstance(values, str | bytes)
