"""An exact model's part in recording visits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..core.visit_log import VisitLog
from ..kernel.scheduler import Scheduler
from ..model.entities import Entities
from ..results.visits import Parameter


class VisitedKernel:
    def __init__(self, scheduler: Scheduler, entities: Entities) -> None:
        self._scheduler = scheduler
        self._entities = entities

    def has_moved(self) -> bool:
        entities = self._entities
        equipment: list[Any] = [*entities.facilities.all, *entities.storages.all]
        occupied = [*equipment, *entities.queues.all, *entities.chains.all]
        return (
            self._scheduler.now > 0
            or any(each.used and each.entries for each in occupied)
            or any(each.waiting() for each in equipment)
        )

    def report_to(self, log: VisitLog) -> None:
        self._scheduler.log_visits_in(log)

    def read(self, visitor: Any, parameters: Sequence[Parameter]) -> list[object]:
        if not visitor.number:  # a process of the host's
            return [None] * len(parameters)
        unset = 0 if self._scheduler.dialect.parameters_start_at_zero else None
        return [visitor.p.get(parameter, unset) for parameter in parameters]
