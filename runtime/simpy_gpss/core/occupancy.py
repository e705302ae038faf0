"""The figures of a content that changes over time, and of the times when it is unavailable."""

from __future__ import annotations

from .arithmetic import ratio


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
    """The time that a facility or storage is unavailable. An `area` is that under its content."""

    def __init__(self, now: float) -> None:
        self._time = self._area = self._area_at_switch = 0.0
        self._switched_at = now
        self._surplus = self._down_surplus = 0.0
        """What former capacities add to the area under the present one; and while unavailable."""

    def totals(self, is_available: bool, now: float, area: float) -> tuple[float, float]:
        """The time spent unavailable, and the area under the content during it."""
        if is_available:
            return self._time, self._area
        return self._time + now - self._switched_at, self._area + area - self._area_at_switch

    def switch(self, was_available: bool, now: float, area: float) -> None:
        self._time, self._area = self.totals(was_available, now, area)
        self._switched_at, self._area_at_switch = now, area

    def resize(self, fall: int, elapsed: float, is_available: bool, now: float) -> None:
        """The capacity falls by so many units."""
        self._surplus += fall * elapsed
        self._down_surplus += fall * self.totals(is_available, now, 0.0)[0]

    def forget_capacities(self) -> None:
        self._surplus = self._down_surplus = 0.0

    def mean_capacity(self, units: int, elapsed: float) -> float:
        return units + ratio(self._surplus, elapsed)

    def figures(
        self, units: int, elapsed: float, is_available: bool, now: float, area: float
    ) -> dict[str, float]:
        down_time, down_area = self.totals(is_available, now, area)
        up_room = (elapsed - down_time) * units + (self._surplus - self._down_surplus)
        return {
            "available": is_available,
            "availability": 1 - ratio(down_time, elapsed),
            "utilization_available": ratio(area - down_area, up_room),
            "utilization_unavailable": ratio(down_area, down_time * units + self._down_surplus),
        }
