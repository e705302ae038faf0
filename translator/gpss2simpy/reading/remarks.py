"""Telling unmarked comments from operands, where only the rest of the deck can decide."""

from __future__ import annotations

import re
from itertools import zip_longest

from ..language.snas import CLASSES, looks_like_sna
from ..language.verbs import VERBS, Role
from ..problems import Problems, nearest
from .fields import latin
from .lookalikes import DeckWords
from .lost_text import LostText
from .statement import Statement

_WORDS = re.compile(r"[^\W\d]\w*")
_PLAIN_WORD = re.compile(r"[-*(\"]*([^\W\d]\w*)[^$]*")
_MAY_STAND_ALONE = ("TERMINATE", "MARK", "ADVANCE", "CLEAR")
_PROCEDURES = ("PROCEDURE", "EXPERIMENT")
_ASSIGNED = re.compile(r"\b(\w+)\s*=")


def settle_remarks(statements: list[Statement], problems: Problems, cards: bool) -> None:
    """Turn operands that are really prose into comments, and refuse the reverse."""
    doubtful = {statement: _doubtful_field(statement) for statement in statements}
    mentioned: set[str] = set()
    for statement, index in doubtful.items():
        texts = [field.text for field in statement.fields[:index]]
        texts += [field.text for point in statement.points for field in point]
        texts += [line.text for line in statement.body]
        mentioned.update(_WORDS.findall(" ".join(texts).upper()))
    equated = [s.label for s in statements if s.traits.defines in ("name", "integral")]
    bodies = (line.text for s in statements if s.verb in _PROCEDURES for line in s.body)
    values = {*equated, *_ASSIGNED.findall(" ".join(bodies).upper())}
    labels = {statement.label for statement in statements if statement.label}
    known = mentioned | labels
    lost_text = LostText(DeckWords(labels, values, mentioned), problems, cards)
    for statement, following in zip_longest(statements, statements[1:]):
        if (index := doubtful[statement]) is not None and not statement.broken:
            lost_text.check_field(statement, statement.fields[index])
        if index is not None and not statement.broken:
            # A label or an entity's name is no count or time: `Out TERMINATE out of the shop`.
            names_parameter = statement.verb == "MARK" or statement.fields[index].text[0] == "*"
            usable = known if names_parameter else values
            _settle(statement, index, usable, equated[:100], problems)
        ends_line = following is None or following.line is not statement.line
        if ends_line and not statement.broken:
            lost_text.check(statement)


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
        if word[1].upper() in CLASSES and field.text[word.end(1) :].startswith("*"):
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
    if alone and (verb.name == "MARK" or (index == 0 and not verb.ends)):
        return  # checking will say what is wrong with the name
    is_typo = alone and bool(nearest(word.upper(), equated))
    is_spare = index >= len(verb.operands) or verb.operands[index].role is Role.KEYWORD
    is_prose = field.text[0] == "*" or (verb.name == "MARK" and not word.isascii())
    if is_prose or (is_spare and not alone) or (verb.ends and not is_typo):
        statement.comment = field.line.text[field.column :].strip().lstrip("*").strip()
        del statement.fields[index:]
        statement.unmarked = None
    else:
        message = f"{word} has no value in this deck; if a comment begins here, put ; before it"
        problems.error(field.line, message, field.column)
        statement.broken = True
