"""For each pass that makes plain code readable, the deck on which it is easiest to get wrong."""

import pytest

from gpss2simpy.emission.plain.module import emit
from gpss2simpy.models.loading import execute, execute_plain
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from gpss2simpy.verifying.plain.figures import differences
from simpy_gpss import SimulationError
from support import cards

TIMER = "GENERATE 200 | TERMINATE 1 | START 1"
SERVE = "SEIZE Desk | ADVANCE 3,2 | RELEASE Desk"
READ = "ASSIGN 1,RN1 | ADVANCE (P1/999)"
TWO_WAYS_IN = (
    "GENERATE 9,2 | TRANSFER .5,One,Two | One ADVANCE 3,1 | SAVEVALUE 1+,1 | TRANSFER .3,Two,Out"
    f" | Two {SERVE} | TRANSFER .3,One,Out | Out SAVEVALUE 2+,1 | TERMINATE"
)


def each(text, numbers):
    return " | ".join(text.format(n=n, next=n + 1) for n in numbers)


def station(server, line):
    return (
        f"SEIZE {server} | ADVANCE 2,1 | TEST G P1,0,Past{server} | QUEUE {line} | ADVANCE 3,1"
        f" | DEPART {line} | Past{server} RELEASE {server}"
    )


DECKS = {
    "a drawn jump whose ways are alike": (
        f"Way FUNCTION RN1,D2 | .5,One/1,Two | GENERATE 5,2 | {SERVE} | TRANSFER FN,Way"
        " | One TERMINATE | Two TERMINATE"
    ),
    "a truth that is looked for in a group": (
        "GENERATE 5,2 | JOIN Seen,0 | EXAMINE Seen,(RN1>500),Out | SAVEVALUE 1+,1 | Out TERMINATE"
    ),
    "a drawn jump with one way": (
        "Way FUNCTION RN1,D2 | .5,One/1,One | GENERATE 5,2 | TRANSFER ,FN$Way"
        f" | One {SERVE} | TERMINATE"
    ),
    "a timer that ends in an ASSIGN": f"{TWO_WAYS_IN} | GENERATE 90 | ASSIGN 1,RN1 | TERMINATE 1",
    "a loop that is left with a facility and without": (
        "GENERATE 9,2 | Outer ADVANCE 1 | Inner ADVANCE 2,1 | TRANSFER .3,,Free | SEIZE Desk"
        " | ADVANCE 1 | TRANSFER .3,,Holds | RELEASE Desk | TRANSFER ,Inner"
        " | Free SAVEVALUE 1+,1 | ADVANCE 1 | TRANSFER .5,Again,Maybe"
        " | Holds ADVANCE 1 | RELEASE Desk | TRANSFER .5,Again,Maybe"
        " | Again ADVANCE 1 | TRANSFER ,Outer | Maybe ADVANCE 2 | TRANSFER .5,,Outer | TERMINATE"
    ),
    "a function that is called before the one it may choose": (
        "Outer FUNCTION RN1,E2 | .99,3/1,FN$Inner | Drawn VARIABLE FN$Outer | First EQU (V$Drawn)"
        " | Inner FUNCTION RN1,D2 | .5,1/1,2 | GENERATE 3,1 | ADVANCE FN$Outer"
        " | SAVEVALUE 1,First | TERMINATE"
    ),
    "entities that only a product reads": (
        "GENERATE 3,1 | TEST NE (F1#F7#LS3#Q5),0,Out | SAVEVALUE 1+,1 | Out TERMINATE"
    ),
    "a source with a limit of 0": "GENERATE 5,,,0 | SAVEVALUE 1+,1 | TERMINATE",
    "stations whose queue may not exist": (
        "GENERATE 9,3 | ASSIGN 1,(RN2@3) | ASSIGN 2,(P1#2)"
        f" | {station('Lathe', 'P1')} | {station('Mill', 'P2')} | TERMINATE"
    ),
    "more holds than Python can nest": (
        f"GENERATE 30,1 | {each('SEIZE {next} | ADVANCE .1', range(25))}"
        f" | {each('RELEASE {n} | ADVANCE .1', range(25, 0, -1))} | TERMINATE"
    ),
    "more ways to release than Python can indent": (
        "GENERATE 3,1 | SEIZE Desk | "
        + each("At{n} ADVANCE .01 | TRANSFER .99,,At{next} | RELEASE Desk | TERMINATE", range(110))
        + " | At110 RELEASE Desk | TERMINATE"
    ),
    "more ways into a method than Python can indent": (
        "GENERATE 3,1 | "
        + each("At{n} TRANSFER .99,,At{next} | SAVEVALUE {next},1 | TRANSFER ,Last", range(110))
        + f" | At110 ADVANCE 1 | Last {SERVE} | TERMINATE | GENERATE 9 | ADVANCE 1 | TRANSFER ,Last"
    ),
}


def kinds(first="ASSIGN Size,1", then="", size="Size"):
    """Two kinds of arrival that set three parameters each."""
    small = f"{first} | Amid ASSIGN Work,2 | ASSIGN Lane,1".replace(
        "Amid ", "Amid " * ("Amid" in then)
    )
    return (
        f"Dock STORAGE 3 | GENERATE 6,4 | TRANSFER .5,,Big | {small} | TRANSFER ,Both"
        " | Big ASSIGN Lane,2 | ASSIGN Size,2 | ASSIGN Work,4"
        " | Both QUEUE P$Lane | ENTER Dock,P$Size | DEPART P$Lane | ADVANCE P$Work,1"
        f" | LEAVE Dock,P$Size | {then or 'ADVANCE 1'} | TERMINATE"
    ).replace("Size", size)


CHECKPOINTS = (
    "Base EQU 1 | "
    + each("At{n} EQU Base+{n}", range(2, 9))
    + f" | GENERATE 5,2 | {SERVE} | "
    + each("Try{n} TEST E XN1,At{n},Try{next} | SAVEVALUE Seen{n},C1", range(2, 9))
    + " | Try9 TERMINATE"
)
PICK = "Pick FUNCTION RN1,D2 | .4,Left/1,Right | GENERATE 5,2 | SAVEVALUE FN$Pick+,1"
FORMS = {
    "constants of each kind": (kinds(), "with kind.queue.waiting():"),
    "a field that is called as the record": (kinds(size="Kind"), "kind.kind_"),
    "a field that changes later": (kinds(then="ASSIGN Work+,1"), "work += 1"),
    "a jump among the constants": (kinds(then="TRANSFER .3,,Amid"), "lane = 1"),
    "a computed jump among the constants": (kinds(then="TRANSFER .3,,4"), "lane = 1"),
    "fields that a chain reads": (
        kinds(then="LINK Pile,FIFO,Free | Free UNLINK Pile,Out,1,Work,2 | Out ADVANCE 1"),
        'self.p["WORK"] = 2',
    ),
    "checkpoints": (CHECKPOINTS, 'self.savevalue(f"SEEN{n}")'),
    "a checkpoint that something else reads": (
        f"{CHECKPOINTS} | GENERATE 50 | SAVEVALUE Copy,X$Seen3 | TERMINATE",
        "(self.at3, self.seen3)",
    ),
    "a function that selects": (f"{PICK} | TERMINATE", '(0.4, self.savevalue("LEFT"))'),
    "a function that selects and is a value": (
        f"{PICK} | SAVEVALUE Last,FN$Pick | TERMINATE",
        'self.named("LEFT")',
    ),
    "no empty line, though the first is": (
        (
            "GENERATE 3,1 | COUNT L Idle,1,4,1,Q | TEST E P$Idle,0,Both | SAVEVALUE 1+,1"
            " | Both SELECT MIN Best,2,3,,Q | QUEUE P$Best | ADVANCE 9,2 | DEPART P$Best | TERMINATE"
        ),
        "self.queue_range(1, 4)",
    ),
    "a settled test whose other way alone waits": (
        "GENERATE 5 | ASSIGN 1,1 | TEST E P1,2,Out | ADVANCE 3 | Out SAVEVALUE 1+,P1 | TERMINATE",
        "timeout(3)",
    ),
    "a second unit within the hold of a first": (
        (
            "Line STORAGE 9 | GENERATE 4,3 | ENTER Line | ADVANCE 2,1 | TRANSFER .4,,One | ENTER Line"
            " | ADVANCE 3,1 | LEAVE Line | One ADVANCE 1 | LEAVE Line | TERMINATE"
        ),
        "with self.line.request() as line_request:",
    ),
    "units that a loop gathers": (
        (
            "Line STORAGE 30 | GENERATE 4,3 | ASSIGN 1,3 | More ENTER Line | ADVANCE 2,1 | LOOP 1,More"
            " | LEAVE Line | ADVANCE 1 | LEAVE Line | ADVANCE 1 | LEAVE Line | TERMINATE"
        ),
        "plain.release(self.line)",
    ),
    "a computed LEAVE that cannot be the outer storage": (
        (
            "Park STORAGE 4 | Cart STORAGE 2 | Bag STORAGE 2 | GENERATE 4,3 | ENTER Park"
            " | TRANSFER .5,,Big | ENTER Bag | ASSIGN Tool,Bag | TRANSFER ,Shop | Big ENTER Cart"
            " | ASSIGN Tool,Cart | Shop ADVANCE 9,5 | LEAVE P$Tool | LEAVE Park | TERMINATE"
        ),
        "with self.park.request() as request:",
    ),
    "like choices after a wait": (
        "North STORAGE 2 | South STORAGE 3 | "
        + each(
            "GENERATE 9,{n} | TRANSFER BOTH,,Else{n} | TEST GE R$North,{n} | ASSIGN Dock,North"
            " | TRANSFER ,In | Else{n} TEST GE R$South,{n} | ASSIGN Dock,South | TRANSFER ,In",
            (1, 2),
        )
        + " | In ENTER P$Dock | ADVANCE 15,9 | LEAVE P$Dock | TERMINATE",
        "dock = yield from self.wait_for_dock(units=2)",
    ),
    "a constant variable": (
        "Mean VARIABLE 4 | GENERATE 5,2 | ADVANCE V$Mean | TERMINATE",
        "self.mean = 4",
    ),
    "a question that the code turns round": (
        f"GENERATE 5,2 | GATE NU Desk,Out ;Desk free? | {SERVE} | Out TERMINATE",
        "if self.desk.busy:  # Desk free? If not:",
    ),
    "runs that are written out": (
        f"GENERATE 5,2 | {SERVE} | TERMINATE 1 | {each('START 9 | RESET', range(4))}",
        "for _ in range(4):",
    ),
    "a deep hold": (
        (
            "GENERATE 4,3 | ASSIGN 1,(RN2@3) | TRANSFER .2,,Out | ADVANCE 1 | TRANSFER .2,,Out | ADVANCE 1"
            " | SEIZE Desk | TRANSFER .2,,Free | ADVANCE P1 | TRANSFER .2,,Free | ADVANCE 1 | ADVANCE 2,1"
            " | Free RELEASE Desk | Out SAVEVALUE 1+,1 | TERMINATE"
        ),
        "yield from self.use_desk(delay)",
    ),
}


def inspected(source):
    """Two stations that may scrap the part, and then the first again."""
    loop = (
        "{0}go SEIZE {0} | ADVANCE 2,1 | RELEASE {0} | TRANSFER .9,,{0}ok | TERMINATE"
        " | {0}ok TRANSFER .2,,{0}go"
    )
    first, second = f"Saw{source}", f"Mill{source}"
    return (
        f"GENERATE 9,2 | {loop.format(first)} | {loop.format(second)} | ADVANCE 1 | ADVANCE V$Mean"
        f" | SEIZE {first} | ADVANCE 1 | RELEASE {first} | SAVEVALUE 1+,1 | TERMINATE"
    )


def checkpoints(source):
    test = "Try@{n} TEST G XN1,{n},Try@{next} | SAVEVALUE Seen@{n},C1"
    tests = each(test, range(2, 8))
    return f"GENERATE 5,2 | ADVANCE 2,1 | ADVANCE 1 | ADVANCE 3 | {tests} | Try@8 ADVANCE 1 | TERMINATE".replace(
        "@", source
    )


DECKS |= {
    "a variable that stands in place and calls a constant one": (
        "Size VARIABLE V$Base+RN1/999 | Base VARIABLE 4 | GENERATE 5,2 | ASSIGN Size,V$Size"
        " | ADVANCE P$Size | TERMINATE"
    ),
    "a choice that is all of a long method": (
        "GENERATE 5,2 | TRANSFER .5,,Big | ASSIGN 1,RN1 | "
        + each("ADVANCE (P1/{n}000)", range(1, 14))
        + " | TRANSFER ,Out | Big ASSIGN 1,RN2 | "
        + each("ADVANCE (P1/{n}500)", range(1, 14))
        + " | Out SAVEVALUE 1+,P1 | TERMINATE"
    ),
    "stages within a shared method": f"Mean VARIABLE 4 | {inspected('A')} | {inspected('B')}",
    "apostrophes around a stage's delay": "Mean VARIABLE 4 | "
    + inspected("A")
    .replace("SawA | ADVANCE 2,1", "SawA | ADVANCE V$Mean ;it's one")
    .replace("MillA | ADVANCE 2,1", "MillA | ADVANCE 3,2 ;it's two"),
    "a retest with an `or` among its terms": (
        "INITIAL LS1 | INITIAL LS9 | GENERATE 5 | TRANSFER BOTH,,Else | TEST NE ((LS1'OR'LS2)#LS3),0"
        " | SAVEVALUE 1+,1 | TERMINATE | Else GATE LS 9 | SAVEVALUE 2+,1 | TERMINATE"
    ),
    "two tables that share a loop": f"{checkpoints('1')} | {checkpoints('2')}",
    "checkpoints whose base changes after them": f"{CHECKPOINTS} | Base EQU 9",
    "a parameter that is called as a search's variable": (
        "GENERATE 4,3 | TRANSFER .2,,Out | ADVANCE 1 | TRANSFER .2,,Out | ADVANCE 1 | SEIZE Desk"
        " | TRANSFER .2,,Free | ADVANCE 1 | TRANSFER .2,,Free | ADVANCE 1"
        " | COUNT L 1,1,4,1,Q | Free RELEASE Desk | Out ASSIGN Each,RN1 | SAVEVALUE 1+,P$Each | TERMINATE"
    ),
}
DECKS |= {name: deck for name, (deck, _) in FORMS.items()}


@pytest.mark.parametrize("name", FORMS)
def test_pass_applies_only_where_it_is_sure(name):
    deck, code = FORMS[name]
    assert code in emit(check_text(cards(f"{deck} | {TIMER}"), Options("world")).program).source


def test_renamed_keyword_is_still_set_by_the_decks_name():
    exact, plain = models(
        "INITIAL X1,3 ;Lead time | GENERATE 5,2 | QUEUE 1 | ADVANCE X1 | DEPART 1 | TERMINATE"
    )
    for keyword in ("x1", "lead_time"):
        assert not list(differences(exact(x1=8).run(), plain(**{keyword: 8}).run()))


def test_checkpoints_follow_the_parameter_that_they_derive_from():
    exact, plain = models(CHECKPOINTS)
    assert not list(differences(exact(base=9).run(), plain(base=9).run()))


@pytest.mark.parametrize("name", ["Size", "Kind"])
def test_visits_record_a_field(name):
    columns = []
    for kind in models(kinds(size=name)):
        model = kind()
        model.visits.start(parameters=[name, "Work", "Lane"])
        columns.append(model.run().visits.iloc[:, -3:].to_numpy().tolist())
    assert columns[0] == columns[1]


def models(deck):
    checked = check_text(cards(f"{deck} | {TIMER}"), Options("world"))
    return execute(checked.python()), execute_plain(emit(checked.program).source)


@pytest.mark.parametrize("name", DECKS)
def test_plain_equals_exact(name):
    exact, plain = models(DECKS[name])
    for seed in (None, 3):
        assert not list(differences(exact(seed=seed).run(), plain(seed=seed).run()))


def test_pick_from_an_undefined_label_stops_the_run():
    deck = "GENERATE 5 | TRANSFER PICK,Nope,Out | ADVANCE 1 | Out TERMINATE 1"
    for model in models(deck):
        with pytest.raises(SimulationError, match="no block"):
            model().run()


def test_relative_operand_of_a_generate_counts_from_that_block():
    for model in models("GENERATE *+2 | TERMINATE 1"):
        assert model().run().clock == 1 + 2


@pytest.mark.parametrize("idle", ["TEST E (1/P1),1,Out | TERMINATE", "ASSIGN 2,(1/P1)"])
def test_what_decides_nothing_still_divides_by_0(idle):
    for model in models(f"Size EQU 1 | GENERATE 5 | ASSIGN 1,Size | {idle} | Out TERMINATE"):
        with pytest.raises(SimulationError, match="division by zero"):
            model(size=0).run()


@pytest.mark.parametrize(
    ("blocks", "parameter"),
    [
        (f"ASSIGN 1,RN1 ;size | ASSIGN Size,4 | ADVANCE (P1/999+P$Size) | {SERVE}", 1),
        (f"ASSIGN 1,RN1 ;size | ASSIGN Size,4 | ADVANCE (P1/999+P$Size) | {SERVE}", "SIZE"),
        (
            f"ASSIGN 1,7 | {SERVE} | SPLIT 1,Copy | TERMINATE | Copy ASSIGN 1,2 | ADVANCE P1 | {SERVE}",
            1,
        ),
        (f"ASSIGN Group1,7 | {SERVE}", "GROUP1"),
        (
            (
                "ASSIGN 1,3 | SPLIT 1,Copy | ADVANCE P1 | TRANSFER ,Meet | Copy ASSIGN 1,1"
                " | ADVANCE P1 | Meet ASSEMBLE 2 | ENTER Dock | LEAVE Dock | Dock STORAGE 2"
            ),
            1,
        ),
        (f"{READ} | SPLIT 2,Copy | TERMINATE | Copy SPLIT 1,Last | Last {SERVE}", 1),
        (f"{READ} | SPLIT 2,Copy,1 | TERMINATE | Copy {SERVE}", 1),
        (f"SPLIT 2,Copy,1 | {SERVE} | TERMINATE | Copy ADVANCE 1 | {SERVE}", 1),
        (f"{READ} | {TWO_WAYS_IN.removeprefix('GENERATE 9,2 | ')} | GENERATE 500", 1),
        (
            (
                f"{READ} | SEIZE Mill | ADVANCE 9 | RELEASE Mill | TERMINATE | Sent {SERVE} | TERMINATE"
                " | GENERATE 47,,,,1 | ASSIGN 1,2 | PREEMPT Mill,PR,Sent,,RE | ADVANCE P1 | RETURN Mill"
            ),
            1,
        ),
        (
            (
                f"{READ} | ASSIGN 1,RN2 | TEST G P1,500,Two | One ADVANCE 3,1 | TRANSFER .3,Two,Out"
                f" | Two {SERVE} | TRANSFER .3,One,Out | Out ADVANCE 1"
            ),
            1,
        ),
        (
            (
                f"{READ} | TRANSFER ,Both | GENERATE 30 | ADVANCE 1 | Both ASSIGN 1,3 | Again {SERVE}"
                " | LOOP 1,Again"
            ),
            1,
        ),
        (
            "ASSIGN Line,RN1 | ADVANCE (P$Line/999) | "
            + each("QUEUE {n} | SEIZE {n} | DEPART {n} | ADVANCE 2,1 | RELEASE {n}", (1, 2, 3)),
            "LINE",
        ),
        (f"ASSIGN Request,RN1 | ADVANCE (P$Request/999) | {SERVE}", "REQUEST"),
        ("ASSIGN Dock_No,Desk | SEIZE P$Dock_No | ADVANCE 1 | RELEASE P$Dock_No", "DOCK_NO"),
    ],
)
def test_visits_record_the_same_parameter(blocks, parameter):
    columns = []
    for kind in models(f"GENERATE 20 | {blocks} | TERMINATE"):
        model = kind()
        model.visits.start(parameters=[parameter])
        columns.append(model.run().visits.iloc[:, -1].fillna("blank").tolist())
    assert columns[0] == columns[1]
