"""FUNCTIONs as lookup callables."""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import pairwise
from numbers import Real
from typing import Literal, TypeAlias

from ..core import Row, native
from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from .streams import Stream

Lookup: TypeAlias = Callable[[], Value]
"""The type of a FUNCTION of the deck, which is called without arguments for its value."""
Argument: TypeAlias = Stream | Lookup
Points: TypeAlias = Sequence[tuple[float, Value]]
Shape: TypeAlias = Literal["discrete", "continuous", "listed"]


def make_lookup(name: str, shape: Shape, argument: Argument, points: Points, alias: bool) -> Lookup:
    """The callable for FN$name. A y that is itself callable is evaluated only when chosen."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    if not xs or any(left > right for left, right in pairwise(xs)):
        raise Stop(f"function {name} needs points, with x in ascending order")
    # A bound method is called faster than an object with `__call__`, in either build.
    lookup: Lookup
    if shape == "listed":
        lookup = _listed(name, argument.fraction if isinstance(argument, Stream) else argument, ys)
    elif isinstance(argument, Stream):
        sampler = Sampled if alias else Inverted
        lookup = sampler(argument, xs, ys, continuous=shape == "continuous").value
    else:
        lookup = _searched(argument, xs, ys, continuous=shape == "continuous")

    def computed() -> Value:
        chosen = lookup()
        return chosen() if callable(chosen) else chosen

    return computed if any(map(callable, ys)) else lookup


def described(shape: Shape, points: Points) -> Row:
    """A function's row in the results."""
    written = [(x, y if isinstance(y, Real | str) else None) for x, y in points]
    return {"shape": shape, "points": written}


def _pieces(xs: list[float], ys: list[Value], continuous: bool) -> list[tuple[float, Value, float]]:
    """The x, y and slope up to each point, and beyond the last.

    Each is measured from its right end, so that a point's own x gives exactly its y.
    """
    slopes = [0.0] * len(xs)
    if continuous:
        slopes = [0] + [
            (y1 - y0) / (x1 - x0) if x1 > x0 else 0
            for (x0, y0), (x1, y1) in pairwise(zip(xs, ys, strict=True))
        ]
    return [*zip(xs, ys, slopes, strict=True), (xs[-1], ys[-1], 0)]


def _searched(read: Lookup, xs: list[float], ys: list[Value], continuous: bool) -> Lookup:
    """A D, E or C function, which finds the first point whose x is not below the argument."""
    pieces = _pieces(xs, ys, continuous)

    def value() -> Value:
        at = read()
        x, y, slope = pieces[bisect_left(xs, at)]
        if not continuous:
            return y
        rise = (at - x) * slope
        return y + (rise or abs(rise))  # Cython makes -0.0 of 0 + -0.0, and Python 0.0

    return value


class _Piece:
    def __init__(self, x: float, y: Value, slope: float) -> None:
        self.x, self.y, self.slope = float(x), y, float(slope)


class Inverted:
    """The same function of RN. Its argument is a real below 1, which tells where to look."""

    def __init__(self, stream: Stream, xs: list[float], ys: list[Value], continuous: bool) -> None:
        self._stream = stream
        self._continuous = continuous
        *pieces, (_, last_y, _) = _pieces(xs, ys, continuous)
        self._pieces = [_Piece(*piece) for piece in [*pieces, (1.0, last_y, 0.0)]]
        cells = 2 ** min((8 * len(xs)).bit_length(), 12)  # powers of two scale exactly
        self._cells = float(cells)
        self._guide = [bisect_left(xs, cell / cells) for cell in range(cells)]

    def value(self) -> Value:
        fraction = self._stream.generator.fraction()
        index = self._guide[native.small_integer(fraction * self._cells)]
        piece = self._pieces[index]
        while piece.x < fraction:
            index += 1
            piece = self._pieces[index]
        if not self._continuous:
            return piece.y
        return native.real(piece.y) + (fraction - piece.x) * piece.slope


class _Outcome:
    """A y, or a segment of a C function that rises from it."""

    def __init__(self, y: Value, rise: float | None) -> None:
        self.y = y
        self.is_segment = rise is not None
        self.start, self.rise = (0.0, 0.0) if rise is None else (float(y), float(rise))


class _Column:
    """A draw picks a column, and with the probability `keep` its own outcome, else the other."""

    def __init__(self, keep: float, own: _Outcome, other: _Outcome) -> None:
        self.keep, self.own, self.other = keep, own, other


def _alias_columns(edges: Sequence[float], outcomes: Sequence[_Outcome]) -> list[_Column]:
    """The probability of each outcome lies between neighbouring edges; the last ends at 1."""
    size = len(outcomes)
    exact = [Decimal(str(edge)) for edge in edges[:-1]] + [Decimal(1)]
    keep = [size * float(right - left) for left, right in pairwise(exact)]
    alias = list(range(size))
    small = deque(column for column in alias if keep[column] < 1)
    large = deque(column for column in alias if keep[column] >= 1)
    while small and large:
        donor, column = large[0], small.popleft()
        alias[column] = donor
        keep[donor] -= 1 - keep[column]
        if keep[donor] < 1:
            small.appendleft(large.popleft())
    return [_Column(keep[at], outcomes[at], outcomes[alias[at]]) for at in range(size)]


class Sampled:
    """A D, E or C function of RN as GPSS World samples it, by the alias method."""

    def __init__(self, stream: Stream, xs: list[float], ys: list[Value], continuous: bool) -> None:
        self._stream = stream
        if continuous:
            rises = [right - left for left, right in pairwise(ys)] + [0]
            self._columns = _alias_columns([0, *xs[1:], 1], list(map(_Outcome, ys, rises)))
        else:
            self._columns = _alias_columns([0, *xs], [_Outcome(y, None) for y in ys])

    def value(self) -> Value:
        generator = self._stream.generator
        threshold = generator.fraction()
        column = self._columns[generator.below(len(self._columns))]
        outcome = column.own if threshold <= column.keep else column.other
        if outcome.is_segment:
            return outcome.start + generator.fraction() * outcome.rise
        return outcome.y


def _listed(name: str, read: Lookup, ys: list[Value]) -> Lookup:
    """An L or M function, whose argument is a position."""

    def value() -> Value:
        position = whole(read())
        if not 1 <= position <= len(ys):
            raise Stop(
                f"function {name} has positions 1 to {len(ys)}, not {position}; add points, or"
                " keep its argument in that range"
            )
        return ys[position - 1]

    return value
