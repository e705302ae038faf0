from random import Random

import pytest

from gpss2simpy import DeckError
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_file, check_text
from simpy_gpss import ParameterError
from support import SAMPLES, cards, model_class, saved

END = "TERMINATE 1 | START 100"
PLAIN = f"GENERATE 5 | {END}"
CURVE = "Ramp FUNCTION RN1,C2 | 0,0/1,2"
MEANS = "Mean FUNCTION P1,L3 | 1,70/2,{}/3,90"


def choice(deck):
    return check_text(cards(deck), Options()).choice


def question(deck):
    with pytest.raises(DeckError) as caught:
        choice(deck)
    (problem,) = caught.value.problems
    assert "--dialect" in problem.message
    return problem


@pytest.mark.parametrize(
    ("deck", "dialect"),
    [
        ("GENERATE (Exponential(1,0,5))", "world"),
        ("REAL &Mean | GENERATE &Mean", "h"),
        ("GENERATE RVEXPO(1,5)", "h"),
        ("GENERATE 5 | QUEUE Line | ADVANCE Q(Line)", "h"),
        ("STORAGE S(A),2 | GENERATE 5", "h"),
        ("GENERATE 5 | ADOPT 1", "world"),
        ("PROCEDURE One() RETURN 1; | GENERATE 5", "world"),
        ("GENERATE 2.5", "world"),
        ("Gap EQU 0.5 | GENERATE Gap", "world"),
        ("GENERATE 5 | SAVEVALUE Cost+,0.75", "world"),
        ("GENERATE 5 | ADVANCE (3/4)", "world"),
        ("SIMULATE | GENERATE 2.5", "h"),
    ],
)
def test_deck_shows_its_dialect(deck, dialect):
    found = choice(f"{deck} | {END} | END")
    assert (found.dialect, found.reason) == (dialect, "")


@pytest.mark.parametrize(
    ("deck", "dialect"),
    [
        (PLAIN, "world"),
        (f"GENERATE 2,1 ; remark | {END}", "world"),
        (f"{CURVE} | {PLAIN}", "world"),
        (f"Unused VARIABLE 7/2 | {PLAIN}", "world"),
        (f"Half VARIABLE 8/2 | GENERATE V$Half | {END}", "world"),
        (f"Gap EQU 3 | GENERATE 5 | {END} | Never ADVANCE Gap | TERMINATE", "world"),
        (f"GENERATE 33,2 blanks arrive | {END}", "classic"),
        (f"{CURVE} | GENERATE 50,FN$Ramp | {END}", "classic"),
        (f"{CURVE} | GENERATE 50,FN$Ramp | TERMINATE 1", "classic"),
        (f"{CURVE} | GENERATE 50,FN$Ramp,,1 | TERMINATE 1 | START 1", "classic"),
        (f"{CURVE} | {PLAIN} | Never ADVANCE 80,FN$Ramp | TERMINATE", "classic"),
        (f"{CURVE} | {MEANS.format(50)} | GENERATE 9 | ADVANCE FN$Mean,FN$Ramp | {END}", "classic"),
        (f"{CURVE} | GENERATE 9 | ASSIGN 1,60 | ADVANCE P1,FN$Ramp | {END}", "classic"),
        (f"Gap FVARIABLE -50#LOG(1-RN1/1000) | GENERATE V$Gap | {END}", "classic"),
        (f"Flat FUNCTION RN1,C2 | 0,2.375/1,2.375 | GENERATE 100,FN$Flat | {END}", "classic"),
        (f"Gap VARIABLE 100+RN1/7 | GENERATE V$Gap | {END}", "classic"),
        (f"Share FUNCTION RN1,D2 | .5,.5/1,2.3 | GENERATE 10,FN$Share | {END}", "world"),
        (f"Which VARIABLE RN1/100 | GENERATE 5 | QUEUE V$Which | {END}", "world"),
        (f"Rest VARIABLE RN1@7+RN1\\9+8/2 | GENERATE 5 | SAVEVALUE 1,V$Rest | {END}", "world"),
        (f"Loop VARIABLE V$Loop+1 | GENERATE V$Loop | {END}", "world"),
        (f"SIMULATE | GENERATE 5 | ADVANCE P1/2 | {END} | END", "h"),
        ("10 GENERATE 5 | 20 TERMINATE 1", "pc"),
        ("10 SIMULATE | 20 GENERATE 5 | 30 TERMINATE 1 | 40 START 1 | 50 END", "pc"),
        (f"SIMULATE | {PLAIN} | END", "h"),
        (f"SIMULATE | REALLOCATE COM,9000 | INITIAL X1,.15 | {PLAIN} | END", "h"),
        (f"SIMULATE | {CURVE} | GENERATE 100,FN$Ramp | {END} | END", "ibm"),
        (f"SIMULATE | Half VARIABLE 7/2 | GENERATE V$Half | {END} | END", "h"),
        (f"SIMULATE | {CURVE} | GENERATE 5 | ASSIGN 1,FN$Ramp | {END} | END", "h"),
    ],
)
def test_harmless_guess(deck, dialect):
    found = choice(deck)
    assert found.dialect == dialect
    assert found.reason


@pytest.mark.parametrize(
    ("deck", "line"),
    [
        (f"{CURVE} | GENERATE 5,FN$Ramp | {END}", 3),
        (f"{CURVE} | GENERATE 5,FN$Ramp | TERMINATE 1", 3),
        (f"{CURVE} | GENERATE 100 | ADVANCE FN$Ramp | {END}", 4),
        (f"SIMULATE | {CURVE} | GENERATE 5,FN$Ramp | {END} | END", 4),
        (f"Work FUNCTION RN1,D2 | .5,.4/1,.8 | GENERATE FN$Work | {END}", 3),
        (f"Share VARIABLE 1/3 | GENERATE 5 | SAVEVALUE 1,V$Share | {END}", 1),
        (f"Tax VARIABLE 0.2#100 | GENERATE 5 | SAVEVALUE 1,V$Tax | {END}", 1),
        (f"GENERATE 5 | QUEUE 1 | ADVANCE 7 | DEPART 1 | SAVEVALUE 1,QA1 | {END}", 5),
        # 333 for 333.3 is close, and 3 for 3.3 is not.
        (f"Rest VARIABLE 1000/3-330 | GENERATE V$Rest | {END}", 1),
        (f"Third VARIABLE 1000/3 | GENERATE 5 | TEST E V$Third,333 | {END}", 1),
        # However little is lost, and however late.
        (
            "H VARIABLE 100000/AC1 | GENERATE 1 | SAVEVALUE R,V$H rate | TERMINATE 1 | START 60000",
            1,
        ),
        (f"H VARIABLE 1009/10 | GENERATE 100 | SEIZE A x | ADVANCE V$H | RELEASE A | {END}", 1),
        (
            "H VARIABLE 1001/10 | M MATRIX ,3000,3000 | GENERATE 100 | ADVANCE V$H c | TERMINATE 1"
            + " | START 1" * 30,
            1,
        ),
        (f"{CURVE} | GENERATE 49,FN$Ramp | {END}", 3),
        (f"{CURVE} | GENERATE 99 | ASSIGN 1,500,Ramp | {END}", 4),
        (f"{CURVE} | GENERATE 99 | ADVANCE Q1,FN$Ramp | {END}", 4),
        (f"{CURVE} | INITIAL X1,90 | GENERATE X1,FN$Ramp | SAVEVALUE 1-,1 | {END}", 4),
        (f"{CURVE} | {MEANS.format(20)} | GENERATE 99 | ADVANCE FN$Mean,FN$Ramp | {END}", 6),
        # The factor is truncated before it multiplies, so the mean falls from 100 to 50.
        (f"{CURVE} | Gap VARIABLE 100#FN$Ramp | GENERATE V$Gap | {END}", 3),
        (f"Rare FUNCTION RN1,D3 | .5,1/.5001,1.5/1,2 | GENERATE FN$Rare | {END}", 3),
        (f"Line FUNCTION Q1,C2 | 0,100/3,200 | GENERATE FN$Line | {END}", 3),
        (f"GENERATE 5 | SELECT MIN 1,1,3,,FR | {END}", 2),
        (f"Busy BVARIABLE FR1'G'500 | GENERATE 5 | TEST E BV$Busy,0 | {END}", 1),
        (f"Use TABLE QA1,1,1,5 | GENERATE 5 | TABULATE Use | {END}", 1),
        (f"Gap FVARIABLE -100#LOG(RN1/1000) | GENERATE V$Gap | {END}", 1),  # no mean: RN1 may be 0
        (f"GENERATE 9 | ADVANCE Q1,1 serve | {END}", 2),
        ("Day VARIABLE AC1/3 | GENERATE 10 | SAVEVALUE 1,V$Day | TERMINATE 1 | START 1", 1),
        (f"{CURVE} | INITIAL X1,90 | GENERATE X1,FN$Ramp | {END} | INITIAL X1,2 | START 9", 4),
        ("GENERATE 1 | TERMINATE | GENERATE 9999999 | SAVEVALUE 1,QT1 | TERMINATE 1 | START 1", 4),
        (f"SIMULATE | INITIAL X1,.15 | {PLAIN} | END", 2),
        ("10 GENERATE 9 | 20 TERMINATE 1 | 30 START 9 | 40 GENERATE 50 | 50 TERMINATE 1", 4),
        (f"GENERATE 3,1 parts arrive | {END}", 1),
        (f"INITIAL X1,3 | GENERATE X1,1 parts arrive | {END}", 2),
        ("10 GENERATE 9 | 20 ADVANCE 2,1 | 30 TERMINATE 1", 2),
        ("10 GENERATE 9 | 20 ADVANCE 5 | 30 TERMINATE 1 | START 1 | 20 ADVANCE 8.5", 5),
    ],
)
def test_harmful_guess_is_a_question(deck, line):
    assert question(deck).line.number == line


@pytest.mark.parametrize(
    ("deck", "whole", "real"),
    [
        ("Half VARIABLE 7/2 | GENERATE V$Half", "the value on line 2 is 3,", "it is 3.5;"),
        (f"{CURVE} | GENERATE 5,FN$Ramp", "value averages 4.5,", "it averages 5;"),
        (f"{CURVE} | {MEANS.format(20)} | GENERATE 9 | ADVANCE FN$Mean,FN$Ramp", "19.5,", " 20;"),
        ("Rate VARIABLE 9/AC1 | GENERATE 9 | ADVANCE V$Rate", "7/2 is 3,", "it is 3.5;"),
    ],
)
def test_question_gives_both_readings(deck, whole, real):
    first, second = question(f"{deck} | {END}").message.split("and in GPSS World")
    assert whole in first
    assert real in second


@pytest.mark.parametrize("seed", range(60))
def test_a_deck_that_is_not_asked_gives_one_value_in_both_readings(seed):
    pick = Random(seed).choice

    def formula(depth):
        if not depth:
            return pick(["2", "3", "4", "12", "1.5", "X1", "AC1", "FN$Step"])
        return f"({formula(depth - 1)}{pick('+#/')}{formula(pick([0, depth - 1]))})"

    deck = (
        f"Step FUNCTION AC1,D2 | 1,2/9,{pick([3, 3.5])} | INITIAL X1,6"
        f" | Sum {pick(['', 'F'])}VARIABLE {formula(pick([1, 2]))}"
        " | GENERATE 5 | SAVEVALUE 2,V$Sum | TERMINATE 1 | START 1"
    )
    if saved(deck, "classic") != pytest.approx(saved(deck, "world")):
        assert question(deck).line.number == 4


@pytest.mark.parametrize("name", ["exp_line", "by_function", "by_variable", "classes"])
def test_textbook_models_need_no_option(name):
    deck = (SAMPLES / f"{name}.gps").read_text().replace("* dialect: classic", "")
    assert choice(deck).dialect == "classic"


def test_native_file_is_world(tmp_path):
    lines = f"{CURVE} | GENERATE 5,FN$Ramp | {END}".replace(" | ", "</Line><Line>")
    file = tmp_path / "deck.gpsx"
    file.write_text(f"<ExtendedGpssModel><Line>{lines}</Line></ExtendedGpssModel>")
    assert check_file(file, Options()).choice.dialect == "world"


def test_option_overrules_comment_which_overrules_rules(cli):
    deck = cards(f"* dialect: h | {PLAIN}")
    by_comment = cli("translate", "deck.gps", deck=deck)
    assert "dialects.H" in by_comment.out
    assert by_comment.err == ""
    assert "dialects.CLASSIC" in cli("translate", "deck.gps", "--dialect", "classic").out


def test_guess_is_explained_in_one_line(cli):
    (line,) = cli("run", "deck.gps", deck=cards(PLAIN)).err.splitlines()
    assert all(part in line for part in ("world", "because", "--dialect"))


@pytest.mark.parametrize(
    ("deck", "dialect"),
    [
        ("Work EQU 2 | GENERATE Work", "classic"),
        ("Work EQU 2 | Same EQU Work | GENERATE Same", "classic"),
        ("Work EQU 1+1 | GENERATE Work", "pc"),
        ("Work EQU 2 | Gap VARIABLE 10#Work | GENERATE V$Gap", "classic"),
        ("INITIAL X$Work,2 | GENERATE X$Work", "classic"),
        ("Work STORAGE 2 | GENERATE 1", "world"),
        ("Work EQU 2 | Room STORAGE Work | GENERATE 1", "world"),
        ("INTEGER &Work | LET &Work=2 | GENERATE &Work", "h"),
    ],
)
def test_fraction_that_would_be_dropped_is_refused(deck, dialect):
    model = model_class(f"{deck} | {END}", dialect)
    with pytest.raises(ParameterError, match="work takes a whole number"):
        model(work=2.5)
    assert model(work=3.0).run().clock == model(work=3).run().clock


@pytest.mark.parametrize(
    ("deck", "dialect", "clock"),
    [
        ("Work EQU 2 | Gap FVARIABLE 10#Work | GENERATE V$Gap", "classic", 2500),
        ("Work EQU 2 | GENERATE Work", "world", 250),
        ("INITIAL X$Work,2 | GENERATE X$Work", "world", 250),
        ("REAL &Work | LET &Work=2 | GENERATE &Work", "h", 250),
    ],
)
def test_fraction_that_survives_is_taken(deck, dialect, clock):
    assert model_class(f"{deck} | {END}", dialect)(work=2.5).run().clock == clock


@pytest.mark.parametrize("call", ["run --set work=2.9", "replicate --vary work=2,2.9"])
def test_commands_refuse_a_dropped_fraction(cli, call):
    deck = cards(f"* dialect: classic | Work EQU 2 | GENERATE Work | {END}")
    done = cli(*call.split(), "deck.gps", deck=deck)
    assert (done.status, done.out) == (1, "")
    assert "work takes a whole number" in done.err


@pytest.mark.parametrize("dialect", ["classic", "world", "h"])
@pytest.mark.parametrize("before", ["CLEAR", "INITIAL X$Stock,1 | CLEAR"])
def test_initial_below_a_clear_is_a_parameter(before, dialect):
    deck = f"GENERATE 5 | TERMINATE 1 | {before} | INITIAL X$Stock,7 | START 1"
    assert saved(deck, dialect)["STOCK"] == 7
    assert saved(deck, dialect, stock=9)["STOCK"] == 9


def test_check_finds_studio_files(cli, tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "shop.gpsx").write_text("")
    assert "shop.gpsx" in cli("check", tmp_path / "models").out


def test_fraction_is_refused_also_where_the_deck_has_one(cli):
    deck = "Work EQU 2.5\nGENERATE 10\nADVANCE Work\nTERMINATE 1\nSTART 1"
    status, _, err = cli("run", "deck.gps", "--dialect", "classic", "--set", "work=2.9", deck=deck)
    assert (status, "whole number" in err) == (1, True)
