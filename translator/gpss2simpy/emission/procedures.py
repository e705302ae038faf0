"""PLUS procedures as ordinary methods."""

from __future__ import annotations

from dataclasses import replace

from ..checking.do_command import Issued
from ..checking.procedures import Procedure
from ..checking.program import Instruction
from ..language.kinds import Kind
from ..python.code import Code, call
from ..python.gotos import Goto, Label, Loop, without_gotos
from ..python.identifiers import base_name, local_names
from ..python.statements import Def, If, Item, Remark, Simple, assignment, returning
from ..syntax import nodes, plus
from .commands import Commands, emits
from .expressions import MODEL


@emits("PROCEDURE", "EXPERIMENT")
def procedure(commands: Commands, command: Instruction) -> list[Item]:
    if command is commands.program.definitions["procedure"][command.key][-1]:
        commands.methods.append(_Method(commands, command).emit())
    return []


class _Method:
    def __init__(self, commands: Commands, command: Instruction) -> None:
        self.commands = commands
        self.expressions = commands.expressions
        self.command = command
        self.procedure: Procedure = command.details
        self.names = local_names()
        self.locals = {
            name: Code(
                self.names.claim(name, base_name(name), f"{base_name(name)}_"),
                self.expressions.stored(name, Kind.NUMBER),
            )
            for name in self.procedure.locals
        }
        matrices = self.procedure.matrices
        self.assigned = set(self.procedure.targets())
        self.declared = set(self.procedure.parameters)
        unset = self.locals.keys() - self.assigned - self.declared - matrices
        self.scope = replace(
            MODEL, locals=self.locals, matrices=matrices, unset=unset, in_expression=True
        )
        self.declarations: list[Item] = []
        self.next_row = 0

    def emit(self) -> Def:
        procedure, comments = self.procedure, self.command.source.body_comments
        remark = self._remark(0)
        body = self._statement(procedure.body)
        if not _always_returns(procedure.body):
            body.append(Simple(returning(0)))
        body.append(Simple("", self._remark(len(comments) - 1)))
        changing = self.assigned | procedure.matrices
        variables = [code.text for name, code in self.locals.items() if name in changing]
        body = self.declarations + without_gotos(body, variables, self.names)
        parameters = {self.locals[name].text: "Value" for name in procedure.parameters}
        name = self.expressions.identifiers.entity("procedure", self.command.key)
        remark.above[:0] = self.command.source.above
        return Def(name, parameters, "Value", body, remark)

    def _remark(self, row: int) -> Remark:
        """The comments up to this row that have no place yet."""
        comments = self.command.source.body_comments[self.next_row : row + 1]
        self.next_row = max(self.next_row, row + 1)
        return Remark(comments[:-1], "".join(comments[-1:]), self.command.source.body[row:][:1])

    def _exact(self, node: nodes.Expression) -> Code:
        return self.expressions.exact(node, self.scope)

    def _test(self, node: nodes.Expression) -> Code:
        return self.expressions.truth(self._exact(node))

    def _statement(self, statement: plus.Statement) -> list[Item]:
        if isinstance(statement, plus.Sequence):
            return [item for part in statement.statements for item in self._statement(part)]
        remark = self._remark(statement.row)
        match statement:
            case plus.Conditional(_, condition, then, otherwise):
                first, test = self._statement(then), self._test(condition)
                return [If(test, first, self._statement(otherwise) if otherwise else [], remark)]
            case plus.Repetition(_, condition, body):
                return [Loop(self._test(condition), self._statement(body), remark)]
            case plus.Jump(_, label):
                return [Goto("", remark, label=label)]
            case plus.Labelled(_, label, body):
                return [Label("", remark, label=label), *self._statement(body)]
            case plus.Exit(_, value):
                return [Simple(returning(self.expressions.bounded(value, self.scope)), remark)]
            case plus.Temporaries():
                return self._temporaries(statement, remark)
            case plus.Assign(_, target, value):
                text = assignment(self._exact(target), self.expressions.bounded(value, self.scope))
                return [Simple(text, remark)]
        if (issued := self.procedure.issued.get(statement)) is not None:
            return [Simple("", remark), *self._issue(issued)]
        assert isinstance(statement, plus.Invocation)
        return [Simple(self._exact(statement.call).text, remark)]

    def _temporaries(self, statement: plus.Temporaries, remark: Remark) -> list[Item]:
        for name in statement.names:
            if name not in self.declared:
                self.declared.add(name)
                gets_value = name in self.assigned or name in self.procedure.matrices
                default = "" if gets_value else " = None"
                self.declarations.append(Simple(f"{self.locals[name]}: Value{default}"))
        if not statement.shape:
            return [Simple("", remark)]
        sizes = (self.expressions.number(size, self.scope) for size in statement.shape)
        text = assignment(self.locals[statement.names[0]], call("self.temporary_matrix", *sizes))
        return [Simple(text, remark)]

    def _issue(self, issued: Issued) -> list[Item]:
        holes = {}
        for name, node in issued.holes.items():
            holes[f"{name}_TEXT"] = code = self._exact(node)
            holes[name] = code if code.kind < Kind.TEXT else Code(call("strings.operand", code))
        commands = self.commands
        in_setup, commands.in_setup = commands.in_setup, False
        items = commands.emit(issued.command, replace(MODEL, locals=holes))
        commands.in_setup = in_setup
        return items


def _always_returns(statement: plus.Statement) -> bool:
    match statement:
        case plus.Sequence(_, [*_, last]) | plus.Labelled(body=last):
            return _always_returns(last)
        case plus.Conditional(_, _, then, otherwise) if otherwise is not None:
            return _always_returns(then) and _always_returns(otherwise)
    return isinstance(statement, plus.Exit)
