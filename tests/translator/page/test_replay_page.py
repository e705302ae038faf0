"""The replay in the page of `inspect`, in a real browser."""

import random

import pytest
from test_page import MARKUP, browser, open_page  # noqa: F401

from gpss2simpy import load
from gpss2simpy.cli import perform
from gpss2simpy.page import Runs
from simpy_gpss.model.base import engine_of
from support import cards, model_class

TIMER = " | GENERATE 900 | TERMINATE 1 | START 1"
DECKS = {
    "ties": "Bay STORAGE 3 | GENERATE 4 | ASSIGN Size,(1+RN1@2) | QUEUE Line | ENTER Bay,P$Size"
    " | DEPART Line | ADVANCE 8 | LEAVE Bay,P$Size | SAVEVALUE Done+,1 | TERMINATE"
    " | GENERATE 4,,,,1 | SEIZE Desk | ADVANCE 8 | RELEASE Desk | TERMINATE" + TIMER,
    "preemption": "GENERATE 7,3 | SEIZE Lathe | ADVANCE 5,2 | RELEASE Lathe | TERMINATE"
    " | GENERATE 11,5,,,1 | PREEMPT Lathe,PR | ADVANCE 4,2 | RETURN Lathe | TERMINATE"
    " | GENERATE 29,9,,,2 | PREEMPT Lathe,PR,Lost,Rest,RE | ADVANCE 2 | RETURN Lathe"
    " | Lost TERMINATE | GENERATE 90 | FUNAVAIL Lathe | ADVANCE 6 | FAVAIL Lathe | TERMINATE"
    + TIMER,
    "user chains": "GENERATE 4,2 | ASSIGN Job,(1+RN1@9) | LINK Jobs,P$Job,Work | Work SEIZE Mill"
    " | ADVANCE P$Job | RELEASE Mill | UNLINK Jobs,Work,1 | TERMINATE"
    " | GENERATE 100 | UNLINK Jobs,Out,3,BACK | Out TERMINATE" + TIMER,
    "gates and relatives": "GENERATE 5,3 | GATE LS Door | SPLIT 2,Part,Serial | Part ADVANCE 6,4"
    " | GATHER 3 | TRANSFER BOTH,One,Two | One SEIZE 1 | ADVANCE 2 | RELEASE 1 | TRANSFER ,Whole"
    " | Two SEIZE 2 | ADVANCE 3 | RELEASE 2 | Whole ASSEMBLE 3 | TERMINATE"
    " | GENERATE 40 | LOGIC I Door | TERMINATE" + TIMER,
    "a scan": "* dialect: h | GENERATE 4 | QUEUE LINE | TEST L Q(MID),3 | QUEUE MID | DEPART LINE"
    " | SEIZE DESK | DEPART MID | ADVANCE 4,2 | RELEASE DESK | TERMINATE"
    " | GENERATE 20 | PREEMPT DESK | ADVANCE 4 | RETURN DESK | TERMINATE" + TIMER,
}
DESK = "GENERATE 10 | ASSIGN Job,7 | SEIZE Desk | ADVANCE 25 | RELEASE Desk | TERMINATE 1"
SHOWN = """() => {
  const rows = (id, read) => Object.fromEntries([...document.querySelectorAll(`#${id} tr`)].map(read));
  const line = (row) => {
    const head = [...row.querySelectorAll("button")].map((button) => Number(button.value));
    return [Number(row.innerText.match(/(\\d+) in all/)?.[1] ?? head.length), head];
  };
  return {
    clock: Number(document.querySelector("#clock").textContent),
    blocks: rows("state-blocks", (row) => [row.dataset.name, line(row)]),
    chains: rows("state-chains", (row) => [row.cells[0].textContent, line(row)]),
    entities: rows("state-entities", (row) => [row.dataset.name, row.cells[1].textContent]),
    followed: document.querySelector("#followed").textContent,
  };
}"""


def indented(deck):
    labels = ("Bay", "Lost", "Work", "Out", "Part", "One", "Two", "Whole", "*")
    lines = cards(deck).splitlines()
    return "".join(f"{'' if line.startswith(labels) else ' ' * 7}{line}\n" for line in lines)


@pytest.fixture
def replay(browser, tmp_path):  # noqa: F811
    def opened(deck, *options):
        page, events = open_page(browser, tmp_path, indented(deck), *options)
        page.wait_for_selector(".block.playing")
        assert not events
        return page

    return opened


def go(page, step):
    page.evaluate("n => { slider.value = n; slider.dispatchEvent(new Event('input')) }", step)


def text(page, selector):
    return " ".join(page.locator(selector).first.text_content().split())


def cut(transactions):
    return [len(transactions), [xact.number for xact in transactions[:8]]]


def check_against(model, shown):
    engine, rows = engine_of(model), model.results().rows
    live, scheduler = engine.population.all(), engine.scheduler
    assert shown["clock"] == pytest.approx(model.clock)
    blocks = {xact.at for xact in live if xact.at}
    assert shown["blocks"] == {str(at): cut([x for x in live if x.at == at]) for at in blocks}
    chains = {
        f"{name} events": cut([waiter for waiter in line.in_order() if waiter in live])
        for name, line in (("current", scheduler.current), ("future", scheduler.future))
    }
    chains |= {str(chain): cut([*chain]) for chain in engine.entities.chains.all if [*chain]}
    for equipment in (*engine.entities.facilities.all, *engine.entities.storages.all):
        for line in {xact.waits_in for xact in equipment.waiting() if not xact.suspended_by}:
            chains[f"for {line.describe()}"] = cut(line.in_order())
    assert {title: shown["chains"].get(title) for title in chains} == chains
    assert sum(count for count, _ in shown["chains"].values()) == len(live)
    states = {
        "facilities": ("facility", lambda r: f"held by {r['owner']}" if r["owner"] else "free"),
        "storages": ("storage", lambda r: f"{r['content']} of {r['capacity']} in use"),
        "queues": ("queue", lambda r: str(r["content"])),
        "savevalues": ("savevalue", lambda r: str(r["value"])),
        "switches": ("logic switch", lambda r: "set" if r["value"] else "reset"),
    }
    for section, (kind, state) in states.items():
        for row in rows[section]:
            name = f"{kind} {row['name'] or row['number']}"
            assert shown["entities"][name].partition(";")[0] == state(row)


@pytest.mark.parametrize("name", DECKS)
def test_state_is_that_of_a_model_stopped_there(replay, tmp_path, name):
    page = replay(DECKS[name])
    model_type = load(tmp_path / "<b>&.gps")
    last = int(page.get_attribute("#slider", "max"))
    steps, forwards = sorted(random.Random(name).sample(range(1, last), 50)), {}
    for step in steps:
        go(page, step)
        forwards[step] = page.evaluate(SHOWN)
        model = model_type()
        model.step(step)
        check_against(model, forwards[step])
    go(page, last)
    for step in reversed(steps):
        go(page, step)
        assert page.evaluate(SHOWN) == forwards[step]


@pytest.mark.parametrize("name", DECKS)
@pytest.mark.parametrize("start", [0, 333])
def test_recording_changes_no_figure(name, start):
    model_type = model_class(indented(DECKS[name]), "h" if name == "a scan" else "world")
    model, runs = model_type(), Runs()
    runs.record(model, start, 400)
    assert model.run().report() == model_type().run().report()
    assert runs.recorder.recording().steps == 400


@pytest.mark.parametrize("name", DECKS)
def test_later_stretch_shows_the_same(replay, tmp_path, name):
    page = replay(DECKS[name], "--replay-from", "500", "--replay-steps", "30")
    model_type = load(tmp_path / "<b>&.gps")
    traced = model_type()
    traced.trace.start()
    traced.run()
    before = sum(record.clock < 500 for record in traced.trace)
    assert page.get_attribute("#slider", "max") == "30"
    for step in (1, 2, 17, 30):
        go(page, step)
        model = model_type()
        model.step(before + step)
        check_against(model, page.evaluate(SHOWN))


@pytest.mark.parametrize("options", [(), ("--plain",)])
def test_keyboard(replay, options):
    page = replay(f"{DESK} | START 5", *options)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return text(page, "#step"), text(page, "#clock")

    assert press("ArrowRight", "ArrowRight") == ("3", "10")
    assert text(page, "#deck .playing") == "SEIZE Desk"
    assert "desk" in text(page, "#python .playing")
    assert "SEIZE Desk" in text(page, ".block.playing")
    assert text(page, "#state-entities .changed") == "facility DESKheld by 1"
    assert press("Shift+ArrowRight", "Shift+ArrowRight") == ("6", "20")
    assert text(page, "#sentence") == (
        "Transaction 2 enters block 2 (ASSIGN). Then transaction 2 is refused by block 3 (SEIZE)"
        " and waits for facility DESK, held by transaction 1."
    )
    assert press("m")[1] == "35"
    assert text(page, "#followed").endswith("Parameters: JOB = 7")
    assert press("Shift+M", "Shift+ArrowLeft", "ArrowLeft") == ("3", "10")
    page.locator("#deck .line").first.focus()
    assert press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "n", "n")[1] == "60"
    assert press("Shift+N")[1] == "35"
    page.focus("#slider")
    assert press("End")[1] == "135"
    press("Home", "p")
    page.wait_for_function("() => Number(document.querySelector('#step').textContent) >= 3")
    press("p")
    assert text(page, "#play") == "Play"


@pytest.mark.parametrize("width", [1280, 390])
def test_controls_and_marks_are_in_view_together(replay, width):
    page = replay(DECKS["gates and relatives"])
    page.set_viewport_size({"width": width, "height": 800})
    if width < 1000:
        page.evaluate("document.querySelector('#replay').scrollIntoView()")
    for step in range(1, 400, 37):
        go(page, step)
        for part in ("#play", "#sentence", "#deck .playing", "#python .playing", ".block.playing"):
            box = page.locator(part).first.bounding_box()
            assert 0 <= box["y"] <= 800 - box["height"], (step, part)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_tab_reaches_every_control(replay):
    page, stops = replay(f"{DESK} | START 1"), set()
    for _ in range(14):
        page.keyboard.press("Tab")
        stops.add(page.evaluate("document.activeElement.id"))
    assert stops >= {part.get_attribute("id") for part in page.locator("#replay :enabled").all()}


def test_edited_python_is_replayed_with_its_own_block(browser, tmp_path):  # noqa: F811
    deck, python, file = (tmp_path / f"desk.{end}" for end in ("gps", "py", "html"))
    deck.write_text(indented(f"{DESK} | START 2"))
    assert perform(["translate", str(deck), "-o", str(python)]) == 0
    seize = "yield xact.seize("
    python.write_text(python.read_text().replace(seize, f"yield xact.advance(3)\n        {seize}"))
    assert perform(["inspect", str(python), "-o", str(file)]) == 0
    page = browser.new_page()
    page.goto(file.as_uri())
    page.wait_for_selector(".block.playing")
    go(page, 3)
    assert text(page, "#python .playing") == "yield xact.advance(3)"
    assert text(page, "#sentence").endswith("(ADVANCE) and stays until 13.")


def test_several_starts(replay):
    page = replay(f"{DESK} | START 1 | RESET | START 1 | CLEAR | START 1")
    seen = []
    for step in range(1, int(page.get_attribute("#slider", "max")) + 1):
        go(page, step)
        if "has passed" in (sentence := text(page, "#sentence")):
            seen.append((sentence.split()[1], text(page, "#clock"), page.input_value("select")[0]))
            blocks = page.evaluate(SHOWN)["blocks"]
    assert seen == [("RESET", "35", "2"), ("CLEAR", "10", "3")]
    assert blocks == {"1": [1, [1]]}


def test_text_of_the_deck_stays_text(replay):
    page = replay(f'GENERATE 1 | ASSIGN 1,"{MARKUP}" | SAVEVALUE Note,P1 | TERMINATE 1 | START 1')
    go(page, 3)
    page.locator("#state-blocks button").click()
    assert MARKUP in text(page, "#followed")
    assert MARKUP in text(page, "#state-entities")
    assert page.evaluate("window.ran") is None
    assert not page.locator("img").count()


def test_run_that_stops_is_replayed_up_to_its_error(browser, tmp_path):  # noqa: F811
    deck, file = tmp_path / "a.gps", tmp_path / "a.html"
    deck.write_text(
        indented("GENERATE 5 | SEIZE 1 | ADVANCE 2 | RELEASE 2 | TERMINATE 1 | START 1")
    )
    assert perform(["inspect", str(deck), "-o", str(file)]) == 1
    page = browser.new_page()
    page.goto(file.as_uri())
    page.wait_for_selector(".block.playing")
    go(page, 99)
    assert (text(page, "#clock"), text(page, "#deck .playing")) == ("7", "RELEASE 2")


def test_page_of_a_large_deck_with_long_lines_is_small(replay, tmp_path):
    station = "QUEUE {0} | SEIZE {0} | DEPART {0} | ADVANCE 9,8 | RELEASE {0} | ASSIGN {0},AC1"
    stations = " | ".join(station.format(number) for number in range(1, 34))
    deck = f"GENERATE 0.1,0.1 | {stations} | TERMINATE 1" + " | START 20" * 6
    page = replay(deck, "--replay-from", "300")
    assert page.get_attribute("#slider", "max") == "5000"
    assert max(count for count, _ in page.evaluate(SHOWN)["chains"].values()) > 2000
    assert (tmp_path / "page.html").stat().st_size < 3_000_000


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--replay-from=-1", "no clock time"),
        ("--replay-from=nan", "no clock time"),
        ("--replay-steps=1.5", "not a whole number"),
        ("--replay-steps=100001", "at most 100000"),
    ],
)
def test_bad_option_is_refused(capsys, option, message):
    with pytest.raises(SystemExit):
        perform(["inspect", "a.gps", option])
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(("option", "notes"), [("--replay-from=999", 1), ("--replay-steps=0", 0)])
def test_nothing_to_replay(browser, tmp_path, option, notes):  # noqa: F811
    page, events = open_page(browser, tmp_path, indented(f"{DESK} | START 1"), option)
    assert not events
    assert (page.locator("#replay").count(), page.locator("#no-replay").count()) == (0, notes)
