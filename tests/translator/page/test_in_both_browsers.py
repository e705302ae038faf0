"""The page's headline, links and plots, in Chromium and in Firefox."""

import re
from itertools import pairwise

import browsers
import pytest

from gpss2simpy.cli import perform
from support import cards

TIMER = "GENERATE 100 | TERMINATE 1 | START 1"


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture
def show(browser, tmp_path):
    def show(deck, *options, file="deck.gps"):
        (tmp_path / "deck.gps").write_text(cards(deck))
        page = tmp_path / "page.html"
        assert perform(["inspect", str(tmp_path / file), "-o", str(page), *options]) == 0
        browser.open(page)
        browser.resize(1280, 800)
        return browser

    return show


def each(page, selector, expression):
    return page.evaluate(f"[...document.querySelectorAll({selector!r})].map((e) => {expression})")


def texts(page, selector):
    return [" ".join(text.split()) for text in each(page, selector, "e.textContent")]


def with_replay(page):
    """The replay is unpacked after the page has loaded, and then writes into the blocks."""
    look = "document.querySelector('.block.playing') && done()"
    page.evaluate(f"new Promise((done) => setInterval(() => {look}, 20))")
    return page


def line(number):
    return f'#deck .line[data-number="{number}"]'


def python_of(page, number):
    page.click(line(number))
    return "\n".join(texts(page, "#python .chosen"))


def edges(page, selector):
    return each(page, selector, "[e.getBoundingClientRect().left, e.getBoundingClientRect().right]")


@pytest.mark.parametrize(
    ("first", "second", "awaited"),
    [
        ("SEIZE Lathe", "PREEMPT LATHE,PR", "facility Lathe"),
        ("ENTER Bay", "ENTER Bay,1", "storage Bay"),
        ("LINK Shelf,FIFO", "LINK Shelf,LIFO", "an UNLINK from user chain Shelf"),
    ],
)
def test_waits_for_one_thing_are_added_up(show, first, second, awaited):
    # From clock 10 of 100, 4 and 3 wait for one thing, and 5 for another.
    page = show(
        f"GENERATE ,,10,4 | {first} | TERMINATE | GENERATE ,,10,3 | {second} | TERMINATE"
        " | GENERATE ,,10,5 | GATE LS Door | TERMINATE | Bay STORAGE 1"
        f" | GENERATE ,,,1,9 | SEIZE Lathe | ENTER Bay | ADVANCE 500 | TERMINATE | {TIMER}"
    )
    assert f"6.30 wait there on average, for {awaited}." in texts(page, "#pile-up")[0]
    numbers = ["2", "5"] if "LINK" in first else ["1", "4"]
    assert texts(page, ".crowded .index") == numbers
    for number in numbers:
        page.click("#pile-up")
        assert texts(page, ".block.chosen .index") == [number]


@pytest.mark.parametrize(
    ("control", "piles_up"),
    [
        ("GENERATE ,,,1 | TEST GE X1,1 | TERMINATE", False),
        ("GENERATE ,,,1 | Again GATE LS 1 | LOGIC R 1 | TRANSFER ,Again", False),
        ("GENERATE ,,,1 | LINK Idle,FIFO", False),
        ("GENERATE ,,,2 | TEST GE X1,1 | TERMINATE", True),
    ],
)
def test_a_lone_control_transaction_is_no_pile_up(show, control, piles_up):
    page = show(f"{control} | GENERATE 9 | LOGIC S 1 | TERMINATE | {TIMER} | RESET | START 1")
    assert bool(texts(page, "#pile-up")) == bool(texts(page, ".crowded")) == piles_up


def test_the_headline_keeps_an_operand_whole(show):
    page = show(
        "Ways MATRIX ,1,2 | INITIAL MX$Ways(1,2),3 | GENERATE 5 | ASSIGN 1,1"
        f" | SEIZE MX$Ways(P1,2) | ADVANCE 500 | TERMINATE | {TIMER}"
    )
    assert "for facility MX$Ways(P1,2) in block 3" in texts(page, "#pile-up")[0]


SHOP = (
    "Pace EQU 9 | GENERATE 5,2 | QUEUE Hall | SEIZE Desk | DEPART Hall | ADVANCE Pace"
    " | RELEASE Desk | TERMINATE 1 | START 30"
)


def test_a_plain_page_has_the_figures_of_the_exact_one(show):
    parts, options = "#pile-up, .block, figure.queues", ("--set", "Pace=12")
    exact = texts(with_replay(show(SHOP, *options)), parts)
    page = with_replay(show(SHOP, "--plain", *options))
    assert texts(page, parts) == exact
    assert len(exact) == 1 + 7 + 1
    assert "self.env.timeout(self.pace)" in python_of(page, 6)
    assert texts(page, "#settings") == ["Run with --set Pace=12."]
    assert not texts(show(SHOP), "#settings")


def test_a_plain_file_says_what_it_cannot_show(show, tmp_path):
    deck, file = tmp_path / "shop.gps", tmp_path / "shop.py"
    deck.write_text(cards(SHOP))
    assert perform(["translate", "--plain", str(deck), "-o", str(file)]) == 0
    assert re.search("cannot show.*diagram.*--plain", texts(show(SHOP, file=file), "#headline")[0])


def test_folded_lines_lead_to_their_plain_code(show):
    page = show(
        "Bay STORAGE 2 | Room BVARIABLE R$Bay'GE'1 | GENERATE 5,2,,X1+20 | TRANSFER BOTH,One,Two"
        " | One TEST E BV$Room,1 | ENTER Bay | ADVANCE 30 | LEAVE Bay | TERMINATE"
        " | Two GATE NU Desk | SEIZE Desk | TEST G Q1,0,Out | TEST G X2,0,Out | SAVEVALUE 3,1"
        " | Out ADVANCE 9 | RELEASE Desk | TERMINATE"
        f" | GENERATE ,,,1 | Again ADVANCE 7 | SAVEVALUE 2+,1 | TRANSFER ,Again | {TIMER}",
        "--plain",
    )
    assert "self.env.process(" in python_of(page, 3)
    assert "add_source" not in python_of(page, 3)
    expected = {
        2: "bay",
        5: "self.room()",
        10: "desk",
        12: "> 0",
        13: "> 0",
        21: "while",
        23: "end_after",
    }
    for number, code in expected.items():
        assert code in python_of(page, number), number
    assert not python_of(page, 17)
    assert "no code" in each(page, line(17), "getComputedStyle(e, '::after').content")[0]
    assert "TERMINATE" in texts(page, ".block.chosen")[0]


def test_merged_lines_lead_to_their_plain_code(show):
    page = show(
        "GENERATE 9,2 | MARK Came | SEIZE Desk | TRANSFER .3,,Long | ADVANCE 2 | RELEASE Desk"
        " | TERMINATE | Long ADVANCE 5 | SAVEVALUE 1,MP$Came | RELEASE Desk | TERMINATE"
        f" | {TIMER}",
        "--plain",
    )
    assert "self.clock" in python_of(page, 2)
    assert all("desk" in python_of(page, number) for number in (6, 10))


@pytest.mark.parametrize("options", [(), ("--plain",)])
def test_a_macro_call_leads_to_its_own_blocks(show, options):
    page = show(
        "SIMULATE | WAIT STARTMACRO | ADVANCE #A | ENDMACRO"
        " | WORK STARTMACRO | SEIZE #A | WAIT MACRO #B | RELEASE #A | ENDMACRO | GENERATE 10"
        " | WORK MACRO SAW,7 | WORK MACRO DRILL,3 | WORK MACRO SAW,7 | TERMINATE 1 | START 5 | END",
        *("--dialect", "h", *options),
    )
    for number, first, facility in ((11, 2, "saw"), (12, 5, "drill"), (13, 8, "saw")):
        assert facility in python_of(page, number)
        assert texts(page, ".block.chosen .index") == [str(first + n) for n in range(3)]


@pytest.mark.parametrize(
    ("one", "other", "second", "plot"),
    [
        ("Work FUNCTION RN1,D2 | .5,1/1,2", "Work FUNCTION RN1,D2 | .5,1/1,7", 8, "functions"),
        ("Stay TABLE M1,1,1,5", "Stay TABLE M1,1,2,5", 7, "tables"),
    ],
)
def test_each_definition_leads_to_its_own_plot(show, one, other, second, plot):
    use = "ADVANCE FN$Work" if plot == "functions" else "TABULATE Stay"
    page = show(f"{one} | GENERATE 9 | {use} | TERMINATE 1 | START 5 | CLEAR | {other} | START 5")
    page.click(line(1))
    assert not texts(page, "figure.chosen")
    for number, run in ((1, 0), (second, 1)):
        page.click(f"{line(number)} .to-plot")
        assert each(page, "#runs select", "e.selectedIndex") == [run]
        assert texts(page, f"figure.{plot}.chosen")


OUT_OF_VIEW = """(() => {
  const isSeen = (e) => {
    const box = e.getBoundingClientRect(), pane = e.closest(".scroller").getBoundingClientRect();
    return e.contains(document.elementFromPoint(pane.x + 160, box.y + box.height / 2));
  };
  const parts = ["#deck .chosen", "#python .chosen", ".block.chosen", "#blocks .heading"];
  const lines = [...document.querySelectorAll("#deck [data-links]")].slice(0, -1);
  return lines.flatMap((_, index) => {
    const line = lines[(index * 37) % lines.length];
    line.click();
    return parts.filter((part) => !isSeen(document.querySelector(part))).map((p) => p + index);
  });
})()"""


@pytest.mark.parametrize("size", [(1280, 800), (390, 800)])
def test_line_python_block_and_headings_stay_in_view(show, size):
    page = show("GENERATE 1" + " | ADVANCE 1 | ASSIGN 1,1" * 60 + " | TERMINATE 1 | START 1")
    page.resize(*size)
    assert page.evaluate(OUT_OF_VIEW) == []


@pytest.mark.parametrize("clock", [17000, 200000, 480000, 850000, 2000000])
def test_long_clocks_do_not_overprint(show, clock):
    page = show(f"GENERATE {clock // 9} | QUEUE 1 | TERMINATE | {TIMER.replace('100', str(clock))}")
    ticks = edges(page, "figure.queues [id^=xtick] text")
    assert len(ticks) >= 3
    assert all(right + 6 < left for (_, right), (left, _) in pairwise(ticks))


def test_a_function_that_begins_at_0_has_no_step_before_it(show):
    page = show(f"Pace FUNCTION Q1,D3 | 0,5/1,4/2,3 | {TIMER}")
    assert texts(page, "figure.functions [id^=xtick] text")[0].strip("0.") == ""


def test_a_long_name_leaves_room_for_the_bars(show):
    name = "The_second_milling_machine_in_the_old_hall_no7"
    page = show(f"GENERATE ,,,1 | SEIZE {name} | ADVANCE 500 | TERMINATE | {TIMER}")
    ((left, right),) = edges(page, "figure.utilization")
    ((start, end),) = edges(page, "figure.utilization [id=patch_2]")
    assert end - start > 0.55 * (right - left)
    assert texts(page, "figure.utilization [id^=ytick] text")[0].endswith("NO7")
