"""Finding the end of a PLUS procedure, and its comments."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import replace

from ..options import MAX_LINE, MAX_PARENTHESES, MAX_PROCEDURE
from ..problems import DeckError, LimitMistake, Line, Mistake, PastLimit
from .fields import NAME, skip_blanks, straighten
from .statement import Statement

_TOKEN = re.compile(r'"(?:[^"]|"")*"|/\*|[;()]|(?<![\w$])(?:begin|end)\b', re.IGNORECASE)
_ELSE = re.compile(r"\s*else\b", re.IGNORECASE)


class ProcedureReader:
    """Fills a statement's `body` with lines in which the comments are blanks."""

    def __init__(self, statement: Statement, pending: deque[Line]) -> None:
        self.statement = statement
        self.pending = pending
        self.open_begins = 0
        self.open_parentheses = 0
        self.in_comment = False
        self.after_semicolon = False
        self.done = False

    def read(self, code: str, verb_end: int) -> None:
        statement = self.statement
        if (name := NAME.match(code, skip_blanks(code, verb_end))) is None:
            raise Mistake(f"{statement.verb} needs a name after it")
        statement.label = name[0].upper()
        self._take(statement.line, statement.verb.rjust(verb_end) + code[verb_end:])
        size = 0
        while not self.done or (self.pending and _ELSE.match(self.pending[0].text)):
            if not self.pending:
                missing = "*/" if self.in_comment else "END;" if self.open_begins else ";"
                raise Mistake(f"procedure {statement.label} never ends: {missing} is missing")
            line = self.pending.popleft()
            if len(line.text) > MAX_LINE:
                raise LimitMistake(
                    f"line {line.number} is longer than the limit of {MAX_LINE:,} characters"
                )
            self.done = False
            self._take(line, straighten(line.text))
            size += len("".join(statement.body[-1].text.split()))
            if size > MAX_PROCEDURE:
                message = f"the procedure is longer than the limit of {MAX_PROCEDURE:,} characters"
                raise DeckError([PastLimit(statement.line, message)])

    def _take(self, line: Line, code: str) -> None:
        kept, remarks, position = [], [], 0
        is_comment_line = (
            not self.in_comment and re.match(r"\s*\*|;", code) and self.after_semicolon
        )
        while position < len(code):
            rest = code[position:].lstrip()
            marked = self.after_semicolon and rest[:1] == ";"
            if self.in_comment:
                close = code.find("*/", position)
                end = len(code) if close < 0 else close + 2
                remarks.append(line.text[position : end if close < 0 else close].strip())
                self.in_comment = close < 0
            elif is_comment_line or marked or (self.done and not _ELSE.match(rest)):
                end = len(code)
                remarks.append(line.text[position:].strip().strip(";/*").strip())
            else:
                self.done = False
                end = self._code(code, position)
                kept.append(code[position:end].removesuffix("/*").ljust(end - position))
                position = end
                continue
            kept.append(" " * (end - position))
            position = end
        self.statement.body.append(replace(line, text="".join(kept)))
        self.statement.body_lines.append(line)
        self.statement.body_comments.append(" ".join(filter(None, remarks)))

    def _code(self, code: str, position: int) -> int:
        """Go up to and over the next token that matters."""
        token = _TOKEN.search(code, position)
        if code[position : token.start() if token else None].strip():
            self.after_semicolon = False
        if token is None:
            return len(code)
        word = token[0].upper()
        if word == "/*":
            self.in_comment = True
            return token.end()
        self.open_begins += (word == "BEGIN") - (word == "END")
        self.open_parentheses += (word == "(") - (word == ")")
        if max(self.open_parentheses, self.open_begins) > MAX_PARENTHESES:
            raise LimitMistake(
                f"the procedure nests deeper than the limit of {MAX_PARENTHESES} levels"
            )
        self.after_semicolon = word in (";", "BEGIN")
        ends = word == ";" or (word == "END" and not code[token.end() :].lstrip().startswith(";"))
        self.done = ends and self.open_begins <= 0
        return token.end()
