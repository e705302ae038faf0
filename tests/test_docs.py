"""The manual's examples run, and what it quotes is real."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, SAMPLES

DOCS = ROOT / "docs"
TUTORIALS = [DOCS / "tutorial" / "first-model.md", DOCS / "tutorial" / "student.md"]


def blocks(page):
    """Each fenced block's language and text."""
    return re.findall(r"^```(\S*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def code(page, language):
    return [text for kind, text in blocks(page) if kind == language]


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def pages_with(language):
    return [
        page for page in [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))] if code(page, language)
    ]


def assert_quoted(quotation, original):
    original = " ".join(original.split())
    for line in quotation.splitlines():
        assert " ".join(line.split()) in original


def apply_edit(diff, files):
    """Make the edit in the newest of the files that it fits, as the reader does by hand."""
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != mark) for mark in "+-")
    file = max((f for f in files if old in f.read_text("utf-8")), key=os.path.getmtime)
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


@for_each(pages_with("python"))
def test_examples_run(page, tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "page.py").write_text("\n".join(code(page, "python")), "utf-8")
    command = [sys.executable, "page.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@for_each([page for page in pages_with("py") if page not in TUTORIALS])
def test_quoted_code_is_that_of_the_samples(page):
    generated = "".join(file.read_text("utf-8") for file in SAMPLES.rglob("*.py"))
    assert_quoted("".join(code(page, "py")), generated)


@pytest.mark.skipif(sys.platform == "win32", reason="the commands need a POSIX shell")
@for_each(TUTORIALS)
def test_tutorial_can_be_followed(page, tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    folder, printed = tmp_path, ""
    for kind, text in blocks(page):
        if kind == "sh":
            done = subprocess.run(
                ["sh", "-ec", f"exec 2>&1\n{text}pwd"],
                cwd=folder,
                env=os.environ | {"PATH": path},
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode == 0, done.stdout
            printed, folder = done.stdout, Path(done.stdout.splitlines()[-1])
            continue
        files = [file for file in folder.iterdir() if file.is_file()]
        if kind == "diff":
            apply_edit(text, files)
        else:
            assert_quoted(text, printed + "".join(file.read_text("utf-8") for file in files))


def test_statement_reference_is_current():
    generate = runpy.run_path(str(DOCS / "tools" / "statement_reference.py"))["page"]
    assert (DOCS / "reference" / "statements.md").read_text("utf-8") == generate()
