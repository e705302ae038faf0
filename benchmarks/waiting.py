"""The cost of a block entry with many transactions waiting, against that with ten."""

from collections.abc import Callable, Iterator

from gpss2simpy import translate
from gpss2simpy.models.loading import execute

from .timing import interleaved

SPAN = 200_000  # of the clock, in which 100,000 are served
PLACES = {
    "facility": "SEIZE Desk\nADVANCE 2,1\nRELEASE Desk",
    "storage": "ENTER Pool,2\nADVANCE 4,1\nLEAVE Pool,2",
    "user chain": "LINK Shelf,FIFO,Go\nGo ADVANCE 2,1\nUNLINK Shelf,Go,1",
    "sorted user chain": "ASSIGN 1,(AC1+RN2)\nLINK Shelf,P1,Go\nGo ADVANCE 2,1\nUNLINK Shelf,Go,1",
}


def crowded(place: str, dialect: str, waiting: int) -> Callable[[], object]:
    """A closed model: each transaction that has been served joins the end of the line again."""
    deck = f"""
        Pool STORAGE 5
        GENERATE ,,,{waiting}
        MARK
        Again {place}
        BUFFER
        TRANSFER ,Again
        GENERATE {SPAN}
        TERMINATE 1
    """
    model = execute(translate(deck.replace("\n        ", "\n"), dialect))()
    model.env.run(model.start(1))
    return lambda: model.env.run(model.start(1))


def measure() -> Iterator[str]:
    for dialect, crowds in (("world", (100_000,)), ("h", (10_000, 100_000))):
        for name, place in PLACES.items():
            runs = {f"{waiting:,}": crowded(place, dialect, waiting) for waiting in (10, *crowds)}
            times = interleaved(runs, rounds=3)
            ratios = (f"{time / times['10']:.2f} at {n}" for n, time in times.items() if n != "10")
            yield f"{name}, {dialect}: {', '.join(ratios)}"
