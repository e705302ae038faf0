"""From jumps to `if`, `while` and methods."""

import ast
import random
import re
from contextlib import suppress

import pytest

from gpss2simpy import translate
from gpss2simpy.emission.exact.module import emit
from gpss2simpy.models.loading import execute
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from random_decks import tangled_deck
from simpy_gpss import SimulationError
from support import cards, saved

TRACE_LENGTH = 3000


def trace(deck, structured):
    program = check_text(deck, Options("world")).program
    entries = () if structured else range(1, len(program.blocks) + 1)
    model, records = execute(emit(program, entries).source)(), []

    def keep(record):
        records.append(record)
        if len(records) == TRACE_LENGTH:
            raise SimulationError("enough")

    model.trace.start(keep)
    with suppress(SimulationError):
        model.run()
    return records


def flow_methods(deck):
    (model,) = (
        n for n in ast.parse(translate(cards(deck), "world")).body if isinstance(n, ast.ClassDef)
    )
    methods = (node for node in model.body if isinstance(node, ast.FunctionDef))
    return {m.name: m for m in methods if m.name not in ("setup", "commands")}


def shape(statements):
    """The compound statements, as nested lists."""
    return [
        [
            type(node).__name__,
            *shape(node.body),
            *(["else"] if node.orelse else []),
            *shape(node.orelse),
        ]
        for node in statements
        if isinstance(node, ast.If | ast.While)
    ]


@pytest.mark.parametrize("seed", range(80))
def test_structured_and_unstructured_code_give_the_same_trace(seed):
    rng = random.Random(seed)
    deck = tangled_deck(rng, rng.choice([4, 8, 15, 40]))
    records = trace(deck, structured=True)
    assert len(records) > 3
    assert records == trace(deck, structured=False)


@pytest.mark.parametrize("seed", range(10))
def test_each_block_and_comment_stands_once(seed):
    source = translate(tangled_deck(random.Random(seed), 30), "world")
    for index in range(30):
        assert source.count(f"remark {index}.") == 1
        assert len(re.findall(rf"\bat={index + 3}\b", source)) == 1


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ("TEST E Q1,0,Skip | MARK | Skip MARK", [["If"]]),
        ("TRANSFER .3,,Other | MARK | TRANSFER ,Both | Other MARK | Both MARK", [["If", "else"]]),
        (
            "MARK | Outer MARK | Inner MARK | LOOP 1,Inner | LOOP 2,Outer",
            [["While", ["While", ["If"]], ["If"]]],
        ),
        ("Top TEST L Q1,5,Out | QUEUE 1 | TRANSFER ,Top | Out MARK", [["While"]]),
    ],
)
def test_shapes(blocks, expected):
    (method,) = flow_methods(f"GENERATE 1 | {blocks} | TERMINATE 1").values()
    assert shape(method.body) == expected


def test_shared_tail_is_a_method_named_after_its_label():
    deck = "GENERATE 1 | MARK | TRANSFER ,Tail | GENERATE 2 | MARK | Tail MARK | TERMINATE 1"
    assert list(flow_methods(deck)) == ["to_tail_1", "to_tail_4", "tail"]


def test_computed_jump_starts_methods_only_where_it_can_lead():
    deck = "GENERATE 1 | ASSIGN 1,There | TRANSFER ,P1 | There MARK | Other MARK | TERMINATE 1"
    assert list(flow_methods(deck)) == ["generate_1", "there"]


def test_endless_jumping_does_not_grow_the_stack():
    deck = (
        "GENERATE 1 | ASSIGN 1,Back | Back SAVEVALUE 1+,1 | TEST L X1,20000,Done | TRANSFER ,P1"
        " | Done TERMINATE 1 | START 1"
    )
    assert saved(deck) == {1: 20_000}


@pytest.mark.parametrize("pattern", ["TEST NE P1,{0},Out{0}", "Top{0} MARK", "TEST NE P1,{0},End"])
def test_deep_nesting_stays_within_pythons_limits(pattern):
    count = 300
    opening = [pattern.format(n) for n in range(count)]
    closing = [
        f"Out{n} MARK | LOOP 1,{'Top' if 'Top' in pattern else 'Out'}{n}" for n in range(count)
    ]
    blocks = " | ".join(opening + closing[::-1])
    assert saved(f"GENERATE 1 | ASSIGN 1,0 | {blocks} | End SAVEVALUE 1,1 | TERMINATE 1 | START 1")
