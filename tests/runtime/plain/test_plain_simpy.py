"""All of SimPy works in a plain model, and the runtime's tools take one."""

import json
import subprocess
import sys

import plain_workshop
import pytest
import simpy
from plain_workshop import Workshop

from simpy_gpss import AnyModel, Deadlock, Limits, SimulationError, plain, replicate


def play(*scripts, until=100, **keywords):
    """Each script is a process, and gets the model."""
    model = plain.Model(**keywords)
    model.log = []
    for script in scripts:
        model.env.process(script(model))
    model.run(until=until) if until else model.run(1)
    return model


def holder(model):
    with model.facility("F").request() as request:
        yield request
        yield from model.work(10)
    model.log.append(("held", model.clock))


def test_request_or_timeout():
    def impatient(model):
        with model.facility("F").request() as request:
            model.log.append(len(model.facility("F").queue))
            model.log.append(request in (yield request | model.env.timeout(3)))

    model = play(holder, impatient)
    assert model.log == [1, False, ("held", 10)]
    assert model.facilities["f"].entries == 1


def test_an_interrupt_reaches_the_owner_and_frees_the_facility():
    def boss(model):
        worker = model.env.process(holder(model))
        yield model.env.timeout(4)
        worker.interrupt("stop")
        with pytest.raises(simpy.Interrupt):
            yield worker

    assert play(boss).facilities["F"].utilization == 0.04


def test_try_work_gives_the_time_left():
    def victim(model):
        with model.facility("F").request() as request:
            yield request
            model.log.append((yield from model.try_work(10)))

    def intruder(model):
        yield model.env.timeout(4)
        yield model.facility("F").request(-1, preempt=True, remove=True)

    model = play(victim, intruder)
    assert model.log == [6]
    assert model.facilities["F"].preempted


def test_a_stock_resource_in_place_of_ours():
    class Stock(Workshop):
        def setup(self):
            super().setup()
            self.fitters = simpy.Resource(self.env, 2)

    # Its grants take a step, so the same random numbers go to other delays.
    stock, ours = (kind().run(3000).rows["tables"][0] for kind in (Stock, Workshop))
    assert stock["count"] == 3000
    assert stock["mean"] == pytest.approx(ours["mean"], rel=0.05)


@pytest.mark.parametrize("is_stock", [True, False])
def test_release_by_another_process(is_stock):
    def script(model):
        def take():
            yield resource.request()

        resource = simpy.Resource(model.env, 2) if is_stock else model.storage("S", 2)
        yield model.env.process(take())
        model.log.append(resource.count)
        plain.release(resource)
        model.log.append(resource.count)

    assert play(script).log == [1, 0]


def test_the_run_ends_between_two_waiters():
    def waiter(model):
        yield model.switch("GO").changed
        model.log.append("woken")
        model.terminate()

    def opener(model):
        yield model.env.timeout(1)
        model.switches["GO"] = True

    assert play(waiter, waiter, opener, until=None).log == ["woken"]


def test_one_change_wakes_listeners_and_conditions_in_the_order_of_their_waits():
    def on_condition(model):
        yield model.until(lambda: model.switch("GO").value)
        model.log.append("condition")

    def listener(model):
        yield model.switch("GO").changed
        model.log.append("listener")

    def opener(model):
        yield model.env.timeout(1)
        model.switches["GO"] = True

    log = play(on_condition, listener, on_condition, opener).log
    assert log == ["condition", "listener", "condition"]


def test_priorities_order_an_instant_and_those_who_wait_on_the_clock_come_first_among_equals():
    class Three(plain.Model):
        def setup(self):
            self.log = []
            self.populate(self.sleeper)
            self.populate(self.sleeper, priority=3)
            self.populate(self.watcher)

        def sleeper(self):
            yield self.env.timeout(5)
            self.log.append(self.process.priority)

        def watcher(self):
            yield self.until(lambda: self.clock >= 5)
            self.log.append("watcher")

    model = Three()
    model.run(until=10)
    assert model.log == [3, "watcher", 0]


def test_match_follow_and_countdown():
    def script(model):
        def side(here, there, delay):
            for _ in plain.countdown(delay):
                yield model.env.timeout(1)
            return meet(here, there)

        def meet(here, there):
            yield family.match(here, there)
            model.log.append((here, model.clock))

        family = plain.Family(model)
        model.env.process(plain.follow(side("A", "B", 2)))
        yield from plain.follow(side("B", "A", 5))

    assert play(script).log == [("B", 5), ("A", 5)]


def test_unlink_from_the_back_with_a_condition():
    def script(model):
        def member(number):
            model.log.append((number, (yield model.chain("C").link(number))))

        for number in range(6):
            model.env.process(member(number))
        yield model.env.timeout(1)
        assert model.chain("C").unlink(2, way="odd", back=True, where=lambda n: n % 2)
        assert not model.chain("C").unlink(9)

    assert play(script).log == [(5, "odd"), (3, "odd"), *[(n, None) for n in (0, 1, 2, 4)]]


def test_functions_and_matrices():
    model = plain.Model()
    assert model.continuous("F", None, [(0, 0), (10, 5)])(4) == 2
    model.matrix("M", 2, 2)[2, 1] = 7
    assert dict(model.results().rows["matrices"][0]["cells"].items()) == {(2, 1): 7}


def test_deadlock_names_the_resource():
    def keeper(model):
        yield model.facility("F").request()

    with pytest.raises(Deadlock, match="1 waiting for facility F"):
        play(keeper, keeper, until=None)


def test_an_error_in_the_last_instant_is_not_lost():
    def faulty(model):
        yield model.env.timeout(1)
        model.queue("Q").depart(None)

    def ender(model):
        yield model.env.timeout(1)
        model.terminate()

    with pytest.raises(SimulationError, match="cannot depart") as caught:
        play(faulty, ender, until=None)
    assert caught.value.clock == 1


@pytest.mark.parametrize(("gap", "limit"), [(0, "steps"), (1, "transactions")])
def test_limits(gap, limit):
    def source(model):
        while True:
            yield model.env.timeout(gap)
            model.env.process(holder(model))

    model = plain.Model(limits=Limits(**{limit: 3000}))
    model.log = []
    model.add_source(lambda: source(model), holder)
    with pytest.raises(SimulationError, match=f"--limit {limit}"):
        model.run(1)


def test_a_given_environment():
    env = simpy.Environment()
    model = Workshop(env)
    env.run(model.start(500))
    assert model.results().rows == Workshop().run().rows
    with pytest.raises(SimulationError, match="CLEAR"):
        model.clear()


def test_replicate():
    assert issubclass(Workshop, AnyModel)
    experiment = replicate(Workshop, 2, start=50, jobs=1)
    assert not experiment.failures
    assert len(experiment.summary)


def test_script():
    def run(*options):
        command = [sys.executable, plain_workshop.__file__, "--start", "9", *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert "LATHE" in json.dumps(json.loads(run("--format", "json").stdout))
    assert "LATHE" in run("--format", "csv").stdout
    refused = run("--trace")
    assert refused.returncode == 2
    assert "no blocks" in refused.stderr
