"""Telling unmarked comments from operands, where only the rest of the deck can decide."""

from __future__ import annotations

import re

from ..language.snas import looks_like_sna
from ..language.verbs import VERBS, Role
from ..problems import Problems, nearest
from .fields import latin
from .statement import Field, Statement

_WORDS = re.compile(r"[^\W\d]\w*")
_PLAIN_WORD = re.compile(r"[-*(\"]*([^\W\d]\w*)[^$]*")
_MAY_STAND_ALONE = ("TERMINATE", "MARK", "ADVANCE", "CLEAR")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)")


def settle_remarks(statements: list[Statement], problems: Problems, cards: bool) -> None:
    """Turn operands that are really prose into comments, and refuse the reverse."""
    doubtful = {statement: _doubtful_field(statement) for statement in statements}
    known = {statement.label for statement in statements}
    for statement, index in doubtful.items():
        texts = [field.text for field in statement.fields[:index]]
        texts += [field.text for point in statement.points for field in point]
        texts += [line.text for line in statement.body]
        known.update(_WORDS.findall(" ".join(texts).upper()))
    equated = [statement.label for statement in statements if statement.verb == "EQU"][:100]
    labels = {statement.label for statement in statements if statement.label}
    for statement, index in doubtful.items():
        if index is not None:
            _settle(statement, index, known, equated, problems)
        if statement.unmarked and not cards and not statement.broken:
            _refuse_stray_operands(statement, statement.unmarked, labels, problems)


def _doubtful_field(statement: Statement) -> int | None:
    """The first field that follows a blank, looks like a word, and could be left out."""
    verb = VERBS.get(statement.verb)
    if verb is None or verb.formula or any(o.role is Role.RAW for o in verb.operands[:1]):
        return None
    first = max(verb.required, verb.name not in _MAY_STAND_ALONE)
    for index, field in enumerate(statement.fields[first:], start=first):
        operand = verb.operands[index] if index < len(verb.operands) else None
        may_be_prose = operand is None or operand.role in (Role.NUMBER, Role.KEYWORD)
        word = _PLAIN_WORD.fullmatch(field.text)
        if not field.after_blank or not word or looks_like_sna(latin(word[1])):
            continue
        if "(" in field.text[1:] or (operand and word[1].upper() in operand.keywords):
            continue
        if may_be_prose or statement.verb == "MARK":
            return index
    return None


def _settle(
    statement: Statement, index: int, known: set[str], equated: list[str], problems: Problems
) -> None:
    field = statement.fields[index]
    word = _WORDS.findall(field.text)[0]
    if word.upper() in known or (field.text[0] == "(" and re.search(r"[-+#*/]", field.text)):
        return
    alone = statement.unmarked is None and field.text == word and index + 1 == len(statement.fields)
    verb = VERBS[statement.verb]
    if alone and (verb.name == "MARK" or (index == 0 and verb.name != "TERMINATE")):
        return  # checking will say what is wrong with the name
    is_typo = alone and bool(nearest(word.upper(), equated))
    is_spare = index >= len(verb.operands) or verb.operands[index].role is Role.KEYWORD
    is_prose = field.text[0] == "*" or (verb.name == "MARK" and not word.isascii())
    if is_prose or (is_spare and not alone) or (verb.name == "TERMINATE" and not is_typo):
        statement.comment = field.line.text[field.column :].strip().lstrip("*").strip()
        del statement.fields[index:]
        statement.unmarked = None
    else:
        message = f"{word} is used nowhere else; if a comment begins here, put ; before it"
        problems.error(field.line, message, field.column)
        statement.broken = True


def _refuse_stray_operands(
    statement: Statement, rest: Field, labels: set[str], problems: Problems
) -> None:
    """`ADVANCE 10 5` and `ADVANCE P1 + 5` are not an operand and a comment."""
    verb = VERBS[statement.verb]
    words = re.findall(r"[\w.$]+", rest.text)
    if not words or not statement.fields:
        return
    if not all(_NUMBER.fullmatch(w) or looks_like_sna(w) or w.upper() in labels for w in words):
        return
    if rest.text[0] in "+-#/\\@^" or (rest.text[0] == "*" and words[0].upper() not in labels):
        cause = "an expression with blanks needs parentheses around it"
    elif rest.text[0] not in "*(" and len(statement.fields) < len(verb.operands):
        cause = "operands are separated by commas, not blanks"
    else:
        return
    problems.error(rest.line, f"{cause}; if this is a comment, put ; before it", rest.column)
    statement.broken = True
