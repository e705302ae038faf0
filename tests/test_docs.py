"""The Python examples of each docs page run, in order, beside the samples."""

import re
import runpy
import shutil
import subprocess
import sys

import pytest

from support import ROOT, SAMPLES


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


PAGES = [page for page in sorted((ROOT / "docs").rglob("*.md")) if examples(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_examples_run(page, tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "page.py").write_text("\n".join(examples(page)), "utf-8")
    command = [sys.executable, "page.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_readme_shows_the_real_sample():
    generated = (SAMPLES / "plain" / "cnc.py").read_text("utf-8")
    shown = [line.strip() for line in examples(ROOT / "README.md")[0].splitlines()]
    assert all(line in generated for line in shown)


def test_statement_reference_is_current():
    generate = runpy.run_path(str(ROOT / "docs" / "tools" / "statement_reference.py"))["page"]
    assert (ROOT / "docs" / "reference" / "statements.md").read_text("utf-8") == generate()
