"""Series of runs, cut reports and far reports, from the archive to the project's tests."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from projects import fill

from support import KILN, RANDOM_KILN, TIMED_KILN, kiln_report, printed_by


@pytest.fixture
def migrate(cli):
    def call(files, *options):
        fill(Path("old"), files)
        outcome = cli("migrate", "old", "-o", "new", "--format", "json", "--jobs", 1, *options)
        return outcome.status, json.loads(outcome.out)

    return call


def held_to():
    """The reports whose `real_report` tests pass. No test may fail."""
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider"]
    env = os.environ | {"PYTEST_ADDOPTS": ""}  # with workers, each test is listed twice
    done = subprocess.run(command, cwd="new", capture_output=True, text=True, env=env, check=False)
    assert done.returncode == 0, done.stdout
    lines = (line for line in done.stdout.splitlines() if "-real_report-" in line)
    return sorted(line.partition("-real_report-")[2].partition("]")[0] for line in lines)


def summary():
    return Path("new", "SUMMARY.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("deck", "sittings", "options"),
    [
        (RANDOM_KILN, "CLEAR, CLEAR, START 20, RESET, START 30, CLEAR, START 10", ()),
        (TIMED_KILN + " START 1\n", "RESET, START 1, RESET, START 2", ()),
        (RANDOM_KILN, "START 20, RESET, START 5 | START 30, RESET, START 5 | START 40", ()),
        (RANDOM_KILN, "CLEAR, START 20, RESET, START 30", ("--plain",)),
    ],
    ids=["clears", "timer", "sittings", "plain"],
)
def test_every_report_of_a_series_is_tested(migrate, tmp_path, deck, sittings, options):
    typed = [each.split(", ") for each in sittings.split(" | ")]
    texts = [text for commands in typed for text in printed_by(deck, commands, tmp_path)]
    reports = {f"{number}.txt": text for number, text in enumerate(reversed(texts))}
    for _ in range(2):
        status, found = migrate({"kiln.gps": deck, **reports}, *options)
        (kiln,) = found["decks"]
        assert (status, kiln["verdict"], kiln["plain"]) == (0, "identical", bool(options))
        assert kiln["reproduced"] == list(reports)
    assert held_to() == list(reports)


def test_missing_middle_report_is_asked_for_and_then_joins(migrate):
    files = {"kiln.gps": KILN, "1.txt": kiln_report(0, 3), "3.txt": kiln_report(84, 2)}
    assert migrate(files)[1]["decks"][0]["reproduced"] == ["1.txt"]
    assert "lacks an earlier report" in summary()
    migrate({"2.txt": kiln_report(34, 5)})
    assert "earlier report" not in summary()
    migrate({"4.txt": kiln_report(104, 1)})
    assert held_to() == ["1.txt", "2.txt", "3.txt", "4.txt"]


@pytest.mark.parametrize("start", ["", " START 2\n"])
def test_lone_report_after_a_reset_proves_nothing(migrate, start):
    status, found = migrate({"kiln.gps": KILN + start, "2.txt": kiln_report(34, 5)})
    assert (status, found["decks"][0]["verdict"]) == (1, "needs input")
    assert "lacks an earlier report" in summary()


def test_series_that_differs_is_not_recorded(migrate):
    files = {"1.txt": kiln_report(0, 3), "2.txt": kiln_report(34, 5)}
    status, found = migrate({"kiln.gps": KILN.replace("ADVANCE 4", "ADVANCE 5"), **files})
    assert (status, found["decks"][0]["verdict"]) == (1, "differs")
    assert "reset" not in Path("new", found["decks"][0]["file"]).read_text(encoding="utf-8")


def test_cut_report_proves_no_deck(migrate):
    cut = kiln_report(0, 3).partition("FACILITY ")[0]
    status, found = migrate({"kiln.gps": KILN + " START 3\n", "cut.txt": cut})
    assert (status, found["decks"][0]["verdict"]) == (1, "inconclusive")
    assert held_to() == []


@pytest.mark.parametrize(
    ("report", "other", "is_paired"),
    [
        ("lab/src/old.txt", "far/away/x.gps", True),
        ("lab/old.txt", "far/away/x.gps", True),
        ("lab/reports/may/old.txt", "far/away/x.gps", True),
        ("lab/saved/kiln.1.1.txt", "far/away/x.gps", True),
        ("lab/bob/old.txt", "far/away/x.gps", False),
        ("lab/bob/kiln.1.1.txt", "lab/bob/x.gps", False),
        ("course/reports/kiln.1.1.txt", "far/away/x.gps", False),
    ],
)
def test_report_that_differs_goes_only_to_a_related_deck(migrate, report, other, is_paired):
    files = {
        "lab/src/kiln.gps": KILN.replace("ADVANCE 4", "ADVANCE 5") + " START 3\n",
        other: "* dialect: world\n GENERATE 1\n TERMINATE 1\n START 1\n",
        report: kiln_report(0, 3),
    }
    _, found = migrate(files)
    kiln = next(each for each in found["decks"] if each["deck"] == "lab/src/kiln.gps")
    assert kiln["verdict"] == ("differs" if is_paired else "no report")
    assert found["unmatched_reports"] == ([] if is_paired else [report])


def test_series_that_comes_later_loses_no_test(migrate):
    migrate(
        {"kiln.gps": KILN + " START 3\n", "1.txt": kiln_report(0, 3), "9.txt": kiln_report(0, 9)}
    )
    Path("old", "9.txt").unlink()
    status, _ = migrate({"2.txt": kiln_report(34, 5)})
    assert (status, held_to()) == (0, ["1.txt", "9.txt"])
    assert "after RESET, START 5, identical" in summary()


def test_series_may_begin_with_another_count_than_the_project_has(migrate, tmp_path):
    (whole,) = printed_by(RANDOM_KILN, ["START 40"], tmp_path)
    first, second = printed_by(RANDOM_KILN, ["START 20", "RESET", "START 5"], tmp_path)
    migrate({"kiln.gps": RANDOM_KILN, "0.txt": whole})
    migrate({"1.txt": first, "2.txt": second})
    assert held_to() == ["0.txt", "1.txt", "2.txt"]


@pytest.fixture
def series(tmp_path):
    first, second = printed_by(KILN, ["START 3", "RESET", "START 5"], tmp_path)
    return {"kiln.gps": KILN, "1.txt": first, "2.txt": second}


def decide(old, new):
    path = Path("new", "migration.toml")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_first_report_stays_with_its_series_though_a_far_deck_prints_it(migrate, series):
    files = {f"lab/{name}": text for name, text in series.items()}
    files["other/short.gps"] = KILN + " START 3\n"
    first, second = migrate(files), migrate({})
    assert first == second
    assert first[1]["decks"][0]["reproduced"] == ["lab/1.txt", "lab/2.txt"]


@pytest.mark.parametrize("is_gone", [False, True])
def test_reports_keep_their_tests_when_their_place_in_the_run_changes(migrate, series, is_gone):
    migrate(series)
    if is_gone:
        Path("old", "1.txt").unlink()
    decide('"START 3", "RESET"', '"START 3", "REPORT", "RESET"')
    assert migrate({})[0] == 0
    decide('"START 3", "REPORT", "RESET"', '"START 9", "CLEAR", "START 3", "RESET"')
    status, found = migrate({})
    assert (status, found["decks"][0]["reports"]) == (0, ["1.txt", "2.txt"])
    assert held_to() == ["1.txt", "2.txt"]


def test_another_last_count_raises_no_doubt_about_a_series(migrate, series):
    migrate(series)
    decide('commands = ["START 3"', 'start = 7\ncommands = ["START 3"')
    status, found = migrate({})
    (kiln,) = found["decks"]
    assert (status, kiln["reports"], kiln["question"]) == (0, ["1.txt", "2.txt"], None)
    assert held_to() == ["1.txt", "2.txt"]


def test_deck_without_a_start_asks_for_the_earlier_report(migrate, series):
    del series["1.txt"]
    (kiln,) = migrate(series)[1]["decks"]
    assert "an earlier report is missing for 2.txt" in kiln["question"]
    assert kiln["answer"].startswith("commands")
