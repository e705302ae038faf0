"""Which dialect a deck is in. A guess never changes what a model means: the user is asked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from simpy_gpss import dialects
from simpy_gpss.core.dialects import Dialect

from ..checking.program import Program
from ..problems import DeckError, Line, Problem
from ..reading.reader import PRAGMA
from ..reading.statement import Statement
from .signs import Signs
from .truncation import Doubt, Truncation


@dataclass(frozen=True, kw_only=True)
class OpenDialect(Problem):
    """The dialect must come from the user."""

    cause: str
    """The message without its advice."""
    choices: tuple[str, str]
    """The two dialects that the deck could be in."""


@dataclass(frozen=True)
class DialectChoice:
    dialect: str
    reason: str = ""
    """Why, if the deck did not plainly show it."""
    line: Line | None = None

    def notice(self) -> str:
        other = "choose another with --dialect or a comment `* dialect: NAME`"
        return f"taken as dialect {self.dialect}, because {self.reason}; {other}"


def declared(lines: list[Line]) -> DialectChoice | None:
    for line in lines:
        if pragma := PRAGMA.match(line.text[:200]):
            return DialectChoice(pragma[1].lower(), line=line)
    return None


def choose(
    statements: list[Statement],
    read_as: Callable[[Dialect], Program],
    native: bool,
    sequenced: bool,
) -> DialectChoice:
    """The first of the documented rules that applies. Raises DeckError to ask the user."""
    if native:
        return DialectChoice("world")
    signs = Signs(statements)
    if signs.show_h():
        return DialectChoice("h")
    if signs.show_world():
        return DialectChoice("world")
    if signs.show_real_numbers():
        if signs.numbered and signs.out_of_order:
            whole = "this line number moves or replaces a block"
            doubt = Doubt(signs.out_of_order[1].line, whole, "line numbers are ignored")
            raise _question(doubt, dialects.PC, dialects.WORLD)
        return DialectChoice("world")
    if sequenced:
        return DialectChoice("ibm")
    if stores := signs.fraction_for_a_whole_cell():
        doubt = Doubt(stores.line, "this fraction is dropped", "it is kept")
        raise _question(doubt, dialects.H, dialects.WORLD)
    if signs.numbered and (block := signs.appended()):
        doubt = Doubt(block.line, "the START above runs without this block", "with it")
        raise _question(doubt, dialects.PC, dialects.WORLD)
    return _guess(signs, read_as)


def _guess(signs: Signs, read_as: Callable[[Dialect], Program]) -> DialectChoice:
    whole, real = dialects.CLASSIC, dialects.WORLD
    if signs.numbered:
        whole = dialects.PC
    elif signs.framed:
        whole, real = dialects.IBM, dialects.H
    try:
        truncation = Truncation(read_as(whole), real)
    except DeckError:
        truncation = None  # the mistakes are reported in the dialect that is chosen
    if truncation and truncation.harm:
        raise _question(truncation.harm, whole, real)

    if signs.numbered:
        reason = "its blocks have line numbers"
    elif truncation and (line := truncation.harmless):
        reason = f"truncation acts only on long random times, as on line {line.number}"
    elif signs.framed:
        return DialectChoice(real.name, "it runs from SIMULATE to END")
    elif signs.unmarked_text:
        reason = "it has comments without a ;"
    else:
        return DialectChoice(real.name, "it has neither line numbers nor SIMULATE and END")
    if truncation and (spread := truncation.small_spread()):
        raise _question(spread, whole, real)
    return DialectChoice(whole.name, reason)


def _question(doubt: Doubt, whole: Dialect, real: Dialect) -> DeckError:
    cause = (
        f"the deck does not show its dialect, and here it matters: in {whole.title} {doubt.whole},"
        f" and in {real.title} {doubt.real}"
    )
    message = (
        f"{cause}; choose with --dialect {whole.name} or --dialect {real.name},"
        f" or with a comment such as `* dialect: {real.name}`"
    )
    line, choices = doubt.line, (whole.name, real.name)
    return DeckError([OpenDialect(line, message, line.indent, cause=cause, choices=choices)])
