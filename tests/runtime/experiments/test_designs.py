"""`replicate(designs=...)`."""

import numpy as np
import pandas as pd
import pytest

from simpy_gpss import ParameterError, replicate
from support import model_class

# One job, so the clock ends at Gap + Hold.
DECK = (
    "Gap EQU 5 | Hold EQU 3 | Crew STORAGE 2 | GENERATE Gap,,,1 | QUEUE Stay | ENTER Crew"
    " | ADVANCE Hold | LEAVE Crew | DEPART Stay | TERMINATE 1 | START 1"
)
ROWS = [{"gap": 1, "hold": 2}, {"hold": 7, "gap": 1}, {"gap": 4, "hold": 10}]


def clocks(designs, plain=False, **keywords):
    keywords = {"jobs": 1, "only": "end", "measure": lambda r: {"end": r.clock}} | keywords
    return replicate(model_class(DECK, plain=plain), 2, designs=designs, **keywords)


@pytest.mark.parametrize("form", [list, iter, pd.DataFrame])
def test_each_row_runs(form, plain):
    summary = clocks(form(ROWS), plain).summary
    assert summary[["gap", "hold", "mean"]].values.tolist() == [[1, 2, 3], [1, 7, 8], [4, 10, 14]]


def test_an_array_of_floats_with_a_repeated_row():
    frame = pd.DataFrame(np.array([[1.5, 3], [2, 1], [1.5, 3]]), columns=["hold", "crew"])
    experiment = clocks(frame, jobs=2)
    assert experiment.summary.crew.dtype == int
    assert experiment.summary.n.tolist() == [2, 2]
    assert frame.merge(experiment.summary, how="left")["mean"].tolist() == [6.5, 7, 6.5]


def test_numpy_values_and_the_decks_names():
    summary = clocks([{"Gap": np.int64(2)}, {"GAP": np.float32(0.5)}]).summary
    assert summary["mean"].tolist() == [5, 3.5]


def test_each_row_meets_each_combination_of_vary():
    experiment = clocks([{"gap": 1}, {"gap": 20}], vary={"hold": [2, 4]})
    assert experiment.summary["mean"].tolist() == [3, 5, 22, 24]
    assert experiment.difference({"gap": 1})["mean"].tolist() == [19, 19]


def test_visits():
    def stay(results):
        visit = results.visits.query("name == 'STAY'")
        return {"end": (visit.ended - visit.requested).item()}

    assert clocks(ROWS, measure=stay).summary["mean"].tolist() == [2, 7, 10]


def test_difference_pairs_what_was_run():
    frame = pd.DataFrame(ROWS)
    experiment = clocks(frame)
    assert experiment.difference(frame.iloc[2])["mean"].tolist() == [-11, -6]
    assert experiment.difference({"hold": 2})[["hold", "mean"]].values.tolist() == [[7, 5]]
    for design in ({"gap": 4, "hold": 2}, {"gap": 4}):
        with pytest.raises(ParameterError, match="no design can be paired with gap=4"):
            experiment.difference(design)


def test_a_sample_is_plotted_as_points():
    rows = [{"gap": 1 + k % 6, "hold": 1 + k} for k in range(12)]
    ax = clocks(rows).plot("end")
    (points,) = ax.containers
    expected = sorted([row["gap"], row["gap"] + row["hold"]] for row in rows)
    assert sorted(points.lines[0].get_xydata().tolist()) == expected
    assert (points.lines[0].get_linestyle(), ax.get_legend()) == ("None", None)


@pytest.mark.parametrize(
    ("designs", "keywords", "message"),
    [
        ([], {}, "designs is empty"),
        (pd.DataFrame(columns=["gap"]), {}, "designs is empty"),
        ([{"gap": 1}, {"gap": 2, "hold": 3}], {}, "row 0 of designs has no value for hold"),
        (pd.DataFrame({"gap": [1, None]}, ["a", "b"]), {}, "row b of designs has no value for gap"),
        (pd.DataFrame({"gap": [1, None]}, dtype="Int64"), {}, "row 1 of designs has no value"),
        ([{"gapp": 1}], {}, "unknown parameter gapp; the model has: gap, hold, crew"),
        ([{"crew": 1}, {"crew": 2.5}], {}, "row 1 of designs: parameter crew takes a whole"),
        ([{"gap": 1, "GAP": 2}], {}, "gap twice"),
        (pd.DataFrame([[1, 2]], columns=["gap", "gap"]), {}, "column gap twice"),
        (np.ones((2, 2)), {}, "name the columns"),
        ({"gap": [1, 2]}, {}, "a list of dicts"),
        (ROWS, {"vary": {"gap": [1]}}, "gap is given twice"),
        (ROWS, {"parameters": {"hold": 1}}, "hold is given twice"),
    ],
)
def test_bad_designs(designs, keywords, message):
    with pytest.raises(ParameterError, match=message):
        clocks(designs, **keywords)
