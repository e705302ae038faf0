"""Files that release 0.1.0 generated run unchanged, and give the figures that they gave.

Beside each is what `figures_of` returned at commit 1f631d6, with seed 7 and without a seed.
Between them they use every name that the translator of that release could write.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from released_figures import assert_same, figures_of, model_in

FILES = sorted((Path(__file__).parent / "format_1").glob("*.py"))
SEEDS = {"seeded": 7, "unseeded": None}
CORRECTED = {
    ("world_duniform", "unseeded"): ("savevalues", "DUNIFORM draws as World does"),
}
"""By run, the section that a corrected rule changes, and that rule."""


@pytest.mark.parametrize("run", SEEDS)
@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_released_file_gives_its_figures(file, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = json.loads(file.with_suffix(".json").read_text(encoding="utf-8"))[run]
    new = figures_of(model_in(file), SEEDS[run])
    if (file.stem, run) in CORRECTED:
        section, rule = CORRECTED[file.stem, run]
        assert new.pop(section) != old.pop(section), rule
    assert_same(new, old)


@pytest.mark.parametrize("command", [[], ["-m", "gpss2simpy", "run"]])
def test_deck_may_have_used_names_that_the_runtime_took_later(command):
    file = Path(__file__).parent / "format_1" / "world_later_names.py"
    clock = json.loads(file.with_suffix(".json").read_text("utf-8"))["unseeded"]["clock"]
    ran = subprocess.run(
        [sys.executable, *command, file], capture_output=True, text=True, check=True
    )
    assert f"{clock:.3f}" in ran.stdout
