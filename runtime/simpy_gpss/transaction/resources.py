"""Blocks that take and give back facilities and storages."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..core.arithmetic import whole
from ..core.errors import Stop
from ..entities.facility import Facility
from ..entities.storage import Storage
from ..scheduling.signals import Segment, Signal
from .mover import Mover


class ResourceBlocks(Mover):
    __slots__ = ()

    def seize(self, facility: Facility, *, at: int = 0) -> Signal:
        """SEIZE: take the facility, waiting for it if need be."""
        if self._owned or self._suspended_by:
            self._check_no_claim_on(facility)
        if facility._owner is None and facility._available:
            if self._observer is None and at:
                self._entries[at] += 1
                self.at = at
            else:
                self._enter(at)
            if not facility._is_simple:
                facility._occupy(self, False)
                return None
            scheduler = self._scheduler
            scheduler.restart = True
            self._owned += 1
            facility._owner, facility._content = self, 1
            facility._since = now = scheduler.now
            facility._entries += 1
            facility._balance -= now
            return None
        if self._scheduler.hands_over:
            self._request = False
        else:
            self._request, self._send = facility, self._seize_again
        return self._refuse(at, facility._delayed)

    def _seize_again(self, _answer: None) -> Signal:
        self._send = self._generator.send
        signal = self.seize(facility := self._request, at=self._next[1])
        if not facility._is_simple:
            self._pass_invitation_on()
        self._invited_by = None
        return signal

    def _preempt_again(self, _answer: None) -> Signal:
        self._restore_send()
        retry, self._request = self._request, None
        signal: Signal = retry()
        self._pass_invitation_on()
        return signal

    def _check_no_claim_on(self, facility: Facility) -> None:
        # An owner that FUNAVAIL has sent away may line up again.
        if facility._owner is self or (facility in self._suspended_by and facility._available):
            raise Stop(f"the transaction asks for {facility}, which it has already taken")

    def release(self, facility: Facility, *, at: int = 0) -> Signal:
        """RELEASE or RETURN."""
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        if facility._owner is not self or not facility._is_simple:
            facility._release_by(self)
            return None
        scheduler, line = self._scheduler, facility._delayed
        self._owned -= 1
        if line.heap and scheduler.hands_over:
            facility._owner = heir = line.pop()
            facility._since = scheduler.now
            facility._entries += 1
            heir._owned += 1
            heir._admit()
            return None
        scheduler.restart = True
        facility._owner, facility._content = None, 0
        facility._balance += scheduler.now
        if line.heap:
            heir = line.pop()
            heir._invited_by = facility
            scheduler.resume(heir)
        return None

    def preempt(
        self,
        facility: Facility,
        *,
        by_priority: bool = False,
        victim_to: Segment | None = None,
        time_left_in: Any = None,
        remove: bool = False,
        at: int = 0,
    ) -> Signal:
        """PREEMPT: take the facility from its owner, who resumes afterwards unless removed."""
        self._check_no_claim_on(facility)
        facility._complicate()
        if not facility.yields_to(self, by_priority):
            self._request = True
            if self._scheduler.hands_over:
                if facility._available and not by_priority:
                    return self._refuse(at, facility._pending, by_priority=False)
                return self._refuse(at, facility._delayed)
            self._send = self._preempt_again
            self._request = partial(
                self.preempt,
                facility,
                by_priority=by_priority,
                victim_to=victim_to,
                time_left_in=time_left_in,
                remove=remove,
                at=at,
            )
            return self._refuse(at, facility._contending if by_priority else facility._pending)
        self._enter(at)
        if facility._owner is not None and (victim := facility._displace_owner(self)):
            self._dispose_of(victim, facility, victim_to, time_left_in, remove)
        facility._occupy(self, True)
        return None

    @staticmethod
    def _dispose_of(
        victim: Mover, facility: Facility, to: Segment | None, time_left_in: Any, remove: bool
    ) -> None:
        if to is not None:
            victim._redirect(to, time_left_in)
        elif time_left_in is not None:
            victim.p[victim._key(time_left_in)] = victim._time_left or 0
        if remove:
            facility._forget(victim)

    def enter(self, storage: Storage, units: float = 1, *, at: int = 0) -> Signal:
        """ENTER: take units of the storage, waiting for them if need be."""
        wanted = 1 if units == 1 else storage._checked(units)
        if storage._content + wanted <= storage._capacity and storage._available:
            if self._observer is None and at:
                self._entries[at] += 1
                self.at = at
            else:
                self._enter(at)
            storage._add(wanted)
            self._scheduler.restart = True
            return None
        if not self._scheduler.hands_over:
            self._request, self._send = (storage, wanted), self._enter_again
        return self._refuse(at, storage._line(wanted))

    def _enter_again(self, _answer: None) -> Signal:
        self._send = self._generator.send
        storage, wanted = self._request
        signal = self.enter(storage, wanted, at=self._next[1])
        self._invited_by = None
        if storage._content < storage._capacity or 0 in storage._lines:
            storage._offer()
        return signal

    def leave(self, storage: Storage, units: float = 1, *, at: int = 0) -> Signal:
        """LEAVE: give units back. Any transaction may."""
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        self._scheduler.restart = True
        storage._give_back(1 if units == 1 else whole(units))
        return None
