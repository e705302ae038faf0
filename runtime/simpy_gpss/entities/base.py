"""What all entities have: a name and a number, a retry chain, and statistics over time."""

from __future__ import annotations

from typing import Any

from ..core import Row
from ..core.arithmetic import ratio
from ..core.errors import Stop
from ..core.occupancy import Occupancy
from .context import Context, RetryChain, Watcher


class Entity(RetryChain):
    """The base of all entities. Each gets its number, and a row in the report, on first use."""

    __slots__ = ("_is_heeded", "_number", "context", "name", "used")

    kind = "entity"

    def __init__(self, context: Context, name: str, number: int) -> None:
        RetryChain.__init__(self, "")
        self.context = context
        self.name = name
        self._number = number
        self.used = False
        """Whether the model has used the entity, which then has a row in the report."""
        self._is_heeded = True
        """Whether `note_change` may have anything to do."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name or self._number}"

    def __repr__(self) -> str:
        return f"<{self}>"

    @property
    def number(self) -> int:
        """The entity's number; 0 for a named entity that has not been given one yet."""
        if not self._number and self.context.acting:
            self._number = self.context.names.number(self.name)
        return self._number or self.context.names.numbers.get(self.name, 0)

    def foreign_use(self) -> Stop:
        """The error for a block of another model, which has another clock."""
        return Stop(
            f"{self} belongs to another model; models share only a simpy.Resource that each is"
            " given with resources={name: resource}"
        )

    def call(self, name: str) -> None:
        self.name = self.name or name

    def use(self) -> None:
        if not self._number:
            self._number = self.context.names.number(self.name)
        self.used = True

    def _read(self) -> None:
        context = self.context
        if not self.used and context.acting:
            self.use()
        if context.recording:
            context.note(self)
        elif context.counts_work:
            context.count_read()
        elif not context.acting and context.is_another_testing():
            raise self.foreign_use()

    def enlist(self, waiter: Watcher) -> None:
        RetryChain.enlist(self, waiter)
        self._is_heeded = True

    def note_change(self) -> None:
        if not self.used:
            self.use()
        if self.context.counts_work:
            self.context.count_change()
        elif not self.waiters:
            self._is_heeded = False
        if self.waiters:
            self.wake()

    @property
    def changed(self) -> Any:
        """In a plain model, an event that fires at the entity's next change."""
        return self.context.next_change(self)

    def count_waiting(self) -> int:
        """Count those who wait at the entity, or on a condition that reads it."""
        return self.retrying()

    def forget(self, holder: Any) -> None:
        """Drop the claim or the membership of a transaction that ends."""

    def reset(self) -> None:
        """RESET: restart the statistics."""

    def clear(self) -> None:
        """CLEAR: return to the state before the run."""
        self.reset()

    def row(self) -> Row:
        return {"retry": self.retrying()}


class Occupied(Entity):
    """An entity with a content, and statistics on it."""

    __slots__ = ("occupancy",)

    def __init__(self, context: Context, name: str, number: int) -> None:
        Entity.__init__(self, context, name, number)
        self.occupancy = Occupancy()

    def clear(self) -> None:
        self.occupancy.restart(0, self.context.look())
        self.reset()

    def reset(self) -> None:
        self.occupancy.restart(self.occupancy.content, self.context.look())

    def _area(self) -> float:
        context = self.context
        if context.recording and context.dialect.retests_averages:
            context.note_time(context.clock)
        return self.occupancy.area_at(context.look())

    def _mean_content(self) -> float:
        return ratio(self._area(), self.context.look() - self.context.reset_at)

    @property
    def content(self) -> int:
        """The present content, in units or transactions: the SNA Q, S, F or CH."""
        self._read()
        return self.occupancy.content + self._held_elsewhere()

    def _held_elsewhere(self) -> int:
        return 0

    @property
    def entries(self) -> int:
        """The number of entries since the last RESET: the SNA QC, SC, FC or CC."""
        self._read()
        return self.occupancy.entries

    @property
    def max(self) -> int:
        """The greatest content since the last RESET: the SNA QM, SM or CM."""
        self._read()
        return self.occupancy.max

    @property
    def mean_content(self) -> float:
        """The content averaged over the time since the last RESET: the SNA QA, SA or CA."""
        self._read()
        return self._mean_content()

    @property
    def mean_time(self) -> float:
        """The mean length of a stay, unfinished ones included: the SNA QT, ST, FT or CT."""
        self._read()
        return ratio(self._area(), self.occupancy.entries)

    def row(self) -> Row:
        return {
            "entries": self.occupancy.entries,
            "content": self.occupancy.content,
            "max": self.occupancy.max,
            "mean_content": self._mean_content(),
            "mean_time": ratio(self._area(), self.occupancy.entries),
            "retry": self.retrying(),
        }
