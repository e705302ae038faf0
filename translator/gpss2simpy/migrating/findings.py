"""What became of each deck of an archive. Paths are relative to it, with `/`."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from simpy_gpss import Results
from simpy_gpss.testing.cases import Rows


class DeckVerdict(StrEnum):
    IDENTICAL = "identical"
    DIFFERS = "differs"
    NO_REPORT = "no report"
    NEEDS_INPUT = "needs input"
    TIMED_OUT = "timed out"
    REFUSED = "refused"


@dataclass
class FittingReport:
    """An old report that fits a deck."""

    report: str
    is_identical: bool
    verdict: str
    """As `compare` words it."""
    start: int | None
    """The count for `run`, where it is not the module's own."""
    printed: Rows = field(default_factory=dict)
    """The report's figures as text, if it is identical."""
    run: list[Results] = field(default_factory=list)
    """If it is identical and has a `start`: the reports of the source, as it is, with that count."""
    number: int | None = None
    """If it is identical: the last report of the run that it confirms, from 1."""


@dataclass
class Conversion:
    deck: str
    verdict: DeckVerdict
    copies: list[str] = field(default_factory=list)
    """Other files with the same deck."""
    module: str = ""
    """Its name within the package; empty if there is no source."""
    class_name: str = ""
    source: str = ""
    dialect: str = ""
    commands: tuple[str, ...] = ()
    """What follows the deck in the module. Writing the project records them in migration.toml."""
    plain: str = ""
    """With `--plain`: the check's verdict if the source is plain, and else why it is not."""
    is_plain: bool = False
    evidence: list[FittingReport] = field(default_factory=list)
    baseline: list[Results] = field(default_factory=list)
    """The reports of one run of the source, as it is; none if it cannot run by itself."""
    includes: list[str] = field(default_factory=list)
    data_files: dict[str, str] = field(default_factory=dict)
    """By the name under which the model reads it, the archive's file."""
    question: str = ""
    """What a person still has to decide."""

    # Writing the project fills in the rest.
    file: str = ""
    held_to: list[str] = field(default_factory=list)
    """The real reports whose figures are stored for its tests."""
    has_tests: bool = False
    is_kept: bool = False
    """The module or its data is not what was compared."""
    keeps_dependency: bool = False
    """In a standalone project, the module is exact and so needs gpss2simpy."""

    def ask(self, question: str) -> None:
        self.question += f"\n{question}" if self.question else question


@dataclass
class Migration:
    conversions: list[Conversion]
    unmatched: dict[str, str]
    """The reports that fit no deck, each with the reason."""

    # Writing the project fills in the rest.
    package: str = ""
    kept: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    is_standalone: bool = False
    dependencies: list[str] = field(default_factory=lambda: ["gpss2simpy"])

    @property
    def is_settled(self) -> bool:
        settled = (DeckVerdict.IDENTICAL, DeckVerdict.NO_REPORT)
        return all(conversion.verdict in settled for conversion in self.conversions)
