"""The plain file as a whole."""

from __future__ import annotations

import re
from copy import deepcopy
from pathlib import PurePath
from textwrap import wrap

from simpy_gpss import plain

from ...checking.program import Program
from ...python.code import (
    INDENT,
    WIDTH,
    Assignment,
    Compound,
    Item,
    Remark,
    Simple,
    assignment,
    call,
    has_code,
    literal,
    returns,
    text_of,
    wrapped,
)
from ...python.identifiers import Identifiers, class_name
from ..control import ControlProgram
from ..file import (
    Translation,
    annotate_early_uses,
    class_attributes,
    file_of,
    handles,
    opening_set_aside,
    procedure_numbers,
    translation,
)
from .commands import PlainCommands
from .commenting import with_reasons, without_stray_comments
from .expressions import LABELS, PlainCardExpressions, PlainExpressions
from .flows import Flows
from .holdings import TAKING
from .inlining import inline_formulas
from .likeness import tokens_of
from .meanings import Meanings
from .methods import Methods
from .records import RECORD_CLASS, find_record, move_records_to_setup
from .refusal import Refusals
from .rolling import build_tables_in_setup, roll_up_commands
from .tidying import without_else_after_return
from .value_names import entity_names
from .variables import Findings

_TYPES = {
    kind: f"plain.{kind.capitalize()}"
    for kind in ("savevalue", "switch", "matrix", "queue", "function")
}


def emit(program: Program) -> Translation:
    """The program as a plain file. Raises DeckError for the statements that have no plain form."""
    name = program.class_name or class_name(PurePath(program.deck.file).stem)
    name += "Deck" * (name in (LABELS, RECORD_CLASS, "IntEnum", "NamedTuple", "ClassVar"))
    meanings, findings, before = Meanings(program), Findings(), None
    record = find_record(program, meanings)
    reserved, names = frozenset(dir(plain.Model())), entity_names(program)
    while findings != before:
        before = deepcopy(findings)
        identifiers = Identifiers(program, reserved, names, meanings.unread, labels_yield=True)
        kind = PlainCardExpressions if program.cards else PlainExpressions
        expressions = kind(program, identifiers, meanings, record, findings)
        with opening_set_aside(program):
            members = _members(program, expressions)
    main = Compound('if __name__ == "__main__"', [Simple(f"{name}.main()")])
    items = [
        *_labels(expressions),
        *_record(expressions),
        Compound(f"class {name}(plain.Model)", members),
        main,
    ]
    return translation(program, items)


def with_verdict(program: Program, written: Translation, verdict: str) -> Translation:
    """The same file, whose docstring ends with how its figures compare."""
    return file_of(program, written.draft, wrap(f"Its figures are {verdict}", 88))


def _members(program: Program, expressions: PlainExpressions) -> list[Item]:
    refusals = Refusals()
    flows = Flows(expressions, refusals)
    commands = PlainCommands(expressions, refusals)
    early, late = commands.split()
    setup = procedure_numbers(program) if commands.numbers_names else []
    setup += commands.setup(early)
    actions: list[Item] = []
    for command in late[:1]:  # IF and DO are written by the control program itself
        with refusals.within(command), expressions.detached():
            actions = (
                ControlProgram(commands, late).emit() if program.cards else commands.actions(late)
            )
    refusals.check()
    flows.carry_what_would_be_lost()
    flows.simplify()
    starts, methods = Methods(program, expressions, flows).starts()
    made = handles(program, expressions, commands.assigned)
    setup += sorted(made, key=_place_in_setup)
    setup += [Simple(f"{counter} = self.counter()") for counter in expressions.counters.values()]
    if not expressions.findings.numbers_matter and not commands.numbers_names:
        _define_functions_first(setup, expressions)
    setup += expressions.data
    inline_formulas(commands.methods, setup, [*starts, *methods, *actions])
    move_records_to_setup(setup, methods, expressions.identifiers)
    build_tables_in_setup(
        setup, [*starts, *commands.methods, *methods, *actions], commands.parameters, expressions
    )
    annotate_early_uses(setup, expressions, lambda kind: _TYPES.get(kind, "Value"))
    _annotate_stock_resources(setup, expressions)

    without_stray_comments([*setup, *starts, *commands.methods, *actions])
    without_else_after_return(commands.methods)
    members: list[Item] = [
        *class_attributes(expressions),
        *_deck_names(commands, methods),
        *flows.arguments.statement(),
        Compound(
            f"def {call('setup', 'self', *commands.signature())} -> None",
            setup + starts,
        ),
        *commands.methods,
        *methods,
    ]
    if has_code(actions):
        actions = roll_up_commands(actions)
        heading = call("commands", "self", commands.count_parameter or None)
        actions = [Compound(f"def {heading} -> {'Value' if returns(actions) else 'None'}", actions)]
    closing = list(program.deck.closing_comments)
    if lines := [str(block.source.line.number) for block in flows.unreached()]:
        closing += wrap(f"Nothing can reach these lines of the deck: {', '.join(lines)}.", 80)
    with_reasons([*members, *actions])
    return [*members, *actions, Simple("", Remark(closing))]


def _place_in_setup(handle: Item) -> tuple[bool, int]:
    """Streams first, then named entities as the blocks come to them, then the others by number."""
    number = re.search(r"\((\d+)\)$", text := text_of(handle))
    return "self.rn(" not in text, int(number[1]) if number else 0


def _deck_names(commands: PlainCommands, methods: list[Item]) -> list[Item]:
    """`deck_names`, by which `--set` and a log of visits find what has been renamed."""
    names, words = dict(commands.renamed), {word.removeprefix(".") for word in tokens_of(methods)}
    if any(block.name in (*TAKING, "LINK") for block in commands.program.blocks):
        names |= sorted(
            pair for pair in commands.plain.variables.renamed.items() if pair[1] in words
        )
    entries = ", ".join(f"{literal(short)}: {literal(name)}" for short, name in names.items())
    return [Simple(f"deck_names: ClassVar = {{{entries}}}")] if names else []


def _define_functions_first(setup: list[Item], expressions: PlainExpressions) -> None:
    """A function that chooses among others goes after them, and then needs no `lambda` for each."""
    functions = {name for (kind, _), name in expressions.handles.items() if kind == "function"}
    if any(len(versions) > 1 for versions in expressions.program.definitions["function"].values()):
        return
    for item in [*setup]:
        text = getattr(item, "text", "")
        if not isinstance(item, Simple) or not isinstance(text, Assignment):
            continue
        if text.target not in functions or not (chosen := text.reads & functions - {text.target}):
            continue
        texts = [getattr(each, "text", "?") for each in setup]
        targets = [getattr(each, "target", each) for each in texts]
        chosen &= {*targets}
        here = targets.index(text.target)
        last = max([here, *map(targets.index, chosen)])
        is_read = any(
            text.target in getattr(each, "value", "") for each in texts if each is not text
        )
        # Any other statement that it would pass may call it, by way of a formula.
        if chosen and not is_read and {*targets[here:last]} <= {*functions, ""}:
            setup.insert(last, setup.pop(here))
            value = text.value
            for name in chosen:
                value = value.replace(f"lambda: {name}())", f"{name})")
            item.text = assignment(text.target, _repacked(value))
            item.text.reads = text.reads


def _repacked(definition: str) -> str:
    """A function's points fill their lines again, after they have become shorter."""
    first, *rows = definition.split("\n")
    points = re.findall(r"\([^()]*\)", text := " ".join(row.strip() for row in rows[:-1]))
    if not rows or f"{', '.join(points)}," != text:
        return definition
    return "\n".join(
        [first, *(INDENT + r for r in wrapped(points, WIDTH - 3 * len(INDENT))), rows[-1]]
    )


def _annotate_stock_resources(setup: list[Item], expressions: PlainExpressions) -> None:
    """Annotate as `simpy.Resource` each resource whose place such a one could take."""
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


def _record(expressions: PlainExpressions) -> list[Item]:
    body: list[Item] = [Simple('"""What sets one kind of arrival apart from the others."""')]
    if not (settings := expressions.record.settings):
        return []
    for key in (key for key in settings[0] if key not in expressions.record.only_select):
        blocks = [setting[key] for setting in settings]
        comments = {block.source.comment.strip() for block in blocks}
        name = expressions.local_parameter(blocks[0]["parameter"])
        remark = Remark(beside=comments.pop() if len(comments) == 1 else "")
        body.append(Simple(f"{name}: {expressions.variables[name].annotation}", remark))
    body += (Simple(f"{kind}: {expressions.type_of(kind)}") for kind in expressions.record.selects)
    return [Compound(f"class {RECORD_CLASS}(NamedTuple)", body)]


def _labels(expressions: PlainExpressions) -> list[Item]:
    labels = sorted(expressions.labels.items(), key=lambda label: label[1])
    body: list[Item] = [Simple('"""The labels that the deck uses as values."""')]
    body += (Simple(f"{name} = {value}") for name, value in labels)
    return [Compound(f"class {LABELS}(IntEnum)", body)] if labels else []
