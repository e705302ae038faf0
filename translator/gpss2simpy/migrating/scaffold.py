"""The files that every migrated project has."""

from __future__ import annotations

import json
import re
import unicodedata
from importlib.metadata import requires, version

import tomlkit
from tomlkit.exceptions import TOMLKitError

PYPROJECT = "pyproject.toml"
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
{remark}dependencies = {dependencies}

[project.optional-dependencies]
test = ["pytest"]

[tool.hatch.build]
ignore-vcs = true  # a .gitignore must not cost a model its data

[tool.hatch.build.targets.wheel]
packages = ["{package}"]
{runtime}
[tool.pytest.ini_options]
testpaths = ["tests"]
pythonpath = ["."]
norecursedirs = [".*", "{package}"]
markers = [
    "real_report: the figures are those that the old simulator printed",
    "baseline: the figures are from a run of the model itself, and confirm nothing",
]
"""

_RUNTIME_IN_WHEEL = """\
# Within the package, where it cannot overwrite the simpy_gpss of an installed gpss2simpy.
force-include = {{ simpy_gpss = "{package}/_runtime/simpy_gpss" }}
"""

_NOT_LISTED = """\
# The models also need gpss2simpy; see README.md. Do not list it here: it is in no package index,
# and an installer would take whatever a stranger has published under that name.
"""

_README = """\
# {package}

SimPy models, translated from GPSS. [SUMMARY.md](SUMMARY.md) lists them, and what is left to decide.
Your decisions go in `migration.toml`, which `gpss2simpy migrate` reads each time that it runs.

## Install and test

{needs}

```sh
{first}pip install ".[test]"
pytest
python -m simpy_gpss.testing accept MODULE   # after an intended change
```

A `real_report` test holds a module to figures that an old report printed. A `baseline` test holds it
to a run of its own, which shows a change and confirms nothing.
"""
_NEEDS_US = """\
The models need gpss2simpy {version} or later, which provides `simpy_gpss`. Install it from its source
or its wheel, never by its name: it is in no package index, so that name could be a stranger's."""

_INIT = '"""One module for each GPSS deck."""\n'
_FINDING_THE_RUNTIME = """
import sys
from pathlib import Path

# Where the project's copy of simpy_gpss is, once the project is installed.
if (_RUNTIME := Path(__file__).with_name("_runtime")).is_dir():
    sys.path.insert(0, str(_RUNTIME))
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
    """A package's name, in ASCII for installers. Its ending keeps it from hiding a library."""
    letters = unicodedata.normalize("NFKD", archive_name).encode("ascii", "ignore").decode()
    stem = "_".join(re.findall("[a-z0-9]+", letters.lower()))[:_LONGEST_STEM]
    stem = stem.removesuffix("models").strip("_")
    return f"{stem if stem[:1].isalpha() else f'gpss_{stem}'.rstrip('_')}_models"


def _requirement(name: str) -> str:
    """A requirement with the versions that gpss2simpy itself admits."""
    ours = requires("gpss2simpy") or ()
    return next((each for each in ours if re.match(rf"{name}[<>=]", each)), name)


def without_gpss2simpy(pyproject: bytes) -> bytes:
    """Drop gpss2simpy from an edited 0.2.0 pyproject.toml, which asked an index for that name."""
    try:
        document = tomlkit.parse(pyproject.decode())
    except (TOMLKitError, UnicodeError):
        return pyproject  # no installer can read it either
    project = document.get("project", {})
    for each in (
        project.get("dependencies", []),
        *project.get("optional-dependencies", {}).values(),
    ):
        for index in reversed(range(len(each))):
            if re.fullmatch(r"\s*gpss2simpy(?![\w.-])[^@]*", each[index], re.IGNORECASE):
                del each[index]
    return document.as_string().encode()


def scaffold(package: str, dependencies: list[str], standalone: bool) -> dict[str, bytes]:
    needs_us = "gpss2simpy" in dependencies
    pyproject = _PYPROJECT.format(
        package=package,
        distribution=package.replace("_", "-"),
        remark=_NOT_LISTED * needs_us,
        dependencies=json.dumps([_requirement(n) for n in dependencies if n != "gpss2simpy"]),
        runtime=_RUNTIME_IN_WHEEL.format(package=package) * standalone,
    )
    needs = _NEEDS_US.format(version=version("gpss2simpy"))
    readme = _README.format(
        package=package,
        needs=needs if needs_us else "The project has its own copy of the runtime.",
        first="pip install path/to/gpss2simpy/   # its clone, or its .whl file\n" * needs_us,
    )
    return {
        PYPROJECT: pyproject.encode(),
        "README.md": readme.encode(),
        f"{package}/__init__.py": (_INIT + _FINDING_THE_RUNTIME * standalone).encode(),
        "tests/test_models.py": _TESTS.encode(),
    }
