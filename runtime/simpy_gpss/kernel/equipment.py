"""What facilities and storages share: waiting for units, and times of being unavailable."""

from __future__ import annotations

from typing import Any

from ..core import Row
from ..core.arithmetic import ratio
from ..core.occupancy import Downtime
from ..core.outage import Outage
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
        "_downtime",
        "_outages",
        "_retry",
        "_units",
        "is_available",
        "is_closed",
        "share",
    )

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Occupied.__init__(self, scheduler, name, number)
        self._units = 1
        self.is_available = True
        self._downtime = Downtime(0.0)
        self.is_closed = False
        """By FUNAVAIL or SUNAVAIL. It is available when it is not closed and has no outage."""
        self._outages: dict[Outage, Any] = {}
        """Each with the transaction that has begun it, or None."""
        self.share: Any = None
        """A `Share`, if a resource of the host's stands behind it."""
        self._retry: Retry | None = None

    def share_through(self, share: object, capacity: int) -> None:
        self.share = share
        self._units = capacity

    def check_unshared(self, attempt: str) -> None:
        if self.share is not None:
            raise self.share.refusal(attempt)

    def _held_elsewhere(self) -> int:
        if self.share is None:
            return 0
        return self.share.held_elsewhere(self.scheduler.recording)  # type: ignore[no-any-return]

    def is_watched(self) -> bool:
        """Whether a waiting condition depends on this entity."""
        return bool(self.waiters)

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

    def serve_next(self, free: int) -> None:
        """Use a turn at a shared resource for the foremost waiter who fits in `free` units."""
        raise NotImplementedError

    def clear(self) -> None:
        self.is_closed, self.is_available = False, not self._outages
        Occupied.clear(self)

    def reset(self) -> None:
        Occupied.reset(self)
        self._downtime = Downtime(self.scheduler.now)

    def _switch(self) -> None:
        area = self._area()  # which brings the clock up to date
        self._downtime.switch(self.is_available, self.scheduler.now, area)
        self.is_available = not (self.is_closed or self._outages)
        self.changed()
        self.scheduler.restart_scan()

    def make_available(self) -> None:
        self.is_closed = False
        self._switch()
        self.pass_on()

    def close_down(self) -> None:
        """The part of FUNAVAIL and SUNAVAIL that touches no transaction."""
        self.check_unshared("made unavailable")
        self.is_closed = True
        self._switch()

    def make_unavailable(self) -> None:
        self.close_down()

    def outage(self) -> Outage:
        """Return a context manager that keeps the facility or storage unavailable.

        Outages may overlap, and it is available again when the last of them has ended.
        """
        return Outage(self)

    def begin_outage(self, outage: Outage) -> None:
        if self.share is not None:
            raise self.share.refusal_of_outage()
        self.scheduler.sync()
        self._outages[outage] = self.scheduler.active
        self._switch()

    def end_outage(self, outage: Outage) -> None:
        if outage in self._outages:
            self.scheduler.sync()
            del self._outages[outage]
            self._switch()
            self.pass_on()

    def drop_own_outages(self) -> None:
        """Before a CLEAR, which only the host's outages outlast."""
        self._outages = {each: None for each, xact in self._outages.items() if xact is None}

    def is_freed_by_holders_only(self) -> bool:
        return self.is_available and self.share is None

    def pass_on(self) -> None:
        """Find those who can have it next."""

    def offer(self) -> None:
        """Where nothing is handed over, let the first of those try again."""
        self.pass_on()

    @property
    def available(self) -> bool:
        """Whether the facility or storage is available: the SNA FV or SV.

        Setting it acts as FAVAIL or SAVAIL, or as FUNAVAIL or SUNAVAIL without further operands.
        """
        self._read()
        return self.is_available

    @available.setter
    def available(self, available: bool) -> None:
        self.scheduler.sync()
        if available and self.is_closed:
            self.make_available()
        elif not (available or self.is_closed):
            self.make_unavailable()

    @property
    def utilization(self) -> float:
        """The share of the capacity in use since the last RESET; FR and SR are 1000 times this."""
        self._read()
        mean_content = self._mean_content()
        elapsed = self.scheduler.now - self.scheduler.reset_at
        return ratio(mean_content, self._downtime.mean_capacity(self._units, elapsed))

    def row(self) -> Row:
        row = Occupied.row(self)
        area, now = self._area(), self.scheduler.now
        elapsed = now - self.scheduler.reset_at
        return {
            "entries": row.pop("entries"),
            "utilization": self.utilization,
            **row,
            **self._downtime.figures(self._units, elapsed, self.is_available, now, area),
        }
