"""No statement or operand vanishes as a comment."""

import random
import re

import pytest

from gpss2simpy import DeckError
from gpss2simpy.models.subjects import DeckSubject
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from support import SAMPLES, cards, mistakes, run

FREE = """\
Mean EQU 9
Spread EQU 2
Work FUNCTION RN1,D3
.2,3/.7,5
1,8
Gap VARIABLE Mean-2
Pool STORAGE 2
Times TABLE M1,0,5,10
Grid MATRIX ,2,2
INITIAL X$Debt,-4
RMULT 11,13
GENERATE Mean,Spread,3,500,1
MARK
ASSIGN Rounds,2,Work
Again QUEUE Line,2
ENTER Pool,2
DEPART Line,2
ADVANCE 2,FN$Work
LEAVE Pool,2
PRIORITY 2,BU
TEST GE X$Debt,V$Gap,Owing
SAVEVALUE Debt-,(P$Rounds+1)
Owing SAVEVALUE Debt+,1
MSAVEVALUE Grid+,1,2,Q$Line
SPLIT 1,Copy,Serial
TRANSFER .2,Done,Again
Copy PREEMPT Desk,PR
ADVANCE P$Serial,1
RETURN Desk
BUFFER
TERMINATE
Done TABULATE Times,2
LOGIC S Open
GATE LS Open,Again
TERMINATE 1
GENERATE 50
TERMINATE
START 5,NP
RESET
START 10
CLEAR
START 10
"""
CARDS = """\
 SIMULATE
 INTEGER &N
 LET &N=3
WORK FUNCTION RN1,D2
.5,4/1,6
 STORAGE S(POOL),2/S(HALL),9
 INITIAL X$STOCK,15/XH1,2
 GENERATE 10,2,,,1,2PH
 ASSIGN 1,&N,PH
AGAIN QUEUE LINE,2
 ENTER POOL,2
 DEPART LINE,2
 ADVANCE 2,FN(WORK)
 LEAVE POOL,2
 SAVEVALUE 1+,PH1,XH
 TEST G X$STOCK,0,DONE
 TRANSFER .2,DONE,AGAIN
DONE TERMINATE 1
 START 5,NP
 RESET
 START 10
 END
"""


def commented(deck, remark):
    return re.sub(r"(?m)(?<=\S)$", remark, deck)


def numbered(deck):
    lines = enumerate(deck.splitlines(), start=1)
    return "\n".join(f"{10 * n} {line}" if line[0].isalpha() else line for n, line in lines)


DECKS = {
    "world": (FREE, "world"),
    "lower case": (FREE.lower(), "world"),
    "marked comments": (commented(FREE, " ; next step"), "world"),
    "unmarked comments": (commented(FREE.replace("MARK", "MARK 1"), "   then we go on"), "world"),
    "numbered": (numbered(FREE), "classic"),
    "cards": (CARDS, "h"),
    "cards with comments": (commented(CARDS, "                        THEN WE GO ON"), "h"),
    **{
        name: ((SAMPLES / f"{name}.gps").read_text(encoding="utf-8"), "classic")
        for name in ("classes", "exp_line", "workshop")
    },
}


def meaning(deck, dialect):
    """All that the figures depend on."""
    program = check_text(deck, Options(dialect)).program
    return [
        (
            i.name,
            i.source.label,
            i.source.operator,
            i.sign,
            i.operands,
            i.points,
            i.cell_types,
            i.declared_types,
        )
        for i in (*program.blocks, *program.commands)
        if i.name != "SIMULATE"
    ]


def mutants(deck, dialect):
    """Two lines joined, or a blank for a comma, unless that gives another valid deck."""
    lines = deck.splitlines()
    statements = check_text(deck, Options(dialect)).program.deck.statements
    ends = {}  # by line, where its operands end
    for statement in statements:
        for field in (field for point in statement.points for field in point):
            ends[field.line.number - 1] = field.column + len(field.text)
        code = statement.line.text.split(";")[0]
        if statement.comment:
            code = code.rstrip().removesuffix(statement.comment)
        ends.setdefault(statement.line.number - 1, len(code.rstrip(" \t*")))
    for n, end in ends.items():
        line = lines[n]
        if n + 1 in ends:  # no comment precedes the join
            yield "\n".join([*lines[:n], f"{line[:end]} {lines[n + 1].strip()}", *lines[n + 2 :]])
        for comma in re.finditer(r"(?<=[^\s,]),(?=[^\s,])", line[:end]):  # `1, ,2` is `1,,2`
            changed = f"{line[: comma.start()]} {line[comma.end() :]}"
            yield "\n".join([*lines[:n], changed, *lines[n + 1 :]])


@pytest.mark.parametrize("name", DECKS)
def test_mutant_means_the_same_or_is_refused(name):
    deck, dialect = DECKS[name]
    clean, every = meaning(deck, dialect), list(mutants(deck, dialect))
    assert len(every) > 10
    misread = []
    for mutant in random.Random(name).sample(every, min(len(every), 50)):
        try:
            if meaning(mutant, dialect) != clean:
                misread += set(mutant.splitlines()) - set(deck.splitlines())
        except DeckError:
            continue
    assert misread == []


@pytest.mark.parametrize("dialect", ["world", "classic", "h"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("SEIZE Desk ADVANCE 5", "second statement, ADVANCE"),
        ("SEIZE Desk advance 5", "second statement, ADVANCE"),
        ("SEIZE Desk ADVANCE 5 for service", "second statement, ADVANCE"),
        ("TERMINATE Next QUEUE Line", "second statement, QUEUE"),
        ("SEIZE Desk ADVANCE T2", "second statement, ADVANCE"),
        ("RESET START 5", "a statement or a label"),
        ("SIMULATE INITIAL X1,5", "a statement or a label"),
        ("Hall STORAGE 1 000", "without blanks"),
        ("Hall STORAGE 1\u202f000 seats", "without blanks"),
        ("GENERATE 10 5 arrivals every so often", "commas, not blanks"),
        ("GENERATE 100 FN$F arrivals", "commas, not blanks"),
        ("INITIAL X$STOCK 15", "commas, not blanks"),
        ("G FUNCTION RN1,D1 |  1,2 000", "without blanks"),
        ("G FUNCTION RN1,D1 |  1,2 ADVANCE 5", "second statement"),
    ],
)
def test_lost_text_is_refused(line, cause, dialect):
    deck = f"F FUNCTION RN1,C2 | 0,0/1,2 |  GENERATE 10 |  {line} |  TERMINATE 1 |  START 1"
    (problem,) = mistakes(deck, dialect)
    assert problem.line.text.strip() == line.split(" | ")[-1].strip()
    assert cause in problem.message


@pytest.mark.parametrize(
    "line",
    [
        "ADVANCE 5   advance 5 minutes",
        "ADVANCE 5   5 minutes for each",
        "ADVANCE 5\t5 minutes for each",
        "ADVANCE 5,0 5 minutes for each",
        "ADVANCE 5 start service",
        "ADVANCE 5 leave shop",
        "ADVANCE 5 (5 minutes)",
        "ADVANCE 5 ; SEIZE Desk",
        "ADVANCE 5 * SEIZE Desk",
    ],
)
def test_prose_stays_a_comment(line):
    results = run(f"GENERATE 10 | {line} | TERMINATE 1 | START 1")
    assert (results.clock, len(results.blocks)) == (15, 3)


@pytest.mark.parametrize("operand", ["FN$WORK", "FN(WORK)", "4,FN$WORK", "4", "FN$WORK   SERVE"])
def test_lone_operand_beyond_opercol(operand):
    deck = f"WORK FUNCTION RN1,D1 | 1,4 |  GENERATE 10 | {'ADVANCE':>16}{'':9}{operand}"
    (problem,) = mistakes(f"{deck} |  TERMINATE 1 |  START 1", "h")
    assert (problem.line.number, "after column 25" in problem.message) == (4, True)


@pytest.mark.parametrize(
    "remarks", [("PARTS ARRIVE", "LEAVE THE SHOP"), ("8 HOURS", "1 DAY"), ("SEIZE DESK", "000")]
)
def test_card_comment_that_is_set_apart(remarks):
    deck = """\
       SIMULATE
       GENERATE   480        {}
       TERMINATE  1          {}
       START      1
       END                   RETURN TO THE MONITOR"""
    assert run(deck.format(*remarks), "h").clock == 480


def test_stray_end_hides_nothing_in_world():
    assert run("GENERATE 10 | END | TERMINATE 1 | START 3").clock == 30


@pytest.mark.parametrize("dialect", ["classic", "pc", "h"])
def test_nothing_after_end_runs_but_typed_commands(dialect):
    deck = cards(" GENERATE 10 |  TERMINATE 1 |  START 10 |  END |  GENERATE 1 |  TERMINATE 1")
    checked = check_text(deck, Options(dialect, commands=[" START 2"]))
    assert DeckSubject(checked).model().run().clock == 120
    assert [note.line.number for note in checked.notes if "END" in note.message] == [5]


def notes(deck, dialect="world"):
    return [note.message for note in check_text(cards(deck), Options(dialect)).notes]


@pytest.mark.parametrize(
    ("blocks", "note"),
    [
        ("ADVANCE X$Tmie", "savevalue TMIE is read, but nothing writes it; did you mean TIME?"),
        (
            "ASSIGN Kind,1 | ADVANCE P$Kidn,P$Kidn",
            "parameter KIDN is read, but nothing writes it; did you mean KIND?",
        ),
        ("ASSIGN 1,1 | ADVANCE MP2", "parameter 2 is read, but nothing writes it"),
        ("Back LOOP Turns,Back", "parameter TURNS is read, but nothing writes it"),
        ("ADVANCE X$Time", None),
        ("MARK Since | ADVANCE MP$Since", None),
        ("One EQU 1 | ASSIGN One,3 | ADVANCE P1", None),
        ("ASSIGN 1,7 | SAVEVALUE P1,3 | ADVANCE X7", None),
        ("SELECT MIN Best,1,2,,Q | QUEUE P$Best", None),
    ],
)
def test_read_but_never_written(blocks, note):
    deck = f"INITIAL X$Time,5 | GENERATE 10 | {blocks} | TERMINATE 1 | START 1"
    assert notes(deck) == ([note] if note else [])


@pytest.mark.parametrize(("last", "count"), [(".5", 1), (".9998", 0), ("1", 0)])
def test_probabilities_that_end_early(last, count):
    deck = f"F FUNCTION RN1,D2 | .2,1/{last},2 | GENERATE FN$F | TERMINATE 1 | START 1"
    assert sum("probabilities end at" in note for note in notes(deck, "classic")) == count
