"""What a transaction carries: as local variables where that will do, else on its process."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from ...checking.program import Program
from ...python.identifiers import base_name, local_names
from .subjects import Subject
from .value_names import parameter_names

ARRIVED, WAY, FOUND, REQUEST, DELAY = _OURS = "arrived", "way", "found", "request", "gap"
REQUEST_TYPE = "plain.AnyRequest"
_TAKEN = (*_OURS, "any", "all", "plain", "simpy", "IntEnum", "next", "sum", "made", "each", "_")


@dataclass
class Findings:
    """What writing a deck shows about it. The deck is written again until this stays as it is."""

    carried: set[str] = field(default_factory=set)
    """The keys of the parameters, and ARRIVED, that others read or a local variable would lose."""
    carries_all: bool = False
    holds_names: set[str] = field(default_factory=set)
    """The parameters that may hold the number that World gives to a name."""
    numbers_matter: bool = False
    """Whether such a number can reach a figure, so that all names must get theirs as in GPSS."""


@dataclass
class Variable:
    annotation: str
    initial: str = ""
    """The variable's value in a new transaction."""
    key: str = ""
    """The variable's key in `Findings`, if a copy inherits it."""
    is_decks: bool = False


class Variables(dict[str, Variable]):
    """The local ones by name, in the order in which a method takes them."""

    def __init__(self, program: Program) -> None:
        self._names = local_names()
        for name in _TAKEN:
            self._names.claim(name, name)
        self._meanings = parameter_names(program)
        self._named = {base_name(str(key)) for key in program.used["parameter"]}
        self.renamed: dict[str, str] = {}
        """By a parameter's name in the deck, such as P2, its variable if that has another."""
        self._held = "Value" if "parameter" in program.text_holders else "float"
        self[ARRIVED] = Variable("float", "self.clock", ARRIVED)
        self[WAY], self[FOUND] = Variable("Value"), Variable("Value")

    def _declare(self, thing: Hashable, wishes: list[str], variable: Variable) -> str:
        name = self._names.claim(thing, *wishes)
        self.setdefault(name, variable)
        return name

    def parameter(self, key: str, written: str, wish: str = "") -> str:
        """A parameter's variable, named for what it holds but never as another of the deck's."""
        short = base_name(written)
        meaning = base_name(wish) if wish else self._meanings.get(short, short)
        wishes = [meaning] * (meaning not in self._named or meaning == short)
        wishes.append(f"{short}_" if meaning == short else short if wish else f"{meaning}_{short}")
        name = self._declare(("parameter", key), wishes, Variable(self._held, "0", key, True))
        if name != short:
            self.renamed.setdefault(written.upper(), name)
        return name

    def declare_record(self, name: str, annotation: str, fields: Iterable[str]) -> None:
        """No parameter gets the name of one of these further fields, or of a tuple's method."""
        for taken in (*fields, "index"):
            self._names.claim(taken, taken)
        self._declare(("record",), [name], Variable(annotation, key=name, is_decks=True))

    def request(self, resource: Subject, written: object, is_second: bool) -> str:
        stem = resource.kind if resource.is_computed else f"{resource.kind}_{resource.key}"
        stem = base_name(written).rstrip("_") if isinstance(written, str) else stem
        wish = f"{'second_' * is_second}{stem}_request"
        return self._declare((resource, is_second), [wish], Variable(REQUEST_TYPE))

    def spare(self, wish: str, annotation: str = "Value", thing: Hashable = None) -> str:
        """A variable that holds a value from one statement to another."""
        own = f"{wish}_2" if wish in self._named else wish  # or a visit would record it
        return self._declare(("spare", wish, thing), [own], Variable(annotation))

    def in_order(self, names: set[str]) -> list[str]:
        return [name for name in self if name in names]

    def as_parameters(self, names: set[str]) -> dict[str, str]:
        """Those that are local variables, with their annotations."""
        return {name: self[name].annotation for name in self.in_order(names)}
