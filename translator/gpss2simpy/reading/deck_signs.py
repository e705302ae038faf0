"""Whether lines are a deck, where no file name says so."""

from __future__ import annotations

import re
from contextlib import suppress

from simpy_gpss import dialects

from ..problems import DeckError, Line, Mistake
from .cards import without_sequence_numbers
from .includes import Includes
from .layouts import Survey
from .lookalikes import is_quantity
from .statement import Statement

_MARKUP = re.compile(r"\s*(```|~~~|\\begin\{|</?(pre|code|html|body|p)\b|.*(\"\"\"|'''))")
_FRAME = ("GENERATE", "TERMINATE", "START")
_PLAIN_TEXT = ("", "text", "txt", "plain", "plaintext")


def readings_of(lines: list[Line], includes: Includes | None) -> list[list[Statement]]:
    """The statements in the free layout, and as cards too if they may be such."""
    survey = Survey(without_sequence_numbers(lines) or lines, includes)
    readings = [survey.statements]
    if any(statement.verb in ("SIMULATE", "END") for statement in survey.statements):
        with suppress(DeckError, Mistake):  # on cards, the columns have a meaning too
            readings.append(survey.read_as(dialects.H)[0].statements)
    return readings


def soundest(readings: list[list[Statement]]) -> list[Statement]:
    return min(readings, key=lambda reading: sum(each.broken for each in reading))


def has_model(statements: list[Statement], is_native: bool) -> bool:
    """Commands alone make no deck, unless they compute something of their own."""
    verbs = {statement.verb for statement in statements}
    return (
        any(s.traits.is_block and (is_native or not _is_sentence(s)) for s in statements)
        or any(s.verb == "INCLUDE" and s.broken for s in statements)
        or {"PROCEDURE", "SHOW"} <= verbs
        or {"PROCEDURE", "CONDUCT"} <= verbs
        or {"SIMULATE", "END"} <= verbs
    )


def reads_as_deck(statements: list[Statement]) -> bool:
    """Whether a file whose name says nothing has a deck's frame, and little that is no GPSS."""
    strays = [s for s in statements if not s.verb]
    if any(_MARKUP.match(stray.line.text[:500]) for stray in strays):
        return False
    sound = [s for s in statements if s.verb and not _is_sentence(s)]
    frame = {s.verb for s in sound}.intersection(_FRAME)
    has_number = any(char.isdigit() for s in sound for f in s.fields for char in f.text)
    return len(frame) > 1 and has_number and len(sound) >= 2 * len(strays)


def is_listed_deck(statements: list[Statement], language: str) -> bool:
    """A listing may as well be a few blocks for illustration, or code in another language."""
    sources = [s for s in statements if s.verb == "GENERATE"]
    if not sources or not any(s.traits.is_block and s.verb != "GENERATE" for s in statements):
        return False
    if language.startswith("gps"):
        return any(s.verb in ("TERMINATE", "START") for s in statements)
    if not any("GENERATE" in s.line.text for s in sources):
        labels = [s.label for s in statements if s.verb and s.label]
        are_commands = len(set(labels)) < len(labels)  # `tool generate 5`, `tool start`
        are_calls = all("generate(" in s.line.text.lower() for s in sources)
        if are_commands or are_calls or language not in _PLAIN_TEXT:
            return False
    return reads_as_deck(statements)


def _is_sentence(statement: Statement) -> bool:
    """Whether words run on after a verb of the frame, as in `Use GENERATE to make arrivals`."""
    if statement.verb not in _FRAME or len(statement.fields) != 1:
        return False
    (operand,) = statement.fields
    is_word = operand.text.isalpha() and not is_quantity(operand.text)
    return is_word and statement.unmarked is not None
