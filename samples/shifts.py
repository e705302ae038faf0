"""The translated workshop on a shift calendar. Times are minutes from 06:00.

The lathe stands still at night, and an order that is on it then resumes in the morning. The number
of fitters follows the shifts, and a daily service takes the lathe from whoever has it. A power cut
runs into each night, and its end does not reopen the lathe.
"""

from itertools import cycle

import simpy

from workshop import Workshop

HOUR = 60
DAY = 24 * HOUR
SHIFTS = (  # length, fitters, whether the lathe runs
    (8 * HOUR, 3, True),
    (8 * HOUR, 1, True),
    (8 * HOUR, 0, False),
)


def calendar(env, shop):
    for length, fitters, is_open in cycle(SHIFTS):
        shop.storages["FITTERS"].capacity = fitters  # those at work finish their order
        shop.facilities["LATHE"].available = is_open
        yield env.timeout(length)


def service(env, lathe):
    yield env.timeout(6 * HOUR)
    while True:
        with lathe.request(preempt=True) as request:
            yield request
            yield env.timeout(20)
        yield env.timeout(DAY - env.now % DAY + 6 * HOUR)


def power_cuts(env, lathe):
    yield env.timeout(15.5 * HOUR)
    while True:
        with lathe.outage():
            yield env.timeout(HOUR)
        yield env.timeout(DAY - HOUR)


def simulate(days, model=Workshop):
    env = simpy.Environment()
    shop = model(env, seed=1, fitters=3)
    env.process(calendar(env, shop))
    env.process(service(env, shop.facilities["LATHE"]))
    env.process(power_cuts(env, shop.facilities["LATHE"]))
    shop.start()
    env.run(until=days * DAY)
    return shop.results()


if __name__ == "__main__":
    print(simulate(days=5).report())
