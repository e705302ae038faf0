"""Functions, variables and truncation."""

from math import inf, nan

import pytest

from simpy_gpss import quotient, remainder, whole
from simpy_gpss.core.arithmetic import ratio, truncated
from support import once, run, stop, value


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("2+3#4", 14),
        ("2*3", 6),
        ("7/2", 3.5),
        ("7\\2", 3),
        ("-7\\2", -3),
        ("2#5@3", 1),
        ("7@4+1", 4),
        ("2^3^2", 512),
        ("-2^2", 4),
        ("10-(3-1)", 8),
        ("12/(2#3)", 2),
        ("3>2>1", 0),
        ("1+1=2", 1),
        ("2'AND'3", 1),
        ("0|0", 0),
        ("1|0&0", 1),
        ("'NOT'0+1", 2),
        ("2/=2", 0),
        ("SQR(16)+INT(-2.7)+ABS(-1)", 3),
        ("LOG(EXP(2))", 2),
    ],
)
def test_world_expression(expression, expected):
    assert value(expression) == expected


@pytest.mark.parametrize(
    ("shape", "points", "argument", "expected"),
    [
        ("D3", "15,2/35,5/60,8", 15, 2),
        ("D3", "15,2/35,5/60,8", 16, 5),
        ("D3", "15,2/35,5/60,8", 99, 8),
        ("C2", "10,1/20,6", 13, 2.5),
        ("C2", "10,1/20,6", 0, 1),
        ("C2", "10,1/20,6", 99, 6),
        ("L3", "1,70/2,80/3,90", 2, 80),
        ("E2", "1,(1/0)/5,(P1#2)", 4, 8),
        ("M2", "1,P1/2,P99", 1, 1),
    ],
)
def test_function(shape, points, argument, expected):
    deck = (f"ASSIGN 1,{argument} | SAVEVALUE 1,FN$Fun", f"Fun FUNCTION P1,{shape} | {points}")
    assert once(deck[0], "world", deck[1]) == {1: expected}
    assert once(deck[0], "classic", deck[1]) == {1: int(expected)}


def test_list_function_refuses_other_positions():
    error = stop("Fun FUNCTION XN1,L1 | 1,5 | GENERATE 1 | ADVANCE FN$Fun | TERMINATE 1 | START 2")
    assert "positions 1 to 1, not 2" in str(error)


def test_modifier_keeps_its_fraction_until_multiplied():
    before = "Fun FUNCTION 1,D1 | 1,2.3"
    blocks = "ADVANCE 100,FN$Fun | SAVEVALUE 1,M1 | ASSIGN 1,10,Fun | SAVEVALUE 2,P1"
    assert once(blocks, "classic", before) == {1: 230, 2: 23}


def test_variable_truncates_each_step_and_fvariable_the_result():
    before = "Each VARIABLE 7/2#3 | Last FVARIABLE 7/2#3 | Truth BVARIABLE 1/2"
    blocks = "SAVEVALUE 1,V$Each | SAVEVALUE 2,V$Last | SAVEVALUE 3,BV$Truth"
    assert once(blocks, "classic", before) == {1: 9, 2: 10, 3: 0}
    assert once(blocks, "world", before) == {1: 10.5, 2: 10.5, 3: 1}


def test_classic_spread_gives_each_whole_number_alike():
    results = run(
        "Took TABLE M1,7,1,7 | GENERATE 20 | ADVANCE 10,2 | TABULATE Took | TERMINATE 1 | START 5000",
        "classic",
    )
    classes = results.histogram("Took")
    assert list(classes.high) == [8, 9, 10, 11, 12]
    assert list(classes.frequency) == [pytest.approx(1000, abs=4 * 800**0.5)] * 5


def test_whole_is_decimal_and_cuts_toward_zero():
    assert [whole(x) for x in (100 * 2.3, 1e8 * 2.3, -100 * 0.29, 2.999, -2.5)] == [
        *(230, 230_000_000, -29, 2, -2)
    ]
    assert (quotient(-7, 2), remainder(-7, 2)) == (-3, -1)


def test_small_exponential_mean_is_noted(cli):
    deck = "E FUNCTION RN1,C2\n0,0/1,2\nGENERATE 10,FN$E\nTERMINATE 1\nSTART 1\n* dialect: classic"
    assert (
        "deck.gps:3: note: truncation lowers a mean of 10" in cli("run", "deck.gps", deck=deck).err
    )


def test_indirection():
    blocks = (
        "ASSIGN 1,7 | ASSIGN Which,Total | SAVEVALUE *1,5 | SAVEVALUE P$Which,X*1"
        " | ASSIGN P1,3 | SAVEVALUE Total+,P*1 | SAVEVALUE Again,X*Which"
    )
    assert once(blocks) == {7: 5, "TOTAL": 8, "AGAIN": 8}


@pytest.mark.parametrize(("dialect", "expected"), [("world", 4), ("classic", 3), ("h", 3)])
def test_only_world_divides_before_the_remainder(dialect, expected):
    assert once("SAVEVALUE 1,V1", dialect, "1 VARIABLE 1234@100/10") == {1: expected}


def test_int_cuts_the_binary_value_in_world():
    assert value("INT(2.9999999999)") == 2


@pytest.mark.parametrize(
    ("real", "expected"),
    [
        (100 * 2.3, 230),
        (-100 * 2.3, -230),
        (2.9, 2),
        (-0.5, 0),
        (1e14 + 0.5, 10**14),
        (2.0**70, 2**70),
    ],
)
def test_whole_and_truncated_agree(real, expected):
    assert repr(whole(real)) == repr(expected)
    assert repr(truncated(real)) == repr(float(expected))


def test_whole_keeps_a_huge_integer_exact():
    assert whole(2**70 + 1) == 2**70 + 1


@pytest.mark.parametrize("cut", [whole, truncated])
@pytest.mark.parametrize(
    ("odd", "error"),
    [
        (nan, OverflowError),
        (inf, OverflowError),
        (-inf, OverflowError),
        (None, TypeError),
        ("1", TypeError),
    ],
)
def test_no_whole_part(cut, odd, error):
    with pytest.raises(error):
        cut(odd)


def test_ratio():
    assert (ratio(3, 2), ratio(3, 0)) == (1.5, 0)
    with pytest.raises(TypeError):
        ratio(None, 0)
