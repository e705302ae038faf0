"""The figures of a content that changes over time, and of the times when it is unavailable."""

from __future__ import annotations


class Occupancy:
    """One class for all entities, since Python runs a method faster that meets one class only."""

    __slots__ = ("_balance", "content", "entries", "max", "peak")

    def __init__(self) -> None:
        self.restart(0, 0.0)

    def restart(self, content: int, now: float) -> None:
        self.content = self.entries = self.max = content
        self.peak = content
        """The greatest content since `restart_peak` or `restart`, and so never above `max`."""
        self._balance = -content * now
        """Leaving times less entering times; with content × now, the area under the content."""

    def restart_peak(self) -> None:
        self.peak = self.content

    def add(self, units: int, now: float) -> None:
        self.entries += units
        self._balance -= now if units == 1 else units * now
        self.content += units
        if self.content > self.peak:
            self.peak = self.content
            if self.content > self.max:  # noqa: PLR1730  faster than max()
                self.max = self.content

    def remove(self, units: int, now: float) -> None:
        self._balance += now if units == 1 else units * now
        self.content -= units

    def take_back_entry(self) -> None:
        self.entries -= 1

    def area_at(self, time: float) -> float:
        """The content integrated over time, unfinished stays included."""
        return max(self._balance + self.content * time, 0.0)


class Downtime:
    """Of a facility or storage. Each `area` is that under the content, up to `now`."""

    def __init__(self, now: float) -> None:
        self._time = self._area = self._area_at_switch = 0.0
        self._switched_at = now

    def totals(self, is_available: bool, now: float, area: float) -> tuple[float, float]:
        """The time spent unavailable, and the area under the content during it."""
        if is_available:
            return self._time, self._area
        return self._time + now - self._switched_at, self._area + area - self._area_at_switch

    def switch(self, was_available: bool, now: float, area: float) -> None:
        self._time, self._area = self.totals(was_available, now, area)
        self._switched_at, self._area_at_switch = now, area
