"""A host that breaks, borrows and resizes: exact against plain, and both against theory."""

import random
from contextlib import suppress
from functools import cache

import pytest
import simpy

from support import model_class

PLANT = (
    "CREW STORAGE 3 | GENERATE 9,6 | QUEUE LINE | ENTER CREW{units} | SEIZE LATHE | DEPART LINE"
    " | ADVANCE 4,3 | RELEASE LATHE | ADVANCE 6,4 | LEAVE CREW{units} | TERMINATE 1"
    " | GENERATE 31,20,,,2 | PREEMPT LATHE{mode} | ADVANCE 3,2 | RETURN LATHE | TERMINATE"
    " | GENERATE 83,30 | FUNAVAIL LATHE{owner} | SUNAVAIL CREW | ADVANCE 11,5 | FAVAIL LATHE"
    " | SAVAIL CREW | TERMINATE | START 50"
)
VARIANTS = [{"units": "", "mode": "", "owner": ""}, {"units": ",2", "mode": ",PR", "owner": ",CO"}]
FIGURES = [
    "entries",
    "utilization",
    "mean_time",
    "mean_content",
    "content",
    "max",
    "capacity",
    "delayed",
    "pending",
    "interrupted",
    "available",
    "availability",
    "utilization_available",
    "utilization_unavailable",
]


@cache
def plant(dialect, variant, plain):
    return model_class(PLANT.format(**VARIANTS[variant]), dialect, plain=plain)


def play(model_type, seed, sign):
    """`sign` turns a GPSS priority into that of this kind's `request`."""
    env, rng, ends = simpy.Environment(), random.Random(seed), {}
    model = model_type(env, seed)
    lathe, crew = model.facilities["LATHE"], model.storages["CREW"]

    def out(entity, length):
        with entity.outage():
            yield env.timeout(length)

    def use(entity, length, **claim):
        with entity.request(**claim) as request, suppress(simpy.Interrupt):
            yield request
            yield env.timeout(length)
        ends[length] = env.now

    def shut(entity, length):
        entity.available = False
        yield env.timeout(length)
        entity.available = True

    def host():
        while True:
            yield env.timeout(rng.expovariate(1 / 12))
            length, priority = rng.uniform(1, 12), sign * rng.randrange(4)
            match rng.randrange(8):
                case 0 | 1 | 2:
                    env.process(out(rng.choice([lathe, lathe, crew]), length))
                case 3:
                    env.process(use(lathe, length / 2, priority=priority, preempt=True))
                case 4:
                    env.process(use(lathe, length / 2, priority=priority))
                case 5:
                    env.process(use(crew, length, units=rng.randint(1, 3), priority=priority))
                case 6:
                    env.process(shut(rng.choice([lathe, crew]), length))
                case 7:
                    crew.capacity = rng.choice([0, 2, 3, 4, 5, 6])

    env.process(host())
    model.start()
    env.run(until=200.5)
    model.reset()
    env.run(until=700.5)
    rows = model.results().rows
    figures = {
        (row["name"], figure): row[figure]
        for section in ("facilities", "storages", "queues")
        for row in rows[section]
        for figure in FIGURES
        if figure in row
    }
    return figures | ends


@pytest.mark.parametrize("variant", [0, 1])
@pytest.mark.parametrize("dialect", ["world", "classic", "h", "ibm"])
def test_random_scenarios_give_both_kinds_the_same_figures(dialect, variant):
    for seed in range(1, 26):
        exact = play(plant(dialect, variant, False), seed, 1)
        assert play(plant(dialect, variant, True), seed, -1) == pytest.approx(exact), seed
        assert 0 < exact["LATHE", "availability"] < 1


def test_a_queue_whose_server_breaks_down_agrees_with_theory(plain):
    """M/M/1, with a server that fails whether it works or not, and then resumes.

    The generating functions of the two states give, with `up` the share of time that it works,
    L = arrive * (1 + serve * up * fail / (mend * (fail + mend))) / (serve * up - arrive).
    """
    arrive, serve, fail, mend = 0.4, 1.0, 0.1, 0.4
    up = mend / (fail + mend)
    expected = arrive * (1 + serve * up * fail / (mend * (fail + mend))) / (serve * up - arrive)
    model = model_class(
        "GENERATE (Exponential(1,0,2.5)) | QUEUE ALL | SEIZE DESK | ADVANCE (Exponential(2,0,1))"
        " | RELEASE DESK | DEPART ALL | TERMINATE 1 | START 100",
        plain=plain,
    )(seed=1)
    env, rng = model.env, random.Random(1)

    def breakdowns():
        while True:
            yield env.timeout(rng.expovariate(fail))
            with model.facilities["DESK"].outage():
                yield env.timeout(rng.expovariate(mend))

    env.process(breakdowns())
    env.run(model.start(40_000))
    (desk,), (queue,) = (model.results().rows[section] for section in ("facilities", "queues"))
    assert queue["mean_content"] == pytest.approx(expected, rel=0.05)
    assert desk["availability"] == pytest.approx(up, abs=0.01)
    assert desk["utilization"] == pytest.approx(arrive / serve, abs=0.01)
