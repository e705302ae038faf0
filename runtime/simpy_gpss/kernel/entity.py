"""What all entities have: a name and a number, a retry chain, and statistics over time."""

from __future__ import annotations

from ..core import Row
from ..core.arithmetic import ratio
from ..core.errors import Stop
from ..core.occupancy import Occupancy
from .lines import RetryChain, Waiter
from .scheduler import Scheduler


class Entity(RetryChain):
    """The base of all entities. Each gets its number, and a row in the report, on first use."""

    __slots__ = ("_is_heeded", "_number", "name", "scheduler", "used")

    kind = "entity"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        RetryChain.__init__(self, "")
        self.scheduler = scheduler
        self.name = name
        self._number = number
        self.used = False
        """Whether the model has used the entity, which then has a row in the report."""
        self._is_heeded = True
        """Whether `changed` may have anything to do."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name or self._number}"

    def __repr__(self) -> str:
        return f"<{self}>"

    @property
    def number(self) -> int:
        """The entity's number; 0 for a named entity that has not been given one yet."""
        if not self._number and self.scheduler.acting:
            self._number = self.scheduler.names.number(self.name)
        return self._number or self.scheduler.names.numbers.get(self.name, 0)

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
            self._number = self.scheduler.names.number(self.name)
        self.used = True

    def _read(self) -> None:
        scheduler = self.scheduler
        if not self.used and scheduler.acting:
            self.use()
        if scheduler.recording:
            scheduler.note(self)
        elif not scheduler.acting and scheduler.is_another_testing():
            raise self.foreign_use()

    def enlist(self, waiter: Waiter) -> None:
        RetryChain.enlist(self, waiter)
        self._is_heeded = True

    def changed(self) -> None:
        if not self.used:
            self.use()
        if self.waiters:
            self.wake()
        else:
            self._is_heeded = False

    def is_freed_by_holders_only(self) -> bool:
        """Whether only its holders can end a wait for the entity, as far as the run has shown."""
        return True

    def forget(self, xact: Waiter) -> None:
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

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Entity.__init__(self, scheduler, name, number)
        self.occupancy = Occupancy()

    def clear(self) -> None:
        self.occupancy.restart(0, self.scheduler.now)
        self.reset()

    def reset(self) -> None:
        self.occupancy.restart(self.occupancy.content, self.scheduler.now)

    def _area(self) -> float:
        scheduler = self.scheduler
        if scheduler.recording and scheduler.dialect.retests_averages:
            scheduler.note_time(scheduler.clock)
        return self.occupancy.area_at(scheduler.look())

    def _mean_content(self) -> float:
        area = self._area()
        return ratio(area, self.scheduler.now - self.scheduler.reset_at)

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
