"""What facilities and storages share: a capacity, and times of being unavailable."""

from __future__ import annotations

from typing import Any

from ..core import Row
from ..core.arithmetic import EXACT, ratio, whole
from ..core.errors import Stop
from ..core.limits import UNLIMITED
from ..core.occupancy import Downtime
from .base import Occupied
from .context import Context
from .outage import Outage


class Equipment(Occupied):
    """A storage, or a facility, whose capacity is fixed at 1."""

    __slots__ = (
        "_downtime",
        "_min",
        "_outages",
        "_units",
        "is_available",
        "is_closed",
        "is_defined",
        "largest_capacity",
        "share",
    )

    def __init__(self, context: Context, name: str, number: int) -> None:
        Occupied.__init__(self, context, name, number)
        self.is_defined = self.kind == "facility"
        """Whether its capacity is set, which GPSS/H lets a storage do without."""
        self._units = self.largest_capacity = 1 if self.is_defined else UNLIMITED
        """One who asks for more than the largest is in error; for less, it may wait for a rise."""
        self._min = 0
        self.is_available = True
        self._downtime = Downtime(0.0)
        self.is_closed = False
        """By FUNAVAIL or SUNAVAIL. It is available when it is not closed and has no outage."""
        self._outages: dict[Outage, bool] = {}
        """Each with whether a CLEAR ends it."""
        self.share: Any = None
        """A `Share`, if a resource of the host's stands behind it."""

    def clear(self) -> None:
        self.is_closed, self.is_available = False, not self._outages
        Occupied.clear(self)

    def reset(self) -> None:
        Occupied.reset(self)
        self._downtime = Downtime(self.context.look())
        self._min = self.occupancy.content

    def pass_on(self) -> None:
        """Find those who can have it next."""

    def offer(self) -> None:
        """Where nothing is handed over, let the first of those try again."""
        self.pass_on()

    # The capacity

    @property
    def capacity(self) -> int:
        """The number of units. A storage's may be set during a run, even to 0.

        The utilization is then measured against the capacity's mean over time.
        """
        self.context.note(self)
        return self._units

    @capacity.setter
    def capacity(self, capacity: float) -> None:
        self._resize(capacity, 0)
        self.largest_capacity = max(self.largest_capacity, self._units)

    def define(self, capacity: float) -> None:
        """STORAGE: set the capacity. As the vendors do, measure utilization against it alone."""
        self._resize(capacity, 1)
        self._downtime.forget_capacities()
        self.largest_capacity, self.is_defined = self._units, True

    def _resize(self, capacity: float, least: int) -> None:
        if self.kind == "facility":
            raise AttributeError(f"{self} has one place; only a storage's capacity can be set")
        units = whole(capacity)
        if not least <= units <= EXACT:
            raise Stop(f"the capacity of {self} must be positive, up to 2^53, not {capacity}")
        if units != self._units:
            self._check_unshared("given another capacity")
        now = self.context.sync()
        elapsed = now - self.context.reset_at
        self._downtime.resize(self._units - units, elapsed, self.is_available, now)
        self._units = units
        self.note_change()
        self.pass_on()

    @property
    def remaining(self) -> int:
        """The SNA R: the number of the storage's units that are free."""
        self._read()
        return max(self._units - self.occupancy.content - self._held_elsewhere(), 0)

    @property
    def empty(self) -> bool:
        """The SNA SE: whether none of the storage's units is in use."""
        self._read()
        return self.occupancy.content + self._held_elsewhere() == 0

    @property
    def full(self) -> bool:
        """The SNA SF: whether all of the storage's units are in use."""
        self._read()
        return self.occupancy.content + self._held_elsewhere() >= self._units

    def fits(self, units: float = 1) -> bool:
        """Whether the storage could grant this many units now."""
        return self.remaining >= whole(units) and self.is_available

    @property
    def busy(self) -> bool:
        """The SNA F: whether the facility is in use."""
        self._read()
        return self.occupancy.content > 0 or self._held_elsewhere() > 0

    @property
    def free(self) -> bool:
        """Whether a SEIZE, or a request for the facility, would succeed now."""
        self._read()
        return not self.occupancy.content and self.is_available and not self._held_elsewhere()

    # Being unavailable

    @property
    def available(self) -> bool:
        """Whether the facility or storage is available: the SNA FV or SV.

        Setting it acts as FAVAIL or SAVAIL, or as FUNAVAIL or SUNAVAIL without further operands.
        """
        self._read()
        return self.is_available

    @available.setter
    def available(self, available: bool) -> None:
        self.context.sync()
        if available:
            self.make_available()
        elif not self.is_closed:
            self.make_unavailable()

    def _switch(self) -> None:
        self._downtime.switch(self.is_available, self.context.look(), self._area())
        self.is_available = not (self.is_closed or self._outages)
        self.note_change()
        self.context.restarts = True

    def make_available(self) -> None:
        self.is_closed = False
        self._switch()
        self.pass_on()

    def close_down(self) -> None:
        """The part of FUNAVAIL and SUNAVAIL that touches no transaction."""
        self._check_unshared("made unavailable")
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
        self.context.sync()
        self._outages[outage] = self.context.ends_at_clear()
        self._switch()

    def end_outage(self, outage: Outage) -> None:
        if outage in self._outages:
            self.context.sync()
            del self._outages[outage]
            self._switch()
            self.pass_on()

    def has_outage_of(self, process: object) -> bool:
        """Such a process must not be frozen here, since it has to end that outage."""
        return process in [outage.process for outage in self._outages]

    def drop_own_outages(self) -> None:
        """Before a CLEAR, which only the host's outages outlast."""
        self._outages = {outage: False for outage, ends in self._outages.items() if not ends}

    # Sharing a resource of the host's

    def share_through(self, share: object, capacity: int) -> None:
        self.share = share
        self._units = self.largest_capacity = capacity

    def _check_unshared(self, attempt: str) -> None:
        if self.share is not None:
            raise self.share.refusal(attempt)

    def _held_elsewhere(self) -> int:
        if self.share is None:
            return 0
        return self.share.held_elsewhere(self.context.recording)  # type: ignore[no-any-return]

    def serve_next(self, free: int) -> None:
        """Use a turn at the shared resource for the foremost waiter who fits in `free` units."""
        raise NotImplementedError

    def lose_unit(self, ticket: Any) -> None:
        """Give up a storage's unit to another user of the resource, and suspend its holder."""
        self.share.displace_unit(ticket)
        self.occupancy.remove(1, self.context.look())
        self._min = min(self._min, self.occupancy.content)
        self.note_change()
        self.share.process_of(ticket.holder).suspend(self)

    def regain_unit(self) -> None:
        self.occupancy.add(1, self.context.look())
        self.occupancy.take_back_entry()
        self.note_change()

    # Figures

    @property
    def utilization(self) -> float:
        """The share of the capacity in use since the last RESET; FR and SR are 1000 times this."""
        self._read()
        elapsed = self.context.look() - self.context.reset_at
        return ratio(self._mean_content(), self._downtime.mean_capacity(self._units, elapsed))

    def _figures(self) -> Row:
        row, now = Occupied.row(self), self.context.look()
        elapsed = now - self.context.reset_at
        return {
            "entries": row.pop("entries"),
            "utilization": self.utilization,
            **row,
            **self._downtime.figures(self._units, elapsed, self.is_available, now, self._area()),
        }

    def _facility_row(self) -> Row:
        row = self._figures()
        del row["content"], row["max"], row["mean_content"]
        return row

    def _storage_row(self, delayed: int) -> Row:
        return {
            "capacity": self._units,
            **self._figures(),
            "remaining": max(self._units - self.occupancy.content, 0),
            "min": self._min,
            "delayed": delayed,
        }
