import pytest

from support import cards

DECK = cards("GENERATE 5 | SEIZE Desk | ADVANCE 3 | RELEASE Desk | TERMINATE 1")


def test_report_has_worlds_layout(cli):
    status, out, _ = cli("run", "deck.gps", "--start", 2, deck=DECK)
    lines = out.splitlines()
    assert status == 0
    assert "                0.000             13.000     5        1          0" in lines
    assert "                    3    ADVANCE              2             0       0" in lines
    assert (
        " DESK                 2    0.462       3.000  1        0    0    0     0      0" in lines
    )
    assert "     3    0          15.000      3      0      1" in lines


def test_missing_start_names_the_option(cli):
    status, out, err = cli("run", "deck.gps", deck=DECK)
    assert (status, out) == (1, "")
    assert "deck.gps:5: the deck has no START; give the count with --start N" in err


def test_start_replaces_only_the_last_count(cli):
    out = cli("run", "deck.gps", "--start", 3, deck=f"{DECK}\nSTART 1\nSTART 99").out
    clocks = [
        line.split()[1] for line in out.splitlines() if line.startswith("                0.000")
    ]
    assert clocks == ["8.000", "23.000"]


def test_until_stands_in_for_start(cli):
    assert "0.000             11.000" in cli("run", "deck.gps", "--until", 11, deck=DECK).out


def test_mistake_shows_file_line_and_the_line_itself(cli):
    status, _, err = cli("run", "deck.gps", deck=DECK.replace("SEIZE", "SIEZE"))
    assert status == 1
    assert "deck.gps:2: SIEZE is no GPSS verb; did you mean SEIZE?\n    SIEZE Desk" in err


def test_run_time_stop_shows_the_line_too(cli):
    status, _, err = cli("run", "deck.gps", "--start", 1, deck=DECK.replace("SEIZE", "QUEUE"))
    assert status == 1
    assert "deck.gps:4: " in err
    assert "\n    RELEASE Desk" in err


def test_native_world_file(cli):
    rtf = r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Courier;}}\f0 " + DECK.replace("\n", "\\par\n")
    native = (
        b"\xd3\x07\0\0" + bytes(500) + (rtf + r" ;\'ea\'ee\'ed\'e5\'f6\par}").encode() + b"\0\x01"
    )
    out = cli("translate", "deck.gps", deck=native).out
    assert "dialects.WORLD" in out
    assert "# конец" in out


@pytest.mark.parametrize(
    "arguments",
    [(), ("run",), ("run", "deck.gps", "--start", "0"), ("run", "deck.gps", "--dialect", "x")],
)
def test_wrong_call(cli, arguments):
    assert cli(*arguments, deck=DECK).status == 2


def test_missing_file(cli):
    assert cli("run", "none.gps") == (
        1,
        "",
        "none.gps: cannot be read: No such file or directory\n",
    )
