"""Several reports of one deck, typed figures, and reports that are cut or annotated.

The kiln's figures follow from the rules: arrivals come at 10, 20, ..., and each is served for 4.
A random deck's reports are printed by the same deck with the commands written into it.
"""

import json
from itertools import permutations
from pathlib import Path

import pytest

import gpss2simpy
from support import KILN, RANDOM_KILN, TIMED_KILN, kiln_report, printed_by


@pytest.fixture
def compare(cli):
    def call(deck, reports, *options):
        for number, text in enumerate(reports):
            Path(f"{number}.txt").write_text(text, encoding="utf-8")
        names = [f"{number}.txt" for number in range(len(reports))]
        return cli("compare", "deck.gps", *names, "-n", 0, *options, deck=deck)

    return call


def found(outcome):
    data = json.loads(outcome.out)
    return data.get("reports", [data])


THREE = [kiln_report(0, 3), kiln_report(34, 5), kiln_report(84, 2)]


@pytest.mark.parametrize("reports", [*permutations(THREE)])
def test_series_in_any_order(compare, reports):
    outcome = compare(KILN, reports)
    assert outcome.status == 0
    assert "START 3, RESET, START 5, RESET, START 2" in outcome.err
    assert outcome.out.count(".txt: identical in all") == 3


@pytest.mark.parametrize(
    ("deck", "typed"),
    [
        (RANDOM_KILN, "CLEAR, START 20"),
        (RANDOM_KILN, "CLEAR, START 20, RESET, START 30"),
        (RANDOM_KILN, "CLEAR, CLEAR, START 20, RESET, START 30, RESET, START 10"),
        (RANDOM_KILN, "START 30, CLEAR, START 20, RESET, START 5, CLEAR, CLEAR, START 20"),
        (RANDOM_KILN, "START 20, START 5, RESET, START 30, START 10"),
        (RANDOM_KILN + " START 20\n", "RESET, START 30"),
        (RANDOM_KILN + " START 20\n", "CLEAR, START 20"),
        (TIMED_KILN, "START 1, RESET, START 1, CLEAR, START 1, RESET, START 2"),
    ],
)
def test_typed_commands_are_found_again(compare, tmp_path, deck, typed):
    commands = typed.split(", ")
    outcome = compare(deck, printed_by(deck, commands, tmp_path)[::-1], "--format", "json")
    assert outcome.status == 0
    assert all(each["commands"] == commands for each in found(outcome))


def test_series_pasted_into_one_file(compare):
    assert compare(KILN, ["\n".join(THREE)]).status == 0
    assert gpss2simpy.compare("deck.gps", "0.txt").commands[:2] == ("START 3", "RESET")


def test_translate_writes_the_series(compare, cli):
    compare(KILN, ["\n".join(THREE)])
    assert cli("translate", "deck.gps", "--report", "0.txt", "-o", "kiln.py").status == 0
    assert gpss2simpy.compare("kiln.py", "0.txt").reports[-1].clock == 104


def test_missing_middle_report_is_named(compare):
    outcome = compare(KILN, [THREE[0], THREE[2], kiln_report(104, 1)])
    assert outcome.status == 1
    first, *later = outcome.out.splitlines()[-3:]
    assert first.startswith("0.txt: identical")
    assert all("lacks an earlier report" in line and "84.000" in line for line in later)
    assert "lacks an earlier report" in compare(KILN, THREE[1:2]).err
    assert "lacks an earlier report" in compare(KILN + " START 2\n", THREE[1:2]).out


def test_one_wrong_report_fails_alone(compare):
    reports = [THREE[0], THREE[1].replace(" 4.000 1", " 4.001 1"), THREE[2]]
    reports.append(THREE[0].replace("ADVANCE", "BUFFER"))
    outcome = compare(KILN, reports, "--format", "json")
    assert outcome.status == 1
    assert [each["identical"] for each in found(outcome)] == [True, False, True, False]


def test_changed_deck_differs_in_every_report_and_gets_a_spread(compare):
    outcome = compare(KILN.replace("ADVANCE 4", "ADVANCE 5"), THREE, "-n", 3, "--jobs", 1)
    assert (outcome.status, outcome.out.count(".txt: differs in")) == (1, 3)
    assert outcome.out.count("replications agree") == 1


def test_reports_of_two_sittings(compare, tmp_path):
    sittings = (["START 20", "RESET", "START 5"], ["START 30", "RESET", "START 5"])
    reports = [text for each in sittings for text in printed_by(RANDOM_KILN, each, tmp_path)]
    assert compare(RANDOM_KILN, reports).status == 0


def test_report_without_entities_is_inconclusive(compare):
    cut = THREE[0].partition("FACILITY ")[0]
    outcome = compare(KILN, [cut])
    assert outcome.status == 1
    assert outcome.out.splitlines()[-1].startswith("inconclusive")
    assert found(compare(KILN, [cut], "--format", "json"))[0]["verdict"] == "inconclusive"
    assert not gpss2simpy.compare("deck.gps", "0.txt")
    assert "differs" in compare(KILN.replace("ADVANCE 4", "ADVANCE 5"), [cut]).out


def test_deck_without_entities_is_proved_by_its_blocks(compare):
    cut = THREE[0].partition("FACILITY ")[0].replace(" 5 1 0", " 5 0 0")
    deck = KILN.replace("SEIZE Kiln", "BUFFER").replace("RELEASE Kiln", "BUFFER")
    assert compare(deck, [cut.replace("SEIZE", "BUFFER").replace("RELEASE", "BUFFER")]).status == 0


@pytest.mark.parametrize(
    ("figure", "status"),
    [
        ("clock=34", 0),
        ("KILN.utilization=0.353", 0),  # 12 / 34 = 0.35294
        ("kiln.utilization=0,35", 0),
        ("facilities.KILN.utilization=.3529", 0),
        ("KILN.owner=0", 0),
        ("blocks.5.entries=3", 0),
        ("KILN.utilization=0.3530", 1),
        ("KILN.utilization=0,352", 1),
        ("clock=34.001", 1),
        ("OVEN.utilization=0.353", 2),
        ("KILN.speed=1", 2),
        ("KILN=3", 2),
        ("clock=soon", 2),
        ("clock=nan", 2),
        ("clock", 2),
    ],
)
def test_typed_figure_is_held_to_its_digits(compare, figure, status):
    typed = ("--expect", "KILN.entries=3", "--expect", figure)
    assert compare(KILN, [], "--start", 3, *typed).status == status


def test_typed_figures_take_the_place_of_a_report(compare):
    assert compare(KILN, []).status == compare(KILN, THREE, "--expect", "clock=34").status == 2
    assert "--start N" in compare(KILN, [], "--expect", "clock=34").err
    outcome = compare(KILN, [], "--start", 3, "--expect", "clock=35", "-n", 3, "--jobs", 1)
    assert "no seed explains" in outcome.out


@pytest.mark.parametrize(
    "remark", ["<- 35 %", "; see table 2", "загрузка печи", "(busy)", "- 12 of 34"]
)
def test_row_with_a_remark_is_read(compare, remark):
    lines = [f"{line}  {remark}" if line[-1].isdigit() else line for line in THREE[0].splitlines()]
    annotated = "\n".join(lines)
    assert compare(KILN, [annotated]).out == compare(KILN, THREE[:1]).out
    assert "differs in 1 of" in compare(KILN, [annotated.replace("0.353", "0.354")]).out


@pytest.mark.parametrize(
    "ending", [" 0 0 0 0 <- busy", " 0 0 0 0 0 7", " 0 0 0 0 0 OVEN 3 0.1 1.0"]
)
def test_remark_does_not_hide_damage(compare, ending):
    assert "damaged" in compare(KILN, [THREE[0].replace(" 0 0 0 0 0", ending)]).err
