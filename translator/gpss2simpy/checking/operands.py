"""Parsing a statement's fields by the table of verbs."""

from __future__ import annotations

import re
from dataclasses import replace
from string import ascii_uppercase

from simpy_gpss.core.dialects import Dialect

from ..language.snas import BYTE_MATRIX, CLASSES, STATES
from ..language.verbs import VERBS, Operand, Role, Verb, operands
from ..problems import Line, Mistake, nearest
from ..reading.fields import latin
from ..reading.lookalikes import form_of
from ..reading.reader import Reader
from ..reading.statement import Field, Statement
from ..syntax.nodes import Binary, Expression, Keyword, Number, Sna, String, Unary
from ..syntax.parser import parse_expression, swap_star
from .procedures import parse_procedure
from .program import Instruction

DECIMAL_COMMA = "a decimal fraction takes a point, not a comma"
_SHAPE = re.compile(r"([CDELM])([0-9]{1,7})")
_MATRIX_FAMILIES = {"MH": "MH", "MB": BYTE_MATRIX, "ML": "ML"}


class OperandParser:
    def __init__(self, dialect: Dialect, star_multiplies: bool) -> None:
        self._dialect = dialect
        self._star_multiplies = star_multiplies

    def check_verb(self, verb: Verb) -> None:
        if self._dialect.name not in verb.dialects:
            choice = f"--dialect {verb.dialects[0]}"
            raise Mistake(f"{verb.name} is not part of {self._dialect.title}; try {choice}")

    def parse(self, statement: Statement) -> Instruction:
        instruction = self.as_written(statement)
        is_typed_block = instruction.verb.is_block and statement.line.typed
        return _as_command(instruction) if is_typed_block else instruction

    def _parse_issued(self, line: Line) -> Instruction:
        reader = Reader()
        statements = reader.read([line]).statements
        if reader.problems:
            raise Mistake(reader.problems[0].message)
        if len(statements) != 1:
            raise Mistake("there is no command; the string must hold exactly one")
        verb = statements[0].traits
        if verb.defines == "procedure" or verb.name == "INCLUDE":
            advice = "write it as a statement of the deck"
            raise Mistake(f"{verb.name} cannot be translated here; {advice}")
        self.check_verb(verb)
        return self.parse(statements[0])

    def as_written(self, statement: Statement) -> Instruction:
        if statement.traits.defines == "procedure":
            details = parse_procedure(statement, self._star_multiplies, self._parse_issued)
            return Instruction(statement, statement.traits, details=details)
        fields = statement.given_fields()
        verb = _form(statement, fields)
        instruction = Instruction(statement, verb)
        if verb.operators and verb.needs_operator and not statement.operator:
            raise Mistake(
                f"{verb.name} needs one of {' '.join(verb.operators)} before its operands"
            )
        if verb.defines and not statement.label:
            raise Mistake(f"{verb.name} needs a name before it")
        if len(fields) > len(verb.operands):
            count = len(verb.operands)
            message = f"{verb.name} takes at most {count} operand{'s' * (count != 1)}"
            raise fields[count].mistake(message + _comma_hint(fields))
        for index, operand in enumerate(verb.operands):
            if index < len(fields) and fields[index].text:
                self._parse_operand(instruction, operand, fields[index])
            elif not operand.optional:
                letter = ascii_uppercase[index]
                raise Mistake(f"{verb.name} needs operand {letter} ({operand.name})")
        if verb.has_points:
            self._parse_points(instruction)
        return instruction

    def _parse_operand(self, instruction: Instruction, operand: Operand, field: Field) -> None:
        instruction.fields[operand.name] = field
        word = latin(field.text)
        value: Expression
        if word in operand.keywords or (operand.role is Role.CLASS and word in CLASSES):
            value = Keyword(word)
        elif operand.role is Role.KEYWORD:
            raise field.mistake(f"this must be {' or '.join(operand.keywords)}, or left out")
        elif operand.role is Role.CLASS:
            raise field.mistake(f"{word} is no SNA class{nearest(word, CLASSES)}")
        elif operand.role is Role.RAW:
            value = String(field.text)
        else:
            if operand.signed and field.text[-1] in "+-":
                instruction.sign = field.text[-1]
                field = replace(field, text=field.text[:-1])
            value = self.operand_value(instruction, operand, field)
        instruction.operands[operand.name] = value

    def operand_value(self, instruction: Instruction, operand: Operand, field: Field) -> Expression:
        return self.expression(field)

    def expression(self, field: Field) -> Expression:
        try:
            text = swap_star(field.text) if self._star_multiplies else field.text
            usual_order = not self._dialect.remainder_binds_loosely
            return parse_expression(text, self._dialect.cards, usual_order)
        except Mistake as mistake:
            mistake.line, mistake.column = field.line, field.column + (mistake.column or 0)
            raise

    def _parse_points(self, function: Instruction) -> None:
        shape_field, points = function.fields["shape"], function.source.points
        if (shape := _SHAPE.fullmatch(latin(shape_field.text))) is None:
            raise shape_field.mistake(
                "this must be C, D, E, L or M and the number of points, as in D3"
            )
        function.operands["shape"] = Keyword(shape[1])
        for position, point in enumerate(points, start=1):
            while len(point) > 2 and not point[-1].text:
                point.pop()
            if len(point) != 2 or not point[1].text or not (point[0].text or shape[1] in "LM"):
                hint = _comma_hint(point) if len(point) > 2 else ""
                raise point[0].mistake(f"a point is x,y, and / separates points{hint}")
            x = self.expression(point[0]) if point[0].text else Number(position)
            function.points.append((x, self.expression(point[1])))
        if len(points) != int(shape[2]) or not points:
            cause = f"announces {int(shape[2])} points and has {len(points)}"
            advice = "correct the number or the points"
            raise shape_field.mistake(f"function {function.key} {cause}; {advice}")


def _form(statement: Statement, fields: list[Field]) -> Verb:
    """The verb, with the operands that its mode or operator selects."""
    verb, texts = statement.traits, [field.text for field in fields]
    if verb.transfers and len(texts) > 2 and texts[0] == "0" and texts[1].isdigit():
        raise fields[0].mistake(f"{DECIMAL_COMMA}: write 0.{texts[1]}")
    if verb.name == "GATE" and statement.operator:
        state = STATES.get(statement.operator)
        role = CLASSES[state[0]].entity if state else "block"
        return replace(verb, operands=operands(f"subject:{role} exit:block?"))
    return form_of(verb, texts)


def _as_command(block: Instruction) -> Instruction:
    """The INITIAL that does what a block would that is typed, in DoCommand or `--command`."""
    target: Expression
    value: Expression
    if block.name == "LOGIC":
        target = Sna("LS", block["switch"])
        operator = block.source.operator
        value = Unary("~", target) if operator == "I" else Number(int(operator == "S"))
    elif block.name == "SAVEVALUE":
        target = Sna(block.cell_types.get("savevalue", "X"), block["savevalue"])
        value = block["value"]
    elif block.name == "MSAVEVALUE":
        family = _MATRIX_FAMILIES.get(block.cell_types.get("matrix", ""), "MX")
        target = Sna(family, block["matrix"], (block["row"], block["column"]))
        value = block["value"]
    else:
        raise Mistake("of the blocks, only SAVEVALUE, MSAVEVALUE and LOGIC can be commands")
    if block.sign:
        value = Binary(block.sign, target, value)
    field = next(iter(block.fields.values()))
    operands = {"target": target, "value": value}
    return Instruction(block.source, VERBS["INITIAL"], operands, dict.fromkeys(operands, field))


def _comma_hint(fields: list[Field]) -> str:
    text = ",".join(field.text for field in fields)
    return f"; {DECIMAL_COMMA}" if re.search(r"(?<![\w.])\d+,\d+(?![\d.])", text) else ""
