"""Telling unmarked comments from operands and statements, where only the whole deck can decide."""

from __future__ import annotations

import re
from itertools import zip_longest

from ..language.snas import CLASSES, looks_like_sna
from ..language.verbs import Role
from ..problems import Problems, nearest
from .fields import latin
from .lookalikes import NUMBER, DeckWords
from .lost_text import LostText
from .statement import Field, Statement

_WORDS = re.compile(r"[^\W\d]\w*")
_PLAIN_WORD = re.compile(r"[-*(\"]*([^\W\d]\w*)[^$]*")
_MAY_STAND_ALONE = ("TERMINATE", "MARK", "ADVANCE", "CLEAR")
_ASSIGNED = re.compile(r"\b(\w+)\s*=")
_DESTINATIONS = re.compile(r"(\w+)(?:(?:\s*,\s*|\s+)(\w+))?")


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
    bodies = (line.text for s in statements if s.traits.defines == "procedure" for line in s.body)
    values = {*equated, *_ASSIGNED.findall(" ".join(bodies).upper())}
    labels = {statement.label for statement in statements if statement.label}
    known = mentioned | labels
    lost_text = LostText(DeckWords(labels, values, mentioned, cards), problems)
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


def part_at_blanks(statements: list[Statement], problems: Problems) -> None:
    """Read `TRANSFER 0.45 Label` as `0.45,Label`, if nothing but labels follows the fraction."""
    labels = {statement.label for statement in statements if statement.traits.is_block}
    for statement in statements:
        rest, fields = statement.unmarked, statement.fields
        if not (rest and statement.traits.transfers and len(fields) == 1):
            continue
        words = _DESTINATIONS.fullmatch(rest.text)
        if words is None or not NUMBER.fullmatch(fields[0].text):
            continue
        places = [
            Field(words[n], rest.line, rest.column + words.start(n)) for n in (1, 2) if words[n]
        ]
        if all(place.text.upper() in labels for place in places):
            fields += places
            statement.unmarked = None
            statement.comment = statement.comment.partition(";")[2].strip()
            read = ",".join(field.text for field in fields)
            message = f"this is read as TRANSFER {read}; no report confirms that World does so"
            problems.note(
                statement.line, f"{message}, so write the commas that you mean", rest.column
            )


def _doubtful_field(statement: Statement) -> int | None:
    """The first field that follows a blank, looks like a word, and could be left out."""
    verb = statement.traits
    if verb.formula or any(o.role is Role.RAW for o in verb.operands[:1]):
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
    verb = statement.traits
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
        statement.refuse(problems, field.mistake(message))
