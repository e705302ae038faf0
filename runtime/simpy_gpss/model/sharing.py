"""A model's `resources=`: who gets the units of a caller's `simpy.Resource` that models share.

Transactions wait in their model's own line, and each has a ticket in the resource's queue. A ticket
is its model's turn: the model then serves whom GPSS would, so alone it behaves as it does unshared.
The resource refers to a model only while that holds it, waits for it or waits on its state.
"""

from __future__ import annotations

import itertools
from contextlib import closing
from math import inf
from operator import attrgetter
from typing import Any

import simpy
from simpy.resources.resource import Preempted, Request, SortedQueue

from ..core.errors import ParameterError, Stop
from ..core.registry import Key
from .entities import Entities, Named
from .events import settle
from .shared_queue import DISPLACED, ORDINARY, PENDING, Place, SharedQueue


class Ticket(Request):
    """In the resource's `queue`, a waiting transaction; in its `users`, a unit that one has taken."""

    place: Place
    is_invited = False
    """Whether its transaction is about to ask again, as in a scan; its units are kept free."""

    def __init__(self, share: Share, holder: Any, units: int, preempt: bool) -> None:
        resource = share.arbiter.resource
        simpy.Event.__init__(self, resource._env)
        self.resource, self.share, self.holder, self.units = resource, share, holder, units
        self.proc, self.preempt, self.time = share.process_of(holder), preempt, self.env.now

    @property
    def priority(self) -> float:
        """The transaction's present priority, in SimPy's order."""
        return -self.share.priority_of(self.holder)

    @property
    def key(self) -> tuple[float, float, bool]:
        return self.priority, self.time, False  # ranks as a plain `request(priority)` does

    def hold(self) -> Ticket:
        self.usage_since = self.env.now
        return settle(self)


class Arbiter:
    """Takes the place of the resource's own granting, which knows only of single units."""

    def __init__(self, resource: Any) -> None:
        self.resource = resource
        self.preempts = isinstance(resource, simpy.PreemptiveResource)
        self.queue = SharedQueue(resource.queue, isinstance(resource.queue, SortedQueue))
        resource.queue = resource.put_queue = self.queue
        resource._trigger_put = self._on_change
        self.watching: set[Share] = set()
        """Those on whose state a condition waits."""
        self.serials = itertools.count()

    @classmethod
    def of(cls, resource: simpy.Resource) -> Arbiter:
        present = getattr(resource._trigger_put, "__self__", None)
        return present if isinstance(present, cls) else cls(resource)

    def _on_change(self, _release: object) -> None:
        self.grant(None)

    def look_again(self) -> None:
        self.resource._env.timeout(0).callbacks.append(self._on_change)

    def free(self) -> int:
        return int(self.resource.capacity) - len(self.resource.users)

    def room_for(self, share: Share) -> int:
        """The units that a newcomer of this model could take without passing anyone."""

        def fits(lane: tuple[Share, int] | None) -> bool:
            return (lane[1] if lane else 1) <= free

        free, kept = self.free(), 0
        if free <= 0 or not self.queue:
            return max(free, 0)
        for request in self.queue.in_order(fits):
            if not isinstance(request, Ticket):
                free -= 1
                continue
            free -= request.units
            if request.share is share and not share.hands_over:
                kept += request.units  # in a scan, its own may still pass it
        return free + kept

    def grant(self, asking: Share | None) -> None:
        """Serve all who fit, in the order of the queue. Several units are given whole or not at all."""
        idle: set[Share] = set()
        while self.queue and (turn := self._next_turn(asking, idle)):
            request, room = turn
            if not isinstance(request, Ticket):
                if not self._admit(request):
                    break
            elif not request.share.serve(request, room):
                idle.add(request.share)
                continue
            asking = None
        while self.preempts and self._let_host_preempt():
            pass
        self.announce()

    def _next_turn(self, asking: Share | None, idle: set[Share]) -> tuple[Any, int] | None:
        """A model that has invited one invites another only when it is the one `asking`."""

        def room_of(share: Share) -> int:
            return spare + (kept.get(share, 0) if share is asking else 0)

        def fits(lane: tuple[Share, int] | None) -> bool:
            return (
                spare > 0 if lane is None else lane[1] <= room_of(lane[0]) and lane[0] not in idle
            )

        kept: dict[Share, int] = {}
        if (spare := self.free()) <= 0:
            return None
        with closing(self.queue.in_order(fits)) as requests:
            for request in requests:
                if not isinstance(request, Ticket):
                    return request, spare
                share = request.share
                if not request.is_invited and (share not in kept or share is asking):
                    return request, room_of(share)
                if request.units <= spare:
                    kept[share] = kept.get(share, 0) + request.units
                    spare -= request.units
        return None

    def _admit(self, request: Request) -> bool:
        """By the resource's own rule, which may also displace another process of the host's."""
        self.resource._do_put(request)
        if request.triggered:
            self.queue.remove(request)
        return request.triggered

    def _let_host_preempt(self) -> bool:
        """As in SimPy only the host's foremost request can, but no ticket stands in its way."""
        request = self.queue.first_of_host()
        if request is None or not request.preempt or self.free() > 0:
            return False
        victim = max(self.resource.users, key=attrgetter("key"))  # as `_do_put` would choose
        if isinstance(victim, Ticket):
            if victim.priority <= request.priority:
                return False
            self.evict(victim, request.proc)
        return self._admit(request)

    def evict(self, user: Any, by: simpy.Process) -> None:
        if isinstance(user, Ticket):
            user.share.lose(user)
            return
        self.resource.users.remove(user)
        if user.proc is not None and user.proc.is_alive:
            user.proc.interrupt(Preempted(by, user.usage_since, self.resource))

    def announce(self) -> None:
        for share in sorted(self.watching, key=attrgetter("serial")) if self.watching else ():
            share.notice_others()


class Share:
    """What one facility or storage holds of a resource, and waits for.

    A holder is whatever stands for a transaction in its model's lines.
    """

    def __init__(self, equipment: Any, resource: simpy.Resource) -> None:
        self.equipment, self.hands_over = equipment, equipment.context.hands_over
        self.arbiter = Arbiter.of(resource)
        self.serial = next(self.arbiter.serials)
        self.is_away = False
        """Whether its model is at rest, and has lent out what it holds."""
        self._queue, self._users = self.arbiter.queue, resource.users
        self._tickets: dict[object, Ticket] = {}
        self._held: list[Ticket] = []
        self._lost: dict[Any, list[Ticket]] = {}
        """By process, the units of a storage that have been taken from it."""
        self._turn: Ticket | None = None
        """The ticket that has come up, until someone has used it."""
        self._is_serving = False
        self._others_had: object = None
        equipment.share_through(self, int(resource.capacity))

    # What differs between the kinds of model

    def process_of(self, holder: Any) -> Any:
        raise NotImplementedError

    def priority_of(self, holder: Any) -> float:
        raise NotImplementedError

    # What cannot be done

    def refusal(self, attempt: str) -> Stop:
        return Stop(
            f"{self.equipment} is shared through resources=, so it cannot be {attempt}:"
            " its other users would know nothing of that; leave it out of resources=, or do"
            " without that change"
        )

    def refusal_of_outage(self) -> Stop:
        return Stop(
            f"{self.equipment} is shared through resources=, so it can have no outage of its own;"
            " make the resource a simpy.PreemptiveResource, and hold a preempting request on it"
        )

    def refusal_of_request(self) -> ValueError:
        return ValueError(
            f"{self.equipment} is shared through resources=; request that simpy.Resource itself"
        )

    def check_preemptive(self) -> None:
        if not self.arbiter.preempts:
            raise Stop(
                f"{self.equipment} is shared through resources=, so a PREEMPT can take it only if"
                " that is a simpy.PreemptiveResource"
            )

    # Looking

    def room(self) -> int:
        return self.arbiter.room_for(self)

    def held_elsewhere(self, is_awaited: bool) -> int:
        """The units that others hold or are about to. `is_awaited` if a waiting condition asks."""
        if is_awaited:
            self.watch()
        return max(int(self.arbiter.resource.capacity) - len(self._held) - self.room(), 0)

    def yields_to(self, priority: float, by_priority: bool) -> bool:
        """Whether a PREEMPT would get the facility, which none of this model holds."""
        if self.room():
            return True
        rival: Any = self._users[0] if self._users else self._queue.first()
        if by_priority:
            return bool(-priority < rival.priority)
        return -priority <= rival.priority and not _has_preempted(rival)

    def watch(self) -> None:
        if self not in self.arbiter.watching:
            self._others_had = self._others_have()
            self.arbiter.watching.add(self)

    def _others_have(self) -> object:
        can_preempt = self.arbiter.preempts and self.equipment.kind == "facility" and not self._held
        users: list[Any] = self._users if can_preempt else []
        rivals = [(user.priority, _has_preempted(user)) for user in users]
        return self.held_elsewhere(False), rivals

    def notice_others(self) -> None:
        """Wake the model's waiting conditions if the use by others has changed."""
        if not self.equipment.waiters:
            self.arbiter.watching.discard(self)
        elif (others_have := self._others_have()) != self._others_had:
            self._others_had = others_have
            self.equipment.context.sync()
            self.equipment.wake()

    # Waiting

    def enlist(self, holder: object, units: int, pends: bool = False) -> None:
        """Queue a refused holder. A PREEMPT without PR `pends`: it goes ahead of its equals."""
        if (ticket := self._tickets.get(holder)) is None:
            self.equipment.use()  # others may hold it before the model ever has
            self._line_up(
                holder, Ticket(self, holder, units, pends), PENDING if pends else ORDINARY
            )
        else:
            ticket.is_invited = False
            self._queue.move(ticket, ticket.place)

    def _line_up(self, key: object, ticket: Ticket, rank: int) -> None:
        ticket.place = self._queue.new_place(ticket, rank)
        self._tickets[key] = ticket
        self._queue.add(ticket, (self, ticket.units), ticket.place)

    def delist(self, holder: object) -> None:
        if (ticket := self._tickets.pop(holder, None)) is not None and not self.is_away:
            self._queue.remove(ticket)

    def serve(self, turn: Ticket, room: int) -> bool:
        """Use a ticket's turn for the model's foremost waiter. False if it has none that fits."""
        self.equipment.context.sync()
        self._turn, self._is_serving = turn, True
        try:
            if self._lost:
                self._regain()
            else:
                self.equipment.serve_next(room)
            return self._turn is None
        finally:
            self._turn, self._is_serving = None, False

    def invite(self, holder: object) -> None:
        """Keep the units free for a holder that is about to ask again."""
        self._give_turn_to(holder)
        self._tickets[holder].is_invited = True

    def _give_turn_to(self, holder: object) -> None:
        """It changes places with the one whose ticket has come up, or passes one of another rank."""
        turn, own, self._turn = self._turn, self._tickets.get(holder), None
        if turn is None or own is None or own is turn:
            return
        if own.place[:2] == turn.place[:2]:
            own.place, turn.place = turn.place, own.place
            self._queue.move(own, own.place)
            self._queue.move(turn, turn.place)
        else:
            self._queue.move(own, (*turn.place[:-1], turn.place[-1] - 0.5))

    # Holding

    def take(self, holder: object, units: int, by_preempt: bool = False) -> None:
        self._give_turn_to(holder)
        self.delist(holder)
        if by_preempt and self._users:
            self.arbiter.evict(self._users[0], self.process_of(holder))
        taken = [Ticket(self, holder, 1, by_preempt).hold() for _ in range(units)]
        self._held += taken
        self._users += taken
        if by_preempt and self._queue.first_of_host():  # which may outrank the new owner
            self.arbiter.look_again()
        if not self._is_serving:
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

    def lose(self, ticket: Ticket) -> None:
        """Give up a unit that another user of the resource takes."""
        self.equipment.context.sync()
        self.equipment.lose_unit(ticket)

    def displace(self, holder: object) -> None:
        """The facility's owner has been displaced. It asks again, ahead of its equals."""
        self._put_down(self._held)
        self._held.clear()
        self._line_up(holder, Ticket(self, holder, 1, False), DISPLACED)

    # A storage's units, which the host's requests take one at a time

    def displace_unit(self, held: Ticket) -> None:
        self._held.remove(held)
        self._users.remove(held)
        ticket = Ticket(self, held.holder, 1, False)
        self._lost.setdefault(ticket.proc, []).append(ticket)
        self._line_up(ticket, ticket, DISPLACED)

    def _all_lost(self) -> list[Ticket]:
        return [ticket for tickets in self._lost.values() for ticket in tickets]

    def _regain(self) -> None:
        ticket = min(self._all_lost(), key=attrgetter("place"))
        self._give_turn_to(ticket)
        self.take(ticket.holder, 1)
        self.equipment.regain_unit()
        self._end_claim(ticket)

    def _end_claim(self, ticket: Ticket) -> None:
        self.delist(ticket)
        self._lost[ticket.proc].remove(ticket)
        if not self._lost[ticket.proc]:
            del self._lost[ticket.proc]
            self.process_of(ticket.holder).unsuspend(self.equipment)

    def leave(self, process: object, units: int) -> int:
        """A LEAVE gives up its process's own units first. Returns how many were not lost already."""
        if not self.arbiter.preempts:
            return units
        own = [*self._lost.get(process, ()), *(each for each in self._held if each.proc is process)]
        others = [each for each in (*self._held, *self._all_lost()) if each.proc is not process]
        for ticket in (own + others)[: max(units, 0)]:
            if ticket.triggered:
                self._held.remove(ticket)
                self._put_down([ticket])
            else:
                self._end_claim(ticket)
                units -= 1
        return units

    def clear(self) -> None:
        for ticket in self._all_lost():
            self._end_claim(ticket)

    # While its model rests

    def step_aside(self) -> None:
        if not self.is_away:
            self.is_away = True
            self._put_down(self._held)
            for ticket in self._tickets.values():
                self._queue.remove(ticket)
            self.arbiter.watching.discard(self)

    @property
    def lent(self) -> int:
        return len(self._held) if self.is_away else 0

    def come_back(self) -> None:
        if self.is_away:
            self.is_away = False
            self._users += self._held
            for ticket in self._tickets.values():
                self._queue.add(ticket, (self, ticket.units), ticket.place)
            if self._others_had is not None:
                self.arbiter.watching.add(self)


def _has_preempted(user: Request) -> bool:
    """Any request of the host's may say `preempt`, which is SimPy's default."""
    return isinstance(user, Ticket) and user.preempt


def equipment_for(entities: Entities, key: Key, resource: Any) -> Any:
    """The facility or storage of this name, if the resource can stand behind it."""
    facility, storage = entities.facilities.find(key), entities.storages.find(key)
    if facility is not None and storage is not None:
        raise ParameterError(
            f"resources= names {key}, which is both a facility and a storage; rename one of them"
        )
    if (equipment := facility or storage) is None:
        known = ", ".join(map(str, [*Named(entities.facilities), *Named(entities.storages)]))
        raise ParameterError(
            f"resources= names {key}, which is no facility or storage; the model has:"
            f" {known or 'none'}"
        )
    if hasattr(resource, "share_through"):
        cause = "belongs to a model; make a simpy.Resource, and give it to both"
    elif not isinstance(resource, simpy.Resource):
        cause = f"must be a simpy.Resource or a subclass, not {type(resource).__name__}"
    elif type(resource.queue) not in (list, SortedQueue, SharedQueue):
        cause = "has a queue class of its own, whose order the models could not keep; use SimPy's"
    elif resource._env is not equipment.env:
        cause = "is in another environment; give the model the same `env`"
    elif equipment.share is not None:
        cause = "is given twice, under two of its names or numbers; drop one"
    elif resource.capacity == inf or resource.capacity % 1:
        cause = f"needs a whole capacity, not {resource.capacity}"
    elif resource.capacity != equipment.capacity and equipment.is_defined:
        cause = (
            f"has capacity {resource.capacity}, but the model's is {equipment.capacity};"
            " make them equal"
        )
    else:
        return equipment
    raise ParameterError(f"in resources=, the resource for {equipment} {cause}")
