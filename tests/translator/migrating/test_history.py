"""The second and later migrations of an archive."""

import shutil
import tomllib
from pathlib import Path

import pytest
from projects import Project, deck, edit, files, report

from simpy_gpss.testing.cases import text_of
from support import SAMPLES

RELEASED = Path(__file__).parents[2] / "released/format_2/migrated"


@pytest.fixture
def project(tmp_path):
    """Its deck has no START, so the module owes its count to the report."""
    project = Project(tmp_path)
    project.add({"b/shop.gps": deck(4), "b/shop.txt": report(4, 3), "other.gps": deck(9, 1, "X")})
    project.migrate()
    project.shop = project.folder / "old_models/shop.py"
    return project


def modules(decks):
    return {path: each["module"].partition(".")[2] for path, each in decks.items()}


def test_a_name_stays_with_its_deck(project):
    project.add({"a/shop.gps": deck(5, 1)})
    names = modules(project.migrate())
    assert (names["b/shop.gps"], names["a/shop.gps"]) == ("shop", "a_shop")
    project.move("b/shop.gps", "attic/first.gps")
    project.move("a/shop.gps", "b/shop.gps")
    project.add({"a/shop.gps": deck(6, 1)})
    names = modules(project.migrate())
    assert (names["attic/first.gps"], names["b/shop.gps"]) == ("shop", "a_shop")
    clocks = [project.clock(module) for module in ("shop", "a_shop", names["a/shop.gps"])]
    assert clocks == [34, 15, 16]
    project.toml.unlink()
    assert modules(project.migrate()) == names


def test_the_owner_renames_a_module(project):
    (project.archive / "b/shop.txt").unlink()
    project.decide("b/shop.gps", module="store")
    project.decide("other.gps", module="shop")
    assert "still that of b/shop.gps" in project.refusal()
    project.decide("other.gps", module="other")
    project.migrate()
    assert project.summary["removed"] == ["old_models/shop.py", "tests/figures/shop.json"]
    assert project.reports("store") == ["b/shop.txt"]
    edit(store := project.shop.with_name("store.py"), "class Store", "# mine\nclass Store")
    project.decide("b/shop.gps", module="till")
    assert "store.py was edited" in project.refusal()
    store.rename(store.with_name("till.py"))
    assert project.migrate()["b/shop.gps"]["edited"]
    assert project.reports("till") == ["b/shop.txt"] and not project.failing()


@pytest.mark.parametrize("remedy", ["delete", "accept", "undo"])
def test_a_change_under_an_edited_module_is_told_until_it_is_dealt_with(project, remedy):
    edit(module := project.shop.with_name("other.py"), "class Other", "# mine\nclass Other")
    project.add({"other.gps": f"; a new comment\n{deck(9, 1, 'X')}"})
    project.migrate()
    project.add({"other.gps": deck(8, 1, "X")})
    for _ in range(2):
        assert "accept other" in project.migrate(status=1)["other.gps"]["question"]
    if remedy == "delete":
        module.unlink()
    elif remedy == "accept":
        project.accept("other")
    else:
        project.add({"other.gps": deck(9, 1, "X")})
    project.migrate()
    assert project.clock("other") == (18 if remedy == "delete" else 19)
    assert ("# mine" in module.read_text()) == (remedy != "delete") and not project.failing()


def test_an_edited_module_gets_no_tests_of_a_later_version(project):
    project.add({"late.gps": deck(5, name="Y")})
    project.migrate(status=1)
    edit(project.shop.with_name("late.py"), "class Late", "# mine\nclass Late")
    project.add({"late.txt": report(5, 2, "Y")})
    assert project.migrate(status=1)["late.gps"]["outdated"]
    project.accept("late")
    assert "no test holds the module to late.txt" in project.migrate()["late.gps"]["notes"]
    assert not project.failing()


def test_a_real_report_outlasts_its_file(project):
    project.move("b/shop.txt", "b/moved.txt")
    project.migrate()
    assert project.reports("shop") == ["b/moved.txt"]
    (project.archive / "b/moved.txt").unlink()
    project.decide("b/shop.gps", start=8)
    assert project.migrate("--plain")["b/shop.gps"]["verdict"] == "identical"
    assert project.reports("shop") == ["b/moved.txt"] and not project.failing()
    project.add({"b/shop.gps": deck(5)})
    assert project.migrate(status=1)["b/shop.gps"]["verdict"] == "differs"
    assert project.failing() == ["shop-real_report-b/moved.txt"]
    project.accept("shop")
    assert project.migrate()["b/shop.gps"]["verdict"] == "no report" and not project.failing()


def test_a_report_is_not_taken_for_its_twin(project):
    project.add({"b/twin.txt": report(4, 3)})
    project.migrate()
    (project.archive / "b/twin.txt").unlink()
    project.migrate()
    assert project.reports("shop") == ["b/shop.txt", "b/twin.txt"]


def test_a_stored_report_without_entities_is_kept_and_proves_nothing(project):
    (project.archive / "b/shop.txt").unlink()
    real, baseline = project.cases("shop")
    del real.rows[1, "facilities", "DESK"]
    (project.folder / "tests/figures/shop.json").write_text(text_of([real, baseline]))
    assert project.migrate(status=1)["b/shop.gps"]["verdict"] == "inconclusive"
    assert project.reports("shop") == ["b/shop.txt"] and not project.failing()


def test_a_real_report_returns_after_edit_accept_and_undo(project):
    before = files(project.folder)
    edit(project.shop, "advance(4", "advance(5")
    assert "no longer held to b/shop.txt" in project.accept("shop")
    edit(project.shop, "advance(5", "advance(4")
    project.migrate()
    assert files(project.folder) == before


def test_a_module_outlasts_its_deck(project):
    before = project.shop.read_bytes()
    project.add({"b/shop.gps": deck(4) + " ADVANSE\n"})
    assert project.migrate(status=1)["b/shop.gps"]["verdict"] == "refused"
    shutil.rmtree(project.archive / "b")
    assert project.migrate(status=1)["b/shop.gps"]["verdict"] == "missing"
    project.accept("shop")
    project.migrate()
    assert project.shop.read_bytes() == before and project.reports("shop") == ["b/shop.txt"]
    project.shop.unlink()
    assert project.migrate(status=1)["b/shop.gps"]["answer"] == "skip = true"
    project.shop.write_bytes(before)
    project.decide("b/shop.gps", skip=True)
    project.migrate()
    assert not project.shop.exists() and not project.cases("shop")


def test_a_deck_that_moved_and_changed_is_claimed_by_its_table(project):
    (project.archive / "other.gps").unlink()
    project.add({"c/new.gps": deck(8, 1, "X")})
    project.migrate(status=1)
    edit(project.toml, '[decks."c/new.gps"]\nmodule = "c_new"\n', "")
    edit(project.toml, '"other.gps"', '"c/new.gps"')
    assert modules(project.migrate())["c/new.gps"] == "other"
    assert project.clock("other") == 18 and not project.cases("c_new")


def test_another_archive_is_refused_and_a_renamed_one_is_not(project):
    project.archive = project.archive.rename(project.archive.with_name("renamed"))
    project.migrate()
    project.archive = project.archive.with_name("second")
    project.add({"b/shop.gps": deck(7, 7)})
    assert "that of another archive, renamed" in project.refusal()


@pytest.fixture
def released(tmp_path):
    def copy(kind):
        project = Project(tmp_path)
        project.archive = shutil.copytree(SAMPLES / "archive", tmp_path / "archive")
        shutil.copytree(RELEASED / kind, project.folder)
        return project

    return copy


@pytest.mark.parametrize(("kind", "has_summary"), [("exact", False), ("plain", True)])
def test_a_project_of_0_2_keeps_names_edits_and_evidence(released, kind, has_summary):
    project = released(kind)
    oven = project.folder / "archive_models/monday_oven/__init__.py"
    edit(oven, "class Monday", "# mine\nclass Monday")
    edit(
        project.folder / "pyproject.toml", '["gpss2simpy>=0.2.0"]', '["gpss2simpy>=0.2.0", "rich"]'
    )
    if not has_summary:
        (project.folder / "SUMMARY.md").unlink()
    (project.archive / "printouts/Untitled Model 1.2.1.txt").unlink()
    project.move("clinic", "health/clinic")
    project.add({"friday_oven.gps": deck(4, 2)})
    decks = project.migrate()
    assert modules(decks) == {
        "2009 harbour/Model 1.gps": "deck_2009_harbour_model_1",
        "bakery/friday/oven.gps": "friday_oven",
        "bakery/monday/oven.gps": "monday_oven",
        "health/clinic/Model 1.gps": "clinic_model_1",
        "friday_oven.gps": "friday_oven_2",
    }
    assert decks["health/clinic/Model 1.gps"]["plain"] == (kind == "plain")
    assert len(project.reports("clinic_model_1")) == 2
    assert "# mine" in oven.read_text() and not project.failing()
    pyproject = tomllib.loads((project.folder / "pyproject.toml").read_text())
    assert pyproject["project"]["dependencies"] == ["rich"]
    assert modules(project.migrate()) == {p: t["module"] for p, t in project.tables().items()}


def test_a_change_since_0_2_under_an_edited_module_is_told(released):
    project = released("exact")
    edit(
        project.folder / "archive_models/monday_oven/__init__.py", "class Mon", "# mine\nclass Mon"
    )
    edit(project.archive / "bakery/monday/oven.gps", "30", "31")
    for _ in range(2):
        decks = project.migrate(status=1)
        assert [name for name, each in decks.items() if each["outdated"]] == [
            "bakery/monday/oven.gps"
        ]
    assert "gpss2simpy>" not in (project.folder / "pyproject.toml").read_text()


@pytest.mark.parametrize("skip", [False, True])
def test_listings_keep_their_names_when_the_first_is_removed(project, skip):
    def write(*services):
        project.add({"lab.md": "".join(f"Text\n```\n{deck(s, 2)}```\n" for s in services)})

    write(3, 4, 5)
    project.migrate()
    first, second, third = (project.tables()[f"lab.md#{n}"]["module"] for n in (1, 2, 3))
    project.decide("lab.md#1", skip=skip)
    project.migrate()
    write(4, 5)
    for _ in range(2):
        project.migrate(status=int(not skip))
        names = {key: t["module"] for key, t in project.tables().items() if "#" in key}
        assert names == {"lab.md#1 (gone)": first, "lab.md#1": second, "lab.md#2": third}
        assert (project.clock(second), project.clock(third)) == (24, 25)
    write(4, 5, 3)
    project.migrate()
    assert project.tables()["lab.md#3"]["module"] == first and not project.failing()
