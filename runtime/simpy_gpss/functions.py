"""FUNCTIONs as lookup callables."""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Literal, TypeAlias

from .arithmetic import Value, whole
from .errors import Stop
from .randomness.streams import Stream

Lookup: TypeAlias = Callable[[], Value]
Argument: TypeAlias = Stream | Lookup
Points: TypeAlias = Sequence[tuple[float, Value]]
Shape: TypeAlias = Literal["discrete", "continuous", "listed"]


def make_lookup(name: str, shape: Shape, argument: Argument, points: Points, alias: bool) -> Lookup:
    """The callable for FN$name. A y that is itself callable is evaluated only when chosen."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    if not xs or any(left > right for left, right in pairwise(xs)):
        raise Stop(f"function {name} needs points, with x in ascending order")
    if shape == "listed":
        lookup = _listed(name, _reader(argument), ys)
    elif alias and isinstance(argument, Stream):
        lookup = (_alias_steps if shape == "discrete" else _alias_segments)(argument, xs, ys)
    else:
        lookup = (_steps if shape == "discrete" else _segments)(_reader(argument), xs, ys)
    if not any(map(callable, ys)):
        return lookup
    return lambda: chosen() if callable(chosen := lookup()) else chosen


def _reader(argument: Argument) -> Lookup:
    # RMULT replaces a stream's `fraction`, so it is looked up at each call.
    return (lambda: argument.fraction()) if isinstance(argument, Stream) else argument


def _steps(read: Lookup, xs: list[float], ys: list[Value]) -> Lookup:
    ys = [*ys, ys[-1]]
    return lambda: ys[bisect_left(xs, read())]


def _segments(read: Lookup, xs: list[float], ys: list[float]) -> Lookup:
    # Each piece is measured from its right end, so that a point's own x gives exactly its y.
    inner = [
        (x1, y1, (y1 - y0) / (x1 - x0) if x1 > x0 else 0)
        for (x0, y0), (x1, y1) in pairwise(zip(xs, ys, strict=True))
    ]
    pieces = [(xs[0], ys[0], 0), *inner, (xs[-1], ys[-1], 0)]

    def lookup() -> Value:
        at = read()
        x, y, slope = pieces[bisect_left(xs, at)]
        return y + (at - x) * slope

    return lookup


def _listed(name: str, read: Lookup, ys: list[Value]) -> Lookup:
    def lookup() -> Value:
        position = whole(read())
        if not 1 <= position <= len(ys):
            raise Stop(f"function {name} has positions 1 to {len(ys)}, not {position}")
        return ys[position - 1]

    return lookup


def _alias_column(stream: Stream, edges: list[float], columns: int) -> Callable[[], int]:
    """World's alias table over the probabilities between neighbouring edges."""
    exact = [Decimal(str(edge)) for edge in edges[:-1]] + [Decimal(1)]
    keep = [columns * float(right - left) for left, right in pairwise(exact)]
    keep += [0.0] * (columns - len(keep))
    alias = list(range(columns))
    small = deque(column for column in alias if keep[column] < 1)
    large = deque(column for column in alias if keep[column] >= 1)
    while small and large:
        donor, column = large[0], small.popleft()
        alias[column] = donor
        keep[donor] -= 1 - keep[column]
        if keep[donor] < 1:
            small.appendleft(large.popleft())

    def draw() -> int:
        fraction = stream.fraction()
        column = stream.below(columns)
        return column if fraction <= keep[column] else alias[column]

    return draw


def _alias_steps(stream: Stream, xs: list[float], ys: list[Value]) -> Lookup:
    draw = _alias_column(stream, [0, *xs], len(xs))
    return lambda: ys[draw()]


def _alias_segments(stream: Stream, xs: list[float], ys: list[float]) -> Lookup:
    draw = _alias_column(stream, [0, *xs[1:]], len(xs))
    rises = [right - left for left, right in pairwise(ys)] + [0]

    def lookup() -> Value:
        column = draw()
        return ys[column] + stream.fraction() * rises[column]

    return lookup
