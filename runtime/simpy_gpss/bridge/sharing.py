"""A model's `resources=`: who gets the units of a caller's `simpy.Resource` that models share.

Transactions wait in their model's own line, and each has a ticket in the resource's queue. A ticket
is its model's turn: the model then serves whom GPSS would, so alone it behaves as it does unshared.
"""

from __future__ import annotations

from math import inf
from typing import Any

import simpy
from simpy.events import NORMAL, EventPriority
from simpy.resources.resource import Request

from ..core.errors import ParameterError, SimulationError
from ..core.registry import Key
from ..kernel.equipment import Equipment
from ..kernel.scheduler import Scheduler
from ..model.entities import Entities, Named
from .resources import Facility, Storage
from .stepping import schedule

_LAST = EventPriority(NORMAL + 1)


class Ticket(Request):
    """In the resource's `queue`, a waiting transaction; in its `users`, a unit that one has taken."""

    def __init__(self, share: Share, xact: Any, units: int) -> None:
        resource = share.arbiter.resource
        simpy.Event.__init__(self, resource._env)
        self.resource, self.share, self.proc, self.units = resource, share, xact, units
        self.priority, self.preempt, self.time = -xact.priority, False, self.env.now
        self.key = (self.priority, self.time, False)  # ranks as a plain `request(priority)` does
        self.is_invited = False
        """Whether its transaction is about to ask again, as in a scan; its units are kept free."""

    def hold(self) -> Ticket:
        self._ok, self._value, self.callbacks = True, None, None  # type: ignore[assignment]
        self.usage_since = self.env.now
        return self


class Arbiter:
    """Takes the place of the resource's own granting, which knows only of single units."""

    def __init__(self, resource: Any) -> None:
        self.resource = resource
        self.shares: list[Share] = []
        resource._trigger_put = self._on_change

    @classmethod
    def of(cls, resource: simpy.Resource) -> Arbiter:
        present = getattr(resource._trigger_put, "__self__", None)
        return present if isinstance(present, cls) else cls(resource)

    def _on_change(self, _release: object) -> None:
        self.grant(None)

    def free(self) -> int:
        return int(self.resource.capacity) - len(self.resource.users)

    def room_for(self, share: Share) -> int:
        """The units that a newcomer of this model could take without passing anyone."""
        free, kept = self.free(), 0
        for request in self.resource.queue:
            if free <= 0:
                break
            if not isinstance(request, Ticket):
                free -= 1
            elif request.units <= free and not request.share.is_away:
                free -= request.units
                if request.share is share and not share.hands_over:
                    kept += request.units  # in a scan, its own may still pass it
        return max(free, 0) + kept

    def grant(self, asking: Share | None) -> None:
        """Serve all who fit, in the order of the queue. Several units are given whole or not at all."""
        while self._grant_one(asking):
            asking = None
        self.announce()

    def announce(self) -> None:
        for share in self.shares:
            share.notice_others()

    def _grant_one(self, asking: Share | None) -> bool:
        """A model that has invited one invites another only when it is the one `asking`."""
        resource, free = self.resource, self.free()
        kept: dict[Share, int] = {}
        for index, request in enumerate(resource.queue):
            spare = free - sum(kept.values())
            if spare + (kept.get(asking, 0) if asking else 0) <= 0:
                break
            if not isinstance(request, Ticket):
                if spare > 0:
                    resource._do_put(request)
                    if request.triggered:
                        del resource.queue[index]
                        return True
                continue
            share = request.share
            room = spare + kept.get(share, 0)
            if share.is_away or request.units > room:
                continue
            if request.is_invited or (share in kept and share is not asking):
                if request.units <= spare:
                    kept[share] = kept.get(share, 0) + request.units
            elif share.serve(request, room):
                return True
        return False


class Share:
    """What one facility or storage holds of a resource, and waits for."""

    def __init__(self, equipment: Equipment, resource: simpy.Resource) -> None:
        self.equipment = equipment
        self.arbiter = Arbiter.of(resource)
        self.arbiter.shares.append(self)
        self.hands_over = equipment.scheduler.hands_over
        self.is_away = False
        """Whether its model is at rest, and has lent out what it holds."""
        self._queue: Any = resource.queue
        self._users = resource.users
        self._tickets: dict[object, Ticket] = {}
        self._held: list[Ticket] = []
        self._turn: Ticket | None = None
        self._others_had = self._others_have()

    def room(self) -> int:
        return self.arbiter.room_for(self)

    def enlist(self, xact: object, units: int) -> None:
        if xact not in self._tickets:
            ticket = Ticket(self, xact, units)
            self._queue.append(ticket)
            self._tickets[xact] = ticket
        self._tickets[xact].is_invited = False

    def delist(self, xact: object) -> None:
        if (ticket := self._tickets.pop(xact, None)) is not None:
            self._queue.remove(ticket)

    def serve(self, turn: Ticket, room: int) -> bool:
        """Use a ticket's turn for the model's foremost waiter. False if it has none that fits."""
        self.equipment.scheduler.sync()
        self._turn = turn
        served = self.equipment.serve_next(room)
        if served in self._tickets:
            self._give_turn_to(served)
            turn.is_invited = True
        self._turn = None
        return served is not None

    def _give_turn_to(self, xact: Any) -> None:
        """It changes places with the one whose ticket has come up."""
        turn, own = self._turn, self._tickets.get(xact)
        if turn is not None and own is not None:
            turn.proc, own.proc = own.proc, turn.proc
            turn.units, own.units = own.units, turn.units
            self._tickets[own.proc], self._tickets[turn.proc] = own, turn

    def take(self, xact: object, units: int) -> None:
        self._give_turn_to(xact)
        self.delist(xact)
        taken = [Ticket(self, xact, 1).hold() for _ in range(units)]
        self._held += taken
        self._users += taken
        if self._turn is None:
            self.arbiter.announce()

    def keep_only(self, units: int) -> None:
        """Give back the rest, and let those who wait have it."""
        self._put_down(self._held[units:])
        del self._held[units:]
        self.arbiter.grant(self)

    def _put_down(self, tickets: list[Ticket]) -> None:
        for ticket in tickets:
            if ticket in self._users:
                self._users.remove(ticket)

    def _others_have(self) -> int:
        return int(self.arbiter.resource.capacity) - self.room() - len(self._held)

    def notice_others(self) -> None:
        """Wake the model's waiting conditions if the use by others has changed."""
        if (others_have := self._others_have()) != self._others_had:
            self._others_had = others_have
            self.equipment.scheduler.sync()
            self.equipment.wake_from_outside()

    def step_aside(self) -> None:
        self.is_away = True
        self._put_down(self._held)
        self.arbiter.grant(None)

    @property
    def lent(self) -> int:
        return len(self._held) if self.is_away else 0

    def come_back(self) -> None:
        if self.is_away:
            self.is_away = False
            self._users += self._held


class Sharing:
    """One model's shares, and what becomes of them while it rests."""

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
        last.callbacks.append(self._step_aside)
        schedule(last, _LAST)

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
