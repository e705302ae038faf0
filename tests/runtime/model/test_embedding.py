"""A model inside the caller's SimPy program."""

import copy
import math
import pickle
import subprocess
import sys

import pytest
import simpy
import simpy.rt

from simpy_gpss import Deadlock, ParameterError
from support import SAMPLES, model_class

DECK = (
    "Hold EQU 3 | Pool STORAGE 2 | INITIAL X$Limit,1"
    " | Come GENERATE 10 | SEIZE Desk | ADVANCE Hold | RELEASE Desk | SAVEVALUE Done,AC1 | TERMINATE 1"
    " | Both ENTER Pool,2 | LEAVE Pool,2 | TERMINATE"
    " | Wait TEST G X$Limit,1 | GATE LS Door | TERMINATE"
    " | Rush PREEMPT Desk | ADVANCE P$Time | RETURN Desk | TERMINATE | START 2"
)
DESK = model_class(DECK)


@pytest.fixture
def desk_class(plain):
    return model_class(DECK, plain=plain)


def started(deck, plain):
    """The model, and the event of its first termination."""
    model = model_class(deck, plain=plain)()
    return model, model.start(1)


def fed_by_hand(env=None):
    model = DESK(env)
    model.sources["come"].enabled = False
    model.start()
    return model


def hold(env, resource, start, length, **claim):
    yield env.timeout(start)
    with resource.request(**claim) as request:
        yield request
        yield env.timeout(length)


def end_time(model, label, **keywords):
    model.env.run(model.inject(label, **keywords))
    return model.env.now


def test_sample_program_runs():
    done = subprocess.run([sys.executable, SAMPLES / "factory.py"], capture_output=True, check=True)
    assert done.stdout.count(b"orders finished") == 2


def test_starts_in_a_running_environment_and_rests_between_starts():
    env, seen = simpy.Environment(100.1), []

    def caller():
        model = DESK(env)
        for _ in range(2):
            yield env.timeout(7)
            yield model.start(1)
            seen.append((env.now, model.results().clock))

    env.run(env.process(caller()))
    assert seen == [(pytest.approx(120.1), 13), (pytest.approx(137.1), 23)]


def test_realtime_environment(desk_class):
    env = simpy.rt.RealtimeEnvironment(factor=0.0005, strict=False)
    assert desk_class(env).run().report() == desk_class().run().report()


@pytest.mark.parametrize("dialect", ["classic", "world"])
def test_two_models_share_an_environment_and_nothing_else(dialect, plain):
    deck = "GENERATE 7,3 | SEIZE D | ADVANCE 6,4 | RELEASE D | TERMINATE 1"
    line, env, reports = model_class(deck, dialect, plain=plain), simpy.Environment(), {}

    def watch(seed, count):
        model = line(env, seed)
        yield model.start(count)
        reports[seed] = model.results().report()

    env.run(env.process(watch(None, 200)) & env.process(watch(5, 300)))
    assert reports == {None: line().run(200).report(), 5: line(seed=5).run(300).report()}


def test_results_in_mid_run_do_not_disturb_it(desk_class):
    model, clocks = desk_class(), []

    def watch():
        while True:
            yield model.env.timeout(0.7)
            clocks.append(model.results().clock)

    model.env.process(watch())
    assert model.run().report() == desk_class().run().report()
    assert clocks[:2] == [0.7, 1.4]


def test_process_competes_for_a_facility(desk_class):
    model = desk_class()
    env, desk = model.env, model.facilities["desk"]
    env.process(hold(env, desk, 8, 6.5))
    finished = model.start(1)
    env.run(until=12)
    assert isinstance(desk, simpy.Resource)
    assert (desk.count, len(desk.queue), desk.users[0].usage_since) == (1, 1, 8)
    assert isinstance(desk.queue[0].proc, simpy.Process)
    env.run(finished)
    row = model.results().facilities.loc["DESK"]
    assert (env.now, row.entries, row.mean_time, desk.users) == (17.5, 2, 4.75, [])


def test_abandoned_request_leaves_the_line(desk_class):
    model = desk_class()
    env, desk = model.env, model.facilities["DESK"]

    def impatient():
        with desk.request() as request:
            yield request | env.timeout(1)

    model.start()
    env.run(until=11)
    env.run(env.process(impatient()))
    assert (desk.count, list(desk.queue)) == (1, [])


def test_the_priority_of_a_request(desk_class, plain):
    model = desk_class()
    env, desk = model.env, model.facilities["DESK"]
    ahead = -1 if plain else 1
    env.process(hold(env, desk, 8, 6))
    env.process(hold(env, desk, 11, 20, priority=-ahead))
    env.process(hold(env, desk, 12, 2, priority=ahead))
    env.run(model.start(1))
    assert model.clock == 14 + 2 + 3


def test_preempted_process_is_interrupted(plain):
    deck = "GENERATE ,,4,1 | PREEMPT Desk | ADVANCE 2 | RETURN Desk | TERMINATE 1"
    model, finished = started(deck, plain)
    env = model.env

    def owner():
        with pytest.raises(simpy.Interrupt) as caught:
            yield from hold(env, model.facilities["DESK"], 0, 50)
        return env.now, caught.value.cause.usage_since

    process = env.process(owner())
    env.run(finished)
    assert (env.now, process.value) == (6, (4, 0))


@pytest.mark.parametrize(("units", "wanted"), [(1, 3), (2, 2), (3, 1)])
def test_process_takes_storage_units(units, wanted, plain):
    deck = (
        f"Pool STORAGE 3 | GENERATE ,,1,1 | ENTER Pool,{wanted} | LEAVE Pool,{wanted} | TERMINATE 1"
    )
    model, finished = started(deck, plain)
    pool = model.storages["pool"]
    model.env.process(hold(model.env, pool, 0, 5, units=units))
    model.env.run(finished)
    assert (model.clock, pool.entries, pool.utilization) == (5, 4, pytest.approx(units / 3))
    request = pool.request(2)
    assert pool.remaining == 1
    pool.release(request)
    pool.release(request)
    assert pool.remaining == 3
    with pytest.raises(ValueError, match="has 3 units, and 4 are asked for"):
        pool.request(4)


def test_a_leave_for_another_transaction_takes_no_unit_from_the_host(plain):
    model, finished = started(
        "Pool STORAGE 3 | GENERATE ,,1,1 | ENTER Pool | TERMINATE"
        " | GENERATE ,,2,1 | LEAVE Pool | ADVANCE 8 | TERMINATE 1",
        plain,
    )
    pool = model.storages["POOL"]
    model.env.process(hold(model.env, pool, 0, 5, units=2))
    model.env.run(finished)
    assert (pool.content, pool.mean_content) == (0, pytest.approx(1.1))


def test_setting_values_wakes_waiters_who_are_not_deadlocked(plain):
    model, finished = started(
        "INITIAL X$Limit,1 | Grid MATRIX ,2,2 | GENERATE ,,,1 | TEST G X$Limit,1 | GATE LS Door"
        " | TEST E MX$Grid(2,1),7 | TERMINATE 1",
        plain,
    )

    def caller():
        yield model.env.timeout(4)
        model.savevalues["limit"] += 1
        yield model.env.timeout(4)
        model.switches["Door"] = True
        yield model.env.timeout(4)
        model.matrices["grid"][2, 1] = 7

    model.env.process(caller())
    model.env.run(finished)
    assert model.clock == 12


def test_a_manager_starts_and_resets(desk_class):
    env = simpy.Environment(50)
    model = desk_class(env)

    def manager():
        yield model.start(2)
        model.reset()
        yield model.start(3)

    env.run(env.process(manager()))
    desk = model.results().facilities.loc["DESK"]
    assert (env.now, model.clock, desk.entries) == (103, 53, 3)
    assert desk.utilization == pytest.approx(0.3)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_model_says_that_it_cannot_be_copied(desk_class, duplicate):
    model = desk_class()
    with pytest.raises(TypeError, match=r"running model cannot be copied.*model\.results\(\)"):
        duplicate(model)
    results = model.run()
    assert pickle.loads(pickle.dumps(results)).report() == results.report()


def test_deadlock_once_nobody_can_act():
    model = DESK()
    model.sources["COME"].enabled = False
    model.inject("WAIT")
    with pytest.raises(Deadlock, match="waits for a change of savevalue LIMIT"):
        model.env.run(model.start(1))


def test_source_is_switched_in_mid_run():
    model = DESK()
    model.start()
    model.env.run(until=15)
    model.sources["COME"].enabled = False
    model.env.run(until=41)
    model.sources["COME"].enabled = True
    model.env.run(until=60)
    assert (model.entries("COME"), model.savevalues["DONE"]) == (2, 54)


def test_inject_lists_the_entries_and_entry_adds_one():
    deck = "Come GENERATE 5 | ADVANCE 1 | Late ADVANCE 2 | TERMINATE"
    with pytest.raises(ValueError, match=r"COME.*--entry LATE"):
        model_class(deck)().inject("LATE")
    assert end_time(model_class(deck, entries=["late"])(), "LATE") == 2


def test_clear_keeps_the_callers_claims():
    model = fed_by_hand()
    model.env.process(hold(model.env, model.facilities["DESK"], 0, 9))
    model.env.run(until=2)
    doomed = model.inject("COME")
    model.env.run(until=4)
    model.clear()
    assert not doomed.is_alive
    assert (end_time(model, "COME"), model.clock) == (12, 8)


def test_parameters(desk_class):
    assert desk_class.parameters() == {"hold": 3, "pool": 2, "limit": 1}
    results = desk_class(hold=4.5, pool=7, limit=0).run()
    assert (results.clock, results.storages.capacity["POOL"]) == (24.5, 7)
    with pytest.raises(ParameterError, match="hold, pool, limit"):
        desk_class(hodl=1)


def test_set_on_the_command_line(cli):
    workshop = SAMPLES / "workshop.gps"
    assert " FITTERS             3 " in cli("run", workshop, "--set", "Fitters=3").out
    unknown = cli("run", workshop, "--set", "nope=3")
    assert unknown.status == 2
    assert "room, fitters" in unknown.err


def test_results_display_in_a_notebook(desk_class):
    assert "<th>utilization</th>" in desk_class().run()._repr_html_()


def test_results_do_not_wake_a_wait_on_the_clock(plain):
    model = model_class(
        "GENERATE ,,,1 | TEST GE AC1,25 | SAVEVALUE Seen,AC1 | TERMINATE | GENERATE 100 | TERMINATE 1",
        plain=plain,
    )()

    def onlooker():
        yield model.env.timeout(30)
        model.results()

    model.env.process(onlooker())
    model.env.run(model.start(2))
    assert model.savevalues["SEEN"] == 100


def test_each_interrupt_arrives_also_before_the_first_move():
    class Patient(DESK):
        def rush(self, xact):
            for _ in range(2):
                try:
                    yield xact.advance(50)
                except simpy.Interrupt as interrupt:
                    causes.append(interrupt.cause)

    causes, model = [], Patient()
    xact = model.inject("RUSH")
    xact.interrupt("a")
    xact.interrupt("b")
    model.env.run(xact)
    assert (causes, model.clock) == (["a", "b"], 0)


def test_error_of_the_callers_process_stays_as_it_is():
    model = DESK()

    def faulty():
        yield model.env.timeout(1)
        raise TypeError("NoneType of my own")

    model.env.process(faulty())
    with pytest.raises(TypeError, match="my own"):
        model.run()


def test_parameter_is_the_value_that_the_run_starts_with(plain):
    twice = model_class("Gap EQU 5 | Gap EQU 6 | GENERATE Gap | TERMINATE 1 | START 5", plain=plain)
    assert (twice().run().clock, twice(gap=100).run().clock) == (30, 500)


def test_parameter_answers_to_the_decks_name(plain):
    model = model_class("INITIAL X$Max,5 | GENERATE X$Max | TERMINATE 1 | START 1", plain=plain)
    assert model(max=7).run().clock == 7


def test_results_show_an_integration_without_changing_it():
    growth = model_class("Size EQU 1 | Size INTEGRATE (Size/10) | GENERATE 10 | TERMINATE 1")
    watched = growth()
    finished = watched.start(2)
    watched.env.run(5)
    assert watched.results().names.value["SIZE"] == pytest.approx(math.exp(0.5))
    watched.env.run(finished)
    assert watched.size == growth().run(2).names.value["SIZE"]
    assert growth().run(until=5).names.value["SIZE"] == pytest.approx(math.exp(0.5))
