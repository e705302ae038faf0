"""A deck's commands as `setup`, `commands` and the methods of its variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any, ClassVar

from ..checking.ending import measured_start
from ..checking.program import Instruction, Key
from ..checking.rules import is_random
from ..language.kinds import Kind
from ..language.snas import CLASSES
from ..language.verbs import WINDOW_COMMANDS
from ..problems import Line
from ..python.code import Code, Level, call, is_literal, literal
from ..python.comments import prose
from ..python.identifiers import base_name
from ..python.statements import (
    Assignment,
    Compound,
    Def,
    Item,
    Remark,
    Simple,
    assignment,
    has_code,
    packed,
    returning,
    returns,
    trace,
)
from ..syntax import nodes
from ..syntax.nodes import Expression
from .emitters import Emitters
from .expressions import MODEL, Expressions, Scope, deferred
from .initials import MatrixLiteral, initial_target, matrix_literals, sets_constant
from .whole_names import holds_whole, whole_names

Emitter = Callable[["Commands", Instruction], "str | list[Item]"]
EMITTERS: Emitters[Emitter] = Emitters()
emits = EMITTERS.emits
_POINTS = "\0"  # `literal` escapes it in a deck's text
_SHAPES = {"C": "continuous", "D": "discrete", "E": "discrete", "L": "listed", "M": "listed"}


def remark_of(command: Instruction) -> Remark:
    source = command.source
    if source.below:
        return Remark([*source.above, source.comment, *source.below], "", _origins(command))
    return Remark(source.above, source.comment, _origins(command))


def _origins(command: Instruction) -> list[Line]:
    source = command.source
    fields = [*source.fields, *(field for point in source.points for field in point)]
    picture = source.body if command.verb.defines != "procedure" else []
    return list(dict.fromkeys([source.line, *(field.line for field in fields), *picture]))


class Commands:
    emitters: ClassVar[Mapping[str, Callable[[Any, Instruction], str | list[Item]]]] = EMITTERS
    """The emitter of each verb. A target replaces some, and adds that of INTEGRATE."""

    def __init__(self, expressions: Expressions) -> None:
        self.program = expressions.program
        self.expressions = expressions
        self.identifiers = expressions.identifiers
        self.parameters: dict[str, str] = {}
        """The keywords of `setup`, each with its annotation and default."""
        self._single_cells = ""
        """The name of the keywords that set one cell of a matrix each."""
        self.methods: list[Def] = []
        self.assigned: set[str] = set()
        """The attributes that `setup` has set."""
        self.in_setup = False
        self._is_overridden = False
        self._whole_names = whole_names(expressions)
        self.held: dict[Instruction, str] = {}
        """The attributes in which `setup` keeps a parameter for an INITIAL that comes later."""
        self.scope = MODEL
        self.measured_start = measured_start(self.program)
        self.count_parameter: dict[str, str] = {}
        self.early, self.late = self._split()

    def _split(self) -> tuple[list[Instruction], list[Instruction]]:
        """What belongs in `setup`: all before the first action, and each first plain definition."""
        early: list[Instruction] = []
        late: list[Instruction] = []
        depth = 0
        for command in self.program.commands:
            depth += command.verb.nesting
            declares = bool(command.verb.defines) or command.verb.declares
            declares &= not (command.line.typed or self.program.control_label(command))
            is_early = (declares and not late) or self._can_move_up(command, depth)
            (early if is_early else late).append(command)
        return early, late

    def _can_move_up(self, command: Instruction, depth: int) -> bool:
        kind = command.verb.defines
        if not kind or self.program.definitions[kind][command.key][0] is not command:
            return False
        if depth and kind != "ampervariable":
            return False
        if kind in ("variable", "procedure", "integral"):
            return kind != "integral"  # an integration begins where the deck says
        now = [value for name, value in command.operands.items() if name != "argument"]
        now += [x for x, _ in command.points]
        varying = (nodes.Sna, nodes.Ampervariable, nodes.Call)
        return not any(
            isinstance(node, varying)
            or (isinstance(node, nodes.Name) and node.name in self.program.changing)
            for root in now
            for node in nodes.walk(root)
        )

    def setup(self) -> list[Item]:
        """Where a value is set twice, the parameter is the one that the run starts with."""

        def subject(command: Instruction) -> object:
            if command.verb.presets:
                return command.name, command.get("target") or command.key
            return command

        opening = list(takewhile(_is_preparation, self.late))
        initials = list(filter(sets_constant, opening))
        final = {subject(command): command for command in (*self.early, *initials)}
        wipes = [c for c in opening if c.verb.clears and _wipes_all(c)]
        order = {command: index for index, command in enumerate(self.program.commands)}

        def is_overridden(command: Instruction) -> bool:
            is_wiped = command.verb.initializes and wipes and order[command] < order[wipes[-1]]
            return bool(is_wiped) or final[subject(command)] is not command

        items: list[Item] = []
        self.in_setup = True
        literals = matrix_literals(self.program, self.early, opening, is_overridden)
        for command in self.early:
            self._is_overridden = is_overridden(command)
            if command not in literals:
                items += self.emit(command)
            elif command is literals[command].first:
                items += self._load(literals[command])
        for command in initials:
            self._is_overridden = is_overridden(command)
            if (word := _initial_value(self, command)) in self.parameters:
                self.held[command] = f"self.{self.identifiers.user_variable(f'initial {word}')}"
                remark = Remark(origins=_origins(command))
                items.append(Simple(assignment(self.held[command], word), remark))
        self.in_setup = False
        return items

    def _load(self, matrix: MatrixLiteral) -> list[Item]:
        expressions, (family, of, _) = self.expressions, initial_target(matrix.first)
        self.scope = replace(MODEL, handles=False)
        values = {cell: _stored_value(self, command) for cell, command in matrix.cells.items()}
        key = expressions.static_key(of, MODEL)
        base = base_name(key if isinstance(key, str) else f"{family}{key}")
        word = self.identifiers.spare_parameter(base, f"{base}_matrix")
        self._single_cells = self.identifiers.spare_parameter("cells", "single_cells")
        kind = "Whole" * holds_whole(expressions, "matrix", family, of) + "MatrixValues"
        default = matrix.in_signature(values)
        self.parameters[word] = f"{kind} = {default or None}"
        remark = Remark()
        for cell, command in matrix.cells.items():
            remark.above += prose(command.source.above)
            remark.above += [f"{cell}: {line}" for line in prose([command.source.comment])]
            remark.origins += _origins(command)
        handle = expressions.cell(family, of, MODEL)
        load = Simple(call("load_matrix", handle, literal(word), word, self._single_cells), remark)
        if default:
            return [load]
        fallback = Simple(matrix.assignment(word, values), Remark(origins=remark.origins))
        load.remark = fallback.remark
        return [Compound(f"if {word} is None", [fallback], remark), load]

    def signature(self) -> dict[str, str]:
        """The parameters of `setup`."""
        rest = {f"**{self._single_cells}": "Value"} if self._single_cells else {}
        return self.parameters | rest

    def commands_method(self, actions: list[Item]) -> list[Item]:
        """The method `commands`, or only the comments of these if they do nothing."""
        if not has_code(actions):
            return actions
        result = "Value" if returns(actions) else "None"
        return [Def("commands", self.count_parameter, result, actions)]

    def actions(self) -> list[Item]:
        items: list[Item] = []
        primed = not self.program.dialect.primes_at_clear
        for command in self.late:
            if command.line.typed and not primed:
                remark = Remark(beside="as World has, before you can type")
                items.append(Simple("self.prime()", remark))
            primed |= command.line.typed or command.verb.starts
            items += self.emit(command)
        return items

    def emit(self, command: Instruction, scope: Scope | None = None) -> list[Item]:
        self.scope = scope or replace(MODEL, handles=not self.in_setup)
        known = len(self.methods)
        made = self.emitters[command.name](self, command)
        items: list[Item] = [Simple(made, remark_of(command))] if isinstance(made, str) else made
        trace([*items, *self.methods[known:]], _origins(command))
        return items

    def exact(self, node: Expression) -> Code:
        return self.expressions.exact(node, self.scope)

    def number(self, command: Instruction, operand: str) -> Code | None:
        node = command.get(operand)
        return None if node is None else self.expressions.numeric(self.exact(node))

    def keyword(
        self, thing: tuple[str, object], name: str, value: Code, whole: bool = False
    ) -> str:
        """Make a value of `setup` a keyword parameter, the first time that `thing` gets one.

        Where the model would drop a fraction it is an `int`, for which `Model` refuses one.
        """
        whole |= thing[0] == "name" and name in self._whole_names
        base = base_name(name)
        wishes = (base, f"{base}_") if thing[0] == "name" else (base, f"{base}_{thing[0]}")
        if (
            not self.in_setup
            or self._is_overridden
            or (word := self.identifiers.parameters.claim(thing, *wishes)) in self.parameters
        ):
            return value.text
        if value.constant is not None:
            number = "float" if not whole else "int" if value.kind <= Kind.WHOLE else "Truncated"
            kind = "Value" if value.kind is Kind.TEXT else number
            self.parameters[word] = f"{kind} = {value}"
            return word
        self.parameters[word] = f"{'int | None' if whole else 'Value'} = None"
        return f"{value} if {word} is None else {word}"

    def bind(self, kind: str, key: Key, text: str) -> Assignment:
        """Assign a definition to the entity's attribute."""
        attribute = self.expressions.handle(kind, key)
        if self.in_setup:
            self.assigned.add(attribute)
        return assignment(attribute, text)

    def define(
        self, kind: str, command: Instruction, *arguments: object, method: str = ""
    ) -> Assignment:
        text = self.expressions.look_up(kind, command.key, *arguments, method=method)
        return self.bind(kind, command.key, text)


@emits("SIMULATE", "END", "INCLUDE", *WINDOW_COMMANDS)
def nothing(commands: Commands, command: Instruction) -> str:
    return ""


@emits("EQU", "SYN")
def equ(commands: Commands, command: Instruction) -> str:
    name = command.source.label
    value = commands.keyword(("name", name), name, commands.exact(command["formula"]))
    attribute = commands.expressions.user_variable(name)
    return assignment(attribute, call("self.equ", literal(name), value))


@emits("STORAGE")
def storage(commands: Commands, command: Instruction) -> str:
    key, capacity = command.key, commands.number(command, "capacity")
    assert capacity is not None
    name = key if isinstance(key, str) else f"s{key}"
    given = commands.keyword(("capacity", key), name, capacity, whole=True)
    return commands.define("storage", command, given)


@emits("MATRIX")
def matrix(commands: Commands, command: Instruction) -> str:
    sizes = (commands.number(command, name) for name in ("rows", "columns", "d3", "d4", "d5", "d6"))
    return commands.define("matrix", command, *sizes)


@emits("TABLE", "QTABLE")
def table(commands: Commands, command: Instruction) -> str:
    expressions, subject = commands.expressions, "None"
    if "queue" in command:
        subject = expressions.entity("queue", command["queue"], commands.scope)
    elif "argument" in command:
        subject = deferred(expressions.number(command["argument"], MODEL))
    classes = (commands.number(command, name) for name in ("first", "width", "classes"))
    return commands.define("table", command, subject, *classes)


def define_function(
    commands: Commands,
    command: Instruction,
    source: str = "",
    value_of: Callable[[Expression], object] | None = None,
) -> str:
    """`source` stands in for the argument, and `value_of` writes each y in a way of its own."""
    expressions, argument = commands.expressions, command["argument"]
    expressions.mentioned.clear()
    if is_random(command) and isinstance(argument, nodes.Sna) and argument.of is not None:
        source = expressions.entity("stream", argument.of, replace(commands.scope, handles=False))
    elif not source:
        source = deferred(expressions.number(argument, MODEL))

    def ordinate(y: Expression) -> object:
        if value_of is not None:
            return value_of(y)
        if command.keyword("shape") in "EM" and not isinstance(y, nodes.Number | nodes.String):
            return deferred(expressions.value(y, MODEL))
        return commands.exact(y)

    reads = frozenset(expressions.mentioned)
    expressions.handle("function", command.key)  # it is named before what its points mention
    expressions.mentioned.clear()
    pairs = [f"({commands.exact(x)}, {ordinate(y)})" for x, y in command.points]
    reads |= expressions.mentioned
    method = _SHAPES[command.keyword("shape")]
    bare = commands.define("function", command, source, f"[{_POINTS}]", method=method)
    opening, closing = bare.split(_POINTS)
    whole = packed(opening, pairs, closing, depth=2)
    text = assignment(bare.target, whole.removeprefix(f"{bare.target} = "))
    text.reads = reads
    return text


emits("FUNCTION")(define_function)


@emits("VARIABLE", "FVARIABLE", "BVARIABLE")
def variable_method(commands: Commands, command: Instruction) -> list[Item]:
    expressions = commands.expressions
    versions = commands.program.definitions["variable"].get(command.key, [])
    is_issued = command not in versions  # by a procedure
    version = len(versions) + len(commands.methods) if is_issued else versions.index(command)
    name = commands.identifiers.entity("variable", command.key, version)
    body: list[Item] = [Simple(returning(expressions.formula(command)))]
    commands.methods.append(Def(name, {}, "Value", body, remark_of(command)))
    return [Simple(expressions.look_up("variable", command.key, f"self.{name}"))]


def _is_preparation(command: Instruction) -> bool:
    """Whether it may stand between `setup` and the INITIALs that the first run starts with."""
    prepares = command.verb.defines or command.verb.declares or command.verb.prepares
    return bool(prepares) and not command.line.typed


def _wipes_all(clear: Instruction) -> bool:
    return not clear.operands or clear.keyword("values") == "ON"


def _stored_value(commands: Commands, command: Instruction) -> Code:
    expressions, scope = commands.expressions, commands.scope
    family, of, _ = initial_target(command)
    value = Code("None", Kind.ANY)
    if not command.keyword("value"):
        value = expressions.exact(command.get("value") or nodes.Number(1), scope)
    kind = CLASSES[family].entity
    return value if kind == "switch" else expressions.for_cell(value, kind, family, of, scope)


def _initial_value(commands: Commands, command: Instruction) -> str:
    expressions, scope = commands.expressions, commands.scope
    family, of, subscripts = initial_target(command)
    kind, key = CLASSES[family].entity, expressions.static_key(of, scope)
    value = _stored_value(commands, command)
    indices = [expressions.number(index, scope) for index in subscripts]
    if key is None or not all(map(is_literal, indices)) or command.keyword("value"):
        return value.text
    name = "_".join([key if isinstance(key, str) else f"{family}{key}", *map(str, indices)])
    whole = kind == "switch" or holds_whole(expressions, kind, family, of)
    return commands.keyword(("initial", (family, name)), name, value, whole)


@emits("INITIAL")
def initial(commands: Commands, command: Instruction) -> str:
    expressions, scope = commands.expressions, commands.scope
    family, of, subscripts = initial_target(command)
    kind, key = CLASSES[family].entity, expressions.static_key(of, scope)
    indices = [expressions.number(index, scope) for index in subscripts]
    text = commands.held.get(command) or _initial_value(commands, command)
    if kind == "matrix":
        cells = expressions.cell(family, of, replace(scope, handles=True))
        cell = ", ".join(map(str, indices))
        return f"{cells}[{cell}] = {text}" if cell else f"{cells}.fill({text})"
    if key is None or not commands.in_setup:
        return f"{expressions.cell(family, of, scope)}.value = {text}"
    key = expressions.cell_key(family, key)
    return commands.bind(kind, key, expressions.look_up(kind, key, text))


@emits("RMULT")
def rmult(commands: Commands, command: Instruction) -> str:
    seeds = [str(commands.number(command, operand.name)) for operand in command.verb.operands]
    while seeds and seeds[-1] == "None":
        seeds.pop()
    return call("self.rmult", *seeds)


@emits("START")
def start(commands: Commands, command: Instruction) -> str:
    count = commands.number(command, "count")
    assert count is not None
    text = count.text
    snap = commands.number(command, "snap") if commands.program.dialect.start_has_snap else None
    if command is commands.measured_start:
        fixed, kind = is_literal(count), "int" if count.kind <= Kind.WHOLE else "float"
        commands.count_parameter["count"] = f"{kind} = {count}" if fixed else "Value = None"
        text = "count" if fixed else f"count or {count.within(Level.NOT)}"
    return call("self.simulate", text, report="False" if "print" in command else None, snap=snap)


@emits("RESET")
def reset(commands: Commands, command: Instruction) -> str:
    return "self.reset()"


@emits("CLEAR")
def clear(commands: Commands, command: Instruction) -> str:
    spared = [
        commands.expressions.cell(node.family, node.of, commands.scope)
        for node in command.operands.values()
        if isinstance(node, nodes.Sna) and node.of is not None
    ]
    return call("self.clear", *spared, keep_values=command.keyword("values") == "OFF")


@emits("SHOW")
def show(commands: Commands, command: Instruction) -> str:
    return call("self.show", commands.exact(command["formula"]))


@emits("CONDUCT")
def conduct(commands: Commands, command: Instruction) -> str:
    return commands.exact(command["formula"]).text


@emits("REPORT")
def report(commands: Commands, command: Instruction) -> str:
    """With a file name and no NOW it is GPSS/PC's REPORT, which only says where reports go."""
    return "" if "file" in command and "now" not in command else "self.report()"


@emits("HALT", "EXIT", "CONTINUE")
def steer(commands: Commands, command: Instruction) -> str:
    return "self.resume()" if command.name == "CONTINUE" else "self.halt()"


@emits("STEP")
def step(commands: Commands, command: Instruction) -> str:
    return call("self.step", commands.number(command, "count"))


@emits("STOP")
def stop(commands: Commands, command: Instruction) -> str:
    return call(
        "self.stop",
        transaction=commands.number(command, "transaction"),
        block=commands.number(command, "block"),
        on="False" if command.keyword("state") == "OFF" else None,
    )
