import pytest

from gpss2simpy.dialect_choice import choose
from gpss2simpy.problems import Problems
from gpss2simpy.reading.decoding import split_lines
from gpss2simpy.reading.reader import Reader
from support import cards

PLAIN = "GENERATE 5 | TERMINATE 1 | START 1"
CURVE = "Ramp FUNCTION RN1,C2 | 0,0/1,8"


def chosen(deck, native=False):
    choice = choose(
        Reader(Problems()).read(split_lines(cards(deck), "deck.gps")).statements, native
    )
    return choice.dialect, bool(choice.reason)


@pytest.mark.parametrize(
    ("deck", "dialect", "explained"),
    [
        (f"GENERATE (Exponential(1,0,5)) | {CURVE}", "world", False),
        *(
            (f"{sign} | {CURVE}", "h", False)
            for sign in (
                "ADVANCE &Mean",
                "ADVANCE RVEXPO(1,5)",
                "ADVANCE Q(Line)",
                "PUTPIC",
                "M STARTMACRO",
                "STORAGE S(A),2",
            )
        ),
        ("Both BVARIABLE Q1&Q2 ; remark", "world", True),
        (f"ADOPT 1 | {CURVE}", "world", False),
        (f"PROCEDURE One() RETURN 1; | {CURVE}", "world", False),
        (f"GENERATE 2.5 | {CURVE}", "world", False),
        ("SIMULATE | GENERATE 2.5 | END", "h", False),
        (f"{CURVE} | {PLAIN} ; remark", "classic", True),
        ("GENERATE 5,FN$Ramp ; remark", "classic", True),
        ("Half FUNCTION RN1,D1 | 1,.5 ; remark", "classic", True),
        ("Half VARIABLE 7/2 ; remark", "classic", True),
        (f"SIMULATE | {CURVE} | END", "ibm", True),
        (f"SIMULATE | {PLAIN} | END", "h", True),
        (f"Gap EQU 0.5 | GENERATE Gap | {CURVE}", "world", False),
        ("SAVEVALUE Cost+,0.75", "world", True),
        (f"; remark | {PLAIN}", "world", True),
        ("10 GENERATE 5 ; remark", "classic", True),
        ("GENERATE (LOG(9))", "classic", True),
        (PLAIN, "classic", True),
    ],
)
def test_rules(deck, dialect, explained):
    assert chosen(deck) == (dialect, explained)


def test_native_file_is_world():
    assert chosen(CURVE, native=True) == ("world", False)


def test_option_overrules_comment_which_overrules_rules(cli):
    deck = cards(f"* dialect: world | {PLAIN}")
    by_comment = cli("translate", "deck.gps", deck=deck)
    assert "dialects.WORLD" in by_comment.out
    assert by_comment.err == ""
    assert "dialects.CLASSIC" in cli("translate", "deck.gps", "--dialect", "classic").out


def test_guess_is_explained_in_one_line(cli):
    (line,) = cli("run", "deck.gps", deck=cards(PLAIN)).err.splitlines()
    assert all(part in line for part in ("classic", "because", "--dialect"))
