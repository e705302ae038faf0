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
def opened(tmp_path_factory):
    """The page, and all that it has requested or complained of."""
    if (chromium := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("Chromium is not installed")
    folder = tmp_path_factory.mktemp("page")
    deck, file = folder / "<b>&.gps", folder / "page.html"
    deck.write_text(DECK)
    assert perform(["inspect", str(deck), "-o", str(file)]) == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, events = browser.new_page(offline=True), []
        for kind in ("request", "console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(getattr(event, "url", event)))
        page.goto(file.as_uri())
        yield page, [event for event in events if event != file.as_uri()]
        browser.close()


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
        (18, "self.simulate("),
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
