"""What makes a generated file read well, and that none of it costs a figure."""

import ast

import numpy as np
import pytest

from gpss2simpy import translate
from simpy_gpss import ParameterError, replicate
from support import cards, model_class, saved

RUN = "GENERATE 1 | SAVEVALUE Seen,MX$Grid(2,1) | TERMINATE 1 | START 1"
GRID = (
    "Grid MATRIX ,2,2 | INITIAL MX$Grid(1,1),1 | INITIAL MX$Grid(2,1),3 ;the third"
    f" | INITIAL MX$Grid(1,2),2 | {RUN}"
)


def source(deck, dialect="world"):
    return translate(cards(deck), dialect)


def test_matrix_is_one_parameter():
    assert model_class(GRID).parameters() == {"grid": ((1, 2), (3, 0))}
    assert "# (2, 1): the third" in source(GRID)


@pytest.mark.parametrize(
    "given",
    [
        {"grid_2_1": 7},
        {"GRID_2_1": 7},
        {"grid": [[0, 0], [7, 0]]},
        {"grid": np.full((2, 2), 7)},
        {"grid": {(2, 1): 7}},
        {"grid": "[[0, 0], [7, 0]]"},
        {"grid": [[5, 5], [5, 5]], "grid_2_1": 7},
    ],
)
def test_matrix_or_cell_is_set_for_one_model_only(given):
    model = model_class(GRID)
    assert model(**given).run().savevalues.value["SEEN"] == 7
    assert model().run().savevalues.value["SEEN"] == 3


@pytest.mark.parametrize(
    "given",
    [
        {"grid": 5},
        {"grid": [1, 2]},
        {"grid": [[1, 2]]},
        {"grid": [[1, 2], [3]]},
        {"grid": [[1, 2], [3, [4]]]},
        {"grid": {(0, 1): 1}},
        {"grid_3_1": 1},
        {"grid_2_1": "three"},
        {"gird_2_1": 1},
    ],
)
def test_wrong_matrix_is_refused(given):
    with pytest.raises(ParameterError):
        model_class(GRID)(**given)


def test_two_cells_can_be_varied():
    vary = {"grid_2_1": [4, 5], "grid_1_1": [0]}
    runs = replicate(model_class(GRID), 1, vary=vary, jobs=1).runs.reset_index()
    assert set(runs.grid_2_1) == {4, 5}


def test_sparse_matrix_lists_only_its_cells():
    deck = f"Grid MATRIX ,500,500 | INITIAL MX$Grid(2,1),3 | INITIAL MX$Grid(500,9),4 | {RUN}"
    assert "{(2, 1): 3, (500, 9): 4}" in source(deck)
    assert (saved(deck), saved(deck, grid_2_1=8)) == ({"SEEN": 3}, {"SEEN": 8})


@pytest.mark.parametrize(
    ("initials", "seen"),
    [
        ("INITIAL Grid,9 | INITIAL MX$Grid(1,1),1", 9),
        ("INITIAL MX$Grid(1,1),1 | INITIAL Grid,9 | INITIAL MX$Grid(2,1),3", 3),
        ("INITIAL MX$Grid(2,1),1 | INITIAL MX$Grid(2,1),3", 3),
    ],
)
def test_initials_keep_their_order(initials, seen):
    assert saved(f"Grid MATRIX ,2,2 | {initials} | {RUN}") == {"SEEN": seen}


def test_matrix_of_whole_numbers_refuses_a_fraction():
    with pytest.raises(ParameterError, match="whole number"):
        model_class(GRID, "classic")(grid_2_1=2.5)


def test_matrix_leaves_other_keywords_their_names():
    deck = f"{GRID} | Cells STORAGE 2".replace("GENERATE", "INITIAL X$Grid,6 | GENERATE")
    model = model_class(deck)
    assert set(model.parameters()) == {"grid_matrix", "grid", "cells"}
    assert model(grid_2_1=7).run().savevalues.value["SEEN"] == 7


def test_subclass_with_rest_keeps_inherited_parameters():
    class Washing(model_class(f"Hold EQU 3 | {GRID}")):
        def setup(self, wash=3, **rest):
            super().setup(**rest)
            self.wash = wash

    assert set(Washing.parameters()) == {"hold", "grid", "wash"}
    model = Washing(hold=4.5, wash=1, grid_2_1=7)
    assert (model.hold, model.wash, model.matrices["GRID"][2, 1]) == (4.5, 1, 7)


def test_parameter_is_int_by_its_use():
    text = source(
        "Top EQU 3 | Hold EQU 3 | GENERATE Hold | SELECT MIN 1,1,Top,,Q | TERMINATE 1 | START 1"
    )
    assert all(part in text for part in ("top: int = 3", "hold: float = 3", "count: int = 1"))


@pytest.mark.parametrize("words", ["A shop", 'say """hi""""', '"a" C:\\new\\x\\', "coding: nope"])
def test_opening_comment_is_the_docstring(words):
    text = source(f"{'*' * 30} | *  {words}   * | {'*' * 30} | GENERATE 1 | *----- | TERMINATE 1")
    assert ast.get_docstring(ast.parse(text)).split("\n")[0] == words
    assert "**" not in text
    assert "---" not in text


def test_joined_tests_keep_their_comments():
    text = source(
        "GENERATE 1 | TEST G AC1,1,Out ;late | TEST L AC1,5,Out ;early | MARK | Out TERMINATE 1"
    )
    assert "at=2))  # late" in text
    assert "at=3))  # early" in text


def test_transfer_both_with_an_open_way_is_an_if():
    deck = (
        "GENERATE 2 | TRANSFER BOTH,,Lost | SEIZE Desk | ADVANCE 3 | RELEASE Desk | TERMINATE"
        " | Lost SAVEVALUE Gone+,1 | TERMINATE | GENERATE 21 | TERMINATE 1 | START 1"
    )
    assert "if (yield xact.test(self.desk.free, at=2)):" in source(deck)
    assert saved(deck) == {"GONE": 5}


def test_arrivals_are_named_from_the_deck():
    model = model_class(
        "GENERATE 2 ;A customer arrives | TERMINATE | GENERATE 3 | QUEUE Line | TERMINATE"
        " | GENERATE 21 | TERMINATE 1"
    )
    assert {"customer_arrives", "to_line", "timer"} <= set(vars(model))
    assert list(model().sources) == ["GENERATE_1", "GENERATE_3", "GENERATE_6"]
    assert model().inject("GENERATE_3").is_alive
