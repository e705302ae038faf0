"""Python identifiers for a deck's names."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cache
from itertools import chain

import simpy_gpss

from ..checking.program import Key, Program

IMPORTABLE = (*(n for n in simpy_gpss.__all__ if n not in ("Experiment", "replicate")), "math")
_LOCALS = ("self", "xact", "member", "n", "value", "count", "seed", "env", "limits")
_BUILTINS = (
    "abs",
    "bool",
    "callable",
    "dict",
    "float",
    "int",
    "list",
    "max",
    "min",
    "range",
    "str",
    "super",
)
_NEVER = frozenset((*keyword.kwlist, *IMPORTABLE, *_BUILTINS, "l"))


@cache
def _model_attributes() -> frozenset[str]:
    return frozenset(dir(simpy_gpss.Model()))


def base_name(name: str) -> str:
    """Lower case, in the form to which Python normalizes identifiers."""
    text = unicodedata.normalize("NFKC", name.lstrip("&")).lower()
    text = "".join(char if f"a{char}".isidentifier() else "_" for char in text).lstrip("_")
    text = unicodedata.normalize("NFKC", text)
    return text if text.isidentifier() else f"n{text}"


class Namespace:
    """Hands out one identifier for each thing, and never the same for two."""

    def __init__(self, reserved: frozenset[str] = frozenset()) -> None:
        self._taken = set(reserved | _NEVER)
        self._given: dict[Hashable, str] = {}
        self._serials: Counter[str] = Counter()

    def claim(self, thing: Hashable, *wishes: str) -> str:
        if thing not in self._given:
            name = next((wish for wish in wishes if wish not in self._taken), wishes[-1])
            while name in self._taken:
                self._serials[wishes[-1]] += 1
                name = f"{wishes[-1].rstrip('_')}_{self._serials[wishes[-1]] + 1}"
            self._taken.add(name)
            self._given[thing] = name
        return self._given[thing]


def local_names() -> Namespace:
    return Namespace(frozenset(_LOCALS))


class Identifiers:
    """The attributes of the generated class."""

    def __init__(
        self,
        program: Program,
        reserved: frozenset[str] = frozenset(),
        meanings: Mapping[tuple[str, Key], str] | None = None,
        unread: Collection[Key] = (),
        labels_yield: bool = False,
    ) -> None:
        """`meanings` has better names for some entities. `unread` EQU names get no attribute.

        With `labels_yield`, an entity keeps its bare name although a block has the same.
        """
        self._attributes = Namespace(_model_attributes() | reserved)
        self.parameters = local_names()
        """The keywords of `setup`."""
        kinds: dict[str, Iterable[Key]] = {
            **program.used,
            "label": () if labels_yield else program.labels,
        }
        self._uses = Counter(
            key
            for kind, keys in kinds.items()
            if kind not in ("parameter", "stream")
            for key in keys
        )
        own = {base_name(str(key)) for key in chain(self._uses, *program.definitions.values())}
        shared = Counter((meanings or {}).values())
        self._meanings = {
            entity: name
            for entity, name in (meanings or {}).items()
            if name not in own and shared[name] == 1
        }
        settable = ("name", "storage", "savevalue", "switch", "ampervariable")
        self._values = {
            base_name(str(key))
            for kind in settable
            for key in (*program.used.get(kind, ()), *program.definitions.get(kind, ()))
        }
        for name in (
            *(name for name in program.definitions["name"] if name not in unread),
            *program.changing,
            *program.definitions["ampervariable"],
        ):
            self.user_variable(str(name))

    def meaning(self, kind: str, key: Key) -> str:
        """The better name for an entity that the deck only numbers, if there is one."""
        return self._meanings.get((kind, key), "")

    def user_variable(self, name: str) -> str:
        base = base_name(name)
        return self._attributes.claim(("name", name), base, f"{base}_")

    def entity(self, kind: str, key: Key, version: int = 0) -> str:
        """A name that several kinds share gets its kind as a suffix in each."""
        if isinstance(key, int):
            wishes = [f"rn{key}" if kind == "stream" else f"{kind}_{key}"]
        else:
            base = base_name(key)
            wishes = [base] * (self._uses[key] < 2) + [f"{base.rstrip('_')}_{kind}"]
        if meaning := self._meanings.get((kind, key)):
            wishes.insert(0, meaning)
        return self._attributes.claim((kind, key, version), *wishes)

    def method(self, number: int, label: str, fallback: str) -> str:
        base = base_name(label) if label and not label.isdigit() else fallback
        return self._attributes.claim(("block", number), base, f"{base.rstrip('_')}_block")

    def spare_parameter(self, name: str, otherwise: str) -> str:
        """A keyword of `setup` that leaves its name to a value of the deck that may want it."""
        wishes = [name] * (name not in self._values) + [otherwise]
        return self.parameters.claim(("spare", name, otherwise), *wishes)

    def own(self, thing: Hashable, *wishes: str) -> str:
        """An attribute for something that has no name in the deck."""
        return self._attributes.claim(thing, *wishes)


def class_name(stem: str) -> str:
    words = re.findall(r"[^\W_]+", base_name(f"a_{stem}")[2:])
    name = "".join(word.capitalize() for word in words)
    name = unicodedata.normalize("NFKC", name)
    if not name.isidentifier():
        name = f"Deck{name}" if f"Deck{name}".isidentifier() else "Deck"
    return name if is_class_name(name) else f"{name}Deck"


def is_class_name(name: str) -> bool:
    """Whether a generated file may give it to its class."""
    return name.isidentifier() and name not in _NEVER and name not in ("Exception", "BaseException")
