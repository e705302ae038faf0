"""`migrate` on the sample archive, and the project that it writes."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from projects import edit, files

from support import SAMPLES

ARCHIVE = SAMPLES / "archive"
CLINIC, HARBOUR = "clinic/Model 1.gps", "2009 harbour/Model 1.gps"
SHOP = (
    "; dialect: world\n GENERATE 5,2\n SEIZE F\n ADVANCE 4,1\n RELEASE F\n TERMINATE 1\n START 9\n"
)
needs_posix = pytest.mark.skipif(sys.platform != "linux", reason="links, and any bytes in names")


def python(*arguments, cwd="out"):
    command = [sys.executable, "-B", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def written_tests(*options):
    """With the translator out of reach."""
    code = "import os, sys, pytest; sys.modules.update(gpss2simpy=None, lark=None); "
    code += "os.environ.pop('PYTEST_ADDOPTS', None); "  # its workers would have the translator
    code += "sys.exit(pytest.main())"
    return python("-c", code, "-v", "-p", "no:cacheprovider", *options)


@pytest.fixture
def migrate(cli):
    def call(archive=ARCHIVE, *options, folder="out", status=0):
        done = cli("migrate", archive, "-o", folder, "--format=json", "--jobs=1", *options)
        assert done.status == status, done
        summary = json.loads(done.out)
        return summary | {"decks": {deck["deck"]: deck for deck in summary["decks"]}}

    return call


@pytest.fixture
def shop(cli):
    """An archive of one deck and its report."""
    Path("old").mkdir()
    Path("old/shop.gps").write_text(SHOP)
    Path("old/report.txt").write_text(cli("run", "old/shop.gps").out)
    return Path("old")


def test_sample_archive_becomes_a_project_whose_tests_pass(migrate):
    before = files(ARCHIVE)
    summary = migrate()
    decks = summary["decks"]
    assert {name: (deck["verdict"], len(deck["reports"])) for name, deck in decks.items()} == {
        HARBOUR: ("identical", 1),
        CLINIC: ("identical", 2),
        "bakery/friday/oven.gps": ("no report", 0),
        "bakery/monday/oven.gps": ("no report", 0),
    }
    assert summary["unmatched_reports"] == ["printouts/lost deck.txt"]
    assert len({deck["module"] for deck in decks.values()}) == 4
    for day in ("monday", "friday"):
        data = Path("out", decks[f"bakery/{day}/oven.gps"]["file"]).with_name("times.txt")
        assert data.read_bytes() == before[f"bakery/{day}/times.txt"]
    project = tomllib.loads(Path("out/pyproject.toml").read_text())["project"]
    assert project["name"] == "archive-models"
    done = written_tests()
    assert done.returncode == 0, done.stdout
    assert (done.stdout.count("-real_report"), done.stdout.count("-baseline")) == (3, 5)
    assert python("-m", "ruff", "check", "--no-cache").returncode == 0
    assert python("-m", "ruff", "format", "--check", "--no-cache").returncode == 0
    assert files(ARCHIVE) == before


@pytest.mark.parametrize("options", [(), ("--plain",)])
def test_changed_service_time_fails_until_it_is_accepted(migrate, shop, options):
    deck = migrate(shop, *options)["decks"]["shop.gps"]
    assert deck["plain"] == bool(options)
    assert "1 passed, 1 deselected" in written_tests("-m", "real_report").stdout
    edit(Path("out", deck["file"]), *(("(3, 5", "(2, 5") if options else ("(4, 1", "(3, 1")))
    failed = written_tests().stdout
    assert "2 failed" in failed and "differs from the real report report.txt" in failed
    assert all(word in failed for word in ("facilities F\n", "\n  old ", "\n  new "))
    accepted = python("-m", "simpy_gpss.testing", "accept", "shop")
    assert accepted.stdout == "shop: new baseline; no longer held to report.txt\n"
    again = migrate(shop, *options)
    assert again["kept"] == ["old_models/shop.py"]
    assert again["decks"]["shop.gps"]["edited"]
    assert "not proved" in Path("out/SUMMARY.md").read_text()
    passed = written_tests().stdout
    assert "1 passed" in passed and "real_report" not in passed


def test_report_that_was_not_reproduced_confirms_nothing(migrate, shop):
    edit(shop / "shop.gps", "4,1", "3,1")
    assert migrate(shop, status=1)["decks"]["shop.gps"]["verdict"] == "differs"
    stored = json.loads(Path("out/tests/figures/shop.json").read_text())
    assert [case["origin"] for case in stored["cases"]] == ["baseline"]
    assert "report.txt (not reproduced)" in Path("out/SUMMARY.md").read_text()


def test_same_bytes_again_also_inside_the_archive(migrate):
    shutil.copytree(ARCHIVE, "archive")
    first = migrate()
    assert migrate("archive", folder="archive/new") == first
    assert migrate("archive", folder="archive/new") == first
    assert files("archive/new") == files("out")


def test_every_edited_file_is_kept(migrate):
    migrate()
    names = sorted(files("out").keys() - {".gpss2simpy.json", "migration.toml"})
    for name in names:
        with open(Path("out", name), "a") as file:
            file.write("\n")
    before = files("out")
    assert migrate()["kept"] == names
    assert files("out") == before


def test_edited_module_keeps_its_figures(migrate, shop):
    migrate(shop)
    edit("out/old_models/shop.py", "class Shop", "# mine\nclass Shop")
    assert migrate(shop, "--plain")["kept"] == ["old_models/shop.py"]
    assert "2 passed" in written_tests().stdout


def test_foreign_file_is_kept_and_skipped_module_removed(migrate, shop):
    Path("out").mkdir()
    Path("out/pyproject.toml").write_text("mine")
    (shop / "a.gps").write_text(SHOP.replace("SEIZE F", "QUEUE Q\n SEIZE F"))
    (shop / "b.gps").write_text(SHOP.replace("SEIZE F", "QUEUE R\n SEIZE F"))
    decks = migrate(shop)["decks"]
    edit(Path("out", decks["b.gps"]["file"]), "(4, 1", "(3, 1")
    (shop / "a.gps").unlink()
    (shop / "b.gps").unlink()
    for module in "ab":
        edit("out/migration.toml", f'module = "{module}"', f'module = "{module}"\nskip = true')
    summary = migrate(shop)
    assert summary["removed"] == ["old_models/a.py", "tests/figures/a.json"]
    assert summary["kept"] == ["old_models/b.py", "pyproject.toml", "tests/figures/b.json"]
    assert not Path("out/old_models/a.py").exists()
    assert Path("out/pyproject.toml").read_text() == "mine"


@needs_posix
def test_no_link_leads_a_write_elsewhere(migrate, shop):
    Path("elsewhere").mkdir()
    Path("out").mkdir()
    Path("out/old_models").symlink_to("../elsewhere")
    Path("out/SUMMARY.md").symlink_to("../elsewhere/new")
    summary = migrate(shop)
    assert summary["decks"]["shop.gps"]["edited"] and "SUMMARY.md" in summary["kept"]
    assert not files("elsewhere")


@pytest.mark.parametrize("folder", ["old", "old/more", "old/shop.gps"])
def test_archive_is_no_place_for_the_project(cli, shop, folder):
    (shop / "more").mkdir()
    (shop / "more/deck.gps").write_text(SHOP)
    before = files(shop)
    done = cli("migrate", shop, "-o", folder)
    assert done.status == 1 and done.err.startswith(f"{Path(folder)}: this is")
    assert files(shop) == before


@needs_posix
def test_names_stay_text(cli, shop):
    name = '<b>[x](y)|"""\x1b[2J\n# ' + os.fsdecode(b"\xff")
    (shop / "shop.gps").rename(shop / f"{name}.gps")
    (shop / "report.txt").rename(shop / f"{name}.txt")
    done = cli("migrate", shop.rename(name), "-o", "out", "--jobs=1")
    assert done.status == 0 and "1 deck: 1 identical" in done.out and "\x1b" not in done.out
    summary = Path("out/SUMMARY.md").read_text("utf-8")
    assert r'| &lt;b&gt;\[x\](y)\|"""\\x1b\[2J\\n# \\udcff.gps |' in summary
    assert "<b>" not in summary
    assert "2 passed" in written_tests().stdout
