"""Files that release 0.2.0 wrote run unchanged, and give the figures that they gave.

Beside each model are runs: the keywords of `figures_of`, and what it returned at commit a571865.
Between them the files of `plain` use every name that the plain emitter of that release could
write, with chains and with a scan. They are held only to runs in which they equalled the exact
model, since other runs depend on the order of simultaneous events.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from released_figures import assert_same, figures_of, model_in

STORED = Path(__file__).parent / "format_2"
RUNS = [
    pytest.param(file.with_suffix(".py"), run, id=f"{kind}-{file.stem}-{'-'.join(run['options'])}")
    for kind in ("exact", "plain")
    for file in sorted((STORED / kind).glob("*.json"))
    for run in json.loads(file.read_text(encoding="utf-8"))
]


def python(*arguments, cwd=None):
    ran = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, capture_output=True, text=True, check=False
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def without_numbers(figures):
    """The numbers that plain models gave to names were never the exact model's."""
    if not isinstance(figures, dict):
        return figures
    return {key: without_numbers(part) for key, part in figures.items() if key != "number"}


@pytest.mark.parametrize(("file", "run"), RUNS)
def test_released_file_gives_its_figures(file, run):
    new, old = figures_of(model_in(file), **run["options"]), run["figures"]
    if file.match("plain/*"):
        new, old = without_numbers(new), without_numbers(old)
    assert_same(new, old)


@pytest.mark.parametrize(("name", "count"), [("world_shared_stream", 2000), ("h_late_marks", 500)])
def test_file_that_was_only_equivalent_still_runs(name, count):
    results = model_in(STORED / "equivalent" / f"{name}.py")().run()
    assert results.facilities.entries["DESK"] in (count, count + 1)


@pytest.mark.parametrize("command", [[], ["-m", "gpss2simpy", "run"]], ids=["script", "run"])
@pytest.mark.parametrize("kind", ["exact", "plain"])
def test_released_file_takes_a_warm_up_from_the_command_line(kind, command):
    file = STORED / kind / "world_edited.py"
    printed = python(*command, file, "--warmup-time", "100", "--format", "json")
    report = json.loads(printed)["reports"][-1]
    assert (report["start_time"], report["clock"]) == (100, 580)


@pytest.mark.parametrize("kind", ["exact", "plain"])
def test_migrated_project_passes_its_own_tests(kind, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    project = shutil.copytree(STORED / "migrated" / kind, tmp_path / "project")
    assert "8 passed" in python("-m", "pytest", cwd=project)
    python("-m", "simpy_gpss.testing", "accept", "monday_oven", cwd=project)
    assert "8 passed" in python("-m", "pytest", cwd=project)
