"""A transaction is interrupted and fails as a Process does."""

import pytest
import simpy
from side_by_side import Hosted, on_both

from simpy_gpss import SimulationError


@on_both
def test_interrupt_in_the_instant_of_a_get_loses_nothing(stage):
    stage, seen = stage(), []
    env, store = stage.env, simpy.Store(stage.env)
    get = store.get()

    def consumer(me):
        try:
            seen.append((yield get))
            yield stage.wait(me, 10)
        except simpy.Interrupt as interrupt:
            seen.append(interrupt.cause)

    def meddler():
        store.put("item")
        yield get  # behind the consumer
        waiting.interrupt("stop")

    waiting = stage.launch(consumer)
    env.run(until=1)
    env.process(meddler())
    env.run(until=5)
    assert seen == ["item", "stop"]


def failure_caught_as(stage, kind):
    env, seen = stage.env, []

    def failing(me):
        yield stage.wait(me, 2)
        raise ValueError("out of order")

    def bystander(me):
        yield stage.wait(me, 5)
        seen.append(("went on", env.now))

    def waiter():
        try:
            yield failed
        except kind as error:
            assert "out of order" in str(error)
            seen.append(("caught", env.now))

    failed = stage.launch(failing)
    stage.launch(bystander)
    env.process(waiter())
    env.run(until=9)
    assert (failed.is_alive, failed.ok) == (False, False)
    return seen


@on_both
def test_waiter_catches_a_failure_and_the_run_goes_on(stage):
    assert failure_caught_as(stage(), ValueError) == [("caught", 2), ("went on", 5)]


def test_failure_is_also_a_simulation_error():
    assert failure_caught_as(Hosted(), SimulationError) == [("caught", 2), ("went on", 5)]


@on_both
def test_failure_that_nobody_awaits_stops_the_run(stage):
    stage = stage()

    def failing(me):
        yield stage.wait(me, 2)
        raise ValueError("out of order")

    stage.launch(failing)
    with pytest.raises((ValueError, SimulationError), match="out of order"):
        stage.env.run(until=9)
    assert stage.env.now == 2
