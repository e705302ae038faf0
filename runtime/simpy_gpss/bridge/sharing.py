"""A model's `resources=`: which can be shared, and what becomes of them while it rests."""

from __future__ import annotations

from math import inf

import simpy
from simpy.events import NORMAL, EventPriority

from ..core.errors import ParameterError, SimulationError
from ..core.registry import Key
from ..kernel.scheduler import Scheduler
from ..model.entities import Entities, Named
from .arbiter import Share
from .resources import Facility, Storage

_LAST = EventPriority(NORMAL + 1)


class Sharing:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._shares: list[Share] = []

    def add(self, entities: Entities, key: Key, resource: object) -> None:
        """Put a resource of the caller's behind the facility or storage of this name."""
        facility, storage = entities.facilities.find(key), entities.storages.find(key)
        if facility is not None and storage is not None:
            raise ParameterError(f"resources= names {key}, which is both a facility and a storage")
        if (equipment := facility or storage) is None:
            known = ", ".join(map(str, [*Named(entities.facilities), *Named(entities.storages)]))
            raise ParameterError(
                f"resources= names {key}, which is no facility or storage; the model has:"
                f" {known or 'none'}"
            )
        checked = _checked(equipment, resource)
        share = Share(equipment, checked)
        equipment.share_through(share, int(checked.capacity))
        self._shares.append(share)

    def step_aside_after(self, finished: simpy.Event) -> None:
        """A model at rest would block the others for ever, unless it restarts in that instant."""
        if self._shares:
            finished.callbacks.append(self._await_end_of_instant)

    def _await_end_of_instant(self, finished: simpy.Event) -> None:
        last = finished.env.event()
        last._ok, last._value = True, None
        last.callbacks.append(self._step_aside)
        finished.env.schedule(last, _LAST)

    def _step_aside(self, _event: simpy.Event) -> None:
        if not self._scheduler.running:
            for share in self._shares:
                share.step_aside()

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
        for share in self._shares:
            share.arbiter.grant(None)


def _checked(equipment: Facility | Storage, resource: object) -> simpy.Resource:
    is_of_a_model = isinstance(resource, Facility | Storage)
    if is_of_a_model:
        cause = "belongs to a model; make a simpy.Resource, and give it to both"
    elif not isinstance(resource, simpy.Resource):
        cause = f"must be a simpy.Resource or PriorityResource, not {type(resource).__name__}"
    elif isinstance(resource, simpy.PreemptiveResource):
        cause = "cannot be a PreemptiveResource: preemption does not work across resources="
    elif resource._env is not equipment.env:
        cause = "is in another environment; give the model the same `env`"
    elif equipment.share is not None:
        cause = "is given twice"
    elif resource.capacity == inf or resource.capacity % 1:
        cause = f"needs a whole capacity, not {resource.capacity}"
    elif resource.capacity != equipment.capacity and (
        isinstance(equipment, Facility) or equipment.is_defined
    ):
        cause = f"has capacity {resource.capacity}, but the model's is {equipment.capacity}"
    else:
        return resource
    raise ParameterError(f"in resources=, the resource for {equipment} {cause}")
