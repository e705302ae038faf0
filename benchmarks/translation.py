"""Translation time for 20,000 blocks against 2,000; 10 would be exactly linear."""

from collections.abc import Callable, Iterator
from functools import partial

from gpss2simpy import translate
from gpss2simpy.syntax.parser import parse_expression

from .timing import interleaved

SHAPES: dict[str, Callable[[int], str]] = {
    "stations with rework": lambda n: (
        f"In{n} QUEUE Line{n}\nSEIZE Desk{n}\nADVANCE (P1+{n}),2\nRELEASE Desk{n}\nTRANSFER .1,,In{n}"
    ),
    "tests with one exit": lambda n: "\n".join(f"TEST NE P1,{5 * n + k},Done" for k in range(5)),
    "tangled jumps": lambda n: "\n".join(
        f"At{5 * n + k} TRANSFER .5,,At{(5 * n + k) * 7919 % (5 * n + 5)}" for k in range(5)
    ),
}


def deck(shape: Callable[[int], str], blocks: int) -> str:
    middle = (shape(n) for n in range(blocks // 5))
    return "\n".join(["GENERATE 1", "ASSIGN 1,2", *middle, "Done TERMINATE 1", "START 1"])


def translate_afresh(text: str) -> None:
    parse_expression.cache_clear()  # only the smaller deck would fit into it
    translate(text, "world")


def measure() -> Iterator[str]:
    for name, shape in SHAPES.items():
        sizes = {str(size): partial(translate_afresh, deck(shape, size)) for size in (2000, 20_000)}
        times = interleaved(sizes, rounds=3)
        yield f"{name}: {times['20000'] / times['2000']:.1f} times as long ({times['20000']:.1f} s)"
