"""`inspect`, in a real browser."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from gpss2simpy.cli import perform
from support import SAMPLES, cards

MARKUP = (
    "</div></script><script>window.ran=1</script><img src=x onerror='window.ran=1'> {{7*7}} &lt;"
)
DECK = f"""\
; {MARKUP}
Work  FUNCTION RN1,D2 ; {MARKUP}
.5,9/1,13
Stay  TABLE    M1,20,20,5
      GENERATE 10
Again QUEUE    Line ; {MARKUP}
      SEIZE    Desk
      DEPART   Line
      ADVANCE  FN$Work
      RELEASE  Desk
      SAVEVALUE Note,"{MARKUP}"
      TRANSFER .1,,Again
      TABULATE Stay
      TERMINATE 1
PROCEDURE Twice(Size) BEGIN
      RETURN 2#Size;
END;
      START    40
"""


@pytest.fixture(scope="module")
def browser():
    if (chromium := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


def open_page(browser, folder, text, *options):
    """The page, and all that it has requested or complained of."""
    deck, file = folder / "<b>&.gps", folder / "page.html"
    deck.write_text(text)
    assert perform(["inspect", str(deck), "-o", str(file), *options]) == 0
    permissions = ["clipboard-read", "clipboard-write"]
    page, events = browser.new_page(offline=True, permissions=permissions), []
    for kind in ("request", "console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(getattr(event, "url", event)))
    page.goto(file.as_uri())
    return page, [event for event in events if event != file.as_uri()]


@pytest.fixture(scope="module")
def opened(browser, tmp_path_factory):
    return open_page(browser, tmp_path_factory.mktemp("page"), DECK)


@pytest.fixture
def show(browser, tmp_path):
    return lambda deck, *options: open_page(browser, tmp_path, cards(deck), *options)[0]


def chosen(page, pane):
    return [text.strip() for text in page.locator(f"#{pane} .chosen").all_text_contents()]


def test_markup_stays_text_and_nothing_is_loaded(opened):
    page, events = opened
    assert not events
    assert page.evaluate("window.ran") is None
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.title() == "<b>&.gps"
    assert page.locator("#deck .line").all_text_contents() == DECK.splitlines()
    assert page.locator("#python").text_content().count(MARKUP) == 4


@pytest.mark.parametrize(
    ("line", "python"),
    [
        (3, "self.discrete("),
        (5, "self.generate("),
        (7, "xact.seize("),
        (16, "return 2 * size"),
    ],
)
def test_deck_line_marks_its_python(opened, line, python):
    page, _ = opened
    page.locator("#deck .line").nth(line - 1).click()
    (marked,) = chosen(page, "python")
    assert python in marked


def test_python_line_and_block_mark_the_deck(opened):
    page, _ = opened
    page.locator("#python .line", has_text="xact.release").click()
    assert chosen(page, "deck") == ["RELEASE  Desk"]
    assert "RELEASE Desk" in chosen(page, "blocks")[0]
    page.locator(".block").nth(2).click()
    assert chosen(page, "deck") == ["SEIZE    Desk"]


def test_source_is_highlighted(opened):
    page, _ = opened
    for pane in ("deck", "python"):
        parts = (page.locator(f"#{pane} {part}").first for part in (".verb", ".comment", ".line"))
        assert len({part.evaluate("e => getComputedStyle(e).color") for part in parts}) == 3


def test_diagram_and_plots(opened):
    page, _ = opened
    assert page.locator(".block .entries").last.text_content() == "40"
    assert "QUEUE Line" in page.locator(".crowded").text_content()
    assert page.locator(".jump").count() == 1
    titles = {"functions": "WORK", "tables": "STAY", "queues": "LINE", "utilization": "DESK"}
    for kind, title in titles.items():
        plot = page.locator(f"figure.{kind} > svg")
        assert title in plot.text_content()
        assert plot.bounding_box()["height"] > 100


def test_only_its_own_pages_are_overwritten(cli):
    deck = cards("GENERATE 1 | TERMINATE 1 | START 1")
    Path("mine.html").write_text("mine")
    assert [cli("inspect", "deck.gps", deck=deck).status for _ in range(2)] == [0, 0]
    assert cli("inspect", "deck.gps", "-o", "mine.html").status == 1
    assert cli("inspect", "deck.gps", "-o", "deck.gps", "--force").status == 1
    assert (Path("mine.html").read_text(), Path("deck.gps").read_text()) == ("mine", deck)


@pytest.mark.parametrize(
    ("ending", "status", "shown"),
    [("TERMINATE 1", 0, "no START"), ("RELEASE 1 | TERMINATE 1 | START 1", 1, "does not own")],
)
def test_page_says_why_there_was_no_whole_run(cli, ending, status, shown):
    assert cli("inspect", "deck.gps", deck=cards(f"GENERATE 1 | {ending}")).status == status
    assert shown in Path("deck.html").read_text("utf-8")


def test_translate_highlights_only_on_a_terminal(cli, monkeypatch):
    plain = cli("translate", SAMPLES / "cnc.gps").out
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    coloured = cli("translate", SAMPLES / "cnc.gps").out
    assert "\x1b[" not in plain
    assert coloured != plain == re.sub(r"\x1b\[[\d;]*m", "", coloured)


CLERK = (
    "GENERATE 10 | QUEUE Hall | ADVANCE 2 | SEIZE Clerk | DEPART Hall | ADVANCE 20"
    " | RELEASE Clerk | TERMINATE 1"
)
TIMER = "GENERATE 100 | TERMINATE 1 | START 1"
LONG = CLERK.replace("QUEUE", "ASSIGN 1,1 | " * 150 + "QUEUE") + " | START 20"


def in_view(locator):
    """Whether it is what the window shows at its place."""
    return locator.evaluate(
        """e => { const box = e.getBoundingClientRect();
                  return e.contains(document.elementFromPoint(box.x + 60, box.y + box.height / 2)) }"""
    )


def focused(page):
    return page.evaluate("document.activeElement.textContent").strip()


def test_the_jam_is_found_after_a_delay(show):
    page = show(f"{CLERK} | START 200")
    # Arrival n is ready at 10n + 2 and served at 20n - 8; the run ends at 4012.
    waiting = sum(min(20 * n - 8, 4012) - (10 * n + 2) for n in range(1, 402)) / 4012
    assert page.locator("#pile-up").text_content() == (
        f"Transactions pile up in block 3 ADVANCE, line 3: {waiting:.2f} wait there on average,"
        " for facility Clerk in block 4."
    )
    assert "ADVANCE 2" in page.locator(".crowded").text_content()


@pytest.mark.parametrize(
    ("blocks", "words"),
    [
        ("SEIZE Desk | ADVANCE 500 | RELEASE Desk | TERMINATE", "1 GENERATE.*facility Desk"),
        ("ADVANCE 1 | ENTER Bay | TERMINATE | Bay STORAGE 2", "2 ADVANCE.*storage Bay"),
        ("ADVANCE 1 | TEST G X1,5 | TERMINATE", "2 ADVANCE.*TEST G X1,5 to hold"),
        ("LINK Shelf,FIFO", "2 LINK.*user chain Shelf"),
        ("ADVANCE 50 | TERMINATE", "do not pile up"),
    ],
)
def test_headline_names_what_is_waited_for(cli, blocks, words):
    assert cli("inspect", "deck.gps", deck=cards(f"GENERATE 7 | {blocks} | {TIMER}")).status == 0
    assert re.search(words, Path("deck.html").read_text("utf-8"))


def test_each_start_can_be_shown(show):
    page = show(f"{CLERK} | START 5,NP | RESET | START 10 | CLEAR | START 20")
    assert "3 sets of figures" in page.locator("#runs").text_content()
    for index, count, clock in ((0, 5, "112"), (2, 20, "412"), (1, 10, "112 to 312")):
        page.locator("#runs select").select_option(index=index)
        assert page.locator(".block .entries").last.text_content() == str(count)
        assert f"clock {clock}." in page.locator("#headline").text_content()
        assert re.search(rf"TERMINATE +{count} ", page.locator("#report").text_content())
    page.locator("#pile-up").click()
    assert chosen(page, "deck") == ["ADVANCE 2"]


def test_many_starts_are_counted_though_not_all_kept(show):
    page = show("GENERATE 1 | TERMINATE 1" + " | START 1" * 30)
    options = page.locator("#runs option").all_text_contents()
    assert options[-2:] == ["11 of 30, clock 11", "30 of 30, clock 30"]


@pytest.mark.parametrize(("width", "height"), [(1000, 700), (420, 640)])
def test_a_narrow_window_shows_both_counterparts(show, width, height):
    page = show(LONG)
    page.set_viewport_size({"width": width, "height": height})
    for pane in ("#deck .line", ".block", "#python .line[data-links]"):
        for index in (155, 2, 80):
            page.locator(pane).nth(index).click(position={"x": 60, "y": 9})
            assert in_view(page.locator("#deck .chosen").first)
            assert in_view(page.locator("#python .chosen").first)


def test_each_pane_is_one_tab_stop_with_arrows_inside(show):
    page = show(LONG, "--replay-steps", "0")
    stops = []
    for _ in range(6):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.closest('[id]').id"))
    assert stops == ["pile-up", "deck", "copy", "python", "blocks", "report"]
    page.locator("#deck [tabindex='0']").focus()
    for key in ("End", "ArrowUp", "ArrowUp"):
        page.keyboard.press(key)
    assert focused(page) == "RELEASE Clerk"
    assert "xact.release" in chosen(page, "python")[0]
    assert in_view(page.locator("#deck .chosen"))


def test_the_headline_leads_to_the_block(show):
    page = show(LONG)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "ADVANCE 2" in focused(page)
    assert in_view(page.locator(".crowded"))
    page.keyboard.press("ArrowDown")
    assert chosen(page, "deck") == ["SEIZE Clerk"]


def test_copying_keeps_blank_lines(show, tmp_path):
    page = show(f"{CLERK} | START 1")
    assert perform(["translate", str(tmp_path / "<b>&.gps"), "-o", str(tmp_path / "m.py")]) == 0
    page.locator("#copy").click()
    page.get_by_text("Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "\n\n\nclass " in copied
    assert (tmp_path / "m.py").read_text().startswith(copied)
    page.evaluate("getSelection().selectAllChildren(document.querySelector('#python .code'))")
    assert page.evaluate("getSelection().toString()").strip() == copied.strip()


@pytest.mark.parametrize("options", [(), ("--plain",)])
def test_definitions_lead_to_formula_default_and_plot(show, options):
    page = show(
        "Gap EQU 7 | Cost VARIABLE Gap+3 | Stay TABLE M1,5,5,4 | Work FUNCTION RN1,D2 | .5,1/1,2"
        " | GENERATE Gap | ADVANCE V$Cost,FN$Work | TABULATE Stay | TERMINATE 1 | START 9",
        *options,
    )
    page.set_viewport_size({"width": 800, "height": 500})
    lines = page.locator("#deck .line")
    lines.nth(1).click()
    assert chosen(page, "python") == ["def cost(self) -> Value:", "return self.gap + 3"]
    page.locator("#python .line", has_text="gap: float = 7").click()
    assert chosen(page, "deck") == ["Gap EQU 7"]
    lines.nth(2).locator(".to-plot").click()
    assert in_view(page.locator("figure.tables.chosen"))
    lines.nth(3).press("Enter")
    assert in_view(page.locator("figure.functions.chosen"))


@pytest.mark.parametrize("transfer", ["FN,Way", ",FN$Way"])
def test_a_transfer_by_function_has_its_arrows(show, transfer):
    ways = "Way FUNCTION RN1,D2 | .5,One/1,Two"
    page = show(f"{ways} | GENERATE 1 | TRANSFER {transfer} | MARK | One MARK | Two TERMINATE 1")
    assert page.locator(".jump").count() == 2
    assert page.locator(".block").nth(1).locator(".way").count() == 0


def test_a_deck_that_was_not_run_has_no_empty_plots(show):
    page = show(f"Bay STORAGE 2 | Wait QTABLE Hall,1,1,5 | {CLERK}")
    assert page.locator("figure").count() == page.locator("h2", has_text="Plots").count() == 0


def test_the_fullest_queues_are_plotted(show, monkeypatch):
    monkeypatch.setattr("gpss2simpy.page.charts.MOST_OF_A_KIND", 2)
    page = show(f"GENERATE 7 | QUEUE 1 | QUEUE 2,3 | QUEUE 3,5 | TERMINATE | {TIMER}")
    titles = re.findall(r"Queue \d", page.locator("#charts").text_content())
    assert titles == ["Queue 3", "Queue 2"]
