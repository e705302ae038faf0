"""GPSS expressions as Python expressions."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from simpy_gpss.core import arithmetic

from ..checking.program import Instruction, Key, Program
from ..language.kinds import Kind
from ..language.library import LIBRARY
from ..language.snas import ATOMS, CLASSES
from ..python.code import (
    Code,
    Level,
    call,
    comparison,
    integer,
    is_literal,
    joined,
    literal,
    minus,
    negated,
    numeral,
)
from ..python.identifiers import Identifiers
from ..syntax import nodes
from ..syntax.nodes import Expression

COMPARISONS = {"=": "==", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
RELATIONS = {"E": "==", "NE": "!=", "G": ">", "GE": ">=", "L": "<", "LE": "<="}
EXTREMES = {"MIN": "least", "MAX": "most"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
# By the kind of a value, the comparisons that only ask whether it is 0.
_NONZERO = {
    Kind.TRUTH: (("!=", 0), (">", 0), (">=", 1), ("==", 1)),
    Kind.COUNT: (("!=", 0), (">", 0), (">=", 1)),
    Kind.WHOLE: (("!=", 0),),
}
_ZERO = {
    Kind.TRUTH: (("==", 0), ("<=", 0), ("<", 1), ("!=", 1)),
    Kind.COUNT: (("==", 0), ("<=", 0), ("<", 1)),
    Kind.WHOLE: (("==", 0),),
}
CLOCKS = ("AC1", "C1", "M1", "MP", "TC")


@dataclass(frozen=True)
class Scope:
    xact: str = "xact"
    arithmetic: str = "operand"
    """Where dialects truncate: each "stepwise" result, "real" never, or as in an "operand"."""
    locals: Mapping[str, Code] = field(default_factory=dict)
    matrices: Collection[str] = ()
    """The locals that are matrices."""
    unset: Collection[str] = ()
    """The locals that nothing ever sets."""
    handles: bool = True
    """Whether the entities' attributes exist yet."""
    block: Instruction | None = None
    in_expression: bool = False


FLOW = Scope()
MODEL = Scope("self.xact")
MEMBER = "member"
"""The `xact` of code that reads a member of a chain or group."""


class Expressions:
    def __init__(self, program: Program, identifiers: Identifiers) -> None:
        self.program = program
        self.identifiers = identifiers
        self.truncates = program.dialect.whole_numbers
        self.handles: dict[tuple[str, Key], str] = {}
        """The entities that the code refers to by attribute."""
        self.mentioned: set[str] = set()
        """The attributes handed out since a caller last emptied this."""
        self._powers = 0

    # By what the value is for

    def value(self, node: Expression, scope: Scope = FLOW) -> Code:
        """A value to store or compare, truncated if the dialect has whole numbers only."""
        return self.truncated(self.exact(node, scope))

    def number(self, node: Expression, scope: Scope = FLOW) -> Code:
        return self.numeric(self.value(node, scope))

    def optional(self, node: Expression | None, scope: Scope = FLOW) -> Code | None:
        return None if node is None else self.number(node, scope)

    def numeric(self, code: Code) -> Code:
        return code if code.kind < Kind.TEXT else Code(call("number", code))

    def whole(self, code: Code) -> Code:
        code = self.numeric(code)
        if code.kind <= Kind.WHOLE:
            return code
        if is_literal(code):
            return self._literal(arithmetic.whole(float(code.text)))
        return Code(call("whole", code), Kind.WHOLE)

    def truncated(self, code: Code) -> Code:
        return self.whole(code) if self.truncates and code.kind < Kind.TEXT else code

    def truth(self, code: Code) -> Code:
        if code.kind is Kind.TRUTH:
            return code
        return code.nonzero or comparison(self.numeric(code), "!=", numeral(0))

    def compare(self, left: Code, operator: str, right: Code) -> Code:
        left, right = self.numeric(left), self.numeric(right)
        if is_literal(left) and (right.kind is Kind.TRUTH or right.nonzero):
            left, operator, right = right, _MIRRORED.get(operator, operator), left
        if left.kind is Kind.TRUTH or left.nonzero:
            test = operator, integer(right)
            if test in _NONZERO[left.kind]:
                return self.truth(left)
            if test in _ZERO[left.kind]:
                return negated(self.truth(left))
        return comparison(left, operator, right)

    def bounded(self, node: Expression, scope: Scope) -> Code:
        """A value for a plain assignment. Products could grow without end as Python's integers."""
        code = self.exact(node, scope)
        can_grow = any(map(_can_grow, nodes.walk(node)))
        return Code(call("bounded", code), code.kind) if can_grow else code

    def waiting(self, condition: Code, roots: list[Expression]) -> Code:
        """A condition as a transaction waits on it."""
        return condition

    def scaled(self, factor: Code, function: Code) -> Code:
        """A × FN. The function keeps its fraction, and only the product is truncated."""
        product = self._arithmetic("*", self.numeric(factor), self.numeric(function), FLOW)
        return self.truncated(product)

    # Entities

    def entity(self, kind: str, node: Expression, scope: Scope = FLOW) -> str:
        if kind == "matrix" and isinstance(node, nodes.Name) and node.name in scope.matrices:
            return scope.locals[node.name].text
        key = self.static_key(node, scope)
        if kind == "stream" and not isinstance(key, int):
            return call("self.rn", self.number(node, scope))
        if key is None:
            return call(f"self.{kind}", self.number(node, scope))
        return self.handle(kind, key) if scope.handles else self.look_up(kind, key)

    def static_key(self, node: Expression, scope: Scope) -> Key | None:
        is_local = isinstance(node, nodes.Name) and node.name in scope.locals
        return None if is_local else self.program.key(node)

    def look_up(self, kind: str, key: Key, *arguments: object, method: str = "") -> str:
        """The call that finds an entity or, with arguments, defines it."""
        method = method or ("rn" if kind == "stream" else kind)
        return call(f"self.{method}", literal(key), *arguments, number=self.fixed_number(kind, key))

    def fixed_number(self, kind: str, key: Key) -> object:
        """A name's number, in a dialect that gives it out before the run."""
        return None

    # Parameters, savevalues and matrices, which some dialects have in several types

    def cell(self, family: str, node: Expression, scope: Scope) -> str:
        return self.entity(CLASSES[family].entity, node, scope)

    def cell_key(self, family: str, key: Key) -> Key:
        return key

    def preamble(self) -> list[str]:
        """What `setup` must say about the cells before all else."""
        return []

    def keeps_fraction(self, node: nodes.Sna) -> bool:
        """Whether it is spared where SNAs are truncated."""
        return False

    def for_cell(self, code: Code, kind: str, family: str, node: Expression, scope: Scope) -> Code:
        """A value as a cell of this type holds it."""
        return self.truncated(code)

    def is_stepwise(self, variable: Instruction) -> bool:
        """VARIABLE truncates each step where the dialect truncates, FVARIABLE only the result."""
        return self.truncates and not variable.verb.keeps_fraction

    def formula(self, variable: Instruction) -> Code:
        stepwise = self.is_stepwise(variable)
        scope = replace(MODEL, arithmetic="stepwise" if stepwise else "real")
        code = self.value(variable["formula"], scope)
        code = self.whole(code) if stepwise and code.kind < Kind.TEXT else code
        return self.truth(code) if variable.verb.holds is Kind.TRUTH else code

    def handle(self, kind: str, key: Key) -> str:
        if definitions := self.program.defining(kind, key):
            key = definitions[0].key
        self.handles[kind, key] = attribute = f"self.{self.identifiers.entity(kind, key)}"
        self.mentioned.add(attribute)
        return attribute

    def user_variable(self, name: str) -> str:
        self.mentioned.add(attribute := f"self.{self.identifiers.user_variable(name)}")
        return attribute

    def parameter(self, node: Expression, scope: Scope = FLOW, family: str = "P") -> str:
        """The key of a parameter in `xact.p`."""
        key = self.static_key(node, scope)
        if key is None or (isinstance(key, str) and self.program.is_user_variable(key)):
            return call("self.parameter", self.number(node, scope))
        return literal(key)

    def parameter_key(self, node: Expression, scope: Scope, family: str) -> str:
        """The key of a parameter that the runtime or another transaction sets or reads."""
        return self.parameter(node, scope, family)

    def place(self, node: Expression, scope: Scope, family: str) -> str:
        """Where a parameter is kept."""
        return f"{scope.xact}.p[{self.parameter(node, scope, family)}]"

    def function(self, node: Expression, scope: Scope = FLOW) -> Code:
        """A function's value, before any truncation."""
        key = self.static_key(node, scope)
        if key is None:
            kind = self.stored("function", Kind.NUMBER)
            return Code(call("self.fn", self.number(node, scope)), kind)
        kinds = [self._function_kind(f) for f in self.program.defining("function", key)]
        return Code(f"{self.handle('function', key)}()", max(kinds, default=Kind.NUMBER))

    def _function_kind(self, function: Instruction) -> Kind:
        if function.keyword("shape") == "C":
            return Kind.NUMBER
        kind = Kind.WHOLE
        for _, y in function.points:
            if isinstance(y, nodes.Number):
                kind = max(kind, Kind.WHOLE if y.value % 1 == 0 else Kind.NUMBER)
            else:
                kind = max(kind, self.stored("function", Kind.NUMBER))
        return kind

    def variable(self, node: Expression, scope: Scope) -> Code:
        key = self.static_key(node, scope)
        definitions = [] if key is None else self.program.defining("variable", key)
        kind = max(map(self.variable_kind, definitions), default=self.stored("variable"))
        if key is not None and len(definitions) == 1:
            method = self.handle("variable", key)
            return Code(f"{method}()", kind, method=method)
        return Code(call("self.v", self.number(node, scope) if key is None else literal(key)), kind)

    def variable_kind(self, variable: Instruction) -> Kind:
        return Kind.TRUTH if variable.verb.holds is Kind.TRUTH else self.stored("variable")

    def stored(self, holder: str, kind: Kind | None = None) -> Kind:
        """The kind of a value that has been through a parameter, savevalue or the like."""
        if holder in self.program.text_holders:
            return Kind.ANY
        return kind or (Kind.WHOLE if self.truncates else Kind.NUMBER)

    # Expressions

    def exact(self, node: Expression, scope: Scope = FLOW) -> Code:
        """The expression's value before the operand as a whole is truncated."""
        if self.program.valueless and nodes.children(node):
            scope = replace(scope, in_expression=True)
        match node:
            case nodes.Number(value):
                return self._literal(value)
            case nodes.String(text):
                return Code(literal(text), Kind.TEXT, constant=text)
            case nodes.Group(inner):
                return self.exact(inner, scope)
            case nodes.Name(name):
                return self.name(name, scope)
            case nodes.Relative(offset):
                return self._literal((scope.block.number if scope.block else 0) + offset)
            case nodes.Sna():
                code = self.sna(node, scope)
                return code if self.keeps_fraction(node) else self.truncated(code)
            case nodes.Unary("~", operand):
                return negated(self.numeric(self.exact(operand, scope)))
            case nodes.Unary(_, operand):
                return minus(self._term(operand, scope))
            case nodes.Binary(operator, left, right):
                powers, first = self._powers, self._term(left, scope)
                if operator == "^" and self._powers > powers:
                    first = replace(first, holds_power=True)
                second = self._term(right, scope)
                code = self._binary(operator, first, second, scope)
                if nonzero := self.nonzero(node, first, second):
                    code = replace(code, nonzero=nonzero)
                self._powers += code.level is Level.POWER
                return code
            case nodes.Call():
                return self.call(node, scope)
        raise AssertionError(f"checking lets no {node} through")

    def nonzero(self, node: nodes.Binary, left: Code, right: Code) -> Code | None:
        """A simpler way to say that an operation on whole numbers is not 0."""
        return None

    def _literal(self, value: float) -> Code:
        kind = Kind.NUMBER if isinstance(value, float) else Kind.WHOLE if value < 0 else Kind.COUNT
        return numeral(value, kind)

    def name(self, name: str, scope: Scope) -> Code:
        if name in scope.locals:
            return scope.locals[name]
        if self.program.is_user_variable(name):
            # An EQU name is a parameter, so it may be given a fraction.
            return Code(self.user_variable(name), self.stored(name, Kind.NUMBER))
        if (meant := self.program.undefined_times.get(name)) is not None:
            return Code(call("self.undefined", literal(name), literal(meant) if meant else None))
        if name in self.program.valueless and scope.in_expression:
            return Code(call("self.undefined", literal(name)))
        return Code(call("self.named", literal(name)), Kind.COUNT)

    def sna(self, node: nodes.Sna, scope: Scope) -> Code:
        family = ATOMS[node.family] if node.of is None else CLASSES[node.family]
        kind = self.stored(family.entity) if family.kind is Kind.ANY else family.kind
        if node.family in CLOCKS and self.truncates:
            kind = Kind.WHOLE
        subject = ""
        if node.of is not None:
            if family.entity in ("function", "variable"):
                reader = self.function if family.entity == "function" else self.variable
                code = reader(node.of, scope)
                if scope.xact == MEMBER:
                    code = Code(f"member.evaluate({deferred(code)})", code.kind)
                return self.truth(code) if node.family == "BV" else code
            subject = self._subject(node, node.of, scope)
        text = family.python.format(subject, xact=scope.xact)
        if node.subscripts:
            text += f"[{', '.join(self.number(index, scope).text for index in node.subscripts)}]"
        if family.per_mille:
            return Code(f"1000 * {text}", kind, Level.PRODUCT)
        return negated(Code(text, kind)) if family.negated else Code(text, kind)

    def _subject(self, node: nodes.Sna, of: Expression, scope: Scope) -> str:
        if node.entity == "parameter":
            return self.parameter(of, scope, node.family)
        if node.entity != "block":
            return self.cell(node.family, of, scope)
        if isinstance(of, nodes.Name) and of.name not in scope.locals and node.family != "MB":
            is_label = of.name in self.program.labels or self.undefined_label(of)
            return literal(of.name) if is_label else self.number(of, scope).text
        return self.number(of, scope).text

    def undefined_label(self, node: Expression | None) -> str:
        """The name, if a destination is one that nothing defines."""
        if not isinstance(node, nodes.Name) or node.name in self.program.labels:
            return ""
        return "" if self.program.is_user_variable(node.name) else node.name

    def call(self, node: nodes.Call, scope: Scope) -> Code:
        if node.name in self.program.definitions["procedure"]:
            method = f"self.{self.identifiers.entity('procedure', node.name)}"
            given = (self.exact(argument, scope) for argument in node.arguments)
            return Code(call(method, *given), self.stored(node.name, Kind.NUMBER))
        if (builtin := LIBRARY.get(node.name)) is None:
            return Code(call("self.undefined_procedure", literal(node.name)))
        letters = builtin.arguments.rstrip("*")
        letters += letters[-1:] * (len(node.arguments) - len(letters))
        function, pairs = builtin.python, list(zip(letters, node.arguments, strict=True))
        if function == "whole" and not self.program.dialect.whole_numbers:
            function = "int"  # the vendors cut the binary value, and `whole` the decimal one
        if builtin.draws:
            function = self.entity("stream", pairs.pop(0)[1], scope) + function
        arguments = [self._argument(letter, argument, scope) for letter, argument in pairs]
        kind = builtin.kind
        if node.name == "NOT":
            return negated(arguments[0])
        if node.name == "ABS":
            kind = max(arguments[0].kind, Kind.COUNT)
        text = function.format(*arguments) if "{" in builtin.python else call(function, *arguments)
        return Code(text, kind)

    def _argument(self, letter: str, node: Expression, scope: Scope) -> Code:
        if letter == "p":
            return Code(self.parameter(node, scope))
        if letter == "m":
            return Code(self.entity("matrix", node, scope))
        code = self.exact(node, scope)
        return self.numeric(code) if letter == "n" else code

    def _term(self, node: Expression, scope: Scope) -> Code:
        if isinstance(node, nodes.Name) and node.name in scope.unset:
            return Code(call("self.unspecified", literal(node.name)))
        code = self.numeric(self.exact(node, scope))
        return self.whole(code) if scope.arithmetic == "stepwise" else code

    def _binary(self, operator: str, left: Code, right: Code, scope: Scope) -> Code:
        if operator in COMPARISONS:
            return self.compare(left, COMPARISONS[operator], right)
        if operator in "&|":
            return joined("and" if operator == "&" else "or", self.truth(left), self.truth(right))
        return self._arithmetic(operator, left, right, scope)

    def _arithmetic(self, operator: str, left: Code, right: Code, scope: Scope) -> Code:
        kind = max(left.kind, right.kind, Kind.WHOLE if operator == "-" else Kind.COUNT)
        if operator == "/":
            return self.divide(left, right, scope)
        if operator in "\\@":
            symbol, function = ("%", "remainder") if operator == "@" else ("//", "quotient")
            if kind is Kind.COUNT and (integer(right) or 0) > 0:
                return _infix(left, symbol, right, Level.PRODUCT, kind)
            return Code(call(function, left, right), Kind.WHOLE)
        if operator == "^":
            if integer(right) in (2, 3) and not left.holds_power:
                return Code(f"{left.within(Level.ATOM)} ** {right}", kind, Level.POWER)
            return Code(call("power", left, right))
        return _infix(left, operator, right, Level.PRODUCT if operator == "*" else Level.SUM, kind)

    def divide(self, left: Code, right: Code, scope: Scope) -> Code:
        if scope.arithmetic == "stepwise":
            return self._arithmetic("\\", left, right, scope)
        return _infix(left, "/", right, Level.PRODUCT, Kind.NUMBER)


def _infix(left: Code, symbol: str, right: Code, level: Level, kind: Kind) -> Code:
    return Code(f"{left.within(level)} {symbol} {right.within(level + 1)}", kind, level)


def _can_grow(node: Expression) -> bool:
    if not isinstance(node, nodes.Binary):
        return False
    has_constant = isinstance(node.left, nodes.Number) or isinstance(node.right, nodes.Number)
    return node.operator == "^" or (node.operator == "*" and not has_constant)


def is_draw(node: Expression) -> bool:
    """Whether it calls a distribution of the library, whose first argument is a stream."""
    return isinstance(node, nodes.Call) and node.name in LIBRARY and LIBRARY[node.name].draws


def deferred(code: Code) -> str:
    """A callable that evaluates the code each time it is called."""
    return code.method or f"lambda: {code}"
