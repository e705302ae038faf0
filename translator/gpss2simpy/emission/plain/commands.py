"""The commands that a plain model says differently, or not at all."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...checking.program import Instruction
from ...checking.references import uses_of
from ...checking.rules import is_random
from ...checking.varying import parts
from ...language.kinds import Kind
from ...language.verbs import ENTITY_KINDS, REVISE
from ...python.code import Code, Level, call, literal
from ...python.comments import prose
from ...python.identifiers import base_name
from ...python.statements import Def, Item, Remark, Simple, assignment, comment, returning
from ...syntax import nodes
from ..commands import Commands, define_function, nothing, remark_of, rmult, variable_method
from ..emitters import Emitters
from ..expressions import COMPARISONS, MODEL, Scope, deferred, is_draw
from .blocks import tabulated
from .expressions import PlainExpressions
from .refusal import NoPlainForm, Refusals

_UNTYPED = re.compile(r"self\.p\[|self\.undefined|\*\*")
_EMITTERS: Emitters[Callable[[PlainCommands, Instruction], str | list[Item]]] = Emitters(
    Commands.emitters
)
_emits = _EMITTERS.emits
_emits(REVISE.name)(nothing)  # its blocks are refused


@_emits("INTEGRATE", "STEP", "STOP")
def _refuse(commands: PlainCommands, command: Instruction) -> str:
    raise NoPlainForm(command.name)


@_emits("END")
def _end(commands: PlainCommands, command: Instruction) -> list[Item]:
    return [Simple("", Remark(command.source.above))]


@_emits("EQU", "SYN")
def _equ(commands: PlainCommands, command: Instruction) -> str:
    name, program = command.source.label, commands.program
    formula = commands.exact(command["formula"])
    if name in commands.expressions.subjects.numberings:
        # The keyword stays free, so that it never means one thing here and another in the exact model.
        commands.identifiers.parameters.claim(("name", name), base_name(name))
        value = formula.text
        if name in commands.expressions.unread:
            return call("self.equ", literal(name), value) if commands.numbers_names else ""
    else:
        value = commands.keyword(("name", name), name, formula)
    names_entity = any(
        name in program.used.get(kind, ()) or name in program.definitions.get(kind, ())
        for kind in ENTITY_KINDS
    )
    if commands.numbers_names or names_entity:
        value = call("self.equ", literal(name), value)
    return assignment(commands.expressions.user_variable(name), value)


@_emits("RMULT")
def _rmult(commands: PlainCommands, command: Instruction) -> str | list[Item]:
    """The names that follow the last RMULT seed no stream."""
    *_, last = (each for each in commands.program.all_commands() if each.name == "RMULT")
    if command is last and commands.in_setup and command in commands.program.commands:
        commands.numbers_names = commands.expressions.findings.numbers_matter
    return rmult(commands, command)


@_emits("TABLE", "QTABLE")
def _table(commands: PlainCommands, command: Instruction) -> list[Item]:
    """A table knows its argument only where a TABULATE cannot say that."""
    expressions, program = commands.expressions, commands.program
    arguments = [str(commands.number(command, name)) for name in ("first", "width", "classes")]
    before: list[Item] = []
    if "queue" in command:
        queue = expressions.entity("queue", command["queue"], commands.scope)
        if commands.in_setup and (key := program.key(command["queue"])) is not None:
            look_up, queue = queue, expressions.handle("queue", key)
            before = [Simple(assignment(queue, look_up))] * (queue not in commands.assigned)
            commands.assigned.add(queue)
        arguments.append(f"queue={queue}")
    elif any(
        len(found := tabulated(program, block)) > 1 and command.get("argument") in found
        for block in program.blocks
        if block.name == "TABULATE"
    ):
        arguments.append(f"of={deferred(expressions.number(command['argument'], MODEL))}")
    return [*before, Simple(commands.define("table", command, *arguments), remark_of(command))]


@_emits("FUNCTION")
def _function(commands: PlainCommands, command: Instruction) -> str:
    """A function whose argument reads local variables is given that where it is called."""
    expressions, kind = commands.expressions, commands.expressions.entity_functions.get(command.key)

    def entity(name: nodes.Expression) -> str:
        return expressions.entity(str(kind), name, commands.scope)

    with expressions.identifying():
        source = "None" if expressions.analysed(command)[1].variables else ""
        return define_function(commands, command, source, entity if kind else None)


def _result_type(expressions: PlainExpressions, variable: Instruction) -> str:
    """`Value` if the formula reads something that a type checker knows only as that."""
    program, (formula, usage) = expressions.program, expressions.analysed(variable)
    known = "bool" if variable.verb.holds is Kind.TRUTH else "float"
    is_list = formula.level is Level.ATOM and formula.text.startswith(("all(", "any("))
    if is_list or formula.level is Level.NOT:
        return known
    early = {  # `setup` may annotate these as Value
        node.entity
        for function in program.candidates("function", None)
        for root in list(function.expressions())[is_random(function) :]
        for node in nodes.walk(root)
        if isinstance(node, nodes.Sna)
    }
    typed = {"stream", "parameter", "facility", "storage", "queue"} - early
    for node in nodes.walk(variable["formula"]):
        if isinstance(node, nodes.Sna) and node.entity not in typed:
            return "Value"
        if isinstance(node, nodes.Call) and not ("stream" in typed and is_draw(node)):
            return "Value"
    names = {node.name for node in nodes.walk(variable["formula"]) if isinstance(node, nodes.Name)}
    is_open = any(program.is_user_variable(n) and n not in expressions.unread for n in names)
    is_open |= any(expressions.variables[v].annotation == "Value" for v in usage.variables)
    if is_open or program.cards or formula.kind > Kind.NUMBER or _UNTYPED.search(formula.text):
        return "Value"
    return known


def _chained_comparisons(variable: Instruction, formula: Code) -> list[str]:
    """A warning, since `A'GE'1+B'GE'1` was most likely meant as a sum of two truths."""
    operations = (n for n in nodes.walk(variable["formula"]) if isinstance(n, nodes.Binary))
    tests = [node for node in operations if node.operator in COMPARISONS]
    if not any(test.left in tests for test in tests):
        return []
    warning = ["The deck chains two comparisons, where it may have meant to add them."]
    if found := re.search(r"\([^()]* [<>=!]= [^()]*\) (<|>=) [2-9]", formula.text):
        ending, answer = found[0][-4:].strip(") "), found[1] == "<"
        warning.append(f"As it stands, the term that ends in {ending} is always {answer}.")
    return warning


@_emits("VARIABLE", "FVARIABLE", "BVARIABLE")
def _variable(commands: PlainCommands, command: Instruction) -> str | list[Item]:
    expressions = commands.expressions
    versions = commands.program.definitions["variable"].get(command.key, [])
    if command not in versions:  # a procedure defines it, perhaps from its own arguments
        return variable_method(commands, command)
    if command in expressions.meanings.inlined:
        return [Simple(call("self.named", literal(command.key)))] * commands.numbers_names
    formula, usage = expressions.analysed(command)
    name = commands.identifiers.entity("variable", command.key, versions.index(command))
    parameters = expressions.variables.as_parameters(usage.variables)
    body: list[Item] = [Simple(returning(formula), Remark(_chained_comparisons(command, formula)))]
    result = _result_type(expressions, command)
    commands.methods.append(Def(name, parameters, result, body, remark_of(command)))
    if len(versions) > 1 or commands.selects_variables:
        expressions.carry(usage.variables)
        return [Simple(expressions.look_up("variable", command.key, f"self.{name}"))]
    is_numbered = commands.numbers_names and isinstance(command.key, str)
    return [Simple(call("self.named", literal(command.key)))] * is_numbered


class PlainCommands(Commands):
    emitters = _EMITTERS
    expressions: PlainExpressions

    def __init__(self, expressions: PlainExpressions, refusals: Refusals) -> None:
        super().__init__(expressions)
        program = self.program
        self._refusals = refusals
        self.renamed: dict[str, str] = {}
        """By the exact model's keyword of `setup`, the better name that it has here."""
        is_seeded, is_seeded_late = expressions.meanings.seeding
        expressions.findings.numbers_matter |= is_seeded_late
        self.numbers_names = is_seeded or expressions.findings.numbers_matter
        """Whether definitions must take the numbers that World gives to their names."""
        found = [use.node for each in program.instructions() for use in uses_of(each)]
        self._called = {node.name for node in found if isinstance(node, nodes.Call)}
        self.selects_variables = any(
            node.entity == "variable" and program.key(node.of) is None
            for node in parts(program, found)
            if isinstance(node, nodes.Sna)
        ) or any(block.keyword("class") in ("V", "BV") for block in program.blocks)

    def keyword(
        self, thing: tuple[str, object], name: str, value: Code, whole: bool = False
    ) -> str:
        """A numbered savevalue's keyword is named as its attribute is, if that says what it holds."""
        number = re.fullmatch(r"X(\d+)", name) if thing[0] == "initial" else None
        meaning = self.identifiers.meaning("savevalue", int(number[1])) if number else ""
        text = super().keyword(thing, meaning or name, value, whole)
        if meaning and text in self.parameters:
            self.renamed[name] = text
        return text

    def signature(self) -> dict[str, str]:
        """A keyword such as `x1` gets the comment of its INITIAL."""
        comments = {
            f"{target.family}{self.program.key(target.of)}".lower(): command.source.comment
            for command in self.program.commands
            if command.verb.initializes and isinstance(target := command.get("target"), nodes.Sna)
        }
        signature = {}
        for name, declared in super().signature().items():
            words = prose([comments.get(name, "")])
            signature[f"\n{comment(words[0])}\n{name}" if words else name] = declared
        return signature

    def emit(self, command: Instruction, scope: Scope | None = None) -> list[Item]:
        is_unused = command.name == "PROCEDURE" and command.key not in self._called
        refusals = Refusals() if is_unused else self._refusals
        with refusals.within(command), self.expressions.detached():
            return super().emit(command, scope)
        note = f"Nothing calls the procedure {command.key}, which has no plain form."
        return [Simple("", Remark([note]))]
