"""Which dialect a deck is in."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .language.library import LIBRARY
from .language.snas import CLASSES
from .language.verbs import VERBS, WORLD_ONLY
from .problems import Line
from .reading.statement import Statement

_PRAGMA = re.compile(r"\s*(?:\d+\s+)?[*;]+\s*dialect\s*:\s*(\w+)\s*$", re.IGNORECASE)
_H_VERBS = ("PUTPIC", "BPUTPIC", "PUTSTRING", "BPUTSTRING", "STARTMACRO")
_H_FAMILY = "GPSS/H variate"
_AMPERVARIABLE = re.compile(r"(?<![\w)\s])&[A-Z]")
_FRACTION = re.compile(r"\d*\.\d*[1-9]\d*")
_STORED_OPERAND = {"EQU": 0, "INITIAL": 1, "SAVEVALUE": 1, "ASSIGN": 1, "MSAVEVALUE": 3}
_CALL = re.compile(r"(?<![\w$])([A-Z]\w*)\s*\(")


@dataclass(frozen=True)
class Choice:
    dialect: str
    reason: str = ""
    """Why, if the deck did not plainly show it."""
    line: Line | None = None

    def notice(self) -> str:
        other = "choose another with --dialect or a comment `* dialect: NAME`"
        return f"taken as dialect {self.dialect}, because {self.reason}; {other}"


def declared(lines: list[Line]) -> Choice | None:
    for line in lines:
        if pragma := _PRAGMA.match(line.text[:200]):
            return Choice(pragma[1].lower(), line=line)
    return None


def choose(statements: list[Statement], native: bool, sequenced: bool = False) -> Choice:
    """The first of the documented rules that applies."""
    verbs = {statement.verb for statement in statements}
    framed = {"SIMULATE", "END"} <= verbs
    fractions = {s.label for s in statements if s.verb == "EQU" and _has_fraction(s, 0, 1)}
    fractional = any(_has_fractional_time(statement, fractions) for statement in statements)
    if not native and (any(map(_shows_h, statements)) or (fractional and framed)):
        return Choice("h")
    if native or fractional or any(map(_shows_world, statements)):
        return Choice("world")
    if sequenced:
        return Choice("ibm")
    if cause := next(filter(None, map(_truncation_matters, statements)), ""):
        return Choice("ibm" if framed else "classic", f"truncation could change a value ({cause})")
    if framed:
        return Choice("h", "it runs from SIMULATE to END")
    if stores := next((s for s in statements if _stores_fraction(s)), None):
        return Choice("world", f"it stores a fraction on line {stores.line.number}")
    if any(s.marked for s in statements) and not any(s.numbered for s in statements):
        return Choice("world", "it has ; comments and no line numbers")
    return Choice("classic", "nothing in it shows another")


def _operand_text(statement: Statement) -> str:
    fields = [*statement.fields, *(field for point in statement.points for field in point)]
    return re.sub(r'"[^"]*"', "", ",".join(field.text for field in fields)).upper()


def _shows_h(statement: Statement) -> bool:
    text = _operand_text(statement)
    if statement.verb in _H_VERBS or (
        statement.verb == "STORAGE" and re.match(r"S[($\d]", text) and not statement.label
    ):
        return True
    called = _CALL.findall(text)
    return bool(_AMPERVARIABLE.search(text)) or any(
        name in CLASSES or (name in LIBRARY and LIBRARY[name].family == _H_FAMILY)
        for name in called
    )


def _shows_world(statement: Statement) -> bool:
    if statement.verb in VERBS and VERBS[statement.verb].dialects == WORLD_ONLY:
        return True
    called = (LIBRARY.get(name) for name in _CALL.findall(_operand_text(statement)))
    return any(builtin and builtin.family not in ("maths", _H_FAMILY) for builtin in called)


def _has_fraction(statement: Statement, first: int, end: int) -> bool:
    return any(_FRACTION.fullmatch(f.text.lstrip("-")) for f in statement.fields[first:end])


def _has_fractional_time(statement: Statement, fractions: set[str]) -> bool:
    """`fractions` are the EQU names that stand for one."""
    times = {"GENERATE": 3, "ADVANCE": 2}.get(statement.verb, 0)
    names = (field.text.upper() for field in statement.fields[:times])
    return _has_fraction(statement, 0, times) or not fractions.isdisjoint(names)


def _stores_fraction(statement: Statement) -> bool:
    position = _STORED_OPERAND.get(statement.verb)
    return position is not None and _has_fraction(statement, position, position + 1)


def _truncation_matters(statement: Statement) -> str:
    second = statement.fields[1].text.upper() if len(statement.fields) > 1 else ""
    where = f"on line {statement.line.number}"
    if statement.verb == "FUNCTION" and second.startswith(("C", "С")):
        return f"a C function {where}"
    if statement.verb in ("GENERATE", "ADVANCE") and re.match(r"FN[\d$*(]", second):
        return f"a function as operand B {where}"
    if any(_FRACTION.fullmatch(point[-1].text.lstrip("-")) for point in statement.points):
        return f"a fractional y {where}"
    if statement.verb in ("VARIABLE", "FVARIABLE") and "/" in _operand_text(statement):
        return f"a variable that divides {where}"
    return ""
