"""Large matrices and many strings."""

import json
import os
import pickle
import tracemalloc

import pytest

from simpy_gpss.core import strings
from simpy_gpss.results.export import write_run
from support import cards, model_class, run, saved, stop

LONG = '(Copies("x",1000))'


@pytest.mark.parametrize("dialect", ["world", "h"])
def test_full_matrix_is_reported_in_little_memory(dialect):
    decks = {"world": "Big MATRIX ,150,150", "h": "BIG MATRIX MX,150,150"}
    model = model_class(f"{decks[dialect]} | GENERATE 1 | TERMINATE 1 | START 1", dialect)()
    model.run().report()
    for matrix in model.matrices.values():
        matrix.fill(7)
    with open(os.devnull, "w") as nowhere:
        tracemalloc.start()
        results = model.results()
        results.write_report(nowhere)
        write_run([results], [], "json", nowhere)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert len(results.rows["matrices"][0]["cells"]) == 150 * 150
    assert peak < 40 * 150 * 150


def test_cells_are_a_mapping(cli):
    deck = "Grid MATRIX ,2,3 | INITIAL MX$Grid(2,1),5 | GENERATE 1 | TERMINATE 1 | START 1"
    results = pickle.loads(pickle.dumps(run(deck)))
    cells = results.rows["matrices"][0]["cells"]
    assert (cells, cells[2, 1], (1, 1) in cells, (2, 3) in cells) == ({(2, 1): 5}, 5, False, False)
    assert results.cells("Grid").value.to_dict() == {(2, 1): 5}
    assert run(deck.replace(",5", ",0")).cells("Grid").empty
    out = cli("run", "deck.gps", "--format", "json", deck=cards(deck)).out
    assert out == json.dumps(json.loads(out), indent=1) + "\n"


def test_stored_strings_are_limited_together(monkeypatch):
    monkeypatch.setattr(strings, "MAX_TOTAL", 100_000)
    deck = f"GENERATE 1 | SAVEVALUE XN1,{LONG} | TERMINATE 1 | START 200"
    assert "strings together are past the limit" in str(stop(deck))


def test_overwritten_strings_do_not_count(monkeypatch):
    monkeypatch.setattr(strings, "MAX_TOTAL", 100_000)
    deck = f"GENERATE 1 | SAVEVALUE 1,{LONG} | SAVEVALUE 2,(Datatype(X1)) | TERMINATE 1 | START 200"
    assert saved(deck) == {1: "x" * 1000, 2: "STRING"}
