"""Generated source as text: tools accept it, and nothing from a deck becomes code."""

import ast
import os
import random
import subprocess
import sys

import pytest

from gpss2simpy import translate
from random_decks import tangled_deck
from shared_decks import CONTROL_PROGRAM, EXPERIMENT, PROCEDURES
from support import SAMPLES, cards, saved

NAMES = cards(
    "Class FUNCTION RN1,E2 | .5,FN$Run/1,X$Заявка | Run FUNCTION RN1,D1 | 1,2 | Env EQU 1"
    " | Import STORAGE 2 | Whole EQU 3 | INITIAL X$Seed,4 | Blocks VARIABLE Whole+Env"
    " | Self GENERATE 1 | QUEUE Desk | SEIZE Desk | Desk SAVEVALUE Desk,1 | SAVEVALUE Desk_queue,2"
    " | RELEASE Desk | ENTER Import | ADVANCE FN$Class | SAVEVALUE ЗАЯВКА,V$Blocks | SAVEVALUE ﬁ,5"
    " | SAVEVALUE ª,6 | SAVEVALUE a,7 | TEST E 1,1,Desk | Results TERMINATE 1 | START 1"
)
COMMENTS = [
    "-*- coding: rot13 -*-",
    "type: ignore",
    "a # type: int",
    "noqa: F401",
    "fmt: off",
    "ruff: noqa",
    "mypy: ignore-errors",
    "!/bin/sh",
    "/// script",
    "\"\"\" ''' \\",
    "a\x0c;import os\x0b;import os\x85;import os\u2028;import os\x00\x1b[2J\u202e\x1cimport os",
]
PLAIN = "GENERATE 1{0}\nADVANCE 1{0}\nTERMINATE 1{0}\nSTART 1{0}"


def commented(text):
    return f";{text}\n*{text}\n" + PLAIN.format(f" ;{text}") + f"\n;{text}"


def test_tools_accept_generated_files(tmp_path):
    decks = [
        NAMES,
        *map(commented, COMMENTS),
        *(tangled_deck(random.Random(n), 25) for n in range(12)),
    ]
    sources = [translate(deck, dialect) for deck in decks for dialect in ("world", "classic")]
    sources += [translate(deck, "h") for deck in (CONTROL_PROGRAM, *decks[-4:])]
    sources += [
        translate(cards(deck), "world")
        for deck in (EXPERIMENT, *(p for p, _ in PROCEDURES.values()))
    ]
    sources += [deck.with_suffix(".py").read_text("utf-8") for deck in SAMPLES.glob("*.gps")]
    for index, source in enumerate(sources):
        (tmp_path / f"model_{index}.py").write_text(source, "utf-8")
    for tool in ("ruff check .", "ruff format --check .", "mypy --strict ."):
        command = [sys.executable, "-m", *tool.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout


def test_awkward_names_stay_distinct():
    assert saved(NAMES) == {
        "SEED": 4,
        "DESK": 1,
        "DESK_QUEUE": 2,
        "ЗАЯВКА": 4,
        "FI": 5,
        "ª": 6,
        "A": 7,
    }
    source = translate(NAMES)
    for name in ("class_function", "run_function", "desk_facility", "заявка", "env_", "seed_"):
        assert name in source


@pytest.mark.parametrize("text", COMMENTS)
def test_comment_stays_a_comment(text):
    source = translate(commented(text), "world")
    tree = ast.parse(source.encode(), type_comments=True)
    harmless = commented("x" + "\n;" * sum(map(text.count, "\x0b\x0c\x85\u2028")))
    # Its words may reach the docstring and a method's name, but never the code's shape.
    plain = ast.parse(translate(harmless, "world"))
    assert list(map(type, ast.walk(tree))) == list(map(type, ast.walk(plain)))


def test_string_and_file_name_stay_text():
    text = '\\\'""); import os #{x}\\'
    assert saved(f'GENERATE 1 | SAVEVALUE 1,"{text}" | TERMINATE 1 | START 1') == {
        1: text.replace('""', '"')
    }
    tree = ast.parse(translate(PLAIN.format(""), name='a"""\nimport os # coding: x\\.gps').encode())
    assert not any(isinstance(node, ast.Import) for node in tree.body)


@pytest.mark.parametrize(
    ("gpss", "python"),
    [
        ("((Q1+1))+(2#3)", "a + 1 + 2 * 3"),
        ("Q1-(2-3)", "a - (2 - 3)"),
        ("(Q1+1)#(-2)", "(a + 1) * -2"),
    ],
)
def test_only_needed_parentheses(gpss, python):
    source = translate(f"V VARIABLE {gpss}\n{PLAIN.format('')}".replace("V V", "Sum V"), "world")
    assert f"return {python}\n" in source.replace("self.queue_1.content", "a")


def test_translation_does_not_depend_on_hashing():
    command = [sys.executable, "-m", "gpss2simpy", "translate", SAMPLES / "workshop.gps"]
    environments = ({**os.environ, "PYTHONHASHSEED": seed} for seed in "12")
    runs = [subprocess.check_output(command, env=environment) for environment in environments]
    assert runs[0] == runs[1]
