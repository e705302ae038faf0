"""Own figures, enough runs, and differences between designs."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from math import exp, factorial, log, nan
from runpy import run_path

import numpy as np
import pytest
from matplotlib.figure import Figure
from pandas.testing import assert_frame_equal

from gpss2simpy import load
from simpy_gpss import ParameterError, replicate
from support import MM1, SAMPLES, cards, model_class

LINE = model_class(MM1)
# The clock is the sum of four exponential gaps and `Extra`.
GAPS = (
    "Gap EQU 1 | Extra EQU 0 | GENERATE (Exponential(1,0,Gap)) | ADVANCE Extra"
    " | TERMINATE 1 | START 4"
)
FOUR = model_class(GAPS)


@pytest.fixture(scope="module")
def thread():
    with ThreadPoolExecutor(1) as executor:
        yield executor


def waits(results):
    stays = results.visits.query("kind == 'queue' and name == 'LINE'").dropna(subset="ended")
    return stays.ended - stays.requested


def one_row(frame):
    (row,) = frame.itertuples()
    return row


def test_lambda_travels_to_workers_which_change_nothing(thread):
    def runs(**where):
        options = {"start": 30, "precision": 0.3, "only": "p90"}
        return replicate(
            LINE, 2, measure=lambda r: {"p90": waits(r).quantile(0.9)}, **options, **where
        ).runs

    expected = runs(executor=thread)
    assert len(expected) >= 20
    assert_frame_equal(runs(jobs=2), expected)


def test_visits_change_no_figure_and_need_no_asking(thread):
    def runs(**more):
        return replicate(LINE, 3, start=30, executor=thread, **more).runs

    def count(results):
        return {"stays": len(waits(results))}

    found = runs(measure=count)
    assert_frame_equal(found, runs(measure=count, visits=True))
    assert_frame_equal(found.query("section != 'measure'").reset_index(drop=True), runs())
    assert (found.query("name == 'stays'").value >= 30).all()


def test_visits_with_parameters(thread):
    model = model_class(
        "GENERATE 1 | ASSIGN Size,7 | SEIZE Desk | RELEASE Desk | TERMINATE 1 | START 3"
    )
    experiment = replicate(
        model,
        2,
        measure=lambda results: {"size": results.visits.iloc[:, -1].mean()},
        visits=["SIZE"],
        only="measure",
        executor=thread,
    )
    assert one_row(experiment.summary).mean == 7


@pytest.mark.parametrize("given", [3, {}, {"a": "text"}, {"a": [1]}, {"a": float("inf")}])
def test_measure_must_give_named_numbers(thread, given):
    with pytest.warns(RuntimeWarning, match="2 of 2 runs .* in measure: TypeError"):
        replicate(FOUR, 2, measure=lambda results: given, executor=thread)


def test_own_figure_that_a_run_lacks_is_not_zero(thread):
    def late(results):
        return {"late": 1} if results.clock > 4 else {"early": 1, "late": None}

    summary = replicate(FOUR, 20, measure=late, only="measure", executor=thread).summary
    assert (list(summary["mean"]), summary.n.sum()) == ([1, 1], 20)


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        ("line.mean_time", ["LINE mean_time"]),
        ("mean_time", ["DESK mean_time", "LINE mean_time"]),
        (["queues.LINE.max", "*util*"], ["DESK utilization", "LINE max"]),
        ("clock", [" time"]),
    ],
)
def test_only(thread, only, expected):
    experiment = replicate(LINE, 2, start=9, only=only, executor=thread)
    assert list(experiment.summary.name + " " + experiment.summary.figure) == expected
    assert len(experiment.runs) == 2 * len(expected)


@pytest.mark.parametrize(
    "options",
    [
        {"only": ["clock", "nothing"]},
        {"precision": 0},
        {"precision": 5},
        {"precision": nan},
        {"max_n": 50},
        {"precision": 0.1, "max_n": 1},
    ],
)
def test_bad_options(thread, options):
    with pytest.raises(ParameterError):
        replicate(FOUR, 2, executor=thread, **options)


def test_precision_covers_the_true_mean(thread):
    covered = 0
    for seed in range(200):
        experiment = replicate(FOUR, 2, seed=seed, precision=0.22, only="clock", executor=thread)
        row = one_row(experiment.summary)
        assert experiment.precision_reached
        assert row.high - row.mean <= 0.22 * row.mean
        covered += row.low <= 4 <= row.high
    assert 180 <= covered <= 198


def test_difference_covers_the_true_one(thread):
    covered = 0
    for seed in range(200):
        options = {"vary": {"gap": [1, 1.5]}, "only": "clock"}
        experiment = replicate(FOUR, 4, seed=seed, executor=thread, **options)
        row = one_row(experiment.difference({"gap": 1}))
        covered += row.low <= 2 <= row.high
    assert 180 <= covered <= 198


def test_runs_that_agree_at_first_are_not_believed(thread):
    experiment = replicate(FOUR, 2, measure=lambda _: {"zero": 0}, precision=0.05, executor=thread)
    assert experiment.precision_reached
    assert 0.95**experiment.n <= 0.05 < 0.95 ** (experiment.n - 8)


def test_precision_out_of_reach(thread):
    def centered(results):
        return {"centered": results.clock - 4, "never": None}

    with pytest.warns(RuntimeWarning, match="not reached in 50 replications.*centered"):
        experiment = replicate(FOUR, 2, measure=centered, precision=0.1, max_n=50, executor=thread)
    assert experiment.precision_reached is False
    assert [short.key.name for short in experiment.imprecise] == ["centered", "never"]


def test_precision_gives_up_where_every_run_fails(thread):
    with pytest.warns(RuntimeWarning) as caught:
        experiment = replicate(FOUR, 2, measure=lambda _: 1 / 0, precision=0.1, executor=thread)
    assert (experiment.n, experiment.precision_reached, len(caught)) == (20, False, 2)


def test_precision_is_not_reached_on_the_runs_that_happen_to_survive():
    def measure(results):
        assert results.clock > 4
        return {"clock": results.clock}

    with pytest.warns(RuntimeWarning) as caught:
        experiment = replicate(FOUR, 54, measure=measure, precision=0.5, jobs=1)
    assert experiment.failures and not experiment.imprecise
    assert experiment.precision_reached is False
    assert f"leave out {len(experiment.failures)} runs" in str(caught[-1].message)


def test_difference_pairs_by_seed_when_runs_fail(thread):
    def picky(results):
        if 4 < results.clock < 5 or results.clock > 107:
            raise ValueError("no")
        return {"end": results.clock}

    with pytest.warns(RuntimeWarning, match="in measure: ValueError: no"):
        experiment = replicate(
            FOUR, 40, vary={"extra": [0, 100]}, measure=picky, only="end", executor=thread
        )
    difference = experiment.difference({"Extra": 0})
    row = one_row(difference)
    assert list(difference.columns) == list(experiment.summary.columns)
    assert {failure.parameters["extra"] for failure in experiment.failures} == {0, 100}
    assert row.n == 40 - len({failure.seed for failure in experiment.failures})
    assert (row.extra, row.mean, row.std) == pytest.approx((100, 100, 0), abs=1e-9)


def test_two_varied_parameters(thread):
    grid = {"gap": [2, 1], "extra": [0, 5]}
    experiment = replicate(FOUR, 3, vary=grid, executor=thread)
    clocks = experiment.difference({"extra": 0}).query("section == 'clock'")
    assert clocks[["gap", "extra", "mean"]].round(9).values.tolist() == [[2, 5, 5], [1, 5, 5]]
    assert len(experiment.difference({"gap": 1, "extra": 0}).query("section == 'clock'")) == 3
    for design in ({}, {"gap": 3}, {"speed": 1}):
        with pytest.raises(ParameterError):
            experiment.difference(design)

    ax = experiment.plot("clock", ax=Figure().subplots())
    rows = experiment.summary.query("section == 'clock' and extra == 5").sort_values("gap")
    line, _, (bars,) = ax.containers[1]
    assert ax.containers[1].get_label() == "extra=5"
    assert np.allclose(line.get_xydata(), rows[["gap", "mean"]])
    assert np.allclose([bar[:, 1] for bar in bars.get_segments()], rows[["low", "high"]])
    with pytest.raises(ParameterError, match="several figures"):
        experiment.plot("blocks")


def test_command_shows_differences(cli):
    call = ("replicate", "deck.gps", "--vary", "extra=1,3", "--only", "clock", "--jobs", 1)
    lines = cli(*call, "--precision", 0.3, deck=cards(GAPS)).out.splitlines()
    assert lines[4] == "Differences from extra=1, paired by seed:"
    assert lines[6].split() == ["3", "clock", "time", "30", "2.000", "0.000", "2.000", "2.000"]
    assert lines[-1] == "The precision 0.3 took 30 replications."
    (row,) = csv.DictReader(io.StringIO(cli(*call, "--format", "csv", "--differences").out))
    assert float(row["mean"]) == pytest.approx(2)

    outcome = cli(*call, "--format", "json", "--precision", 0.01, "--max-n", 12)
    data = json.loads(outcome.out)
    assert (data["baseline"], data["precision_reached"]) == ({"extra": 1}, False)
    assert data["differences"][0]["mean"] == pytest.approx(2)
    assert "the precision 0.01 was not reached in 12 replications" in outcome.err


def test_command_refuses_a_pattern_without_figures(cli):
    outcome = cli("replicate", "deck.gps", "-n", 2, "--only", "lien", "--jobs", 1, deck=cards(MM1))
    assert outcome.status != 0
    assert "no figure matches 'lien'" in outcome.err
    assert "queues.LINE" in outcome.err


def erlang_c(tellers, load):
    waiting = load**tellers / factorial(tellers) * tellers / (tellers - load)
    return waiting / (waiting + sum(load**k / factorial(k) for k in range(tellers)))


@pytest.mark.parametrize("plain", [False, True])
def test_bank_agrees_with_erlang_c(thread, plain):
    deck = SAMPLES / "bank.gps"
    bank = run_path(str(SAMPLES / "plain" / "bank.py"))["Bank"] if plain else load(deck)

    def service(results):
        waited = waits(results)
        return {"share": (waited < 2).mean(), "p90": waited.quantile(0.9)}

    options = {"vary": {"tellers": [4, 5]}, "only": "measure", "confidence": 0.999}
    experiment = replicate(bank, 8, warmup=200, measure=service, executor=thread, **options)
    assert len(experiment.summary) == 4
    for row in experiment.summary.itertuples():
        chance, rate = erlang_c(row.tellers, 3), row.tellers / 3 - 1
        theory = {"share": 1 - chance * exp(-2 * rate), "p90": log(chance / 0.1) / rate}
        assert row.low < theory[row.name] < row.high
