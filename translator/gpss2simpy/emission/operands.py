"""What the operands of a block mean, in either target."""

from __future__ import annotations

from dataclasses import replace

from ..checking.program import Instruction
from ..language.kinds import Kind
from ..language.snas import STATES
from ..python.code import Code, call, literal, negated, numeral
from ..syntax import nodes
from ..syntax.nodes import Expression
from .expressions import EXTREMES, FLOW, MEMBER, RELATIONS, Expressions, Scope

_FAMILIES = {"savevalue": "X", "matrix": "MX", "switch": "LS"}


class Operands:
    """The operands of one block as code. Each is None if it may be left out, and is."""

    def __init__(self, expressions: Expressions, block: Instruction, scope: Scope = FLOW) -> None:
        self.program, self.expressions, self.block = expressions.program, expressions, block
        self.scope = replace(scope, block=block)
        self.member_scope = replace(self.scope, xact=MEMBER)

    # Values

    def number(self, operand: str) -> Code | None:
        return self.expressions.optional(self.block.get(operand), self.scope)

    def value(self, operand: str) -> Code:
        return self.expressions.value(self.block[operand], self.scope)

    def count(self) -> Code | None:
        """How many members a block takes; None for ALL."""
        return None if self.block.keyword("count") else self.number("count")

    def delay(self) -> list[Code]:
        """Operands A and B of GENERATE or ADVANCE: a time, or a mean and a spread."""
        expressions, mean, spread = self.expressions, self.number("mean"), self.block.get("spread")
        if spread is None:
            return [mean] if mean else []
        mean = mean or numeral(0, Kind.COUNT)
        if isinstance(spread, nodes.Sna) and spread.family == "FN" and spread.of is not None:
            return [expressions.scaled(mean, expressions.function(spread.of, self.scope))]
        return [mean, expressions.number(spread, self.scope)]

    def probability(self) -> object:
        """Operand A of a TRANSFER: a fraction as it stands, or a whole number of thousandths."""
        expressions, node = self.expressions, self.block["mode"]
        if isinstance(node, nodes.Number):
            return node.value / 1000 if isinstance(node.value, int) else node.value
        return call("probability", expressions.numeric(expressions.exact(node, self.scope)))

    # Entities, parameters and other cells

    def entity(self, operand: str) -> str:
        kind = "numeric_group" if operand == "group" and "number" in self.block else operand
        return self.expressions.entity(kind, self.block[operand], self.scope)

    def family(self, operand: str = "parameter") -> str:
        """The SNA class of the cell that an operand names, such as P or XH."""
        return self.block.cell_types.get(operand, _FAMILIES.get(operand, "P"))

    def cell(self, operand: str) -> str:
        """A savevalue, a matrix or a logic switch."""
        return self.expressions.cell(self.family(operand), self.block[operand], self.scope)

    def parameter(self, operand: str = "parameter") -> str:
        """The variable or item in which the operand's parameter is kept."""
        return self.expressions.place(self.block[operand], self.scope, self.family(operand))

    def parameter_key(self, operand: str = "parameter") -> str | None:
        if operand not in self.block:
            return None
        return self.expressions.parameter_key(self.block[operand], self.scope, self.family(operand))

    def as_held(self, operand: str, value: Code) -> Code:
        """A value as the cell that `operand` names will hold it."""
        family = self.block.cell_types.get(operand, "")
        return self.expressions.for_cell(value, operand, family, self.block[operand], self.scope)

    def stored_value(self, operand: str) -> Code:
        """What ASSIGN, SAVEVALUE or MSAVEVALUE stores in, or adds to, the cell of `operand`."""
        expressions, block = self.expressions, self.block
        value = expressions.exact(block["value"], self.scope)
        if "function" in block:
            factor = self.value("value")
            value = expressions.scaled(factor, expressions.function(block["function"], self.scope))
        value = self.as_held(operand, value)
        return expressions.numeric(value) if block.sign else value

    def index_sum(self) -> Code:
        """What INDEX stores in parameter 1."""
        read = nodes.Sna(self.family(), self.block["parameter"])
        return self.expressions.number(nodes.Binary("+", read, self.block["amount"]), self.scope)

    # Conditions

    def in_state(self, subject: Expression, scope: Scope) -> Code:
        """Whether an entity is in the state that the block's operator names, such as U or SNF."""
        family, wanted = STATES[self.block.source.operator]
        code = self.expressions.sna(nodes.Sna(family, subject), scope)
        return code if wanted else negated(code)

    def criterion(self, only: Expression | None = None) -> Code:
        """What SELECT or COUNT asks of the entity `n`, or of `only`: a test, or a value to rank by."""
        operator, each = self.block.source.operator, only or nodes.Name("each entity")
        inner = replace(self.scope, locals={"each entity": Code("n", Kind.COUNT)})
        if operator in STATES:
            return self.in_state(each, inner)
        value = self.expressions.number(nodes.Sna(self.block.keyword("class"), each), inner)
        if operator not in RELATIONS:
            return value
        return self.expressions.compare(value, RELATIONS[operator], self.value("reference"))

    # Members of chains and groups

    def attribute(self) -> str | None:
        """The key by which the runtime finds what ALTER sets or SCAN reads."""
        return literal("PR") if self.block.keyword("attribute") else self.parameter_key("attribute")

    def of_member(self, operand: str, member: str = MEMBER) -> Code:
        """The priority or parameter that an operand names, of another transaction."""
        if self.block.keyword(operand):
            return Code(f"{member}.priority", Kind.WHOLE)
        kind = self.expressions.stored("parameter")
        return Code(f"{member}.p[{self.parameter_key(operand)}]", kind)

    def member_choice(self) -> dict[str, str]:
        """The keyword by which ALTER, REMOVE or SCAN chooses members, if it does."""
        if "tested" not in self.block:
            return {}
        expressions, operator = self.expressions, self.block.source.operator or "E"
        test = expressions.numeric(self.of_member("tested"))
        if operator in RELATIONS:
            reference = self.value("reference") if "reference" in self.block else numeral(0)
            test = expressions.compare(test, RELATIONS[operator], reference)
        return {EXTREMES.get(operator, "where"): f"lambda {MEMBER}: {test}"}

    def unlink_choice(self) -> dict[str, object]:
        """The keywords by which UNLINK chooses members."""
        block, which = self.block, self.block.get("which")
        if which is None or block.keyword("which"):
            return {"back": block.keyword("which") == "BACK"}
        if isinstance(which, nodes.Sna) and which.family == "BV":
            test = self.expressions.value(which, self.member_scope)
        else:
            theirs, relation = self.of_member("which"), RELATIONS[block.source.operator or "E"]
            if "reference" in block:
                own = self.value("reference")
            else:
                own = Code(self.parameter("which"), theirs.kind)
            test = self.expressions.compare(theirs, relation, own)
        return {"where": f"lambda {MEMBER}: {test}"}
