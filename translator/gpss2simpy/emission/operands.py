"""What the operands of blocks mean, in either target."""

from __future__ import annotations

from dataclasses import replace

from ..checking.program import Instruction
from ..language.kinds import Kind
from ..language.snas import STATES
from ..python.code import Code, call, negated, numeral
from ..syntax import nodes
from ..syntax.nodes import Expression
from .expressions import EXTREMES, RELATIONS, Expressions, Scope


def delay(block: Instruction, expressions: Expressions, scope: Scope) -> list[Code]:
    """Operands A and B of GENERATE or ADVANCE: a time, or a mean and a spread."""
    mean, spread = expressions.optional(block.get("mean"), scope), block.get("spread")
    if spread is None:
        return [mean] if mean else []
    mean = mean or numeral(0, Kind.COUNT)
    if isinstance(spread, nodes.Sna) and spread.family == "FN" and spread.of is not None:
        return [expressions.scaled(mean, expressions.function(spread.of, scope))]
    return [mean, expressions.number(spread, scope)]


def state(expressions: Expressions, operator: str, subject: Expression, scope: Scope) -> Code:
    family, wanted = STATES[operator]
    code = expressions.sna(nodes.Sna(family, subject), scope)
    return code if wanted else negated(code)


def probability(expressions: Expressions, node: Expression, scope: Scope) -> object:
    """A fraction as it stands; a whole number counts in thousandths."""
    if isinstance(node, nodes.Number):
        return node.value / 1000 if isinstance(node.value, int) else node.value
    return call("probability", expressions.numeric(expressions.exact(node, scope)))


def stored_value(expressions: Expressions, block: Instruction, operand: str, scope: Scope) -> Code:
    """The value operand, as the cell that `operand` names will hold it."""
    value = expressions.exact(block["value"], scope)
    if "function" in block:
        factor = expressions.value(block["value"], scope)
        value = expressions.scaled(factor, expressions.function(block["function"], scope))
    value = expressions.for_cell(
        value, operand, block.cell_types.get(operand, ""), block[operand], scope
    )
    return expressions.numeric(value) if block.sign else value


def member_criterion(
    expressions: Expressions, block: Instruction, scope: Scope, tested: Code
) -> dict[str, str]:
    """The keyword by which ALTER, REMOVE or SCAN chooses members. `tested` reads a `member`."""
    test, operator = expressions.numeric(tested), block.source.operator or "E"
    if operator in RELATIONS:
        given = block.get("reference")
        reference = numeral(0) if given is None else expressions.value(given, scope)
        test = expressions.compare(test, RELATIONS[operator], reference)
    return {EXTREMES.get(operator, "where"): f"lambda member: {test}"}


def criterion(
    expressions: Expressions, block: Instruction, scope: Scope, only: Expression | None = None
) -> Code:
    """What SELECT or COUNT asks of the entity `n`, or of `only`: a test, or the value to find an extreme of."""
    operator, each = block.source.operator, only or nodes.Name("each entity")
    inner = replace(scope, locals={"each entity": Code("n", Kind.COUNT)})
    if operator in STATES:
        return state(expressions, operator, each, inner)
    value = expressions.number(nodes.Sna(block.keyword("class"), each), inner)
    if operator not in RELATIONS:
        return value
    return expressions.compare(
        value, RELATIONS[operator], expressions.value(block["reference"], scope)
    )
