"""`compare`. The reports are worked out from the rules.

Transactions arrive at 10, 20 and 30, and are served from 10 to 24 and from 24 to 38.
"""

from pathlib import Path

import pytest

from support import SAMPLES, cards

BLOCKS = (
    "GENERATE 10 | QUEUE Line | SEIZE Desk | DEPART Line | Work ADVANCE 14 | RELEASE Desk"
    " | SAVEVALUE Done+,1 | TERMINATE 1"
)
DECK = cards(f"Waits QTABLE Line,2,2,3 | {BLOCKS} | START 2")
WORLD = """
              GPSS World Simulation Report - Desk.1.1

                   Monday, May 04, 2020 10:00:00

           START TIME           END TIME  BLOCKS  FACILITIES  STORAGES
                0.000             38.000     8        1          0

              NAME                       VALUE
          DESK                        10007.000

 LABEL              LOC  BLOCK TYPE     ENTRY COUNT CURRENT COUNT RETRY
                    1    GENERATE             3             0       0
                    2    QUEUE                3             0       0
                    3    SEIZE                3             1       0
                    4    DEPART               2             0       0
WORK                5    ADVANCE              2             0       0
                    6    RELEASE              2             0       0
                    7    SAVEVALUE            2             0       0
                    8    TERMINATE            2             0       0

FACILITY         ENTRIES  UTIL.   AVE. TIME AVAIL. OWNER PEND INTER RETRY DELAY
 DESK                 3    0.737       9.333  1        3    0    0     0      0

QUEUE              MAX CONT. ENTRY ENTRY(0) AVE.CONT. AVE.TIME   AVE.(-0) RETRY
 LINE                1    1      3      1     0.316      4.000      6.000   0

TABLE              MEAN    STD.DEV.       RANGE           RETRY FREQUENCY CUM.%
 WAITS             2.000    2.828                           0
                                       _  -        2.000             1    50.00
                                   2.000  -        4.000             1   100.00

SAVEVALUE               RETRY       VALUE
 DONE                     0          2.000

CEC XN   PRI          M1      ASSEM  CURRENT  NEXT  PARAMETER    VALUE
     3    0          30.000      3      3      4

FEC XN   PRI         BDT      ASSEM  CURRENT  NEXT  PARAMETER    VALUE
     4    0          40.000      4      0      1
"""
FIGURES = 4 + 8 * 3 + 9 + 8 + 3 + 2 * 4 + 2 + 2 * 5
LISTING = """
    Line# Stmt#  If Do  Block#  *Loc  Operation  A,B,C,D,E,F,G  Comments
        1     1              1        GENERATE   10
        5     5              5  WORK  ADVANCE    14

Relative Clock: 38.0000   Absolute Clock: 38.0000

Block Current     Total
1                     3
2           1         3
3                     2
4                     2
WORK                  2
6                     2
7                     2
8                     2

          --Avg-Util-During--
Facility  Total  Avail  Unavl     Entries    Average   Current  Percent  Seizing  Preempting
           Time   Time   Time               Time/Xact   Status   Avail     Xact      Xact
    DESK  0.737                         2      14.000    AVAIL

   Queue     Maximum      Average       Total        Zero     Percent      Average      $Average     Qtable     Current
            Contents     Contents      Entries     Entries     Zeros      Time/Unit    Time/Unit     Number    Contents
    LINE           1        0.316           3           1       33.3         4.000         6.000                      1

Non-zero Fullword Savevalues:  (NAME : VALUE)

    DONE:           2

Status of Common Storage

    9336 bytes available
"""


@pytest.fixture
def compare(cli):
    def call(deck, report, *options):
        Path("old").write_bytes(report if isinstance(report, bytes) else report.encode())
        return cli("compare", "deck.gps", "old", "-n", 0, *options, deck=deck)

    return call


def native(text):
    rtf = "{\\rtf1\\ansi " + text.replace("\n", "\\par\r\n") + "}"
    return b"\x01\x00\x00\x00header\x00" + rtf.encode() + b"\x00\x07"


@pytest.mark.parametrize(
    "saved",
    [
        str,
        native,
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: "\n".join(" ".join(line.split()) for line in text.splitlines()),
        lambda text: f"The 2nd run, for lab 3:\n```\n{text}```\nSo the desk is 74% busy.\nLab 3",
        lambda text: f"{text}\nFACILITY ENTRIES UTIL.\n DESK 9 0.5 1.0 1 0 0 0 0 0",
        lambda text: text.replace("0.737", "0.736842").replace("9.333", "9.3"),
        lambda text: text.replace("0.737", "0,737"),
    ],
)
def test_identical_however_the_report_was_saved(compare, saved):
    outcome = compare(DECK, saved(WORLD))
    assert (outcome.status, outcome.out.splitlines()[-1]) == (
        0,
        f"identical in all {FIGURES} figures",
    )


@pytest.mark.parametrize("saved", [str, str.upper])
def test_listing_is_identical_and_sets_the_dialect(compare, saved):
    deck = cards(f"{BLOCKS} | START 2")
    assert compare(deck, saved(LISTING)).status == 0
    assert compare(deck, saved(LISTING), "--dialect", "world").status == 1


@pytest.mark.parametrize(
    ("old", "new", "row"),
    [
        ("0.737", "0.736", "facilities DESK"),
        ("0.737", "0.7369", "facilities DESK"),
        ("1    50.00", "1    50.01", "classes WAITS 1"),
        ("40.000", "40.001", "future events 4"),
        (" DONE  ", " GONE  ", "savevalues GONE, DONE"),
    ],
)
def test_one_digit_differs(compare, old, new, row):
    outcome = compare(DECK, WORLD.replace(old, new))
    assert outcome.status == 1
    assert outcome.out.endswith(f"in these rows:\n  {row}\n")


def test_savevalue_that_a_listing_leaves_out_was_zero(compare):
    outcome = compare(cards(f"INITIAL X$More,1 | {BLOCKS} | START 2"), LISTING)
    assert outcome.out.endswith("  savevalues MORE\n")


def test_sections_that_were_switched_off_are_named(compare):
    outcome = compare(DECK, WORLD.partition("TABLE   ")[0])
    assert outcome.status == 0
    assert "not compared: tables, savevalues" in outcome.out


def test_count_comes_from_the_block_counts(compare):
    assert compare(DECK.removesuffix("START 2"), WORLD).status == 0
    assert "try --start 2" in compare(DECK.replace("START 2", "START 3"), WORLD).out
    after_reset = WORLD.replace("    0.000             38.000", "    5.000             38.000")
    assert "--start N" in compare(DECK.removesuffix("START 2"), after_reset).err


def test_report_is_found_among_several_starts(compare):
    outcome = compare(DECK.replace("START 2", "START 1\nSTART 1\nSTART 5"), WORLD)
    assert outcome.status == 0
    assert "Report 2 of the run's 3" in outcome.out


@pytest.mark.parametrize(
    ("report", "old", "new", "cause"),
    [
        (WORLD, "QUEUE Line", "QUEUE Line\nMARK", "8 blocks, and the deck has 9"),
        (WORLD, "SAVEVALUE Done+,1", "MARK", "block 7 is SAVEVALUE, and the deck's is MARK"),
        (LISTING, "Work ADVANCE 14", "Work PRIORITY 1", "block 5 is ADVANCE"),
        (LISTING, "Work ADVANCE", "Rest ADVANCE", "has the label WORK"),
    ],
)
def test_report_of_another_deck(compare, report, old, new, cause):
    outcome = compare(DECK.replace(old, new), report)
    assert outcome.status == 1
    assert "report of another deck" in outcome.out
    assert cause in outcome.out


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (DECK, "old: this is no report"),
        ("", "old: this is no report"),
        (WORLD.partition("   6.000")[0], "old:26: this row of the report's queues is cut off"),
        (WORLD.partition("STORAGES")[0], "old:6: the figures after this line are missing"),
        (WORLD.partition(" LABEL")[0], "old:6: the figures after this line are missing"),
        (LISTING.replace("\n", "\n> "), "old:6: the figures after this line are missing"),
    ],
)
def test_bad_report(compare, report, message):
    outcome = compare(DECK, report)
    assert outcome.status == 1
    assert message in outcome.err


def test_old_data_files_are_left_alone(compare):
    Path("out.txt").write_text("the old run's\n")
    compare(
        DECK.replace("SAVEVALUE Done+,1", 'SAVEVALUE Done,(Open(1,"out.txt")+Write(1,2))'), WORLD
    )
    assert Path("out.txt").read_text() == "the old run's\n"


def test_changed_seed_is_told_from_a_changed_model(cli, compare):
    deck = (SAMPLES / "workshop.gps").read_text()
    report = cli("run", "deck.gps", deck=deck).out
    reseeded = compare(deck.replace("Room ", "RMULT 77\nRoom ", 1), report, "-n", 20)
    changed = compare(deck.replace("8,3", "9,3"), report, "-n", 20)
    assert (reseeded.status, changed.status) == (1, 1)
    assert "lie within the spread of 20" in reseeded.out
    assert "lie outside the spread of 20" in changed.out


def test_model_without_chance_has_no_spread(compare):
    assert "no seed explains" in compare(DECK.replace("14", "13"), WORLD, "-n", 3).out


def test_matrix_cells_without_their_indentation(compare):
    deck = f"Grid MATRIX ,2,2\nINITIAL MX$Grid(1,2),5\n{DECK}"
    report = f"{WORLD}MATRIX RETRY INDICES VALUE\nGRID 0\n(1,2) 5.000\n2 2 0\n"
    assert compare(deck, report).status == 0
    assert compare(deck, report.replace("5.000", "6.000")).out.endswith("  cells GRID(1,2)\n")


def test_encoding_applies_to_the_report_too(compare):
    deck, report = DECK.replace("Desk", "Касса"), WORLD.replace("DESK", "КАССА")
    assert (
        compare(deck.encode("koi8-r"), report.encode("koi8-r"), "--encoding", "koi8-r").status == 0
    )


def test_ibm_cuts_its_figures_off(compare):
    deck, cut = (
        cards(f"{BLOCKS} | START 2"),
        LISTING.replace(".737", ".736").replace(".316", ".315"),
    )
    assert compare(deck, cut, "--dialect", "ibm").status == 0
    assert compare(deck, LISTING, "--dialect", "ibm").status == 1
