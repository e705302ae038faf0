"""The time of a run that records its visits in memory, against one that does not."""

from collections.abc import Iterator
from functools import partial

from gpss2simpy import load
from simpy_gpss import Model

from .speed import COUNT, MODELS, run
from .timing import interleaved


def run_recording(model_class: type[Model], count: int) -> None:
    model = model_class()
    model.visits.start()
    model.run(count)


def measure() -> Iterator[str]:
    for name, (deck, _) in MODELS.items():
        model = load(deck, "world")
        rivals = {"off": partial(run, model, COUNT), "on": partial(run_recording, model, COUNT)}
        times = interleaved(rivals, rounds=7)
        yield f"{name}: {times['on'] / times['off']:.2f}"
