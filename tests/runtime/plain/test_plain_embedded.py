"""Conditions, stock resources and a host's processes, where they meet preemption and CLEAR."""

import sys

import pytest
import simpy
from plain_workshop import Workshop

from simpy_gpss import Deadlock, SimulationError, dialects, plain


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


@pytest.mark.parametrize("is_host", [False, True])
@pytest.mark.parametrize("joins_at", [2, 6, 15, 23])
@pytest.mark.parametrize("length", [7, 30])
@pytest.mark.parametrize("way", ["asleep", "displaced first", "in a condition", "diverted"])
def test_an_owners_timeout_is_on_time_for_another_who_comes_to_it(
    model, way, length, joins_at, is_host
):
    closing, ends = model.env.timeout(20), {}

    def owner():
        with model.desk.request() as request:
            yield request
            if way == "displaced first":
                yield model.until(lambda: model.desk.preempted)
            yield closing | model.env.event() if way == "in a condition" else closing
            ends["owner"] = model.clock

    def other():
        yield model.env.timeout(joins_at)
        yield closing
        ends["other"] = model.clock

    at(model, 1, owner)
    model.env.process(other()) if is_host else at(model, 0, other)
    fate = {"divert_to": lambda: None, "remove": True} if way == "diverted" else {}
    break_down(model, 5, length, **fate)
    model.run(until=99)
    assert ends["other"] == max(20, joins_at)
    if way in ("asleep", "displaced first"):
        assert ends["owner"] == 20 + length


def test_a_shared_timeout_does_not_wake_again_whom_an_earlier_listener_has_displaced(model):
    closing = model.env.timeout(20)

    def owner():
        with model.desk.request() as request:
            yield request
            yield closing
            yield model.env.timeout(5)
        model.log.append(model.clock)

    def inspector():
        yield closing
        with model.desk.request(preempt=True) as request:
            yield request

    at(model, 1, inspector)
    at(model, 2, owner)
    model.run(until=99)
    assert model.log == [25]


def lines_run(action):
    lines = 0

    def trace(frame, event, argument):
        nonlocal lines
        lines += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
    return lines


@pytest.mark.parametrize("in_condition", [False, True])
def test_preemptions_neither_search_nor_fill_a_long_schedule(in_condition):
    def cost(others):
        env = simpy.Environment()
        model = type("Shop", (plain.Model,), {"dialect": dialects.WORLD})(env)
        model.log, model.desk = [], model.facility("DESK")
        for time in range(others):
            env.timeout(4000 + time)

        def job():
            with model.desk.request() as request:
                yield request
                yield env.timeout(7000) | env.timeout(8000) if in_condition else env.timeout(7000)
            model.log.append(model.clock)

        at(model, 1, job)
        model.every(3, lambda: use(model, 1, preempt=True, time_left_in=1), limit=1000)
        lines = lines_run(lambda: env.run(3002))
        assert len(env._queue) < 3 * others
        env.run()
        assert model.log[-1] == 1 + 7000 + 1000
        return lines

    assert cost(1000) < 1.5 * cost(50)


def test_the_clock_does_not_move_on_to_the_end_of_a_delay_that_was_cut_off(model):
    def stay():
        yield model.desk.request(preempt=True)
        yield model.env.event()

    at(model, 1, use, model, 50)
    at(model, 5, stay)
    with pytest.raises(Deadlock) as caught:
        model.run(1)
    assert caught.value.clock == 5


def test_a_guests_postponed_timeout_keeps_its_distance_at_a_clear(model):
    def guest():
        assert model.process.priority == 0
        with model.desk.request() as request:
            yield request
            yield model.env.timeout(20) | model.env.event()
        model.log.append(model.clock)

    model.env.process(guest())
    break_down(model, 2, 3)
    model.run(until=10)
    model.clear()
    model.run(until=99)
    assert model.log == [5, 5, 20 + 3 - 10]


def test_processes_are_found_by_number_while_they_live(model):
    def look():
        model.log.append([number for number in range(5) if model.exists(number)])
        yield model.env.timeout(5)

    for time in (1, 2, 10):
        at(model, time, look)
    model.run(until=12)
    model.clear()
    model.run(until=12)
    assert model.log == [[1, 2, 3], [1, 2, 3], [3]] * 2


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


@pytest.mark.parametrize("is_guest", [False, True])
def test_what_a_host_took_before_a_clear_is_not_given_back_after_it(model, is_guest):
    line, crew = model.queue("LINE"), model.pool("CREW", 9)

    def stay(*times, is_own=False):
        assert not is_own or model.process.priority == 0
        for time in times:
            place = line.join()
            yield crew.get(2)
            yield model.env.timeout(time)
            line.depart() if is_own else line.depart(place)
            crew.put(2)

    at(model, 1, stay, 50)
    model.env.process(stay(15, 3, is_own=is_guest))
    model.run(until=10)
    model.clear()
    rows = model.run(until=10).rows
    assert rows["queues"][0]["mean_content"] == (9 + 3) / 10
    assert rows["storages"][0]["mean_content"] == 2 * (9 + 3) / 10


def test_units_that_may_be_from_before_a_clear_are_refused(model):
    crew = model.pool("CREW", 9)

    def take():
        yield crew.get(2)

    def give():
        yield model.env.timeout(15)
        crew.put(2)

    at(model, 1, take)
    model.env.process(take())
    model.env.process(give())
    model.run(until=10)
    model.clear()
    with pytest.raises(SimulationError, match="before the CLEAR"):
        model.run(until=10)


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
