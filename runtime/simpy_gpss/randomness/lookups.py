"""FUNCTIONs as lookup callables."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import floor
from typing import Literal, TypeAlias

from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from .alias import AliasTable
from .streams import Stream

Lookup: TypeAlias = Callable[[], Value]
Argument: TypeAlias = Stream | Lookup
Points: TypeAlias = Sequence[tuple[float, Value]]
Piece: TypeAlias = tuple[float, float, float]
Shape: TypeAlias = Literal["discrete", "continuous", "listed"]


def make_lookup(name: str, shape: Shape, argument: Argument, points: Points, alias: bool) -> Lookup:
    """The callable for FN$name. A y that is itself callable is evaluated only when chosen."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    if not xs or any(left > right for left, right in pairwise(xs)):
        raise Stop(f"function {name} needs points, with x in ascending order")
    if shape == "listed":
        read = (lambda: argument.fraction()) if isinstance(argument, Stream) else argument
        lookup = _listed(name, read, ys)
    elif alias and isinstance(argument, Stream):
        lookup = _by_alias(argument, shape, xs, ys)
    else:
        lookup = (_steps if shape == "discrete" else _segments)(argument, xs, ys)
    if not any(map(callable, ys)):
        return lookup
    return lambda: chosen() if callable(chosen := lookup()) else chosen


def _steps(argument: Argument, xs: list[float], ys: list[Value]) -> Lookup:
    ys = [*ys, ys[-1]]
    if isinstance(argument, Stream):
        return lambda: ys[bisect_left(xs, next(argument.fractions))]
    return lambda: ys[bisect_left(xs, argument())]


def _segments(argument: Argument, xs: list[float], ys: list[float]) -> Lookup:
    # Each piece is measured from its right end, so that a point's own x gives exactly its y.
    inner = [
        (x1, y1, (y1 - y0) / (x1 - x0) if x1 > x0 else 0)
        for (x0, y0), (x1, y1) in pairwise(zip(xs, ys, strict=True))
    ]
    pieces = [(xs[0], ys[0], 0), *inner, (xs[-1], ys[-1], 0)]
    if isinstance(argument, Stream):
        return _random_segments(argument, xs, pieces)

    def lookup() -> Value:
        at = argument()
        x, y, slope = pieces[bisect_left(xs, at)]
        return y + (at - x) * slope

    return lookup


def _random_segments(stream: Stream, xs: list[float], pieces: list[Piece]) -> Lookup:
    """Most draws need no search: their cell of [0, 1) lies within one piece."""
    cells = float(2 ** min((8 * len(xs)).bit_length(), 12))  # a power of two scales exactly
    firsts = [bisect_left(xs, cell / cells) for cell in range(int(cells) + 1)]
    guide = [pieces[first] if first == last else None for first, last in pairwise(firsts)]

    def lookup() -> Value:
        at = next(stream.fractions)
        x, y, slope = guide[floor(at * cells)] or pieces[bisect_left(xs, at)]
        return y + (at - x) * slope

    return lookup


def _listed(name: str, read: Lookup, ys: list[Value]) -> Lookup:
    def lookup() -> Value:
        position = whole(read())
        if not 1 <= position <= len(ys):
            raise Stop(f"function {name} has positions 1 to {len(ys)}, not {position}")
        return ys[position - 1]

    return lookup


def _by_alias(stream: Stream, shape: Shape, xs: list[float], ys: list[Value]) -> Lookup:
    if shape == "discrete":
        table = AliasTable([0, *xs], [(y, None) for y in ys])
    else:
        rises = [right - left for left, right in pairwise(ys)] + [0]
        table = AliasTable([0, *xs[1:], 1], list(zip(ys, rises, strict=True)))
    return lambda: stream.generator.from_alias(table)
