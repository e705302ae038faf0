"""How many times as fast as hand-written SimPy each plain model runs."""

from collections.abc import Iterator
from functools import partial

from gpss2simpy import translate
from gpss2simpy.models.loading import execute_plain

from . import by_hand
from .speed import COUNT, MODELS, run
from .timing import interleaved


def measure() -> Iterator[str]:
    for name, (deck, _) in MODELS.items():
        model = execute_plain(translate(deck.read_text("utf-8"), "world", plain=True, start=2_000))
        rivals = {
            "SimPy": partial(getattr(by_hand, name), COUNT),
            "plain": partial(run, model, COUNT),
        }
        times = interleaved(rivals, rounds=7)
        yield f"{name}: {times['SimPy'] / times['plain']:.2f}"
