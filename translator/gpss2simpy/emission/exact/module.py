"""The generated file as a whole."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePath

from ...checking.program import Program
from ...python.code import Compound, Item, Remark, Simple, call, has_code, returns
from ...python.identifiers import class_name
from ..card_expressions import expressions_for
from ..control import ControlProgram
from ..expressions import Expressions
from ..file import Translation, class_attributes, opening_set_aside, translation
from ..setup import annotate_early_uses, handles, procedure_numbers
from .commands import ExactCommands
from .flows import Flows


def emit(program: Program, entries: Iterable[int] = (), structured: bool = True) -> Translation:
    """`structured=False` gives each block its own method, for testing the structuring."""
    name = program.class_name or class_name(PurePath(program.deck.file).stem)
    expressions = expressions_for(program)
    with opening_set_aside(program):
        members = _members(program, expressions, list(entries), structured)
    main = Compound('if __name__ == "__main__"', [Simple(f"{name}.main()")])
    return translation(program, [Compound(f"class {name}(Model)", members), main])


def _members(
    program: Program, expressions: Expressions, entries: list[int], structured: bool
) -> list[Item]:
    flows = Flows(program, expressions, entries)
    commands = ExactCommands(flows)
    early, late = commands.split()
    setup = [
        *procedure_numbers(program),
        *map(Simple, expressions.preamble()),
        *commands.setup(early),
    ]
    actions = ControlProgram(commands, late).emit() if program.cards else commands.actions(late)
    methods = flows.methods(structured)
    setup += handles(program, expressions, commands.assigned) + flows.generates
    annotate_early_uses(setup, expressions)

    members: list[Item] = [
        *class_attributes(expressions),
        Compound(f"def {call('setup', 'self', *commands.signature())} -> None", setup),
        *commands.methods,
        *methods,
    ]
    if has_code(actions):
        heading = call("commands", "self", commands.count_parameter or None)
        members.append(
            Compound(f"def {heading} -> {'Value' if returns(actions) else 'None'}", actions)
        )
    else:
        members += actions
    rows = flows.table()
    table = Simple(
        f"blocks = ({', '.join(rows)}{',' * bool(rows)})", Remark(program.deck.closing_comments)
    )
    return [*members, table]
