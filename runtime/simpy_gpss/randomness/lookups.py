"""FUNCTIONs as lookup callables."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, TypeAlias

from ..core import Row, native
from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from .alias import Outcome, alias_columns
from .streams import Stream

Lookup: TypeAlias = Callable[[], Value]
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
        lookup = Listed(name, argument, ys).value
    elif isinstance(argument, Stream):
        sampler = Sampled if alias else Inverted
        lookup = sampler(argument, xs, ys, continuous=shape == "continuous").value
    else:
        lookup = Searched(argument, xs, ys, continuous=shape == "continuous").value
    return Computed(lookup).value if any(map(callable, ys)) else lookup


def described(shape: Shape, points: Points) -> Row:
    """A function's row in the results."""
    return {"shape": shape, "points": [(x, None if callable(y) else y) for x, y in points]}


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


class Searched:
    """A D, E or C function, which finds the first point whose x is not below the argument."""

    def __init__(self, read: Lookup, xs: list[float], ys: list[Value], continuous: bool) -> None:
        self._read = read
        self._xs = xs
        self._continuous = continuous
        self._pieces = _pieces(xs, ys, continuous)

    def value(self) -> Value:
        at = self._read()
        x, y, slope = self._pieces[bisect_left(self._xs, at)]
        if not self._continuous:
            return y
        rise = (at - x) * slope
        return y + (rise or abs(rise))  # Cython makes -0.0 of 0 + -0.0, and Python 0.0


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
    def __init__(self, keep: float, own: Outcome, other: Outcome) -> None:
        self.keep = keep
        self.own = _Outcome(*own)
        self.other = _Outcome(*other)


class Sampled:
    """A D, E or C function of RN as GPSS World samples it, by the alias method."""

    def __init__(self, stream: Stream, xs: list[float], ys: list[Value], continuous: bool) -> None:
        self._stream = stream
        if continuous:
            rises = [right - left for left, right in pairwise(ys)] + [0]
            columns = alias_columns([0, *xs[1:], 1], list(zip(ys, rises, strict=True)))
        else:
            columns = alias_columns([0, *xs], [(y, None) for y in ys])
        self._columns = [_Column(*column) for column in columns]

    def value(self) -> Value:
        generator = self._stream.generator
        threshold = generator.fraction()
        column = self._columns[generator.below(len(self._columns))]
        outcome = column.own if threshold <= column.keep else column.other
        if outcome.is_segment:
            return outcome.start + generator.fraction() * outcome.rise
        return outcome.y


class Listed:
    """An L or M function, whose argument is a position."""

    def __init__(self, name: str, argument: Argument, ys: list[Value]) -> None:
        self._name = name
        self._read = _reader(argument)
        self._ys = ys

    def value(self) -> Value:
        position = whole(self._read())
        if not 1 <= position <= len(self._ys):
            raise Stop(f"function {self._name} has positions 1 to {len(self._ys)}, not {position}")
        return self._ys[position - 1]


class Computed:
    """An E or M function, which evaluates the y that another lookup chooses."""

    def __init__(self, choose: Lookup) -> None:
        self._choose = choose

    def value(self) -> Value:
        chosen = self._choose()
        return chosen() if callable(chosen) else chosen


def _reader(argument: Argument) -> Lookup:
    return argument.fraction if isinstance(argument, Stream) else argument
