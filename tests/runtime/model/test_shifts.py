"""Availability, capacity and preemption from outside."""

import runpy

import pytest
import simpy

from support import SAMPLES, model_class

DIALECTS = ("world", "classic", "h")
JOB = "GENERATE ,,1,1 | SEIZE LATHE | ADVANCE 10 | RELEASE LATHE | TERMINATE 1"
POOL = "POOL STORAGE 10 | GENERATE 1 | ENTER POOL | ADVANCE 1.472 | LEAVE POOL | TERMINATE"
POOL += " | GENERATE 2000 | TERMINATE 1"


def started(deck, until, plain, dialect="world"):
    model = model_class(deck, dialect, plain=plain)(simpy.Environment())
    finished = model.start(1)
    model.env.run(until)
    return model, finished


def test_a_changed_capacity_is_weighted_by_time(plain):
    model, _ = started(POOL, 999, plain)
    model.storages["POOL"].capacity = 2
    model.env.run(1000)
    assert model.results().storages.utilization["POOL"] == pytest.approx(0.147, abs=5e-4)
    model.reset()
    model.env.run(1100)
    assert model.storages["POOL"].utilization == pytest.approx(1.472 / 2)


def test_a_decks_storage_keeps_the_vendors_formula(plain):
    model, _ = started(POOL, 999, plain)
    model.storage("POOL", 2)
    model.env.run(1000)
    pool = model.storages["POOL"]
    assert pool.utilization == pytest.approx(pool.mean_content / 2)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_arrivals_wait_for_the_capacity_to_rise(dialect, plain):
    deck = "POOL STORAGE 2 | GENERATE ,,5,1 | ENTER POOL,2 | TERMINATE 1"
    model, finished = started(deck, 1, plain, dialect)
    model.storages["POOL"].capacity = 0
    model.env.run(9)
    model.storages["POOL"].capacity = 2
    model.env.run(finished)
    assert model.clock == 9


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_unavailable_facility_holds_up_its_owner(dialect, plain):
    model, finished = started(JOB, 4, plain, dialect)
    model.lathe.available = False
    model.env.run(24)
    model.lathe.available = True
    model.env.run(finished)
    assert model.clock == 31


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_request_preempts_and_the_owner_resumes(dialect, plain):
    model, finished = started(JOB, 4, plain, dialect)
    env, log = model.env, []

    def repair():
        with model.lathe.request(preempt=True) as request:
            yield request
            log.append(env.now)
            yield env.timeout(20)

    env.process(repair())
    env.process(repair())
    env.run(finished)
    assert (log, model.clock) == ([4, 24], 51)


def test_a_condition_sees_the_capacity_change(plain):
    deck = "POOL STORAGE 1 | GENERATE ,,1,1 | TEST G R$POOL,1 | ENTER POOL | TERMINATE 1"
    model, finished = started(deck, 7, plain)
    with pytest.raises(Exception, match="capacity of storage POOL must be"):
        model.storages["POOL"].capacity = -1
    model.storages["POOL"].capacity = 2
    model.env.run(finished)
    assert model.clock == 7


def test_the_shift_calendar(monkeypatch):
    monkeypatch.syspath_prepend(SAMPLES)
    simulate = runpy.run_path(SAMPLES / "shifts.py")["simulate"]
    results = simulate(days=3)
    # Each day the night, and the half hour of the power cut that comes before it.
    assert results.rows["facilities"][0]["availability"] == pytest.approx(15.5 / 24)
    fitters = results.storages.loc["FITTERS"]
    assert fitters.utilization == pytest.approx(fitters.mean_content / (4 / 3))
    twin = simulate(3, runpy.run_path(SAMPLES / "plain" / "workshop.py")["Workshop"])
    for section in ("facilities", "storages"):
        (ours,), (theirs,) = twin.rows[section], results.rows[section]
        assert ours | {"number": 0} == pytest.approx(theirs | {"number": 0})
