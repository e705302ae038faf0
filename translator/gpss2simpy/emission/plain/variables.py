"""What a transaction carries, as the local variables of a process."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from ...checking.program import Program
from ...python.identifiers import base_name, local_names
from .subjects import Subject

PRIORITY, ARRIVED, FAMILY, WAY, LEFT, FOUND, REQUEST, DELAY = _OURS = (
    "priority", "arrived", "family", "way", "left", "found", "request", "delay",
)  # fmt: skip
_TAKEN = (*_OURS, "plain", "simpy", "dataclass", "IntEnum", "next", "sum", "_")


class Variable(NamedTuple):
    annotation: str
    initial: str = ""
    """Its value in a new transaction."""
    is_inherited: bool = True
    """Otherwise a SPLIT's copy has the initial value."""
    is_decks: bool = False


class Variables(dict[str, Variable]):
    """By name, in the order in which a method takes them."""

    def __init__(self, program: Program) -> None:
        self._names = local_names()
        for name in _TAKEN:
            self._names.claim(name, name)
        self._has_one_queue = len(program.used["queue"]) == 1
        self._held = "Value" if "parameter" in program.text_holders else "float"
        self[PRIORITY] = Variable("float")
        self[ARRIVED] = Variable("float", "self.env.now")
        self[FAMILY] = Variable("plain.Family", "plain.Family(self)")
        self[WAY] = self[LEFT] = self[FOUND] = Variable("Value")

    def _declare(self, thing: Hashable, wishes: list[str], variable: Variable) -> str:
        name = self._names.claim(thing, *wishes)
        self.setdefault(name, variable)
        return name

    def parameter(self, identity: str, wish: str) -> str:
        variable = Variable(self._held, "0", is_decks=True)
        return self._declare(
            ("parameter", identity), [base_name(wish), f"{base_name(wish)}_"], variable
        )

    def request(self, resource: Subject, written: object) -> str:
        variable = Variable("plain.Request")
        return self._declare(resource, [f"{_stem(resource, written)}_request"], variable)

    def place(self, queue: Subject, written: object) -> str:
        wishes = ["place"] * self._has_one_queue + [f"{_stem(queue, written)}_place"]
        return self._declare(queue, wishes, Variable("plain.Place | None", "None", False))

    def processes(self, step: int, wish: str, is_list: bool) -> str:
        variable = Variable("list[simpy.Process]" if is_list else "simpy.Process")
        return self._declare(("processes", step), [wish], variable)

    def in_order(self, names: set[str]) -> list[str]:
        return [name for name in self if name in names]


def _stem(entity: Subject, written: object) -> str:
    if isinstance(written, str):
        return base_name(written).rstrip("_")
    return entity.kind if entity.is_computed else f"{entity.kind}_{entity.key}"
