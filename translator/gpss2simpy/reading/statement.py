"""A statement as it stands in the deck, before its operands are understood."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from ..language.verbs import NO_VERB, VERBS, Verb
from ..problems import Line, Mistake, Problems


@dataclass(frozen=True)
class Field:
    text: str
    line: Line
    column: int
    after_blank: bool = False
    """Whether a blank precedes it, so that it might be the start of a comment."""

    def mistake(self, message: str, offset: int = 0) -> Mistake:
        return Mistake(message, self.column + offset, self.line)


@dataclass(eq=False)
class Statement:
    line: Line
    verb: str
    label: str = ""
    operator: str = ""
    fields: list[Field] = field(default_factory=list)
    comment: str = ""
    unmarked: Field | None = None
    """The text after the operands, if no `;` marks it as a comment."""
    above: list[str] = field(default_factory=list)
    """The comment lines before it."""
    below: list[str] = field(default_factory=list)
    """The comments among a function's points."""
    points: list[list[Field]] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)
    """A procedure's source without its comments, or the lines of a picture."""
    body_lines: list[Line] = field(default_factory=list)
    body_comments: list[str] = field(default_factory=list)
    """For each line of a procedure, the line as written and its comment."""
    line_number: float | None = None
    """The number typed before it, as in GPSS/PC."""
    broken: bool = False
    """Whether a mistake in it has been reported; its label still counts."""

    @property
    def traits(self) -> Verb:
        return VERBS.get(self.verb, NO_VERB)

    @property
    def numbered(self) -> bool:
        return self.line_number is not None

    def given_fields(self) -> list[Field]:
        """The fields, without the empty ones at the end."""
        return self.fields[: max((n for n, f in enumerate(self.fields, 1) if f.text), default=0)]

    def refuse(self, problems: Problems, mistake: Mistake, line: Line | None = None) -> None:
        problems.error(
            mistake.line or line or self.line, str(mistake), mistake.column, mistake.kind
        )
        self.broken = True


def out_of_order(blocks: Iterable[Statement]) -> tuple[Statement, Statement] | None:
    """The first two line numbers that do not ascend, so that GPSS/PC would move or replace one."""
    numbered = ((b.line_number, b) for b in blocks if b.line_number is not None)
    return next(((a, b) for (before, a), (after, b) in pairwise(numbered) if after <= before), None)


@dataclass
class Deck:
    file: str
    statements: list[Statement]
    closing_comments: list[str]
    last_line: Line
