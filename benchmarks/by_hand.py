"""The five decks as a SimPy programmer would write them, with the statistics of their reports.

Each runs until `count` customers have left, and returns one figure to hold against the deck's.
"""

import math
import random
from collections.abc import Callable, Generator
from typing import Any

import simpy

Process = Generator[simpy.Event, Any, None]


class Level:
    """Entries, maximum and time average of a queue, or of the servers that are busy."""

    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self.content = self.entries = self.zero_entries = self.max = 0
        self.area = self.changed = 0.0

    def enter(self) -> float:
        now = self.env.now
        self.area += self.content * (now - self.changed)
        self.changed = now
        self.content += 1
        self.entries += 1
        self.max = max(self.max, self.content)
        return now

    def leave(self, entered: float) -> None:
        now = self.env.now
        self.area += self.content * (now - self.changed)
        self.changed = now
        self.content -= 1
        if now == entered:
            self.zero_entries += 1

    def mean(self) -> float:
        return self.area / self.changed


class Histogram:
    def __init__(self, first: float, width: float, classes: int) -> None:
        self.first, self.width = first, width
        self.frequencies = [0] * classes
        self.count, self.total, self.squares = 0, 0.0, 0.0

    def record(self, value: float) -> None:
        index = math.ceil((value - self.first) / self.width)
        self.frequencies[min(max(index, 0), len(self.frequencies) - 1)] += 1
        self.count += 1
        self.total += value
        self.squares += value * value


class Run:
    def __init__(self, count: int) -> None:
        self.env = simpy.Environment()
        self.random = random.Random(1)
        self.left = count
        self.done = self.env.event()

    def arrivals(self, gap: Callable[[], float], customer: Callable[[], Process]) -> Process:
        while True:
            yield self.env.timeout(gap())
            self.env.process(customer())

    def finish_one(self) -> None:
        self.left -= 1
        if self.left == 0:
            self.done.succeed()


class Station:
    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self.server, self.line, self.busy = simpy.Resource(env), Level(env), Level(env)

    def visit(self, duration: float) -> Process:
        joined = self.line.enter()
        with self.server.request() as request:
            yield request
            self.line.leave(joined)
            began = self.busy.enter()
            yield self.env.timeout(duration)
            self.busy.leave(began)


def _line(run: Run, gap: Callable[[], float], service: Callable[[], float]) -> float:
    desk = Station(run.env)

    def customer() -> Process:
        yield from desk.visit(service())
        run.finish_one()

    run.env.process(run.arrivals(gap, customer))
    run.env.run(run.done)
    return desk.busy.mean()


def one_server(count: int) -> float:
    run = Run(count)
    return _line(run, lambda: run.random.uniform(120, 240), lambda: run.random.uniform(120, 200))


def exp_line(count: int) -> float:
    run = Run(count)
    draw = run.random.expovariate
    return _line(run, lambda: draw(1 / 100), lambda: draw(1 / 80))


def pool(count: int) -> float:
    run = Run(count)
    env, uniform = run.env, run.random.uniform
    servers, line, busy = simpy.PriorityResource(env, 3), Level(env), Level(env)
    stay, lost = Histogram(200, 200, 20), 0

    def customer(urgent: bool) -> Process:
        nonlocal lost
        if not urgent and line.content >= 5:
            lost += 1
        else:
            joined = line.enter()
            with servers.request(priority=-urgent) as request:
                yield request
                line.leave(joined)
                began = busy.enter()
                yield env.timeout(uniform(80, 480))
                busy.leave(began)
            stay.record(env.now - joined)
        run.finish_one()

    env.process(run.arrivals(lambda: uniform(10, 790), lambda: customer(True)))
    env.process(run.arrivals(lambda: uniform(10, 230), lambda: customer(False)))
    env.run(run.done)
    return stay.total / stay.count


def network(count: int) -> float:
    run = Run(count)
    env, uniform = run.env, run.random.uniform
    lathe, miller, packer = Station(env), Station(env), Station(env)
    stay = Histogram(200, 200, 20)

    def part(station: Station, least: float, most: float, rework: float) -> Process:
        yield from station.visit(uniform(least, most))
        while run.random.random() < rework:
            yield from station.visit(uniform(least, most))

    def order() -> Process:
        arrived = env.now
        yield env.process(part(lathe, 80, 200, 0.2)) & env.process(part(miller, 100, 200, 0.1))
        yield from packer.visit(uniform(80, 160))
        stay.record(env.now - arrived)
        run.finish_one()

    env.process(run.arrivals(lambda: uniform(50, 350), order))
    env.run(run.done)
    return lathe.busy.mean()


def inventory(count: int) -> float:
    run = Run(count)
    env, uniform = run.env, run.random.uniform
    stock, backlog, level = simpy.Container(env, init=30), Level(env), Histogram(0, 5, 12)
    running_low = env.event()

    def customer() -> Process:
        joined = backlog.enter()
        yield stock.get(1)
        backlog.leave(joined)
        if stock.level < 10 and not running_low.triggered:
            running_low.succeed()
        level.record(stock.level)
        run.finish_one()

    def buyer() -> Process:
        nonlocal running_low
        while True:
            yield running_low
            yield env.timeout(uniform(500, 1500))
            yield stock.put(30)
            running_low = env.event()

    env.process(run.arrivals(lambda: uniform(10, 190), customer))
    env.process(buyer())
    env.run(run.done)
    return backlog.zero_entries / backlog.entries
