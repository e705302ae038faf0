"""The commands with `--plain`, and with the file that it writes."""

from pathlib import Path

import pytest

import gpss2simpy
from gpss2simpy.cli import perform
from gpss2simpy.models.loading import execute_plain
from support import SAMPLES, cards

SHOP = (
    "GENERATE 12,4 | QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 11,3 | RELEASE Desk"
    " | TERMINATE 1"
)


@pytest.fixture(autouse=True)
def workshop(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("workshop.gps").write_text((SAMPLES / "workshop.gps").read_text())
    assert perform(["translate", "workshop.gps", "--plain", "-o", "plain.py"]) == 0
    assert "workshop.gps: identical to the exact model" in capsys.readouterr().err


def edit(old, new):
    text = Path("plain.py").read_text()
    assert old in text
    Path("plain.py").write_text(text.replace(old, new, 1))


def test_nothing_is_written_that_fails_its_check(capsys):
    Path("bad.gps").write_text(cards("GENERATE 1 | ADVANCE (1/X$A) | TERMINATE 1 | START 1"))
    before = Path("plain.py").read_text()
    assert perform(["translate", "bad.gps", "--plain", "-o", "plain.py"]) == 1
    assert Path("plain.py").read_text() == before
    assert "without --plain" in capsys.readouterr().err


@pytest.mark.parametrize(
    "call",
    [
        "translate workshop.gps --plain --entry AGAIN",
        "inspect plain.py --plain",
    ],
)
def test_options_that_do_not_go_together(call):
    with pytest.raises(SystemExit, match="2"):
        perform(call.split())


def test_run_and_replicate_take_the_file(capsys):
    assert perform(["run", "plain.py", "--start", "20"]) == 0
    assert "LATHE" in capsys.readouterr().out
    assert perform(["replicate", "plain.py", "-n", "3", "--start", "20", "--jobs", "1"]) == 0
    assert "LATHE" in capsys.readouterr().out


def test_an_error_in_the_file_names_its_line(capsys):
    edit("self.terminate()", "self.terminate(1 // 0)")
    assert perform(["run", "plain.py"]) == 1
    assert "self.terminate(1 // 0)" in capsys.readouterr().err


def test_compare_leaves_out_what_a_plain_model_cannot_have(capsys):
    Path("old.txt").write_text(gpss2simpy.load("workshop.gps")().run().report())
    assert perform(["compare", "plain.py", "old.txt"]) == 0
    verdict = capsys.readouterr().out.splitlines()[-1]
    assert verdict.startswith("identical")
    assert "not compared: blocks" in verdict
    model = execute_plain(Path("plain.py").read_text())
    assert gpss2simpy.compare(model, "old.txt").identical
    assert not gpss2simpy.compare(model, "old.txt", parameters={"fitters": 1}).identical


def test_compare_takes_the_count_from_the_report_only_where_one_terminate_settles_it():
    def compared(deck):
        Path("shop.gps").write_text(cards(deck))
        Path("old.txt").write_text(gpss2simpy.load("shop.gps", "world")().run(30).report())
        source = gpss2simpy.translate(cards(deck), "world", plain=True)
        return gpss2simpy.compare(execute_plain(source), "old.txt")

    verdict = compared(SHOP)
    assert (verdict.start, verdict.identical) == (30, True)
    with pytest.raises(gpss2simpy.DeckError, match="--start"):
        compared(f"{SHOP} | GENERATE 20,5 | TERMINATE")


@pytest.mark.parametrize(
    ("old", "new"),
    [("yield self.env.timeout", "self.env.timeout"), ("yield request", "pass")],
)
def test_check_finds_a_lost_yield(old, new, capsys):
    assert perform(["check", "plain.py"]) == 0
    edit(old, new)
    assert perform(["check", "plain.py"]) == 1
    assert "would not wait" in capsys.readouterr().out


def test_inspect_shows_the_plain_python_beside_the_deck():
    assert perform(["inspect", "workshop.gps", "--plain"]) == 0
    page = Path("workshop.html").read_text()
    deck, _, python = page.partition('id="python"')
    turning = next(line for line in deck.splitlines() if "; turning" in line)
    link = turning.partition('data-links="')[2].partition('"')[0]
    assert any(f'"{link}"' in line and "timeout" in line for line in python.splitlines())
    assert 'id="blocks"' in page


def test_inspect_takes_the_file():
    assert perform(["inspect", "plain.py"]) == 0
    assert "LATHE" in Path("plain.html").read_text().partition('id="report"')[2]
