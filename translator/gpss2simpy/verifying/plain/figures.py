"""The figures in which a run of the plain model differs from one of the exact model."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from simpy_gpss import Results, Value
from simpy_gpss.results.figures import is_same, judged_rows

from ..plain_limits import LACKING


def differences(exact: Results, plain: Results) -> Iterator[str]:
    ours, theirs = judged_rows(exact), judged_rows(plain)
    for section, name in ours | theirs:
        one, other = ours.get((section, name), {}), theirs.get((section, name), {})
        for figure in one | other if section not in LACKING else ():
            if figure == "qtable":  # the number of a name
                is_alike = (one.get(figure) is None) == (other.get(figure) is None)
            else:
                is_alike = is_same(figure, one, other, exact.clock)
            if not is_alike:
                yield _contrast(
                    f"{section} {name}".rstrip() + f" {figure}", one.get(figure), other.get(figure)
                )


def printed_differences(exact: list[str], plain: list[str]) -> Iterator[str]:
    for number, (one, other) in enumerate(zip_longest(exact, plain), start=1):
        if one != other:
            yield _contrast(f"line {number} of what it prints and writes", one, other)


def _contrast(what: str, exact: Value, plain: Value) -> str:
    one, other = (f"{v:.12g}" if isinstance(v, float) else repr(v) for v in (exact, plain))
    return f"{what}: exact {one}, plain {other}"
