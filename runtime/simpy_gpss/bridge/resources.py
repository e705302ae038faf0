"""Facilities and storages as SimPy's resources, which plain processes can request."""

from __future__ import annotations

from typing import Any

import simpy
from simpy.resources.resource import Preempted, Request

from ..core import broken_rules
from ..core.arithmetic import whole
from ..kernel import facility, storage
from ..kernel.lines import Place
from ..kernel.mover import Holder, Outsider
from ..model.events import settle

_CANCELLED = Place("a request that has been cancelled")


class Claim(Request):
    """The event that `request()` returns. It waits in the same lines as transactions."""

    def __init__(self, resource: Facility | Storage, priority: int, units: int = 1) -> None:
        simpy.Event.__init__(self, resource.env)
        self.resource = resource  # type: ignore[assignment]
        self.proc = self.env.active_process
        self.priority = priority
        self.units = units
        self.holding = False
        self.holder: Any = Outsider(self, float(priority))

    def grant(self) -> None:
        self.holding = True
        self.usage_since = self.env.now
        self.succeed()

    def cancel(self) -> None:
        self.holder.leave_place()
        scheduler = self.resource.scheduler  # type: ignore[attr-defined]
        if scheduler.visits is not None:
            scheduler.visits.give_up(self.holder, scheduler.look())

    def let_go(self) -> bool:
        """Withdraw the request, and return whether it held the resource."""
        self.cancel()
        held, self.holding = self.holding, False
        return held

    def evict(self, by: simpy.Process) -> None:
        """The resource has been taken away: tell the process, as SimPy's own resources do."""
        self.let_go()
        process = self.proc
        if process is not None and process.is_alive and process is not self.env.active_process:
            process.interrupt(Preempted(by, self.usage_since, self.resource))


class _TransactionsClaim(Claim):
    """What a facility's `users` and `queue` show for a transaction."""

    def __init__(self, resource: Facility, xact: Any) -> None:
        super().__init__(resource, xact.priority)
        self.proc = self.holder = xact

    def hold_since(self, time: float) -> None:
        if not self.holding:
            self.holding, self.usage_since = True, time
            settle(self)

    def cancel(self) -> None:
        """As in SimPy, one whose request is taken out of the queue waits for ever."""
        resource: Any = self.resource
        if not self.holding and self in resource.queue and not self.holder.suspended_by:
            self.holder.leave_place()
            self.holder.wait_in(_CANCELLED)


def _check_requestable(equipment: Facility | Storage) -> None:
    if equipment.share is not None:
        raise equipment.share.refusal_of_request()


class Facility(facility.Facility, simpy.Resource):
    """A FACILITY of an exact model, and a `simpy.Resource` with one place.

    Transactions SEIZE it and other processes `request()` it. Both count in its statistics.
    """

    @property
    def env(self) -> simpy.Environment:
        """The SimPy environment of the entity's model."""
        return self.scheduler.host.share()  # type: ignore[no-any-return]

    _env = env

    def request(self, priority: int = 0, preempt: bool = False) -> Claim:
        """Ask for the facility. As in GPSS, the higher priority goes first.

        With `preempt` it is taken from its owner, unless that has preempted too and its priority
        is no lower. A transaction resumes afterwards, for the rest of its time.
        """
        _check_requestable(self)
        self.scheduler.sync()
        claim = Claim(self, priority)
        if preempt:
            self.break_in(claim.holder)
        else:
            self.line_up(claim.holder, 1)
        return claim

    def release(self, request: Claim) -> simpy.Event:  # type: ignore[override]
        """Give back the facility that `request` holds, or withdraw a request that still waits."""
        self.scheduler.sync()
        is_current = request in self.users
        request.let_go()
        if is_current:
            self.take_from(request.holder)
        return self.env.event().succeed()

    def _request_of(self, holder: Holder) -> Any:
        if isinstance(holder, Outsider):
            return holder.request
        if holder not in self.views:
            self.views[holder] = _TransactionsClaim(self, holder)
        if holder is self.owner:
            held_for = self.scheduler.look() - self.owned_since
            self.views[holder].hold_since(self.env.now - held_for)
        return self.views[holder]

    @property
    def users(self) -> list[Any]:  # type: ignore[override]
        """A list of the request that holds the facility; empty if it is idle."""
        return [] if self.owner is None else [self._request_of(self.owner)]

    @property
    def count(self) -> int:
        """The number of the facility's users, which is 0 or 1."""
        if self.scheduler.recording:  # a waiting condition of the owner's
            self.scheduler.note(self)
        return int(self.owner is not None)

    @property
    def queue(self) -> list[Any]:  # type: ignore[override]
        """The requests that wait for the facility, in the order in which they would get it."""
        waiting = self.waiting()
        for gone in self.views.keys() - {*waiting, self.owner}:
            del self.views[gone]
        return [self._request_of(holder) for holder in waiting]

    put_queue = queue


class Storage(storage.Storage):
    """A STORAGE of an exact model: a number of like units.

    Transactions ENTER it and other processes `request(units)`. Both count in its statistics.
    """

    @property
    def env(self) -> simpy.Environment:
        """The SimPy environment of the entity's model."""
        return self.scheduler.host.share()  # type: ignore[no-any-return]

    def request(self, units: int = 1, priority: int = 0) -> Claim:
        """Ask for units of the storage. Use the request in `with`, or give it to `release`."""
        _check_requestable(self)
        self.scheduler.sync()
        if not 0 <= units <= self.largest_capacity:
            raise broken_rules.beyond_capacity(self, self.capacity, units)
        claim = Claim(self, priority, whole(units))
        self.line_up(claim.holder, claim.units)
        return claim

    def release(self, request: Claim) -> simpy.Event:
        """Give back the units that `request` holds, or withdraw a request that still waits."""
        self.scheduler.sync()
        if request.let_go():
            self.give_back_claimed(request.holder, request.units)
        return self.env.event().succeed()
