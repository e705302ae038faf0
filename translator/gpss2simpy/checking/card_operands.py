"""The operands that GPSS/H and IBM's GPSS write in their own way."""

from __future__ import annotations

import re
from dataclasses import replace

from ..language.verbs import DECLARING_PARAMETERS, EQU_CLASSES, STORES, VERBS, Operand, Role
from ..problems import Mistake
from ..reading.statement import Field, Statement
from ..syntax import nodes
from ..syntax.nodes import Expression
from .io_lists import parse_io_list
from .operands import OperandParser
from .program import Instruction

_TYPED_PARAMETER = re.compile(r"(\d+|\(.*\)|\w+(?=\$))\$?(P[HFBL])", re.IGNORECASE)
_DECLARATION = re.compile(r"(\d+|\(.*\)|\w+\$)P([HFBL])", re.IGNORECASE)
_SNA_LETTERS = {"parameter": "P", "savevalue": "X", "matrix": "M"}


def _type_letter(text: str, letter: str) -> str:
    """F, H, B or L for a type such as XH or, but for parameters, plain H."""
    written = re.fullmatch(rf"{letter}{'' if letter == 'P' else '?'}([FHBLX])", text.upper())
    return "" if written is None else written[1].replace("X", "F")


class CardOperandParser(OperandParser):
    def as_written(self, statement: Statement) -> Instruction:
        fields, verb = statement.given_fields(), statement.verb
        if statement.traits.has_io_list:
            return parse_io_list(statement, self.expression)
        if verb == "MACRO":
            return Instruction(statement, VERBS[verb])
        if statement.traits.clears:
            return self._clear(statement, fields)
        if verb == "EQU" and len(fields) > 1:
            return self._numbering(statement, fields)
        types, declared = _take_types(statement, fields), _take_declarations(statement, fields)
        if statement.traits.assigns and fields:
            fields[:1] = _split_assignment(fields[0])
        if verb == "TABLE" and len(fields) > 3:
            # W asks for weighted statistics, which are always kept.
            fields[3] = replace(fields[3], text=re.sub(r"(?i)^W(?=\d)", "", fields[3].text))
        statement.fields = fields
        instruction = super().as_written(statement)
        instruction.cell_types |= types
        instruction.declared_types = declared
        if verb == "MSAVEVALUE":
            family = types.get("matrix", "MX")
            instruction.operands["matrix"] = nodes.typed_matrix(family, instruction["matrix"])
        return instruction

    def operand_value(self, instruction: Instruction, operand: Operand, field: Field) -> Expression:
        if operand.role is Role.PARAMETER and (typed := _TYPED_PARAMETER.fullmatch(field.text)):
            instruction.cell_types[operand.name] = typed[2].upper()
            return nodes.ungrouped(self.expression(replace(field, text=typed[1])))
        if instruction.name == "LINK" and (typed := _TYPED_PARAMETER.fullmatch(field.text)):
            return self.expression(replace(field, text=f"{typed[2]}({typed[1]})"))
        return self.expression(field)

    def _clear(self, statement: Statement, fields: list[Field]) -> Instruction:
        """A CLEAR, whose operands are the savevalues and matrices that it spares."""
        named = {f"spared {n}": field for n, field in enumerate(fields)}
        spared = tuple(Operand(name, Role.VALUE, optional=True) for name in named)
        command = Instruction(statement, replace(statement.traits, operands=spared), fields=named)
        for name, field in named.items():
            value = command.operands[name] = self.expression(field)
            family = value.family if isinstance(value, nodes.Sna) and value.of else ""
            if not re.fullmatch("X.?|M[XHBL].*|LS", family):
                raise field.mistake("CLEAR can spare single savevalues, matrices and switches")
        return command

    def _numbering(self, statement: Statement, fields: list[Field]) -> Instruction:
        """`NAME EQU 5,F,Q` numbers entities, and defines no constant."""
        number = re.fullmatch(r"([1-9]\d{0,5})(\(\d+\))?", fields[0].text)
        if number is None or not statement.label:
            raise Mistake("EQU with entity classes takes a name before it, and a whole number")
        for field in fields[1:]:
            if field.text.upper() not in EQU_CLASSES:
                raise field.mistake(
                    f"{field.text} is no class for EQU; "
                    f"the entity classes are {' '.join(EQU_CLASSES)}"
                )
        kinds = [EQU_CLASSES[field.text.upper()] for field in fields[1:]]
        verb = replace(
            VERBS["EQU"], name="EQU of entities", operands=(), defines="numbering", presets=False
        )
        return Instruction(statement, verb, details=dict.fromkeys(kinds, int(number[1])))


def _take_types(statement: Statement, fields: list[Field]) -> dict[str, str]:
    """The `cell_types` that a field such as XH gives. A block's is removed from the fields."""
    if operand := STORES.get(statement.verb):
        letter, has_more = _SNA_LETTERS[operand], len(fields) > statement.traits.required
        if has_more and (kind := _type_letter(fields[-1].text, letter)):
            fields.pop()
            return {operand: letter + kind}
    elif statement.verb == "MATRIX" and fields:
        if not (kind := _type_letter(fields[0].text or "X", "M")):
            raise fields[0].mistake("the type of a matrix is MX, MH, MB or ML")
        if kind != "F" and statement.label.isdigit():
            statement.label = f"M{kind}{statement.label}"
        return {"matrix": f"M{kind}"}
    return {}


def _take_declarations(statement: Statement, fields: list[Field]) -> set[str]:
    """Remove the fields that declare parameters, and return the types of these."""
    if statement.verb not in DECLARING_PARAMETERS:
        return set()
    first = len(statement.traits.operands)
    declarations, fields[first:] = fields[first:], []
    return set(filter(None, map(_declared_type, declarations)))


def _declared_type(field: Field) -> str:
    if declared := _DECLARATION.fullmatch(field.text):
        return "" if declared[1] == "0" else declared[2].upper()
    if re.fullmatch(r"(?i)\d*|[FH]", field.text):  # GPSS/360: a count, then F for fullwords
        return "F" if field.text.upper() == "F" else ""
    raise field.mistake("this must declare parameters, as 3PH does")


def _split_assignment(field: Field) -> list[Field]:
    target, equals, value = field.text.partition("=")
    if not equals:
        raise field.mistake("this needs an =, with no blank around it")
    return [
        replace(field, text=target),
        replace(field, text=value, column=field.column + len(target) + 1),
    ]
