"""What facilities and storages share: requests, the line of those who wait, and outages.

A request that can be granted is already processed. In chains a release hands over at once; in a
scan it invites the foremost waiter, who asks again in its turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

import simpy
from simpy.resources import resource

from ..core import Row
from ..core.arithmetic import ratio
from ..core.errors import Stop
from ..core.occupancy import Downtime
from ..core.outage import Outage
from .actor import Wait
from .conditions import Change
from .dispatcher import Dispatcher
from .entities import Occupied
from .simpy_parts import settle

AnyRequest: TypeAlias = Any
"""The type of a request for either a GPSS entity or one of SimPy's own resources."""


class Request(Wait, resource.Request):
    """A request for a facility or a storage's units. The end of its `with` block gives it back."""

    resource: Any
    amount = 1
    preempts = False
    """Whether it is a PREEMPT, which then has a `mode` and a `fate` for whom it displaces."""
    mode = ""
    fate: Any = None
    comes_back = False
    """Whether a pool gets its units back when it is finished. Those of a `get` need a `put`."""
    _has_own_priority = False

    def __init__(
        self, equipment: Equipment, dispatcher: Dispatcher, priority: float | None
    ) -> None:
        self.proc = process = dispatcher.env._active_proc
        actor = process if process is dispatcher.active else dispatcher.roster.claim(process)
        Wait.__init__(self, dispatcher, actor, None if priority is None else -priority)
        self.resource = equipment
        if priority is not None:  # a file of format 2 states it anew at each event
            self._has_own_priority = not (dispatcher.is_format_2 and actor and actor.origin)

    @property
    def standing(self) -> float:
        """The priority that counts in a preemption: the request's own, or else its process's."""
        return (self if self._has_own_priority else self.actor or self).precedence

    @property
    def priority(self) -> float:
        """The request's priority in SimPy's order, in which the lower goes first."""
        return -self.precedence

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not GeneratorExit:
            self.resource.finish(self)

    def cancel(self) -> None:
        """Withdraw the request, if it still waits."""
        self.resource.withdraw(self)

    abandon = cancel

    def take_turn(self) -> None:
        self.dispatcher.active = self.env._active_proc = self.actor
        is_granted = self.resource.ask(self)
        self.resource.offer()
        if is_granted:
            self.grant_in_turn()


class Line:
    """Like requests share a lane, a heap, so that a search need not pass those that cannot fit."""

    def __init__(self) -> None:
        self.lanes: dict[Any, list[tuple[float, int, Request]]] = {}
        self.entries: dict[Request, tuple[float, int, Request]] = {}
        self._discarded = 0

    def __len__(self) -> int:
        return len(self.entries)

    def __contains__(self, request: object) -> bool:
        return request in self.entries

    def __iter__(self) -> Iterator[Request]:
        return (entry[2] for entry in sorted(self.entries.values()))

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def index(self, request: Request) -> int:
        return list(self).index(request)

    def add(self, request: Request, lane: object, key: float, order: int) -> None:
        self.entries[request] = entry = (key, order, request)
        heappush(self.lanes.setdefault(lane, []), entry)

    def discard(self, request: Request) -> None:
        """It stays in its lane until it comes to the front, or until such ones are the most."""
        if self.entries.pop(request, None) is None:
            return
        self._discarded += 1
        if self._discarded > len(self.entries) + 64:
            self._discarded = 0
            self.lanes = {key: live for key in self.lanes if (live := self._live(key))}
            for lane in self.lanes.values():
                heapify(lane)

    def _live(self, lane: object) -> list[tuple[float, int, Request]]:
        return [each for each in self.lanes.get(lane, ()) if self.entries.get(each[2]) is each]

    def in_lane(self, lane: object) -> list[Request]:
        return [entry[2] for entry in sorted(self._live(lane))]

    def front(self, lane: object) -> tuple[float, int, Request] | None:
        entries = self.lanes.get(lane)
        while entries and self.entries.get(entries[0][2]) is not entries[0]:
            heappop(entries)
        return entries[0] if entries else None


class Equipment(Occupied):
    """A capacity, those who wait for it, and times of being unavailable."""

    def __init__(self, dispatcher: Dispatcher, name: str, number: int, units: int = 1) -> None:
        self._units = units
        self.share: Any = None
        """A `Share`, if a resource of the host's stands behind it."""
        self._outages: list[Outage] = []
        super().__init__(dispatcher, name, number)

    def clear(self) -> None:
        self._is_closed = False
        """By FUNAVAIL or SUNAVAIL. It is available when it is not closed and has no outage."""
        self._available = not self._outages
        self.queue: Any = Line()
        super().clear()

    def reset(self) -> None:
        super().reset()
        self._downtime = Downtime(self.env.now)

    @property
    def capacity(self) -> int:
        """The number of units, which for a facility is 1."""
        return self._units

    @property
    def utilization(self) -> float:
        """The share of the capacity in use since the last RESET; FR and SR are 1000 times this."""
        return ratio(self.mean_content, self._downtime.mean_capacity(self._units, self._elapsed()))

    @property
    def available(self) -> bool:
        """Whether the facility or storage is available: the SNA FV or SV.

        Setting it acts as FAVAIL or SAVAIL, or as FUNAVAIL or SUNAVAIL without further operands.
        """
        self._read()
        return self._available

    @available.setter
    def available(self, available: bool) -> None:
        if available:
            self._reopen()
        elif not self._is_closed:
            self.close_down()

    def _switch(self) -> None:
        self._downtime.switch(self._available, self.env.now, self._area())
        self._available = not (self._is_closed or self._outages)
        self._change()
        self._dispatcher.restarts = True

    def _reopen(self) -> None:
        self._is_closed = False
        self._switch()
        self._pass_on()

    def close_down(self) -> None:
        self._check_unshared("made unavailable")
        self._is_closed = True
        self._switch()

    def outage(self) -> Outage:
        """Return a context manager that keeps the facility or storage unavailable.

        Outages may overlap, and it is available again when the last of them has ended.
        """
        return Outage(self)

    def begin_outage(self, outage: Outage) -> None:
        if self.share is not None:
            raise self.share.refusal_of_outage()
        self._outages.append(outage)
        self._switch()

    def end_outage(self, outage: Outage) -> None:
        if outage in self._outages:
            self._outages.remove(outage)
            self._switch()
            self._pass_on()

    def drop_own_outages(self) -> None:
        """Before a CLEAR, which only the host's outages outlast."""
        for outage in [*self._outages]:
            actor = self._dispatcher.roster.own(outage.process)
            if actor is not None and not actor.outlasts_clear:
                self._outages.remove(outage)

    # Sharing

    def share_through(self, share: object, capacity: int) -> None:
        self.share, self._units = share, capacity

    def _check_unshared(self, attempt: str) -> None:
        if self.share is not None:
            raise self.share.refusal(attempt)

    def _held_elsewhere(self) -> int:
        if self.share is None:
            return 0
        return self.share.held_elsewhere(self._dispatcher.reads is not None)  # type: ignore[no-any-return]

    def _room_for(self, request: Request) -> int:
        """The free units of the shared resource."""
        if request.actor is None:
            raise self.share.refusal_of_request()
        return self.share.room()  # type: ignore[no-any-return]

    def is_watched(self) -> bool:
        """Whether a waiting condition depends on this entity."""
        return bool(self.watchers)

    @property
    def changed(self) -> simpy.Event:
        """An event that fires at the entity's next change, or at one in what others hold of it."""
        if self.share is not None:
            self.share.watch()
        return Change.of(self._dispatcher, self)

    def serve_next(self, free: int) -> None:
        """Use a turn at a shared resource for the foremost waiter who fits in `free` units."""
        raise NotImplementedError

    # Asking

    def ask(self, request: Request) -> bool:
        """Grant the request, or put it in line. Returns whether it is granted."""
        raise NotImplementedError

    def _refuse(self, request: Request, lane: object, key: float) -> bool:
        dispatcher, actor = self._dispatcher, request.actor
        if actor is not None:
            actor.was_delayed, request.rank = True, actor.rank
        keeps_rank = dispatcher.scans and request.rank > 0
        self.queue.add(request, lane, key, request.rank if keeps_rank else next(dispatcher.serials))
        if self.share is not None:
            self.share.enlist(request, request.amount, request.mode in ("interrupt", "force"))
        if dispatcher.visits is not None:
            number = actor.number if actor else 0
            dispatcher.visits.ask(self, request, number, request.amount, dispatcher.now)
        return False

    def _serve(self, request: Request) -> bool:
        """Hand over to a waiter, or in a scan invite it. Returns whether it has been granted."""
        self.queue.discard(request)
        if request.actor is not None and not self._dispatcher.hands_over:
            if self.share is not None:
                self.share.invite(request)
            self._dispatcher.retry(request)
            return False
        self._hand_to(request)
        return True

    def _hand_to(self, request: Request) -> None:
        self._occupy(request)
        if request.actor is not None and request.actor.on_admission:
            request.actor.admit()
        request.grant()

    def _occupy(self, request: Request) -> None:
        raise NotImplementedError

    def _pass_on(self) -> None:
        """Find those who can have it next."""

    def offer(self) -> None:
        """In a scan, invite the next who may get it."""
        self._pass_on()

    def finish(self, request: Request) -> None:
        """Give back what the request holds, or withdraw it."""
        self.withdraw(request)

    def withdraw(self, request: Request) -> None:
        dispatcher = self._dispatcher
        if self.share is not None and (request.is_ready or request in self.queue):
            self.share.delist(request)
        self.queue.discard(request)
        if dispatcher.visits is not None:
            dispatcher.visits.give_up(request, dispatcher.now)
        if request.is_ready:
            dispatcher.withdraw(request)
            self.offer()

    def count_waiting(self) -> int:
        return self.count_watchers() + len(self.queue)

    def row(self) -> Row:
        elapsed, now = self._elapsed(), self.env.now
        return {
            **self._figures("entries utilization"),
            **super().row(),
            **self._downtime.figures(self._units, elapsed, self._available, now, self._area()),
        }


class Held(simpy.Resource):
    """Makes a SimPy resource of equipment that is given back by naming the request."""

    finish: Callable[[Request], None]
    request_of: Callable[[object], Request]
    env: simpy.Environment

    @property
    def count(self) -> int:
        """The number of units in use."""
        return self.content  # type: ignore[attr-defined, no-any-return]

    @property
    def put_queue(self) -> Line:  # type: ignore[override]
        """The requests that wait, under SimPy's other name for `queue`."""
        return self.queue  # type: ignore[return-value]

    def release(self, request: Any = None) -> simpy.Event:  # type: ignore[override]
        """Give back what a request holds.

        Without `request` it is the active process's own or else, at a storage, the oldest.
        """
        self.finish(request or self.request_of(self.env.active_process))
        return settle(self.env.event())


def release(resource: simpy.Resource) -> None:
    """Give back a resource without naming the request, as RELEASE and LEAVE do.

    It ends the active process's own request or else, except at a facility, the oldest.
    """
    if isinstance(resource, Held):
        resource.release()
    elif resource.users:
        own = (each for each in resource.users if each.proc is each.env.active_process)
        resource.release(next(own, resource.users[0]))
    else:
        raise Stop(
            "a resource that nobody holds is given back; check that every way here requests it"
            " first"
        )
