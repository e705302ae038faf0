"""The record of each stay, in both kinds of model."""

import math
import pickle
import tracemalloc

import pandas as pd
import pytest
import simpy

import simpy_gpss
from gpss2simpy import translate
from gpss2simpy.cli import main
from gpss2simpy.models.loading import execute_plain
from simpy_gpss import ParameterError
from simpy_gpss.model.base import engine_of
from support import MM1, SAMPLES, cards, model_class

both_kinds = pytest.mark.parametrize("plain", [False, True], ids=["exact", "plain"])
SECTIONS = {"queue": "queues", "facility": "facilities", "storage": "storages", "chain": "chains"}
JAM = (
    "GENERATE 10 | QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 25 | RELEASE Desk | TERMINATE 1"
)


def class_of(deck, plain, dialect="world"):
    if plain:
        return execute_plain(translate(cards(deck), dialect, plain=True))
    return model_class(deck, dialect)


def recording(deck, plain=False, dialect="world", parameters=(), **keywords):
    model = class_of(deck, plain, dialect)(**keywords)
    model.visits.start(parameters=parameters)
    return model


def times(results, kind):
    """Transaction, requested, started and ended, with None for NaN."""
    visits = results.visits.query("kind == @kind")[["transaction", "requested", "started", "ended"]]
    return [tuple(None if math.isnan(v) else v for v in row) for row in visits.to_numpy()]


@both_kinds
def test_ninetieth_percentile_of_mm1(plain):
    visits = recording(MM1, plain, seed=1).run(40_000).visits.query("kind == 'queue'")
    # P(wait > t) = load × exp(-(1/5 - 1/10) t), at a load of 0.5
    theory = 10 * math.log(0.5 / 0.1)
    assert (visits.ended - visits.started).quantile(0.9) == pytest.approx(theory, rel=0.06)


@both_kinds
@pytest.mark.parametrize("dialect", ["classic", "world", "h"])
def test_visits_agree_with_the_report(plain, dialect):
    deck = (
        "Pool STORAGE 2 | GENERATE 10,9,,200 | QUEUE Whole | LINK Shelf,FIFO,Go | Go QUEUE Line"
        " | SEIZE Desk | DEPART Line | ADVANCE 8,7 | RELEASE Desk | UNLINK Shelf,Go,1 | ENTER Pool"
        " | ADVANCE 18,9 | LEAVE Pool | DEPART Whole | TERMINATE 1 | START 200"
    )
    results = recording(deck, plain, dialect).run()
    groups = results.visits.groupby(["kind", "name"])
    assert len(groups) == 5
    for (kind, name), visits in groups:
        row = getattr(results, SECTIONS[kind]).loc[name]
        assert len(visits) == row.entries
        assert (visits.ended - visits.started).mean(skipna=False) == pytest.approx(row.mean_time)


@both_kinds
@pytest.mark.parametrize("dialect", ["world", "h"])
def test_unfinished_stays_and_earlier_results(plain, dialect):
    model = recording(JAM, plain, dialect)
    early = model.run(until=38)
    model.run(until=200)
    expected = [(1, 10, 10, 35), (2, 20, 35, None), (3, 30, None, None)]
    assert times(early, "facility") == expected
    assert times(early, "queue") == [(1, 10, 10, 10), (2, 20, 20, 35), (3, 30, 30, None)]
    assert times(pickle.loads(pickle.dumps(early)), "facility") == expected


@both_kinds
def test_visits_of_the_warmup_do_not_count(plain):
    results = recording(JAM, plain).run(until=95, warmup_time=38)
    assert times(results, "facility")[:2] == [(4, 40, 85, None), (5, 50, None, None)]
    assert results.visits.requested.min() == 40


@both_kinds
def test_clear_begins_anew(plain):
    model = recording(f"{JAM} | START 3 | CLEAR | START 1", plain)
    model.run()
    first, second = (times(report, "facility") for report in model.reports)
    assert first[:3] == [(1, 10, 10, 35), (2, 20, 35, 60), (3, 30, 60, 85)]
    assert second == [(1, 10, 10, 35), (2, 20, 35, None), (3, 30, None, None)]


@both_kinds
def test_a_preempted_stay_is_one_visit(plain):
    deck = (
        "GENERATE 1,,,1 | SEIZE Desk | ADVANCE 10 | RELEASE Desk | TERMINATE 1"
        " | GENERATE 4,,,1 | PREEMPT Desk | ADVANCE 3 | RETURN Desk | TERMINATE | START 1"
    )
    assert times(recording(deck, plain).run(), "facility") == [(1, 1, 1, 14), (2, 4, 4, 7)]


@both_kinds
def test_units_leave_in_parts_and_by_another(plain):
    deck = (
        "Bin STORAGE 9 | GENERATE 1,,,2 | ENTER Bin,3 | TERMINATE"
        " | GENERATE 10,,,3 | LEAVE Bin,2 | TERMINATE 1 | START 3"
    )
    visits = times(recording(deck, plain).run(), "storage")
    assert [row[1:] for row in visits] == [(1, 1, 20), (2, 2, 30)]


def test_a_copy_ends_its_parents_stay():
    deck = (
        "GENERATE 1,,,2 | QUEUE Line | ASSIGN 1,(30-10#AC1) | SPLIT 1,Copy | TERMINATE"
        " | Copy ADVANCE P1 | DEPART Line | TERMINATE 1 | START 2"
    )
    assert times(recording(deck).run(), "queue") == [(1, 1, 1, 21), (2, 2, 2, 12)]


def test_giving_up_and_the_hosts_requests():
    class Impatient(simpy_gpss.Model):
        def setup(self):
            self.desk = self.facility("DESK")
            self.generate(self.customer, times=[1])

        def customer(self, xact):
            yield xact.seize(self.desk, within=2)

    def host(patience):
        with model.desk.request() as request:
            yield request | env.timeout(patience)
            yield env.timeout(10 * request.triggered)

    env = simpy.Environment()
    model = Impatient(env)
    model.visits.start(parameters=["size"])
    env.process(host(1))
    env.process(host(5))
    model.start()
    env.run(20)
    assert times(model.results(), "facility") == [(0, 0, 0, 10), (0, 0, None, 5), (1, 1, None, 3)]


@pytest.mark.parametrize("kind", ["facility", "storage"])
def test_a_shared_resource(kind):
    env = simpy.Environment()
    desk = simpy.Resource(env)
    take, give = ("SEIZE", "RELEASE") if kind == "facility" else ("ENTER", "LEAVE")
    deck = f"GENERATE 1,,,1 | {take} Desk | ADVANCE 2 | {give} Desk | TERMINATE 1"
    deck = deck if kind == "facility" else f"Desk STORAGE 1 | {deck}"
    model = recording(deck, env=env, resources={"DESK": desk})

    def host():
        with desk.request() as request:
            yield request
            yield env.timeout(5)

    env.process(host())
    env.run(model.start(1))
    assert times(model.results(), kind) == [(1, 1, 5, 7)]


@both_kinds
def test_chosen_parameters(plain):
    deck = (
        "GENERATE 10 | ASSIGN Kind,(AC1/10) | ASSIGN 2,7 | QUEUE Line | ADVANCE (P$Kind+P2)"
        " | DEPART Line | TERMINATE 1 | START 2"
    )
    visits = recording(deck, plain, parameters=["kind", 2]).run().visits
    assert list(visits.columns[6:]) == ["p_kind", "p2"]
    assert (list(visits.p_kind), list(visits.p2)) == ([1, 2], [7, 7])


@both_kinds
def test_named_gives_a_recorded_names_number_in_any_letter_case(plain):
    deck = (
        "GENERATE 10 | ASSIGN Sort,Big | TRANSFER ,Serve | GENERATE 14 | ASSIGN Sort,Small"
        " | Serve SEIZE Desk | ADVANCE 3 | RELEASE Desk | TERMINATE 1 | START 3"
    )
    model = recording(deck, plain, parameters=["sort"])
    sorts = list(model.run().visits["sort"])
    assert sorts == [model.named(name) for name in ("Big", "small", "BIG")]
    assert sorts[0] != sorts[1]
    if not plain:
        assert model.named("Serve") == 6


def test_a_plain_model_shows_a_parameter_that_nothing_reads_and_refuses_an_unknown_one():
    deck = "GENERATE 10 | ASSIGN Size,(AC1/10) | QUEUE Line | DEPART Line | TERMINATE 1 | START 2"
    assert list(recording(deck, True, parameters=["size"]).run().visits["size"]) == [1, 2]
    assert recording(deck, False, parameters=["absent"]).run().visits.absent.isna().all()
    with pytest.raises(ParameterError, match="no process has had .* absent"):
        recording(deck, True, parameters=["absent"]).run()


@both_kinds
def test_a_decks_name_does_not_hide_the_recorder(plain):
    model = class_of(f"{JAM.replace('Line', 'Visits')} | START 1", plain)()
    engine_of(model).visits.start()
    assert set(model.run().visits.name) == {"VISITS", "DESK"}


@both_kinds
def test_a_decks_parameter_may_be_called_visits(plain):
    deck = "Visits EQU 3 | GENERATE Visits | TERMINATE 1 | START 1"
    assert class_of(deck, plain)(visits=5).run().clock == 5


@both_kinds
def test_recording_must_begin_before_the_run(plain):
    model = class_of(MM1, plain)()
    with pytest.raises(ValueError, match=r"visits\.start"):
        _ = model.run().visits
    with pytest.raises(simpy_gpss.ParameterError, match="before the run"):
        model.visits.start()


@pytest.fixture
def command(monkeypatch):
    def exit_status(*words):
        monkeypatch.setattr("sys.argv", ["gpss2simpy", *map(str, words)])
        try:
            return main() or 0
        except SystemExit as stop:
            return stop.code or 0

    return exit_status


@pytest.mark.parametrize("commands", ["START 5", "START 3 | RESET | START 9", "START 3 | CLEAR"])
def test_the_file_has_the_visits_of_the_results(command, tmp_path, commands):
    deck, file = tmp_path / "jam.gps", tmp_path / "visits.csv"
    deck.write_text(cards(f"{JAM} | {commands}"))
    for _ in range(2):
        assert command("run", deck, "--dialect", "world", "--visits", file) == 0
    order = ["transaction", "kind"]
    expected = recording(deck.read_text()).run().visits.sort_values(order, ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_csv(file).sort_values(order, ignore_index=True), expected)


def test_text_stays_text_and_other_files_stay(command, tmp_path):
    deck, file = tmp_path / "note.gps", tmp_path / "visits.csv"
    text = cards('GENERATE 1 | ASSIGN Note,"=1+1" | QUEUE Line | TERMINATE 1 | START 1')
    deck.write_text(text)
    assert command("run", deck, "--visits", file, "--visit-parameter", "Note") == 0
    assert file.read_text().splitlines()[1] == "1,queue,LINE,1.0,1.0,,'=1+1"
    assert command("run", deck, "--visits", deck) != 0
    assert deck.read_text() == text


def test_the_file_is_written_in_flat_memory(command, tmp_path):
    def peak(count):
        tracemalloc.start()
        options = ("--start", count, "--visits", tmp_path / "v.csv", "--visit-parameter", 1)
        assert command("run", SAMPLES / "workshop.gps", *options) == 0
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(1500) < peak(100) + 250_000


@pytest.mark.parametrize(
    "options", [("--warmup-time", 50, "--until", 20), ("--limit", "transactions=2")]
)
def test_a_run_that_is_refused_or_fails_keeps_the_earlier_file(command, tmp_path, options):
    file = tmp_path / "visits.csv"
    assert command("run", SAMPLES / "workshop.gps", "--start", 5, "--visits", file) == 0
    before = file.read_bytes()
    assert command("run", SAMPLES / "workshop.gps", *options, "--visits", file) != 0
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (before, [file])
