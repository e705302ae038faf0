"""The samples against the values that the textbook rules give.

A statistical tolerance is four standard errors at the sample's size.
"""

import subprocess
import sys
from math import sqrt

import numpy as np
import pytest

from gpss2simpy import load
from support import SAMPLES, run

DECKS = sorted(SAMPLES.glob("*.gps"))


def sample(name, **keywords):
    return load(SAMPLES / f"{name}.gps")(**keywords)


def within(expected, deviation, count):
    return pytest.approx(expected, abs=4 * deviation / sqrt(count))


def arrival_intervals(model):
    model.trace.start()
    model.run()
    return np.diff([0, *(record.clock for record in model.trace if record.verb == "GENERATE")])


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.stem)
def test_generated_file_is_current(deck, cli):
    assert cli("translate", deck).out == deck.with_suffix(".py").read_text(encoding="utf-8")


def test_script_prints_the_same_report_with_only_the_runtime(cli):
    command = [sys.executable, "-X", "importtime", SAMPLES / "cnc.py"]
    script = subprocess.run(command, capture_output=True, text=True, check=True)
    assert script.stdout == cli("run", SAMPLES / "cnc.gps").out
    imported = {line.split("|")[-1].strip().split(".")[0] for line in script.stderr.splitlines()}
    assert "simpy_gpss" in imported
    assert not imported & {"gpss2simpy", "lark", "pandas"}


def test_kat_has_its_probabilities():
    classes = sample("kat").run().histogram("DRAWS")
    drawn = classes[classes.frequency > 0].set_index("high").frequency / 20_000
    expected = {2: 0.15, 5: 0.20, 8: 0.25, 9: 0.22, 12: 0.18}
    assert drawn.to_dict() == {y: within(p, sqrt(p * (1 - p)), 20_000) for y, p in expected.items()}


def test_cnc_machine_is_saturated():
    results = sample("cnc").run()
    assert results.clock == within(21_535, 215, 1)
    assert results.facilities.utilization["CNC"] > 0.99
    assert results.facilities.mean_time["CNC"] == within(43, 20 * sqrt(0.65 * 0.35), 500)


def test_exp_line_multiplies_before_truncating():
    results = sample("exp_line").run()
    arrivals = results.blocks.entries[1]
    assert results.clock / arrivals == within(99.68, 100, arrivals)
    assert results.facilities.mean_time["SERVER"] == within(79.64, 80, 20_000)


def test_variable_and_function_give_nearly_the_same_intervals():
    looked_up, computed = (arrival_intervals(sample(n)) for n in ("by_function", "by_variable"))
    # The table's chords lie within 0.03 of the curve up to x = 0.9, where a mean of 100 gives 230.
    usual = computed < 230
    assert np.abs(looked_up - computed)[usual].max() <= 4
    assert np.corrcoef(looked_up, computed)[0, 1] > 0.999


def test_classes_have_their_means():
    queues = sample("classes").run().queues
    for number, mean in enumerate((70, 80, 90), start=1):
        assert queues.entries[number] / 30_000 == within(1 / 3, sqrt(2 / 9), 30_000)
        assert queues.mean_time[number] == within(mean - 0.35, mean, queues.entries[number])


def test_mm1_agrees_with_theory():
    count, load_factor = 100_000, 0.5
    results = run(
        "GENERATE (Exponential(1,0,2)) | QUEUE Line | SEIZE Desk | DEPART Line"
        f" | ADVANCE (Exponential(2,0,1)) | RELEASE Desk | TERMINATE 1 | START {count}",
        seed=1,
    )
    assert results.facilities.utilization["DESK"] == within(load_factor, sqrt(2) / 2, count)
    # Daley's asymptotic variance of the mean wait, for a service rate of 1
    variance = load_factor * (2 + 5 * load_factor - 4 * load_factor**2 + load_factor**3) / 0.5**4
    assert results.queues.mean_time["LINE"] == within(1, sqrt(variance), count)
