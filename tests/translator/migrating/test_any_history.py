"""Whatever an owner does between runs, the project loses nothing and agrees with its summary.

MIGRATION_HISTORIES=200 tries more histories.
"""

import os
import shutil
import tempfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from projects import Project, deck, files, report

PATHS = [f"{folder}{name}.gps" for folder in ("", "a/", "b/") for name in ("shop", "lab", "1")]
ANY = st.integers(0, 11)


@dataclass(eq=False)
class Deck:
    """What the owner knows of one deck. Each has a facility of its own, so no two are alike."""

    facility: str
    path: str | None
    start: int | None
    service: int = 4
    key: str = ""
    module: str = ""
    made_from: int | None = None
    """The service time in its module."""
    accepted: int | None = None
    is_edited: bool = False
    is_skipped: bool = False
    reports: set = field(default_factory=set)
    """The clocks of the real reports that its tests must have."""
    touched: str = ""
    """Whether it has moved or changed since the last run; both together make another deck."""

    @property
    def text(self):
        return "; dialect: world\n" + deck(self.service, self.start, self.facility)


class Owner(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.project = Project(self.root)
        self.decks, self.serials = [], count()

    def teardown(self):
        try:
            if self.decks:
                self.migrate()
                self.migrate()
                before = files(self.project.folder)
                self.migrate()
                assert files(self.project.folder) == before
        finally:
            shutil.rmtree(self.root)

    def pick(self, n, test):
        fitting = [each for each in self.decks if test(each)]
        return fitting[n % len(fitting)] if fitting else None

    def free_path(self, n):
        """A new file where a deck has been would be an edit of that deck."""
        used = {each.path for each in self.decks}
        used |= {each.key for each in self.decks if each.path is None}
        free = [path for path in PATHS if path not in used]
        return free[n % len(free)] if free else None

    def source(self, each):
        return self.project.folder / f"old_models/{each.module}.py"

    def stored_clocks(self, each):
        real = (case for case in self.project.cases(each.module) if case.report)
        return {float(case.rows[1, "clock", ""]["time"]) for case in real}

    @initialize(plain=st.sampled_from([False, False, False, True]))
    def begin(self, plain):
        self.add_deck(0, 2)
        self.add_deck(2, None)
        self.add_report(0, 2)
        self.add_report(1, 3)
        self.migrate(*["--plain"] * plain)

    @rule(n=ANY, start=st.sampled_from([2, None]))
    def add_deck(self, n, start):
        if path := self.free_path(n):
            self.decks.append(each := Deck(f"F{next(self.serials)}X", path, start))
            self.project.add({path: each.text})

    @rule(n=ANY, to=ANY)
    def move_deck(self, n, to):
        each = self.pick(n, lambda d: d.path and d.touched != "changed")
        if each and (path := self.free_path(to)):
            self.project.move(each.path, path)
            each.path, each.touched = path, "moved"

    @rule(n=ANY, service=st.integers(4, 6))
    def edit_deck(self, n, service):
        if each := self.pick(n, lambda d: d.path and d.touched != "moved"):
            each.service, each.touched = service, "changed"
            self.project.add({each.path: each.text})

    @rule(n=ANY)
    def remove_deck(self, n):
        if each := self.pick(n, lambda d: d.path and d is not self.decks[0] and not d.touched):
            (self.project.archive / each.path).unlink()
            each.path = None

    @rule(n=ANY, count=st.integers(2, 4))
    def add_report(self, n, count):
        each = self.pick(n, lambda d: d.path)
        name = Path(each.path).with_name(f"{next(self.serials) % 5}.txt")
        self.project.add({name: report(each.service, count, each.facility)})

    @rule(n=ANY, to=st.sampled_from([None, "moved.txt", "a/moved.txt"]))
    def move_or_remove_report(self, n, to):
        if reports := sorted(self.project.archive.rglob("*.txt")):
            path = reports[n % len(reports)]
            self.project.move(path, to) if to else path.unlink()

    @rule(n=ANY)
    def edit_module(self, n):
        if each := self.pick(n, lambda d: self.source(d).exists()):
            self.source(each).write_text(f"# mine\n{self.source(each).read_text()}")
            each.is_edited = True

    @rule(n=ANY)
    def remove_module(self, n):
        if each := self.pick(n, lambda d: d.path and self.source(d).exists() and d.reports):
            self.source(each).unlink()
            each.is_edited = False

    @rule(n=ANY)
    def accept(self, n):
        if each := self.pick(n, lambda d: self.source(d).exists() and not d.touched):
            self.project.accept(each.module)
            each.accepted = each.service
            each.reports = {clock for clock in each.reports if clock % 10 == each.made_from}

    @rule(n=ANY)
    def skip_or_restore(self, n):
        if each := self.pick(n, lambda d: d.key and d.path):
            each.is_skipped = not each.is_skipped
            self.project.decide(each.key, skip=each.is_skipped)

    @rule()
    def migrate(self, *options):
        found = self.project.migrate(*options, status=None)
        tables, failing = self.project.tables(), self.project.failing()
        self.decks = [each for each in self.decks if each.path or each.key]
        for each in self.decks:
            each.key, each.touched = each.path or each.key, ""
            each.module = each.module or tables[each.key]["module"]
            assert tables[each.key]["module"] == each.module
            if each.is_edited:
                assert self.source(each).read_text().startswith("# mine\n")
            if each.is_skipped and not each.is_edited:
                assert not self.source(each).exists()
                each.reports = set()
            elif not each.path and not self.source(each).exists():
                assert found[each.key]["outdated"] and self.stored_clocks(each) >= each.reports
            else:
                fails = any(name.startswith(f"{each.module}-") for name in failing)
                self.check(each, found[each.key], fails)

    def check(self, each, row, fails):
        assert each.facility.lower() in self.source(each).read_text().lower()
        assert self.stored_clocks(each) >= each.reports
        each.reports = self.stored_clocks(each)
        if each.path and not each.is_edited:
            each.made_from = each.accepted = each.service
            assert not row["outdated"] and not row["edited"]
            assert set(row["reproduced"]) <= set(self.project.reports(each.module))
            assert fails == any(clock % 10 != each.service for clock in each.reports)
            assert row["verdict"] == "differs" or not fails
            assert row["verdict"] != "no report" or not each.reports
        elif each.path and row["verdict"] in ("identical", "no report", "differs"):
            assert row["edited"] and (row["outdated"] or each.accepted == each.service)
        if row["outdated"] or (fails and not each.is_edited and each.path):
            assert self.project.status == 1


TestOwner = Owner.TestCase
TestOwner.settings = settings(
    max_examples=int(os.environ.get("MIGRATION_HISTORIES", "20")),
    stateful_step_count=30,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # shrinking a failure would take many minutes
)
