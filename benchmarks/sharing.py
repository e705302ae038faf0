"""The cost of `resources=`: ten times the customers in a growing line, and a model after many."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import simpy

from gpss2simpy import translate
from gpss2simpy.models.loading import execute, execute_plain

from .timing import interleaved

CUSTOMERS = 1_000  # who are served; four times as many then wait
OLD_MODELS = 300
LINES = {
    "two-unit requests": (2, simpy.Resource),
    "PriorityResource": (1, simpy.PriorityResource),
}


def model_of(units: int, dialect: str, plain: bool, limit: str = "") -> Any:
    deck = (
        f"Pool STORAGE 3\n GENERATE 2,,,{limit}\n ENTER Pool,{units}\n"
        f" ADVANCE {10 * (3 // units)}\n LEAVE Pool,{units}\n TERMINATE 1\n START 10\n"
    )
    return (execute_plain if plain else execute)(translate(deck, dialect, plain=plain))


def serve(model: Any, kind: type[simpy.Resource], customers: int) -> None:
    env = simpy.Environment()
    model(env, resources={"POOL": kind(env, 3)}).run(customers)


def after(model: Any, old: int) -> Callable[[], object]:
    """Each call runs a new model, on a resource that has served `old` others, which are kept."""

    def one_more() -> None:
        kept.append(model(env, resources={"POOL": pool}))
        kept[-1].start(100)
        env.run()

    env, kept = simpy.Environment(), list[Any]()
    pool = simpy.Resource(env, 3)
    for _ in range(old):
        one_more()
    return one_more


def measure() -> Iterator[str]:
    for title, plain in (("exact", False), ("plain", True)):
        for dialect in ("world", "h"):
            for name, (units, kind) in LINES.items():
                run = partial(serve, model_of(units, dialect, plain), kind)
                sizes = {"few": partial(run, CUSTOMERS), "many": partial(run, 10 * CUSTOMERS)}
                times = interleaved(sizes, rounds=2)
                yield f"{name}, {title}, {dialect}: {times['many'] / times['few']:.1f}"
        model = model_of(1, "world", plain, limit="100")
        times = interleaved({"first": after(model, 0), "late": after(model, OLD_MODELS)})
        yield f"a model after {OLD_MODELS} others, {title}: {times['late'] / times['first']:.2f}"
