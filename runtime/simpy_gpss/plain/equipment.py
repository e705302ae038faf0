"""Requests for a facility or a storage's units, and the line of those that wait.

A request that can be granted is already processed. In chains a release hands over at once; in a
scan it invites the foremost waiter, who asks again in its turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

import simpy
from simpy.resources import resource

from ..core.errors import Stop
from ..entities.equipment import Equipment
from ..model.events import settle
from .actor import Wait
from .dispatcher import Dispatcher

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
        self, equipment: Requested, dispatcher: Dispatcher, priority: float | None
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
        if self.resource.ask_again(self):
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


class Requested(Equipment):
    """Equipment that grants requests, or has them wait in its `queue`."""

    def __init__(self, dispatcher: Dispatcher, name: str, number: int) -> None:
        super().__init__(dispatcher, name, number)
        self._dispatcher, self.env = dispatcher, dispatcher.env
        self.clear()

    def clear(self) -> None:
        self.queue: Any = Line()
        super().clear()

    def own_content(self) -> int:
        """The units in use, without those that others hold of a shared resource."""
        self._read()
        return self.occupancy.content

    def _room_for(self, request: Request) -> int:
        """The free units of the shared resource."""
        if request.actor is None:
            raise self.share.refusal_of_request()
        return self.share.room()  # type: ignore[no-any-return]

    def ask(self, request: Request) -> bool:
        """Grant the request, or put it in line. Returns whether it is granted."""
        raise NotImplementedError

    def ask_again(self, request: Request) -> bool:
        """For a request that has been invited in a scan. The next is invited in turn."""
        is_granted = self.ask(request)
        self.offer()
        return is_granted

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
        return self.retrying() + len(self.queue)


class Held(simpy.Resource):
    """Makes a SimPy resource of equipment that is given back by naming the request."""

    finish: Callable[[Request], None]
    request_of: Callable[[object], Request]
    own_content: Callable[[], int]
    env: simpy.Environment

    @property
    def count(self) -> int:
        """The number of units in use."""
        return self.own_content()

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
