"""Arrivals at given times."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

from ..core.errors import Stop


class Timetable:
    def __init__(self, times: Iterable[float]) -> None:
        self._times = times
        self.rewind()

    def rewind(self) -> None:
        self._unread = iter(self._times)
        self._last: float | None = None
        self._is_put_back = False

    def put_back(self) -> None:
        """The last one has not arrived after all."""
        self._is_put_back = True

    def next_time(self, now: float) -> float:
        """Raises StopIteration at the end. Times that went by while it was off are left out."""
        was_off, self._is_put_back = self._is_put_back, False
        if was_off and self._last is not None and self._last >= now:
            return self._last
        while True:
            before, time = self._last or 0, float(next(self._unread))
            if not (before if was_off else max(before, now)) <= time < inf:
                raise Stop(
                    f"the times of arrival must not go back: {time:g} follows {max(before, now):g}"
                )
            self._last = time
            if time >= now:
                return time
