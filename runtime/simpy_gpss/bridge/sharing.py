"""An exact model's side of `resources=`, and what becomes of its shares while it rests."""

from __future__ import annotations

from typing import Any
from weakref import WeakMethod

import simpy
from simpy.events import NORMAL

from ..core.errors import SimulationError
from ..kernel.scheduler import Scheduler
from ..model.events import schedule
from ..model.sharing import Share


class KernelShare(Share):
    """Its holders are transactions."""

    def process_of(self, holder: Any) -> Any:
        return holder

    def priority_of(self, holder: Any) -> float:
        return holder.priority  # type: ignore[no-any-return]


class Sharing:
    """One model's shares."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._shares: list[Share] = []

    def add(self, equipment: Any, resource: simpy.Resource) -> None:
        self._shares.append(KernelShare(equipment, resource))

    def step_aside_after(self, finished: simpy.Event) -> None:
        """A model at rest would block the others for ever, unless it restarts in that instant."""

        def await_end_of_instant(finished: simpy.Event) -> None:
            last = finished.env.event()
            last.callbacks.append(lambda _: (method := step_aside()) and method())
            schedule(last, NORMAL + 1)

        if self._shares:
            step_aside = WeakMethod(self._step_aside)  # the environment may never move again
            finished.callbacks.append(await_end_of_instant)

    def _step_aside(self) -> None:
        if not self._scheduler.running:
            for share in self._shares:
                share.step_aside()
            self._grant()

    def come_back(self) -> None:
        """Take back what it held when it came to rest."""
        for share in self._shares:
            lent = sum(other.lent for other in self._shares if other.arbiter is share.arbiter)
            if lent > share.arbiter.free():
                raise SimulationError(
                    f"the model cannot go on: it held {share.equipment} when it came to rest, and"
                    " another user of the resource has that now; start again without a pause, or"
                    " clear() first"
                )
        for share in self._shares:
            share.come_back()
        self._grant()

    def _grant(self) -> None:
        for share in self._shares:
            share.arbiter.grant(None)
