"""A FACILITY: one server, which a request or an outage may take from its owner."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from simpy.resources.resource import Preempted

from ..core import Row, broken_rules
from ..core.arithmetic import Value
from ..entities.outage import Outage
from ..model.events import settle
from .actor import Actor, Method
from .equipment import Held, Request, Requested

Treatment = Literal["freeze", "continue", "remove"]
_PENDING, _CONTENDING, _DELAYED = _LANES = "pending", "contending", "delayed"


class Fate(NamedTuple):
    """What becomes of a process that is displaced."""

    divert_to: Method | None
    time_left_in: Value
    is_removed: bool


class Server(Requested):
    """All of a facility but its being a SimPy resource, which a compiled class cannot be."""

    kind = "facility"

    def clear(self) -> None:
        self._owner: Request | None = None
        self._displaced: list[Request] = []
        """The latest last."""
        self._exempt: set[Request] = set()
        """Who may own it while it is unavailable."""
        super().clear()

    @property
    def users(self) -> list[Request]:
        """A list of the request that holds the facility; empty if it is idle."""
        return [] if self._owner is None else [self._owner]

    @property
    def preempted(self) -> bool:
        """The SNA FI: whether the facility's owner has taken it by preemption."""
        self._read()
        return self._owner is not None and self._owner.preempts

    def can_be_preempted(self, *, by_priority: bool = False) -> bool:
        """Whether the active process could preempt the facility now, as `request` would.

        That is with `interrupt=True`, or with `preempt=True` if `by_priority` is given.
        """
        self._read()
        mode = "priority" if by_priority else "interrupt"
        return self._yields_to(mode, self._dispatcher.roster.caller().own_priority)

    # Asking

    def request(
        self,
        priority: float | None = None,
        preempt: bool = False,
        *,
        by_priority: bool = False,
        interrupt: bool = False,
        divert_to: Method | None = None,
        time_left_in: Value = None,
        remove: bool = False,
    ) -> Request:
        """SEIZE or PREEMPT: return a request for the facility, to yield inside a `with` block.

        The request has the process's priority. Of a `priority` given here, the lower goes first.

        `preempt` displaces the owner, unless that has preempted too and would not go behind this
        request; with `by_priority` it displaces only an owner who would. `interrupt` is PREEMPT
        without PR. The owner's delay stands still until it gets the facility back, which with
        `remove` it does not. `divert_to` is a method for it to go on in meanwhile, and
        `time_left_in` the parameter that gets the rest of its delay.
        """
        request = Request(self, self._dispatcher, priority)
        if preempt or interrupt:
            by_priority |= self._dispatcher.is_format_2 and bool(
                request.actor and request.actor.origin
            )
            request.mode = "interrupt" if not preempt else "priority" if by_priority else "force"
            request.preempts, request.fate = True, Fate(divert_to, time_left_in, remove)
        return settle(request) if self.ask(request) else request

    def ask(self, request: Request) -> bool:
        owner, actor = self._owner, request.actor
        is_taken = self.share is not None and not self._room_for(request)
        if self.share is not None and request.mode:
            self.share.check_preemptive()
        if owner is not None or is_taken or not self.is_available:
            # An owner that an outage has sent away may line up again.
            is_displaced = actor is not None and self.is_available and self in actor.suspended_by
            if is_displaced or (owner and owner.proc is request.proc is not None):
                raise broken_rules.already_taken("process", self)
            if not (request.mode and self._yields_to(request.mode, request.precedence)):
                return self._line_up(request)
        if actor is not None and actor.on_admission:
            actor.admit()
        self._occupy(request)
        return True

    def _yields_to(self, mode: str, precedence: float) -> bool:
        owner = self._owner
        if self.share is not None and mode:
            self.share.check_preemptive()
            if self._dispatcher.recording:
                self.share.watch()
            if owner is None:
                return self.share.yields_to(precedence, mode == "priority")  # type: ignore[no-any-return]
        if owner is None or not self.is_available:
            return self.is_available
        if mode == "interrupt":
            pends = self._dispatcher.dialect.pends_behind_victims
            return not (self._displaced if pends else owner.preempts)
        if mode == "force" and not owner.preempts:
            return True
        return bool(mode) and precedence > owner.standing

    def _line_up(self, request: Request) -> bool:
        dialect, mode = self._dispatcher.dialect, request.mode
        if mode == "force" or (
            mode == "interrupt" and (self.is_available or not dialect.hands_over)
        ):
            by_priority = dialect.pending_by_priority or mode == "force"
            return self._refuse(request, _PENDING, -request.precedence if by_priority else 0)
        lane = _CONTENDING if mode and not dialect.hands_over else _DELAYED
        return self._refuse(request, lane, -request.precedence)

    # Ownership

    def _occupy(self, request: Request) -> None:
        if self._owner is not None:
            victim = self._displace(self._owner, request)
            self._befall(victim, request.fate)
        self._install(request)
        if self._dispatcher.visits is not None:
            self._dispatcher.begin_visit(self, request, request.actor, 1)

    def _install(self, request: Request) -> None:
        self._dispatcher.restarts = True
        self._owner = request
        request.usage_since = now = self.env._now
        self.occupancy.add(1, now - self._dispatcher.epoch)
        if self.waiters or not self.used:
            self.note_change()
        if request.actor is not None:
            request.actor.facilities_owned += 1
        if self.share is not None:
            self.share.take(request, 1, request.preempts)

    def _vacate(self, owner: Request) -> None:
        if owner.actor is not None:
            owner.actor.facilities_owned -= 1
        if self._exempt:
            self._exempt.discard(owner)
        self._owner = None
        self.occupancy.remove(1, self.env._now - self._dispatcher.epoch)
        if self.waiters:
            self.wake()

    def _displace(self, owner: Request, by: Request | None) -> Request:
        """A process of the host's is interrupted, as by SimPy's own resources."""
        self._vacate(owner)
        # It may have become a guest since it asked.
        owner.actor = owner.actor or self._dispatcher.roster.own(owner.proc)
        if owner.actor is not None:
            self._displaced.append(owner)
            owner.actor.suspend(self)
            if self.share is not None:
                self.share.displace(owner)
            return owner
        self._dispatcher.end_visit(self, owner, None, 1)
        if owner.proc is not None and owner.proc.is_alive:
            owner.proc.interrupt(Preempted(by and by.proc, owner.usage_since, self))  # type: ignore[arg-type]
        return owner

    def lose_unit(self, ticket: Any) -> None:
        """Displace the owner, because another user of the shared resource takes the facility."""
        self._displace(ticket.holder, None)

    def _befall(self, victim: Request, fate: Fate) -> None:
        if (actor := victim.actor) is None:
            return
        if fate.divert_to is not None:
            actor.divert(fate.divert_to, fate.time_left_in)
        elif fate.time_left_in is not None:
            actor.p[fate.time_left_in] = actor.time_left()
        if fate.is_removed:
            self.forget(actor)

    def forget(self, holder: Any) -> None:
        """End a displaced owner's claim."""
        actor: Actor = holder
        for request in self._displaced if self.share is not None else ():
            if request.actor is actor:
                self.share.delist(request)
        self._displaced = [each for each in self._displaced if each.actor is not actor]
        self._dispatcher.end_visit(self, actor, actor, 1)
        actor.unsuspend(self)
        self.note_change()

    def _restore(self, victim: Request) -> None:
        assert victim.actor is not None
        self._displaced.remove(victim)
        self._install(victim)
        self.occupancy.take_back_entry()  # resuming is no new capture
        victim.actor.unsuspend(self)

    def finish(self, request: Request) -> None:
        actor = request.actor
        if actor is not None and actor.was_displaced:
            actor.was_displaced = False
        if request is self._owner:
            if self._dispatcher.visits is not None:
                self._dispatcher.end_visit(self, request, actor, 1)
            self._vacate(request)
            self.pass_on()
        elif actor is not None and request in self._displaced:
            self.forget(actor)
        else:
            self.withdraw(request)

    def request_of(self, process: object) -> Request:
        for request in (*self.users, *self._displaced):
            if request.proc is process:
                return request
        raise broken_rules.not_owned("process", self)

    def pass_on(self) -> None:
        if not self.is_available:
            if self._owner is None and self._exempt and not self._outages:
                self._hand_to_exempt()
        elif self.share is not None or not self._dispatcher.hands_over:
            if self._owner is None:
                self._dispatcher.restarts = True
            self.offer()
        elif self._owner is None:
            self._hand_on()

    def serve_next(self, free: int) -> None:
        if self._owner is not None:
            return
        if self._dispatcher.hands_over:
            self._hand_on()
        else:
            self._invite_all()

    def _hand_on(self) -> None:
        line = self.queue
        if line.entries and _PENDING in line.lanes and (first := line.front(_PENDING)):
            self._serve(first[2])
        elif self._displaced:
            self._restore(self._displaced[-1])
        elif line.entries:
            self._serve(line.front(_DELAYED)[2])

    def offer(self) -> None:
        if self.share is not None:
            if self._owner is not None and not self._dispatcher.hands_over:
                self._invite_all()
            self.share.keep_only(self.occupancy.content)
        elif self.is_available:
            self._invite_all()

    def _invite_all(self) -> None:
        if self._owner is None and self._displaced:
            self._restore(self._displaced[-1])
        for lane in reversed(_LANES) if self.queue else ():
            first = self.queue.front(lane)
            if first and self._yields_to(first[2].mode, first[2].standing):
                self._serve(first[2])

    # Outages

    def make_available(self) -> None:
        self._exempt.clear()
        super().make_available()

    def begin_outage(self, outage: Outage) -> None:
        super().begin_outage(outage)
        self._stall()

    def _stall(self) -> None:
        """An outage freezes even an owner that FUNAVAIL lets continue."""
        owner = self._owner
        if self._outages and owner is not None and self._freezable(owner):
            self._displace(owner, None)
            if self.is_closed:
                self._exempt.add(owner)

    def _freezable(self, owner: Request) -> Actor | None:
        """Its process, unless that is the host's or has to end an outage here."""
        if self.has_outage_of(owner.proc):
            return None
        return self._dispatcher.roster.own(owner.proc)  # type: ignore[no-any-return]

    def close(self) -> None:
        """Make the facility unavailable, but let its owner finish."""
        self.close_down(owner="continue")

    def close_down(
        self,
        *,
        owner: Treatment = "freeze",
        owner_to: Method | None = None,
        time_left_in: Value = None,
        preempted: Treatment = "freeze",
        preempted_to: Method | None = None,
        waiting: Treatment = "freeze",
        waiting_to: Method | None = None,
    ) -> None:
        """FUNAVAIL: make the facility unavailable, and say what becomes of its users.

        For the `owner`, those `preempted` here and those `waiting`, choose "freeze", "continue" or
        "remove". `owner_to`, `preempted_to` and `waiting_to` are methods for them to go on in.
        Processes from outside the model keep their hold and their place.
        """
        if self.is_closed:
            return
        super().close_down()
        if self._outages and self._displaced and self._owner is None:
            self._restore(self._displaced[-1])  # for a moment, to be treated as the owner
        active, victims = self._dispatcher.active, [*self._displaced]
        if self._owner is not None and (actor := self._freezable(self._owner)):
            self._treat_owner(self._owner, actor, owner, owner_to, time_left_in)
        for victim in victims:
            if preempted == "continue":
                self._exempt.add(victim)
            self._befall(victim, Fate(preempted_to, None, preempted == "remove"))
        for request in self._waiting() if waiting != "freeze" else ():
            if waiting == "continue":
                self._exempt.add(request)
            elif waiting_to is not None and request.actor is not None:
                request.actor.divert(waiting_to)
        self._stall()
        self.pass_on()
        if active is not None and active.is_ready:
            raise GeneratorExit  # it has diverted itself

    def _treat_owner(
        self, owner: Request, actor: Actor, how: Treatment, to: Method | None, time_left_in: Value
    ) -> None:
        dialect = self._dispatcher.dialect
        if not actor.is_asleep and not dialect.funavail_stores_zero:
            time_left_in = None
        if how != "continue":
            is_removed = how == "remove" and dialect.funavail_removes_owner
            self._befall(self._displace(owner, None), Fate(to, time_left_in, is_removed))
        elif to is not None:
            actor.divert(to, time_left_in)

    def _waiting(self) -> list[Request]:
        return [request for lane in _LANES for request in self.queue.in_lane(lane)]

    def _hand_to_exempt(self) -> None:
        pending = self.queue.in_lane(_PENDING)
        for request in (*pending, *reversed(self._displaced), *self._waiting()[len(pending) :]):
            if request in self._exempt:
                if request in self._displaced:
                    self._restore(request)
                else:
                    self.queue.discard(request)
                    self._hand_to(request)
                return

    def row(self) -> Row:
        pending, owner = len(self.queue.in_lane(_PENDING)), self._number_of(self._owner)
        seizer = next((each for each in self._displaced if not each.preempts), None)
        return self._facility_row() | {
            "owner": owner,
            "seized_by": self._number_of(seizer) if self.preempted else owner,
            "preempted_by": owner if self.preempted else 0,
            "pending": pending,
            "interrupted": len(self._displaced),
            "delayed": len(self.queue) - pending,
        }

    def _number_of(self, request: Request | None) -> int | None:
        if request is None or request.actor is None:
            return 0
        return None if self._dispatcher.is_format_2 else request.actor.number


class Facility(Server, Held):  # type: ignore[misc]
    """A FACILITY, as a SimPy resource with one place."""
