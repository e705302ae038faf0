"""The time of an overloaded model whose transactions wait on a condition, against a facility."""

from collections.abc import Iterator, Sequence
from functools import partial

from gpss2simpy import translate
from gpss2simpy.models.loading import execute
from simpy_gpss import Model

from .timing import interleaved

COUNTS = (200, 2_000, 20_000)
PATIENCE = 1  # seconds; if growth is quadratic, the next count takes a hundred times as long


def desk(name: str) -> str:
    return f"{name}In SEIZE {name}\nADVANCE 20,5\nRELEASE {name}\nTERMINATE 1"


WAYS = {
    "facility": desk("One"),
    "open GATE": f"GATE FV One\n{desk('One')}",  # the cost of one test, with no wait on it
    "TRANSFER BOTH": f"TRANSFER BOTH,OneIn,TwoIn\n{desk('One')}\n{desk('Two')}",
    "GATE": f"GATE NU One\n{desk('One')}",
    "TEST": f"TEST E F$One,0\n{desk('One')}",
}


def overloaded(way: str, dialect: str, count: int) -> type[Model]:
    """Arrivals come at least ten times as fast as they are served, so that nearly all wait."""
    return execute(translate(f"GENERATE 1,,,{count}\n{WAYS[way]}\nSTART {count}", dialect))


def run(model: type[Model]) -> None:
    model().run()


def measure(dialects: Sequence[str]) -> Iterator[str]:
    for dialect in dialects:
        ways = list(WAYS)
        for count in COUNTS:
            runs = {way: partial(run, overloaded(way, dialect, count)) for way in ways}
            times = interleaved(runs, rounds=3)
            facility = times.pop("facility")
            ratios = [f"{way} {time / facility:.2f}" for way, time in times.items()]
            ratios += [f"{way} too slow to try" for way in WAYS if way not in ways]
            yield f"{dialect}, {count:,}: {', '.join(ratios)} (facility: {facility:.4f} s)"
            ways = [way for way in ways if times.get(way, 0) < PATIENCE]
