"""The scan of GPSS/H and IBM's GPSS. Each expected value is traced by the rules."""

import pytest
import simpy

from gpss2simpy import load
from simpy_gpss.randomness.generators import Tally, Wolverine
from support import SAMPLES, model_class, run, saved

LOG = "SAVEVALUE Log,X$Log*10+{}"


@pytest.mark.parametrize(("dialect", "served", "arrivals"), [("world", 6, 3), ("h", 11, 1)])
def test_where_the_schedulers_part(dialect, served, arrivals):
    """World hands over at 6, when visitors have come at 2, 4 and 6. In a scan the regular goes
    straight on and holds the desk until 11, and the first visitor has stopped the arrivals."""
    results = load(SAMPLES / "schedulers.gps", dialect)().run()
    assert (results.savevalues.value["SERVED"], results.blocks.entries[9]) == (served, arrivals)


@pytest.mark.parametrize("dialect", ["h", "ibm"])
def test_cnc_sample(dialect):
    results = load(SAMPLES / "cnc.gps", dialect)().run()
    assert results.clock == pytest.approx(21_535, rel=0.04)
    assert results.blocks.current[1] <= 1


def test_wolverine_stream_1_begins_as_in_listings():
    draw = Wolverine(Tally(), 100_000).fraction
    assert [draw() for _ in range(3)] == pytest.approx(
        [0.2702954627, 0.4993539776, 0.7397708468], abs=1e-10
    )


def test_draws_and_the_table_of_streams():
    deck = (
        "RMULT ,100000,-100000 | GENERATE 10,5,,2 | BLET XL1=FRN2 | BLET XL2=FRN3 | SAVEVALUE 1,RN2"
        " | BLET XL3=RVEXPO(2,10) | TERMINATE 1 | START 1"
    )
    results = run(deck, "h")
    assert results.clock == pytest.approx(5 + 2.702954627)
    assert results.savevalues.value.to_dict() == pytest.approx(
        {1: 499, "XL1": 0.27029546, "XL2": 0.72970454, "XL3": 13.461926}
    )
    assert (
        "       3            ON      100000      100001           1       N/A" in results.report()
    )
    assert run("GENERATE 10,5,,2 | TERMINATE 1 | START 2", "h").streams["count"][1] == 3


@pytest.mark.parametrize(
    ("call", "mean", "deviation"), [("RVNORM(2,9,2)", 9, 2), ("RVTRI(2,1,3,8)", 4, 1.472)]
)
def test_variates(call, mean, deviation):
    table = run(
        f"Seen TABLE {call},0,1,2 | GENERATE 1 | TABULATE Seen | TERMINATE 1 | START 4000", "h"
    ).tables
    assert (table["mean"]["SEEN"], table["std"]["SEEN"]) == pytest.approx(
        (mean, deviation), abs=0.13
    )


def test_ties_keep_their_order_and_priority_goes_behind_its_equals():
    deck = " | ".join(f"GENERATE 5,,,1 | {LOG.format(n)} | TERMINATE 1" for n in (1, 2, 3))
    assert saved(f"{deck} | START 3", "h") == {"LOG": 123}
    assert saved(f"{deck.replace(' | ', ' | PRIORITY 0,BUFFER | ', 1)} | START 3", "h") == {
        "LOG": 231
    }
    assert saved(f"{deck.replace(' | ', ' | BUFFER | ', 1)} | START 3", "h") == {"LOG": 123}


def test_mover_is_not_overtaken():
    deck = (
        f"GENERATE 1,,,1,5 | GATE LS Door | {LOG.format(2)} | TERMINATE 1"
        f" | GENERATE 2,,,1 | LOGIC S Door | {LOG.format(1)} | TERMINATE 1 | START 2"
    )
    assert saved(deck, "h") == {"LOG": 12}


@pytest.mark.parametrize(
    ("awaited", "change", "when"),
    [
        ("X$Flag", "SAVEVALUE Flag,1", 7),
        ("X$Flag", "SAVEVALUE Flag,1 | BUFFER", 2),
        ("&Flag", "BLET &Flag=1 | LOGIC S 1", 2),
    ],
)
def test_waiter_ahead_of_the_writer_sees_the_change_on_the_next_pass(awaited, change, when):
    deck = (
        f"INTEGER &Flag | GENERATE 1,,,1 | TEST E {awaited},1 | SAVEVALUE When,AC1 | TERMINATE 1"
        f" | GENERATE 2,,,1 | {change} | TERMINATE | GENERATE 7 | TERMINATE | START 1"
    )
    assert saved(deck, "h")["WHEN"] == when


def test_storage_goes_to_the_first_that_fit():
    user = f"GENERATE {{0}},,,1 | ENTER Pool,{{1}} | {LOG.format('{0}')} | ADVANCE 10 | LEAVE Pool,{{1}} | TERMINATE 1"
    deck = " | ".join(user.format(n, units) for n, units in enumerate([4, 3, 2, 1], start=1))
    assert saved(f"STORAGE S(Pool),4 | {deck} | START 4", "h") == {"LOG": 1243}


def test_preemption():
    user = "GENERATE {0},,,1,{1} | PREEMPT Cpu,PR | ADVANCE 10 | RETURN Cpu | SAVEVALUE {0},AC1 | TERMINATE 1"
    deck = " | ".join(user.format(n, priority) for n, priority in enumerate([0, 5, 3], start=1))
    assert saved(f"{deck} | START 3", "h") == {1: 31, 2: 12, 3: 22}


def test_embedding_is_the_same_as_under_chains():
    line = model_class(
        "Come GENERATE 7,3 | SEIZE Desk | ADVANCE 6,4 | RELEASE Desk | TERMINATE 1", "h"
    )
    env = simpy.Environment(3)
    shared, visited = line(env), line(env)

    def visitor():
        with visited.facilities["DESK"].request() as request:
            yield request
            yield env.timeout(50)

    env.process(visitor())
    env.run(shared.start(100) & visited.start(1))
    assert shared.results().report() == line().run(100).report()
    assert visited.clock > 52


def test_ibm_truncates_and_cuts_off():
    results = run(
        "GENERATE ,,,1 | SEIZE 1 | ADVANCE K2 | SAVEVALUE 1,FR1,H | TERMINATE 1 | START 1", "ibm"
    )
    assert (results.clock, results.savevalues.value["XH1"]) == (3, 666)
    assert "       1  0.666  " in results.report()
    assert "Random" not in results.report()


def test_listing_layout():
    deck = (
        "STORAGE S(POOL),2 | Wait QTABLE LINE,0,1,3 | GENERATE 2 | Here QUEUE LINE | ENTER POOL"
        " | DEPART LINE | SEIZE DESK | ADVANCE 1 | SAVEVALUE DONE+,1 | TERMINATE 1 | START 1"
    )
    lines = run(deck, "h").report().splitlines()
    for line in (
        "Relative Clock: 3.0000   Absolute Clock: 3.0000",
        "HERE                  1",
        "    DESK  0.333                         1       1.000    AVAIL                1",
        "    POOL  0.167                         1       1.000    AVAIL   100.0            2       0.333           1           1",
        "    LINE           1        0.000           1           1      100.0         0.000         0.000          1           0",
        "    DONE:           1",
    ):
        assert line in lines


def test_waiter_continues_at_an_unavailable_facility():
    deck = (
        "GENERATE 1,,,2 | SEIZE 1 | ADVANCE 10 | RELEASE 1 | TERMINATE 1"
        " | GENERATE 5,,,1 | FUNAVAIL 1,CO,,,,,CO | ADVANCE 50 | FAVAIL 1 | TERMINATE | START 2"
    )
    assert run(deck, "h").clock == 21
