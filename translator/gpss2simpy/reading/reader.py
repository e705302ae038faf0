"""From lines to statements, in the free layout of GPSS World and the textbooks."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from ..language.snas import looks_like_sna
from ..language.verbs import FREE_VERBS, VERBS, Verb
from ..options import MAX_LINE, MAX_LINES
from ..problems import DeckError, LimitMistake, Line, Mistake, PastLimit, Problems, nearest
from .fields import (
    LINE_NUMBER,
    STAR_COMMENT,
    can_be_label,
    latin,
    scan,
    skip_blanks,
    straighten,
    word_at,
)
from .includes import Includes, spelled_out
from .procedures import ProcedureReader
from .statement import Deck, Field, Statement

PRAGMA = re.compile(r"\s*(?:\d+\s+)?[*;]+\s*dialect\s*:\s*(\w+)\s*$", re.IGNORECASE)
_NUMBERED_COMMENT = re.compile(r"\s*(\d+(?:\.\d*)?)(?:\s*$|\s+[*;])")
_WORD_ONLY = re.compile(r"[^\W\d]\w*[.,:!]?")
_MENTION = re.compile(r"[,$](\w+)")
_POINTS = re.compile(r"\s*[^\s,;]*\s*(\([^;]*\))?\s*,")


class Reader:
    """Subclasses change the layout."""

    own_verbs: Mapping[str, Verb] = FREE_VERBS

    def __init__(self, includes: Includes | None = None, stops_at_end: bool = False) -> None:
        self.includes = includes
        self._stops_at_end = stops_at_end
        """Whether END ends the deck. In World it belongs to PLUS, and a stray one means nothing."""
        self.problems = Problems()
        self.pending: deque[Line] = deque()
        self.statements: list[Statement] = []
        self.comments: list[str] = []
        self.deletions: list[Line] = []
        """The lines without a statement that repeat a block's line number."""
        self._block_numbers: set[float | None] = set()
        self._line_count = 0
        self._mentioned: set[str] = set()
        """The words that stand where a label could be referred to."""

    def read(self, lines: list[Line]) -> Deck:
        if self.includes:
            self.includes.count_afresh()
        self.insert(lines)
        while self.pending:
            line = self._take_line()
            if not self._is_comment(line):
                self._read_statement(line)
        last = next((ln for ln in reversed(lines) if ln.text.strip() and not ln.typed), lines[0])
        # `gpss2simpy text` ends a deck with its dialect, which must not alter the translation.
        closing = [text for text in self.comments if not PRAGMA.match(f"*{text[:200]}")]
        return Deck(lines[0].file, self.statements, closing, last)

    def _take_line(self) -> Line:
        """The next line, with a look at the two kinds of line that only GPSS/PC gives a meaning."""
        line = self.pending.popleft()
        comment = _NUMBERED_COMMENT.match(line.text)
        if comment and float(comment[1]) in self._block_numbers:
            self.deletions.append(line)
        text = spelled_out(line.text) if self.includes else line.text
        return line if text == line.text else replace(line, text=text)

    def insert(self, lines: list[Line]) -> None:
        self._line_count += len(lines)
        if self._line_count > MAX_LINES:
            cause = f"the deck is past the limit of {MAX_LINES:,} lines"
            raise DeckError([PastLimit(lines[0], f"with all that it includes, {cause}")])
        self._mentioned.update(_MENTION.findall("\n".join(line.text for line in lines).upper()))
        self.pending.extendleft(reversed(lines))

    def verb(self, word: str) -> Verb | None:
        return self.own_verbs.get(latin(word))

    def other_verb(self, line: Line, word: str) -> Verb | None:
        """The verb of a line with none of the layout's own verbs."""
        return VERBS.get(latin(word))

    def line_number_end(self, code: str) -> int:
        number = LINE_NUMBER.match(code)
        if number is None:
            return 0
        verb = self.verb(word_at(code, number.end())[0])
        is_label = verb and verb.defines not in ("", "procedure")  # as in `1 FUNCTION RN1,D2`
        return 0 if is_label else number.end()

    def operands_may_start(self, line: Line, verb: Verb, column: int) -> bool:
        return True

    def _is_comment(self, line: Line) -> bool:
        code = straighten(line.text[:MAX_LINE])
        start = skip_blanks(code, self.line_number_end(code))
        marker = code[start : start + 1]
        if code.startswith("/*", start):
            self._read_block_comment(line, start)
            return True
        if marker in ("*", ";"):
            text = line.text[start + 1 :].rstrip()
            if self._continues_comment(line, start):
                self.statements[-1].comment += f" {text.strip()}"
            else:
                self.comments.append(text)
        elif not marker and self.comments and not self.statements:
            self.comments.append("")  # it may part the deck's description from its first title
        return marker in ("*", ";", "")

    def _read_block_comment(self, line: Line, start: int) -> None:
        first, start = line, start + 2
        while (close := line.text.find("*/", start)) < 0 and self.pending:
            self.comments.append(line.text[start:])
            line, start = self.pending.popleft(), 0
        if close < 0:
            self.problems.error(first, "this comment never ends: */ is missing")
            return
        self.comments.append(line.text[start:close])
        self.pending.appendleft(replace(line, text=" " * (close + 2) + line.text[close + 2 :]))

    def _continues_comment(self, line: Line, column: int) -> bool:
        """Whether a comment line stands right under the comment of the statement before it."""
        if self.comments or not self.statements:
            return False
        last = self.statements[-1].line
        return line.number - last.number < 4 and last.text.startswith(";", column)

    def _read_statement(self, line: Line) -> None:
        statement = Statement(line, "", above=self.comments)
        self.comments = []
        try:
            _check_length(line)
            code = straighten(line.text)
            start = self.line_number_end(code)
            statement.line_number = float(code[:start].strip()) if start else None
            verb, end = self._label_and_verb(statement, code, start)
            self.read_rest(statement, verb, code, end)
        except Mistake as mistake:
            statement.refuse(self.problems, mistake, line)
        if statement.traits.has_points:
            self._read_points(statement)
        self.add(statement)
        if statement.verb == "END" and self._stops_at_end:
            self._ignore_the_rest()

    def _ignore_the_rest(self) -> None:
        """Commands that were typed are no part of the deck, and still follow."""
        for line in (line for line in self.pending if not line.typed):
            text = line.text.strip()
            if text[:1] in ("*", ";"):
                self.comments.append(text[1:])
            elif text:
                self.problems.note(line, "the deck ends at END, so nothing from here on is read")
                break
        self.pending = deque(line for line in self.pending if line.typed)

    def add(self, statement: Statement) -> None:
        if statement.traits.is_block:
            self._block_numbers.add(statement.line_number)
        self.statements.append(statement)

    def _label_and_verb(self, statement: Statement, code: str, start: int) -> tuple[Verb, int]:
        first, first_end = word_at(code, start)
        second, second_end = word_at(code, first_end)
        verb, end = self.verb(first), first_end
        other = self.verb(second)
        if verb is None and other is None:
            line = statement.line
            if code[0].isspace() or (other := self.other_verb(line, second)) is None:
                verb = self.other_verb(line, first)
            other = other or (None if verb else self.other_verb(line, second))
        if other and (verb is None or self.is_label(code, (first, second), second_end)):
            if not can_be_label(first):
                rule = "a letter, then letters, digits or _"
                raise Mistake(f"{first} cannot be a label; a name is {rule}")
            statement.label, verb, end = first.upper(), other, second_end
        if verb is None:
            raise self._unknown_verb(statement, code, first, second, second_end)
        statement.verb = verb.name
        return verb, end

    def is_label(self, code: str, words: tuple[str, str], end: int) -> bool:
        """With two verbs in a row, is the first a label?

        It is in `COUNT EQU 5`; it is not in `QUEUE TABLE` or in `TERMINATE leave the shop`.
        """
        first, second = self.verb(words[0]), self.verb(words[1])
        assert first is not None and second is not None
        following, _ = word_at(code, end)
        operand = code[end:].split(";")[0].split()[:1]
        is_sna = bool(operand) and looks_like_sna(operand[0])
        plain = not operand or (bool(_WORD_ONLY.fullmatch(operand[0])) and not is_sna)
        if second.defines:
            return not plain or (bool(operand) and not first.names_entity and second.formula)
        if first.drives_window and second.is_block:
            return True
        if first.defines == "procedure" or (first.formula and code[end:].lstrip()[:1] == "("):
            return False
        if not plain or following.upper() in second.operators:
            return True
        if first.names_entity and first.name in self._mentioned and second.is_block and operand:
            return True  # `Join QUEUE Line`, where a jump leads to Join
        if first.names_entity or first.ends or (second.required and not operand):
            return False
        if first.required or first.name in self._mentioned or not (operand or first.is_block):
            return second.is_block
        if words[0].isupper() != words[1].isupper():
            return words[1].isupper()  # the deck writes its verbs in capitals
        if not second.is_block:
            return False
        cause = f"{first.name} could be a verb or a label here"
        raise Mistake(f"{cause}; put ; before a comment, or rename the label")

    def _unknown_verb(
        self, statement: Statement, code: str, first: str, second: str, end: int
    ) -> Mistake:
        if _POINTS.match(code) and not first[:1].isalpha():
            return Mistake("these function points follow no FUNCTION; put them right below theirs")
        if suggestion := nearest(latin(first), self.own_verbs):
            return Mistake(f"{first} is no GPSS verb{suggestion}")
        statement.label = first.upper()
        if suggestion := nearest(latin(second), self.own_verbs):
            return Mistake(f"{second} is no GPSS verb{suggestion}", end - len(second))
        if self.verb(word_at(code, end)[0]):
            return Mistake(f"a label is one word, not {first} {second}; join the words with _")
        words = f"neither {first} nor {second} is a" if second else f"{first or code.strip()} is no"
        return Mistake(f"{words} GPSS verb; a comment line begins with * or ;")

    def read_rest(self, statement: Statement, verb: Verb, code: str, end: int) -> None:
        line = statement.line
        if verb.defines == "procedure":
            ProcedureReader(statement, self.pending).read(code, end)
            return
        if verb.operators:
            word, word_end = word_at(code, end)
            if latin(word) in verb.operators and code[word_end : word_end + 1] != ",":
                statement.operator, end = latin(word), word_end
        start = skip_blanks(code, end)
        starred = STAR_COMMENT.match(code, start)
        if verb.operands and not starred and self.operands_may_start(line, verb, start):
            end = self.read_operands(statement, verb, code, start)
        self.read_comment(statement, code, end)
        if verb.name == "INCLUDE" and self.includes and statement.fields:
            self.insert(self.includes.lines(statement.fields[0].text.strip("()\"'"), line))

    def read_operands(self, statement: Statement, verb: Verb, code: str, start: int) -> int:
        (statement.fields,), end = scan(statement.line, code, start, formula=verb.formula)
        return end

    def read_comment(self, statement: Statement, code: str, end: int) -> None:
        line, start = statement.line, skip_blanks(code, end)
        rest = line.text[start:].rstrip()
        if rest[:1] not in ("", ";"):
            statement.unmarked = Field(code[start:].split(";")[0].rstrip(), line, start)
        statement.comment = rest[1:].strip() if rest[:1] in (";", "*") else rest

    def _read_points(self, function: Statement) -> None:
        while self.pending:
            line = self._take_line()
            if self._is_comment(line):
                continue
            code = straighten(line.text[:MAX_LINE])
            start = 0 if _POINTS.match(code) else self.line_number_end(code)
            first, first_end = word_at(code, start)
            has_verb = self.verb(first) or self.verb(word_at(code, first_end)[0])
            if has_verb or not _POINTS.match(code, start):
                self.pending.appendleft(line)
                return
            try:
                _check_length(line)
                groups, end = scan(line, code, skip_blanks(code, start), ",/")
            except Mistake as mistake:
                function.refuse(self.problems, mistake, line)
                continue
            function.points += [group for group in groups if any(field.text for field in group)]
            remark = line.text[end:].strip().lstrip(";*").strip()
            function.below += [*self.comments, *([remark] if remark else [])]
            self.comments = []


def _check_length(line: Line) -> None:
    if len(line.text) > MAX_LINE:
        raise LimitMistake(f"the line is longer than the limit of {MAX_LINE:,} characters")
