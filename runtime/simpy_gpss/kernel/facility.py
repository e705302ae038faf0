"""A facility: one server, its owner, and those who wait for it."""

from __future__ import annotations

from typing import Any
from weakref import WeakSet

from ..core import Row, broken_rules
from ..entities.outage import Outage
from .equipment import Contested
from .lines import Line
from .mover import Holder, Mover, Outsider
from .scheduler import Scheduler
from .signals import Signal


class Facility(Contested):
    __slots__ = (
        "_by_preempt",
        "_relieved",
        "contending",
        "delayed",
        "exempt",
        "interrupted",
        "owned_since",
        "owner",
        "pending",
        "views",
    )

    kind = "facility"

    def __init__(self, scheduler: Scheduler, name: str, number: int) -> None:
        Contested.__init__(self, scheduler, name, number)
        self.delayed = Line(self._describe_wait)
        self.pending = Line(self._describe_wait)
        """Refused by PREEMPT in interrupt mode."""
        self.contending = Line(self._describe_wait)
        """Refused by PREEMPT in priority mode, where nothing is handed over."""
        self.owner: Holder | None = None
        self.owned_since = 0.0
        self._by_preempt = False
        self.interrupted: list[tuple[Mover, bool]] = []
        """Displaced owners, the latest last, each with whether it had preempted."""
        self.exempt: set[Holder] = set()
        """Who may own it while it is unavailable."""
        self._relieved: WeakSet[Any] | None = None
        """Transactions for which an outsider has given it back."""
        self.views: dict[Holder, Any] = {}
        """The bridge's requests for transactions. Each lasts until its owner lets go."""

    def clear(self) -> None:
        if isinstance(self.owner, Outsider):  # CLEAR deletes transactions, not the host's processes
            self.is_closed, self.is_available = False, not self._outages
            self.reset()
        else:
            self.owner = None
            Contested.clear(self)
        self._by_preempt = False
        self.owned_since = 0.0
        self.interrupted = []
        self.exempt.clear()
        self.views.clear()
        self.pass_on()

    def _describe_wait(self) -> str:
        if self.owner is None and self.share is not None:
            return f"{self}, held by another user of its simpy.Resource"
        if self.owner is None:
            return f"{self}, which is unavailable"
        number = self.owner.number
        return f"{self}, held by {f'transaction {number}' if number else 'a SimPy process'}"

    @property
    def preempted(self) -> bool:
        """The SNA FI: whether the facility's owner has taken it by preemption."""
        self._read()
        return self.owner is not None and self._by_preempt

    def yields_to(self, xact: Holder, by_priority: bool = False) -> bool:
        """Whether a PREEMPT by this transaction would succeed now."""
        self._read()
        if self.share is not None:
            self.share.check_preemptive()
            if self.scheduler.recording:
                self.share.watch()
            if self.owner is None:
                return self.share.yields_to(xact.precedence, by_priority)  # type: ignore[no-any-return]
        if self.owner is None or not self.is_available:
            return self.is_available
        if by_priority:
            return xact.precedence > self.owner.precedence
        if self.scheduler.dialect.pends_behind_victims:
            return not self.interrupted
        return not self._by_preempt

    def waiting(self) -> list[Any]:
        """In the order in which they would get it."""
        victims = [victim for victim, _ in reversed(self.interrupted)]
        return [
            *self.pending.in_order(),
            *victims,
            *self.contending.in_order(),
            *self.delayed.in_order(),
        ]

    # Asking and giving back

    def ask_for(self, xact: Mover, units: int, at: int) -> Signal:
        if self.owner is xact or xact.suspended_by:
            self.check_no_claim_of(xact)
        share = self.share
        if self.owner is None and self.is_available and (share is None or share.room()):
            xact.enter_block(at)
            self.occupy(xact, False, False)
            return None
        xact.asks_to_preempt = False
        return self._refuse(xact, 1, at, self.delayed)

    def _line(self, units: int) -> Line:
        return self.delayed

    def check_no_claim_of(self, xact: Mover) -> None:
        # An owner that FUNAVAIL has sent away may line up again.
        if self.owner is xact or (self.is_available and xact.is_suspended_by(self)):
            raise broken_rules.already_taken("transaction", self)

    def break_in(self, outsider: Outsider) -> None:
        """As a PREEMPT in interrupt mode, but a higher priority displaces a preemptor too."""
        self.use()
        if self.scheduler.visits is not None:
            self.scheduler.visits.ask(self, outsider, 0, 1, self.scheduler.now)
        outsider.asks_to_preempt = True
        if self._yields_to_outsider(outsider):
            self._force_to(outsider)
        else:
            self.pending.add(outsider, -outsider.precedence, self.scheduler.next_serial())

    def _yields_to_outsider(self, outsider: Outsider) -> bool:
        owner = self.owner
        return self.is_available and (
            owner is None or not self._by_preempt or outsider.precedence > owner.precedence
        )

    def _force_to(self, outsider: Outsider) -> None:
        if self.owner is not None:
            self.displace_owner(outsider.request.proc)
        self._hand_to(outsider)

    def release_by(self, xact: Mover) -> None:
        if self.owner is xact:
            self._vacate(False)
            self.pass_on()
        elif xact.is_suspended_by(self):
            self.forget(xact)
        elif self._relieved is not None and xact in self._relieved:
            self._relieved.remove(xact)
        else:
            raise broken_rules.not_owned("transaction", self)

    def take_from(self, holder: Holder) -> None:
        """An outsider gives it back, for itself or for a transaction."""
        if self.owner is not holder:
            return
        if isinstance(holder, Mover):
            self._relieved = self._relieved or WeakSet()
            self._relieved.add(holder)
        self._vacate(False)
        self.pass_on()

    # Ownership

    def occupy(self, holder: Holder, by_preempt: bool, resumes: bool) -> None:
        self.scheduler.restarts = True
        self.owner = holder
        self._by_preempt = by_preempt
        self.owned_since = self.scheduler.now
        self.occupancy.add(1, self.scheduler.now)
        if self._is_heeded:
            self.note_change()
        holder.facilities_owned += 1
        if self.share is not None:
            self.share.take(holder, 1, by_preempt)
        if resumes:  # which is no new capture
            self.occupancy.take_back_entry()
        elif self.scheduler.visits is not None:
            self.scheduler.visits.begin(self, holder, holder.number, 1, self.scheduler.now)

    def _vacate(self, keeps_claim: bool) -> None:
        owner = self.owner
        assert owner is not None
        if self.scheduler.visits is not None and not keeps_claim:
            self.scheduler.visits.end(self, owner, owner.number, 0, 1, self.scheduler.now)
        owner.facilities_owned -= 1
        if self.exempt:
            self.exempt.discard(owner)
        if self.views:
            self.views.pop(owner, None)
        self.owner = None
        self.occupancy.remove(1, self.scheduler.now)
        if self._is_heeded:
            self.note_change()

    def displace_owner(self, by: Any) -> Mover | None:
        """Take the facility from its owner. Returns that, if it is a transaction."""
        owner, by_preempt = self.owner, self._by_preempt
        self._vacate(isinstance(owner, Mover))
        if isinstance(owner, Outsider):
            owner.request.evict(by)
            return None
        victim: Mover = owner  # type: ignore[assignment]
        self.interrupted.append((victim, by_preempt))
        victim.suspend(self)
        if self.share is not None:
            self.share.displace(victim)
        return victim

    def lose_unit(self, _ticket: object) -> None:
        """Displace the owner, because another user of the shared resource takes the facility."""
        self.displace_owner(None)

    def forget(self, holder: Any) -> None:
        """End a displaced owner's claim."""
        victim: Mover = holder
        self.interrupted = [entry for entry in self.interrupted if entry[0] is not victim]
        if self.scheduler.visits is not None:
            self.scheduler.visits.end(self, victim, victim.number, 0, 1, self.scheduler.now)
        if self.share is not None:
            self.share.delist(victim)
        victim.unsuspend(self)
        self.note_change()

    def make_available(self) -> None:
        self.exempt.clear()
        Contested.make_available(self)

    def make_unavailable(self) -> None:
        Contested.make_unavailable(self)
        if self.can_freeze_owner():
            self.displace_owner(None)

    def can_freeze_owner(self) -> bool:
        """Not a process of the host's, nor one who has to end an outage here."""
        return isinstance(self.owner, Mover) and not self.has_outage_of(self.owner)

    def begin_outage(self, outage: Outage) -> None:
        Contested.begin_outage(self, outage)
        self.stall()

    def stall(self) -> None:
        """An outage freezes even an owner that FUNAVAIL lets continue."""
        if self._outages and self.can_freeze_owner():
            owner: Any = self.displace_owner(None)
            if self.is_closed:
                self.exempt.add(owner)

    def unstall(self) -> None:
        """Put the frozen owner back for a moment, so that a FUNAVAIL treats it as the owner."""
        if self._outages and self.interrupted and self.owner is None:
            self._restore(len(self.interrupted) - 1)

    def serve_next(self, free: int) -> None:
        if self.owner is not None:
            return
        if self.scheduler.hands_over:
            self._hand_on()
        else:
            self._invite_all()

    def pass_on(self) -> None:
        scheduler = self.scheduler
        if self.share is not None or (self.is_available and not scheduler.hands_over):
            if self.owner is None:
                scheduler.restarts = True
            self.offer()
        elif self.owner is not None:
            pass
        elif not self.is_available:
            self._hand_to_exempt()
        else:
            self._hand_on()

    def _hand_on(self) -> None:
        if self.pending.first is not None:
            self._hand_to(self.pending.pop())  # type: ignore[arg-type]
        elif self.interrupted:
            self._restore(len(self.interrupted) - 1)
        elif self.delayed.first is not None:
            self._hand_to(self.delayed.pop())  # type: ignore[arg-type]

    def _hand_to(self, holder: Holder) -> None:
        self.occupy(holder, holder.asks_to_preempt, False)
        holder.admit()

    def _restore(self, index: int) -> None:
        victim, by_preempt = self.interrupted.pop(index)
        self.occupy(victim, by_preempt, True)
        victim.unsuspend(self)

    def _hand_to_exempt(self) -> None:
        victims = [victim for victim, _ in self.interrupted]
        for holder in self.waiting() if self.exempt and not self._outages else ():
            if holder in self.exempt:
                if holder in victims:
                    self._restore(victims.index(holder))
                else:
                    holder.waits_in.withdraw(holder)
                    self._hand_to(holder)
                return

    def offer(self) -> None:
        if self.share is not None:
            if self.owner is not None and not self.scheduler.hands_over:
                self._invite_all()
            self.share.keep_only(self.occupancy.content)
        elif self.is_available:
            self._invite_all()

    def _invite_all(self) -> None:
        if self.owner is None and self.interrupted:
            self._restore(len(self.interrupted) - 1)
        if self.owner is None and self.delayed.first is not None:
            self._invite(self.delayed)
        if self.contending.first is not None and self.yields_to(self.contending.first, True):  # type: ignore[arg-type]
            self._invite(self.contending)
        first: Any = self.pending.first
        if first is not None and (
            self._yields_to_outsider(first) if type(first) is Outsider else self.yields_to(first)
        ):
            self._invite(self.pending)

    def _invite(self, line: Line) -> None:
        first = line.pop()
        if type(first) is Outsider:
            self._force_to(first)
        else:
            if self.share is not None:
                self.share.invite(first)
            self.scheduler.retry(first)

    def row(self) -> Row:
        seizers = [victim.number for victim, by_preempt in self.interrupted if not by_preempt]
        owner = 0 if self.owner is None else self.owner.number
        return {
            **self._facility_row(),
            "owner": owner,
            "seized_by": owner if not self.preempted else next(iter(seizers), 0),
            "preempted_by": owner if self.preempted else 0,
            "pending": self.pending.size,
            "interrupted": len(self.interrupted),
            "delayed": self.delayed.size + self.contending.size,
        }
