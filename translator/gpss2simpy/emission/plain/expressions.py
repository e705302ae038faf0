"""Expressions that read local variables and SimPy's own resources."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ...checking.program import Instruction, Key, Program
from ...checking.rules import is_random
from ...language.kinds import Kind
from ...language.library import LIBRARY
from ...language.snas import CLASSES
from ...python.code import Code, Level, call, comparison
from ...python.identifiers import Identifiers, Namespace, base_name
from ...syntax import nodes
from ...syntax.nodes import Expression
from ..card_expressions import CardExpressions
from ..expressions import FLOW, MODEL, Expressions, Scope
from .refusal import NoPlainForm
from .subjects import Subject, pools, settled_key, subject
from .variables import ARRIVED, PRIORITY, Variables

LABELS, MEMBER = "Label", "Member"
_OF_THE_KERNEL = ("TG1", "Z1", "XN1", "XID1", "A1", "MB", "GT", "GN")
_FOREIGN_CALLS = ("query", "data stream", "external", "experiment")
_DRAWS = ("RN", "FRN")
_STOCK_STATES = {
    "F": (">", "0", "=="),
    "FU": (">", "0", "=="),
    "FNU": ("==", "0", ">"),
    "SE": ("==", "0", ">"),
    "SNE": (">", "0", "=="),
    "SF": (">=", "{}.capacity", "<"),
    "SNF": ("<", "{}.capacity", ">="),
}
"""How each compares a resource's `count`, with what, and the opposite comparison."""


@dataclass
class Usage:
    """What some code reads."""

    variables: set[str] = field(default_factory=set)
    entities: dict[str, None] = field(default_factory=dict)
    has_clock: bool = False

    def depend_on(self, other: Usage) -> None:
        self.entities |= other.entities
        self.has_clock |= other.has_clock


class PlainExpressions(Expressions):
    def __init__(self, program: Program, identifiers: Identifiers) -> None:
        super().__init__(program, identifiers)
        self.variables = Variables(program)
        self.usage = Usage()
        self.priority: float | None = None
        """The transaction's, where the block that is being written has only one."""
        self.labels: dict[str, int] = {}
        self.member_fields: set[str] = set()
        self.counters: dict[tuple[str, int], str] = {}
        """By SNA class and block, the attribute that counts."""
        self.beyond_stock: set[str] = set()
        """The resources that are asked for more than a `simpy.Resource` knows."""
        self._pools = pools(program)
        self._label_names = Namespace()
        self._formulas: dict[Instruction, tuple[Code, Usage] | None] = {}

    @contextmanager
    def apart(self) -> Iterator[Usage]:
        """For code that stands outside the present block."""
        outer = self.usage, self.priority
        self.usage, self.priority = Usage(), None
        try:
            yield self.usage
        finally:
            self.usage, self.priority = outer

    @contextmanager
    def without_transaction(self, what: str) -> Iterator[None]:
        with self.apart() as usage:
            yield
        if usage.variables:
            raise NoPlainForm(f"{what} that reads a transaction")

    # The transaction

    def read(self, name: str, scope: Scope = FLOW, kind: Kind = Kind.NUMBER) -> Code:
        if scope.xact == "member":
            self.member_fields.add(name)
            return Code(f"member.{name}", kind)
        if name == PRIORITY and self.priority is not None:
            return self.exact(nodes.Number(self.priority))
        self.usage.variables.add(name)
        return Code(name, kind)

    def local(self, node: Expression, scope: Scope = FLOW, family: str = "P") -> str:
        """The variable for a parameter."""
        key = None if self.static_key(node, scope) is None else settled_key(self.program, node)
        if key is None:
            raise NoPlainForm("a parameter with a computed number")
        identity = self.parameter(nodes.Number(key) if isinstance(key, int) else node, FLOW, family)
        wish = node.name if isinstance(node, nodes.Name) else f"{family}{key}"
        return self.variables.parameter(identity, wish)

    def now(self) -> Code:
        self.usage.has_clock = True
        return Code("self.env.now", Kind.WHOLE if self.truncates else Kind.NUMBER)

    def _since(self, time: Code) -> Code:
        now = self.now()
        return Code(f"{now} - {time}", now.kind, Level.SUM)

    # Entities

    def is_pool(self, storage: Subject) -> bool:
        return any(storage.may_be(pool) for pool in self._pools)

    def entity(self, kind: str, node: Expression, scope: Scope = FLOW) -> str:
        if kind == "storage" and self.static_key(node, scope) is None and self._pools:
            return call("self.pool", self.number(node, scope))
        return super().entity(kind, node, scope)

    def look_up(self, kind: str, key: Key, *arguments: object, method: str = "") -> str:
        node = nodes.Name(key) if isinstance(key, str) else nodes.Number(key)
        if kind == "storage" and self.is_pool(subject(self.program, kind, node)):
            method = "pool"
            self.ours(self.handle(kind, key))
        return super().look_up(kind, key, *arguments, method=method)

    def cell(self, family: str, node: Expression, scope: Scope) -> str:
        entity = super().cell(family, node, scope)
        return entity if family in _DRAWS else self.watched(entity)

    def watched(self, entity: str) -> str:
        self.usage.entities[entity] = None
        return entity

    def ours(self, resource: str) -> str:
        self.beyond_stock.add(resource)
        return resource

    def counter(self, family: str, number: int) -> str:
        if (family, number) not in self.counters:
            block = self.program.blocks[number - 1]
            place = base_name(block.source.label or block.name).rstrip("_")
            wish = f"passed_{place}" if family == "N" else f"in_{place}"
            self.counters[family, number] = f"self.{self.identifiers.own((family, number), wish)}"
        return self.counters[family, number]

    def label(self, number: int) -> Code:
        """A block as a value."""
        if not (label := self.program.blocks[number - 1].source.label) or label.isdecimal():
            return Code(str(number), Kind.COUNT)
        name = self._label_names.claim(label, base_name(label).upper())
        self.labels[name] = number
        return Code(f"{LABELS}.{name}", Kind.COUNT)

    def name(self, name: str, scope: Scope) -> Code:
        if name not in scope.locals and not self.program.is_user_variable(name):
            if name in self.program.labels:
                return self.label(self.program.labels[name])
            if name in self.program.valueless and scope.in_expression:
                raise NoPlainForm(f"the undefined name {name}")
        return super().name(name, scope)

    def sna(self, node: nodes.Sna, scope: Scope) -> Code:
        family, of = node.family, node.of
        if family in _OF_THE_KERNEL:
            raise NoPlainForm(f"the SNA {family}")
        if of is None:
            return self._atom(family, scope)
        kind = CLASSES[family].entity
        if kind == "parameter":
            value = self.read(self.local(of, scope, family), scope, self.stored(kind))
            return self._since(value) if family == "MP" else value
        if kind == "block":
            return self._count(family, of, scope)
        if kind in ("function", "variable"):
            code = self.function(of, scope) if kind == "function" else self._value_of(of, scope)
            return self.truth(code) if family == "BV" else code
        if kind in ("facility", "storage"):
            resource = self.watched(self.entity(kind, of, scope))
            stock = _as_in_simpy(family, resource)
            if stock is not None and not self.is_pool(subject(self.program, kind, of)):
                return stock
            self.ours(resource)
        return super().sna(node, scope)

    def _atom(self, family: str, scope: Scope) -> Code:
        if family == "PR":
            return self.read(PRIORITY, scope, Kind.WHOLE)
        if family == "M1":
            return self._since(self.read(ARRIVED, scope))
        now = self.now()
        return replace(now, text="self.relative_clock") if family == "C1" else now

    def _count(self, family: str, of: Expression, scope: Scope) -> Code:
        number = counted_block(self.program, of, scope.block)
        if (family, number) not in self.counters:
            raise NoPlainForm(f"this use of the SNA {family}")
        return Code(f"{self.watched(self.counter(family, number))}.value", Kind.COUNT)

    def call(self, node: nodes.Call, scope: Scope) -> Code:
        builtin = LIBRARY.get(node.name)
        is_decks = node.name in self.program.definitions["procedure"]
        if not is_decks and (builtin is None or builtin.family in _FOREIGN_CALLS):
            raise NoPlainForm(f"the procedure {node.name}")
        return super().call(node, scope)

    # Functions and variables, which take what they need of the transaction as arguments

    def analysed(self, definition: Instruction) -> tuple[Code, Usage]:
        """A variable's formula or a function's argument, and what that reads."""
        if definition not in self._formulas:
            self._formulas[definition] = None
            try:
                with self.apart() as usage:
                    is_function = definition.verb.defines == "function"
                    code = self._input(definition) if is_function else self.formula(definition)
            finally:
                del self._formulas[definition]
            self._formulas[definition] = code, usage
        if (found := self._formulas[definition]) is None:
            raise NoPlainForm("a formula that refers to itself")
        return found

    def _input(self, function: Instruction) -> Code:
        with self.apart() as ordinates:
            for _, y in function.points:
                self.exact(y, MODEL)
        if ordinates.variables:
            raise NoPlainForm("a function with values that read a transaction")
        self.usage.depend_on(ordinates)
        return Code("") if is_random(function) else self.number(function["argument"], MODEL)

    def _definitions(self, kind: str, node: Expression, scope: Scope) -> list[Instruction]:
        """Those that an operand may mean. Their entities count as read."""
        key = self.static_key(node, scope)
        every = (each for named in self.program.definitions[kind].values() for each in named)
        found = self.program.defining(kind, key) if key is not None else list(every)
        for definition in found:
            if key is not None or self._formulas.get(definition, True):
                usage = self.analysed(definition)[1]
                if key is not None or not usage.variables:
                    self.usage.depend_on(usage)
        return found if key is not None else []

    def function(self, node: Expression, scope: Scope = FLOW) -> Code:
        definitions = self._definitions("function", node, scope)
        code = super().function(node, scope)
        if not any(self.analysed(each)[1].variables for each in definitions):
            return code
        if len({each["argument"] for each in definitions}) > 1:
            raise NoPlainForm("a function that is redefined with another argument")
        given = self.number(definitions[0]["argument"], replace(FLOW, xact=scope.xact))
        return replace(code, text=call(self.handle("function", definitions[0].key), given))

    def _value_of(self, node: Expression, scope: Scope) -> Code:
        definitions = self._definitions("variable", node, scope)
        needs = {name for each in definitions for name in self.analysed(each)[1].variables}
        code = self.variable(node, scope)
        if not needs:
            return code
        if len(definitions) > 1:
            raise NoPlainForm("a redefined variable that reads a transaction")
        given = (self.read(name, scope) for name in self.variables.in_order(needs))
        return Code(call(code.method, *given), code.kind)


class PlainCardExpressions(CardExpressions, PlainExpressions):
    def cell(self, family: str, node: Expression, scope: Scope) -> str:
        entity = super().cell(family, node, scope)
        return entity if family in _DRAWS else self.watched(entity)

    def name(self, name: str, scope: Scope) -> Code:
        """An entity's name stands for its `number`."""
        code = super().name(name, scope)
        self.beyond_stock.update(held for (_, key), held in self.handles.items() if key == name)
        return code


def counted_block(program: Program, of: Expression, within: Instruction | None) -> int:
    """The block of an SNA N or W, or 0 if the run computes it."""
    if isinstance(of, nodes.Name):
        return program.labels.get(of.name, 0)
    number = program.target(of, within) if within else program.key(of)
    return number if isinstance(number, int) and program.block(number) else 0


def _as_in_simpy(family: str, resource: str) -> Code | None:
    count = Code(f"{resource}.count", Kind.COUNT)
    if family == "S":
        return count
    if family == "R":
        return Code(f"{resource}.capacity - {count}", Kind.COUNT, Level.SUM)
    if family not in _STOCK_STATES:
        return None
    operator, bound, opposite = _STOCK_STATES[family]
    yes, no = (comparison(count, o, Code(bound.format(resource))) for o in (operator, opposite))
    return replace(yes, opposite=replace(no, opposite=yes))
