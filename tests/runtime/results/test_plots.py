"""The recording of lengths, and the plots from Python."""

from itertools import pairwise

import pytest
from matplotlib.figure import Figure

from simpy_gpss.exact.history import MOST_INTERVALS
from support import MM1, model_class, run


def axes():
    return Figure().subplots()


def recorded(deck, **keywords):
    model = model_class(deck)()
    model.history.start()
    return model.run(**keywords)


@pytest.mark.parametrize(
    "keywords", [{"start": 3}, {"start": 20_000}, {"start": 500, "warmup": 100}]
)
def test_recording_is_bounded_and_adds_up_to_the_report(keywords):
    results = recorded(MM1, **keywords)
    edges, lengths = results.history.edges, results.history.lengths["queues"]["LINE"]
    area = sum(length * (b - a) for length, (a, b) in zip(lengths, pairwise(edges), strict=True))
    mean = results.queues.mean_content["LINE"]
    assert MOST_INTERVALS / 2 <= len(lengths) <= MOST_INTERVALS
    assert (edges[0], edges[-1]) == (results.start_time, results.clock)
    assert area / (edges[-1] - edges[0]) == pytest.approx(mean)
    assert results.history.residents[2] == pytest.approx(mean)
    assert results.report() == model_class(MM1)().run(**keywords).report()


def test_queue_plot_follows_the_length():
    deck = "GENERATE 8,,,2 | QUEUE 1 | ADVANCE 16 | DEPART 1 | TERMINATE 1 | START 2"
    values, edges, _ = recorded(deck).plot_queue(1, axes()).patches[0].get_data()
    at = dict(zip(edges, values, strict=False))
    assert [at[time] for time in (4, 8, 16, 24)] == [0, 1, 2, 1]
    with pytest.raises(ValueError, match="history.start"):
        run(deck).plot_queue(1, axes())


def test_functions_are_steps_or_segments():
    results = run(
        "Kind FUNCTION RN1,D2 | .4,2/1,5 | Ramp FUNCTION RN1,C2 | 0,1/1,3 | GENERATE 1 | TERMINATE 1 | START 1"
    )
    steps = results.plot_function("kind", axes()).collections[0].get_segments()
    assert [step.tolist() for step in steps] == [[[0, 2], [0.4, 2]], [[0.4, 5], [1, 5]]]
    assert results.plot_function("RAMP", axes()).lines[0].get_xydata().tolist() == [[0, 1], [1, 3]]


def test_histogram_and_utilization():
    blocks = "SEIZE Desk | ADVANCE 5 | RELEASE Desk | TABULATE Ends"
    results = run(f"Ends TABLE AC1,20,20,3 | GENERATE 10 | {blocks} | TERMINATE 1 | START 4")
    values, edges, _ = results.plot_table("Ends", axes()).patches[0].get_data()
    assert (values.tolist(), edges.tolist()) == ([1, 2, 1], [0, 20, 40, 60])
    assert results.plot_utilization(axes()).patches[0].get_width() == pytest.approx(20 / 45)


@pytest.mark.parametrize("keywords", [{"start": 3}, {"start": 5000}, {"start": 500, "warmup": 100}])
def test_queue_plot_peaks_at_the_reports_maximum(keywords):
    results = recorded(MM1, **keywords)
    plot = results.plot_queue("LINE", axes())
    means, maxima = (patch.get_data().values for patch in plot.patches)
    assert [text.get_text() for text in plot.get_legend().texts] == ["mean", "maximum"]
    assert max(maxima) == results.queues["max"]["LINE"]
    assert all(means <= maxima + 1e-6)


def test_a_peak_of_no_duration_shows_in_its_own_interval():
    burst = "GENERATE ,,300,1 | QUEUE 1,5 | DEPART 1,5 | TERMINATE"
    history = recorded(f"{burst} | GENERATE 1 | TERMINATE 1 | START 5000").history
    intervals = zip(pairwise(history.edges), history.maxima["queues"]["1"], strict=True)
    ((start, end, peak),) = [(a, b, peak) for (a, b), peak in intervals if peak]
    assert start <= 300 <= end
    assert peak == 5


TIMER = "GENERATE 100 | TERMINATE 1 | START 1"
HOLDER = "GENERATE ,,,1 | SEIZE 1 | ADVANCE 30 | RELEASE 1 | TERMINATE"
PREEMPTER = "GENERATE ,,20,1 | PREEMPT 1 | ADVANCE 15 | RETURN 1 | TERMINATE"


@pytest.mark.parametrize(
    ("deck", "waiting"),
    [
        (f"GENERATE ,,10,1 | ADVANCE 5 | SEIZE 1 | RELEASE 1 | TERMINATE | {HOLDER}", (2, 3, 0.15)),
        (f"GENERATE ,,10,1 | SEIZE 1 | RELEASE 1 | TERMINATE | {HOLDER}", (1, 2, 0.2)),
        ("GENERATE ,,10,1 | ADVANCE 5 | GATE LS 1 | TERMINATE", (2, 3, 0.85)),
        ("GENERATE ,,10,1 | LINK 1,FIFO", (2, 2, 0.9)),
        (f"{HOLDER} | {PREEMPTER}", (3, -1, 0.15)),
    ],
)
def test_waiting_is_the_time_outside_delays(deck, waiting):
    found = recorded(f"{deck} | {TIMER}").history.waiting
    (only,) = [(at, by, mean) for at in found for by, mean in found[at].items() if mean]
    assert only == pytest.approx(waiting)


def test_a_wait_goes_on_over_a_reset():
    deck = f"GENERATE ,,10,1 | ADVANCE 5 | GATE LS 1 | TERMINATE | {TIMER} | RESET | START 1"
    assert recorded(deck).history.waiting[2] == {3: pytest.approx(1)}


def test_a_functions_axis_starts_near_its_first_x():
    results = run(f"Year FUNCTION AC1,D3 | 1990,1/1991,2/1992,3 | {TIMER}")
    assert 1988 < results.plot_function("YEAR", axes()).get_xlim()[0] < 1990
