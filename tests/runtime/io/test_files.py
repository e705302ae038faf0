"""INCLUDE, data streams, and the limits on what a deck can reach."""

import os
from pathlib import Path

import pytest

from gpss2simpy import load
from gpss2simpy.options import MAX_BYTES, MAX_LINES
from support import cards, mistakes, stop


def stream_deck(name, blocks):
    return cards(f'GENERATE 1 | OPEN ("{name}") | {blocks} | TERMINATE 1 | START 1')


@pytest.fixture
def outside(tmp_path_factory):
    secret = tmp_path_factory.mktemp("outside") / "secret.txt"
    secret.write_text("INITIAL X1,42\n")
    return secret


def test_read_write_and_seek(cli):
    Path("DATA.TXT").write_bytes("первая строка\r\n7 minutes\r\nthird\r\n".encode("cp1251"))
    blocks = (
        'SEEK 2 | READ 1 | ADVANCE P1 | WRITE "new" | WRITE AC1,,,OFF | READ 1,,Done | TERMINATE'
        " | Done CLOSE Code | SAVEVALUE 1,P$Code"
    )
    assert cli("run", "deck.gps", deck=stream_deck("data.txt", blocks)).status == 0
    assert Path("DATA.TXT").read_bytes() == "первая строка\r\n7 minutes\r\nnew\r\n8\r\n".encode(
        "cp1251"
    )


def test_files_are_beside_the_deck(cli):
    Path("models").mkdir()
    Path("models/part.txt").write_text('WRITE "x"\nCLOSE\n')
    Path("models/m.gps").write_text(stream_deck("out.txt", 'INCLUDE "Part.txt"'))
    load("models/m.gps")().run()
    assert Path("models/out.txt").read_text() == "x\n"


def test_failed_run_leaves_the_file_whole(cli):
    Path("data.txt").write_text("precious\n")
    deck = stream_deck("data.txt", 'WRITE "x",,,OFF | RELEASE 1 | CLOSE')
    assert cli("run", "deck.gps", deck=deck).status == 1
    assert Path("data.txt").read_text() == "precious\n"


@pytest.mark.parametrize("way", ["absolute", "relative", "link"])
def test_other_folders_need_allow(cli, outside, way):
    if way == "link":
        if os.name != "posix":
            pytest.skip("symbolic links need a privilege on Windows")
        Path("link.txt").symlink_to(outside)
    name = {
        "absolute": outside,
        "relative": f"..\\{outside.parent.name}\\secret.txt",
        "link": "link.txt",
    }[way]
    for deck in (
        stream_deck(name, "READ 1 | SAVEVALUE 1,P1"),
        stream_deck("", f'INCLUDE "{name}"'),
    ):
        refused = cli("run", "deck.gps", deck=deck)
        assert (refused.status, "--allow" in refused.err, "42" in refused.out) == (1, True, False)
        assert "42" in cli("run", "deck.gps", "--allow", outside.parent).out


@pytest.mark.parametrize(
    "name", ["simpy.py", "simpy.py.", "simpy.py::$DATA", "site.PTH", ".profile", "deck.gps"]
)
def test_deck_cannot_plant_code_or_destroy_a_deck(cli, name):
    deck = stream_deck(name, 'WRITE "x" | CLOSE')
    assert cli("run", "deck.gps", deck=deck).status == 1
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"deck.gps": deck}


def test_mistake_in_an_included_file_is_located_there(cli):
    Path("part.txt").write_text("MARK\nRELEASE 1\n")
    assert "part.txt:2: " in cli("run", "deck.gps", deck=stream_deck("", 'INCLUDE "part.txt"')).err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('INCLUDE "0.txt"', "includes itself"),
        ('INCLUDE "{next}.txt"', "limit of 5 files"),
        ('INCLUDE "{next}.txt"\n' * 50, "limit"),
    ],
)
def test_include_limits(cli, text, cause):
    for depth in range(8):
        Path(f"{depth}.txt").write_text(text.format(next=depth + 1))
    assert cause in cli("translate", "deck.gps", deck='INCLUDE "0.txt"').err


@pytest.mark.parametrize(
    "deck",
    [
        "*" * (MAX_BYTES + 1),
        "MARK\n" * (MAX_LINES + 1),
        "ADVANCE " + "1" * 20_000,
        "ADVANCE " + "(" * 2000 + "1" + ")" * 2000,
        "Sum VARIABLE 1" + "+1" * 2000,
        "Sum VARIABLE " + "-" * 5000 + "Q1",
        "PROCEDURE Deep() " + "BEGIN\n" * 5000,
        "PROCEDURE Deep() " + "WHILE (1) DO\n" * 30 + "Sum=1;",
        "Big MATRIX ,100000,100000",
        "Big TABLE M1,0,1,1e12",
    ],
    ids=lambda deck: deck[:24],
)
def test_past_a_limit(deck):
    assert "limit" in mistakes(deck)[0].message


def test_deepest_allowed_expression_works():
    chain = "Sum VARIABLE 7" + "\\Q1" * 140
    assert "division by zero" in str(
        stop(f"{chain} | GENERATE V$Sum | TERMINATE 1 | START 1", "classic")
    )


def test_computed_size_is_limited_too():
    assert "too many cells" in str(stop("Side EQU 2^20 | Big MATRIX ,Side,Side"))


def test_run_that_fails_after_close_keeps_the_old_file_and_writes_a_new_one(cli):
    Path("old.txt").write_text("precious\n")
    blocks = 'WRITE "x",,,OFF | CLOSE | OPEN ("new.txt") | WRITE "y" | CLOSE | RELEASE 1'
    assert cli("run", "deck.gps", deck=stream_deck("old.txt", blocks)).status == 1
    assert (Path("old.txt").read_text(), Path("new.txt").read_text()) == ("precious\n", "y\n")


@pytest.mark.parametrize(
    "blocks",
    [
        'WRITE "a" | WRITE "b"',
        'OPEN ("out.txt"),2 | WRITE "b" | CLOSE | WRITE "a",2 | CLOSE ,2',
        'WRITE "a" | CLOSE | OPEN ("out.txt") | SEEK 2 | WRITE "b" | CLOSE',
    ],
)
def test_no_written_line_is_lost(cli, blocks):
    assert cli("run", "deck.gps", deck=stream_deck("out.txt", blocks)).status == 0
    assert Path("out.txt").read_text() == "a\nb\n"


@pytest.mark.parametrize("name", ["model.txt", "part.txt"])
def test_deck_cannot_overwrite_its_own_text(cli, name):
    Path("part.txt").write_text("INITIAL X1,1\n")
    Path("model.txt").write_text(stream_deck(name, 'WRITE "x" | CLOSE | INCLUDE "part.txt"'))
    assert "cannot overwrite the deck" in cli("run", "model.txt").err


def test_too_many_included_lines_are_refused_before_any_is_read(cli):
    Path("part.txt").write_text("no statement\n" * 1000)
    refusal = cli("run", "deck.gps", deck='INCLUDE "part.txt"\n' * 201).err
    assert "INCLUDE is past the limit" in refusal
    assert "no GPSS verb" not in refusal


@pytest.mark.parametrize("last", ["Big MATRIX ,100000,100000", f"ADVANCE {'(' * 60}1{')' * 60}"])
def test_limit_in_a_long_deck_is_refused_before_the_rest_is_read(last):
    (problem,) = mistakes("no statement\n" * 20_000 + last)
    assert (problem.line.number, "the limit of" in problem.message) == (20_001, True)
