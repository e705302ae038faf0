"""What all entities have: a name and a number, a retry chain, and statistics over time."""

from __future__ import annotations

from typing import Any

from ..core import Row
from ..core.arithmetic import ratio
from ..core.errors import Stop
from ..core.occupancy import Downtime, Occupancy
from .lines import RetryChain, Waiter
from .scheduler import Scheduler


class Entity(RetryChain):
    """A handle. It gets its number, and a row in the report, when the model first uses it."""

    __slots__ = ("_is_heeded", "_number", "_scheduler", "name", "scheduler", "used")

    kind = "entity"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        RetryChain.__init__(self, "")
        self._scheduler = self.scheduler = scheduler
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
        if not self._number and self._scheduler.acting:
            self._number = self._scheduler.names.number(self.name)
        return self._number or self._scheduler.names.numbers.get(self.name, 0)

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
            self._number = self._scheduler.names.number(self.name)
        self.used = True

    def _read(self) -> None:
        scheduler = self._scheduler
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

    def row(self) -> Row:
        return {"retry": self.retrying()}


class Occupied(Entity):
    """An entity with a content, and statistics on it."""

    __slots__ = ("occupancy",)

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Entity.__init__(self, scheduler, name, number)
        self.occupancy = Occupancy()

    def clear(self) -> None:
        self.occupancy.restart(0, self._scheduler.now)
        self.reset()

    def reset(self) -> None:
        self.occupancy.restart(self.occupancy.content, self._scheduler.now)

    # Callers first ask whether visits are recorded, which spares them the call.

    def log_request(self, visitor: object, number: int, units: int) -> None:
        visits = self._scheduler.visits
        assert visits is not None
        visits.ask(self, visitor, number, units, self._scheduler.now)

    def log_start(self, visitor: object, number: int, units: int) -> None:
        visits = self._scheduler.visits
        assert visits is not None
        visits.begin(self, visitor, number, units, self._scheduler.now)

    def log_end(self, visitor: object, number: int, parent: int, units: int) -> None:
        visits = self._scheduler.visits
        assert visits is not None
        visits.end(self, visitor, number, parent, units, self._scheduler.now)

    def _area(self) -> float:
        scheduler = self._scheduler
        if scheduler.recording and scheduler.dialect.retests_averages:
            scheduler.note_time(scheduler.clock)
        return self.occupancy.area_at(scheduler.look())

    def _mean_content(self) -> float:
        area = self._area()
        return ratio(area, self._scheduler.now - self._scheduler.reset_at)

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


class Equipment(Occupied):
    """What facilities and storages share: a capacity, and times of being unavailable."""

    __slots__ = ("_down_surplus", "_downtime", "_surplus", "_units", "is_available", "share")

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Occupied.__init__(self, scheduler, name, number)
        self._units = 1
        self.is_available = True
        self._downtime = Downtime(0.0)
        self._surplus = self._down_surplus = 0.0
        """What former capacities add to the area under the present one; and while unavailable."""
        self.share: Any = None
        """The bridge's `Share`, if a resource of the host's stands behind it."""

    def share_through(self, share: object, capacity: int) -> None:
        self.share = share
        self._units = capacity

    def check_unshared(self, attempt: str) -> None:
        if self.share is not None:
            raise Stop(
                f"{self} is shared through resources=, so it cannot be {attempt}:"
                " its other users would know nothing of that"
            )

    def _held_elsewhere(self) -> int:
        if self.share is None:
            return 0
        return max(self._units - self.occupancy.content - self.share.room(), 0)

    def serve_next(self, free: int) -> Any:
        """Admit or invite the foremost waiter that `free` units would do for. Returns it or None."""
        raise NotImplementedError

    def clear(self) -> None:
        self.is_available = True
        Occupied.clear(self)

    def reset(self) -> None:
        Occupied.reset(self)
        self._downtime = Downtime(self._scheduler.now)
        self._surplus = self._down_surplus = 0.0

    def _down_totals(self) -> tuple[float, float]:
        area = self._area()  # which brings the clock up to date
        return self._downtime.totals(self.is_available, self._scheduler.now, area)

    def set_available(self, available: bool) -> None:
        if not available:
            self.check_unshared("made unavailable")
        area = self._area()
        self._downtime.switch(self.is_available, self._scheduler.now, area)
        self.is_available = available
        self.changed()
        self._scheduler.restart_scan()

    def make_available(self) -> None:
        self.set_available(True)
        self.pass_on()

    def make_unavailable(self) -> None:
        self.set_available(False)

    def is_freed_by_holders_only(self) -> bool:
        return self.is_available and self.share is None

    def pass_on(self) -> None:
        """Find those who can have it next."""

    def offer(self) -> None:
        """Where nothing is handed over, let the first of those try again."""

    @property
    def available(self) -> bool:
        """Setting it is FAVAIL or SAVAIL, or FUNAVAIL or SUNAVAIL without further operands."""
        self._read()
        return self.is_available

    @available.setter
    def available(self, available: bool) -> None:
        self._scheduler.sync()
        if available and not self.is_available:
            self.make_available()
        elif self.is_available and not available:
            self.make_unavailable()

    @property
    def utilization(self) -> float:
        """A fraction. The SNAs FR and SR are 1000 times this."""
        self._read()
        mean_content = self._mean_content()
        elapsed = self._scheduler.now - self._scheduler.reset_at
        return ratio(mean_content, self._units + ratio(self._surplus, elapsed))

    def row(self) -> Row:
        row = Occupied.row(self)
        elapsed = self._scheduler.now - self._scheduler.reset_at
        down_time, down_area = self._down_totals()
        up_area = self._area() - down_area
        up_room = (elapsed - down_time) * self._units + (self._surplus - self._down_surplus)
        return {
            "entries": row.pop("entries"),
            "utilization": self.utilization,
            **row,
            "available": self.is_available,
            "availability": 1 - ratio(down_time, elapsed),
            "utilization_available": ratio(up_area, up_room),
            "utilization_unavailable": ratio(
                down_area, down_time * self._units + self._down_surplus
            ),
        }
