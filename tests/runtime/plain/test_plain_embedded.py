"""Conditions, stock resources and a host's processes, where they meet preemption and CLEAR."""

import pytest
import simpy
from plain_workshop import Workshop

from simpy_gpss import dialects, plain


@pytest.fixture(params=[dialects.WORLD, dialects.H], ids=["chains", "scan"])
def model(request):
    model = type("Shop", (plain.Model,), {"dialect": request.param})()
    model.log, model.desk = [], model.facility("DESK")
    return model


def at(model, time, script, *arguments):
    """Run the script as one of the model's processes, at that time after each CLEAR too."""

    def source():
        yield model.env.timeout(time)
        model.env.process(script(*arguments))

    model.add_source(source, script)


def use(model, time, **keywords):
    with model.desk.request(**keywords) as request:
        yield request
        yield model.env.timeout(time)
    model.log.append(model.clock)


def break_down(model, time, length, **keywords):
    at(model, time, lambda: use(model, length, preempt=True, **keywords))


@pytest.mark.parametrize(
    "combine",
    [
        lambda work, env: work | env.event(),
        lambda work, env: work & env.timeout(1),
        lambda work, env: (work | env.event()) & env.timeout(19),
    ],
)
def test_a_timeout_in_a_condition_stands_still(model, combine):
    def job():
        with model.desk.request() as request:
            yield request
            work = model.env.timeout(20)
            assert work in (yield combine(work, model.env))
        model.log.append(model.clock)

    at(model, 1, job)
    break_down(model, 5, 7)
    break_down(model, 15, 3)
    model.run(until=99)
    assert model.log == [12, 18, 1 + 20 + 7 + 3]


@pytest.mark.parametrize("is_alone", [True, False])
def test_an_older_timeout_keeps_only_its_rest_when_a_displaced_process_turns_to_it(model, is_alone):
    def job():
        with model.desk.request() as request:
            yield request
            work = model.env.timeout(20)
            yield model.until(lambda: model.desk.preempted)
            yield work if is_alone else work | model.env.event()
        model.log.append(model.clock)

    at(model, 1, job)
    break_down(model, 5, 7)
    model.run(until=99)
    assert model.log == [12, 1 + 20 + 7]


def test_a_preemption_leaves_a_shared_timeout_to_the_others(model):
    closing = model.env.timeout(20)

    def owner():
        with model.desk.request() as request:
            yield request
            yield closing

    def other():
        yield closing | model.env.timeout(50)
        model.log.append(model.clock)

    at(model, 1, owner)
    at(model, 2, other)
    break_down(model, 5, 7)
    model.run(until=99)
    assert model.log == [12, 20]


@pytest.mark.parametrize(("second", "ends"), [(-1, [11, 14]), (-2, [11, 14]), (-3, [8, 14])])
def test_an_owner_keeps_the_priority_of_its_request(model, second, ends):
    break_down(model, 1, 10, priority=-2)
    break_down(model, 5, 3, priority=second)
    model.run(until=99)
    assert model.log == ends


def test_an_interrupt_takes_a_process_out_of_a_condition_and_off_the_chain(model):
    def member():
        with pytest.raises(simpy.Interrupt):
            yield model.chain("PILE").link() | model.env.timeout(50)

    def boss():
        process = model.env.process(member())
        yield model.env.timeout(4)
        process.interrupt()

    at(model, 1, boss)
    assert model.run(until=99).rows["chains"][0]["mean_time"] == 4


def test_a_process_that_is_sent_elsewhere_gives_up_the_request_in_its_condition(model):
    def impatient():
        model.number = model.process.number
        with model.desk.request() as request:
            yield request | model.env.timeout(50)

    def boss():
        yield model.env.timeout(1)
        assert model.displace(model.number, lambda: None)

    at(model, 1, use, model, 10)
    at(model, 2, impatient)
    at(model, 3, boss)
    model.run(until=99)
    assert (model.desk.entries, model.desk.busy) == (1, False)


def test_clear_frees_a_stock_resource_that_was_asked_for_in_a_condition(model):
    desk = simpy.Resource(model.env)

    def job():
        with desk.request() as request:
            model.log.append(request in (yield request | model.env.timeout(3)))
            yield model.env.timeout(50)

    at(model, 1, job)
    model.run(until=10)
    model.clear()
    model.run(until=10)
    assert model.log == [True, True]


@pytest.mark.parametrize("is_spared", [False, True])
def test_clear_gives_a_stock_container_and_store_their_first_content(model, is_spared):
    crew, tools = simpy.Container(model.env, 5, 5), simpy.Store(model.env)
    tools.items += ["saw", "file"]

    def job():
        yield crew.get(2) & crew.get(1) & tools.get()
        yield tools.put("awl")

    at(model, 1, job)
    model.run(until=10)
    model.clear(*(crew, tools) * is_spared)
    expected = (2, ["file", "awl"]) if is_spared else (5, ["saw", "file"])
    assert (crew.level, tools.items) == expected


@pytest.mark.parametrize("is_guest", [False, True])
def test_clear_interrupts_a_process_of_the_host_that_waits_in_line(model, is_guest):
    def visitor():
        yield model.env.timeout(2)
        assert not is_guest or model.process.priority == 0
        with pytest.raises(simpy.Interrupt, match="CLEAR"), model.queue("LINE").waiting():
            yield model.desk.request() | model.env.event()
        model.log.append(model.clock)

    at(model, 1, use, model, 50)
    model.env.process(visitor())
    model.run(until=10)
    model.clear()
    model.run(until=10)
    assert model.log == [0]


def test_a_stay_from_before_a_clear_takes_nobody_else_out_of_the_queue(model):
    def stay(time):
        with model.queue("LINE").waiting():
            yield model.env.timeout(time)

    at(model, 1, stay, 50)
    model.env.process(stay(15))
    model.run(until=10)
    model.clear()
    assert model.run(until=10).rows["queues"][0]["mean_content"] == 0.9


def test_two_models_in_a_late_environment_that_runs_in_slices():
    env = simpy.Environment(1024)
    models = {seed: Workshop(env, seed) for seed in (1, 2)}
    for end in range(1025, 1525):
        env.run(until=end)
    for seed, model in models.items():
        alone = Workshop(seed=seed).run(until=500)
        for section in ("facilities", "queues", "storages"):
            assert model.results().rows[section][0] == pytest.approx(alone.rows[section][0])


def test_a_file_of_format_2_may_use_the_names_of_newer_members():
    class Stored(plain.Model):
        dialect, runtime_format = dialects.WORLD, 2

        def setup(self):
            self.every, self.until, self.p, self.family, self.queues = 4, 3, 1, 0, None
            self.env.process(self.split())
            self.end_after(42)

        def split(self):
            while True:
                yield self.env.timeout(self.every)
                self.env.process(self.process())

        def process(self):
            with self.facility("DESK").request() as request:
                yield request
                yield from self.work(self.until)

    assert Stored().run(1).rows["facilities"][0]["utilization"] == (9 * 3 + 2) / 42


@pytest.mark.parametrize(("is_copy", "end"), [(False, 1 + 20 + 7), (True, 1 + 20)])
def test_a_process_that_the_owner_calls_stands_still_with_it_but_a_copy_does_not(
    model, is_copy, end
):
    def step():
        yield model.env.timeout(10)

    def steps():
        yield model.env.process(step())
        yield model.env.process(step())

    def job():
        with model.desk.request() as request:
            yield request
            yield model.split(steps()) if is_copy else model.env.process(steps())
        model.log.append(model.clock)

    at(model, 1, job)
    break_down(model, 5, 7)
    model.run(until=99)
    assert model.log == [12, end]


def test_a_process_that_the_owner_only_watches_goes_on(model):
    def job():
        with model.desk.request() as request:
            yield request
            yield model.breakdown
        model.log.append(model.clock)

    def breakdown():
        model.breakdown = model.process
        yield model.env.timeout(4)
        yield from use(model, 7, preempt=True)

    at(model, 1, breakdown)
    at(model, 2, job)
    model.run(until=99)
    assert model.log == [12, 12]
