"""World's rarer blocks and commands. Each expected value is traced by the rules."""

from math import cos, log, pi

import pytest

from gpss2simpy.language.verbs import VERBS, WINDOW_COMMANDS
from support import mistakes, model_class, once, run, saved, stop

USER = "GENERATE {},,,1 | SEIZE Desk | ADVANCE 10 | RELEASE Desk | SAVEVALUE {},AC1 | TERMINATE"
AWAY = "Away SAVEVALUE Sent+,AC1 | TERMINATE | GENERATE 99 | TERMINATE 1 | START 1"


def test_all_53_blocks_are_known():
    world = {v.name for v in VERBS.values() if v.is_block and "world" in v.dialects}
    assert len(world - {"HELP", "MOVE"}) == 53


@pytest.mark.parametrize(
    ("modes", "expected"),
    [
        ("", {1: 31, 2: 41}),
        (",CO", {1: 11, 2: 34}),
        (",CO,,,,,CO", {1: 11, 2: 21}),
        (",,,,,,CO", {1: 31, 2: 14}),
        (",RE,Away", {"SENT": 4, 2: 34}),
        (",,,,,,RE,Away", {1: 31, "SENT": 4}),
    ],
)
def test_funavail(modes, expected):
    outage = f"GENERATE 4,,,1 | FUNAVAIL Desk{modes} | ADVANCE 20 | FAVAIL Desk | TERMINATE"
    assert saved(f"{USER.format(1, 1)} | {USER.format(2, 2)} | {outage} | {AWAY}") == expected


@pytest.mark.parametrize(
    ("modes", "expected"), [("", {1: 33}), ("CO", {1: 16}), ("RE,Away", {"SENT": 4})]
)
def test_funavail_and_the_preempted(modes, expected):
    rush = "GENERATE 2,,,1 | PREEMPT Desk | ADVANCE 5 | RETURN Desk | TERMINATE"
    outage = f"GENERATE 4,,,1 | FUNAVAIL Desk,CO,,,{modes} | ADVANCE 20 | FAVAIL Desk | TERMINATE"
    assert saved(f"{USER.format(1, 1)} | {rush} | {outage} | {AWAY}") == expected


def test_storage_availability():
    blocks = "SUNAVAIL Pool | SPLIT 1,Mend | ENTER Pool | SAVEVALUE In,AC1 | TERMINATE 1"
    mend = "Mend SAVEVALUE Open,SV$Pool | ADVANCE 5 | SAVAIL Pool | ADVANCE 1"
    assert once(f"{blocks} | {mend}", before="Pool STORAGE 1") == {"OPEN": 0, "IN": 6}


def test_displace():
    deck = (
        "GENERATE 1,,,1 | ADVANCE 10 | TERMINATE | Out SAVEVALUE Left,P3 | TERMINATE 1"
        " | GENERATE 4,,,1 | DISPLACE 9,Out,,None | TERMINATE | None DISPLACE 1,Out,3 | TERMINATE"
    )
    assert saved(f"{deck} | START 1") == {"LEFT": 7}


MEMBERS = "GENERATE ,,,3 | ASSIGN Size,(XN1#10) | JOIN Crew | ADVANCE 5 | TERMINATE"


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ("ASSIGN 1,GT$Crew", 3),
        ("ADVANCE 9 | ASSIGN 1,GT$Crew", 0),
        ("SCAN MAX Crew,Size,,Size,1", 40),
        ("SCAN G Crew,Size,10,Size,1", 30),
        ("SCAN E Crew,Size,11,Size,1,Missed", -1),
        ("ALTER G Crew,1,Size,7,Size,10 | SCAN MIN Crew,Size,,Size,1", 7),
        ("ALTER Crew,ALL,PR,6 | SCAN Crew,,,PR,1", 6),
        ("ALTER Crew,4,PR,6,,,Missed", -1),
        ("REMOVE GE Crew,ALL,,Size,30 | ASSIGN 1,GT$Crew", 1),
        ("REMOVE Crew,,,,,Missed", -1),
        ("JOIN Crew | EXAMINE Crew,,Missed | REMOVE Crew | ASSIGN 1,GT$Crew", 3),
        ("JOIN Crew,7 | JOIN Crew,7 | JOIN Crew,8 | REMOVE Crew,,8 | ASSIGN 1,GN$Crew", 1),
        ("JOIN Crew,7 | EXAMINE Crew,8,Missed", -1),
        ("ASSIGN 2,5 | INDEX 2,3", 8),
        ("ADOPT 77 | ASSIGN 1,A1", 77),
        ("PLUS (2+3),1", 5),
        ("EXECUTE Missed", -1),
        ("ASSIGN 2,Missed | EXECUTE P2 | ASSIGN 1+,5", 4),
        ("ASSIGN 1,(QueryXNParameter(3,Size)+QueryXNExist(99)+QueryXNPriority(3))", 30),
    ],
)
def test_groups_and_others(blocks, expected):
    ending = "Done SAVEVALUE 1,P1 | TERMINATE 1 | Missed ASSIGN 1,-1 | TRANSFER ,Done"
    assert saved(f"{MEMBERS} | GENERATE 1,,,1 | {blocks} | {ending} | START 1") == {1: expected}


def test_report_sections():
    report = run(
        "Cube MATRIX ,2,2,3 | GENERATE 1 | JOIN Crew | JOIN Codes,5 | LOGIC S Door"
        ' | MSAVEVALUE Cube,2,1,4.5 | SAVEVALUE Word,"hi" | TERMINATE 1 | START 1'
    ).report()
    rows = [line.split() for line in report.splitlines()]
    for row in (["CREW", "0", "0"], ["CODES", "1", "0"], ["DOOR", "1", "0"], ["(2,1,1)", "4.500"]):
        assert row in rows
    assert ["WORD", "0", '"hi"'] in rows


def test_trace_blocks(capsys):
    once("MARK | TRACE | ADVANCE 1 | UNTRACE | MARK")
    assert [line.split()[5] for line in capsys.readouterr().out.splitlines()] == [
        "ADVANCE",
        "UNTRACE",
    ]


def test_integration_follows_the_solution():
    before = "X_ INTEGRATE (Y_) | Y_ INTEGRATE (-X_) | X_ EQU 1 | Y_ EQU 0"
    blocks = "ADVANCE 9 | INTEGRATION X_,OFF | ADVANCE 3 | SAVEVALUE 1,X_"
    assert once(blocks, before=before)[1] == pytest.approx(cos(10), abs=1e-6)


def test_thresholds_send_transactions():
    growth = "Size EQU 1 | Size INTEGRATE (Size),5,Hit | Hit TERMINATE 1 | START 1"
    assert run(growth).clock == pytest.approx(log(5))
    wave = "X_ EQU 1 | Y_ EQU 0 | X_ INTEGRATE (Y_),0,Hit | Y_ INTEGRATE (-X_) | Hit TERMINATE 1"
    assert run(f"{wave} | GENERATE 1 | TERMINATE | START 3").clock == pytest.approx(2.5 * pi)


def test_threshold_that_turns_the_rate_around():
    deck = (
        "Level EQU 0 | Rate EQU 2 | Level INTEGRATE Rate,10,Turn,4,Turn"
        " | PROCEDURE Flip() BEGIN IF (Level>9 'OR' Rate<0) THEN Rate=-Rate; END;"
        " | Turn PLUS (Flip()) | TERMINATE 1 | GENERATE 1 | TERMINATE | START 4"
    )
    assert run(deck).clock == pytest.approx(11)


def test_clear_draws_the_first_arrival_before_an_rmult():
    line = "GENERATE 10,5 | TERMINATE 1"
    unseeded = 5 + 10 * 0.842366
    assert run(f"{line} | CLEAR | RMULT 99 | START 1").clock == pytest.approx(unseeded)
    typed = model_class(line, commands=["RMULT 99", "START 1"])
    assert typed().run().clock == pytest.approx(unseeded)
    assert run(f"{line} | RMULT 99 | START 1").clock != pytest.approx(unseeded)


def test_step_stop_continue_and_halt():
    line = "GENERATE 2 | MARK | Last TERMINATE 1"
    assert list(run(f"{line} | STEP 5").blocks.entries) == [2, 2, 1]
    model = model_class(f"{line} | STOP 2,Last | START 3 | REPORT | CONTINUE | HALT | START 9")()
    model.run()
    assert [list(report.blocks.entries) for report in model.reports] == [[2, 2, 1], [3, 3, 3]]


def test_world_settings(cli):
    deck = "GENERATE 1\nASSIGN 1,3\nADVANCE (Q#1*2+10),5\nTERMINATE 1\nSTART 1 ;"
    settings = ("--star-multiplies", "--stream", "advance=125", "--stream", "ties=0")
    source = cli("translate", "deck.gps", *settings, deck=deck).out
    assert "WORLD.with_streams(advance=125, ties=0)" in source
    assert "self.queue(xact.p[1]).content * 2 + 10" in source
    line = "GENERATE 1,,,1 | ADVANCE 10,5 | TERMINATE 1 | START 1"
    moved = model_class(line, streams={"advance": 125})().run().clock
    assert moved == run(f"RMULT 125 | {line}").clock


def test_window_commands_are_noted_and_left_out(cli):
    deck = "\n".join(
        ["GENERATE 1", "TERMINATE 1", *(f"{c} Q1,5" for c in WINDOW_COMMANDS), "START 1"]
    )
    status, _, err = cli("run", "deck.gps", deck=deck)
    assert (status, err.count("only drives a window")) == (0, len(WINDOW_COMMANDS))


def test_external_routines():
    deck = (
        'GENERATE 1 | HELP Notify,XN1,5 | SAVEVALUE 1,(Call_Real("x.dll","Twice",4)) | TERMINATE 1'
    )
    assert "external routine Notify" in str(stop(f"{deck} | START 1"))
    model, calls = model_class(deck)(), []
    model.register("notify", lambda *arguments: calls.append(arguments))
    model.register("Twice", lambda value: 2 * value)
    assert (model.run(1).savevalues.value[1], calls) == (8, [(1, 5)])


def test_world_block_in_another_dialect_is_refused():
    assert "try --dialect world" in mistakes("GENERATE 1 | ADOPT 1", "classic")[0].message
