"""A loop in which the clock never moves stops a plain model as it does the exact one."""

import pytest

from gpss2simpy import translate
from gpss2simpy.models.loading import execute_plain
from simpy_gpss import Limits, SimulationError
from support import cards

ENTITIES = "T TABLE 7,1,1,5 | M MATRIX ,2,2 | INITIAL X$A,0"


def looping(body, rounds):
    deck = f"{ENTITIES} | Rounds EQU 2 | GENERATE 10 | ASSIGN 1,Rounds | Top {body} | LOOP 1,Top"
    source = translate(cards(f"{deck} | Out TERMINATE 1 | START 20"), "world", plain=True)
    return execute_plain(source)(rounds=rounds, limits=Limits(steps=3000))


@pytest.mark.parametrize(
    "body",
    [
        "ADVANCE X$A",
        "SEIZE F | RELEASE F",
        "SAVEVALUE A,1",
        "MSAVEVALUE M,1,1,1",
        "LOGIC S Flag",
        "QUEUE Q | DEPART Q",
        "TABULATE T",
        "PRIORITY 2",
        "JOIN G,1",
        "TEST E X$A,0,Out",
        "TEST G AC1,0,Out",
    ],
)
def test_only_a_loop_beyond_the_limit_stops(body):
    assert looping(body, 900).run().clock == 200
    with pytest.raises(SimulationError, match=r"clock never moves.*--limit steps") as caught:
        looping(body, 100_000).run()
    assert caught.value.clock == 10


def test_the_code_around_a_run_has_no_limit():
    model = looping("SAVEVALUE A+,1", 1)
    for _ in range(50_000):
        model.a.value += 1
    assert model.run().savevalues.value["A"] == 50_020
