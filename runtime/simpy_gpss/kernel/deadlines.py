"""Giving up a wait: `within=`."""

from __future__ import annotations

from math import inf
from typing import Any

from ..core.errors import Stop
from .lines import Waiter
from .mover import Mover
from .scheduler import Scheduler
from .signals import Signal


class Deadline(Waiter):
    """It comes last in its instant, so what is freed just then is still taken."""

    def __init__(self, scheduler: Scheduler, xact: Mover) -> None:
        Waiter.__init__(self, -inf)
        self._scheduler = scheduler
        self._xact = xact

    def take_turn(self) -> None:
        self._xact.leave_place()
        self._xact.send_next(False)
        self._scheduler.behind(self._xact)


def answer_within(scheduler: Scheduler, xact: Mover, signal: Signal, within: float) -> Any:
    """True if the block has let the transaction in; else the answer comes after its wait."""
    if not within >= 0:
        raise Stop(f"within= cannot be {within:g}")
    if signal is None:
        return True
    deadline = Deadline(scheduler, xact)
    xact.set_deadline(deadline)
    if within < inf:
        scheduler.delay(deadline, scheduler.now + float(within))
    return signal
