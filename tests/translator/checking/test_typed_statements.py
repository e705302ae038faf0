"""Statements that come from `--command` or DoCommand, and not from a line of the deck."""

import pytest

from gpss2simpy import DeckError
from support import mistakes, model_class

READER = "GENERATE 1 | SAVEVALUE Seen,{},XL | TERMINATE 1"


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    ("definition", "command", "cell", "expected"),
    [
        ("", "SAVEVALUE 1,5", "X1", 5),
        ("", "SAVEVALUE 1,5,XH", "XH1", 5),
        ("", "SAVEVALUE 1,5,XH", "XF1", 0),
        ("INITIAL XL$Rate,1", "SAVEVALUE Rate+,2.5,XL", "XL$Rate", 3.5),
        ("1 MATRIX MX,2,2", "MSAVEVALUE 1,1,2,7", "MX1(1,2)", 7),
        ("1 MATRIX MX,2,2 | 1 MATRIX MH,2,2", "MSAVEVALUE 1,1,2,7,MH", "MH1(1,2)", 7),
        ("1 MATRIX MB,2,2", "MSAVEVALUE 1,1,2,7,MB", "MB1(1,2)", 7),
        ("Cost MATRIX ML,2,2", "MSAVEVALUE Cost,2,1,0.5,ML", "ML$Cost(2,1)", 0.5),
    ],
)
def test_a_typed_store_reaches_the_cell_of_its_type(definition, command, cell, expected, plain):
    deck = f"{definition} | {READER.format(cell)}"
    results = model_class(deck, "h", plain, commands=[command, "START 1"])().run()
    values = {row["name"]: row["value"] for row in results.rows["savevalues"]}
    assert values.get("SEEN", 0) == expected


def test_a_typed_output_block_is_refused():
    with pytest.raises(DeckError, match="only SAVEVALUE, MSAVEVALUE and LOGIC can be commands"):
        model_class(READER.format(1), "h", commands=["BPUTSTRING ('x')", "START 1"])


@pytest.mark.parametrize("command", ["GETLIST", "PUTPIC", "ENDDO"])
def test_do_command_refuses_a_verb_of_another_dialect(command):
    (problem,) = mistakes(f'PROCEDURE Go() BEGIN DoCommand("{command}"); END; | CONDUCT Go()')
    assert f"in DoCommand: {command} is not part of GPSS World" in problem.message
