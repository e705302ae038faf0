"""A plant in which two translated workshops share one lathe. Times are minutes from 06:00.

Nobody works at night, and the lathe breaks down at any hour. A repair and a night may overlap: the
lathe runs again when both are over, and the order that was on it then finishes its turning.
"""

import random

import simpy

from workshop import Workshop

HOUR = 60
DAY = 24 * HOUR
WORKING_DAY = 16 * HOUR
STOP = -100  # in SimPy's order, so ahead of any order's priority


def stop(env, lathe, end):
    """Take the lathe from whoever has it. Behind another stop, only the rest of this one counts."""
    with lathe.request(priority=STOP) as request:
        yield request
        yield env.timeout(max(end - env.now, 0))


def nights(env, lathe, shops):
    north, south = (shop.storages["FITTERS"] for shop in shops)
    while True:
        yield env.timeout(WORKING_DAY)
        env.process(stop(env, lathe, env.now + DAY - WORKING_DAY))
        with (
            north.outage(),
            south.outage(),
        ):  # fitters who are at work finish their order
            yield env.timeout(DAY - WORKING_DAY)


def breakdowns(env, lathe, failures):
    for start, length in failures:
        yield env.timeout(start - env.now)
        env.process(stop(env, lathe, start + length))


def random_failures(rng):
    """The start of each breakdown, and the length of its repair."""
    start = 0
    while True:
        start += rng.expovariate(1 / (10 * HOUR))
        yield start, rng.uniform(0.5 * HOUR, 3 * HOUR)


def simulate(days, failures, models=(Workshop, Workshop)):
    env = simpy.Environment()
    lathe = simpy.PreemptiveResource(env)
    shops = [
        model(env, seed, resources={"LATHE": lathe})
        for seed, model in enumerate(models, 1)
    ]
    env.process(nights(env, lathe, shops))
    env.process(breakdowns(env, lathe, failures))
    for shop in shops:
        shop.start()
    env.run(until=days * DAY)
    return [shop.results() for shop in shops]


if __name__ == "__main__":
    both = simulate(days=5, failures=random_failures(random.Random(1)))
    for name, results in zip(("North", "South"), both, strict=True):
        finished = results.tables["count"]["STAY"]
        share = results.facilities.utilization["LATHE"]
        print(
            f"{name}: {finished} orders finished, with {share:.1%} of the lathe's time"
        )
