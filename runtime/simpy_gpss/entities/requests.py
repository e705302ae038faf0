"""Claims on a facility or storage by plain SimPy processes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import simpy
from simpy.resources.resource import Request

if TYPE_CHECKING:
    from ..scheduling.lines import Line, Ticket


class Claim(Request):
    """The event that `request()` returns. It waits in the same lines as transactions."""

    number = 0  # the report's OWNER column
    _ticket: Ticket | None = None
    _place: Line

    def __init__(self, resource: Any, process: Any, priority: int, units: int = 1) -> None:
        simpy.Event.__init__(self, resource._scheduler.env)
        self.resource = resource
        self.proc = process
        self.priority = self._priority = priority
        self.units = units
        self.holding = False

    def wait_in(self, line: Line) -> None:
        line.add((-self._priority, next(self.resource._scheduler.serials), self))  # type: ignore[attr-defined]

    def grant(self) -> None:
        self.holding = True
        self.usage_since = self.env.now
        self.succeed()

    def cancel(self) -> None:
        if self._ticket is not None:
            self._place.withdraw(self)

    def evict(self, cause: object) -> None:
        """Take the resource away, and tell the process as SimPy's own resources do."""
        self.holding = False
        self.cancel()
        if (
            self.proc is not None
            and self.proc.is_alive
            and self.proc is not self.env.active_process
        ):
            self.proc.interrupt(cause)
