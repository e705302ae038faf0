"""Blocks that take a facility or a storage out of service, and put it back."""

from __future__ import annotations

from typing import Any, Literal

from ..entities.facility import Facility
from ..entities.requests import Claim
from ..entities.storage import Storage
from ..scheduling.signals import REST, Segment, Signal
from .resources import ResourceBlocks

Mode = Literal["", "CO", "RE"]


class AvailabilityBlocks(ResourceBlocks):
    __slots__ = ()

    def make_available(self, resource: Facility | Storage, *, at: int = 0) -> Signal:
        """FAVAIL or SAVAIL."""
        self._enter(at)
        resource._set_available(True)
        if isinstance(resource, Facility):
            resource._exempt.clear()
            if not self._scheduler.hands_over:
                resource._offer()
        resource._pass_on()
        return None

    def make_unavailable(
        self,
        resource: Facility | Storage,
        *,
        owner: Mode = "",
        owner_to: Segment | None = None,
        time_left_in: Any = None,
        preempted: Mode = "",
        preempted_to: Segment | None = None,
        waiting: Mode = "",
        waiting_to: Segment | None = None,
        at: int = 0,
    ) -> Signal:
        """FUNAVAIL or SUNAVAIL.

        A facility's owner, those preempted there and those waiting for it are each frozen, unless
        they COntinue or are REmoved. The caller's own processes keep their hold and their place.
        """
        self._enter(at)
        if not resource._available:
            return None
        resource._set_available(False)
        if isinstance(resource, Facility):
            victims = [victim for victim, _ in resource._interrupted]
            self._treat_owner(resource, owner, owner_to, time_left_in)
            for victim in victims:
                if preempted == "CO":
                    resource._exempt.add(victim)
                self._dispose_of(victim, resource, preempted_to, None, preempted == "RE")
            for waiter in (*resource._pending, *resource._contending, *resource._delayed):
                if waiting == "CO":
                    resource._exempt.add(waiter)
                elif waiting == "RE" and waiting_to is not None and not isinstance(waiter, Claim):
                    waiter._redirect(waiting_to)
            resource._pass_on()
        return None if self._ticket is None else REST  # it may have redirected itself

    def _treat_owner(
        self, facility: Facility, mode: Mode, to: Segment | None, time_left_in: Any
    ) -> None:
        owner = facility._owner
        if owner is None or isinstance(owner, Claim):
            return
        scheduler = self._scheduler
        is_in_delay = owner._ticket is not None and owner._place is scheduler.future
        if scheduler.hands_over and not is_in_delay:
            time_left_in = None
        if mode != "CO":
            facility._displace_owner(self)
            removes = mode == "RE" and not scheduler.hands_over  # World's reports show it staying
            self._dispose_of(owner, facility, to, time_left_in, removes)
        elif to is not None:
            owner._redirect(to, time_left_in)
