"""The Python of the deck lines that plain code has folded into other statements."""

from __future__ import annotations

import ast
from collections import defaultdict

from ..checking.program import Instruction, Program
from ..checking.successors import falls_through, jumps_of
from ..checking.varying import parts
from ..problems import Line
from ..syntax.nodes import Sna


def with_folded(program: Program, found: dict[Line, set[int]], source: str) -> dict[Line, set[int]]:
    """`found` has, for each deck line, its line numbers in `source`."""
    lines = defaultdict(set, {line: {*numbers} for line, numbers in found.items()})
    jumps, texts = _Jumps(source, set().union(*found.values())), source.split("\n")
    for block in program.blocks:
        own = lines[block.source.line]
        following = program.block(block.number + 1) if falls_through(block) else None
        targets = [each for n in jumps_of(block, program) if n and (each := program.block(n))]
        for other in filter(None, [following, *targets]):
            if found.get(other.source.line):
                continue
            if block.keyword("mode") in ("BOTH", "ALL") and other.name in ("TEST", "GATE"):
                lines[other.source.line] |= own  # the choice of a way asks its question
            elif other.name == "MARK" and block.verb.creates:
                lines[other.source.line] |= {n for n in own if "= self.clock" in texts[n - 1]}
            elif twin := _twin(other, [following, *targets], program, found):
                lines[other.source.line] |= found[twin.source.line]
            elif other.verb.transfers or other.verb.ends:
                lines[other.source.line] |= jumps.after(own)
    for block in program.blocks:
        if block.verb.creates and (end := _timer_end(program, block)):
            lines[end.source.line] = lines[end.source.line] or lines[block.source.line]
    for user in (*program.blocks, *program.commands):
        for formula in _formulas_of(program, user):
            if not found.get(formula.source.line):
                lines[formula.source.line] |= lines[user.source.line]
    return {line: numbers for line, numbers in lines.items() if numbers}


def _twin(
    block: Instruction,
    ways: list[Instruction | None],
    program: Program,
    found: dict[Line, set[int]],
) -> Instruction | None:
    """The like block of another branch, where the two end in one statement."""
    if block.name in ("RELEASE", "RETURN", "LEAVE", "DEPART"):
        ways = [*sorted(program.blocks, key=lambda other: abs(other.number - block.number))]
    elif not (block.verb.ends and "count" in block):
        return None
    like = (w for w in ways if w and (w.name, w.operands) == (block.name, block.operands))
    return next((other for other in like if found.get(other.source.line)), None)


def _timer_end(program: Program, generate: Instruction) -> Instruction | None:
    """The counting TERMINATE that its transactions go straight on to."""
    block: Instruction | None = generate
    while block and falls_through(block):
        block = program.block(block.number + 1)
    return block if block and block.verb.ends and "count" in block else None


def _formulas_of(program: Program, user: Instruction) -> list[Instruction]:
    return [
        formula
        for node in parts(program, [*user.expressions()])
        if isinstance(node, Sna) and node.family in ("V", "BV")
        if (key := program.key(node.of)) is not None
        for formula in program.defining("variable", key)
    ]


class _Jumps:
    """The statements that only lead elsewhere, and that no deck line has claimed."""

    def __init__(self, source: str, claimed: set[int]) -> None:
        self._claimed = claimed
        self._next: dict[int, list[ast.stmt]] = defaultdict(list)
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef):
                self._follow(node.body, None)

    def _follow(self, body: list[ast.stmt], afterwards: ast.stmt | None) -> None:
        for statement, following in zip(body, [*body[1:], afterwards], strict=False):
            self._next[statement.lineno] += filter(None, [following])
            if isinstance(statement, ast.If):
                self._next[statement.lineno] += [*statement.body[:1], *statement.orelse[:1]]
            if isinstance(statement, ast.If | ast.With | ast.While | ast.For):
                is_loop = isinstance(statement, ast.While | ast.For)
                self._follow(statement.body, statement if is_loop else following)
                self._follow(getattr(statement, "orelse", []), following)

    def after(self, lines: set[int]) -> set[int]:
        """The lines of the jumps that can come next after the statements on these lines."""
        following = (each for line in lines for each in self._next[line])
        return {each.lineno for each in following if _only_leads(each)} - self._claimed


def _only_leads(statement: ast.stmt) -> bool:
    match statement:
        case ast.Break() | ast.Continue() | ast.Return() | ast.While(ast.Constant()):
            return True
        case ast.Expr(ast.YieldFrom()):
            return True
    return False
