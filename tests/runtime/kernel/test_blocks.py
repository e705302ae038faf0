"""The core blocks under World's scheduler. Each expected value is traced by the rules."""

import pytest

from support import once, run, saved, stop

LOG = "SAVEVALUE Log,(X$Log#10+{})"


def test_facility_serves_by_priority_then_arrival():
    use = f"SEIZE Desk | {LOG} | ADVANCE 10 | RELEASE Desk | TERMINATE 1"
    deck = " | ".join(
        f"GENERATE {n},,,1,{priority} | {use.format(n)}"
        for n, priority in enumerate([0, 0, 5, 0], 1)
    )
    assert saved(f"{deck} | START 4") == {"LOG": 1324}


def test_statistics_include_unfinished_stays():
    results = run(
        "GENERATE 2,,,3 | QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 5 | RELEASE Desk"
        " | TERMINATE | GENERATE 10 | TERMINATE 1 | START 1"
    )
    desk, line = results.facilities.loc["DESK"], results.queues.loc["LINE"]
    assert (desk.entries, desk.utilization, desk.mean_time, desk.delayed) == (2, 0.8, 4, 1)
    assert (line["max"], line.entries, line.zero_entries, line.mean_content) == (2, 3, 1, 0.7)


def test_woken_higher_priority_moves_before_the_next_block():
    deck = (
        f"GENERATE 1,,,1,5 | TEST E X$Flag,1 | {LOG.format(2)} | TERMINATE 1"
        f" | GENERATE 2,,,1 | SAVEVALUE Flag,1 | {LOG.format(1)} | TERMINATE 1 | START 2"
    )
    assert saved(deck)["LOG"] == 21


def test_block_count_wakes_a_higher_priority():
    deck = (
        f"GENERATE 1,,,1,5 | TEST E N$Here,1 | {LOG.format(2)} | TERMINATE 1"
        f" | GENERATE 2,,,1 | Here MARK | {LOG.format(1)} | TERMINATE 1 | START 2"
    )
    assert saved(deck)["LOG"] == 21


def test_waiting_on_residents_and_on_the_clock():
    deck = (
        "GENERATE 1,,,1 | Busy ADVANCE 4 | TERMINATE | GENERATE 3 | TERMINATE"
        " | GENERATE 2,,,1 | TEST E W$Busy,0 | SAVEVALUE 1,AC1 | TEST G AC1,7 | SAVEVALUE 2,AC1"
        " | TERMINATE 1 | START 1"
    )
    assert saved(deck) == {1: 5, 2: 9}


def test_storage_skips_requests_that_do_not_fit():
    deck = (
        "Pool STORAGE 4 | GENERATE 1,,,1 | ENTER Pool,4 | ADVANCE 5 | LEAVE Pool,2 | ADVANCE 5"
        " | LEAVE Pool,2 | TERMINATE | GENERATE 2,,,1 | ENTER Pool,3 | SAVEVALUE Big,AC1"
        " | TERMINATE 1 | GENERATE 3,,,1 | ENTER Pool,2 | SAVEVALUE Small,AC1 | LEAVE Pool,2"
        " | TERMINATE | START 1"
    )
    assert saved(deck) == {"SMALL": 6, "BIG": 11}


def test_preempted_owner_resumes_its_remaining_time():
    deck = (
        "GENERATE 1,,,1 | SEIZE Cpu | ADVANCE 10 | RELEASE Cpu | SAVEVALUE Done,AC1"
        " | SAVEVALUE Left,P1 | TERMINATE 1"
        " | GENERATE 4,,,1 | PREEMPT Cpu,,,1 | ADVANCE 2 | RETURN Cpu | TERMINATE | START 1"
    )
    assert saved(deck) == {"DONE": 13, "LEFT": 7}


def test_preempted_owner_is_redirected():
    deck = (
        "GENERATE 1,,,1 | SEIZE Cpu | ADVANCE 10 | RELEASE Cpu | TERMINATE"
        " | Out SAVEVALUE When,AC1 | TERMINATE 1"
        " | GENERATE 4,,,1,1 | PREEMPT Cpu,PR,Out,,RE | ADVANCE 2 | RETURN Cpu | TERMINATE | START 1"
    )
    assert saved(deck) == {"WHEN": 4}


WAYS = (
    "One SAVEVALUE Way,1 | TERMINATE 1 | Two SAVEVALUE Way,2 | TERMINATE 1 | Three SAVEVALUE Way,3"
)


@pytest.mark.parametrize(
    ("blocks", "way"),
    [
        ("TRANSFER ,Two", 2),
        ("TRANSFER 1.0,Two,Three", 3),
        ("TRANSFER 0,Two,Three", 2),
        ("TRANSFER 1000,,Three", 3),
        ("ASSIGN 1,1000 | TRANSFER P1,,Three", 3),
        ("ASSIGN 1,Two | TRANSFER ,P1", 2),
        ("ASSIGN 1,Two | TRANSFER P,1,2", 3),
        ("Route FUNCTION XN1,L1 | 1,Three | TRANSFER FN,Route", 3),
        ("TRANSFER PICK,Two,Two", 2),
        ("TRANSFER SIM,Two,Three", 2),
        ("TRANSFER SBR,Sub,5 | TRANSFER ,Three | Sub TRANSFER P,5,1", 3),
        ("TRANSFER BOTH,Shut,Two | Shut GATE LS Door", 2),
        ("ASSIGN 1,Shut | TRANSFER BOTH,P1,Two | Shut GATE LS Door", 2),
        ("TRANSFER ALL,Shut,Two,2 | Shut GATE LS Door | TERMINATE | GATE LS Door | TERMINATE", 1),
        ("ASSIGN 1,Two | TRANSFER ALL,Shut,P1,2 | Shut GATE LS Door | TERMINATE", 1),
        ("TEST G 1,2,Two", 2),
        ("GATE U Desk,Three", 3),
        ("GATE NU Desk,Three", 1),
        ("SELECT U 1,1,3,,,Two", 2),
    ],
)
def test_routing(blocks, way):
    assert once(f"{blocks} | {WAYS}") == {"WAY": way}


def test_loop_mark_and_matrix():
    blocks = (
        "ASSIGN Turns,3 | MARK Began | Again ADVANCE 2 | MSAVEVALUE Grid+,2,1,P$Turns"
        " | LOOP Turns,Again | SAVEVALUE Took,MP$Began | SAVEVALUE Sum,MX$Grid(2,1)"
    )
    before = "Grid MATRIX ,2,2 | INITIAL MX$Grid(2,1),100"
    assert once(blocks, before=before) == {"TOOK": 6, "SUM": 106}


def test_select_and_count():
    blocks = (
        "QUEUE 1,3 | QUEUE 2,1 | QUEUE 3,3 | LOGIC S 2 | SELECT MIN 1,1,3,,Q | SELECT G 2,1,3,5,Q"
        " | COUNT E 3,1,3,3,Q | SELECT LS 4,1,3 | COUNT MAX 5,1,3,,Q"
        " | SAVEVALUE 1,(P1#10000+P2#1000+P3#100+P4#10+P5)"
    )
    assert once(blocks) == {1: 20222}


@pytest.mark.parametrize(
    ("order", "unlink", "expected"),
    [
        ("FIFO", "ALL", 2313),
        ("LIFO", "ALL", 3132),
        ("P1", "ALL", 1233),
        ("PR", "ALL", 3321),
        ("(0-P1)", "2", 12),
        ("FIFO", "2,BACK", 31),
        ("FIFO", "ALL,1,3", 33),
        ("FIFO", "1,BV$Small", 2),
    ],
)
def test_user_chain_order(order, unlink, expected):
    deck = (
        "Size FUNCTION N$Make,L4 | 1,2/2,3/3,1/4,3 | Small BVARIABLE P1<3"
        " | Make GENERATE 1,,,4 | ASSIGN 1,FN$Size"
        f" | PRIORITY {'P1' if order == 'PR' else 0} | LINK Shelf,{order}"
        f" | Out {LOG.format('P1')} | TERMINATE"
        f" | GENERATE 9,,,1 | UNLINK Shelf,Out,{unlink} | ADVANCE 1 | TERMINATE 1 | START 1"
    )
    assert saved(deck) == {"LOG": expected}


def test_long_sorted_chain_stays_sorted():
    deck = (
        "GENERATE ,,,3000 | ASSIGN 1,RN2 | LINK Shelf,P1"
        " | Out SAVEVALUE Wrong+,(P1<X$Last) | SAVEVALUE Last,P1 | TERMINATE 1"
        " | GENERATE 1,,,1 | UNLINK Shelf,Out | TERMINATE | START 3000"
    )
    assert saved(deck)["WRONG"] == 0


def test_split_gather_assemble_and_match():
    blocks = (
        "SPLIT 2,Part,1 | Part ADVANCE (10-P1) | GATHER 3 | SAVEVALUE Gathered+,AC1 | ASSEMBLE 3"
        " | SAVEVALUE Survivor,P1 | SPLIT 1,Other | Mine MATCH Yours | SAVEVALUE Met,AC1"
        " | TERMINATE 1 | Other ADVANCE 5 | Yours MATCH Mine | ADVANCE 1"
    )
    assert once(blocks) == {"GATHERED": 30, "SURVIVOR": 3, "MET": 15}


def test_reset_and_clear():
    blocks = "GENERATE 4 | SAVEVALUE Seen+,1 | QUEUE Line | ADVANCE 6 | DEPART Line | TERMINATE 1"
    after_reset = run(f"{blocks} | START 1,NP | RESET | START 1")
    assert (after_reset.start_time, after_reset.clock) == (10, 14)
    assert after_reset.queues.entries["LINE"] == 2
    after_clear = run(f"{blocks} | START 5 | CLEAR | START 1")
    assert (after_clear.clock, after_clear.savevalues.value["SEEN"]) == (10, 2)
    assert saved(f"{blocks} | START 1 | CLEAR OFF | START 1") == {"SEEN": 4}


def test_equ_name_and_number_are_one_entity():
    assert once("QUEUE Line | SAVEVALUE Length,Q3", before="Line EQU 3") == {"LENGTH": 1}


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        ("RELEASE Desk", "does not own"),
        ("SEIZE Desk", "owns a facility"),
        ("SEIZE Desk | SEIZE Desk", "already taken"),
        ("DEPART Line", "which holds 0"),
        ("ENTER Pool,3", "has 2 units"),
        ("LEAVE Pool", "0 in use"),
        ("ADVANCE P7", "parameter 7 is read before it is set"),
        ("ADVANCE (0-1)", "cannot be -1"),
        ("ADVANCE (1/Q1)", "division by zero"),
        ("ADVANCE (LOG(0))", "outside its domain"),
        ("ADVANCE V$Self", "circular"),
        ("MSAVEVALUE Grid,3,1,0", "has no cell"),
        ("ASSIGN 1,1 | TRANSFER ,P1", "tries to enter block 1"),
        ("SAVEVALUE 1,2 | Grow SAVEVALUE 1,(X1#X1) | TRANSFER ,Grow", "overflow"),
    ],
)
def test_run_time_stop(blocks, cause):
    before = "Pool STORAGE 2 | Grid MATRIX ,2,2 | Self VARIABLE V$Self+1"
    assert cause in str(stop(f"{before} | GENERATE 1 | {blocks} | TERMINATE 1 | START 1"))


def test_qtable_records_each_depart():
    blocks = "QUEUE Line,2 | ADVANCE 3 | DEPART Line | ADVANCE 4 | DEPART Line"
    tables = run(
        f"Waits QTABLE Line,1,1,9 | GENERATE ,,,1 | {blocks} | TERMINATE 1 | START 1"
    ).tables
    assert (tables["count"]["WAITS"], tables["mean"]["WAITS"]) == (2, 5)
