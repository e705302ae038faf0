"""What all entities have: a name and a number, waiters, and statistics over time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from ..core.arithmetic import ratio

if TYPE_CHECKING:
    from ..scheduling.scheduler import Scheduler
    from ..transaction.mover import Mover

Row = dict[str, Any]
E = TypeVar("E", bound="Entity")
T = TypeVar("T")


class Awaitable:
    """Something with a retry chain: transactions that test again once it has changed."""

    __slots__ = ("_scheduler", "_title", "waiters")

    def __init__(self, scheduler: Scheduler, title: str = "") -> None:
        self._scheduler = scheduler
        self._title = title
        self.waiters: dict[Mover, None] = {}

    def __str__(self) -> str:
        return self._title

    def _add_waiter(self, xact: Mover) -> None:
        self.waiters[xact] = None

    def wake(self) -> None:
        for xact in self.waiters:
            if xact._ticket is True and xact._place is xact:  # `_retest`, without its call
                self._scheduler.resume(xact)


class Entity(Awaitable):
    """A handle. It gets its number, and a row in the report, from its first use."""

    __slots__ = ("_number", "_used", "name")
    kind: ClassVar[str]

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        super().__init__(scheduler)
        self.name = name
        self._number = number
        self._used = False
        self._clear()

    def __str__(self) -> str:
        return f"{self.kind} {self.name or self._number}"

    def __repr__(self) -> str:
        return f"<{self}>"

    @property
    def number(self) -> int:
        if not self._number:
            self._number = self._scheduler.names.number(self.name)
        return self._number

    def _use(self) -> None:
        self._number = self.number
        self._used = True

    def _read(self) -> None:
        if not self._used:
            self._use()
        if (reads := self._scheduler.reads) is not None:
            reads.append(self)

    def _changed(self) -> None:
        if not self._used:
            self._use()
        if self.waiters:
            self.wake()

    def _reset(self) -> None:
        """RESET: restart the statistics."""

    def _clear(self) -> None:
        """CLEAR: return to the state before the run."""

    def _row(self) -> Row:
        raise NotImplementedError


def sna(getter: Callable[[E], T]) -> Callable[[E], T]:
    """Mark a getter as a read that a waiting condition depends on."""

    def read(entity: E) -> T:
        if entity._scheduler.reads is not None or not entity._used:
            entity._read()
        return getter(entity)

    read.__doc__ = getter.__doc__
    return read


class Occupied(Entity):
    """An entity with a content, and statistics on it."""

    __slots__ = ("_balance", "_content", "_entries", "_max")
    _content: int
    _entries: int
    _max: int
    _balance: float
    """Leaving times less entering times; with content × now, the area under the content."""

    def _clear(self) -> None:
        self._content = 0
        self._reset()

    def _reset(self) -> None:
        self._entries = self._max = self._content
        self._balance = -self._content * self._scheduler.now

    def _add(self, units: int) -> None:
        self._entries += units
        self._balance -= units * self._scheduler.now
        self._content = content = self._content + units
        if content > self._max:  # noqa: PLR1730  faster than max()
            self._max = content
        if self.waiters or not self._used:
            self._changed()

    def _remove(self, units: int) -> None:
        self._balance += units * self._scheduler.now
        self._content -= units
        if self.waiters or not self._used:
            self._changed()

    def _area(self) -> float:
        """The content integrated over time, unfinished stays included."""
        scheduler = self._scheduler
        if scheduler.reads is not None and not scheduler.hands_over:
            scheduler.reads.append(scheduler.clock)  # a scan would retry as time changes the area
        return self._area_at(scheduler.sync())

    def _area_at(self, time: float) -> float:
        return max(self._balance + self._content * time, 0.0)

    def _mean_content(self) -> float:
        return ratio(self._area(), self._scheduler.now - self._scheduler.reset_at)

    @property
    def content(self) -> int:
        if self._scheduler.reads is not None or not self._used:  # `sna`, without its call
            self._read()
        return self._content

    @property
    @sna
    def entries(self) -> int:
        return self._entries

    @property
    @sna
    def max(self) -> int:
        return self._max

    @property
    @sna
    def mean_content(self) -> float:
        return self._mean_content()

    @property
    @sna
    def mean_time(self) -> float:
        return ratio(self._area(), self._entries)

    def _row(self) -> Row:
        return {
            "entries": self._entries,
            "content": self._content,
            "max": self._max,
            "mean_content": self._mean_content(),
            "mean_time": ratio(self._area(), self._entries),
            "retry": len(self.waiters),
        }
