"""The source form and the control language of GPSS/H and IBM decks."""

import io
from pathlib import Path

import pytest

from shared_decks import CONTROL_PROGRAM
from support import cards, mistakes, model_class, once, run, saved


def printed(deck, capsys):
    run(deck, "h")
    return capsys.readouterr().out.splitlines()


def test_layout():
    deck = """\
       SIMULATE
       REALLOCATE COM,32720
       UNLIST
SEIZE  GENERATE   2,_          a word in column 1 is a label
                  ,,3
10     ADVANSE    1            four letters count
       TEST L     N(SEIZE),3,*+2
       TERMINATE               1 is a comment out here
       OPERCOL    40
       TERMINATE               1
       START      1
       END
       nothing is read here
"""
    results = run(deck, "h")
    assert (results.clock, list(results.blocks.label)) == (7, ["SEIZE", "10", "", "", ""])


def test_sequence_numbers_mean_ibm(cli):
    lines = [
        "       GENERATE   10",
        " NEXT  TERMINATE",
        "       GENERATE   K25",
        "       TERMINATE  1",
        "       START      1",
    ]
    deck = "".join(f"{line:<72}JOB{n:05}\n" for n, line in enumerate(lines))
    assert cli("run", "deck.gps", deck=deck)[1:] == (
        run(cards(" | ".join(lines)), "ibm").report() + "\n",
        "",
    )


def test_line_numbers_of_a_textbook_deck():
    deck = "10 SIMULATE | 20 * remark | 30 Come GENERATE 4 | 40 TERMINATE 1 | 50 START 2 | 60 END"
    assert run(deck, "h").clock == 8


@pytest.mark.parametrize(
    ("before", "blocks", "expected"),
    [
        ("", "QUEUE Line,3 | SAVEVALUE 1,Q(Line)+Q$Line+Q1", 6),
        ("", "SEIZE One | ASSIGN 1,Two | SEIZE *1 | SAVEVALUE 1,F(Two)*10+P1", 12),
        ("Two EQU 7,F", "SEIZE 1 | SEIZE Two | SEIZE Three | SAVEVALUE 1,Two*10+Three+F7", 73),
        ("Many SYN 4", "SAVEVALUE 1,Many/3*K3", 3),
        ("", "ASSIGN 1,2.7,PH | ASSIGN 1,2.7,PL | SAVEVALUE 1,(PH1+PL1)*10+PF9", 47),
        ("", "ASSIGN Which,2,PH | ASSIGN 2,5,PF | SAVEVALUE 1,PF(PH(Which))+PF*PH$Which", 10),
        ("", "ASSIGN Turns,3,PB | Top SAVEVALUE 1+,2 | LOOP (Turns)PB,Top", 6),
        ("INITIAL XH1-XH3,4/XL$Rate,.5/X2,.9", "ASSIGN 1,3 | SAVEVALUE 1,XH*1*XL(Rate)+X2", 2),
        (
            "1 MATRIX MH,2,2 | 1 MATRIX ML,2,2 | INITIAL MH1(1-2,2),3",
            "MSAVEVALUE 1,2,2,.5,ML | SAVEVALUE 1,MH(1,2,2)/ML1(2,2)",
            6,
        ),
        ("Each VARIABLE 7/2*2 | Last FVARIABLE 7/2*2", "SAVEVALUE 1,V(Each)*10+V$Last", 67),
        ("", "SAVEVALUE 1,5/Q1+7/2.*2", 7),
        ("Both BVARIABLE (FNU1)AND(LR2)OR(Q1'G'0)", "SAVEVALUE 1,BV(Both)", 1),
        ("", "ENTER Endless,1000 | SAVEVALUE 1,S(Endless)", 1000),
    ],
)
def test_operands(before, blocks, expected):
    assert once(blocks, "h", before)[1] == expected


def test_macros(capsys):
    deck = (
        "Say STARTMACRO | BPUTPIC (#B) | #A at *.* | ENDMACRO"
        " | Work STARTMACRO | ADVANCE #A | Say MACRO done,AC1+#A | ENDMACRO"
        " | GENERATE 1,,,1 | Work MACRO 2 | Work MACRO 3.5 | TERMINATE 1 | START 1"
    )
    assert printed(deck, capsys) == ["done at 5.0", "done at 10.0"]


def test_control_program(capsys):
    assert printed(CONTROL_PROGRAM, capsys) == ["last; really", "", "fir   0.13 3", "400 600   800"]


def test_goto_and_getlist(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1 2 dropped\n3\n4.9\nx\n5 6\n"))
    deck = (
        " INTEGER &A,&B,&I | More GETLIST END=Done,ERR=More,(&A,&B) |  DO &I=1,9 |  IF &I>1 |  GOTO Out"
        " |  ENDIF |  PUTPIC (&A+&B) | sum * |  ENDDO | Out GOTO More | Done HERE"
    )
    assert printed(deck, capsys) == ["sum 3", "sum 7", "sum 11"]


def test_files(cli):
    Path("in.dat").write_text("4\n6\n")
    Path("OUT").write_text("old\n")
    deck = (
        "REAL &Time | Data FILEDEF 'IN.DAT' | GENERATE ,,,1 | Next BGETLIST FILE=Data,END=Over,&Time"
        " | ADVANCE &Time | BPUTPIC FILE=Out,AC1 | 0 * | TRANSFER ,Next | Over {} | TERMINATE 1 | START 1"
    )
    assert cli("run", "deck.gps", deck=cards(deck.format("RELEASE 1"))).status == 1
    assert Path("OUT").read_text() == "old\n"
    assert cli("run", "deck.gps", deck=cards(deck.format("MARK"))).status == 0
    assert Path("OUT").read_text() == "0 4\n0 10\n"
    assert (
        "--allow"
        in cli("run", "deck.gps", deck=cards(deck.format("MARK").replace("IN.", "../in."))).err
    )


def test_several_starts():
    line = "GENERATE 2 | SAVEVALUE 1+,1 | SAVEVALUE 2+,1 | TERMINATE 1"
    assert saved(f"{line} | START 3 | CLEAR X2 | START 1", "h") == {1: 1, 2: 4}
    model = model_class(f"{line} | START 5,,2 | RESET | START 1", "h")()
    model.run()
    assert [(r.start_time, r.clock) for r in model.reports] == [(0, 4), (0, 8), (0, 10), (10, 12)]


@pytest.mark.parametrize(
    ("deck", "cause"),
    [
        ("Self STARTMACRO | Self MACRO | ENDMACRO | Self MACRO", "limit of 20"),
        ("Two STARTMACRO | Two MACRO #A#A#A#A | ENDMACRO | Two MACRO 1", "limit"),
        ("Open STARTMACRO | MARK", "ENDMACRO is missing"),
        ("ADVANCE &Typo", "&TYPO is not declared"),
        ("INTEGER &I | DO &I=1,2", "has no ENDDO"),
        ("ENDIF", "belongs to no IF"),
        ("GOTO Nowhere", "no control statement has the label"),
        ("ASSIGN 1,1,PH | ASSIGN 1,1,PL | ADVANCE P1", "say PH or PL"),
        ("ADVANCE 10, 5", "a blank ends the operands"),
        ("       TERMINATE                1", "after column 25"),
        ("Key MARK | START 1 | Key MARK", "no START follows"),
        ("RESET F1,Q2", "not supported"),
        ("OPERCOL * wide", "OPERCOL takes a column"),
        ("ADOPT 1", "not part of GPSS/H"),
    ],
)
def test_mistakes(deck, cause):
    assert cause in mistakes(deck, "h")[0].message
