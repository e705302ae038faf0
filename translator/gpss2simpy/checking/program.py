"""A deck whose statements are understood."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

from simpy_gpss.core.arithmetic import whole
from simpy_gpss.core.dialects import Dialect

from ..language.verbs import Verb
from ..problems import Line, Mistake
from ..reading.statement import Deck, Field, Statement
from ..syntax import nodes
from ..syntax.nodes import Call, Expression, Name, Number, Sna, walk

Key: TypeAlias = str | int
FORMULA_KINDS = ("function", "variable")


@dataclass(eq=False)
class Instruction:
    """A block or a command."""

    source: Statement
    verb: Verb
    operands: dict[str, Expression] = field(default_factory=dict)
    fields: dict[str, Field] = field(default_factory=dict)
    sign: str = ""
    number: int = 0
    """A block's number; 0 for a command."""
    points: list[tuple[Expression, Expression]] = field(default_factory=list)
    cell_types: dict[str, str] = field(default_factory=dict)
    """By operand, the type of parameter or savevalue that it names, such as PH."""
    declared_types: set[str] = field(default_factory=set)
    """The types of the parameters that a GENERATE or SPLIT declares, such as H."""
    details: Any = None
    """What a verb with a syntax of its own was parsed into."""
    revision: int = 0
    """For a block that is inserted or replaced between runs, which such change brings it."""
    replaces: Instruction | None = None

    def versions(self) -> list[Instruction]:
        """The blocks that have had its place, from the first to itself."""
        found = [self]
        while earlier := found[-1].replaces:
            found.append(earlier)
        return found[::-1]

    def as_of(self, revision: int) -> Instruction | None:
        """The block in its place at that revision."""
        return next((old for old in self.versions()[::-1] if old.revision <= revision), None)

    @property
    def name(self) -> str:
        return self.verb.name

    @property
    def line(self) -> Line:
        return self.source.line

    @property
    def key(self) -> Key:
        """The entity that its label names."""
        label = self.source.label
        return int(label) if label.isascii() and label.isdigit() else label

    def __getitem__(self, operand: str) -> Expression:
        return self.operands[operand]

    def __contains__(self, operand: str) -> bool:
        return operand in self.operands

    def get(self, operand: str) -> Expression | None:
        return self.operands.get(operand)

    def keyword(self, operand: str) -> str:
        value = self.operands.get(operand)
        return value.word if isinstance(value, nodes.Keyword) else ""

    def expressions(self) -> Iterator[Expression]:
        yield from self.operands.values()
        for point in self.points:
            yield from point

    def walk(self) -> Iterator[Expression]:
        """Every node of its expressions."""
        return (node for root in self.expressions() for node in walk(root))

    def issued(self) -> list[Instruction]:
        """The commands of a procedure's DoCommands."""
        return [each.command for each in getattr(self.details, "issued", {}).values()]

    def mistake(self, operand: str, message: str) -> Mistake:
        return self.fields[operand].mistake(message)


@dataclass
class Program:
    deck: Deck
    dialect: Dialect
    blocks: list[Instruction] = field(default_factory=list)
    """The blocks as they stand at the end of the deck."""
    commands: list[Instruction] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    definitions: dict[str, dict[Key, list[Instruction]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    """By kind and key, every command that defines an entity or a name."""
    used: dict[str, dict[Key, None]] = field(default_factory=lambda: defaultdict(dict))
    """By kind, the entities and parameters that the deck names, in order of appearance."""
    changing: dict[str, None] = field(default_factory=dict)
    """User variables that get a new value after their first."""
    numbering: object = None
    """In the card dialects, a `numbering.Numbering`."""
    valueless: set[str] = field(default_factory=set)
    """Names that are used in an expression although nothing gives them a value."""
    undefined_times: dict[str, str] = field(default_factory=dict)
    """Names without a value that a delay would take as its time, and what may have been meant."""
    class_name: str = ""
    """The name of the model's class, if the user has chosen one."""
    text_holders: set[str] = field(default_factory=set)
    _constants: dict[str, float | None] = field(default_factory=dict)

    @property
    def cards(self) -> bool:
        return self.dialect.cards

    def block(self, number: int) -> Instruction | None:
        return self.blocks[number - 1] if 1 <= number <= len(self.blocks) else None

    def all_blocks(self) -> Iterator[Instruction]:
        """The blocks, including those that are replaced between runs."""
        for block in self.blocks:
            yield from block.versions()

    def as_reported(self) -> Iterator[Program]:
        """For each revision, the program with the blocks, numbers and labels of its reports."""
        for revision in range(max((block.revision for block in self.blocks), default=0) + 1):
            standing = filter(None, (block.as_of(revision) for block in self.blocks))
            blocks = [replace(block, number=n) for n, block in enumerate(standing, start=1)]
            labels = {block.source.label: block.number for block in blocks if block.source.label}
            yield replace(self, blocks=blocks, labels=labels)

    def all_commands(self) -> Iterator[Instruction]:
        """The deck's commands, and those that its procedures issue."""
        for command in self.commands:
            yield command
            yield from command.issued()

    def instructions(self) -> list[Instruction]:
        return [*self.blocks, *self.commands]

    def all_instructions(self) -> list[Instruction]:
        """The blocks and commands, including replaced blocks and the commands of procedures."""
        return [*self.all_blocks(), *self.all_commands()]

    def commands_after(self, command: Instruction) -> list[Instruction]:
        return self.commands[self.commands.index(command) + 1 :]

    def sources(self) -> list[Instruction]:
        return [each for each in self.instructions() if each.verb.makes_arrivals]

    def starts(self) -> list[Instruction]:
        return [command for command in self.commands if command.verb.starts]

    @cached_property
    def formula_calls(self) -> list[Call]:
        """One call of each procedure that a variable or a function uses."""
        formulas = (c for c in self.all_commands() if c.verb.defines in FORMULA_KINDS)
        found = (node for each in formulas for node in each.walk())
        return list({node.name: node for node in found if isinstance(node, Call)}.values())

    def control_label(self, command: Instruction) -> str:
        """The label by which a GOTO can reach a command."""
        names_something = command.verb.defines or command.name in ("MACRO", "STARTMACRO", "FILEDEF")
        return "" if names_something or not self.cards else command.source.label

    def control_labels(self) -> set[str]:
        return set(filter(None, map(self.control_label, self.commands)))

    def is_user_variable(self, name: str) -> bool:
        return name in self.definitions["name"] or name in self.changing

    def key(self, expression: Expression | None) -> Key | None:
        """The entity that an operand names, or None if the run must compute it."""
        match expression:
            case Number(value):
                return whole(value)
            case Name(name) if name not in self.changing:
                return name
        return None

    def defining(self, kind: str, key: Key) -> list[Instruction]:
        """The commands that define an entity, under this key or one that EQU makes the same."""
        defined = self.definitions[kind]
        if key in defined:
            return defined[key]
        number = key if isinstance(key, int) else self.constant(Name(key))
        if number is None:
            return []
        if number in defined:
            return defined[int(number)]
        same = (name for name in self.definitions["name"] if name in defined)
        return next((defined[n] for n in same if self.constant(Name(str(n))) == number), [])

    def candidates(self, kind: str, key: Key | None) -> list[Instruction]:
        """The definitions that a key may mean: all of its kind, if the run computes the key."""
        if key is not None:
            return self.defining(kind, key)
        return [each for versions in self.definitions[kind].values() for each in versions]

    def formulas_of(self, node: Expression) -> list[Instruction]:
        """The definitions that an EQU name, or the SNA of a function or variable, may read."""
        if isinstance(node, Name):
            return self.definitions["name"].get(node.name, [])
        if not isinstance(node, Sna) or (kind := node.entity) not in FORMULA_KINDS:
            return []
        return self.candidates(kind, self.key(node.of))

    def constant(self, expression: Expression | None) -> float | None:
        """An operand's value, if it is a number or follows from EQU names as the deck sets them."""
        match expression:
            case Number(value):
                return value
            case nodes.Group(inner):
                return self.constant(inner)
            case Name(name) if name in self.definitions["name"] and name not in self.changing:
                return self._constants.get(name)
            case nodes.Unary("-", operand) if (inner_value := self.constant(operand)) is not None:
                return -inner_value
            case nodes.Binary("+" | "-" | "*" as operator, left, right):
                a, b = self.constant(left), self.constant(right)
                if a is not None and b is not None and abs(a) + abs(b) < 1e15:
                    return {"+": a + b, "-": a - b, "*": a * b}[operator]
        return None

    def settle_constants(self) -> None:
        for name, (first, *_) in self.definitions["name"].items():
            self._constants[str(name)] = self.constant(first.get("formula"))

    def destination(self, instruction: Instruction, operand: str) -> Instruction | None:
        """The block that an operand names, if it is given and known before the run."""
        number = operand in instruction and self.target(instruction[operand], instruction)
        return self.block(number) if number else None

    def target(self, expression: Expression | None, block: Instruction) -> int | None:
        """The block that an operand of `block` leads to, or None if the run must compute it."""
        match expression:
            case None:
                return block.number + 1
            case Name(name) if name in self.labels:
                return self.labels[name]
            case Number(value):
                return self.labels.get(str(value), whole(value))
            case nodes.Relative(offset):
                return block.number + offset
            case nodes.Group(inner):
                return self.target(inner, block)
            case nodes.Binary("+" | "-" as sign, left, Number(offset)):
                if (base := self.target(left, block)) is not None:
                    return base + whole(offset) * (1 if sign == "+" else -1)
        return None
