"""The names that plain output gives to what a deck only numbers."""

from runpy import run_path

import pytest

from gpss2simpy.emission.plain.value_names import phrase
from support import model_class

END = "TERMINATE 1\nSTART 3\n"


@pytest.fixture
def plain(cli, tmp_path):
    def translate(deck):
        path = tmp_path / "deck.gps"
        path.write_text(deck, "utf-8")
        return cli("translate", "--plain", "--dialect", "world", path).out

    return translate


@pytest.mark.parametrize(
    ("comment", "name"),
    [
        ("Set P1 = service time", "service_time"),
        ("Parameter 1(P1)=daily demand", "daily_demand"),
        ("The due date.", "due_date"),
        ("Save the time", ""),
        ("Time that the crane does not need", ""),
        ("время выборки", ""),
    ],
)
def test_only_a_short_description_is_a_name(comment, name):
    assert phrase(comment) == name


@pytest.mark.parametrize(
    ("blocks", "name"),
    [
        ("ASSIGN 1,(RN1/100) ;P1 = repair time\nADVANCE P1", "repair_time"),
        ("ASSIGN 1,(RN1/100)\nADVANCE P1", "delay"),
        ("ASSIGN 1,(RN1@2+1)\nSEIZE P1\nADVANCE 2\nRELEASE P1", "facility_number"),
        ("ASSIGN 2,3\nAgain ADVANCE P2\nLOOP 2,Again", "rounds_left"),
        ("MARK 1\nADVANCE 2\nSAVEVALUE Took,MP1", "marked_at"),
        ("ASSIGN 1,RN1\nADVANCE P1\nASSIGN 1,RN2\nSAVEVALUE Weight,P1", "p1"),
    ],
)
def test_parameter_is_named_where_its_uses_agree(plain, blocks, name):
    assert name in plain(f"GENERATE 10\nQUEUE Line\n{blocks}\nDEPART Line\n{END}").split()


def test_numbered_variables_are_named_from_their_comment_or_written_out(plain):
    text = plain(
        "Dock STORAGE 3\nVar1 VARIABLE RN1@5 ;Unloading time\nVar2 BVARIABLE (R$Dock'GE'2)\n"
        f"GENERATE 10\nTEST E BV$Var2,1\nENTER Dock\nADVANCE V$Var1\nLEAVE Dock\n{END}"
    )
    assert "def unloading_time(" in text
    assert "self.until(lambda: self.dock.remaining >= 2)" in text


@pytest.mark.parametrize(
    ("limit", "count", "name"), [("", 1, "at_the_end"), ("", 5, "each_period"), (1, 5, "once")]
)
def test_timer_is_named_for_when_it_runs(plain, limit, count, name):
    timer = f"GENERATE 10,,,{limit}".rstrip(",")
    others = "GENERATE 7,2\nADVANCE 1\nTERMINATE 1\n" * bool(limit)
    deck = f"{others}{timer}\nSAVEVALUE Ticks+,1\nTERMINATE 1\nSTART {count}\n"
    assert f"def {name}(" in plain(deck)


def test_arrivals_are_named_for_what_arrives_and_not_how_often(plain):
    deck = f"GENERATE 26,3 ;A ship every 26 hrs.\nADVANCE 4\n{END}"
    assert "def ship_arrivals(" in plain(deck)
    assert hasattr(model_class(deck), "ship")


def test_visits_find_a_renamed_parameter_by_its_number(plain, tmp_path):
    text = plain(
        "GENERATE 10\nASSIGN Old_P2,(AC1+1)\nASSIGN 2,(AC1/10)\nSEIZE Desk\nADVANCE P2\n"
        f"RELEASE Desk\nSAVEVALUE Last,P$Old_P2\n{END}"
    )
    assert "timeout(delay)" in text
    (tmp_path / "deck.py").write_text(text, "utf-8")
    model = run_path(str(tmp_path / "deck.py"))["Deck"]()
    model.visits.start(parameters=[2, "old_p2"])
    visits = model.run().visits
    assert list(visits.p2) == [1, 2, 3]
    assert list(visits.old_p2) == [11, 21, 31]
