"""Rules of GPSS World that real reports have settled."""

import warnings

import pytest

from simpy_gpss import Deadlock
from support import mistakes, model_class, once, run, saved, stop

DRAW = "GENERATE 1 | SAVEVALUE 1,RN{} | TERMINATE 1 | START 1"
TIMER = "GENERATE 99 | TERMINATE 1 | START 1"


@pytest.mark.parametrize(
    ("commands", "stream", "seed"),
    [("RMULT 7", 2, 10000), ("RMULT 7", 7, 10005), ("A EQU 1 | B EQU 2 | RMULT ,5", 1, 10002)],
)
def test_omitted_rmult_operand_takes_a_system_number(commands, stream, seed):
    assert saved(f"{commands} | {DRAW.format(stream)}") == saved(DRAW.format(seed))


def test_names_follow_the_numbers_that_rmult_took():
    assert once("SAVEVALUE 1,Thing", before="RMULT 7") == {1: 10006}
    assert once("SAVEVALUE 1,Thing", "pc", before="RMULT 7") == {1: 10000}


def test_shortfall_of_a_c_function_goes_to_its_last_y():
    deck = (
        "Half FUNCTION RN1,C2 | 0,0/.5,1 | GENERATE 1 | SAVEVALUE Top+,(FN$Half=1)"
        " | TERMINATE 1 | START 4000"
    )
    assert saved(deck)["TOP"] == pytest.approx(2000, abs=4 * 32)


def test_duniform_takes_one_ordinary_fraction():
    rolls = " | ".join(f"SAVEVALUE {n},(DUNIFORM(1,1,6))" for n in (1, 2, 3, 4))
    fractions = (0.842366, 0.777717, 0.880991, 0.260493)
    assert list(once(rolls).values()) == [1 + int(6 * u) for u in fractions]


def test_advance_can_reach_the_end_of_its_range():
    """The first 20 bits of this seed are 1,000,000."""
    assert run("RMULT 974319962 | GENERATE ,,,1 | ADVANCE 10,5 | TERMINATE 1 | START 1").clock == 15


def test_name_of_a_variable_as_a_stream():
    draw = "Seed VARIABLE 3 | GENERATE (Exponential({},0,5)) | TERMINATE 1 | START 3"
    assert run(draw.format("Seed")).clock == run(draw.format(10000)).clock


def test_owner_that_funavail_removes_regains_the_facility_without_moving():
    results = run(
        "GENERATE 1,,,1 | Again SEIZE Desk | ADVANCE 10 | RELEASE Desk | TERMINATE"
        " | GENERATE 4,,,1 | FUNAVAIL Desk,RE,Back,1 | ADVANCE 2 | FAVAIL Desk | TERMINATE"
        f" | Back SAVEVALUE Left,P1 | TRANSFER ,Again | {TIMER}"
    )
    desk = results.facilities.loc["DESK"]
    assert (desk.owner, desk.delayed, desk.entries) == (1, 1, 1)
    assert results.savevalues.value["LEFT"] == 7


def test_terminate_while_preempted_withdraws_the_claim():
    results = run(
        "GENERATE 1,,,1 | SEIZE Desk | ADVANCE 100 | RELEASE Desk | Out TERMINATE"
        " | GENERATE 5,,,1,1 | PREEMPT Desk,PR,Out | ADVANCE 10 | RETURN Desk | TERMINATE 1 | START 1"
    )
    assert (results.clock, results.facilities.owner["DESK"]) == (15, 0)


def test_pending_chain_ignores_priority():
    rush = "GENERATE {0},,,1,{0} | PREEMPT Desk | SAVEVALUE {0},AC1 | ADVANCE 10 | RETURN Desk"
    rushes = " | ".join(f"{rush.format(time)} | TERMINATE" for time in (2, 3, 4))
    owner = "GENERATE 1,,,1 | SEIZE Desk | ADVANCE 200 | RELEASE Desk | TERMINATE"
    assert saved(f"{owner} | {rushes} | {TIMER}") == {2: 2, 3: 12, 4: 22}


@pytest.mark.parametrize(
    "block",
    [
        "TEST LE Q$Line,{},Nowhere",
        "TRANSFER BOTH,Try,Nowhere | Try TEST GE {},0",
        "SPLIT ({}<0),Nowhere",
    ],
)
def test_undefined_label_stops_only_who_is_sent_there(block):
    deck = f"GENERATE 10 | {block} | TERMINATE 1 | START 3"
    assert run(deck.format(5)).clock == 30
    assert "no block has the label NOWHERE" in str(stop(deck.format(-1)))
    assert "no block has the label NOWHERE" in mistakes(deck.format(5), "classic")[0].message


def test_undefined_procedure_stops_only_the_run_that_calls_it():
    deck = "Spare VARIABLE Fit(1) | GENERATE 1 | ADVANCE {} | TERMINATE 1 | START 1"
    assert run(deck.format(2)).clock == 3
    assert "no procedure FIT" in str(stop(deck.format("V$Spare")))


def test_misspelt_procedure_gets_a_suggestion(cli):
    deck = "GENERATE (Exponental(1,0,5))\nTERMINATE 1\nSTART 1"
    status, _, err = cli("run", "deck.gps", "--dialect", "world", deck=deck)
    assert (status, "did you mean EXPONENTIAL" in err) == (1, True)


def test_command_reads_the_transaction_that_moved_last():
    deck = "GENERATE 10 | ADVANCE 4 | TERMINATE 1 | START 1 | Seen EQU M1"
    assert run(deck).names.value["SEEN"] == 4
    assert "none is active" in str(stop("Seen EQU M1 | GENERATE 10 | TERMINATE 1 | START 1"))


@pytest.mark.parametrize("dialect", ["classic", "world", "h"])
@pytest.mark.parametrize("mode", ["BOTH,Try,Lost", "ALL,Try,Lost,2"])
def test_transfer_evaluates_a_random_operand_once(dialect, mode):
    results = run(
        "Pick FUNCTION RN1,D2 | .5,1/1,2 | GENERATE ,,,1 | SEIZE 1 | ADVANCE 9000 | TERMINATE"
        f" | GENERATE 10 | TRANSFER {mode} | Try SEIZE FN$Pick | RELEASE 2 | Lost TERMINATE"
        " | GENERATE 2005 | TERMINATE 1 | START 1",
        dialect,
    )
    assert results.blocks.current[6] == 0
    assert results.blocks.entries[7] == pytest.approx(100, abs=4 * 7.1)


def test_qtable_dates_each_depart_from_the_last_queue():
    results = run(
        "Waits QTABLE 1,0,1,20 | GENERATE 1,,,1 | QUEUE 1 | DEPART 1 | QUEUE 2 | ADVANCE 5"
        f" | DEPART 1 | TERMINATE | GENERATE 2,,,1 | QUEUE 1 | TERMINATE | {TIMER}"
    )
    assert (results.tables["count"]["WAITS"], results.tables["mean"]["WAITS"]) == (2, 2.5)


@pytest.mark.parametrize(
    ("block", "holder"),
    [
        ("ASSIGN 1+,20000 | ASSIGN 1+,20000", "parameter 1 is a halfword"),
        ("ASSIGN BIG,40000,PF | ASSIGN SMALL,200,PB", "parameter SMALL is a byte"),
        ("SAVEVALUE SUM+,20000,XH", "savevalue SUM is a halfword"),
        ("SAVEVALUE SUM+,20000 | ASSIGN 1,40000,PF | ASSIGN 2,32767,PH", None),
    ],
)
def test_overflow_warns_once(block, holder):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        run(f"GENERATE 1 | {block} | TERMINATE 1 | START 5", "h")
    assert [str(w.message).partition(",")[0] for w in caught] == [holder] * bool(holder)


def test_deadlock_is_explained_when_the_callers_process_ends_last():
    model = model_class("GENERATE 1,,,1 | GATE LS Door | TERMINATE 1")()

    def bystander():
        for _ in range(3):
            yield model.env.timeout(5)

    model.env.process(bystander())
    with pytest.raises(Deadlock, match="logic switch DOOR"):
        model.env.run(model.start(1))
    assert model.env.now == 15


def test_one_step_after_an_aborted_run_is_one_step():
    model = model_class("GENERATE 10 | TERMINATE 1")()

    def faulty():
        yield model.env.timeout(25)
        raise KeyError

    model.env.process(faulty())
    with pytest.raises(KeyError):
        model.env.run(model.start(1000))
    model.env.step()
    assert model.env.now == 30
