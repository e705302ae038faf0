"""A storage: a number of like units."""

from __future__ import annotations

from typing import TYPE_CHECKING

import simpy

from ..core.arithmetic import whole
from ..core.errors import Stop
from ..scheduling.lines import Line
from .base import Row, sna
from .equipment import Equipment
from .requests import Claim

if TYPE_CHECKING:
    from ..scheduling.scheduler import Scheduler


class Storage(Equipment):
    """Transactions ENTER it; other processes `request(units)`, and both count alike."""

    kind = "storage"
    _capacity: int = 2**31 - 1  # of a storage that GPSS/H lets go undefined

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        self._lines: dict[int, Line] = {}
        """Waiters by the units they want, so that a LEAVE need not pass those that cannot fit."""
        self._claimed = 0
        """Units that the caller's processes hold, which CLEAR does not take back."""
        super().__init__(scheduler, name, number)

    def _clear(self) -> None:
        super()._clear()
        self._content = self._claimed
        self._reset()
        self._pass_on()

    def _reset(self) -> None:
        super()._reset()
        self._min = self._content

    @property
    def capacity(self) -> int:
        return self._capacity

    @capacity.setter
    def capacity(self, capacity: float) -> None:
        if whole(capacity) < 1:
            raise Stop(f"the capacity of {self} must be positive, not {capacity}")
        self._scheduler.sync()
        self._capacity = whole(capacity)
        self._changed()
        self._pass_on()

    @property
    @sna
    def remaining(self) -> int:
        return max(self._capacity - self._content, 0)

    @property
    @sna
    def empty(self) -> bool:
        return self._content == 0

    @property
    @sna
    def full(self) -> bool:
        return self._content >= self._capacity

    def fits(self, units: float = 1) -> bool:
        """Whether an ENTER would succeed now."""
        return self.remaining >= whole(units) and self._available

    def request(self, units: int = 1, priority: int = 0) -> Claim:
        """Ask for units. Use the result in `with`, or give it to `release`."""
        self._scheduler.sync()
        if not 0 <= units <= self._capacity:
            raise ValueError(f"{self} has {self._capacity} units, and {units} are requested")
        self._use()
        claim = Claim(self, self._scheduler.env.active_process, priority, whole(units))
        claim.wait_in(self._line(claim.units))
        self._pass_on()
        return claim

    def release(self, request: Claim) -> simpy.Event:
        self._scheduler.sync()
        request.cancel()
        if request.holding:
            request.holding = False
            self._claimed -= request.units
            self._give_back(request.units)
        return self._scheduler.env.event().succeed()

    def _checked(self, units: float) -> int:
        if not 0 <= whole(units) <= self._capacity:
            raise Stop(f"{self} has {self._capacity} units, and {whole(units)} are asked for")
        return whole(units)

    def _line(self, units: int) -> Line:
        if units not in self._lines:
            self._lines[units] = Line(lambda: f"{units} of {self}, which has {self._offering()}")
        return self._lines[units]

    def _offering(self) -> str:
        return f"{self.remaining} free" if self._available else "been made unavailable"

    def _give_back(self, units: int) -> None:
        if not 0 <= units <= self._content:
            raise Stop(f"{units} units leave {self}, which has {self._content} in use")
        self._remove(units)
        if self._content < self._min:  # noqa: PLR1730  faster than min()
            self._min = self._content
        self._pass_on()

    def _pass_on(self) -> None:
        lines = self._lines
        while self._available and ((free := self._capacity - self._content) > 0 or 0 in lines):
            units, first = 0, None
            for wanted in lines:  # find the foremost waiter of those who would fit
                heap = lines[wanted].heap
                if heap and wanted <= free and (first is None or heap[0] < first):
                    units, first = wanted, heap[0]
            if first is None:
                return
            holder = lines[units].pop()
            if len(lines) > 8 and not lines[units].heap:
                del lines[units]
            if type(holder) is Claim:
                self._add(units)
                self._claimed += units
                holder.grant()
            elif self._scheduler.hands_over:
                self._add(units)
                holder._admit()
            else:
                holder._invited_by = self  # once it has tried, the next is invited
                self._scheduler.resume(holder)
                return

    _offer = _pass_on

    def _row(self) -> Row:
        return {
            "capacity": self._capacity,
            **super()._row(),
            "remaining": self.remaining,
            "min": self._min,
            "delayed": sum(map(len, self._lines.values())),
        }
