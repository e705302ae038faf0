"""The translated workshop inside a hand-written SimPy program.

Lorries fill a `simpy.Store`, a dispatcher feeds the workshop from it, and breakdowns compete
with the orders for the lathe.
"""

import random

import simpy

from workshop import Workshop


def lorries(env, yard, rng):
    while True:
        for _ in range(rng.randint(3, 6)):
            yield yard.put(env.now)
        yield env.timeout(60)


def dispatcher(env, yard, shop):
    while True:
        delivered = yield yard.get()
        shop.inject("ORDER", parameters={"DELIVERED": delivered})
        yield env.timeout(5)


def breakdowns(env, lathe, rng):
    while True:
        yield env.timeout(rng.expovariate(1 / 300))
        with lathe.request(priority=1) as repair:  # ahead of the waiting orders
            yield repair
            yield env.timeout(25)


def main():
    env, rng = simpy.Environment(), random.Random(1)
    yard = simpy.Store(env)
    shop = Workshop(env, seed=1, room=6)
    shop.sources["ORDER"].enabled = False  # the dispatcher feeds the arrivals
    env.process(lorries(env, yard, rng))
    env.process(dispatcher(env, yard, shop))
    env.process(breakdowns(env, shop.facilities["LATHE"], rng))
    env.run(until=shop.start(200))
    print(shop.results().report())


if __name__ == "__main__":
    main()
