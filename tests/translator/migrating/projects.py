"""An archive and its project, as their owner handles them.

The reports are worked out by hand: arrivals come at 10, 20, ..., and a service takes less than 10.
"""

import io
import json
import sys
import tomllib
import warnings
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from importlib import invalidate_caches
from pathlib import Path
from unittest.mock import patch

import tomlkit

from gpss2simpy.cli import perform
from gpss2simpy.migrating import trials
from gpss2simpy.migrating.workers import ArchiveWorkers
from simpy_gpss.testing import differences, read_cases
from simpy_gpss.testing.__main__ import main as testing_main
from support import kiln_report


def deck(service=4, start=None, name="Desk"):
    blocks = f" GENERATE 10\n SEIZE {name}\n ADVANCE {service}\n RELEASE {name}\n TERMINATE 1\n"
    return blocks + (f" START {start}\n" if start else "")


def report(service, count, name="DESK"):
    return kiln_report(0, count, service, name)


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def files(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8", newline="\n")


class InProcess(ArchiveWorkers):
    """Starting a process for each run would take most of these tests' time."""

    def each(self, stage, job, items):
        return list(map(job, items))

    def run(self, function, *arguments, at_least=0):
        return function(*arguments)


@contextmanager
def workers_in_process(archive, jobs, time_limit):
    trials._last_checked.cache_clear()
    with chdir(archive), patch("sys.stdin"), warnings.catch_warnings(action="ignore"):
        yield InProcess(None, time_limit)


def _fails(case):
    try:
        return differences(case)
    except ModuleNotFoundError:
        return True


class Project:
    def __init__(self, root):
        self.archive, self.folder = root / "old", root / "out"
        self.archive.mkdir()

    @property
    def toml(self):
        return self.folder / "migration.toml"

    def add(self, files):
        fill(self.archive, files)

    def move(self, old, new):
        (self.archive / new).parent.mkdir(parents=True, exist_ok=True)
        (self.archive / old).replace(self.archive / new)

    def call(self, *options):
        """The exit status, and all that the command says."""
        arguments = ["migrate", str(self.archive), "-o", str(self.folder), "--jobs=1", *options]
        quickly = patch("gpss2simpy.migrating.survey.archive_workers", workers_in_process)
        with quickly, redirect_stdout(said := io.StringIO()), redirect_stderr(said):
            try:
                status = perform(arguments)
            except SystemExit as stop:
                status = stop.code
        return status, said.getvalue()

    def migrate(self, *options, status=0):
        """The summary's decks, by path."""
        self.status, said = self.call("--format=json", *options)
        assert status in (None, self.status), said
        self.summary = json.loads(said)
        return {each["deck"]: each for each in self.summary["decks"]}

    def refusal(self, *options):
        before = files(self.folder)
        status, said = self.call(*options)
        assert status and files(self.folder) == before
        return said

    def tables(self):
        return tomllib.loads(self.toml.read_text("utf-8"))["decks"]

    def decide(self, deck, **lines):
        document = tomlkit.parse(self.toml.read_text("utf-8"))
        document["decks"][deck].update(lines)
        self.toml.write_text(document.as_string(), "utf-8")

    def cases(self, module):
        path = self.folder / f"tests/figures/{module}.json"
        return read_cases(path) if path.exists() else []

    def reports(self, module):
        return [case.report for case in self.cases(module) if case.report]

    def clock(self, module):
        """Of its stored run with its own count."""
        *_, own = (case for case in self.cases(module) if not case.start and not case.report)
        return own.rows[max(key for key in own.rows if key[1] == "clock")]["time"]

    @contextmanager
    def _entered(self):
        path = [str(self.folder), *sys.path]
        with chdir(self.folder), patch.multiple(sys, path=path, dont_write_bytecode=True):
            invalidate_caches()
            try:
                yield
            finally:
                for name in [n for n in sys.modules if n.startswith(self.summary["package"])]:
                    del sys.modules[name]

    def failing(self):
        """The names of the project's tests that fail."""
        with self._entered():
            stored = sorted(Path("tests/figures").glob("*.json"))
            return [case.name for path in stored for case in read_cases(path) if _fails(case)]

    def accept(self, module):
        with self._entered(), redirect_stdout(said := io.StringIO()):
            assert testing_main(["accept", module]) == 0
        return said.getvalue()
