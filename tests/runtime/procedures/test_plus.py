"""PLUS procedures, strings and experiments."""

import numpy as np
import pytest
from scipy import stats

from shared_decks import EXPERIMENT, PROCEDURES
from simpy_gpss import Limits
from support import mistakes, model_class, once, run, stop, value


@pytest.mark.parametrize("name", PROCEDURES)
def test_procedure(name):
    source, expected = PROCEDURES[name]
    assert value("Fun(5)", before=source) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('Align("ab","12345",4)', "12ab5"),
        ('Place("ab","1",4)', "1  ab"),
        ('PolyCatenate("a",1,2.5,"""")', 'a12.5000000"'),
        ('Copies("ab",2)', "abab"),
        ('Datatype("")', "STRING"),
        ('Find("c","abc")+Length("four")', 7),
        ('Catenate(Left("abc",2),Right("abc",1))', "abc"),
        ('Substring("abcdef",2,3)', "bcd"),
        ('Uppercase(Trim(" a b "))', "A B"),
        ('Word("one  two",2)', "two"),
        ('StringCompare("a","b")', -1),
        ('"12 apples"+Value("0.5")+"none"', 12.5),
    ],
)
def test_strings(expression, expected):
    assert value(expression) == expected


def test_stored_string_is_a_number_where_one_is_needed():
    blocks = 'ASSIGN 1,"4 min" | SAVEVALUE 1,P1 | ADVANCE X1 | SAVEVALUE 2,(Twice(X1)+M1)'
    assert once(blocks, before="PROCEDURE Twice(N_) RETURN N_#2;") == {1: "4 min", 2: 12}


def test_experiment_and_one_way_anova(capsys):
    model = model_class(EXPERIMENT)()
    results = model.run()
    groups = results.cells("Got").value.to_numpy().reshape(3, 4)
    printed = capsys.readouterr().out.splitlines()
    assert printed[:3] == [f"level {n} done" for n in (1, 2, 3)]
    assert (results.storages.capacity["POOL"], results.blocks.entries[5], model.reports) == (
        3,
        40,
        [],
    )
    (row,) = (line.split() for line in printed if line.startswith("A "))
    assert float(row[4]) == pytest.approx(stats.f_oneway(*groups).statistic, abs=0.001)
    assert model.error == pytest.approx(np.sqrt(groups.var(axis=1, ddof=1).mean()))
    assert model.tables["GOT_RESIDUALS"].count == 12


def test_anova_with_an_interaction(capsys):
    model = model_class("Got MATRIX ,2,2,2")()
    for a, b, r in np.ndindex(2, 2, 2):
        model.matrices["GOT"][a + 1, b + 1, r + 1] = 4 * a + 2 * (a == b) + r
    assert model.anova(model.matrices["GOT"], 3, 2) == pytest.approx(0.5**0.5)
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:6]]
    assert {row[0]: float(row[1]) for row in rows} == {"A": 32, "B": 0, "AB": 8, "Error": 2}


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("PROCEDURE Fun() BEGIN | RETURN 1;", 1, "END; is missing"),
        ("PROCEDURE Fun() BEGIN | Sum = 1 +; | END;", 2, "; is not expected"),
        ("PROCEDURE Fun() BEGIN | GOTO Nowhere; | END;", 2, "no label NOWHERE"),
        ("PROCEDURE Fun() BEGIN | Q1 = 2; | END;", 2, "only read"),
        ("PROCEDURE Fun() BEGIN | RETURN Fun(1); | END;", 2, "takes 0 arguments"),
        ("EXPERIMENT Fun(Text) BEGIN | DoCommand(Text); | END;", 2, "string constants"),
        ('EXPERIMENT Fun() BEGIN | DoCommand("STRAT 1"); | END;', 2, "did you mean START"),
    ],
)
def test_mistakes(source, line, cause):
    (problem,) = mistakes(source)
    assert (problem.line.number, cause in problem.message) == (line, True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("WHILE (1) DO Sum=1;", "clock never moves"),
        ("Top: GOTO Top;", "clock never moves"),
        ("Sum=3; WHILE (1) DO Sum=Sum#Sum;", "overflow"),
        ('Sum="a"; WHILE (1) DO Sum=Catenate(Sum,Sum);', "longer than the limit"),
        ("RETURN Fun();", "circular"),
        ("TEMPORARY Sum; RETURN Sum+1;", "UNSPECIFIED"),
        ("IF (0) THEN Sum=1; RETURN Sum;", "SUM is used before it is defined"),
    ],
)
def test_runaway_procedure_stops(body, cause):
    deck = f"PROCEDURE Fun() BEGIN {body} END; | GENERATE 1 | PLUS (Fun()) | TERMINATE 1 | START 1"
    error = stop(deck, limits=Limits(steps=1000))
    assert (error.block, cause in str(error)) == (2, True)


def test_procedures_are_numbered_before_other_names():
    deck = "Pool STORAGE 1 | GENERATE 1 | TERMINATE 1 | PROCEDURE One() RETURN 1; | START 1"
    assert run(deck).names.value.to_dict() == {"ONE": 10000, "POOL": 10001}
