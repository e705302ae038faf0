"""How many times as fast as hand-written SimPy each converted model runs."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from gpss2simpy import load
from simpy_gpss import Model, Results

from . import by_hand, others
from .timing import SAMPLES, interleaved

COUNT = 20_000
DECKS = Path(__file__).parent / "decks"
# Each model's deck, and the figure that its hand-written twin returns.
MODELS: dict[str, tuple[Path, Callable[[Results], float]]] = {
    "one_server": (DECKS / "one_server.gps", lambda r: r.facilities.utilization["DESK"]),
    "exp_line": (SAMPLES / "exp_line.gps", lambda r: r.facilities.utilization["SERVER"]),
    "pool": (DECKS / "pool.gps", lambda r: r.tables["mean"]["STAY"]),
    "network": (DECKS / "network.gps", lambda r: r.facilities.utilization["LATHE"]),
    "inventory": (
        DECKS / "inventory.gps",
        lambda r: r.queues.zero_entries["BACKLOG"] / r.queues.entries["BACKLOG"],
    ),
}
OTHERS = {
    "Cimba (two processes)": others.with_cimba,
    "Cimba (a process each)": others.with_cimba_customers,
    "Ciw": others.with_ciw,
    "salabim": others.with_salabim,
    "heap loop": others.heap_loop,
}


def run(model: type[Model], count: int) -> Results:
    return model().run(count)


def ratios(name: str, dialects: Sequence[str], with_others: bool) -> dict[str, float]:
    deck, figure = MODELS[name]
    models = {dialect: load(deck, dialect) for dialect in dialects}
    rivals = {"SimPy": getattr(by_hand, name)}
    if with_others and name == "one_server":
        rivals |= OTHERS
    figures = [figure(run(model, COUNT)) for model in models.values()]
    figures += [rival(COUNT) for rival in rivals.values()]
    if not math.isclose(min(figures), max(figures), rel_tol=0.1):
        raise SystemExit(f"the versions of {name} are not the same model: {figures}")
    times = interleaved(
        {key: partial(rival, COUNT) for key, rival in rivals.items()}
        | {dialect: partial(run, model, COUNT) for dialect, model in models.items()},
        rounds=7,
    )
    return {key: times["SimPy"] / time for key, time in times.items() if key != "SimPy"}


def _line(name: str, row: dict[str, float]) -> str:
    return f"{name}: " + ", ".join(f"{key} {ratio:.2f}" for key, ratio in row.items())


def measure(models: Sequence[str], dialects: Sequence[str], with_others: bool) -> Iterator[str]:
    rows = []
    for name in models:
        rows.append(ratios(name, dialects, with_others))
        yield _line(name, rows[-1])
    means = {key: geometric_mean(row[key] for row in rows) for key in dialects}
    yield _line("geometric mean", means)
