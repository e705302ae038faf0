"""Choosing among entities or among the members of a group."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from ..core.arithmetic import Value

T = TypeVar("T")
Criterion: TypeAlias = Callable[[Any], Value]


def passing(
    candidates: Iterable[T],
    where: Criterion | None = None,
    least: Criterion | None = None,
    most: Criterion | None = None,
) -> Iterator[T]:
    """Those that pass the test `where`, or share the least or the greatest value, or all."""
    if (measure := least or most) is None:
        return filter(where, candidates) if where else iter(candidates)
    values = {candidate: measure(candidate) for candidate in candidates}
    best = (min if least else max)(values.values(), default=None)
    return (candidate for candidate, value in values.items() if value == best)
