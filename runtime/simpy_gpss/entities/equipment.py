"""What facilities and storages share: they can be made unavailable."""

from __future__ import annotations

from ..core.arithmetic import ratio
from .base import Occupied, Row, sna


class Equipment(Occupied):
    _capacity: float = 1
    _available: bool

    def _clear(self) -> None:
        self._available = True
        super()._clear()

    def _reset(self) -> None:
        super()._reset()
        self._down_time = self._down_area = 0.0
        self._down_since = (self._scheduler.now, 0.0)

    def _downtime(self) -> tuple[float, float]:
        """The time spent unavailable, and the area under the content during it."""
        if self._available:
            return self._down_time, self._down_area
        since, area = self._down_since
        return self._down_time + self._scheduler.now - since, self._down_area + self._area() - area

    def _set_available(self, available: bool) -> None:
        self._down_time, self._down_area = self._downtime()
        self._down_since = (self._scheduler.now, self._area())
        self._available = available
        self._changed()
        self._scheduler.restart = True

    @property
    @sna
    def available(self) -> bool:
        return self._available

    @property
    @sna
    def utilization(self) -> float:
        """A fraction. The SNAs FR and SR are 1000 times this."""
        return self._mean_content() / self._capacity

    def _row(self) -> Row:
        row = super()._row()
        elapsed = self._scheduler.now - self._scheduler.reset_at
        down_time, down_area = self._downtime()
        up_area = self._area() - down_area
        return {
            "entries": row.pop("entries"),
            "utilization": self.utilization,
            **row,
            "available": self._available,
            "availability": 1 - ratio(down_time, elapsed),
            "utilization_available": ratio(up_area, (elapsed - down_time) * self._capacity),
            "utilization_unavailable": ratio(down_area, down_time * self._capacity),
        }
