"""Statements and operands that would be lost, because they stand where a comment may stand."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..language.library import LIBRARY
from ..language.snas import looks_like_sna
from ..language.verbs import DECLARING_PARAMETERS, STORES, Operand, Role
from ..problems import Mistake, Problems
from .fields import latin, straighten
from .lookalikes import NUMBER, DeckWords, Lookalike, as_statement, fits, form_of, split_operands
from .statement import Field, Statement

_CALLED = re.compile(r"\b(\w+)\s*\(")
_ENDS_IN_NUMBER = re.compile(r"(?<![\w$])\d+$")
_THREE_DIGITS = re.compile(r"\d{3}(?!\w)")
_CELL_TYPE = re.compile(r"\d*P[HFBL]|[XM][HFBLX]|[HF]")
_TYPED_ON_CARDS = (*STORES, *DECLARING_PARAMETERS)
_LONE_VERBS = ("TERMINATE", "MARK", "BUFFER", "ADVANCE", "TRACE", "UNTRACE", "SIMULATE")
_LONE_COMMANDS = ("RESET", "CLEAR", "CONTINUE", "HALT")
"""These also make natural labels for blocks."""
_NEEDS_COMMA = "operands are separated by commas, not blanks"


class LostText:
    """Refuses the statements and operands that would be lost as unmarked comments."""

    def __init__(self, names: DeckWords, problems: Problems) -> None:
        self._names = names
        self._problems = problems

    def check(self, statement: Statement) -> None:
        """Look at the label, and at the text after the operands and the points."""
        self._check_label(statement)
        if rest := statement.unmarked:
            operands = [field.text for field in statement.fields]
            cause = self._joined(statement, rest) or _split_number(operands, rest)
            self._refuse(statement, rest, cause or self._operand(statement, operands, rest))
        for y, rest in _after_points(statement):
            self._refuse(statement, rest, self._joined(statement, rest) or _split_number([y], rest))

    def check_field(self, statement: Statement, field: Field) -> None:
        """In `TERMINATE Again SEIZE Desk`, what is read as an operand begins a statement."""
        self._refuse(statement, field, self._joined(statement, _rest_of_line(field, field.column)))

    def _refuse(self, statement: Statement, text: Field, cause: str) -> None:
        if cause and not statement.broken:
            message = f"{cause}; if this is a comment, put ; before it"
            statement.refuse(self._problems, text.mistake(message))

    def _check_label(self, statement: Statement) -> None:
        """`RESET START 100` is not a START with a label."""
        label, verb = statement.label, statement.traits
        is_verb = label in _LONE_VERBS or (label in _LONE_COMMANDS and not verb.is_block)
        if not is_verb or verb.defines or label == verb.name or label in self._names.mentioned:
            return
        words = re.search(rf"(?i)({label})(\s+)(\w+)", statement.line.text)
        if words is None or words[1].isupper() != words[3].isupper():
            return
        if not self._names.cards or words[2] == " ":
            cause = f"{label} could be a statement or a label here"
            message = f"{cause}; give it a line of its own, or rename the label"
            statement.refuse(self._problems, Mistake(message, words.start()))

    def _joined(self, statement: Statement, rest: Field) -> str:
        if self._names.cards and not _follows_closely(rest):
            return ""
        other = as_statement(rest.text, self._names, statement.numbered)
        if other is None or self._is_prose(statement, other):
            return ""
        return f"this reads as a second statement, {other.verb.name}, which needs a line of its own"

    def _is_prose(self, statement: Statement, other: Lookalike) -> bool:
        is_lower = statement.verb in statement.line.text and not other.written.isupper()
        if not other.operands:
            return bool(other.remark) or (is_lower and not other.verb.is_block)  # `TERMINATE exit`
        first = other.operands[0].upper()
        if other.remark:  # `ADVANCE 5   ADVANCE 5 MINUTES`
            repeats = [field.text.upper() for field in statement.fields[:1]] == [first]
            return is_lower or (repeats and other.verb.name == statement.verb)
        is_unknown = other.verb.names_entity and first not in self._names.mentioned
        return is_lower and is_unknown and not statement.traits.is_block  # `RESET queue data`

    def _operand(self, statement: Statement, operands: list[str], rest: Field) -> str:
        is_close = _follows_closely(rest)
        if not operands or (self._names.cards and not is_close):
            return ""
        cause = _stray_operands(statement, rest.text, self._names)
        if not cause and is_close and self._is_next_operand(statement, operands, rest.text):
            return _NEEDS_COMMA
        return cause

    def _is_next_operand(self, statement: Statement, operands: list[str], text: str) -> bool:
        verb = form_of(statement.traits, operands)
        following, remark = split_operands(text)
        if not following or text[0] == "*" or (verb.transfers and not operands[0]):
            return False
        word = following[0]
        if self._names.cards:
            if verb.name in _TYPED_ON_CARDS and _CELL_TYPE.fullmatch(word.upper()):
                return True
            if verb.operands[-1].role is Role.RAW and not verb.has_points:
                return not remark  # a list of any length
            if verb.clears:
                return looks_like_sna(word)
        if len(operands) >= len(verb.operands):
            return False
        operand = verb.operands[len(operands)]
        may_be_prose = bool(remark) and len(following) == 1 and self._is_plain(word, operand)
        return fits(word, operand, self._names) and not may_be_prose

    def _is_plain(self, word: str, operand: Operand) -> bool:
        """Whether a word that fits is one with which a sentence could well begin, such as `all`."""
        if latin(word) in operand.keywords:
            return not word.isupper()
        names, name = self._names, word.upper()
        is_defined = name in names.values or name in names.labels or looks_like_sna(name)
        return word.isalpha() and not is_defined and operand.role is not Role.PARAMETER


def _follows_closely(text: Field) -> bool:
    """Whether one blank, and no tab, separates it from what precedes it."""
    before = text.line.text[max(text.column - 2, 0) : text.column]
    return len(before) == 2 and not before[0].isspace() and before[1] != "\t"


def _rest_of_line(field: Field, column: int) -> Field:
    return Field(straighten(field.line.text)[column:].split(";")[0].rstrip(), field.line, column)


def _after_points(function: Statement) -> Iterator[tuple[str, Field]]:
    """For each line of points, the last y and the text after it."""
    points = function.points if function.traits.has_points else ()
    last_fields = {field.line: field for point in points for field in point if field.text}
    for line, field in last_fields.items():
        after = line.text[field.column + len(field.text) :]
        column = len(line.text) - len(re.sub(r"^[\s,/]+", "", after))
        if (rest := _rest_of_line(field, column)).text:
            yield field.text, rest


def _split_number(operands: list[str], rest: Field) -> str:
    continues = operands and _ENDS_IN_NUMBER.search(operands[-1]) and _THREE_DIGITS.match(rest.text)
    is_split = continues and _follows_closely(rest)
    return f"a number is written without blanks, and {_NEEDS_COMMA}" if is_split else ""


def _stray_operands(statement: Statement, rest: str, names: DeckWords) -> str:
    """`ADVANCE 10 5` and `ADVANCE P1 + 5` are not an operand and a comment. Returns the cause."""
    verb, labels, values = statement.traits, names.labels, names.values
    words = [word.upper() for word in re.findall(r"[\w.$]+", rest)]
    if not words:
        return ""
    if verb.formula and rest[0] in "-*" and (words[0] in values or looks_like_sna(words[0])):
        return "the expression seems to go on here, and then needs parentheses around it"
    called = set(_CALLED.findall(rest.upper())) & set(LIBRARY)
    known = (NUMBER.fullmatch(w) or looks_like_sna(w) or w in labels or w in called for w in words)
    goes_on = rest[0] in "+#@^" and (NUMBER.fullmatch(words[0]) or words[0] in values)
    if not (goes_on or all(known)):
        return ""
    if rest[0] in "+-#/\\@^" or (rest[0] == "*" and (words[0] in values or words[0] not in labels)):
        return "an expression with blanks needs parentheses around it"
    if rest[0] == "(" and re.fullmatch(r"(?i)M[XHBL](\d+|\$\w+)", statement.fields[-1].text):
        return "no blank may stand before a matrix's subscripts"
    if rest[0] not in "*(" and len(statement.fields) < len(verb.operands):
        return _NEEDS_COMMA
    return ""
