"""A facility: one server, as a `simpy.Resource`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import simpy
from simpy.resources.resource import Preempted

from ..core.errors import Stop
from ..scheduling.lines import Line
from .base import Row, sna
from .equipment import Equipment
from .requests import Claim

if TYPE_CHECKING:
    from ..scheduling.scheduler import Scheduler
    from ..transaction.mover import Mover

Holder: TypeAlias = "Mover | Claim"


class Facility(Equipment, simpy.Resource):
    """Transactions SEIZE it; other processes `request()` it, and both count in its statistics."""

    kind = "facility"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        self._env = scheduler.env
        self._is_simple = False
        """Whether it is in use, and only by SEIZE and RELEASE, which then take a short way."""
        self._is_complicated = False
        self._delayed = Line(self._describe_wait)
        self._pending = Line(self._describe_wait)
        """Refused by PREEMPT in interrupt mode."""
        self._contending = Line(self._describe_wait)
        """Refused by PREEMPT in priority mode, where nothing is handed over."""
        Equipment.__init__(self, scheduler, name, number)

    def _clear(self) -> None:
        if isinstance(owner := getattr(self, "_owner", None), Claim):
            self._reset()  # CLEAR deletes transactions, not the caller's processes
        else:
            super()._clear()
        self._available = True
        self._owner: Holder | None = owner if isinstance(owner, Claim) else None
        self._by_preempt = False
        self._interrupted: list[tuple[Mover, bool]] = []
        """Displaced owners, the latest last, each with its `_by_preempt`."""
        self._exempt: set[Holder] = set()
        """Who may own it while it is unavailable."""
        self._since: float = 0
        self._pass_on()

    def _complicate(self) -> None:
        self._is_simple, self._is_complicated = False, True

    def _add_waiter(self, xact: Mover) -> None:
        super()._add_waiter(xact)
        self._complicate()

    def _set_available(self, available: bool) -> None:
        self._complicate()
        super()._set_available(available)

    def _describe_wait(self) -> str:
        if self._owner is None:
            return f"{self}, which is unavailable"
        number = self._owner.number
        return f"{self}, held by {f'transaction {number}' if number else 'a SimPy process'}"

    @property
    @sna
    def busy(self) -> bool:
        return self._owner is not None

    @property
    @sna
    def preempted(self) -> bool:
        return self._owner is not None and self._by_preempt

    @property
    @sna
    def free(self) -> bool:
        """Whether a SEIZE would succeed now."""
        return self._owner is None and self._available

    def yields_to(self, xact: Mover, by_priority: bool = False) -> bool:
        """Whether a PREEMPT by this transaction would succeed now."""
        self._read()
        if self._owner is None or not self._available:
            return self._available
        if by_priority:
            return xact._priority > self._owner._priority
        return not (self._interrupted if self._scheduler.hands_over else self._by_preempt)

    # SimPy's view

    def request(self, priority: int = 0) -> Claim:
        """Ask for the facility. As in GPSS, the higher priority goes first."""
        self._scheduler.sync()
        self._use()
        self._complicate()
        claim = Claim(self, self._env.active_process, priority)
        claim.wait_in(self._delayed)
        self._pass_on()
        return claim

    def release(self, request: Claim) -> simpy.Event:  # type: ignore[override]
        self._scheduler.sync()
        request.cancel()
        if self._owner is request:
            request.holding = False
            self._vacate()
            self._pass_on()
        return self._env.event().succeed()

    def _as_request(self, holder: Holder) -> Claim:
        if isinstance(holder, Claim):
            return holder
        claim = Claim(self, holder, holder._priority)
        if holder is self._owner:
            claim.usage_since = self._env.now - (self._scheduler.sync() - self._since)
        return claim

    @property
    def users(self) -> list[Any]:  # type: ignore[override]
        return [] if self._owner is None else [self._as_request(self._owner)]

    @property
    def count(self) -> int:
        return int(self.busy)

    @property
    def queue(self) -> list[Any]:  # type: ignore[override]
        victims = [victim for victim, _ in reversed(self._interrupted)]
        waiting = [*self._pending, *victims, *self._contending, *self._delayed]
        return [self._as_request(holder) for holder in waiting]

    put_queue = queue

    # Ownership

    def _occupy(self, holder: Any, by_preempt: bool) -> None:
        self._scheduler.restart = True
        self._is_simple = not self._is_complicated
        self._owner = holder
        self._by_preempt = by_preempt
        self._since = self._scheduler.now
        self._add(1)
        if type(holder) is Claim:
            holder.grant()
        else:
            holder._owned += 1

    def _vacate(self) -> None:
        owner: Any = self._owner
        if type(owner) is not Claim:
            owner._owned -= 1
        if self._exempt:
            self._exempt.discard(owner)
        self._owner = None
        self._remove(1)

    def _displace_owner(self, by: Mover) -> Mover | None:
        """Take the facility from its owner. Returns that, if it is a transaction."""
        owner, by_preempt = self._owner, self._by_preempt
        assert owner is not None
        self._vacate()
        if isinstance(owner, Claim):
            owner.evict(Preempted(by, owner.usage_since, self))
            return None
        self._interrupted.append((owner, by_preempt))
        owner._suspend(self)
        return owner

    def _forget(self, victim: Mover) -> None:
        """End a displaced owner's claim."""
        self._interrupted = [entry for entry in self._interrupted if entry[0] is not victim]
        victim._unsuspend(self)
        self._changed()

    def _release_by(self, xact: Mover) -> None:
        if self._owner is xact:
            self._vacate()
            self._pass_on()
        elif self in xact._suspended_by:
            self._forget(xact)
        else:
            raise Stop(f"the transaction gives back {self}, which it does not own")

    def _pass_on(self) -> None:
        """Find the next owner of a facility that may have become idle."""
        if self._owner is not None:
            return
        if not self._available:
            self._hand_over_among(self._exempt.__contains__)
        elif self._scheduler.hands_over:
            if self._pending.heap:
                self._hand_to(self._pending.pop(), True)
            elif self._interrupted:
                self._restore(len(self._interrupted) - 1)
            elif self._delayed.heap:
                self._hand_to(self._delayed.pop(), False)
        else:
            self._scheduler.restart = True
            self._offer()

    def _hand_to(self, holder: Any, pending: bool) -> None:
        if type(holder) is Claim:
            self._occupy(holder, False)
        else:
            is_seize = holder._request is False or holder._request is self
            self._occupy(holder, pending or not is_seize)
            holder._restore_send()  # in a scan it was about to ask again
            holder._admit()

    def _restore(self, index: int) -> None:
        victim, by_preempt = self._interrupted.pop(index)
        self._occupy(victim, by_preempt)
        self._entries -= 1  # resuming is no new capture
        victim._unsuspend(self)

    def _hand_over_among(self, eligible: Callable[[Holder], bool]) -> None:
        victims = [i for i, (victim, _) in enumerate(self._interrupted) if eligible(victim)]
        for line in (self._pending, self._contending, self._delayed) if self._exempt else ():
            if victims and line is not self._pending:
                return self._restore(victims[-1])
            if holder := next(filter(eligible, line), None):
                line.withdraw(holder)
                return self._hand_to(holder, line is self._pending)
        return None

    def _offer(self) -> None:
        """In a scan nothing is handed over: the first of each line merely tries again."""
        if self._owner is None and self._available and self._interrupted:
            self._restore(len(self._interrupted) - 1)
        for line in (self._delayed, self._contending, self._pending):
            if not line.heap:
                continue
            first = line.heap[0][2]
            if (
                self.free
                if line is self._delayed
                else self.yields_to(first, line is self._contending)
            ):
                line.pop()
                if type(first) is Claim:
                    self._occupy(first, False)
                else:
                    first._invited_by = self
                    self._scheduler.resume(first)

    def _row(self) -> Row:
        row = super()._row()
        for unneeded in ("content", "max", "mean_content"):
            del row[unneeded]
        seizers = [victim.number for victim, by_preempt in self._interrupted if not by_preempt]
        owner = self._owner.number if self._owner else 0
        return {
            **row,
            "owner": owner,
            "seized_by": owner if not self.preempted else next(iter(seizers), 0),
            "preempted_by": owner if self.preempted else 0,
            "pending": len(self._pending),
            "interrupted": len(self._interrupted),
            "delayed": len(self._delayed) + len(self._contending),
        }
