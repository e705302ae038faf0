"""What facilities and storages share: waiting for units, and times of being unavailable."""

from __future__ import annotations

from typing import Any

from ..core import Row
from ..core.arithmetic import ratio
from ..core.errors import Stop
from ..core.occupancy import Downtime
from .entity import Occupied
from .lines import Line
from .mover import Errand, Mover, Outsider
from .scheduler import Scheduler
from .signals import Signal


class Retry(Errand):
    """Where nothing is handed over, one waiter at a time is invited to ask again."""

    def __init__(self, resource: Equipment, units: int, at: int) -> None:
        self._resource = resource
        self.units = units
        self.at = at

    def ask(self, xact: Mover) -> Signal:
        return self._resource.ask_for(xact, self.units, self.at)

    def perform(self, xact: Mover) -> Any:
        signal = self.ask(xact)
        self._resource.offer()
        return xact.meet_deadline() if signal is None else signal

    def abandon(self, xact: Mover) -> None:
        if self._resource.share is not None:
            self._resource.share.delist(xact)
        self._resource.offer()


class Equipment(Occupied):
    """A storage, or a facility, which has one unit."""

    __slots__ = (
        "_down_surplus",
        "_downtime",
        "_retry",
        "_surplus",
        "_units",
        "is_available",
        "share",
    )

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Occupied.__init__(self, scheduler, name, number)
        self._units = 1
        self.is_available = True
        self._downtime = Downtime(0.0)
        self._surplus = self._down_surplus = 0.0
        """What former capacities add to the area under the present one; and while unavailable."""
        self.share: Any = None
        """The bridge's `Share`, if a resource of the host's stands behind it."""
        self._retry: Retry | None = None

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

    def ask_for(self, xact: Mover, units: int, at: int) -> Signal:
        """SEIZE or ENTER."""
        raise NotImplementedError

    def _refuse(self, xact: Mover, units: int, at: int, line: Line) -> Signal:
        scheduler, share = self.scheduler, self.share
        if scheduler.visits is not None:
            scheduler.visits.ask(self, xact, xact.number, units, scheduler.now)
        if share is not None:
            share.enlist(xact, units)
        retry, must_ask_again = self._retry, not scheduler.hands_over or share is not None
        if must_ask_again and (retry is None or retry.at != at or retry.units != units):
            self._retry = retry = Retry(self, units, at)
        return xact.be_refused(at, line, -xact.precedence, retry)

    def _line(self, units: int) -> Line:
        """Where those wait who want so many units."""
        raise NotImplementedError

    def line_up(self, outsider: Outsider, units: int) -> None:
        self.use()
        if self.scheduler.visits is not None:
            self.scheduler.visits.ask(self, outsider, 0, units, self.scheduler.now)
        self._line(units).add(outsider, -outsider.precedence, self.scheduler.next_serial())
        self.pass_on()

    def serve_next(self, free: int) -> Any:
        """Admit or invite the foremost waiter that `free` units would do for. Returns it or None."""
        raise NotImplementedError

    def clear(self) -> None:
        self.is_available = True
        Occupied.clear(self)

    def reset(self) -> None:
        Occupied.reset(self)
        self._downtime = Downtime(self.scheduler.now)
        self._surplus = self._down_surplus = 0.0

    def _down_totals(self) -> tuple[float, float]:
        area = self._area()  # which brings the clock up to date
        return self._downtime.totals(self.is_available, self.scheduler.now, area)

    def set_available(self, available: bool) -> None:
        if not available:
            self.check_unshared("made unavailable")
        area = self._area()
        self._downtime.switch(self.is_available, self.scheduler.now, area)
        self.is_available = available
        self.changed()
        self.scheduler.restart_scan()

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
        self.pass_on()

    @property
    def available(self) -> bool:
        """Setting it is FAVAIL or SAVAIL, or FUNAVAIL or SUNAVAIL without further operands."""
        self._read()
        return self.is_available

    @available.setter
    def available(self, available: bool) -> None:
        self.scheduler.sync()
        if available and not self.is_available:
            self.make_available()
        elif self.is_available and not available:
            self.make_unavailable()

    @property
    def utilization(self) -> float:
        """A fraction. The SNAs FR and SR are 1000 times this."""
        self._read()
        mean_content = self._mean_content()
        elapsed = self.scheduler.now - self.scheduler.reset_at
        return ratio(mean_content, self._units + ratio(self._surplus, elapsed))

    def row(self) -> Row:
        row = Occupied.row(self)
        elapsed = self.scheduler.now - self.scheduler.reset_at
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
