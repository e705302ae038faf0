"""`--standalone`: the copy of the runtime, used where nothing but simpy and numpy can be imported."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest

import simpy_gpss
from gpss2simpy.models import runtime_copy
from support import SAMPLES, cards

WORKSHOP = SAMPLES / "workshop.gps"
READER = cards(
    '; dialect: world | GENERATE 1,,,1 | OPEN ("times.txt") | READ Time | ADVANCE (Value(P$Time))'
    " | TERMINATE 1 | START 1"
)
ANOVA = cards(
    "; dialect: world | Yields MATRIX ,2,2 | INITIAL MX$Yields(1,1),3 | INITIAL MX$Yields(2,2),5"
    " | GENERATE 1 | TERMINATE 1 | START 1 | SHOW ANOVA(Yields,2,1)"
)


def python(*arguments, cwd=None, env=None):
    command = [sys.executable, "-B", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Runs Python without its site-packages."""
    site = tmp_path_factory.mktemp("site")
    link = os.symlink if os.name == "posix" else shutil.copytree
    for name in ("simpy", "numpy"):
        for path in Path(find_spec(name).origin).parent.parent.glob(f"{name}*"):
            if not path.name.startswith("simpy_gpss"):
                link(path, site / path.name)
    env = os.environ | {"PYTHONPATH": str(site)}
    return lambda *arguments, cwd=None: python("-S", *arguments, cwd=cwd, env=env)


@pytest.fixture
def write(cli):
    def call(deck=WORKSHOP, output="shop.py", *options):
        given = {"deck": deck} if isinstance(deck, str) else {}
        deck = "deck.gps" if given else deck
        return cli("translate", deck, "--plain", "--standalone", "-o", output, *options, **given)

    return call


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def edit_copy():
    with Path("simpy_gpss/plain/model.py").open("a") as file:
        file.write("\nprint('edited')\n")


def test_the_copy_is_our_source_without_the_kernel():
    copied = runtime_copy.runtime_files()
    home = Path(simpy_gpss.__file__).parent
    assert all(data.startswith((home / name).read_bytes()) for name, data in copied.items())
    assert {Path(name).suffix for name in copied} == {".py"}
    packages = {name.partition("/")[0] for name in copied}
    assert packages.isdisjoint({"kernel", "bridge", "exact", "experiments", "testing"})


def test_it_runs_and_embeds_with_simpy_and_numpy_alone(write, bare, cli):
    assert write().status == 0
    for options in ([], ["--seed", "3", "--format", "json"], ["--warmup", "9", "--format", "csv"]):
        done = bare("shop.py", *options)
        assert (done.stdout, done.returncode) == (cli("run", "shop.py", *options).out, 0)
    code = "import simpy, shop; env = simpy.Environment(); shop.Workshop(env); env.run(50)\n"
    code += "from simpy_gpss import Value, bounded, halfword, load_matrix, strings; print(env.now)"
    assert bare("-c", code).stdout == "50\n"
    assert "standalone copy" in bare("shop.py", "--version").stdout


@pytest.mark.parametrize(
    ("use", "advice"),
    [
        ("results.queues", "pip install pandas"),
        ("results.plot_utilization()", "install gpss2simpy"),
        ("from simpy_gpss import replicate", "install gpss2simpy"),
    ],
)
def test_what_it_lacks_says_what_to_install(write, bare, use, advice):
    write()
    done = bare("-c", f"import shop; results = shop.Workshop().run(); {use}")
    assert advice in done.stderr.splitlines()[-1]


def test_data_files(write, bare):
    Path("times.txt").write_text("17\n")
    write(READER)
    assert json.loads(bare("shop.py", "--format=json").stdout)["reports"][0]["clock"] == 18
    Path("times.txt").write_text("17\n", "utf-16")
    done = bare("shop.py")
    assert done.returncode == 1
    assert "pip install chardet" in done.stderr


def test_two_models_share_a_copy_that_serves_both(write, bare):
    assert "scipy" in write(ANOVA, "yields.py").err
    assert write().status == bare("shop.py").returncode == 0
    done = bare("yields.py")
    assert done.returncode == 1
    assert "pip install scipy" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_copy_hides_nothing_of_an_installed_runtime(write, cli):
    write()
    cli("translate", WORKSHOP, "-o", "exact.py")
    Path("old.txt").write_text(python("exact.py").stdout)
    assert cli("compare", "shop.py", "old.txt").status == cli("check", "shop.py").status == 0
    options = ["-n", "2", "--format=csv"]
    on_workers = python("-m", "gpss2simpy", "replicate", "shop.py", *options, "--jobs=2")
    assert on_workers.returncode == 0, on_workers.stderr
    assert on_workers.stdout == cli("replicate", "shop.py", *options, "--jobs=1").out


def test_edits_are_kept_and_are_never_silently_ignored(write, cli):
    write()
    edit_copy()
    assert "plain/model.py" in write(WORKSHOP, "shop.py", "--force").err
    assert python("shop.py").stdout.startswith("edited")
    done = cli("run", "shop.py")
    assert (done.status, "was edited" in done.err) == (1, True)


def test_another_release_replaces_only_an_untouched_copy(write, monkeypatch):
    write()
    monkeypatch.setattr(runtime_copy, "_ENDING", runtime_copy._ENDING + b"# later\n")
    assert write().status == 0
    assert Path("simpy_gpss/__init__.py").read_text().endswith("# later\n")
    edit_copy()
    monkeypatch.setattr(runtime_copy, "_ENDING", b"")
    before = files()
    assert write(WORKSHOP, "other.py", "--force").status == 1
    assert files() == before


@pytest.mark.parametrize("name", ["mine.py", "standalone.json"])
def test_a_strangers_folder_is_left_alone(write, cli, name):
    Path("simpy_gpss").mkdir()
    Path("simpy_gpss", name).write_text("mine")
    before = files()
    assert write().status == 1
    assert cli("migrate", SAMPLES / "archive", "-o", ".", "--plain", "--standalone").status == 1
    assert files() == before


def test_wrong_calls_write_nothing(write, cli):
    assert "needs --plain" in cli("translate", WORKSHOP, "--standalone", "-o", "a.py").err
    assert "needs -o" in cli("translate", WORKSHOP, "--standalone", "--plain").err
    assert "needs --plain" in cli("migrate", SAMPLES, "--standalone", "-o", "out").err
    assert write(WORKSHOP, "nowhere/a.py").status == write(WORKSHOP, "simpy_gpss.py").status == 1
    assert not files()


def test_a_project_keeps_the_dependency_only_for_an_exact_module(cli, bare):
    def migrate():
        done = cli("migrate", "old", "-o", "out", "--plain", "--standalone", "--jobs=1")
        assert done.status == 0, done
        project = tomllib.loads(Path("out/pyproject.toml").read_text())["project"]
        return done.out, " ".join(project["dependencies"])

    Path("old/deep").mkdir(parents=True)
    Path("old/deep/reader.gps").write_text(READER)
    Path("old/deep/times.txt").write_text("17\n")
    summary, dependencies = migrate()
    assert "needs only: simpy, numpy." in summary
    assert "gpss2simpy" not in dependencies
    code = "from old_models.reader import Reader; print(Reader().run().clock)"
    assert float(bare("-c", code, cwd="out").stdout) == 18
    accepted = bare("-m", "simpy_gpss.testing", "accept", "reader", cwd="out")
    assert accepted.stdout == "reader: unchanged\n"

    traced = "; dialect: world | GENERATE 1 | TRACE | TERMINATE 1 | START 1"
    Path("old/traced.gps").write_text(cards(traced))
    summary, dependencies = migrate()
    assert "traced.gps: the module is not plain, and so keeps the dependency" in summary
    assert "gpss2simpy" not in dependencies  # no index holds it
    assert "pip install path/to/gpss2simpy" in Path("out/README.md").read_text()
    assert "install gpss2simpy" in bare("-m", "old_models.traced", cwd="out").stderr
