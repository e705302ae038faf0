"""What the text of a deck shows of its dialect."""

from __future__ import annotations

import re
from itertools import dropwhile

from ..language.library import LIBRARY
from ..language.snas import CLASSES
from ..language.verbs import FREE_VERBS, WORLD_ONLY
from ..reading.statement import Statement, out_of_order

_H_VERBS = ("PUTPIC", "BPUTPIC", "PUTSTRING", "BPUTSTRING", "STARTMACRO")
_H_FAMILY = "GPSS/H variate"
_AMPERVARIABLE = re.compile(r"(?<![\w)\s])&[A-Z]")
_FRACTION = re.compile(r"\d*\.\d*[1-9]\d*")
_STORED_OPERAND = {"EQU": 0, "INITIAL": 1, "SAVEVALUE": 1, "ASSIGN": 1, "MSAVEVALUE": 3}
_FLOATING_CELL = re.compile(r"\b[PXM]L(\b|\d)")
_CALL = re.compile(r"(?<![\w$])([A-Z]\w*)\s*\(")
_ASIDE = re.compile(r"\([^\d$+#*/-]*")


class Signs:
    def __init__(self, statements: list[Statement]) -> None:
        self._statements = statements
        self._blocks = [s for s in statements if s.traits.is_block]
        self.framed = {"SIMULATE", "END"} <= {statement.verb for statement in statements}
        self.numbered = 2 * sum(block.numbered for block in self._blocks) > len(self._blocks)
        self.out_of_order = out_of_order(self._blocks)
        self.on_cards = self.framed and not self.numbered
        self.unmarked_text = any(s.unmarked and s.unmarked.text[:1] != "*" for s in statements)

    def show_h(self) -> bool:
        return any(map(_shows_h, self._statements)) or (
            self.on_cards and self._has_fractional_time()
        )

    def show_world(self) -> bool:
        return any(map(_shows_world, self._statements))

    def show_real_numbers(self) -> bool:
        return not self.on_cards and (
            self._has_fractional_time()
            or any(map(_stores_fraction, self._statements))
            or (not self.framed and any(map(_has_expression, self._statements)))
        )

    def fraction_for_a_whole_cell(self) -> Statement | None:
        """On cards, unless the deck has a verb that rules World out."""
        if not self.on_cards or any(s.verb and s.verb not in FREE_VERBS for s in self._statements):
            return None
        return next((s for s in self._statements if s.verb != "EQU" and _stores_fraction(s)), None)

    def appended(self) -> Statement | None:
        """The first block below a START, unless the deck's other habits are GPSS/PC's."""
        if self.framed or self.out_of_order:
            return None
        later = set(dropwhile(lambda statement: not statement.traits.starts, self._statements))
        return next((block for block in self._blocks if block in later), None)

    def _has_fractional_time(self) -> bool:
        names = {s.label for s in self._statements if s.verb == "EQU" and _has_fraction(s, 0, 1)}
        for block in self._blocks:
            times = {"GENERATE": 3, "ADVANCE": 2}.get(block.verb, 0)
            named = (field.text.upper() for field in block.fields[:times])
            if _has_fraction(block, 0, times) or not names.isdisjoint(named):
                return True
        return False


def _operand_text(statement: Statement) -> str:
    fields = [*statement.fields, *(field for point in statement.points for field in point)]
    return re.sub(r'"[^"]*"', "", ",".join(field.text for field in fields)).upper()


def _called_families(text: str) -> set[str]:
    return {LIBRARY[name].family for name in _CALL.findall(text) if name in LIBRARY}


def _shows_h(statement: Statement) -> bool:
    text = _operand_text(statement)
    return bool(
        statement.verb in _H_VERBS
        or (statement.verb == "STORAGE" and not statement.label and re.match(r"S[($\d]", text))
        or _AMPERVARIABLE.search(text)
        or CLASSES.keys() & _CALL.findall(text)
        or _H_FAMILY in _called_families(text)
    )


def _shows_world(statement: Statement) -> bool:
    families = _called_families(_operand_text(statement)) - {"maths", _H_FAMILY}
    return statement.traits.dialects == WORLD_ONLY or bool(families)


def _has_fraction(statement: Statement, first: int, end: int) -> bool:
    return any(_FRACTION.fullmatch(f.text.lstrip("-")) for f in statement.fields[first:end])


def _stores_fraction(statement: Statement) -> bool:
    """The floating cells of card decks hold one in any case."""
    position = _STORED_OPERAND.get(statement.verb)
    return (
        position is not None
        and _has_fraction(statement, position, position + 1)
        and not _FLOATING_CELL.search(_operand_text(statement))
    )


def _has_expression(statement: Statement) -> bool:
    """Where no operand is due, words in parentheses may be a comment: `TERMINATE (lost)`."""
    if (verb := statement.traits).formula:
        return False
    due = max(verb.required, verb.delays)
    return any(
        field.text.startswith("(") and (index < due or not _ASIDE.fullmatch(field.text))
        for index, field in enumerate(statement.fields)
    )
