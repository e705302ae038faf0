"""The truth of a condition, and choosing by one among entities or members."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import GeneratorType
from typing import Any, TypeAlias

from .arithmetic import Value, whole
from .errors import Slip, Stop

_ALWAYS = "which would always count as true"

Criterion: TypeAlias = Callable[[Any], Value]


def truth(value: Any) -> bool:
    """A condition's value. A function, a generator or an entity in its place is an error."""
    if value is True or value is False:
        return value
    if callable(value):
        name = getattr(value, "__name__", value)
        raise Slip(
            f"the condition is the function {name}, {_ALWAYS}; call it, or leave out `lambda:`"
        )
    if type(value) is GeneratorType or hasattr(value, "retrying"):
        raise Slip(f"the condition is {value!r}, {_ALWAYS}; give a value or a comparison")
    return bool(value)


def span(first: float, last: float) -> range:
    """Return the numbers from `first` to `last` for a COUNT or SELECT, which needs at least one."""
    low, high = whole(first), whole(last)
    if high < low:
        raise Stop(f"there are no entities from {low} to {high}; give the lower number first")
    return range(low, high + 1)


def passing(candidates: Iterable[Any], limit: float, criterion: dict[str, Criterion]) -> list[Any]:
    """Up to `limit` of those that pass the test `where`, or share the `least` or `most` value."""
    where, least, most = criterion.get("where"), criterion.get("least"), criterion.get("most")
    if len(criterion) > (where is not None or least is not None or most is not None):
        raise TypeError(f"the criterion is one of where, least and most, not {list(criterion)}")
    found: list[Any] = []
    measure, best = least or most, None
    for candidate in candidates:
        if measure is not None:
            value = measure(candidate)
            if not found or (value < best if least is not None else value > best):
                best, found = value, [candidate]
            elif value == best:
                found.append(candidate)
        elif len(found) >= limit:
            break
        elif where is None or truth(where(candidate)):
            found.append(candidate)
    return found if len(found) <= limit else found[: int(limit)]


def is_enough(found: list[Any], count: Value) -> bool:
    """Whether a block that asks for `count` members, or for all, has found them."""
    return bool(found) and (count is None or len(found) == whole(count))
