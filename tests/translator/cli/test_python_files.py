"""Every tool takes the model's Python file."""

import ast
import re
import sys
from pathlib import Path

import pytest

import gpss2simpy
from gpss2simpy.models.mistakes import CHANGING, ENDING, WAITING
from gpss2simpy.models.source import python_name
from simpy_gpss import ParameterError, Transaction
from support import ROOT, SAMPLES, cards

DECK = cards(
    "GENERATE 5 | QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 3 | RELEASE Desk | TERMINATE 2"
)
ADVANCE = "yield xact.advance(3, at=5)"
NEXT = "\n        "


@pytest.fixture(autouse=True)
def shop(cli, monkeypatch):
    """deck.gps, its report old.txt after five customers, and shop.py."""
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("old.txt").write_text(cli("run", "deck.gps", "--start", 10, deck=DECK).out)
    cli("translate", "deck.gps", "-o", "shop.py")


def edit(old, new):
    """Returns the number of the line on which the new text ends."""
    before, found, after = Path("shop.py").read_text().partition(old)
    assert found
    Path("shop.py").write_text(before + new + after)
    return (before + new).count("\n") + 1


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (r"C:\models\shop.py", (Path(r"C:\models\shop.py"), "")),
        (r"C:\models\shop.PY:Shop", (Path(r"C:\models\shop.PY"), "Shop")),
        ("C:shop.py:Shop", (Path("C:shop.py"), "Shop")),
        (r"C:\old.py\shop.gps", None),
    ],
)
def test_names(given, expected):
    assert python_name(given) == expected


@pytest.mark.parametrize("name", ["shop.py", "shop.py:Deck"])
def test_run_prints_the_decks_report(cli, name):
    assert cli("run", name, "--start", 10)[:2] == (0, Path("old.txt").read_text())


def test_run_needs_a_count(cli):
    status, _, err = cli("run", "shop.py")
    assert status == 1
    assert "--start N" in err


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("x = 1", "m.py", "m.py: this file defines no model class"),
        ("x = 1\ndef f(:", "m.py", "m.py:2: SyntaxError"),
        ("x = 1\nimport not_there", "m.py", "m.py:2: ModuleNotFoundError"),
        ("raise SystemExit", "m.py", "m.py:1: the file exits"),
        ("", "gone.py", "gone.py: No such file"),
        ("", "shop.py:Dek", "did you mean Deck?"),
        (
            "from simpy_gpss import Model\nclass A(Model): ...\nclass B(Model): ...",
            "m.py",
            "several model classes: A, B; name one, as in m.py:B",
        ),
    ],
)
def test_a_file_without_one_model(cli, text, name, message):
    Path("m.py").write_text(text)
    status, _, err = cli("run", name, "--start", 1)
    assert status == 1
    assert message in err


@pytest.mark.parametrize("command", ["run", "check", "inspect", "replicate"])
def test_deck_options_are_refused(cli, command):
    status, _, err = cli(command, "shop.py", "--command", "START 1")
    assert status == 2
    assert "--command is for reading a deck" in err


def test_workers_import_siblings_and_the_file_may_have_a_librarys_name(cli):
    edit(ADVANCE, f"import desk_times{NEXT}yield xact.advance(desk_times.service(), at=5)")
    Path("in").mkdir()
    Path("shop.py").rename("in/queue.py")
    Path("in/desk_times.py").write_text("def service():\n    return 4\n")
    status, out, _ = cli("replicate", "in/queue.py", "-n", 2, "--jobs", 1, "--start", 10)
    assert status == 0
    assert re.search(r"DESK +mean_time +2 +4\.000", out)


@pytest.mark.parametrize(
    "command", [("run",), ("inspect",), ("compare", "old.txt"), ("replicate", "-n", 1)]
)
def test_an_error_names_the_python_line(cli, command):
    line = edit(ADVANCE, f"{ADVANCE}{NEXT}[][1]")
    status, _, err = cli(command[0], "shop.py", *command[1:], "--start", 10)
    assert status == 1
    assert re.search(rf"shop\.py:{line}: |line {line} of .*shop\.py", err)


def test_a_broken_rule_names_the_python_line(cli):
    line = edit("release(self.desk", "release(self.facility('OTHER')")
    assert f"shop.py:{line}: " in cli("run", "shop.py", "--start", 1).err


def test_python_is_not_run_unless_named(cli):
    Path("marker.py").write_text("open('ran', 'w').close()")
    assert cli("run", "mark*").status == 2
    assert "1 of 1 decks convert" in cli("check", ".", "--command", "START 2").out
    assert cli("check", "marker.py").status == 1
    assert cli("translate", "marker.py").status == 2
    assert not Path("ran").exists()


def test_compare_takes_the_count_from_the_report(cli):
    status, out, err = cli("compare", "shop.py", "old.txt", "--encoding", "utf-8")
    assert status == 0
    assert "identical in all" in out
    assert "a count of 10" in err


def test_compare_from_python():
    for model in ("deck.gps", Path("shop.py"), gpss2simpy.load("deck.gps")):
        verdict = gpss2simpy.compare(model, "old.txt")
        assert (verdict.identical, verdict.start) == (True, 10)
    edit(ADVANCE, "yield xact.advance(4, at=5)")
    verdict = gpss2simpy.compare("shop.py", "old.txt")
    assert not verdict.identical
    assert "facilities DESK" in str(verdict)
    foreign = gpss2simpy.compare(SAMPLES / "workshop.py", "old.txt")
    assert not foreign.identical
    assert "7 blocks" in foreign.foreign
    with pytest.raises(ParameterError):
        gpss2simpy.compare("shop.py", "old.txt", "world")


def test_added_blocks_are_drawn_and_not_compared(cli):
    edit(ADVANCE, f"{ADVANCE}{NEXT}yield xact.advance(0)")
    assert gpss2simpy.compare("shop.py", "old.txt").identical
    assert cli("inspect", "shop.py", "--start", 10).status == 0
    page = Path("shop.html").read_text("utf-8")
    assert ">ADVANCE 0<" in page
    assert page.count('data-links="b8"') == 2  # its line and its box
    assert page.count('class="way jump"') == 2  # there and back


@pytest.mark.parametrize(("deck", "shown"), [(DECK, True), (f"\n{DECK}", False), ("?", False)])
def test_inspect_shows_a_deck_that_still_fits(cli, deck, shown):
    assert cli("inspect", "shop.py", "--start", 10, deck=deck).status == 0
    page = Path("shop.html").read_text("utf-8")
    assert ('id="deck"' in page) == shown
    assert page.count('data-links="b5"') == 2 + shown


def test_inspect_keeps_the_model(cli):
    assert cli("inspect", "shop.py:Deck", "-o", "shop.py", "--force").status == 1
    assert "class Deck" in Path("shop.py").read_text()


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ("yield xact.seize", "xact.seize", "yield"),
        ("yield xact.seize", "got = xact.seize", "yield"),
        ("yield xact.queue", "xact.queue", "yield"),
        ("return xact.terminate", "xact.terminate", "return"),
        (ADVANCE, "self.env.timeout(3)", "yield"),
    ],
)
def test_check_finds_a_lost_word(cli, old, new, word):
    line = edit(old, new)
    status, out, _ = cli("check", "shop.py")
    assert status == 1
    assert f"shop.py:{line}:9: `{word}` is missing" in out


def test_check_names_both_lines_of_a_repeat(cli):
    line = edit(ADVANCE, ADVANCE + NEXT + ADVANCE)
    status, out, _ = cli("check", "shop.py")
    assert status == 1
    assert f"line {line - 1} and line {line} both have at=5" in out


@pytest.mark.parametrize("command", [("run",), ("replicate", "-n", 1)])
def test_a_repeat_is_refused_on_loading(cli, command):
    edit(ADVANCE, ADVANCE + NEXT + ADVANCE)
    status, _, err = cli(command[0], "shop.py", *command[1:], "--start", 10)
    assert status == 1
    assert "both have at=5" in err


def test_check_passes_untouched_files(cli):
    more = "GENERATE 5 | ASSIGN 1,1 | ASSIGN 1+,1 | ASSIGN P1-,1 | SAVEVALUE P1+,1 | JOIN 1 | "
    more += "ALTER 1,ALL,1,2 | REMOVE 1 | REMOVE 1,ALL | TERMINATE 1"
    assert cli("translate", "deck.gps", "-o", "shop.py", deck=cards(more)).status == 0
    released = ROOT.glob("tests/released/format_1/*.py")
    status, out, _ = cli("check", "shop.py", SAMPLES / "workshop.py", *released)
    assert status == 0, out


def test_check_knows_the_blocks():
    assert all(hasattr(Transaction, name) for name in WAITING | CHANGING | ENDING)
    tree = ast.parse((ROOT / "runtime/simpy_gpss/kernel/transaction.py").read_text("utf-8"))
    methods = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    returned = {m.name for m in methods if m.returns and ast.unparse(m.returns) == "Next"}
    assert returned - {"transfer"} == ENDING  # the jump of a TRANSFER may be Python's
