"""Parsing a statement's fields by the table of verbs."""

from __future__ import annotations

import re
from dataclasses import replace
from string import ascii_uppercase

from ..language.snas import CLASSES, STATES
from ..language.verbs import VERBS, Operand, Role, Verb, operands
from ..problems import Line, Mistake, nearest
from ..reading.fields import latin
from ..reading.lookalikes import form_of
from ..reading.reader import Reader
from ..reading.statement import Field, Statement
from ..syntax.nodes import Binary, Expression, Keyword, Number, Sna, String, Unary
from ..syntax.parser import parse_expression, swap_star
from .procedures import parse_procedure
from .program import Instruction, Program

DECIMAL_COMMA = "a decimal fraction takes a point, not a comma"
_SHAPE = re.compile(r"([CDELM])([0-9]{1,7})")


class OperandParser:
    def __init__(self, program: Program, star_multiplies: bool) -> None:
        self.cards = program.cards
        self.usual_order = not program.dialect.remainder_binds_loosely
        self.star_multiplies = star_multiplies

    def _parse_issued(self, line: Line) -> Instruction:
        reader = Reader()
        statements, problems = reader.read([line]).statements, reader.problems
        if problems or len(statements) != 1:
            raise Mistake(
                problems[0].message
                if problems
                else "there is no command; the string must hold exactly one"
            )
        if statements[0].traits.defines == "procedure" or statements[0].verb == "INCLUDE":
            raise Mistake(
                f"{statements[0].verb} cannot be translated here; "
                "write it as a statement of the deck"
            )
        return self.parse(statements[0])

    def parse(self, statement: Statement) -> Instruction:
        if statement.traits.defines == "procedure":
            details = parse_procedure(statement, self.star_multiplies, self._parse_issued)
            return Instruction(statement, statement.traits, details=details)
        fields = statement.given_fields()
        verb = self.form(statement, fields)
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
        return _as_command(instruction) if verb.is_block and statement.line.typed else instruction

    def form(self, statement: Statement, fields: list[Field]) -> Verb:
        """The verb, with the operands that its mode or operator selects."""
        verb = statement.traits
        if (
            verb.transfers
            and len(fields) > 2
            and fields[0].text == "0"
            and fields[1].text.isdigit()
        ):
            raise fields[0].mistake(f"{DECIMAL_COMMA}: write 0.{fields[1].text}")
        if verb.name == "GATE" and statement.operator:
            state = STATES.get(statement.operator)
            role = CLASSES[state[0]].entity if state else "block"
            return replace(verb, operands=operands(f"subject:{role} exit:block?"))
        return form_of(verb, [field.text for field in fields])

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
            text = swap_star(field.text) if self.star_multiplies else field.text
            return parse_expression(text, self.cards, self.usual_order)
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
            counts = (
                f"announces {int(shape[2])} points and has {len(points)}; "
                "correct the number or the points"
            )
            raise shape_field.mistake(f"function {function.key} {counts}")


def _as_command(block: Instruction) -> Instruction:
    """The INITIAL that does what a block would that is typed, in DoCommand or `--command`."""
    target: Expression
    value: Expression
    if block.name == "LOGIC":
        target = Sna("LS", block["switch"])
        operator = block.source.operator
        value = Unary("~", target) if operator == "I" else Number(int(operator == "S"))
    elif block.name == "SAVEVALUE":
        target, value = Sna("X", block["savevalue"]), block["value"]
    elif block.name == "MSAVEVALUE":
        target = Sna("MX", block["matrix"], (block["row"], block["column"]))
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
