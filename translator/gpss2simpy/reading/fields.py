"""Finding where operands end and comments begin."""

from __future__ import annotations

import re

from ..language.library import LIBRARY
from ..options import MAX_PARENTHESES
from ..problems import LimitMistake, Line, Mistake
from .statement import Field

_CYRILLIC, _LATIN = "АВЕКМНОРСТУХІ", "ABEKMHOPCTYXI"
# One cp1251 letter in a deck looks like cp1252 to any detector.
LOOK_ALIKES = str.maketrans(_CYRILLIC + _CYRILLIC.encode("cp1251").decode("cp1252"), 2 * _LATIN)
_TYPOGRAPHY = str.maketrans("−–—‑‐‘’′´\u200b\ufeff", "-----''''  ")
_TYPOGRAPHIC_QUOTES = str.maketrans("“”„«»", '"""""')
_STRING_OR_NOT = re.compile(r'("[^"]*")|[^"]+')
_BLANKS = re.compile(r"\s*")
_WORD = re.compile(r"\s*([^\s;(,\"']*)")
NAME = re.compile(r"[^\W\d_]\w*")
LINE_NUMBER = re.compile(r"\s*\d+(\.\d*)?(?=\s|$)")
STAR_COMMENT = re.compile(r"\*(?![\w$+-])")
"""A star that begins no operand, as it does in `*3` and `*+2`."""
_OPERATOR_CHARS = "+-*/#\\@^&|<>='"
_CONTINUES = re.compile(r"[-+/#\\@^&|<>=!]\s*\S|'[A-Za-z]+'|\*|(?i:and|or)\s*\(")
_STARTS_OPERAND = re.compile(r"[-*]\s*([\d.(]|[A-Za-z]+[$*\d]|[A-Za-z]\w*\s*($|[-+*/#;(]))")


def straighten(text: str) -> str:
    """Undo a word processor's minus signs and quotes. Columns stay where they are."""
    if text.isascii():
        return text
    if '"' not in text:
        text = text.translate(_TYPOGRAPHIC_QUOTES)
    return _STRING_OR_NOT.sub(lambda part: part[1] or part[0].translate(_TYPOGRAPHY), text)


def latin(word: str) -> str:
    return word.upper().translate(LOOK_ALIKES)


def can_be_label(word: str) -> bool:
    return word.isdecimal() or NAME.fullmatch(word) is not None


def skip_blanks(code: str, position: int) -> int:
    return _BLANKS.match(code, position).end()  # type: ignore[union-attr]


def word_at(code: str, position: int) -> tuple[str, int]:
    match = _WORD.match(code, position)
    assert match is not None
    return match[1], match.end()


def scan(
    line: Line, code: str, start: int, separators: str = ",", formula: bool = False
) -> tuple[list[list[Field]], int]:
    """Split the operands that begin at `start`, and say where they end.

    Commas separate fields; a second separator, the `/` of function points, separates groups of
    them. In a `formula`, blanks around an operator do not end it.
    """
    groups: list[list[Field]] = [[]]
    depth, position, begin, after_blank = 0, start, start, True
    while position < len(code):
        char = code[position]
        if char in "\"'":
            close = code.find(char, position + 1)
            if close < 0:
                raise Mistake(
                    f"this {char} is never closed; close it, or put ; before a comment", position
                )
            position = close
        elif char == ";":
            break
        elif char in "([":
            depth += 1
            if depth > MAX_PARENTHESES:
                raise LimitMistake(
                    f"parentheses nest deeper than the limit of {MAX_PARENTHESES}", position
                )
        elif char in ")]":
            depth -= 1
        elif depth <= 0 and char in separators:
            groups[-1].append(Field(code[begin:position].strip(), line, begin, after_blank))
            groups += [[]] if char != "," else []
            begin = position + 1
            after_blank = False
        elif depth <= 0 and char.isspace():
            following = skip_blanks(code, position)
            if not _goes_on(code, begin, position, following, separators, formula):
                break
            if position == begin:
                begin, after_blank = following, True
            position = following - 1
        position += 1
    groups[-1].append(Field(code[begin:position].strip(), line, begin, after_blank))
    return groups, position


def _goes_on(
    code: str, begin: int, blank: int, following: int, separators: str, formula: bool
) -> bool:
    rest = code[following : following + 80]
    if not rest or rest[0] == ";":
        return False
    if blank == begin:
        return not STAR_COMMENT.match(rest)
    if rest[0] in separators:
        return True
    if not formula:
        return False
    if code[blank - 1] in _OPERATOR_CHARS or (rest[0] == "(" and _takes_operand(code[begin:blank])):
        return True
    return bool(_STARTS_OPERAND.match(rest) if rest[0] in "-*" else _CONTINUES.match(rest))


def _takes_operand(before: str) -> bool:
    word = re.search(r"(?<![\w$])[A-Za-z]\w*$", before[-40:])
    return word is not None and word[0].upper() in (*LIBRARY, "AND", "OR")
