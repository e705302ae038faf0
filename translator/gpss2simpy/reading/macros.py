"""GPSS/H macros, which are replaced as text."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import replace
from string import ascii_uppercase

from ..options import MAX_BYTES, MAX_MACRO_DEPTH, MAX_MACRO_LINES
from ..problems import DeckError, Line, Mistake, PastLimit, nearest
from .statement import Statement

_END = re.compile(r"(\w+)?\s+ENDMACRO\b|ENDMACRO\b", re.IGNORECASE)
_ARGUMENT = re.compile(r"#([A-Z])")


class Macros:
    def __init__(self) -> None:
        self._bodies: dict[str, list[Line]] = {}
        self._size = self._lines = 0

    def define(self, statement: Statement, pending: deque[Line]) -> None:
        body = self._bodies[statement.label] = []
        while pending and not _END.match(pending[0].text):
            body.append(pending.popleft())
        if not pending:
            raise Mistake(f"macro {statement.label} never ends: ENDMACRO is missing")
        pending.popleft()
        if not statement.label:
            raise Mistake("STARTMACRO needs a name before it")

    def expand(self, call: Statement) -> list[Line]:
        if (body := self._bodies.get(call.label)) is None:
            hint = nearest(call.label, self._bodies)
            raise Mistake(f"no STARTMACRO above defines {call.label}{hint}")
        if len(call.line.macro_calls) >= MAX_MACRO_DEPTH:
            message = f"macros call each other deeper than the limit of {MAX_MACRO_DEPTH}"
            raise DeckError([PastLimit(call.line, message)])
        given = dict(zip(ascii_uppercase, (field.text for field in call.fields), strict=False))
        # Without their own calls, since hashing a line would go through them again at each depth.
        lines, calls = [], (*call.line.macro_calls, replace(call.line, macro_calls=()))
        for line in body:
            self._lines += 1
            self._size += len(line.text) + sum(
                len(given.get(a, "")) for a in _ARGUMENT.findall(line.text)
            )
            if self._size > MAX_BYTES or self._lines > MAX_MACRO_LINES:
                limits = f"{MAX_MACRO_LINES:,} lines or {MAX_BYTES:,} characters"
                raise DeckError([PastLimit(call.line, f"macros expand past the limit of {limits}")])
            text = _ARGUMENT.sub(lambda argument: given.get(argument[1], ""), line.text)
            lines.append(replace(line, text=text, macro_calls=calls))
        return lines
