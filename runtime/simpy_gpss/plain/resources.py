"""SimPy's resources with GPSS's statistics and order.

A request that can be granted is already processed, and a release hands over at once.
"""

from __future__ import annotations

from math import inf, nextafter
from typing import Any

import simpy

from ..core.arithmetic import EXACT, ratio, whole
from ..core.downtime import Downtime
from ..core.errors import Stop
from ..core.rows import Row
from .entities import Occupied
from .simpy_parts import Request, call, fire, rank, settle
from .waiting import Line

_UNLIMITED = 2**31 - 1  # the capacity of a storage that GPSS/H lets go undefined


def _ahead_of_equals(request: Request) -> float:
    return nextafter(rank(-request.priority), -inf)


class Equipment(Occupied):
    """A capacity, those who wait for it, and times of being unavailable."""

    _units = 1

    def clear(self) -> None:
        self._available = True
        self.queue: Any = Line()
        super().clear()

    def reset(self) -> None:
        super().reset()
        self._downtime = Downtime(self._stage.env.now)

    @property
    def capacity(self) -> int:
        return self._units

    @property
    def utilization(self) -> float:
        return ratio(self.mean_content, self._units)

    @property
    def available(self) -> bool:
        """Setting it is FAVAIL or SAVAIL, or FUNAVAIL or SUNAVAIL without further operands."""
        return self._available

    @available.setter
    def available(self, available: bool) -> None:
        if bool(available) != self._available:
            self._switch(bool(available))
            self._pass_on() if available else self._break_down()

    def _switch(self, available: bool) -> None:
        self._downtime.switch(self._available, self._stage.env.now, self._area())
        self._available = available
        self.wake()

    def _break_down(self) -> None:
        """What becomes of those who hold it."""

    def _admits(self, request: Request) -> bool:
        return self._available and self._occupancy.content + request.amount <= self._units

    def _occupy(self, request: Request) -> None:
        request.usage_since = now = request.env.now
        self._add(request.amount, now)

    def _pass_on(self) -> None:
        while self.queue and (request := self.queue.first(self._admits)) is not None:
            if not self._stage.dialect.hands_over:
                call(request.env, _ahead_of_equals(request), self._offer)
                return
            self._grant(request, rank(-request.priority))

    def _offer(self, _step: simpy.Event) -> None:
        """The releaser has paused, and may have taken it again."""
        if (request := self.queue.first(self._admits)) is not None:
            self._grant(request, _ahead_of_equals(request))
            self._pass_on()

    def _grant(self, request: Request, order: float) -> None:
        self.queue.discard(request)
        self._occupy(request)
        if self._stage.guestbook is not None:
            self._stage.guestbook.grant(self, request)
        fire(request, order)

    def finish(self, request: Request) -> None:
        """The end of its `with` block."""
        self.withdraw(request)

    def withdraw(self, request: Request) -> None:
        self.queue.discard(request)
        if self._stage.guestbook is not None:
            self._stage.guestbook.give_up(request)

    def count_waiting(self) -> int:
        return self.count_watchers() + len(self.queue)

    def row(self) -> Row:
        elapsed, now = self._stage.elapsed(), self._stage.env.now
        down_time, down_area = self._downtime.totals(self._available, now, self._area())
        up_room = (elapsed - down_time) * self._units
        return {
            **self._figures("entries utilization"),
            **super().row(),
            "available": self._available,
            "availability": 1 - ratio(down_time, elapsed),
            "utilization_available": ratio(self._area() - down_area, up_room),
            "utilization_unavailable": ratio(down_area, down_time * self._units),
        }


class Units(Equipment):
    """A STORAGE, in either form."""

    kind = "storage"
    _units = _UNLIMITED

    def define(self, capacity: float) -> None:
        if not 1 <= whole(capacity) <= EXACT:
            raise Stop(f"the capacity of {self} must be positive, up to 2^53, not {capacity}")
        self._units = whole(capacity)
        self.take_number()
        self.wake()
        self._pass_on()

    def reset(self) -> None:
        super().reset()
        self.min = self.content

    @property
    def remaining(self) -> int:
        return max(self._units - self.content, 0)

    @property
    def empty(self) -> bool:
        return self.content == 0

    @property
    def full(self) -> bool:
        return self.content >= self._units

    def fits(self, units: float = 1) -> bool:
        """Whether a request would be granted now."""
        return self._available and self.remaining >= whole(units)

    def _ask(self, units: int, priority: float) -> Request:
        request = Request(self, self._stage.env, priority, units)
        if self._available and self._occupancy.content + units <= self._units:
            self._occupy(request)
            if self._stage.guestbook is not None:
                self._stage.guestbook.grant(self, request)
            return settle(request)
        self.queue.add(request, units, priority)
        if self._stage.guestbook is not None:
            self._stage.guestbook.ask(self, request)
        return request

    def _give_back(self, units: int, request: Request | None = None) -> None:
        if not 0 <= units <= self._occupancy.content:
            raise Stop(f"{units} units leave {self}, which has {self.content} in use")
        self._remove(units, self._stage.env.now)
        if (guestbook := self._stage.guestbook) is not None:
            guestbook.leave(self, units) if request is None else guestbook.release(self, request)
        if self._occupancy.content < self.min:
            self.min = self.content
        self._pass_on()

    def row(self) -> Row:
        own = self._figures("remaining min") | {"delayed": len(self.queue)}
        return {"capacity": self._units} | super().row() | own


class Pool(Units, simpy.Container):
    """A storage of which several units are taken at once. `level` is the free units."""

    @property
    def level(self) -> int:
        return self.remaining

    @property
    def get_queue(self) -> Line:  # type: ignore[override]
        return self.queue  # type: ignore[no-any-return]

    def get(self, amount: float = 1, priority: float = 0) -> Request:  # type: ignore[override]
        """Those whose amount fits go past those whose amount does not."""
        if not 0 <= (units := whole(amount)) <= self._units:
            raise Stop(f"{self} has {self._units} units, and {units} are asked for")
        return self._ask(units, priority)

    def put(self, amount: float = 1) -> simpy.Event:  # type: ignore[override]
        self._give_back(whole(amount))
        return settle(self._stage.env.event())


class Held(Equipment, simpy.Resource):
    """Equipment that is given back by naming the request."""

    @property
    def count(self) -> int:
        return self.content

    @property
    def put_queue(self) -> Line:  # type: ignore[override]
        return self.queue  # type: ignore[no-any-return]

    def release(self, request: Any) -> simpy.Event:  # type: ignore[override]
        self.finish(request)
        return settle(self._stage.env.event())

    def request_to_release(self) -> Request:
        raise NotImplementedError


class Storage(Units, Held):
    """A storage of which one unit is taken at a time."""

    def clear(self) -> None:
        self._held: dict[object, list[Request]] = {}
        super().clear()

    @property
    def users(self) -> list[Request]:  # type: ignore[override]
        return [request for requests in self._held.values() for request in requests]

    def request(self, priority: float = 0) -> Request:
        """A lower priority goes first."""
        return self._ask(1, priority)

    def _occupy(self, request: Request) -> None:
        self._held.setdefault(request.proc, []).append(request)
        request.usage_since = now = request.env.now
        self._add(1, now)

    def finish(self, request: Request) -> None:
        own = self._held.get(request.proc)
        if own is None or request not in own:
            self.withdraw(request)
            return
        own.remove(request)
        if not own:
            del self._held[request.proc]
        self._give_back(1, request)

    def request_to_release(self) -> Request:
        if not self._held:
            raise Stop(f"1 units leave {self}, which has 0 in use")
        return (self._held.get(self._stage.env.active_process) or next(iter(self._held.values())))[
            0
        ]


class Facility(Held):
    """One server, which a request may take from its owner."""

    kind = "facility"

    def clear(self) -> None:
        self._owner: Request | None = None
        self._displaced: list[Request] = []
        self._pending: set[Request] = set()
        """Those in the queue that were refused in interrupt mode."""
        super().clear()

    @property
    def users(self) -> list[Request]:  # type: ignore[override]
        return [] if self._owner is None else [self._owner]

    @property
    def busy(self) -> bool:
        return self._owner is not None

    @property
    def free(self) -> bool:
        return self._owner is None and self._available

    @property
    def preempted(self) -> bool:
        return self._owner is not None and self._owner.preempts

    def request(
        self,
        priority: float = 0,
        preempt: bool = False,
        *,
        interrupt: bool = False,
        remove: bool = False,
    ) -> Request:
        """A lower priority goes first.

        `preempt` displaces an owner that this one would go before, and `interrupt` any that has not
        itself interrupted. The owner gets it back afterwards, unless `remove` is set.
        """
        request = Request(self, self._stage.env, priority, 1)
        if preempt or interrupt:
            request.preempts, request.interrupts, request.removes = True, not preempt, remove
        if self._owner is not None and request.proc is not None and self._claim_of(request.proc):
            raise Stop(f"the process asks for {self}, which it has already taken")
        if self._yields_to(request):
            self._occupy(request)
            if self._stage.guestbook is not None:
                self._stage.guestbook.grant(self, request)
            return settle(request)
        self._line_up(request)
        if self._stage.guestbook is not None:
            self._stage.guestbook.ask(self, request)
        return request

    def _line_up(self, request: Request) -> None:
        dialect, priority = self._stage.dialect, request.priority
        pends = request.interrupts and (self._available or not dialect.hands_over)
        if pends:
            self._pending.add(request)
            priority = priority if dialect.pending_by_priority else 0
        goes_first = pends and dialect.hands_over
        self.queue.add(request, (request.preempts, pends), not goes_first, priority)

    def _claim_of(self, process: object) -> Request | None:
        if self._owner is not None and self._owner.proc is process:
            return self._owner
        for request in self._displaced:
            if request.proc is process:
                return request
        return None

    def _yields_to(self, request: Request) -> bool:
        owner = self._owner
        if owner is None or not self._available:
            return self._available
        if not request.interrupts:
            return request.preempts and request.priority < owner.priority
        return not (self._displaced if self._stage.dialect.pends_behind_victims else owner.preempts)

    def _admits(self, request: Request) -> bool:
        if self._owner is not None and self._stage.dialect.hands_over:
            return False
        return self._yields_to(request)

    def _occupy(self, request: Request) -> None:
        if self._owner is not None:
            victim = self._displace(self._owner)
            if request.removes:
                self._dismiss(victim)
        self._pending.discard(request)
        self._owner = request
        request.usage_since = now = request.env.now
        self._add(1, now)

    def _vacate(self) -> None:
        self._owner = None
        self._remove(1, self._stage.env.now)

    def _displace(self, owner: Request) -> Request:
        self._vacate()
        self._displaced.append(owner)
        self._stage.jobs.suspend(owner.proc)
        return owner

    def _end_claim(self, victim: Request) -> None:
        self._displaced.remove(victim)
        self._stage.jobs.resume(victim.proc)
        self.wake()

    def _dismiss(self, victim: Request) -> None:
        if self._stage.guestbook is not None:
            self._stage.guestbook.release(self, victim)
        self._end_claim(victim)

    def _break_down(self) -> None:
        if self._owner is not None:
            self._displace(self._owner)

    def close(self) -> None:
        """Make it unavailable, but let its owner finish."""
        if self._available:
            self._switch(False)

    def _pass_on(self) -> None:
        if self._displaced and self.free:
            hands_over = self._stage.dialect.hands_over
            if not (hands_over and self.queue.first(self._admits) in self._pending):
                self._occupy(victim := self._displaced[-1])
                self._occupancy.take_back_entry()  # resuming is no new capture
                self._end_claim(victim)
        super()._pass_on()

    def finish(self, request: Request) -> None:
        self._stage.jobs.forget(request.proc)
        if request is self._owner:
            if self._stage.guestbook is not None:
                self._stage.guestbook.release(self, request)
            self._vacate()
            self._pass_on()
        elif request in self._displaced:
            self._dismiss(request)
        else:
            self.withdraw(request)
            self._pending.discard(request)

    def request_to_release(self) -> Request:
        if (request := self._claim_of(self._stage.env.active_process)) is None:
            raise Stop(f"the process gives back {self}, which it does not own")
        return request

    def row(self) -> Row:
        row = super().row()
        for unneeded in ("content", "max", "mean_content"):
            del row[unneeded]
        pending = sum(request in self.queue for request in self._pending)
        claims = [*self._displaced, *self.users] if self.preempted else self.users
        return row | {  # a process has no number
            "owner": None if self.busy else 0,
            "seized_by": 0 if all(request.preempts for request in claims) else None,
            "preempted_by": None if self.preempted else 0,
            "pending": pending,
            "interrupted": len(self._displaced),
            "delayed": len(self.queue) - pending,
        }


def release(resource: simpy.Resource) -> None:
    """Give back the active process's own request or else, but for a facility, the oldest."""
    if isinstance(resource, Held):
        resource.finish(resource.request_to_release())
    elif resource.users:
        own = (each for each in resource.users if each.proc is each.env.active_process)
        resource.release(next(own, resource.users[0]))
    else:
        raise Stop("a resource that nobody holds is given back")
