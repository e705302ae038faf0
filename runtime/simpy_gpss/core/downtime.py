"""The figures of the times when a facility or storage is unavailable."""

from __future__ import annotations


class Downtime:
    """Each `area` is that under the content, up to `now`."""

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
