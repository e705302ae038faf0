"""Outages that overlap, in exact and plain models."""

import gc

import pytest
import simpy

from support import model_class

JOB = "GENERATE ,,1,1 | SEIZE LATHE | ADVANCE 10 | RELEASE LATHE | TERMINATE 1"


@pytest.fixture(params=["world", "classic", "h"])
def build(request, plain):
    return lambda deck: model_class(deck, request.param, plain=plain)()


def outage(model, start, end, entity=None):
    def process():
        yield model.env.timeout(start)
        with (entity or model.facilities["LATHE"]).outage():
            yield model.env.timeout(end - start)

    return model.env.process(process())


def end_of(model, count=1):
    model.env.run(model.start(count))
    return model.clock


def test_a_repair_that_ends_at_night_does_not_reopen_the_lathe(build):
    model = build(JOB)
    outage(model, 4, 9)
    outage(model, 6, 24)
    assert end_of(model) == 31
    row = model.results().rows["facilities"][0]
    assert [row["entries"], row["utilization"], row["availability"]] == pytest.approx(
        [1, 10 / 31, 11 / 31]
    )


def test_nobody_enters_a_storage_and_those_inside_leave(build):
    model = build(
        "POOL STORAGE 2 | GENERATE 5,,,2 | ENTER POOL | ADVANCE 3 | LEAVE POOL | TERMINATE 1"
    )
    outage(model, 6, 12, model.storages["POOL"])
    outage(model, 11, 20, model.storages["POOL"])
    assert (end_of(model), end_of(model)) == (8, 23)


@pytest.mark.parametrize(
    ("closed", "opened", "operands", "end"),
    [
        (2, 8, "", 29),  # stands from 2 to 20
        (6, 8, "", 27),
        (6, 30, "", 37),
        (2, 30, ",CO", 27),  # works on while closed, but not in the outage
        (6, 30, ",CO", 27),
        (6, 30, ",RE,SCRAP", 6),
    ],
)
def test_funavail_is_one_more_reason(build, closed, opened, operands, end):
    model = build(
        f"{JOB} | GENERATE ,,{closed},1 | FUNAVAIL LATHE{operands} | ADVANCE {opened - closed}"
        " | FAVAIL LATHE | TERMINATE" + " | SCRAP TERMINATE 1" * ("RE" in operands)
    )
    outage(model, 4, 20)
    assert end_of(model) == end


def test_a_second_funavail_in_an_outage_finds_the_same_owner(build):
    model = build(
        f"{JOB} | GENERATE ,,2,1 | FUNAVAIL LATHE | ADVANCE 4 | FAVAIL LATHE | ADVANCE 1"
        " | FUNAVAIL LATHE,CO | ADVANCE 90 | FAVAIL LATHE | TERMINATE"
    )
    outage(model, 4, 20)
    assert end_of(model) == 29


def test_setting_available_neither_ends_an_outage_nor_is_undone_by_one(build):
    lathe = build(JOB).facilities["LATHE"]
    with lathe.outage():
        lathe.available = True
        assert not lathe.available
        lathe.available = False
    assert not lathe.available
    lathe.available = True
    assert lathe.available


def test_reset_in_an_outage(build):
    model = build(JOB)
    outage(model, 4, 24)
    finished = model.start(1)
    model.env.run(14)
    model.reset()
    model.env.run(finished)
    assert model.results().rows["facilities"][0]["availability"] == pytest.approx(7 / 17)


def test_the_hosts_outage_outlasts_a_clear(build):
    model = build(JOB)
    outage(model, 4, 24)
    model.start()
    model.env.run(14)
    model.clear()
    assert end_of(model) == 20


def test_an_interrupt_ends_the_outage(build):
    model = build(JOB)
    repair = outage(model, 4, 24)
    repair.defused = True
    model.env.timeout(9).callbacks.append(lambda _: repair.interrupt())
    assert end_of(model) == 16


def test_an_outage_that_waits_for_ever_is_not_ended_by_the_collector(build):
    model = build(JOB)
    lathe = model.facilities["LATHE"]

    def ruin():
        with lathe.outage():
            yield model.env.event()

    model.env.process(ruin())
    model.start()
    model.env.run(1)
    gc.collect()
    assert not lathe.available


def test_collecting_a_model_in_an_outage_schedules_nothing(plain):
    def ruin(lathe):
        yield env.timeout(4)
        with lathe.outage():
            yield env.event()

    env = simpy.Environment()
    model = model_class(JOB, plain=plain)(env)
    env.process(ruin(model.facilities["LATHE"]))
    model.start()
    env.run(50)
    env.run()
    del model
    gc.collect()
    assert env.peek() == float("inf")


def test_an_outage_while_the_model_rests_costs_it_no_time():
    model = model_class(f"{JOB} | GENERATE ,,4,1 | TERMINATE 1")()
    assert end_of(model) == 4
    model.env.run(outage(model, 1, 50))
    assert end_of(model) == 11
    assert model.results().rows["facilities"][0]["availability"] == 1


class ExactMender(model_class("Job " + JOB)):
    def job(self, xact):
        yield xact.seize(self.lathe)
        with self.lathe.outage():
            yield xact.advance(10)
        yield xact.release(self.lathe)
        return xact.terminate(1)


class PlainMender(model_class("Job " + JOB, plain=True)):
    def job(self):
        with self.lathe.request() as request:
            yield request
            with self.lathe.outage():
                yield self.env.timeout(10)
        self.terminate()


@pytest.mark.parametrize("mender", [ExactMender, PlainMender])
def test_an_owners_own_outage_does_not_freeze_it_and_ends_at_a_clear(mender):
    model = mender()
    model.start()
    model.env.run(5)
    assert not model.lathe.available
    model.clear()
    assert model.lathe.available
    outage(model, 2, 4)
    assert end_of(model) == 11


def test_what_is_shared_has_no_outage(plain):
    env = simpy.Environment()
    model = model_class(JOB, plain=plain)(env, resources={"LATHE": simpy.Resource(env)})
    with pytest.raises(Exception, match="PreemptiveResource"), model.lathe.outage():
        pass
    assert model.lathe.available
