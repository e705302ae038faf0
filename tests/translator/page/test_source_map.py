"""Which lines of the Python a deck's line leads to."""

from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from gpss2simpy.verifying.plain import checked_plain
from support import cards


def test_time_of_a_population_is_no_block_number():
    deck = "GENERATE ,,3,1 | ADVANCE 1 | SAVEVALUE 1,C1 | ADVANCE 2 | TERMINATE 1 | START 1"
    written = checked_plain(check_text(cards(deck), Options("world")))
    (row,) = (n for n, text in enumerate(written.source.split("\n"), 1) if "at=3" in text)
    assert [line.number for line, rows in written.counterparts().items() if row in rows] == [1]
