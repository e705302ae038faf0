"""migration.toml, and what the summary asks."""

import os
import sys
import tomllib
from pathlib import Path

import pytest
from projects import Project, deck, edit, files, report

from gpss2simpy.migrating.naming import modules_for
from support import cards

TIMED = cards(
    "; dialect: world | GENERATE 10 | SEIZE A | ADVANCE 4 | RELEASE A | TERMINATE"
    " | GENERATE 480 | TERMINATE 1\n"
)
DOUBTFUL = "10 GENERATE 2,1\n20 TERMINATE 1\n START 50\n"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_each_question_shows_the_line_that_answers_it(project):
    decks = {"timed.gps": TIMED, "a/open.gps": deck(4), "b/x.gps": DOUBTFUL}
    project.add(decks | {"c/guessed.gps": deck(5, 2), "typo.gps": deck(6, 2) + " ADVANSE 1\n"})
    asked = project.migrate(status=1)
    answers = {name: tomllib.loads(each["answer"]) for name, each in asked.items()}
    assert answers == {
        "timed.gps": {"start": 1},
        "a/open.gps": {"start": 100},
        "b/x.gps": {"dialect": "world"},
        "c/guessed.gps": {"dialect": "world"},
        "typo.gps": {"skip": True},
    }
    summary = (project.folder / "SUMMARY.md").read_text()
    assert summary.index('under [decks."timed.gps"]\n  start = 1\n') < summary.index("| Deck |")
    assert 'under [decks."timed.gps"]\n    start = 1\n' in project.call()[1]
    for name, each in asked.items():
        edit(project.toml, f'[decks."{name}"]\n', f'[decks."{name}"]\n{each["answer"]}\n')
    answered = project.migrate()
    assert (project.clock("timed"), project.clock("open")) == (480, 1004)
    assert answered["typo.gps"]["verdict"] == "skipped" and not project.failing()


def test_options_and_comments_last(project):
    project.add({"shop.gps": deck(4, 2), "z.gps": deck(5, 2)})
    project.migrate("--plain", "--time-limit=30")
    edit(project.toml, '"shop"\n', '"shop"  # as in the thesis\n# ask about this one\n')
    edit(project.toml, "plain = true", "plain = true  # for teaching")
    project.toml.write_bytes(project.toml.read_bytes().replace(b"\n", b"\r\n"))
    before = files(project.folder)
    assert project.migrate()["shop.gps"]["plain"] and files(project.folder) == before
    project.move("shop.gps", "labs/store.gps")
    project.add({"new.gps": deck(6, 2)})
    project.migrate("--standalone")
    text = project.toml.read_bytes().decode()
    assert '"labs/store.gps"]\r\nmodule = "shop"  # as in the thesis\r\n# ask about' in text
    options = tomllib.loads(text)
    assert (options["standalone"], options["time_limit"]) == (True, 30) and "teaching" in text
    project.migrate()
    assert project.summary["dependencies"] == ["simpy", "numpy"]


def test_commands_belong_to_one_deck(project):
    project.add({"a.gps": deck(4), "b.gps": deck(5, 2), "b.txt": report(5, 2)})
    assert "migration.toml" in project.refusal("--command", "START 1")
    project.folder.mkdir()
    project.toml.write_text('[decks."a.gps"]\ncommands = ["START 2,NP", "RESET", "START 3"]\n')
    assert project.migrate()["b.gps"]["verdict"] == "identical"
    assert (project.clock("a"), project.clock("b")) == (54, 25)


def test_summary_states_the_count_or_the_report_that_is_identical(project):
    project.add({"b.gps": deck(5, 2), "b.txt": report(5, 2)})
    project.migrate()
    project.decide("b.gps", commands=["START 1"])
    assert "as report 1 of the run's 2" in str(project.migrate()["b.gps"]["notes"])
    project.decide("b.gps", commands=[], start=7)
    assert "b.txt, with a count of 2: identical" in str(project.migrate()["b.gps"]["notes"])
    assert project.clock("b") == 75 and project.reports("b") == ["b.txt"]
    assert not project.failing()


def test_the_owners_dialect_outweighs_a_report(project):
    project.add({"b.gps": deck(5, 2), "b.txt": report(5, 2)})
    project.folder.mkdir()
    project.toml.write_text('[decks."b.gps"]\ndialect = "classic"\n')
    found = project.migrate(status=1)["b.gps"]
    assert (found["dialect"], found["verdict"]) == ("classic", "differs")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("plain = ", "no valid TOML"),
        ("plian = true", "plian is no known key"),
        ('plain = "yes"', "must be true or false"),
        ("standalone = true", "needs plain = true"),
        ("time_limit = 0", "above 0"),
        ('encoding = "klingon"', "text encoding"),
        ("streams = {advance = 0}", "streams"),
        ("decks = 3", "tables such as"),
        ("decks = {a = 1}", "must be a table"),
        ('[[decks."a.gps"]]', "must be a table"),
        ('[decks."a.gps"]\nstrat = 1', 'strat under [decks."a.gps"] is no known key'),
        ('[decks."a.gps"]\nstart = true', "whole number"),
        ('[decks."a.gps"]\nstart = 0', "whole number"),
        ('[decks."a.gps"]\ndialect = "v"', "one of"),
        ('[decks."a.gps"]\ncommands = "RESET"', "a list"),
        ('[decks."a.gps"]\nmodule = "../up"', "can import"),
        ('[decks."a.gps"]\nmodule = "class"', "can import"),
        ('[decks."a.gps"]\nmodule = "__init__"', "can import"),
        ('[decks."a.gps"]\nmodule = "x"\n[decks."b.gps"]\nmodule = "X"', "both have the module"),
        ('[decks."a.gps"]\n[decks."a.gps"]', "no valid TOML"),
        ('[decks."absent.gps"]\nstart = 1', "names no deck"),
    ],
)
def test_a_mistake_in_the_file_writes_nothing(project, text, words):
    project.add({"a.gps": deck(4, 2), "b.gps": deck(5, 2)})
    project.folder.mkdir()
    project.toml.write_text(text)
    said = project.refusal()
    assert said.startswith(str(project.toml)) and words in said


@pytest.mark.parametrize(
    "text",
    [
        '# one\ndecks."a.gps".start = 3  # two\ntime_limit = 9\ndecks."a.gps".module = "x" # three',
        'decks = {"a.gps" = {start = 3, module = "x"}}  # one\n# two\ntime_limit = 9  # three\n',
        'time_limit = 9\n[decks] # one\n"a.gps" = {start = 3, module = "x"} # two\n# three\n',
        (
            'time_limit = 9\n[decks]\n# one\n"a.gps".start = 3 # two\n"a.gps".module = "x"\n'
            '[decks."b.gps"]\ncommands = [\n  "RESET", # three\n  "START 1",\n]\n'
        ),
    ],
)
def test_inline_and_dotted_tables_gain_headers(project, text):
    project.add({"a.gps": deck(4), "b.gps": deck(5, 2)})
    project.folder.mkdir()
    project.toml.write_text(text)
    project.migrate()
    project.move("a.gps", "lab/a.gps")
    project.migrate()
    assert project.tables()["lab/a.gps"] == {"start": 3, "module": "x"}
    assert project.clock("x") == 34
    for kept in ("# one", "# two", "# three", "time_limit = 9"):
        assert project.toml.read_text().count(kept) == 1


def test_tables_may_lie_apart(project):
    project.add({"a.gps": deck(4), "b.gps": deck(5, 2), "d.gps": deck(6, 2)})
    project.folder.mkdir()
    project.toml.write_text("[decks.'a.gps']\nstart = 3\n[streams]\nties = 0\n[decks.'d.gps']")
    project.migrate()
    project.move("a.gps", "c.gps")
    project.migrate("--stream=ties=1", "--plain")
    assert project.tables() == {
        "c.gps": {"start": 3, "module": "a"},
        "b.gps": {"module": "b"},
        "d.gps": {"module": "d"},
    }


def test_a_folder_answers_only_what_a_deck_leaves_open(project):
    stated = "* dialect: classic\n" + deck(3, 2)
    project.add({"old.gps": stated, "new.gps": deck("(19/10)", 1), "open.gps": deck(4, 2)})
    found = project.migrate()
    assert (found["new.gps"]["dialect"], project.clock("new")) == ("world", 11.9)
    assert found["open.gps"]["dialect"] == "classic"
    assert [n for n, each in found.items() if "follows its folder" in str(each)] == ["open.gps"]


def test_summary_has_the_decks_notes_and_repeats_nothing(project, cli):
    noted = f"; dialect: world\n{deck(4, 2)}".replace(
        "ADVANCE 4", "TRANSFER 0.45 Here\nHere ADVANCE 4"
    )
    project.add({"noted.gps": noted, "b.gps": deck(5, 2), "c.gps": deck(6, 2)})
    note = cli("run", project.archive / "noted.gps").err.splitlines()[0].partition("noted.gps")[2]
    said = project.call("--plain")[1]
    assert note and note in said
    lines = [line.partition(": ")[2] for line in said.splitlines() if "plain SimPy:" in line]
    assert len(set(lines)) == len(lines) < 3


@pytest.mark.skipif(sys.platform != "linux", reason="links")
def test_links_that_leave_the_archive_are_named(project, tmp_path):
    (tmp_path / "far").mkdir()
    (tmp_path / "far/shop.gps").write_text(deck(4, 2))
    (project.archive / "labs").symlink_to(tmp_path / "far")
    (project.archive / "shop.gps").symlink_to(tmp_path / "far/shop.gps")
    assert "not followed: shop.gps, labs" in project.refusal()
    project.add({"own.gps": deck(5, 2)})
    assert list(project.migrate()) == ["own.gps"]
    assert project.summary["links"] == ["shop.gps", "labs"]
    assert "- labs\n" in (project.folder / "SUMMARY.md").read_text()


def test_a_file_that_a_deck_writes_is_not_its_data(project):
    text = cards(
        '; dialect: world | GENERATE ,,,1 | OPEN ("in.txt"),1 | READ Time,1 | OPEN ("logs/log.txt"),2'
        ' | WRITE "done",2 | CLOSE ,2 | ADVANCE P$Time | TERMINATE 1 | START 1\n'
    )
    project.add({"feed.gps": text, "in.txt": "5\n", "logs/log.txt": "done\n"})
    module = project.folder / project.migrate()["feed.gps"]["file"]
    assert files(module.parent).keys() == {"__init__.py", "in.txt", "logs/.keep"}
    module.write_text(f"# mine\n{module.read_text()}")
    project.add({"logs/log.txt": "done\ndone\n"})
    assert not project.migrate()["feed.gps"]["outdated"] and not project.failing()
    project.add({"in.txt": "6\n"})
    assert project.migrate(status=1)["feed.gps"]["outdated"] and not project.failing()


def test_any_alphabet_gets_a_passing_test(project):
    project.add({"İzmir.gps": deck(4, 2), "दुकान.gps": deck(5, 2)})
    assert [each["module"] for each in project.migrate().values()] == [
        "old_models.izmir",
        "old_models.दुकान",
    ]
    assert not project.failing()


def test_a_folders_name_is_preferred_to_digits():
    names = modules_for(["labs/2/2.2/2.3.gps", "7.gps", "x/shop.gps"], ["shop"], "course")
    assert set(names.values()) == {"labs_2_2_2_2_3", "course_7", "x_shop"}


@pytest.mark.parametrize("survivors", range(5))
def test_a_killed_run_inside_the_archive_is_completed(project, monkeypatch, survivors):
    """A kill leaves the files that were written so far, and the scratch file of the next."""
    project.add({"shop.gps": deck(4, 2), "shop.txt": report(4, 2)})
    project.folder, replace, steps = project.archive / "new", os.replace, []

    def noting(old, new):
        steps.append(files(project.folder))
        replace(old, new)

    monkeypatch.setattr(os, "replace", noting)
    project.migrate()
    whole, project.folder = files(project.folder), project.archive / "again"
    (project.archive / "new").rename(project.archive.parent / "away")
    project.add({Path("again", name): data for name, data in steps[survivors].items()})
    project.migrate()
    assert files(project.folder).items() >= whole.items()


def test_no_index_is_asked_for_gpss2simpy(project):
    project.add({"shop.gps": deck(4, 2)})
    project.migrate()
    assert "gpss2simpy" not in str(tomllib.loads((project.folder / "pyproject.toml").read_text()))
    readme = (project.folder / "README.md").read_text()
    assert "pip install path/to/gpss2simpy/" in readme and "\npytest\n" in readme


def test_a_name_that_holds_the_word_start_gives_no_count(project):
    project.add({"desk.gps": deck(4)})
    project.migrate(status=1)
    project.decide("desk.gps", commands=["Startup EQU 5"])
    project.add({"old.txt": report(4, 3)})
    assert project.migrate()["desk.gps"]["verdict"] == "identical"
    assert project.clock("desk") == 34
