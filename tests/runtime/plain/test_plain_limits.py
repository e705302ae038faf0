"""An endless loop, or an operand that GPSS refuses, stops a plain model as it does the exact one."""

import pytest

from gpss2simpy import translate
from gpss2simpy.models.loading import execute_plain
from simpy_gpss import Limits, SimulationError
from support import cards, model_class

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


@pytest.mark.parametrize(
    ("block", "odd", "cause"),
    [
        ("TRANSFER Size,,Out", 1500, "probability cannot be 1.5"),
        ("SPLIT Size,Out", -1, "into -1 copies"),
        ("SPLIT Size,Out,2", -1, "into -1 copies"),
        ("COUNT E 1,1,Size,0,Q", 0, "from 1 to 0"),
        ("SELECT NU 1,Size,2", 3, "from 3 to 2"),
        ("ADOPT Size", 0, "no assembly set 0"),
    ],
)
def test_an_operand_out_of_range_stops_the_run(plain, block, odd, cause):
    deck = f"Size EQU 2 | GENERATE 10 | {block} | SAVEVALUE 1+,1 | Out TERMINATE 1 | START 2"
    model = model_class(deck, "world", plain)
    assert model().run().clock > 0
    with pytest.raises(SimulationError, match=cause):
        model(size=odd).run()


@pytest.mark.parametrize(("offset", "draws"), [(0, 1), (3, 0)])
def test_gpss_h_draws_a_first_interval_even_for_a_limit_of_0(plain, offset, draws):
    deck = (
        " SIMULATE | INITIAL X1,1 | INITIAL X2,1 | GENERATE 5,2,X1,X2 | TERMINATE"
        " | GENERATE 50 | TERMINATE 1 | START 1 | END"
    )
    results = model_class(deck, "h", plain)(x1=offset, x2=0).run()
    assert sum(row["count"] for row in results.rows["streams"]) == draws
