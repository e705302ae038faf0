"""The plain file as a whole."""

from __future__ import annotations

import re
from copy import deepcopy
from textwrap import wrap

from simpy_gpss import plain

from ...checking.program import Program
from ...python.code import literal
from ...python.identifiers import Identifiers
from ...python.statements import (
    INDENT,
    WIDTH,
    Compound,
    Def,
    Item,
    Remark,
    Simple,
    assignment,
    assignments,
    render,
    text_of,
    wrapped,
)
from ..control import actions_of
from ..file import (
    Translation,
    annotate_early_uses,
    class_attributes,
    handles,
    model_class,
    model_name,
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
    name = model_name(program)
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
            members = _members(expressions)
    items = _labels(expressions) + _record(expressions) + model_class(name, "plain.Model", members)
    return translation(program, [*render(items)])


def with_verdict(program: Program, written: Translation, verdict: str) -> Translation:
    """The same file, whose docstring ends with how its figures compare."""
    return translation(program, written.draft, wrap(f"Its figures are {verdict}", WIDTH))


def _members(expressions: PlainExpressions) -> list[Item]:
    program, refusals = expressions.program, Refusals()
    flows = Flows(expressions, refusals)
    commands = PlainCommands(expressions, refusals)
    setup = procedure_numbers(program) if commands.numbers_names else []
    setup += commands.setup()
    actions: list[Item] = []
    for command in commands.late[:1]:  # IF and DO are written by the control program itself
        with refusals.within(command), expressions.detached():
            actions = actions_of(commands)
    refusals.check()
    flows.carry_what_would_be_lost()
    flows.simplify()
    starts, methods = Methods(expressions, flows).write()
    setup += sorted(handles(expressions, commands.assigned), key=_place_in_setup)
    setup += [Simple(f"{counter} = self.counter()") for counter in expressions.counters.values()]
    if not expressions.findings.numbers_matter and not commands.numbers_names:
        _define_functions_first(setup, expressions)
    setup += expressions.data
    inline_formulas(commands.methods, setup, [*starts, *methods, *actions])
    move_records_to_setup(setup, methods, expressions.identifiers)
    others = [*starts, *commands.methods, *methods, *actions]
    build_tables_in_setup(setup, others, commands.parameters, expressions)
    annotate_early_uses(setup, expressions, lambda kind: _TYPES.get(kind, "Value"))
    _annotate_stock_resources(setup, expressions)

    without_stray_comments([*setup, *starts, *commands.methods, *actions])
    without_else_after_return(commands.methods)
    members: list[Item] = [
        *class_attributes(expressions),
        *_deck_names(commands, methods),
        *flows.arguments.statement(),
        Def("setup", commands.signature(), "None", setup + starts),
        *commands.methods,
        *methods,
        *commands.commands_method(roll_up_commands(actions)),
    ]
    closing = list(program.deck.closing_comments)
    if lines := [str(block.line.number) for block in flows.unreached()]:
        closing += wrap(f"Nothing can reach these lines of the deck: {', '.join(lines)}.", 80)
    with_reasons(members)
    return [*members, Simple("", Remark(closing))]


def _place_in_setup(handle: Item) -> tuple[bool, int]:
    """Streams first, then named entities as the blocks come to them, then the others by number."""
    number = re.search(r"\((\d+)\)$", text := text_of(handle))
    return "self.rn(" not in text, int(number[1]) if number else 0


def _deck_names(commands: PlainCommands, methods: list[Def]) -> list[Item]:
    """`deck_names`, by which `--set` and a log of visits find what has been renamed."""
    names, words = dict(commands.renamed), {word.removeprefix(".") for word in tokens_of(methods)}
    if any(block.name in (*TAKING, "LINK") for block in commands.program.blocks):
        renamed = commands.expressions.variables.renamed
        names |= sorted(pair for pair in renamed.items() if pair[1] in words)
    entries = ", ".join(f"{literal(short)}: {literal(name)}" for short, name in names.items())
    return [Simple(f"deck_names: ClassVar = {{{entries}}}")] if names else []


def _define_functions_first(setup: list[Item], expressions: PlainExpressions) -> None:
    """A function that chooses among others goes after them, and then needs no `lambda` for each."""
    if any(len(versions) > 1 for versions in expressions.program.definitions["function"].values()):
        return
    functions = expressions.attributes("function")
    texts = dict(assignments(setup))
    definitions = {text.target: item for item, text in texts.items() if text.target in functions}
    for item in definitions.values():
        text = texts[item]
        chosen = text.reads & definitions.keys() - {text.target}
        others = (each.value for other, each in texts.items() if other is not item)
        if not chosen or any(text.target in value for value in others):
            continue
        here = setup.index(item)
        last = max(here, *(setup.index(definitions[name]) for name in chosen))
        # Any other statement that it would pass may call it, by way of a formula.
        if all(each in definitions.values() or not text_of(each) for each in setup[here:last]):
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
    lines = (INDENT + row for row in wrapped(points, WIDTH - 3 * len(INDENT)))
    return "\n".join([first, *lines, rows[-1]])


def _annotate_stock_resources(setup: list[Item], expressions: PlainExpressions) -> None:
    stock = expressions.stock_resources()
    for item, text in assignments(setup):
        if text.target in stock:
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
