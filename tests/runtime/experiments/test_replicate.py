"""Replications on this machine."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from math import sqrt
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest
from pandas.testing import assert_frame_equal

from simpy_gpss import ParameterError, SimulationError, replicate
from simpy_gpss.experiments.workers import Workers
from support import MM1, SAMPLES, cards, model_class

LINE = model_class(MM1)
CLOCKWORK = (
    "Gap EQU 10 | GENERATE Gap | SEIZE Desk | ADVANCE 4 | RELEASE Desk | TERMINATE 1 | START 3"
)


@pytest.fixture(scope="module")
def thread():
    with ThreadPoolExecutor(1) as executor:
        yield executor


def figure(frame, section, name):
    return frame[(frame.section == section) & (frame.figure == name)]


def test_same_figures_on_every_executor(thread):
    def runs(**where):
        return replicate(LINE, 5, seed=3, vary={"service": [4, 6]}, start=50, **where).runs

    expected = runs(executor=thread)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert_frame_equal(runs(executor=pool), expected)
    assert_frame_equal(runs(jobs=1), expected)
    assert_frame_equal(runs(jobs=3), expected)


def test_seed_of_a_run_repeats_it(thread):
    clocks = figure(replicate(LINE, 3, seed=1, executor=thread).runs, "clock", "time")
    assert clocks.value.nunique() == 3
    assert [LINE(seed=seed).run().clock for seed in clocks.seed] == list(clocks.value)
    other = figure(replicate(LINE, 3, seed=2, executor=thread).runs, "clock", "time")
    assert set(other.seed).isdisjoint(clocks.seed)


def test_scenarios_share_their_random_numbers(thread):
    """Doubling both means doubles every time, if the draws are the same."""
    grid = {"Arrival": [10, 20], "service": [5, 10]}
    runs = replicate(LINE, 3, vary=grid, start=40, executor=thread).runs
    clocks = figure(runs, "clock", "time").set_index(["arrival", "service"]).sort_index().value
    assert len(clocks) == 12
    assert list(clocks[20, 10]) == pytest.approx(list(2 * clocks[10, 5]))


def test_interval_is_students(thread):
    experiment = replicate(LINE, 5, executor=thread)
    values = figure(experiment.runs, "clock", "time").value
    (row,) = figure(experiment.summary, "clock", "time").itertuples()
    half = 2.776445 * values.std() / sqrt(5)  # t for 4 degrees of freedom
    assert (row.low, row.high) == pytest.approx((values.mean() - half, values.mean() + half))


def test_intervals_cover_the_theory(thread):
    covered = 0
    for seed in range(200):
        summary = replicate(LINE, 5, seed=seed, warmup=20, executor=thread).summary
        (row,) = figure(summary, "facilities", "utilization").itertuples()
        covered += row.low <= 0.5 <= row.high
    assert 180 <= covered <= 198


def test_warm_up():
    model = model_class(CLOCKWORK)
    by_count, by_time = model().run(warmup=2), model().run(warmup_time=25)
    assert (by_count.start_time, by_count.clock, by_count.blocks.entries[5]) == (24, 54, 3)
    assert (by_time.start_time, by_time.clock) == (25, 54)
    assert model_class(f"{CLOCKWORK} | CLEAR | START 1")().run(warmup=2).start_time == 24
    with pytest.raises(SimulationError, match="within its warm-up"):
        model().run(until=20, warmup=2)


def test_entity_that_some_runs_never_use_counts_as_zero(thread):
    deck = "GENERATE 1 | TRANSFER .5,,Out | SAVEVALUE Rare,1 | Out TERMINATE 1 | START 1"
    experiment = replicate(model_class(deck), 20, executor=thread)
    values = figure(experiment.runs, "savevalues", "value").value
    assert (len(values), set(values)) == (20, {0, 1})


def test_variables_that_change_are_figures(thread):
    deck = (
        "INTEGER &Sum,&Gap | LET &Gap=2 | GENERATE &Gap | BLET &Sum=&Sum+1 | TERMINATE 1 | START 7"
    )
    summary = replicate(model_class(deck, "h"), 2, executor=thread).summary
    assert figure(summary, "variables", "value").set_index("name")["mean"].to_dict() == {"SUM": 7}


def test_parameter_named_like_a_column(thread):
    model = model_class("Mean EQU 1 | GENERATE Mean | TERMINATE 1 | START 1")
    summary = replicate(model, 2, vary={"mean": [3]}, executor=thread).summary
    assert figure(summary, "clock", "time")[["mean_", "mean"]].values.tolist() == [[3, 3]]


@pytest.mark.parametrize(
    "vary", [{"speed": [1]}, {"service": []}, {"service": 3}, {"service": ["a"]}]
)
def test_bad_grid(vary):
    with pytest.raises(ParameterError):
        replicate(LINE, 2, vary=vary)


def test_failed_runs_lose_no_others(cli):
    deck = cards("Gap EQU 1 | GENERATE 1 | ADVANCE (1/Gap) | TERMINATE 1 | START 1")
    outcome = cli(
        "replicate", "deck.gps", "-n", 2, "--vary", "gap=0,1", "--format", "json", deck=deck
    )
    data = json.loads(outcome.out)
    assert outcome.status == 1
    assert {(run["gap"], run["replication"]) for run in data["runs"]} == {(1, 1), (1, 2)}
    for failure in data["failures"]:
        assert f"(seed {failure['seed']}, gap=0): division by zero" in outcome.err
        assert "(block 2 ADVANCE" in outcome.err
    assert len(data["failures"]) == 2


def test_run_that_kills_its_process_loses_no_others():
    class Deadly(LINE):
        def commands(self, count=5):
            if self.service == 6:
                os._exit(1)
            self.simulate(count)

    with pytest.warns(RuntimeWarning, match="2 of 6 runs"):
        experiment = replicate(Deadly, 2, vary={"service": [5, 6, 7]}, jobs=2)
    assert [failure.parameters for failure in experiment.failures] == [{"service": 6}] * 2
    assert list(figure(experiment.summary, "clock", "time").n) == [2, 2]


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("where", ["jobs=1", "executor=pool"])
def test_ctrl_c_keeps_the_finished_runs(tmp_path, where):
    (tmp_path / "main.py").write_text(
        "import sys, pathlib, simpy_gpss\n"
        f"sys.path.insert(0, {str(SAMPLES)!r})\n"
        "from workshop import Workshop\n"
        "class Endless(Workshop):\n"
        "    def commands(self):\n"
        "        if self.room == 2: pathlib.Path('begun').touch()\n"
        "        self.simulate(5 if self.room == 1 else 1e12)\n"
        "from simpy_gpss.experiments.workers import Workers\n"
        "with Workers(1) as pool:\n"
        f"    done = simpy_gpss.replicate(Endless, 1, vary={{'room': [1, 2, 3]}}, {where})\n"
        "print(done.interrupted, set(done.runs.room), [f.cause for f in done.failures])\n"
    )
    with subprocess.Popen(
        [sys.executable, "main.py"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell that starts the tests in the background has them ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        while not (tmp_path / "begun").exists() and process.poll() is None:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        out, err = process.communicate(timeout=60)
    assert out == "True {1} ['interrupted', 'interrupted']\n"
    assert "Traceback" not in err


def test_worker_does_not_outlive_a_killed_parent():
    code = (
        "import os, time\n"
        "from simpy_gpss.experiments.workers import Workers\n"
        "pool = Workers(1)\n"
        "print(os.getpid(), pool.submit(os.getpid).result(), flush=True)\n"
        "pool.submit(time.sleep, 600).result()\n"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        parent, worker = (psutil.Process(int(pid)) for pid in process.stdout.readline().split())
        parent.kill()
        try:
            process.communicate(timeout=60)  # the pipe stays open while the worker lives
        except subprocess.TimeoutExpired:
            worker.kill()
            raise


def test_replications_read_data_files_and_write_none(cli):
    Path("in.txt").write_text("7\n")
    blocks = 'OPEN ("in.txt") | READ 1 | ADVANCE P1 | WRITE "x" | CLOSE'
    deck = cards(f"GENERATE ,,,1 | {blocks} | TERMINATE 1 | START 1")
    outcome = cli("replicate", "deck.gps", "-n", 2, "--format", "csv", "--summary", deck=deck)
    assert outcome.out.splitlines()[1].startswith("clock,,time,2,7.0,")
    assert Path("in.txt").read_text() == "7\n"


def test_text_summary(cli):
    outcome = cli("replicate", "deck.gps", "-n", 2, "--set", "gap=20", deck=cards(CLOCKWORK))
    assert outcome.out.splitlines()[1].split() == ["clock", "time", "2", "64.000", "0.000"] + 2 * [
        "64.000"
    ]


def test_run_as_json(cli):
    deck = cards(f'Grid MATRIX ,2,2 | INITIAL MX$Grid(1,2),5 | {CLOCKWORK} | SHOW "done"')
    data = json.loads(cli("run", "deck.gps", "--format", "json", deck=deck).out)
    (report,) = data["reports"]
    assert (report["clock"], report["facilities"][0]["entries"], data["printed"]) == (
        34,
        3,
        ["done"],
    )
    assert report["matrices"][0]["cells"] == {"1,2": 5}


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "a;=1+1"])
def test_text_never_becomes_a_formula(cli, text):
    deck = cards(f'Note EQU "a" | INITIAL X1,"{text}" | INITIAL X2,-3 | {CLOCKWORK} | SHOW X1')
    run = cli("run", "deck.gps", "--format", "csv", "--dialect", "world", deck=deck).out
    varied = cli("replicate", "deck.gps", "-n", 1, "--format", "csv", "--vary", f"note={text}").out
    assert "1,savevalues,2,value,-3\n" in run
    assert text.lstrip()[-2:] in varied
    for delimiter in ",;":
        cells = [
            c for row in csv.reader(io.StringIO(run + varied), delimiter=delimiter) for c in row
        ]
        assert not [
            c
            for c in cells
            if c.lstrip().startswith(("=", "+", "-", "@")) and c not in ("-3", "-3.0")
        ]


def test_average_over_nothing_is_left_out(thread):
    blocks = "TRANSFER .5,,Out | SEIZE Desk | ADVANCE 50 | RELEASE Desk | Out TERMINATE 1"
    summary = replicate(
        model_class(f"GENERATE ,,,1 | {blocks} | START 1"), 20, executor=thread
    ).summary
    (times,), (entries,) = (
        figure(summary, "facilities", f).itertuples() for f in ("mean_time", "entries")
    )
    assert (times.mean, entries.n, times.n) == (50, 20, round(20 * entries.mean))


def test_note_where_the_deck_sets_a_varied_parameter_again(cli):
    deck = cards(f"{CLOCKWORK} | Gap EQU 5 | START 1")
    outcome = cli("replicate", "deck.gps", "-n", 1, "--vary", "gap=3", deck=deck)
    assert "deck.gps:8: note: this sets GAP again" in outcome.err


def test_one_job_leaves_the_keyboard_alone_as_workers_do(monkeypatch):
    model = model_class("INTEGER &N | GETLIST &N | GENERATE 1 | TERMINATE 1 | START &N", "h")
    monkeypatch.setattr(sys, "stdin", io.StringIO("3\n"))
    with pytest.warns(RuntimeWarning, match="1 of 1 runs"):
        here, there = (replicate(model, 1, jobs=jobs).failures for jobs in (1, 2))
    assert (here, sys.stdin.read()) == (there, "3\n")


def test_caller_does_the_runs_during_its_head_start():
    def process(results):
        return {"pid": os.getpid()}

    with Workers(2, head_start=600) as workers:
        experiment = replicate(LINE, 3, start=5, measure=process, executor=workers)
    assert list(figure(experiment.runs, "measure", "value").value) == [os.getpid()] * 3


def test_workers_take_over_from_a_caller_that_is_still_in_a_run(tmp_path):
    caller, taken = os.getpid(), tmp_path / "taken"

    def wait_for_a_worker(results):
        if os.getpid() != caller:
            taken.touch()
        while not taken.exists():
            time.sleep(0.05)
        return {"one": 1}

    with Workers(1, head_start=0.5) as workers:
        shared = replicate(LINE, 4, start=5, measure=wait_for_a_worker, executor=workers)
    alone = replicate(LINE, 4, start=5, measure=wait_for_a_worker, jobs=1)
    assert_frame_equal(shared.runs, alone.runs)


def test_text_summary_does_not_wait_for_pandas():
    command = ["-X", "importtime", "-m", "gpss2simpy", "replicate", SAMPLES / "workshop.gps"]
    done = subprocess.run(
        [sys.executable, *command, "-n", "2"], capture_output=True, text=True, check=True
    )
    assert "scipy" in done.stderr and "pandas" not in done.stderr
