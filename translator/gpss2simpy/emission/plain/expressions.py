"""Expressions that read a process's local variables, and the entities of a plain model."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ...checking.program import Instruction, Key, Program
from ...checking.rules import is_random
from ...language.kinds import Kind
from ...language.library import LIBRARY
from ...problems import Line
from ...python.code import Code, Level, call, numeral
from ...python.identifiers import Identifiers, Namespace, base_name
from ...python.statements import Item
from ...syntax import nodes
from ...syntax.nodes import Expression
from ..card_expressions import CardExpressions
from ..expressions import FLOW, MEMBER, MODEL, Expressions, Scope
from .meanings import Meanings
from .records import RECORD, RECORD_CLASS, Record
from .refusal import NoPlainForm
from .truths import Truths
from .variables import ARRIVED, Findings, Variables

LABELS = "Label"
PROCESS = "self.process"
_MEETING = ("ASSEMBLE", "GATHER", "MATCH")


@dataclass
class Usage:
    """What some code reads."""

    variables: set[str] = field(default_factory=set)
    has_names: bool = False
    """Whether its value may be the number of a name."""


class PlainExpressions(Expressions):
    def __init__(
        self,
        program: Program,
        identifiers: Identifiers,
        meanings: Meanings,
        record: Record,
        findings: Findings,
    ) -> None:
        super().__init__(program, identifiers)
        self.meanings, self.subjects, self.findings = meanings, meanings.subjects, findings
        self.variables = Variables(program)
        self.usage = Usage()
        self.priority: int | None = None
        """The transaction's, where the block that is being written has only one."""
        self.labels: dict[str, int] = {}
        self.counters: dict[int, str] = {}
        """By block, the attribute that counts its transactions."""
        self.failures: dict[Line, str] = {}
        """By a TEST or GATE with an exit, the condition that is the opposite of the deck's."""
        self.data: list[Item] = []
        """The statements for the end of `setup` that make the tables which methods read."""
        self.beyond_stock: set[str] = set()
        """The resources that are asked for more than a `simpy.Resource` knows."""
        self.unread, self._holders = meanings.unread, meanings.holders
        self.entity_functions = {} if findings.numbers_matter else meanings.entity_functions
        is_carried = findings.carries_all or findings.numbers_matter or RECORD in findings.carried
        self.record = Record() if is_carried else record
        if self.record.settings:
            self.variables.declare_record(RECORD, RECORD_CLASS, self.record.selects)
        self._truths = Truths(program, self.truth)
        self._label_names = Namespace()
        self._formulas: dict[Instruction, tuple[Code, Usage] | None] = {}

    @contextmanager
    def apart(self) -> Iterator[Usage]:
        """A context for code that stands outside the present block."""
        outer = self.usage, self.priority
        self.usage, self.priority = Usage(), None
        try:
            yield self.usage
        finally:
            self.usage, self.priority = outer

    @contextmanager
    def detached(self) -> Iterator[None]:
        """A context for code that cannot see local variables, so that the process carries them."""
        with self.apart() as usage:
            yield
        self.carry(usage.variables)
        self.findings.numbers_matter |= usage.has_names

    def carry(self, variables: set[str]) -> None:
        self.findings.carried |= {self.variables[name].key for name in variables} - {""}

    @contextmanager
    def identifying(self) -> Iterator[None]:
        """A context for code in which a name's number only tells one thing from another."""
        had_names = self.usage.has_names
        yield
        self.usage.has_names = had_names

    # The transaction

    def read(self, place: str, kind: Kind = Kind.NUMBER) -> Code:
        if (variable := place.partition(".")[0]) in self.variables:
            self.usage.variables.add(variable)
        return Code(place, kind)

    def parameter_key(self, node: Expression, scope: Scope, family: str) -> str:
        """The key in `self.p` of a parameter that the process has to carry."""
        key = self._key(node, scope, family)
        self.findings.carried |= {key, RECORD} if self.subjects.key(node) in self.record else {key}
        return key

    def _key(self, node: Expression, scope: Scope, family: str) -> str:
        key = None if self.static_key(node, scope) is None else self.subjects.key(node)
        self.findings.carries_all |= key is None
        node = nodes.Number(key) if isinstance(key, int) else node
        with self.identifying():
            return self.parameter(node, scope, family)

    def place(self, node: Expression, scope: Scope = FLOW, family: str = "P") -> str:
        """Where a parameter is kept: a local variable, or an item of `p`."""
        findings, key = self.findings, self._key(node, scope, family)
        self.usage.has_names |= key in findings.holds_names or (
            findings.carries_all and bool(findings.holds_names)
        )
        if scope.xact == MEMBER:
            return f"{MEMBER}.p[{self.parameter_key(node, scope, family)}]"
        is_numbered = findings.numbers_matter and isinstance(self.subjects.key(node), str)
        if findings.carries_all or key in findings.carried or is_numbered:
            return f"self.p[{key}]"
        name = self.local_parameter(node, scope, family)
        return f"{RECORD}.{name}" if self.subjects.key(node) in self.record else name

    def local_parameter(self, node: Expression, scope: Scope = FLOW, family: str = "P") -> str:
        """A parameter's name as a local variable, or as a field of the record."""
        findings, key = self.findings, self._key(node, scope, family)
        written = self._written(node, family)
        is_holder = self.subjects.key(node) in self._holders
        stem = re.fullmatch(r"(?i)(\w{3,})_(num|no|nr|number)", written)
        wish = stem[1] if stem and is_holder and not findings.numbers_matter else ""
        name = self.variables.parameter(key, written, wish)
        if self.subjects.key(node) in self.meanings.wholes and not is_holder:
            self.variables[name].annotation = "int"
        return name

    def _written(self, node: Expression, family: str = "P") -> str:
        return node.name if isinstance(node, nodes.Name) else f"{family}{self.subjects.key(node)}"

    def note_stored(self, node: Expression, scope: Scope, family: str) -> None:
        """The value that has just been written goes into this parameter."""
        if self.usage.has_names:
            self.findings.holds_names.add(self._key(node, scope, family))
            self.usage.has_names = False

    def arrival(self, scope: Scope = FLOW) -> str:
        """Where the time is kept that M1 counts from."""
        if scope.xact == MEMBER:
            self.findings.carried.add(ARRIVED)
        return f"{_process(scope)}.mark_time" if ARRIVED in self.findings.carried else ARRIVED

    def now(self) -> Code:
        return Code("self.clock", Kind.WHOLE if self.truncates else Kind.NUMBER)

    def _since(self, time: Code) -> Code:
        return Code(f"{self.now()} - {time}", self.now().kind, Level.SUM)

    def nonzero(self, node: nodes.Binary, left: Code, right: Code) -> Code | None:
        return self._truths.nonzero(node, left, right)

    # Entities

    def fixed_number(self, kind: str, key: Key) -> object:
        return self.unread.get(key) if isinstance(key, str) else None

    def handle(self, kind: str, key: Key) -> str:
        """An entity that the deck calls both by name and by number has one attribute."""
        used = self.program.used.get(kind, ())
        names = [name for name in self.meanings.names_of.get(key, ()) if name in used]
        is_named = len(names) == 1 and names[0] in self.unread
        return super().handle(kind, names[0] if is_named else key)

    def held_entity(self, assign: Instruction, scope: Scope) -> Code | None:
        """The entity that an ASSIGN stores, if its parameter only ever selects one."""
        if not self._holder(assign["parameter"], scope):
            return None
        kind = self._holders[self.subjects.key(assign["parameter"])]
        return Code(self.ours(self.entity(kind, assign["value"], scope)), Kind.COUNT)

    def _holder(self, parameter: Expression, scope: Scope) -> str:
        """The parameter's local variable, if that holds an entity in place of a name's number."""
        if self.findings.numbers_matter or self.subjects.key(parameter) not in self._holders:
            return ""
        if (place := self.place(parameter, scope)) not in self.variables:
            return ""
        self.variables[place].annotation = self.type_of(self._holders[self.subjects.key(parameter)])
        return place

    def type_of(self, kind: str) -> str:
        """The annotation for an entity that a run selects."""
        is_pool = kind == "storage" and self.subjects.pools
        return "plain.Pool" if is_pool else f"plain.{kind.title()}"

    def new_record(self, setting: list[Instruction], scope: Scope) -> Code:
        """The record that a row of ASSIGNs makes."""
        given = {self.subjects.key(block["parameter"]): block for block in setting}
        fields = [
            f"{self.local_parameter(block['parameter'])}={self.value(block['value'], scope)}"
            for key, block in given.items()
            if key not in self.record.only_select
        ]
        for kind, key in self.record.selects.items():
            if key in self.record.only_select:  # a visit records the entity's number
                self.variables.renamed[self._written(given[key]["parameter"]).upper()] = kind
            fields.append(f"{kind}={self.ours(self.entity(kind, given[key]['value'], scope))}")
        return Code(call(RECORD_CLASS, *fields))

    def _held(self, kind: str, node: nodes.Sna, scope: Scope) -> str:
        """The variable, field or function that gives the entity itself in place of its number."""
        if node.family == "FN" and node.of and self.program.key(node.of) in self.entity_functions:
            return self.function(node.of, scope).text
        if node.family != "P" or node.of is None:
            return ""
        is_field = self.record.selects.get(kind, 0) == self.subjects.key(node.of)
        if is_field and self.place(node.of, scope).startswith(f"{RECORD}."):
            return self.read(f"{RECORD}.{kind}").text
        return self.read(self._holder(node.of, scope)).text

    def entity(self, kind: str, node: Expression, scope: Scope = FLOW) -> str:
        with self.identifying():
            if isinstance(node, nodes.Sna) and (held := self._held(kind, node, scope)):
                return held
            if kind == "storage" and self.static_key(node, scope) is None and self.subjects.pools:
                return call("self.pool", self.number(node, scope))
            return super().entity(kind, node, scope)

    def look_up(self, kind: str, key: Key, *arguments: object, method: str = "") -> str:
        if self.subjects.is_pool_key(kind, key):
            method = "pool"
            self.ours(self.handle(kind, key))
        return super().look_up(kind, key, *arguments, method=method)

    def ours(self, resource: str) -> str:
        self.beyond_stock.add(resource)
        return resource

    def stock_resources(self) -> set[str]:
        """The attributes of the resources whose place a `simpy.Resource` could take."""
        return self.attributes("facility", "storage") - self.beyond_stock

    def attributes(self, *kinds: str) -> set[str]:
        return {attribute for (kind, _), attribute in self.handles.items() if kind in kinds}

    def counter(self, number: int) -> str:
        if number not in self.counters:
            block = self.program.blocks[number - 1]
            place = base_name(block.source.label or block.name).rstrip("_")
            name = self.identifiers.own(("count", number), f"{place}_count")
            self.counters[number] = f"self.{name}"
        return self.counters[number]

    def label(self, number: int) -> Code:
        """A block as a value."""
        if not (label := self.program.blocks[number - 1].source.label) or label.isdecimal():
            return Code(str(number), Kind.COUNT)
        name = self._label_names.claim(label, base_name(label).upper())
        self.labels[name] = number
        return Code(f"{LABELS}.{name}", Kind.COUNT)

    def name(self, name: str, scope: Scope) -> Code:
        program = self.program
        if name in self.unread and name not in scope.locals:
            return numeral(self.unread[name], Kind.COUNT)
        if name not in scope.locals and not program.is_user_variable(name):
            if name in program.labels:
                return self.label(program.labels[name])
            self.usage.has_names |= not program.dialect.numbers_names_by_kind
        return super().name(name, scope)

    def sna(self, node: nodes.Sna, scope: Scope) -> Code:
        family, of, kind = node.family, node.of, node.entity
        if family == "M1":
            return self._since(self.read(self.arrival(scope)))
        if family == "PR" and self.priority is not None and scope.xact != MEMBER:
            return numeral(self.priority, Kind.WHOLE)
        if of is not None and kind == "parameter":
            place, held = self.place(of, scope, family), self.stored(kind)
            local = place.removeprefix(f"{RECORD}.")
            if local in self.variables and self.variables[local].annotation == "int":
                held = Kind.WHOLE
            value = self.read(place, held)
            return self._since(value) if family == "MP" else value
        if of is not None and kind == "block":
            return self.of_block(family, of, scope)
        if of is not None and kind in ("facility", "storage"):
            self.ours(self.entity(kind, of, scope))
        return super().sna(node, replace(scope, xact=_process(scope)))

    def of_block(self, family: str, of: Expression, scope: Scope) -> Code:
        """The SNAs N, W and MB, and "M" for GATE's condition."""
        if (number := counted_block(self.program, of, scope.block)) not in self.counters:
            raise NoPlainForm(f"the SNA {family} of a computed block")
        counter = self.counters[number]
        if family in ("N", "W"):
            return Code(f"{counter}.{'value' if family == 'N' else 'residents'}", Kind.COUNT)
        if scope.xact == MEMBER:
            raise NoPlainForm("the SNA MB of a member of a chain or group")
        waits = family == "M" or self.program.blocks[number - 1].name in _MEETING
        return Code(call(f"self.family.{'waits_in' if waits else 'is_in'}", counter), Kind.TRUTH)

    def call(self, node: nodes.Call, scope: Scope) -> Code:
        if (builtin := LIBRARY.get(node.name)) is not None and builtin.family == "query":
            self.findings.carries_all |= "p" in builtin.arguments
            self.findings.carried |= {ARRIVED} if "mark_time" in builtin.python else set()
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
        self.carry(ordinates.variables)
        argument = Code("") if is_random(function) else self.number(function["argument"], MODEL)
        self.findings.numbers_matter |= self.usage.has_names
        self.usage.has_names = ordinates.has_names
        return argument

    def _needs(self, kind: str, node: Expression, scope: Scope) -> set[str]:
        """The local variables to call a formula with. Where it has no single form, it takes none."""
        key = self.static_key(node, scope)
        found = self.program.candidates(kind, key)
        needs: set[str] = set()
        for definition in found:
            if key is not None or self._formulas.get(definition, True):
                usage = self.analysed(definition)[1]
                needs |= usage.variables
                self.usage.has_names |= usage.has_names
        if key is not None and len(found) == 1 and scope.xact != MEMBER:
            return needs
        self.carry(needs)
        return set()

    def function(self, node: Expression, scope: Scope = FLOW) -> Code:
        needs = self._needs("function", node, scope)
        with self.identifying():
            code = super().function(node, scope)
            if not needs:
                return code
            (definition,) = self.program.defining("function", self.static_key(node, scope) or 0)
            given = self.number(definition["argument"], FLOW)
        return replace(code, text=call(self.handle("function", definition.key), given))

    def variable(self, node: Expression, scope: Scope) -> Code:
        needs, key = self._needs("variable", node, scope), self.static_key(node, scope)
        for definition in self.meanings.inlined & {*self.program.defining("variable", key or 0)}:
            return self.analysed(definition)[0]
        with self.identifying():
            code = super().variable(node, scope)
        given = map(self.read, self.variables.in_order(needs))
        return Code(call(code.method, *given), code.kind) if needs else code


class PlainCardExpressions(CardExpressions, PlainExpressions):
    def name(self, name: str, scope: Scope) -> Code:
        """An entity's name stands for its `number`."""
        code = super().name(name, scope)
        self.beyond_stock.update(held for (_, key), held in self.handles.items() if key == name)
        return code


def _process(scope: Scope) -> str:
    return MEMBER if scope.xact == MEMBER else PROCESS


def counted_block(program: Program, of: Expression, within: Instruction | None) -> int:
    """The block of an SNA such as N, or 0 if the run computes it."""
    if isinstance(of, nodes.Name):
        return program.labels.get(of.name, 0)
    number = program.target(of, within) if within else program.key(of)
    return number if isinstance(number, int) and program.block(number) else 0
