"""The commands that a plain model says differently, or not at all."""

from __future__ import annotations

from types import MappingProxyType

from ...checking.program import Instruction, Program
from ...checking.varying import parts
from ...language.snas import CLASSES
from ...language.verbs import ENTITY_KINDS, REVISE
from ...python.code import Compound, Item, Simple, assignment, call, literal, returning
from ...syntax import nodes
from ..commands import Commands, define_function, remark_of
from ..expressions import Scope
from .expressions import PlainExpressions
from .refusal import NoPlainForm, Refusals

_WITHOUT_FORM = (
    "INTEGRATE",
    "STEP",
    "STOP",
    "CONTINUE",
    "PUTPIC",
    "PUTSTRING",
    "GETLIST",
    "FILEDEF",
)


def _refuse(commands: PlainCommands, command: Instruction) -> str:
    raise NoPlainForm(command.name)


def _equ(commands: PlainCommands, command: Instruction) -> str:
    name, program = command.source.label, commands.program
    formula = commands.expressions.exact(command["formula"], commands.scope)
    value = commands.keyword(("name", name), name, formula)
    if commands.numbers_matter or any(name in program.used.get(kind, ()) for kind in ENTITY_KINDS):
        value = call("self.equ", literal(name), value)
    return assignment(commands.expressions.user_variable(name), value)


def _table(commands: PlainCommands, command: Instruction) -> str:
    arguments = [str(commands.number(command, name)) for name in ("first", "width", "classes")]
    if "queue" in command:
        arguments.append(
            f"queue={commands.expressions.entity('queue', command['queue'], commands.scope)}"
        )
    return commands.define("table", command, *arguments)


def _function(commands: PlainCommands, command: Instruction) -> str:
    """One whose argument reads the transaction is given that where it is called."""
    is_given = bool(commands.plain.analysed(command)[1].variables)
    return define_function(commands, command, "None" if is_given else "")


def _variable(commands: PlainCommands, command: Instruction) -> list[Item]:
    expressions, versions = (
        commands.plain,
        commands.program.definitions["variable"].get(command.key, []),
    )
    if command not in versions:
        raise NoPlainForm("a variable that a procedure defines")
    formula, usage = expressions.analysed(command)
    name = commands.identifiers.entity("variable", command.key, versions.index(command))
    variables = expressions.variables
    given = (
        f"{each}: {variables[each].annotation}" for each in variables.in_order(usage.variables)
    )
    body: list[Item] = [Simple(returning(formula))]
    commands.methods.append(
        Compound(f"def {call(name, 'self', *given)} -> Value", body, remark_of(command))
    )
    if len(versions) > 1 or commands.selects_variables:
        if usage.variables:
            raise NoPlainForm("a variable that reads a transaction and is chosen by number")
        return [Simple(expressions.look_up("variable", command.key, f"self.{name}"))]
    is_numbered = commands.numbers_matter and isinstance(command.key, str)
    return [Simple(call("self.named", literal(command.key)))] * is_numbered


class PlainCommands(Commands):
    emitters = MappingProxyType(
        {
            **Commands.emitters,
            **dict.fromkeys(_WITHOUT_FORM, _refuse),
            **dict.fromkeys(("EQU", "SYN"), _equ),
            **dict.fromkeys(("TABLE", "QTABLE"), _table),
            **dict.fromkeys(("VARIABLE", "FVARIABLE", "BVARIABLE"), _variable),
            "FUNCTION": _function,
            REVISE.name: lambda commands, command: "",  # its blocks are refused
        }
    )

    def __init__(self, program: Program, expressions: PlainExpressions, refusals: Refusals) -> None:
        super().__init__(program, expressions)
        self.plain = expressions
        self._refusals = refusals
        reseeds = any(command.name == "RMULT" for command in program.all_commands())
        self.numbers_matter = reseeds and program.dialect.seeds_omitted_streams
        """World seeds the streams that an RMULT omits from how many names it has numbered."""
        roots = (
            root for each in (*program.blocks, *program.commands) for root in each.expressions()
        )
        self.selects_variables = any(
            CLASSES[node.family].entity == "variable" and program.key(node.of) is None
            for node in parts(program, roots)
            if isinstance(node, nodes.Sna) and node.of
        )

    def emit(self, command: Instruction, scope: Scope | None = None) -> list[Item]:
        with self._refusals.within(command), self.plain.without_transaction(f"a {command.name}"):
            if command.source.line.typed:
                raise NoPlainForm("a typed command")
            return super().emit(command, scope)
        return []
