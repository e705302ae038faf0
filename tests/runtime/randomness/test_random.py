"""Random numbers, against figures from published reports."""

import numpy as np
import pytest

from simpy_gpss import Limits, dialects
from simpy_gpss.core.errors import Stop
from simpy_gpss.randomness.generators import MODULUS, Minuteman, Tally, Wolverine
from simpy_gpss.randomness.lookups import make_lookup
from simpy_gpss.randomness.streams import Streams
from support import model_class, run, saved

LINE = "GENERATE 10,5 | ADVANCE 8,4 | TERMINATE 1 | START 50"


def test_world_stream_1_begins_as_in_reports():
    stream = Minuteman(Tally(), 1)
    assert [stream.fraction() for _ in range(9)] == [
        *(0.842366, 0.777717, 0.880991, 0.260493, 0.463553, 0.083898, 0.022383, 0.948592, 0.344245)
    ]


def test_world_draws_of_different_widths_share_a_stream():
    deck = (
        "GENERATE 1 | SAVEVALUE 1+,(RN125/10) | SAVEVALUE 2+,(Exponential(125,0,500)/10)"
        " | TERMINATE 1 | START 10"
    )
    assert saved(deck) == pytest.approx({1: 402.6, 2: 810.083}, abs=0.001)


def test_world_draws_follow_the_byte_rule():
    def stream_bytes(state):
        while True:
            state = state * 397204094 % MODULUS
            yield from state.to_bytes(4, "little")[:3]

    source, stream = stream_bytes(7), Minuteman(Tally(), 7)
    for count in [1_000_000, 1000, 3, 1, 257, 2**30, 2**62 + 1] * 3000:
        bits, expected = (count - 1).bit_length(), count
        while expected >= count:
            taken = bytes(next(source) for _ in range((bits + 7) // 8))
            expected = int.from_bytes(taken, "little") % 2**bits
        assert stream.below(count) == expected


@pytest.mark.parametrize("dialect", ["classic", "world"])
def test_seeds(dialect):
    model = model_class(LINE, dialect)
    clocks = [model(seed=seed).run().clock for seed in (None, None, 1, 1, 2)]
    assert clocks[0] == clocks[1] != clocks[2] == clocks[3] != clocks[4]


def test_rmult_sets_the_state_of_a_world_stream():
    draw = "GENERATE 1 | SAVEVALUE 1,RN{} | TERMINATE 1 | START 1"
    assert saved("RMULT 125 | " + draw.format(1)) == saved(draw.format(125))


def test_alias_sampling_has_the_probabilities():
    results = run(
        "Kind FUNCTION RN1,D3 | .1,1/.4,2/1,3 | GENERATE 1 | QUEUE FN$Kind | TERMINATE 1 | START 10000"
    )
    assert list(results.queues.entries) == pytest.approx([1000, 3000, 6000], abs=4 * 50)


@pytest.fixture(params=[(dialects.WORLD, None), (dialects.H, None), (dialects.WORLD, 5)])
def streams(request):
    """One of each kind of generator."""
    return Streams(*request.param, Limits())


def test_seeded_stream_is_numpys_pcg64():
    stream = Streams(dialects.WORLD, 5, Limits())[3]
    bits = np.random.PCG64(np.random.SeedSequence(5, spawn_key=(3, 0)))
    expected = np.random.Generator(bits).random(10_000).tolist()
    assert [stream.fraction() for _ in expected] == expected


def test_antithetic_stream_mirrors_its_twin():
    plain, mirrored = Wolverine(Tally(), 9), Wolverine(Tally(), -9)
    assert all(mirrored.fraction() == 1 - plain.fraction() for _ in range(100))


def test_every_draw_grows_the_tally(streams):
    stream, points = streams[1], [(0.5, 1), (1, 2)]
    draws = [
        *(stream.fraction, stream.closed_fraction, stream.per_mille, streams[2].fraction),
        lambda: stream.below(1),
        lambda: stream.chance(0.5),
        lambda: stream.normal(0, 1),
        lambda: stream.normal(0, 1),  # the spare
        make_lookup("F", "discrete", stream, points, True),
        make_lookup("F", "continuous", stream, points, False),
    ]
    for rmult in (7, 8):
        for draw in draws:
            before = streams.tally.draws
            draw()
            assert streams.tally.draws > before
        streams.reseed(1, rmult)


@pytest.mark.parametrize("alias", [False, True])
def test_function_follows_rmult(streams, alias):
    lookup = make_lookup("F", "continuous", streams[1], [(0, 0), (1, 9)], alias)
    runs = []
    for _ in range(2):
        streams.reseed(1, 7)
        runs.append([lookup() for _ in range(5)])
    assert runs[0] == runs[1]


@pytest.mark.parametrize("count", [0, -1, 2**63, 2**70, float("nan")])
def test_impossible_number_of_choices(streams, count):
    with pytest.raises(OverflowError):
        streams[1].below(count)


def test_huge_ranges(streams):
    assert 0 <= streams[1].below(2**63 - 1) < 2**63 - 1
    assert streams[1].duniform(2**70 + 1, 2**70 + 1) == 2**70 + 1


def test_shape_that_is_no_number_is_refused(streams):
    with pytest.raises(Stop):
        streams[1].beta(0, 1, 1, float("nan"))


def test_level_part_of_a_function_gives_no_negative_zero():
    assert repr(make_lookup("F", "continuous", lambda: 0.5, [(1, 0), (2, 1)], False)()) == "0.0"
