"""`compare`. The reports are worked out from the rules.

Transactions arrive at 10, 20 and 30, and are served from 10 to 24 and from 24 to 38.
"""

import json
import re
from pathlib import Path

import pytest

from gpss2simpy.problems import DeckError
from gpss2simpy.reading.decoding import split_lines
from gpss2simpy.verifying.listing_reader import read_listings
from gpss2simpy.verifying.world_reader import read_world_reports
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


def verdict(outcome):
    return outcome.status, outcome.out.splitlines()[-1]


MARKED = DECK.replace("QUEUE Line", "ASSIGN Size,7\nASSIGN 2,1.5\nQUEUE Line")
EVENTS = "CEC XN PRI M1 ASSEM CURRENT NEXT PARAMETER VALUE\n"
STUDIO_EVENTS = f"{EVENTS}3 0 30.000 3 5 6 SIZE 7\n3 0 30.000 3 5 6 2 1.500\n"
WORLD_EVENTS = f"{EVENTS}3 0 30.000 3 5 6 SIZE 7.000\n2 1.500\n"


@pytest.mark.parametrize("events", [STUDIO_EVENTS, WORLD_EVENTS])
def test_studio_repeats_the_row_for_each_parameter(compare, events):
    assert "its 7 figures agree" in compare(MARKED, events).out
    assert compare(MARKED, events.replace("SIZE 7", "SIZE 8")).out.endswith("parameters 3 SIZE\n")


def test_repeated_row_must_agree_with_itself(compare):
    outcome = compare(MARKED, STUDIO_EVENTS.replace("30.000", "31.000", 1))
    assert "old:3: this row of the report's current events is damaged" in outcome.err


def test_open_classes_without_their_mark(compare):
    """With two classes, the wait of 0 is in the lowest and that of 4 in the highest."""
    deck = DECK.replace("2,2,3", "2,2,2")
    report = WORLD.replace("_  -", "-").replace("-        4.000", "-")
    assert verdict(compare(deck, report)) == (0, f"identical in all {FIGURES} figures")
    assert compare(DECK, report).out.endswith("  classes WAITS 2\n")


PC_DECK = "\n".join(f"{10 * n} {line}" for n, line in enumerate(DECK.splitlines(), start=1))
PC = """
     GPSS/PC Report file DESK.REP.  (V 2, # 1)  05-04-1990 10:00:00  page 1

     START_TIME    END_TIME  BLOCKS    FACILITIES  STORAGES   FREE_MEMORY
           0           38       8            1          0         20000

  LINE      LOC          BLOCK_TYPE       ENTRY_COUNT   CURRENT_COUNT   RETRY
  20          1          GENERATE               3               0         0
  30          2          QUEUE                  3               0         0
  40          3          SEIZE                  3               1         0
  50          4          DEPART                 2               0         0

     GPSS/PC Report file DESK.REP.  (V 2, # 1)  05-04-1990 10:00:00  page 2

  LINE      LOC          BLOCK_TYPE       ENTRY_COUNT   CURRENT_COUNT   RETRY
  60       WORK          ADVANCE                2               0         0
  70          6          RELEASE                2               0         0
  80          7          SAVEVALUE              2               0         0
  90          8          TERMINATE              2               0         0

FACILITY    ENTRIES   UTIL.   AVE._TIME AVAILABLE  OWNER PEND INTER RETRY DELAY
 DESK            3    0.736        9.33      1         3    0     0     0     0

QUEUE     MAX   CONT.  ENTRIES  ENTRIES(0) AVE.CONT.  AVE.TIME   AVE.(-0) RETRY
 LINE       1      1         3         1       0.32      4.00       6.00     0

TABLE       MEAN   STD.DEV. RETRY RANGE               FREQUENCY   CUM.%
 WAITS      2.00       2.83     0
                                       -      2               1   50.00
                                   2   -      4               1  100.00

XACT_GROUP    GROUP_SIZE   RETRY
 POSITION          0          0

SAVEVALUE     VALUE   RETRY
 DONE            +2       0
"""


def test_pc_report_sets_the_dialect(compare):
    """Unlike World, GPSS/PC cuts a delay of 14.9 to 14."""
    deck = PC_DECK.replace("ADVANCE 14", "ADVANCE 14.9")
    assert verdict(compare(deck, PC)) == (0, f"identical in all {FIGURES - 10} figures")


@pytest.mark.parametrize(
    ("old", "new", "row"), [("0.736", "0.737", "facilities DESK"), ("0.32", "0.31", "queues LINE")]
)
def test_pc_cuts_utilisation_off_and_rounds_averages(compare, old, new, row):
    assert compare(PC_DECK, PC.replace(old, new)).out.endswith(f"in these rows:\n  {row}\n")


def test_pc_excerpt_that_begins_at_a_label(compare):
    assert verdict(compare(PC_DECK, PC.partition("page 2")[2]))[1].endswith(
        "not compared: clock, 4 of the blocks"
    )


def test_excerpt_says_what_it_lacks(compare):
    excerpt = WORLD[WORLD.index("FACILITY  ") : WORLD.index("TABLE  ")]
    lacking = "clock, blocks, tables, savevalues"
    assert verdict(compare(DECK, excerpt)) == (
        0,
        f"identical in the 17 figures of this excerpt; not compared: {lacking}",
    )
    assert compare(DECK, excerpt.replace("9.333", "9.334")).out.endswith("  facilities DESK\n")
    assert "Report 2 of" in compare(DECK.replace("START 2", "START 1\nSTART 1"), excerpt).out
    assert "--start N" in compare(DECK.removesuffix("START 2"), excerpt).err
    assert "figures after this line are missing" in compare(DECK, excerpt.splitlines()[0]).err


def test_excerpt_with_blocks_tells_the_count(compare):
    outcome = compare(DECK.removesuffix("START 2"), WORLD[WORLD.index(" LABEL") :])
    assert verdict(outcome) == (
        0,
        f"identical in the {FIGURES - 4} figures of this excerpt; not compared: clock",
    )


WIDE_LISTING = (
    LISTING[: LISTING.index("Block Current")]
    + """Block Current     Total  Block Current     Total
1                     3  WORK                  2
2           1         3  6                     2
3                     2  7                     2
4                     2  8                     2

          --Avg-Util-During--
Facility  Total  Avail  Unavl     Entries    Average   Current  Percent  Seizing  Preempting
    DESK  0.737                         2      14.000    AVAIL    100.0        4

Storage  Total  Avail  Unavl  Entries  Average  Current  Percent  Capacity  Average  Current  Max
    ROOM  0.500                     2   14.000    AVAIL    100.0         2    1.000        1    2

   Queue     Maximum      Average       Total    Zero  Percent  Average  $Average  Qtable  Current
    LINE           1        0.316           3       1     33.3    4.000     6.000       1        1

Table WAITS
Entries in Table   Mean Argument   Standard Deviation   Sum of Arguments
          2.0000          2.0000               2.8284             4.0000
 Upper   Observed   Percent   Cumulative   Cumulative   Multiple   Deviation
2.0000     1.0000     50.00        50.00        50.00     1.0000      0.0000

User Chain   Entries   Average   Average   Current   Maximum
      HOLD         2     1.000     0.500         0         1

Non-zero Fullword Savevalues:  (NAME : VALUE)
    DONE:           2,    MORE:          15,    LAST:           3

  Random    Antithetic     Initial     Current      Sample   Chi-Square
       1           OFF      100000      100151         151      0.61
"""
)
OTHER_SECTIONS = """
STORAGE            CAP. REM. MIN. MAX.  ENTRIES AVL.  AVE.C. UTIL. RETRY DELAY
 ROOM                2    1   0     2        3   1    1.000  0.500    0    0
USER CHAIN         SIZE RETRY  AVE.CONT   ENTRIES  MAX     AVE.TIME
 HOLD                 0    0      0.500        2     1        1.000
XACT GROUP           GROUP SIZE   RETRY
 CREW                     2         0
LOGICSWITCH            VALUE      RETRY
 OPEN                    1           0
MATRIX               RETRY    INDICES          VALUE
 GRID                   0
                              1 2            5.000
                              (2,2)          6.000
"""


def read(text):
    lines = split_lines(text, "old")
    return [report.rows for report in read_world_reports(lines) or read_listings(lines)]


@pytest.mark.parametrize(
    "report",
    [WORLD + OTHER_SECTIONS, PC, WIDE_LISTING, STUDIO_EVENTS, WORLD_EVENTS],
    ids=["world", "pc", "listing", "studio", "parameters"],
)
@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_row_wrapped_at_any_blank_is_damage_or_reads_the_same(report, line_end):
    clean, refusals = read(report), []
    for row in re.finditer(r"(?m)^(?!.*(page|Clock|\(-?0\)|ASSEM)).*\d.*$", report):
        for gap in re.finditer(r"(?<=\S) +(?=\S)", row[0]):
            start, end = (row.start() + offset for offset in gap.span())
            try:
                assert read(report[:start] + line_end + report[end:]) == clean, (row[0], gap)
            except DeckError as error:
                refusals.append(str(error))
    assert refusals
    assert all("damaged" in refusal for refusal in refusals)


@pytest.mark.parametrize(
    "wrapped", [" DONE 0\n2.000", " DONE\n0\n2.000", " DONE 0".ljust(90) + "2.0\n05"]
)
def test_wrapped_row_is_named_by_its_line(compare, wrapped):
    outcome = compare(DECK, re.sub(r" DONE .*", wrapped, WORLD))
    assert (outcome.status, outcome.out) == (1, "")
    assert "old:34: this row of the report's savevalues is damaged: it wraps onto" in outcome.err


def test_page_number_between_rows_is_no_damage(compare):
    assert compare(DECK, WORLD.replace("\nWORK", "\n12\nWORK")).status == 0


def test_figures_that_gpss_pc_printed(compare):
    """Four workers share an oven."""
    deck = cards(
        "10 BUILD FUNCTION RN1,D11"
        " | .01,25/.04,26/.09,27/.19,28/.37,29/.63,30/.81,31/.91,32/.96,33/.99,34/1,35"
        " | 20 BAKE FUNCTION RN1,D5 | .05,6/.3,7/.7,8/.95,9/1,10 | 30 GENERATE ,,,4"
        " | 40 AGAIN ADVANCE FN$BUILD | 50 SEIZE KILN | 60 ADVANCE FN$BAKE | 70 RELEASE KILN"
        " | 80 TRANSFER ,AGAIN | 90 GENERATE 2400 | 100 TERMINATE 1 | START 1"
    )
    excerpt = "FACILITY ENTRIES UTIL. AVE._TIME AVAILABLE\nKILN 243 0.815 8.05 1 1 0 0 0 0"
    assert "identical in the 9 figures" in compare(deck, excerpt).out


def test_short_cyrillic_deck_and_report_need_no_encoding(compare):
    deck, report = DECK.replace("Desk", "Касса"), WORLD.replace("DESK", "КАССА")
    outcome = compare(deck.encode("cp1251"), report.encode("cp1251"))
    assert verdict(outcome) == (0, f"identical in all {FIGURES} figures")


@pytest.mark.parametrize("change", ["45 MARK", "80 MARK"])
def test_pc_report_from_before_a_block_was_inserted_or_replaced(compare, change):
    lines = PC_DECK.splitlines()
    lines[2], lines[3] = lines[3], lines[2]  # the line numbers sort them
    outcome = compare("\n".join([*lines, change, "CLEAR", "START 2"]), PC)
    assert verdict(outcome) == (0, f"identical in all {FIGURES - 10} figures")
    assert "Report 1 of the run's 2" in outcome.out


def test_only_a_table_without_entries_may_be_left_out(compare):
    assert compare(f"Idle TABLE M1,1,1,3\n{DECK}", WORLD).status == 0
    assert "tables AGAIN" in compare(f"Again QTABLE Line,1,1,3\n{DECK}", WORLD).out


def test_translate_writes_the_model_that_the_report_proved(cli, tmp_path):
    deck, report, model = (tmp_path / name for name in ("desk.gps", "old.txt", "desk.py"))
    deck.write_text(DECK.replace("START 2", ""))
    report.write_text(WORLD)
    assert "identical" in cli("translate", deck, "--report", report, "-o", model).err
    assert "38.000" in cli("run", model).out
    model.unlink()
    deck.write_text(DECK.replace("ADVANCE 14", "ADVANCE 15"))
    assert cli("translate", deck, "--report", report, "-o", model).status == 1
    assert not model.exists()


def test_json_has_each_figure_old_and_new(cli, tmp_path):
    (tmp_path / "desk.gps").write_text(DECK.replace("ADVANCE 14", "ADVANCE 15"))
    (tmp_path / "old.txt").write_text(WORLD)
    done = cli("compare", tmp_path / "desk.gps", tmp_path / "old.txt", "--format", "json")
    answer = json.loads(done.out)
    assert (done.status, answer["identical"], answer["dialect"]) == (1, False, "world")
    clock = next(row for row in answer["rows"] if row["figure"] == "time")
    assert (clock["old"], clock["new"], clock["same"]) == ("38.000", "40.000", False)


def test_listing_rows_with_remarks_are_read():
    lines = (
        f"{line}  <- see 2" if re.match(r"\s*(DESK|LINE|DONE:|WORK) ", line) else line
        for line in LISTING.splitlines()
    )
    assert read("\n".join(lines)) == read(LISTING)


def test_prose_after_the_events_is_no_parameter():
    assert read(WORLD + "Load 0.737 is high\nK 0.737 is the load\n") == read(WORLD)
