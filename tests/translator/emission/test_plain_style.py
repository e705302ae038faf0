"""The passes that make plain output read well. Each keeps the exact model's figures."""

import pytest
from test_plain import END, agree, plain_source

from gpss2simpy.models.loading import execute_plain


def station(name, time):
    return f"QUEUE {name}Q | SEIZE {name} | DEPART {name}Q | ADVANCE {time} | RELEASE {name}"


def written(deck):
    assert agree(deck)
    return plain_source(deck)


def test_the_wait_for_a_request_is_a_with_block():
    source = written(f"GENERATE 7,6 | {station('Desk', '6,5')} | {END}")
    assert (
        "as request:\n            with self.deskq.waiting():\n                yield request"
        in source
    )


def test_a_process_that_gives_up_leaves_the_queue():
    deck = f"GENERATE 2 | {station('Desk', 100)} | TERMINATE | GENERATE 51 | TERMINATE 1 | START 1"
    patience = "if request not in (yield request | self.env.timeout(1)):\n" + " " * 20 + "return"
    results = execute_plain(plain_source(deck).replace("yield request", patience))().run()
    assert (results.queues.entries["DESKQ"], results.queues["max"]["DESKQ"]) == (25, 1)


def test_a_queue_that_is_watched_is_joined_before_the_request():
    watcher = "GENERATE 9,5 | TEST E Q$DeskQ,0 | SAVEVALUE Calm+,1 | TERMINATE"
    assert ".join()" in written(f"{watcher} | GENERATE 7,6 | {station('Desk', '6,5')} | {END}")


def test_stations_share_one_method():
    stations = " | ".join(
        station(*each) for each in [("Saw", "6,5"), ("Mill", "4,2"), ("Oven", "5,1")]
    )
    source = written(f"GENERATE 7,6 | {stations} | {END}")
    assert source.count(".request()") == 1
    assert "yield from self.serve(self.mill, self.millq, 2, 6)" in source


def test_a_shared_method_takes_the_variables_that_it_reads():
    stations = " | ".join(station(name, "P$Work") for name in ("Saw", "Mill"))
    source = written(f"GENERATE 7,6 | ASSIGN Work,(RN2@9) | {stations} | {END}")
    assert "self.serve(self.saw, self.sawq, work)" in source


def test_segments_that_differ_in_their_entities_share_one_method():
    def buyer(n):
        return (
            f"GENERATE ,,,1 | Buyer{n} TEST L X$Stock{n},{n}0 | ADVANCE 3,2 | SAVEVALUE Stock{n}+,25"
            f" | TRANSFER ,Buyer{n}"
        )

    sales = "GENERATE 2,1 | SAVEVALUE Stock1-,3 | SAVEVALUE Stock2-,5"
    source = written(f"{buyer(1)} | {buyer(2)} | {sales} | {END}")
    assert source.count("self.until(") == 1
    assert "stock: plain.Savevalue, limit: int" in source


def test_copies_that_would_need_many_arguments_stay_apart():
    def shop(name, n):
        delays = " | ".join(f"ADVANCE {n + k},{k * n / 10}" for k in range(1, 5))
        return f"SEIZE {name} | {delays} | RELEASE {name}"

    assert (
        written(f"GENERATE 30 | {shop('Saw', 2)} | {shop('Mill', 3)} | {END}").count(".request()")
        == 2
    )


def test_sources_of_one_flow_start_one_method():
    source = written(
        f"GENERATE 16,6,,,2 | TRANSFER ,In | GENERATE 13,6 | In {station('Desk', '6,5')} | {END}"
    )
    assert "yield from" not in source


def test_ways_that_both_release_and_end_share_a_with_block():
    ways = (
        "TRANSFER .3,,Long | ADVANCE 2 | RELEASE Desk | TERMINATE 1 | Long ADVANCE 8 | RELEASE Desk"
    )
    assert ".release(" not in written(f"GENERATE 7,6 | SEIZE Desk | {ways} | {END}")


def test_two_tests_with_one_exit_are_one_condition():
    tests = "TEST L RN2,500,Slow | GATE NU Desk,Slow | SEIZE Desk | ADVANCE 9 | RELEASE Desk"
    source = written(
        f"GENERATE 7,6 | {tests} | TRANSFER ,Out | Slow ADVANCE 3 | Out ADVANCE 1 | {END}"
    )
    assert "yield from" not in source


@pytest.mark.parametrize("block", ["ASSIGN 1,5", "SPLIT 2,,1 | ADVANCE P1"])
def test_no_variable_is_set_for_nothing(block):
    source = written(f"GENERATE 7,6 | {block} | {END}")
    assert " _p1" not in source
    assert "= 0\n" not in source


@pytest.mark.parametrize(
    "blocks",
    [
        # into the middle of a branch, within a loop
        (
            "Top ADVANCE 3 | TRANSFER .3,,Mid | ADVANCE 4 | TRANSFER .3,,Last | Mid ADVANCE 5"
            " | Last ADVANCE 7 | TRANSFER .3,,Top"
        ),
        # out of two loops at once
        (
            "Top ADVANCE 2 | Outer ADVANCE 4 | Inner ADVANCE 5 | TRANSFER .3,,Top | ADVANCE 6"
            " | TRANSFER .3,,Inner | ADVANCE 7 | TRANSFER .3,,Outer"
        ),
    ],
)
def test_a_loop_with_one_way_in_stays_a_loop(blocks):
    source = written(f"GENERATE 7,6 | ADVANCE 1 | {blocks} | {END}")
    assert "follow" not in source
    assert "while True" in source.partition("self.env.process")[2]


def test_kinds_that_share_a_server_and_part_by_a_constant_get_a_loop_each():
    def kind(n):
        return f"GENERATE ,,,2 | ASSIGN 1,{n} | Own{n} ADVANCE {n}0,5 | TRANSFER ,Bus"

    bus = "Bus SEIZE Wire | ADVANCE 4,3 | RELEASE Wire | TEST NE P1,1,Own1 | TRANSFER ,Own2"
    source = written(f"{kind(1)} | {kind(2)} | {bus} | GENERATE 500 | TERMINATE 1 | START 1")
    assert "return self." not in source


def test_ways_that_are_alike_keep_only_their_draw():
    source = written(f"GENERATE 7,6 | TRANSFER .1,,Out | TERMINATE 1 | Out {END}")
    assert "\n        self.rn1.chance(0.1)" in source


def test_sources_without_chance_need_no_method():
    once = "GENERATE ,,40,1 | ADVANCE 3,2 | SAVEVALUE Late,AC1 | TERMINATE"
    source = written(
        f"{once} | GENERATE 25 | SAVEVALUE Months+,1 | TERMINATE | GENERATE 7,6 | {END}"
    )
    assert "at=40, label=" in source
    assert "self.every(25, " in source


def test_a_short_condition_without_a_name_stands_in_its_place():
    test = "Var1 BVARIABLE (Q$DeskQ'L'2) | GENERATE 7,6 | TEST E BV$Var1,1,Out"
    assert "var1" not in written(f"{test} | {station('Desk', '9,5')} | Out {END}")


def test_a_function_follows_those_that_it_chooses_among():
    functions = (
        "Pick FUNCTION RN1,E2 | .5,FN$Short/1,FN$Long | Short FUNCTION RN2,D2 | .5,1/1,2"
        " | Long FUNCTION RN2,D2 | .5,8/1,9"
    )
    assert "lambda" not in written(f"{functions} | GENERATE FN$Pick | {END}")


def test_a_block_that_was_commented_out_is_not_kept():
    assert "SEIZE" not in written(f"GENERATE 7,6 | * SEIZE Desk | ADVANCE 3 | {END}")


def test_stations_with_unlike_delays_are_given_them_as_functions():
    stations = f"{station('Saw', '(Exponential(2,0,5))')} | {station('Mill', 4)}"
    assert "self.serve(self.mill, self.millq, lambda: 4)" in written(
        f"GENERATE 7,6 | {stations} | {END}"
    )


def test_a_station_that_is_chosen_shares_the_method_of_a_named_one():
    chosen = "QUEUE P1 | SEIZE P1 | DEPART P1 | ADVANCE 6,5 | RELEASE P1"
    source = written(
        f"GENERATE 7,6 | ASSIGN 1,(RN2@2+1) | {station('Saw', '6,5')} | {chosen} | {END}"
    )
    assert source.count(".request()") == 1


def test_a_source_that_only_sets_a_constant_starts_the_shared_method():
    kinds = "GENERATE 9,6 | ASSIGN Size,2 | TRANSFER ,Cut | GENERATE 8,6 | ASSIGN Size,3"
    assert "self.env.process(self.cut(size=3))" in written(f"{kinds} | Cut ADVANCE P$Size | {END}")


def test_the_long_ways_of_a_long_method_become_methods():
    def way(n):
        return " | ".join(f"SAVEVALUE {n}+,{k} | ADVANCE {k},1" for k in range(n, n + 9 + n))

    ways = f"TRANSFER .4,,Big | {way(1)} | TRANSFER ,Out | Big {way(2)} | Out {way(3)}"
    assert "yield from self.big()" in written(f"GENERATE 7,6 | {ways} | {END}")


def test_stages_that_may_scrap_a_part_share_a_method_that_says_so():
    def stage(n):
        return (
            f"Stage{n} SEIZE M{n} | ADVANCE {n},1 | RELEASE M{n} | TRANSFER .{n},Stage{n + 1},Bad{n}"
            f" | Bad{n} TRANSFER .4,Scrap,Stage{n}"
        )

    source = written(
        f"GENERATE 7,6 | {stage(2)} | {stage(3)} | Stage4 TERMINATE 1 | Scrap TERMINATE | START 300"
    )
    assert source.count("goes_on = yield from self.work_cycle(") == 1
    assert " in stages:" in source


def test_like_tests_in_a_row_become_a_loop():
    rows = " | ".join(f"Try{n} TEST E P1,{n},Try{n + 1} | SAVEVALUE Seen{n}+,1" for n in range(4))
    source = written(f"GENERATE 7,6 | ASSIGN 1,(RN2@4) | {rows} | Try4 {END}")
    assert source.count("+= 1") == 1


@pytest.mark.parametrize("dialect", ["world", "classic", "h"])
def test_a_bounded_source_is_one_line(dialect):
    deck = f"GENERATE 9,4,30,5 | ADVANCE 3,2 | TERMINATE | GENERATE 7,6 | {END}"
    assert agree(deck, dialect)
    assert "first=30, limit=5" in " ".join(plain_source(deck, dialect).split())


def test_text_that_looks_like_a_stand_in_stays_text():
    stations = f"{station('Saw', '6,5')} | {station('Mill', 4)}"
    assert agree(
        f'GENERATE 7,6 | {stations} | SAVEVALUE Word,"self.facility(p1) self.__0()" | {END}'
    )


def test_visits_record_a_tag_that_nothing_reads_and_the_count_after_its_loop():
    rounds = "ASSIGN 1,7 | ASSIGN 2,3 | Again ADVANCE P2 | LOOP 2,Again"
    model = execute_plain(written(f"GENERATE 7,6 | {rounds} | {station('Desk', 1)} | {END}"))()
    model.visits.start(parameters=[1, 2])
    visits = model.run().visits
    assert (set(visits.p1), set(visits.p2)) == ({7}, {0})
