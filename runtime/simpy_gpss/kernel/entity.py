"""What all entities have: a name and a number, a retry chain, and statistics over time."""

from __future__ import annotations

from ..core import Row
from ..core.arithmetic import ratio
from ..core.errors import Stop
from ..core.occupancy import Occupancy
from .lines import RetryChain, Waiter
from .scheduler import Scheduler


class Entity(RetryChain):
    """A handle. It gets its number, and a row in the report, when the model first uses it."""

    __slots__ = ("_is_heeded", "_number", "name", "scheduler", "used")

    kind = "entity"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        RetryChain.__init__(self, "")
        self.scheduler = scheduler
        self.name = name
        self._number = number
        self.used = False
        self._is_heeded = True
        """Whether `changed` may have anything to do."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name or self._number}"

    def __repr__(self) -> str:
        return f"<{self}>"

    @property
    def number(self) -> int:
        """0 for a name that has none yet."""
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
        """As far as the run so far shows."""
        return True

    def forget(self, xact: Waiter) -> None:
        """A transaction that has a claim here, or is a member, ends."""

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
        self._read()
        return self.occupancy.content + self._held_elsewhere()

    def _held_elsewhere(self) -> int:
        return 0

    @property
    def entries(self) -> int:
        self._read()
        return self.occupancy.entries

    @property
    def max(self) -> int:
        self._read()
        return self.occupancy.max

    @property
    def mean_content(self) -> float:
        self._read()
        return self._mean_content()

    @property
    def mean_time(self) -> float:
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
