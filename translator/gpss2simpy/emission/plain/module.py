"""The plain file as a whole."""

from __future__ import annotations

from pathlib import PurePath
from textwrap import wrap

from simpy_gpss import plain

from ...checking.program import Program
from ...python.code import (
    Assignment,
    Compound,
    Item,
    Remark,
    Simple,
    call,
    has_code,
    returns,
)
from ...python.identifiers import Identifiers, class_name
from ..control import ControlProgram
from ..file import (
    Translation,
    annotate_early_uses,
    class_attributes,
    handles,
    opening_set_aside,
    procedure_numbers,
    translation,
)
from .commands import PlainCommands
from .expressions import LABELS, MEMBER, PlainCardExpressions, PlainExpressions
from .flows import Flows
from .methods import Methods
from .refusal import Refusals


def emit(program: Program, proof: str = "") -> Translation:
    """Raises DeckError for the statements that have no plain form. `proof` ends the docstring."""
    name = program.class_name or class_name(PurePath(program.deck.file).stem)
    name += "Deck" * (name in (LABELS, MEMBER, "IntEnum"))
    identifiers = Identifiers(program, frozenset(dir(plain.Model())))
    expressions = (PlainCardExpressions if program.cards else PlainExpressions)(
        program, identifiers
    )
    with opening_set_aside(program):
        members = _members(program, expressions)
    main = Compound('if __name__ == "__main__"', [Simple(f"{name}.main()")])
    items = [*_helper_classes(expressions), Compound(f"class {name}(plain.Model)", members), main]
    paragraph = [row for line in proof.splitlines() for row in wrap(line, 88)]
    return translation(program, items, *[paragraph] * bool(proof))


def _members(program: Program, expressions: PlainExpressions) -> list[Item]:
    refusals = Refusals()
    flows = Flows(program, expressions, refusals)
    commands = PlainCommands(program, expressions, refusals)
    early, late = commands.split()
    setup = procedure_numbers(program) if commands.numbers_matter else []
    setup += commands.setup(early)
    actions: list[Item] = []
    for command in late[:1]:  # IF and DO are written by the control program itself
        with refusals.within(command):
            actions = (
                ControlProgram(commands, late).emit() if program.cards else commands.actions(late)
            )
    refusals.check()
    flows.simplify()
    clears = any(command.verb.clears for command in program.all_commands())
    starts, methods = Methods(program, expressions, flows).starts(may_run_again=clears)
    setup += handles(program, expressions, commands.assigned)
    setup += [
        Simple(f"{counter} = {call('self.counter', resets='False' if family == 'W' else None)}")
        for (family, _), counter in expressions.counters.items()
    ]
    annotate_early_uses(setup, expressions, lambda kind: "Value")
    _annotate_stock_resources(setup, expressions)

    members: list[Item] = [
        *class_attributes(expressions, runtime_format=2),
        Compound(
            f"def {call('setup', 'self', *commands.signature())} -> None",
            setup + starts * (not clears),
        ),
        *[Compound("def begin(self) -> None", starts, Remark(beside="after each clear() too"))]
        * clears,
        *commands.methods,
        *methods,
    ]
    if has_code(actions):
        heading = call("commands", "self", commands.count_parameter or None)
        actions = [Compound(f"def {heading} -> {'Value' if returns(actions) else 'None'}", actions)]
    closing = list(program.deck.closing_comments)
    if lines := [str(block.source.line.number) for block in flows.unreached()]:
        closing += wrap(f"Nothing can reach these lines of the deck: {', '.join(lines)}.", 80)
    return [*members, *actions, Simple("", Remark(closing))]


def _annotate_stock_resources(setup: list[Item], expressions: PlainExpressions) -> None:
    """Those of which the model asks only what SimPy's own can do, so that one may take their place."""
    stock = {
        attribute
        for (kind, _), attribute in expressions.handles.items()
        if kind in ("facility", "storage") and attribute not in expressions.beyond_stock
    }
    for item in setup:
        if (
            isinstance(item, Simple)
            and isinstance(text := item.text, Assignment)
            and text.target in stock
        ):
            stock.remove(text.target)
            item.text = f"{text.target}: simpy.Resource = {text.value}"


def _helper_classes(expressions: PlainExpressions) -> list[Item]:
    items: list[Item] = []
    if labels := sorted(expressions.labels.items(), key=lambda label: label[1]):
        body: list[Item] = [Simple('"""The labels that the deck uses as values."""')]
        body += (Simple(f"{name} = {value}") for name, value in labels)
        items.append(Compound(f"class {LABELS}(IntEnum)", body))
    if fields := expressions.variables.in_order(expressions.member_fields):
        body = [Simple('"""What others read of a process while it waits on a chain."""')]
        body += (Simple(f"{name}: {expressions.variables[name].annotation}") for name in fields)
        items += [Simple("@dataclass"), Compound(f"class {MEMBER}", body)]
    return items
