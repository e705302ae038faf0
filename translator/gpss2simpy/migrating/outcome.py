"""What the summary tells of a written project."""

from __future__ import annotations

from dataclasses import dataclass, field

from .findings import Conversion, Verdict


@dataclass
class Entry:
    conversion: Conversion
    module: str = ""
    """The name to import, if there is a module."""
    file: str = ""
    held_to: list[str] = field(default_factory=list)
    """The real reports whose figures are stored for its tests."""
    has_tests: bool = False
    is_kept: bool = False
    """The module or its data is not what was compared."""
    lacking_data: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return Verdict.NEEDS_INPUT if self.lacking_data else self.conversion.verdict


@dataclass
class Outcome:
    package: str
    entries: list[Entry]
    unmatched: dict[str, str]
    kept: list[str]
    removed: list[str]

    @property
    def is_settled(self) -> bool:
        return all(e.verdict in (Verdict.IDENTICAL, Verdict.NO_REPORT) for e in self.entries)
