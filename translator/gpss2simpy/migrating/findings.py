"""What became of each deck of an archive. Paths are relative to it, with `/`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum

from simpy_gpss import Results
from simpy_gpss.testing.cases import Case, Origin, Rows

from .decisions import Decision
from .folder import Record

SKIP = "skip = true"


class DeckVerdict(StrEnum):
    IDENTICAL = "identical"
    DIFFERS = "differs"
    INCONCLUSIVE = "inconclusive"
    NO_REPORT = "no report"
    NEEDS_INPUT = "needs input"
    TIMED_OUT = "timed out"
    REFUSED = "refused"
    MISSING = "missing"
    SKIPPED = "skipped"


@dataclass
class Claim:
    """A deck's place in the project."""

    key: str = ""
    """The key of the deck's table in migration.toml."""
    decision: Decision = field(default_factory=Decision)
    modules: list[str] = field(default_factory=list)
    """The module's names at the last migration. The owner may have changed them since."""
    record: Record | None = None
    stored: list[Case] = field(default_factory=list)
    is_edited: bool = False
    is_found: bool = False
    moved_from: str = ""
    former_dialect: str | None = None
    """The dialect of its module from release 0.2.0, which may have been given as an option."""

    @property
    def real_reports(self) -> list[Case]:
        return [case for case in self.stored if case.origin is Origin.REAL_REPORT]

    def series_would_lose_a_test(self, reproduced: Collection[str]) -> bool:
        """A test with its own count cannot outlast new commands, unless they print its report."""
        return any(case.start and case.report not in reproduced for case in self.real_reports)


@dataclass
class FittingReport:
    """An old report that fits a deck."""

    report: str
    is_identical: bool
    verdict: str
    """The verdict as `compare` words it."""
    start: int | None
    """The count for `run`, where it is not the module's own."""
    printed: Rows = field(default_factory=dict)
    """The report's figures as text, if it is identical."""
    run: list[Results] = field(default_factory=list)
    """If it is identical and has a `start`: the reports of the source, as it is, with that count."""
    number: int | None = None
    """If it is identical: the last report of the run that it confirms, from 1."""
    stored: bool = False
    """Whether the figures are from the project's tests, where they stay even if they fail."""
    is_inconclusive: bool = False
    """Nothing differs, but it has no entity's figures."""
    lacks_earlier: bool = False
    """Whether the report follows a RESET, and the report before that is missing."""

    @property
    def is_lost(self) -> bool:
        """Whether the test of its stored figures now fails."""
        return self.stored and not self.is_identical and not self.is_inconclusive


@dataclass
class Conversion:
    deck: str
    verdict: DeckVerdict
    copies: list[str] = field(default_factory=list)
    """Other files with the same deck."""
    module: str = ""
    """The module's name within the package; empty if there is no source."""
    class_name: str = ""
    source: str = ""
    dialect: str = ""
    commands: tuple[str, ...] = ()
    """What follows the deck in the module."""
    count: int | None = None
    """The count of the module's last START."""
    worked_out: dict[str, object] = field(default_factory=dict)
    """The lines that the deck's table in migration.toml gains, or with None loses."""
    claim: Claim = field(default_factory=Claim)
    signs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    plain: str = ""
    """With `--plain`: the check's verdict if the source is plain, and else why it is not."""
    is_plain: bool = False
    evidence: list[FittingReport] = field(default_factory=list)
    baseline: list[Results] = field(default_factory=list)
    """The reports of one run of the source, as it is; none if it cannot run by itself."""
    includes: list[str] = field(default_factory=list)
    data_files: dict[str, str] = field(default_factory=dict)
    """By the name under which the model reads it, the archive's file."""
    outputs: list[str] = field(default_factory=list)
    """The names of the files that it only writes."""
    question: str = ""
    """What a person still has to decide."""
    answer: str = ""
    """The line of migration.toml that would decide it."""

    # Writing the project fills in the rest.
    file: str = ""
    held_to: list[str] = field(default_factory=list)
    """The real reports whose figures are stored for its tests."""
    has_tests: bool = False
    is_kept: bool = False
    """The module or its data is not what was compared."""
    is_left: bool = False
    """The module is that of an earlier migration, since the deck gives no other."""
    is_outdated: bool = False
    """The deck has changed or gone, the module has not followed, and nobody has accepted that."""
    keeps_dependency: bool = False
    """In a standalone project, the module is exact and so needs gpss2simpy."""

    def ask(self, question: str, answer: str = "") -> None:
        self.answer = answer or self.answer
        self.question += f"\n{question}" if self.question else question


@dataclass
class Migration:
    conversions: list[Conversion]
    unmatched: dict[str, str]
    """The reports that fit no deck, each with the reason."""
    links: list[str] = field(default_factory=list)
    """The links that lead out of the archive, and were not followed."""

    # Writing the project fills in the rest.
    package: str = ""
    kept: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    is_standalone: bool = False
    dependencies: list[str] = field(default_factory=lambda: ["gpss2simpy"])

    @property
    def is_settled(self) -> bool:
        return all(each.verdict in _SETTLED and not each.is_outdated for each in self.conversions)


_SETTLED = (DeckVerdict.IDENTICAL, DeckVerdict.NO_REPORT, DeckVerdict.MISSING, DeckVerdict.SKIPPED)
