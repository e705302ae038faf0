"""The one-server line in other simulators, and as a bare loop. Each returns the utilization."""

import random
from collections import deque
from collections.abc import Generator
from heapq import heappop, heappush
from typing import Any


def with_cimba(count: int) -> float:
    from . import in_cimba

    return in_cimba.utilization(in_cimba.TwoProcesses(), count)


def with_cimba_customers(count: int) -> float:
    from . import in_cimba

    return in_cimba.utilization(in_cimba.Shop(), count)


def with_ciw(count: int) -> float:
    import ciw

    ciw.seed(1)
    network = ciw.create_network(
        arrival_distributions=[ciw.dists.Uniform(120, 240)],
        service_distributions=[ciw.dists.Uniform(120, 200)],
        number_of_servers=[1],
    )
    simulation = ciw.Simulation(network)
    simulation.simulate_until_max_customers(count, method="Finish")
    return float(simulation.transitive_nodes[0].server_utilisation)


def with_salabim(count: int) -> float:
    import salabim

    env = salabim.Environment(random_seed=1, yieldless=False)
    desk, service = salabim.Resource(), salabim.Uniform(120, 200)

    class Customer(salabim.Component):
        def process(self) -> Generator[Any, None, None]:
            yield self.request(desk)
            yield self.hold(service())
            self.release()

    salabim.ComponentGenerator(Customer, iat=salabim.Uniform(120, 240), number=count)
    env.run()
    return float(desk.occupancy.mean())


def heap_loop(count: int) -> float:
    """The limit of pure Python: no processes and no objects, but the same statistics."""
    draw = random.Random(1).random
    events = [(120 + 120 * draw(), True)]
    waiting: deque[float] = deque()
    busy, longest, zero_entries, busy_time, waited, now = False, 0, 0, 0.0, 0.0, 0.0
    while count:
        now, is_arrival = heappop(events)
        if is_arrival:
            heappush(events, (now + 120 + 120 * draw(), True))
            waiting.append(now)
            if len(waiting) > longest:  # noqa: PLR1730  faster than max()
                longest = len(waiting)
        else:
            busy = False
            count -= 1
        if waiting and not busy:
            wait, service = now - waiting.popleft(), 120 + 80 * draw()
            waited += wait
            zero_entries += not wait
            busy, busy_time = True, busy_time + service
            heappush(events, (now + service, False))
    return busy_time / now
