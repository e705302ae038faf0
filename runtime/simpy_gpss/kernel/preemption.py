"""Taking a facility from its owner: PREEMPT and FUNAVAIL."""

from __future__ import annotations

from typing import Any, Literal

from .facility import Facility, Retry
from .mover import Mover
from .scheduler import Scheduler
from .signals import Segment, Signal

Mode = Literal["", "CO", "RE"]


class Fate:
    """What becomes of a transaction that is displaced."""

    def __init__(self, to: Segment | None, time_left_in: Any, removed: bool) -> None:
        self._to = to
        self._time_left_in = time_left_in
        self._removed = removed

    def befall(self, victim: Mover, facility: Facility) -> None:
        if self._to is not None:
            victim.redirect(self._to, self._time_left_in)
        elif self._time_left_in is not None:
            victim.set_parameter(self._time_left_in, victim.time_left() or 0)
        if self._removed:
            facility.forget(victim)


class Preemption(Retry):
    """One transaction's attempt to enter a PREEMPT."""

    def __init__(
        self, scheduler: Scheduler, facility: Facility, by_priority: bool, fate: Fate, at: int
    ) -> None:
        Retry.__init__(self, facility, at)
        self._scheduler = scheduler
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
                self._fate.befall(victim, facility)
        facility.occupy(xact, True)
        if self._scheduler.visits is not None:
            facility.log_start(xact, xact.number, 1)
        return None

    def _refuse(self, xact: Mover) -> Signal:
        scheduler, facility = self._scheduler, self._facility
        if scheduler.visits is not None:
            facility.log_request(xact, xact.number, 1)
        xact.ask_to_preempt(True)
        if scheduler.hands_over:
            pends = facility.is_available and not self._by_priority
            line = facility.pending if pends else facility.delayed
        else:
            line = facility.contending if self._by_priority else facility.pending
        in_turn = line is facility.pending and not scheduler.dialect.pending_by_priority
        key = 0.0 if in_turn else -xact.precedence
        return xact.be_refused(self.at, line, key, None if scheduler.hands_over else self)


def displace_for_outage(
    scheduler: Scheduler, facility: Facility, mode: Mode, to: Segment | None, time_left_in: Any
) -> None:
    """FUNAVAIL's operands B to D. The host's processes keep their hold."""
    if not isinstance(facility.owner, Mover):
        return
    owner: Mover = facility.owner
    dialect = scheduler.dialect
    if owner.waits_in is not scheduler.future and not dialect.funavail_stores_zero:
        time_left_in = None
    if mode != "CO":
        facility.displace_owner(None)
        fate = Fate(to, time_left_in, mode == "RE" and dialect.funavail_removes_owner)
        fate.befall(owner, facility)
    elif to is not None:
        owner.redirect(to, time_left_in)


def victims_of(facility: Facility) -> list[Mover]:
    return [victim for victim, _ in facility.interrupted]


def treat_victims(facility: Facility, victims: list[Mover], mode: Mode, to: Segment | None) -> None:
    """Its operands E and F."""
    fate = Fate(to, None, mode == "RE")
    for victim in victims:
        if mode == "CO":
            facility.exempt(victim)
        fate.befall(victim, facility)


def treat_waiters(facility: Facility, mode: Mode, to: Segment | None) -> None:
    """Its operands G and H. The host's processes keep their place."""
    for line in (facility.pending, facility.contending, facility.delayed) if mode else ():
        for waiter in line.in_order():
            if mode == "CO":
                facility.exempt(waiter)
            elif to is not None and isinstance(waiter, Mover):
                waiter.redirect(to, None)
    facility.pass_on()
