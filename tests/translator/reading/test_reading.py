"""Decks as people save and type them."""

import re

import pytest

from support import cards, mistakes, once, run

CLEAN = """\
; Мастерская с одним станком, где детали ждут своей очереди
Work FUNCTION RN1,D3
.2,3/.7,5
1,8
Gap VARIABLE 9-2#1
Pool STORAGE 2
INITIAL X$Debt,-4
GENERATE V$Gap,2 ; приходят заготовки
Again ENTER Pool,1
TEST GE X$Debt,-4
ADVANCE FN$Work ; обработка детали
SAVEVALUE Debt+,1
SAVEVALUE Word,"a b"
LEAVE Pool,1
TRANSFER .2,,Again
TERMINATE 1 ; деталь готова
GENERATE 50
TERMINATE ; конец смены
START 30
"""


def each_statement(change):
    lines = CLEAN.splitlines()
    return "\n".join(line if line[0] in ";.1" else change(line) for line in lines)


VARIANTS = {
    **{
        name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1251", "cp866")
    },
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "ctrl-z": CLEAN + "\x1a",
    "tabs": each_statement(lambda line: line.replace(" ", "\t", 1)),
    "no-break spaces": each_statement(lambda line: line.replace(" ", "\xa0", 1)),
    "lower case": CLEAN.lower(),
    "blank lines": CLEAN.replace("\n", "\n \n"),
    "line numbers": each_statement(lambda line: f"10 {line}"),
    "indented": each_statement(lambda line: f"   {line}"),
    "stars": CLEAN.replace(";", "*"),
    "unmarked comments": CLEAN.replace(" ;", " "),
    "comments everywhere": re.sub(r"(?m)^([^;\n]+)$", r"\1  the next step, as planned", CLEAN),
    "starred everywhere": re.sub(r"(?m)^([^;\n]+)$", r"\1  * next step", CLEAN),
    "space after comma": CLEAN.replace(",", ", "),
    "spaces in a formula": CLEAN.replace("9-2#1", "9 - 2 # 1"),
    "trailing commas": each_statement(lambda line: re.sub(r"( ;|$)", r",,\1", line, count=1)),
    "start first": "START 30\n" + CLEAN.replace("START 30\n", ""),
    "typographic minus": CLEAN.replace("-", "−"),
    "typographic quotes": CLEAN.replace('"a b"', "“a b”"),
    "cyrillic in a verb": CLEAN.replace("GENERATE", "GЕNЕRАТЕ").replace("TEST GE", "TEST GЕ"),
    "undecodable comment": CLEAN.encode().replace(b"\n", b" ;\xff\x98\x81\n", 2),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variant_gives_the_clean_result(name, cli):
    clean = cli("run", "deck.gps", "--dialect", "world", deck=CLEAN)
    assert clean.status == 0
    assert cli("run", "deck.gps", "--dialect", "world", deck=VARIANTS[name]) == clean


@pytest.mark.parametrize("encoding", ["cp1251", "cp866", "utf-16"])
def test_comments_are_decoded(encoding, cli):
    assert "# обработка детали" in cli("translate", "deck.gps", deck=CLEAN.encode(encoding)).out


def test_encoding_option(cli):
    out = cli("translate", "deck.gps", "--encoding", "koi8-r", deck=CLEAN.encode("koi8-r")).out
    assert "# обработка детали" in out


@pytest.mark.parametrize(
    ("deck", "cause"),
    [
        (CLEAN.replace(".2,3/", "0,2,3/"), "not a comma"),
        (CLEAN.replace("TRANSFER .2", "TRANSFER 0,2"), "write 0.2"),
        (CLEAN.replace("FN$Work", "0,5"), "not a comma"),
        (CLEAN.replace("FN$Work", "2,5,1"), "not a comma"),
        (CLEAN.replace("FN$Work", "5 2"), "commas, not blanks"),
        (CLEAN.replace("FN$Work", "FN$Work + 2"), "needs parentheses"),
        (CLEAN.replace("FN$Work", "Х1"), "Cyrillic"),
        (CLEAN.replace(",,Again", ",,Аgain"), "Cyrillic"),
        ("Model of a workshop\n" + CLEAN, "title"),
        ("Лабораторная работа 1\n" + CLEAN, "title"),
        ("Bank queue model\n" + CLEAN, "title"),
        ("Storage model\n" + CLEAN, "title"),
        ("Queue model of a workshop\n" + CLEAN, "title"),
        ("\n   GPSS World Simulation Report - x.1.1\n", "a report, not a deck"),
        (
            b"\x66\x1b\0\0\x0fStudent Version" + bytes(99) + b"{\\rtf1 GENERATE 1}",
            "saved simulation",
        ),
        (b"PK\3\4" + bytes(99), "no text file"),
        (b"", "no statements"),
    ],
)
def test_ambiguity_is_named(deck, cause, cli):
    status, out, err = cli("run", "deck.gps", "--dialect", "world", deck=deck)
    assert (status, out) == (1, "")
    assert cause in err


def test_names_that_are_verbs():
    blocks = "QUEUE Table waits here | Test SAVEVALUE Start,Count | DEPART Table"
    assert once(blocks, "classic", "Count EQU 5") == {"START": 5}


@pytest.mark.parametrize("comment", ["leave the shop", "LEAVE THE SHOP", "exit", "done, at last"])
def test_comment_after_terminate(comment):
    results = run(f"GENERATE 1 | TERMINATE {comment} | GENERATE 5 | TERMINATE 1 | START 1")
    assert list(results.blocks.verb) == ["GENERATE", "TERMINATE"] * 2


@pytest.mark.parametrize(
    "ending", ["End TERMINATE 1", "EXIT LEAVE POOL", "Clear QUEUE Line", "Join QUEUE Line"]
)
def test_label_that_is_a_verb(ending):
    label = ending.split()[0]
    deck = f"Pool STORAGE 1 | GENERATE 1 | ENTER Pool | TRANSFER ,{label} | {ending} | TERMINATE 1"
    assert (
        run(f"{deck} | RESET queue statistics | START 1", "classic").blocks.label[4]
        == label.upper()
    )


def test_numbered_function():
    assert (
        run("1 FUNCTION RN1,D1 | 1,7 | GENERATE FN1 | TERMINATE 1 | START 1", "classic").clock == 7
    )


def test_word_after_mark_is_not_guessed():
    assert (
        "put ; before it" in mistakes("GENERATE 1 | MARK start the watch | TERMINATE 1")[0].message
    )


@pytest.mark.parametrize(
    "line",
    [
        "Sum VARIABLE Two * Two total cost",
        "ADVANCE 10 * Two",
        "ADVANCE 10 + Exponential(1,0,5)",
        "ADVANCE P1 + 5 for washing",
        "INITIAL MX$Grid (1,2),5",
    ],
)
def test_part_of_an_expression_is_never_taken_for_a_comment(line):
    (problem,) = mistakes(f"Two EQU 2 | Grid MATRIX ,2,2 | GENERATE 1 | {line} | TERMINATE 1")
    assert problem.line.text == line
    assert "put ; before it" in problem.message


def test_logic_words_with_blanks():
    assert once("SAVEVALUE 1,BV$Both", before="Both BVARIABLE (1=1) AND (1=2)") == {1: 0}


def test_comment_that_begins_with_a_label():
    deck = "GENERATE 9 | Out TERMINATE out of the shop | GENERATE 100 | TERMINATE 1 | START 1"
    assert run(deck).clock == 100


def test_label_that_is_a_window_command():
    deck = "GENERATE 1 | WINDOW Seize Clerk | RELEASE Clerk | TERMINATE 1 | START 1"
    assert run(deck).facilities.entries["CLERK"] == 1


def test_lone_cp1251_look_alike_and_ctrl_z_padding(cli):
    deck = cards("GENERATE 10 | ADVANСE 3 | TERMINATE 1 | START 1\n").encode("cp1251")
    assert " 13.000 " in cli("run", "deck.gps", deck=deck + 8 * b"\x1a").out


def test_line_numbers_out_of_order():
    deck = "10 GENERATE 10 | 30 ADVANCE 5 | 20 TERMINATE 1 | START 1"
    assert "line number 20 follows 30" in mistakes(deck, "classic")[0].message
    assert run(deck, "world").clock == 15


@pytest.mark.parametrize("dialect", ["classic", "world"])
@pytest.mark.parametrize("blank", ["\u200b", "\x1f"])
def test_invisible_blank_before_a_line_number(dialect, blank):
    assert run(f"{blank}10 GENERATE 5 | 20 TERMINATE 1 | START 1", dialect).clock == 5


@pytest.mark.parametrize("operand", ["P*Which", "P*2", "*Time"])
def test_indirect_operand_is_no_comment(operand):
    blocks = "ASSIGN Time,7 | ASSIGN 1,7 | ASSIGN 2,1 | ASSIGN Which,1"
    assert run(f"GENERATE ,,,1 | {blocks} | ADVANCE {operand} | TERMINATE 1 | START 1").clock == 7
