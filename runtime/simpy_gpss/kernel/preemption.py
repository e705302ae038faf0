"""Taking a facility from its owner: PREEMPT and FUNAVAIL."""

from __future__ import annotations

from typing import Any, Literal

from .equipment import Retry
from .facility import Facility
from .mover import Mover
from .signals import Segment, Signal

Mode = Literal["", "CO", "RE"]
Fate = tuple[Segment | None, Any, bool]
"""Where a displaced transaction goes, the parameter for its time left, and whether its claim ends."""


def _befall(victim: Mover, facility: Facility, fate: Fate) -> None:
    to, time_left_in, is_removed = fate
    if time_left_in is not None:
        victim.set_parameter(time_left_in, victim.time_left() or 0)
    if to is not None:
        victim.redirect(to, None)
    if is_removed:
        facility.forget(victim)


class Preemption(Retry):
    """One transaction's attempt to enter a PREEMPT."""

    def __init__(self, facility: Facility, by_priority: bool, fate: Fate, at: int) -> None:
        Retry.__init__(self, facility, 1, at)
        self._facility = facility
        self._by_priority = by_priority
        self._fate = fate

    def ask(self, xact: Mover) -> Signal:
        facility = self._facility
        facility.check_no_claim_of(xact)
        if not facility.yields_to(xact, self._by_priority):
            return self._refuse(xact)
        xact.enter_fork(self.at)
        if facility.owner is not None:
            victim = facility.displace_owner(xact)
            if victim is not None:
                _befall(victim, facility, self._fate)
        facility.occupy(xact, True, False)
        return None

    def _refuse(self, xact: Mover) -> Signal:
        scheduler, facility = self._facility.scheduler, self._facility
        if scheduler.visits is not None:
            scheduler.visits.ask(facility, xact, xact.number, 1, scheduler.now)
        xact.asks_to_preempt = True
        if scheduler.hands_over:
            pends = facility.is_available and not self._by_priority
            line = facility.pending if pends else facility.delayed
        else:
            line = facility.contending if self._by_priority else facility.pending
        in_turn = line is facility.pending and not scheduler.dialect.pending_by_priority
        key = 0.0 if in_turn else -xact.precedence
        if facility.share is not None:
            facility.share.enlist(xact, 1, not self._by_priority)
        needs_errand = not scheduler.hands_over or facility.share is not None
        return xact.be_refused(self.at, line, key, self if needs_errand else None)


def treat_owner(facility: Facility, mode: Mode, to: Segment | None, time_left_in: Any) -> None:
    """FUNAVAIL's operands B to D. The host's processes keep their hold."""
    if not facility.can_freeze_owner():
        return
    owner: Mover = facility.owner  # type: ignore[assignment]
    dialect = facility.scheduler.dialect
    if owner.waits_in is not facility.scheduler.future and not dialect.funavail_stores_zero:
        time_left_in = None
    if mode != "CO":
        facility.displace_owner(None)
        is_removed = mode == "RE" and dialect.funavail_removes_owner
        _befall(owner, facility, (to, time_left_in, is_removed))
    elif to is not None:
        owner.redirect(to, time_left_in)


def treat_victims(facility: Facility, victims: list[Mover], mode: Mode, to: Segment | None) -> None:
    """Apply FUNAVAIL's operands E and F to the displaced owners."""
    for victim in victims:
        if mode == "CO":
            facility.exempt.add(victim)
        _befall(victim, facility, (to, None, mode == "RE"))


def treat_waiters(facility: Facility, mode: Mode, to: Segment | None) -> None:
    """Apply FUNAVAIL's operands G and H to the waiting transactions."""
    for line in (facility.pending, facility.contending, facility.delayed) if mode else ():
        for waiter in line.in_order():
            if mode == "CO":
                facility.exempt.add(waiter)
            elif to is not None and isinstance(waiter, Mover):
                waiter.redirect(to, None)
    facility.pass_on()
