"""Random numbers, against figures from published reports."""

import pytest

from simpy_gpss.randomness.generators import MODULUS, Minuteman, Tally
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


def test_blocks_of_numbers_follow_the_byte_rule():
    def stream_bytes(state):
        while True:
            state = state * 397204094 % MODULUS
            yield from state.to_bytes(4, "little")[:3]

    source, stream = stream_bytes(7), Minuteman(Tally(), 7)
    for count in [1_000_000, 1000, 3, 1, 2**30] * 3000:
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
