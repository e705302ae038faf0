"""Whether text that stands where a comment may stand is really a statement or an operand."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..language.library import LIBRARY
from ..language.snas import CLASSES, looks_like_sna
from ..language.verbs import (
    CARD_VERBS,
    FREE_VERBS,
    NEED_DEFINITION,
    TRANSFER_MODES,
    Operand,
    Role,
    Verb,
)
from ..problems import Line, Mistake
from .fields import LINE_NUMBER, NAME, STAR_COMMENT, can_be_label, latin, scan, word_at

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([Ee][-+]?\d+)?")
_CALL = re.compile(r"[-(]*([A-Z]+)\s*\(")
_TERM = re.compile(r"[\w.$]+")
_INDIRECT = re.compile(r"[A-Z]*\*[\w$+-]+")
_APART = ("  ", "\t")


@dataclass(frozen=True)
class DeckWords:
    """The words that mean something in a deck, in capitals."""

    labels: set[str]
    values: set[str]
    """User variables."""
    mentioned: set[str]
    """The words in operands."""
    cards: bool
    """Whether its verbs and operands are those of card decks."""


def is_quantity(text: str) -> bool:
    """Whether it is a number, an SNA, an ampervariable or a call, which prose is not."""
    text = latin(text)
    if (call := _CALL.match(text)) and (call[1] in CLASSES or call[1] in LIBRARY):
        return True
    return bool(NUMBER.fullmatch(text) or re.match(r"&[A-Z]", text) or looks_like_sna(text))


def split_operands(text: str, formula: bool = False) -> tuple[list[str], str]:
    """The operands with which a text would begin, and what follows them."""
    try:
        (fields,), end = scan(Line("", 0), text, 0, formula=formula)
    except Mistake:
        return [], text
    operands = [field.text for field in fields]
    while operands and not operands[-1]:
        operands.pop()
    return operands, text[end:].strip()


def form_of(verb: Verb, operands: list[str]) -> Verb:
    is_transfer = verb.transfers and operands
    return TRANSFER_MODES.get(latin(operands[0]), verb) if is_transfer else verb


def fits(text: str, operand: Operand, names: DeckWords) -> bool:
    """Whether the text has a meaning as this operand, in this deck."""
    word = text.upper().rstrip("+-") if operand.signed else text.upper()
    if latin(word) in operand.keywords:
        return True
    if operand.role in (Role.KEYWORD, Role.CLASS):
        return operand.role is Role.CLASS and word in CLASSES
    if is_quantity(word) or _INDIRECT.fullmatch(word) or word in names.values:
        return True
    if operand.role is Role.BLOCK or operand.entity in NEED_DEFINITION:
        return word in names.labels
    if NAME.fullmatch(word):
        return operand.role is not Role.NUMBER and word in names.mentioned
    if re.match(r"""(\w*\()*["']""", word):
        return operand.role is not Role.NUMBER
    terms = _TERM.findall(word)
    is_formula = bool(terms) and (len(terms) > 1 or word[0] in "(-")
    return is_formula and all(is_quantity(t) or t in names.values or t in LIBRARY for t in terms)


@dataclass(frozen=True)
class Lookalike:
    """A text, read as a statement."""

    verb: Verb
    written: str
    """The verb as it is written."""
    operands: list[str]
    remark: str
    """The words that run on after its operands, as they would in a sentence."""


def as_statement(text: str, names: DeckWords, numbered: bool) -> Lookalike | None:
    """The statement that the text would be on a line of its own, if it is a sound one."""
    if numbered and (number := LINE_NUMBER.match(text)):
        text = text[number.end() :]
    first, first_end = word_at(text, 0)
    second, second_end = word_at(text, first_end)
    readings = [("", first, first_end)]
    if can_be_label(first):
        readings.append((first, second, second_end))
    for label, word, end in readings:
        verb = _verb(latin(word), names.cards)
        if verb is None or (label.isdecimal() and not verb.defines):
            continue
        if verb.defines == "procedure" and not label and re.match(r"\s+\w+\s*\(", text[end:]):
            return Lookalike(verb, word, [text[end:]], "")
        if verb.defines and not (label or (names.cards and not verb.has_points)):
            continue
        if label and not (verb.is_block or verb.defines or names.cards):
            continue
        other = _with_operands(verb, word, text[end:], names)
        is_named = not label or label.upper() in names.mentioned
        if other and (other.operands or is_named or word.isupper()):  # not `customers terminate`
            return other
    return None


def _with_operands(verb: Verb, word: str, text: str, names: DeckWords) -> Lookalike | None:
    operator, operator_end = word_at(text, 0)
    if latin(operator) in verb.operators:
        text = text[operator_end:]
    elif verb.operators and verb.needs_operator:
        return None
    rest = text.lstrip()
    has_operands = verb.operands and not STAR_COMMENT.match(rest)
    operands, remark = split_operands(rest, verb.formula) if has_operands else ([], rest)
    if remark[:1] == "*" or text.removesuffix(remark).endswith(_APART):
        remark = ""
    if _are_sound(form_of(verb, operands), operands, names, bool(remark)):
        return Lookalike(verb, word, operands, remark)
    stands_alone = text.startswith(_APART) and _are_sound(verb, [], names, False)
    return Lookalike(verb, word, [], "") if stands_alone else None


def _verb(word: str, cards: bool) -> Verb | None:
    if not cards or len(word) < 4 or word in CARD_VERBS:
        return (CARD_VERBS if cards else FREE_VERBS).get(word)
    return next((verb for name, verb in CARD_VERBS.items() if name.startswith(word)), None)


def _are_sound(verb: Verb, operands: list[str], names: DeckWords, remarked: bool) -> bool:
    if not operands:
        return not (verb.required or verb.defines or verb.creates or verb.transfers)
    cards = names.cards
    if (cards or verb.formula) and re.search(r"\w[$(=/'][\w&(]|^[&(]|\d[-+*#/@]", operands[0]):
        return True
    if cards and len(operands) > 1 and not remarked:
        return True
    if len(operands) < verb.required or (len(operands) > len(verb.operands) and not cards):
        return False
    return all(
        not text or fits(text, operand, names) or _may_be_new(text, operand, verb, remarked)
        for text, operand in zip(operands, verb.operands, strict=False)
    )


def _may_be_new(text: str, operand: Operand, verb: Verb, remarked: bool) -> bool:
    """A facility, say, needs no definition. With more words after it, an unknown name is prose."""
    if operand.role is Role.RAW:
        return verb.defines in ("function", "matrix") or (verb.required > 0 and not remarked)
    if verb.required > 1 and not NAME.fullmatch(text):
        return True
    if re.search(r"\w[\d_(]", text) and not remarked:
        return True  # no word of prose, even if the deck forgets to define it
    is_free = operand.role in (Role.ENTITY, Role.PARAMETER, Role.VALUE)
    needs_definition = operand.entity in NEED_DEFINITION
    if not is_free or needs_definition or (remarked and verb.required < 2):
        return False
    return bool(NAME.fullmatch(text.rstrip("+-")))
