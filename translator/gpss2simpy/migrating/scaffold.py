"""The files that every migrated project has."""

from __future__ import annotations

import re
import unicodedata
from importlib.metadata import version

_LONGEST_STEM = 40

_PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "{distribution}"
version = "1.0"
description = "SimPy models, translated from GPSS"
requires-python = ">=3.11"
dependencies = ["gpss2simpy>={version}"]  # provides simpy_gpss

[project.optional-dependencies]
test = ["pytest"]

[tool.hatch.build]
ignore-vcs = true  # a .gitignore must not cost a model its data

[tool.hatch.build.targets.wheel]
packages = ["{package}"]

[tool.pytest.ini_options]
testpaths = ["tests"]
pythonpath = ["."]
norecursedirs = [".*", "{package}"]
markers = [
    "real_report: the figures are those that the old simulator printed",
    "baseline: the figures are from a run of the model itself, and confirm nothing",
]
"""

_TESTS = '''\
"""Runs each model, and holds it to its file in figures/.

After an intended change: python -m simpy_gpss.testing accept MODULE
"""

from pathlib import Path

import pytest
from simpy_gpss.testing import differences, read_cases

CASES = [
    pytest.param(case, id=case.name, marks=getattr(pytest.mark, case.origin.value))
    for path in sorted(Path(__file__).with_name("figures").glob("*.json"))
    for case in read_cases(path)
]


@pytest.mark.parametrize("case", CASES)
def test_figures(case):
    if rows := differences(case):
        pytest.fail(rows, pytrace=False)
'''


def package_name(archive_name: str) -> str:
    """In ASCII, as a distribution's name must be. The ending keeps it from hiding a library."""
    letters = unicodedata.normalize("NFKD", archive_name).encode("ascii", "ignore").decode()
    stem = "_".join(re.findall("[a-z0-9]+", letters.lower()))[:_LONGEST_STEM]
    stem = stem.removesuffix("models").strip("_")
    return f"{stem if stem[:1].isalpha() else f'gpss_{stem}'.rstrip('_')}_models"


def scaffold(package: str) -> dict[str, bytes]:
    pyproject = _PYPROJECT.format(
        package=package, distribution=package.replace("_", "-"), version=version("gpss2simpy")
    )
    return {
        "pyproject.toml": pyproject.encode(),
        f"{package}/__init__.py": b'"""One module for each GPSS deck."""\n',
        "tests/test_models.py": _TESTS.encode(),
    }
