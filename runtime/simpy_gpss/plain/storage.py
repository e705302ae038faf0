"""A STORAGE, as a SimPy resource or, where several units are taken at once, as a container."""

from __future__ import annotations

from typing import Any
from weakref import WeakKeyDictionary

import simpy

from ..core import Row, broken_rules
from ..core.arithmetic import whole
from ..core.errors import Stop
from ..model.events import settle
from ..randomness.delays import count_of
from .dispatcher import Dispatcher
from .equipment import Held, Line, Request, Requested


class Units(Requested):
    """A storage's units. A request whose amount fits goes past those whose amount does not."""

    kind = "storage"

    def request(
        self, amount: float | None = None, /, priority: float | None = None, *, units: float = 1
    ) -> Request:
        """ENTER: return a request for units of the storage, to yield inside a `with` block.

        It is for one unit, or for more as in `request(2)` or `request(units=2)`. The request has
        the process's priority. Of a `priority` given here, the lower goes first.
        """
        if amount is not None and self._dispatcher.is_format_2:
            priority = amount  # which is the first argument in those files
        elif amount is not None:
            units = amount
        request = Request(self, self._dispatcher, priority)
        request.comes_back = True
        if units != 1:
            if not 0 <= units <= self.largest_capacity:
                raise broken_rules.beyond_capacity(self, self._units, units)
            request.amount = whole(units)
        return settle(request) if self.ask(request) else request

    def ask(self, request: Request) -> bool:
        is_shared = self.share is not None
        free = self._room_for(request) if is_shared else self._units - self.occupancy.content
        if not self.is_available or request.amount > free:
            return self._refuse(request, request.amount, -request.precedence)
        if request.actor is not None and request.actor.on_admission:
            request.actor.admit()
        self._occupy(request)
        self._dispatcher.restarts = True
        return True

    def _occupy(self, request: Request) -> None:
        request.usage_since = now = self.env._now
        self.occupancy.add(request.amount, now - self._dispatcher.epoch)
        if self.waiters or not self.used:
            self.note_change()
        if self._dispatcher.visits is not None:
            self._dispatcher.begin_visit(self, request, request.actor, request.amount)
        if self.share is not None:
            self.share.take(request, request.amount)

    def _give_back(self, units: int, request: Request | None) -> None:
        dispatcher, occupancy = self._dispatcher, self.occupancy
        present = units
        if self.share is not None:
            leaver = dispatcher.roster.own(self.env.active_process) or (request and request.proc)
            present = self.share.leave(leaver, units)
        if not 0 <= present <= occupancy.content:
            raise broken_rules.too_many_leave(self, units, occupancy.content)
        dispatcher.restarts = True
        occupancy.remove(present, self.env._now - dispatcher.epoch)
        if self.waiters or not self.used:
            self.note_change()
        if dispatcher.visits is not None:
            self._dispatcher.end_visit(
                self, request, dispatcher.roster.own(self.env.active_process), units
            )
        self._min = min(self._min, occupancy.content)
        self.pass_on()

    def pass_on(self) -> None:
        if self.share is not None:
            self.share.keep_only(self.occupancy.content)
            return
        while self.queue.entries and self.is_available:
            if not self._serve_first(self._units - self.occupancy.content):
                return

    def _serve_first(self, free: int) -> bool:
        line = self.queue
        fitting = [line.front(units) for units in line.lanes if units <= free or not units]
        first = min(filter(None, fitting), default=None)
        return first is not None and self._serve(first[2])

    def serve_next(self, free: int) -> None:
        self._serve_first(free)

    def row(self) -> Row:
        return self._storage_row(len(self.queue))


class Loans:
    """The units that the host's processes have taken from a pool, since those outlast a CLEAR."""

    def __init__(self) -> None:
        self._held: WeakKeyDictionary[Any, int] = WeakKeyDictionary()
        self._void: WeakKeyDictionary[Any, int] = WeakKeyDictionary()
        """What a process held at a CLEAR, until it takes more."""
        self._all_held = self._all_void = 0

    def take(self, process: object, units: int) -> None:
        self._void.pop(process, None)
        self._held[process] = self._held.get(process, 0) + units
        self._all_held += units

    def give_back(self, process: object, units: int, pool: object) -> bool:
        """False if a CLEAR has freed these units already."""
        if 0 < units <= self._void.get(process, 0):
            self._void[process] -= units
            self._all_void = max(self._all_void - units, 0)
            return False
        if units > (held := self._held.get(process, 0)) and self._all_void:
            raise Stop(
                f"{units} units leave {pool} that may have been taken before the CLEAR, which has"
                " freed them; let each process of yours give back its own before it takes more"
            )
        self._held[process] = max(held - units, 0)
        self._all_held = max(self._all_held - units, 0)
        return True

    def clear(self, in_use: int) -> None:
        self._void.update({process: units for process, units in self._held.items() if units})
        self._held.clear()
        self._all_held, self._all_void = 0, self._all_void + min(self._all_held, in_use)


class Amounts(Units):
    """Units that are taken several at once, and given back by number."""

    def __init__(self, dispatcher: Dispatcher, name: str, number: int) -> None:
        self._loans = Loans()
        super().__init__(dispatcher, name, number)

    def clear(self) -> None:
        self._loans.clear(self.occupancy.content)
        self._lent: set[Request] = set()
        super().clear()

    def _occupy(self, request: Request) -> None:
        if request.comes_back:
            self._lent.add(request)
        elif request.actor is None or request.actor.outlasts_clear:
            self._loans.take(request.proc or self.env, request.amount)
        Units._occupy(self, request)

    def finish(self, request: Request) -> None:
        if request in self._lent:
            self._lent.remove(request)
            self._give_back(request.amount, request)
        else:
            self.withdraw(request)

    def _leave(self, units: int) -> None:
        actor, process = self._dispatcher.active, self.env._active_proc
        is_models = actor is not None and not actor.outlasts_clear
        if is_models or self._loans.give_back(process or self.env, units, self):
            self._give_back(units, None)


class Pool(Amounts, simpy.Container):
    """A STORAGE as a `simpy.Container`, for taking several units at once."""

    @property
    def level(self) -> int:
        """The number of the pool's units that are free."""
        return self.remaining

    @property
    def get_queue(self) -> Line:  # type: ignore[override]
        """The requests that wait for units of the pool."""
        return self.queue  # type: ignore[no-any-return]

    def get(self, amount: float = 1, priority: float | None = None) -> Request:  # type: ignore[override]
        """ENTER: return an event that fires when a whole number of units has been taken."""
        request = Request(self, self._dispatcher, priority)
        request.amount = units = self._whole(amount)
        if not 0 <= units <= self.largest_capacity:
            raise broken_rules.beyond_capacity(self, self.capacity, units)
        return settle(request) if self.ask(request) else request

    def put(self, amount: float = 1) -> simpy.Event:  # type: ignore[override]
        """LEAVE: give units back to the pool. The process need not have taken them."""
        self._leave(self._whole(amount))
        return settle(self.env.event())

    def release(self, request: Request) -> simpy.Event:
        """Give back the units that a `request()` has taken from the pool."""
        if not request.comes_back:
            raise Stop(f"the units of a get() go back to {self} with put(), not with release()")
        self.finish(request)
        return settle(self.env.event())

    def _whole(self, amount: float) -> int:
        if (units := count_of(amount)) != amount and not self._dispatcher.is_format_2:
            raise Stop(
                f"{self} has whole units only, so it cannot take or give {amount:g}; round the"
                " amount"
            )
        return units


class Places(Units):
    """Units that are taken and given back by request."""

    def clear(self) -> None:
        self._held: dict[object, list[Request]] = {}
        super().clear()

    @property
    def users(self) -> list[Request]:
        """The requests that hold units of the storage."""
        return [request for requests in self._held.values() for request in requests]

    def _occupy(self, request: Request) -> None:
        self._held.setdefault(request.proc, []).append(request)
        Units._occupy(self, request)

    def finish(self, request: Request) -> None:
        own = self._held.get(request.proc)
        if own is None or request not in own:
            self.withdraw(request)
            return
        own.remove(request)
        if not own:
            del self._held[request.proc]
        self._give_back(request.amount, request)

    def request_of(self, process: object) -> Request:
        if not self._held:
            raise broken_rules.too_many_leave(self, 1, 0)
        if own := self._held.get(process):
            return own[0]
        # The host's processes give back their own, so theirs are the last choice.
        models = (held[0] for held in self._held.values() if held[0].actor is not None)
        return next(models, None) or next(iter(self._held.values()))[0]


class Storage(Places, Held):  # type: ignore[misc]
    """A STORAGE of which one unit is taken at a time, as a SimPy resource."""
