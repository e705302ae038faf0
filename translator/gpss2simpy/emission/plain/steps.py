"""The graph of plain statements, and the variables that each of them needs."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from ...checking.program import Instruction, Program
from ...flow.graph import Choice, Part, Perform, reached, walk
from ...python.code import Code
from ...python.comments import prose
from ...python.statements import Item, Remark, descend, text_of
from .variables import Variables

STRIDE = 2**20
"""A block's steps are numbered from this times its number, which keeps the deck's order."""


def block_of(program: Program, step: int) -> Instruction:
    return program.blocks[step // STRIDE - 1]


@dataclass
class Arrive:
    """A process begins, and sets the variables that it will read."""

    arguments: frozenset[str] = frozenset()
    """The variables that it takes as arguments, since a recorded arrival may bring them."""


@dataclass
class Store:
    name: str
    value: Code
    operator: str = "="
    has_effect: bool = False
    """Whether the value must be evaluated even if nothing reads it."""


@dataclass
class Take:
    """A request, or the beginning of a stay in a queue."""

    name: str
    """What pairs it with a `Give`; for a request, its variable."""
    opening: str
    """The expression for a `with` statement."""
    is_queue: bool = False
    is_watched: bool = False
    """Whether others could tell if it changed places with the statement beside it."""


@dataclass
class Give:
    name: str
    resource: str
    is_queue: bool = False


@dataclass
class Start:
    """A SPLIT."""

    head: int
    count: Code
    serial: str = ""
    """Where the parameter is kept that numbers the copies."""
    kept_as: str = ""
    """The variable for the processes, if their parent waits for them."""


@dataclass
class Assemble:
    count: Code


@dataclass
class Countdown:
    name: str


@dataclass
class Terminate:
    count: Code


class Fail:
    pass


Purpose: TypeAlias = Arrive | Store | Take | Give | Start | Assemble | Countdown | Terminate | Fail


@dataclass
class Step:
    items: list[Item] = field(default_factory=list)
    test: Code | None = None
    ways: list[int] = field(default_factory=list)
    """With a test, where it goes if that holds, and where else."""
    remark: Remark = field(default_factory=Remark)
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    waits: bool = False
    purpose: Purpose | None = None
    adds: set[str] = field(default_factory=set)
    """The variables that it adds to, which GPSS lets start from 0."""

    def targets(self) -> list[int]:
        return self.ways

    def is_counted(self) -> bool:
        return isinstance(self.purpose, Countdown)

    def does_nothing(self) -> bool:
        return not (self.items or self.test or self.purpose)

    def only_tests(self) -> bool:
        return self.test is not None and not (self.items or self.purpose or self.waits)

    def acts_like(self, other: Step) -> bool:
        """Whether the two have the same statements and purpose, wherever they lead."""
        own, others = ([*map(text_of, descend(step.items))] for step in (self, other))
        return own == others and self.purpose == other.purpose

    def may_visit(self) -> bool:
        """Whether a log of visits, with the process's parameters, may get a row here."""
        texts = (text_of(item) for item in self.items)
        return isinstance(self.purpose, Take) or any(".get(" in t or ".link(" in t for t in texts)

    def onward(self) -> list[int]:
        """The steps that follow, including where a SPLIT's copies start."""
        return [*self.ways, self.purpose.head] if isinstance(self.purpose, Start) else self.ways


class Graph(dict[int, Step]):
    def __init__(self) -> None:
        self.mentioned: set[int] = set()
        """The steps to which one process can send another."""

    def mention(self, head: int) -> str:
        """Text that stands for the method at this step, until `with_names` puts that in."""
        self.mentioned.add(head)
        return f"\0{head}\0"

    def add_beside(self, number: int, step: Step) -> int:
        """A further step for the block of this one."""
        while number in self:
            number += 1
        self[number] = step
        return number

    def steps_in(self, parts: list[Part]) -> list[Step]:
        return [self[part.node] for part in walk(parts) if isinstance(part, Perform | Choice)]

    def reached_from(self, starts: Iterable[int]) -> set[int]:
        return reached(starts, lambda number: self[number].onward())

    def may_visit_after(self, step: Step) -> bool:
        """Whether a visit may be logged after this step. Ask only once the graph is final."""
        return any(map(self.may_visit_from, step.ways)) or bool(self.mentioned)

    def may_visit_from(self, number: int) -> bool:
        """Whether a visit may be logged from this step on. Ask only once the graph is final."""
        return not self._before_visits.isdisjoint([number, *self.mentioned])

    def count_writes(self) -> Counter[str]:
        return Counter(name for step in self.values() for name in step.writes)

    @cached_property
    def writes(self) -> Counter[str]:
        """How many steps set each variable. Ask only once the graph is final."""
        return self.count_writes()

    @cached_property
    def ever_read(self) -> set[str]:
        """The variables that any step reads. Ask only once the graph is final."""
        return {name for step in self.values() for name in step.reads | step.adds}

    @cached_property
    def _before_visits(self) -> set[int]:
        return self.leading_to_visits()

    def leading_to_visits(self) -> set[int]:
        visits = (number for number, step in self.items() if step.may_visit())
        return reached(visits, self.entrances().__getitem__)

    def entrances(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for number, step in self.items():
            for way in step.onward():
                found[way].append(number)
        return found

    def tidy(self, entries: Iterable[int]) -> None:
        """Go straight past the steps that only jump, and drop what is never reached."""
        for step in self.values():
            step.ways = [self._past_jumps(way) for way in step.ways]
            if isinstance(step.purpose, Start):
                step.purpose.head = self._past_jumps(step.purpose.head)
        for number in self.keys() - self.reached_from([*entries, *self.mentioned]):
            del self[number]

    def _past_jumps(self, number: int) -> int:
        passed = set()
        while number not in passed and (step := self[number]).does_nothing() and step.ways:
            if prose(step.remark.above) or number in self.mentioned:
                break
            passed.add(number)
            number = step.ways[0]
        return number

    def unshare(self, ends: Iterable[int]) -> None:
        """Give each way to one of these steps a copy of its own."""
        entrances = self.entrances()
        for end in list(ends):
            spare = end
            for number in [*dict.fromkeys(n for n in entrances[end] if end in self[n].ways)][1:]:
                spare = self.add_beside(spare, replace(self[end], ways=[*self[end].ways]))
                self[number].ways = [spare if way == end else way for way in self[number].ways]

    def needs(self, variables: Variables, adding_reads: bool = True) -> dict[int, set[str]]:
        """By step, the variables that are read from there on before they are set."""
        needed: dict[int, set[str]] = {number: set() for number in self}
        entrances, pending = self.entrances(), sorted(self)
        while pending:
            step = self[number := pending.pop()]
            found = step.reads.union(*(needed[way] - step.writes for way in step.ways))
            found |= step.adds if adding_reads else set()
            if isinstance(step.purpose, Arrive):
                found &= step.purpose.arguments
            if isinstance(step.purpose, Start):
                found |= {n for n in needed[step.purpose.head] if variables[n].key}
            if found != needed[number]:
                needed[number] = found
                pending += entrances[number]
        return needed


def with_names(text: str, name_of: Callable[[int], str]) -> str:
    """No text from a deck has a bare NUL in it, since `literal` escapes that."""
    return re.sub("\0([0-9]+)\0", lambda found: name_of(int(found[1])), text)
