"""The layout of GPSS/H and IBM decks."""

from __future__ import annotations

import re
from dataclasses import replace

from ..language.verbs import CARD_VERBS, VERBS, Verb
from ..options import MAX_LINE
from ..problems import LimitMistake, Line, Mistake
from .fields import latin, scan, skip_blanks, straighten, word_at
from .lookalikes import is_quantity, split_operands
from .macros import Macros
from .reader import Reader
from .statement import Field, Statement

OPERCOL = 25
_SEQUENCE_NUMBER = re.compile(r" *[A-Z]{0,5} ?\d{2,8} *")
_CONTINUED = re.compile(r"(?:'[^']*'|[^\s';])*_(?=\s|$)")
_LINES = re.compile(r"LINES=(.*)", re.IGNORECASE)
_STORAGE = re.compile(r"S(?:\((\w+)\)|\$(\w+)|(\d+))", re.IGNORECASE)
_DECLARED = re.compile(r"(&[^\W\d]\w*)(?:\((.+)\))?")
_RANGE = re.compile(r"([A-Za-z]+)(\d{1,6})-\1?(\d{1,6})", re.IGNORECASE)
_CELL_RANGE = re.compile(r"(.+[(,])(\d{1,6})-(\d{1,6})([,)].*)")
_MOST_IN_RANGES = 20_000


def without_sequence_numbers(lines: list[Line]) -> list[Line] | None:
    """The cards up to column 72, if most of them are numbered in columns 73 to 80."""
    filled = [text for line in lines if (text := line.text.rstrip())]
    numbered = [text for text in filled if len(text) <= 80 and _SEQUENCE_NUMBER.fullmatch(text, 72)]
    if 2 * len(numbered) <= len(filled):
        return None
    return [replace(line, text=line.text[:72].rstrip()) for line in lines]


class CardReader(Reader):
    own_verbs = CARD_VERBS

    def __init__(self, freely_read: list[Statement]) -> None:
        super().__init__(stops_at_end=True)
        most = len(freely_read) / 2
        self._has_line_numbers = sum(s.numbered for s in freely_read) > most
        self._is_indented = sum(s.line.text[:1].isspace() for s in freely_read) > most
        self._opercol = OPERCOL
        self._macros = Macros()
        self._in_ranges = 0

    def line_number_end(self, code: str) -> int:
        """A leading number is a label, unless most lines have one."""
        return super().line_number_end(code) if self._has_line_numbers else 0

    def verb(self, word: str) -> Verb | None:
        return super().verb(re.sub(r"(?i)^(V?CHAR)\*\d{1,4}$", r"\1", word))

    def other_verb(self, line: Line, word: str) -> Verb | None:
        """GPSS/H looks at four letters only."""
        word = latin(word)
        matches = [
            verb for name, verb in CARD_VERBS.items() if len(name) > 4 and name[:4] == word[:4]
        ]
        if word in VERBS or len(matches) != 1 or not word.isalpha():
            return super().other_verb(line, word)
        self.problems.note(line, f"{word} is read as {matches[0].name}, as GPSS/H does")
        return matches[0]

    def is_label(self, code: str, words: tuple[str, str], end: int) -> bool:
        in_column_1 = self._is_indented and not code[0].isspace()
        alone = self.verb(words[0])
        if alone and not (in_column_1 or alone.required) and end - len(words[1]) >= self._opercol:
            return False  # `END`, and far to its right `RETURN TO THE MONITOR`
        return in_column_1 or "MACRO" in words[1].upper() or super().is_label(code, words, end)

    def operands_may_start(self, line: Line, verb: Verb, column: int) -> bool:
        text = line.text[column:].partition(";")[0].strip()
        if column < self._opercol or verb.required or "\t" in line.text[:column] or not text:
            return True
        if verb.creates or verb.transfers or self._has_line_numbers:
            return True
        operands, remark = split_operands(text)
        is_lone = not remark or text.removesuffix(remark).endswith("  ")
        if is_lone and operands and all(is_quantity(operand) for operand in operands if operand):
            cause = f"GPSS/H takes what begins after column {self._opercol} for a comment"
            raise Mistake(f"{cause}; move this operand left, or put ; before a comment", column)
        return False

    def read_rest(self, statement: Statement, verb: Verb, code: str, end: int) -> None:
        if verb.name == "STARTMACRO":
            self.read_comment(statement, code, end)
            self._macros.define(statement, self.pending)
            return
        code = self._join_continuations(statement, verb, code, end)
        super().read_rest(statement, verb, code, end)
        fields = statement.fields
        if verb.name == "MACRO":
            self.insert(self._macros.expand(statement))
        elif verb.has_picture:
            self._read_picture(statement)
        elif verb.name == "OPERCOL":
            column = fields[0].text if fields else ""
            if not (re.fullmatch(r"\d\d", column) and 10 <= int(column) <= 60):
                raise Mistake("OPERCOL takes a column from 10 to 60")
            self._opercol = int(column)
        for field in fields[1:]:
            if field.after_blank and re.match(r"[\d.]+$|\w+[$(]", field.text):
                cause = "in this dialect a blank ends the operands"
                raise Mistake(f"{cause}; remove it, or put ; before a comment", field.column - 1)

    def _join_continuations(self, statement: Statement, verb: Verb, code: str, end: int) -> str:
        if verb.operators and latin(word_at(code, end)[0]) in verb.operators:
            end = word_at(code, end)[1]
        start = skip_blanks(code, end)
        while verb.operands and (continued := _CONTINUED.match(code, start)):
            if not self.pending:
                cause = "a line that ends in _ needs a next one to continue on"
                raise Mistake(f"{cause}; add that, or remove the _")
            if len(code) > MAX_LINE:
                raise LimitMistake(
                    f"the continued line is past the limit of {MAX_LINE:,} characters"
                )
            statement.above += [code[continued.end() :].strip()]
            code = code[: continued.end() - 1] + straighten(self.pending.popleft().text).lstrip()
            statement.line = replace(statement.line, text=code)
        return code

    def read_operands(self, statement: Statement, verb: Verb, code: str, start: int) -> int:
        is_list = verb.initializes or (verb.name == "STORAGE" and not statement.label)
        groups, end = scan(statement.line, code, start, ",/" if is_list else ",")
        statement.fields, statement.points = groups[0], groups * is_list
        if verb.formula and re.match(r"\s+[-+/@=<>]\s*[\w(&.]+\s*($|[-+*/@(;])", code[end:]):
            raise Mistake(
                "in this dialect a blank ends the expression; write it without blanks", end
            )
        return end

    def _read_picture(self, statement: Statement) -> None:
        counts = [given[1] for field in statement.fields if (given := _LINES.fullmatch(field.text))]
        if counts and not re.fullmatch(r"[1-9][0-9]{0,4}", counts[0]):
            raise Mistake("LINES takes a positive whole number")
        if (count := int(counts[0]) if counts else 1) > len(self.pending):
            cause = f"the picture of {count} lines goes past the end of the deck"
            raise Mistake(f"{cause}; add its lines, or lower LINES")
        statement.body = [self.pending.popleft() for _ in range(count)]

    def add(self, statement: Statement) -> None:
        """A statement that defines several things becomes one for each."""
        try:
            parts = [statement] if statement.broken else self._parts(statement)
        except Mistake as mistake:
            statement.refuse(self.problems, mistake)
            parts = [statement]
        for part in parts[1:]:
            part.above, part.comment = [], ""
        self.statements += parts

    def _parts(self, statement: Statement) -> list[Statement]:
        if statement.traits.defines == "ampervariable":
            return [_declaration(statement, field) for field in statement.fields if field.text]
        if statement.traits.has_points or not statement.points:
            return [statement]
        parts = []
        for first, *others in statement.points:
            for text in self._members(first) if first.text else ():
                fields = [replace(first, text=text), *others]
                if statement.traits.initializes:
                    parts.append(replace(statement, fields=fields, points=[]))
                elif name := _STORAGE.fullmatch(text):
                    label = name[name.lastindex or 0].upper()
                    parts.append(replace(statement, label=label, fields=others, points=[]))
                else:
                    raise first.mistake("STORAGE needs a name before it, or S(NAME),capacity")
        return parts or [statement]

    def _members(self, field: Field) -> list[str]:
        """`X1-X3` and `MX1(1-3,2)` each stand for three."""
        if span := _RANGE.fullmatch(field.text):
            before, first, last, after = *span.groups(), ""
        elif span := _CELL_RANGE.fullmatch(field.text):
            before, first, last, after = span.groups()
        else:
            return [field.text]
        numbers = range(int(first), int(last) + 1)
        self._in_ranges += len(numbers)
        if not numbers:
            raise field.mistake("ranges must ascend; write the lower number first, as in X1-X3")
        if self._in_ranges > _MOST_IN_RANGES:
            raise LimitMistake(
                f"ranges are past the limit of {_MOST_IN_RANGES:,} members", field.column
            )
        members = (replace(field, text=f"{before}{n}{after}") for n in numbers)
        return [text for member in members for text in self._members(member)]


def _declaration(statement: Statement, field: Field) -> Statement:
    if (declared := _DECLARED.fullmatch(field.text)) is None:
        raise field.mistake("this must be &NAME or &NAME(size), to declare an ampervariable")
    length = re.search(r"(?i)CHAR\*(\d+)", statement.line.text)
    sizes = (declared[2] or "", length[1] if length else "")
    return replace(
        statement, label=declared[1].upper(), fields=[replace(field, text=text) for text in sizes]
    )
