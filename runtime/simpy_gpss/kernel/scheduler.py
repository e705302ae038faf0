# cython: overflowcheck=False
"""The clock, the current and future events chains, and the loop that moves what is on them.

In a scan a refused transaction would keep its place on the current chain. Here only those that
could move are on it. The others wait with what refused them and keep their rank, so a pass costs
nothing for them and yet takes everyone in the order of a real scan.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any

from ..core.arithmetic import as_time
from ..core.cell_types import Sizes
from ..core.dialects import Dialect
from ..core.errors import Stop
from ..core.limits import Limits
from ..core.selection import truth
from ..entities.context import Context, RetryChain
from ..randomness.streams import Stream, Streams
from .lines import Line, Waiter
from .signals import FAILS, FAILS_FOR_IT, FAILS_OUTSIDE, HOLDS, wrong_condition

_NOTHING: list[RetryChain] = []


class Host:
    """The simulation that a model is part of. The bridge has SimPy's."""

    is_shared: bool
    """Whether anyone outside the runtime has seen it, and so may ask it who is active."""

    def share(self) -> Any:
        """The environment, for anyone outside the runtime."""
        raise NotImplementedError

    def reach(self, time: float) -> bool:
        """Move on to this time of the model's clock, or else call back when it has come."""
        raise NotImplementedError

    def activate(self, waiter: Waiter | None) -> None:
        raise NotImplementedError

    def catch_up(self) -> None:
        """Let whichever of the two clocks is behind learn how far the other has gone."""
        raise NotImplementedError

    def kick(self) -> None:
        """Arrange for `Scheduler.act` to be called at the present time."""
        raise NotImplementedError

    def rest(self) -> None:
        raise NotImplementedError

    def is_testing(self) -> bool:
        """Whether any of its models has a waiting condition under test."""
        raise NotImplementedError


class Action(Waiter):
    """Does something when its turn on the current chain comes."""

    def __init__(self, action: Callable[[], object], precedence: float) -> None:
        Waiter.__init__(self, precedence)
        self._action = action

    def take_turn(self) -> None:
        self._action()


class Scheduler(Context):
    __slots__ = (
        "_audits",
        "_failure",
        "_has_ticked",
        "_is_heeded",
        "_is_moving",
        "_passed",
        "_serial",
        "_tally",
        "_ties",
        "active",
        "continuous",
        "count",
        "current",
        "floor",
        "future",
        "host",
        "last_active",
        "now",
        "overtakes",
        "running",
        "runs_ahead",
        "streams",
        "whole_numbers",
    )

    def __init__(
        self, host: Host, dialect: Dialect, streams: Streams, limits: Limits, sizes: Sizes
    ) -> None:
        Context.__init__(self, dialect, limits, sizes, False)
        self.host = host
        self.streams = streams
        self._tally = streams.tally
        self.overtakes = dialect.overtakes
        self.whole_numbers = dialect.whole_numbers
        self._ties: Stream | None = streams[dialect.ties_stream] if dialect.ties_stream else None

        self.now = 0.0
        self._has_ticked = False
        self.continuous: Any = None
        """The integrator, which has a say in how far the clock moves."""
        self.count, self.floor = inf, 0.0
        """The termination count, and where it makes the run rest; above 0 only for a snap."""
        self.running = self._is_moving = False
        self.runs_ahead = False
        """Whether the host lets the clock move on without being asked."""

        self.current = Line("its turn")
        self.future = Line("the end of a delay")
        self._serial = 0
        self.active: Waiter | None = None
        self.last_active: Waiter | None = None

        self._failure = FAILS
        """How it fails, if it does, by what it has asked for so far."""
        self._audits: list[Callable[[], bool]] = []

        # Only a scan has passes.
        self._passed = Line("the next pass of the scan")
        """Woken ahead of the transaction that the pass has come to."""
        self._is_heeded = False
        """Until it is set, a new instant or a new pass has nobody to tell."""

    # The clock

    def look(self) -> float:
        """The clock, which the host may have moved on."""
        if not self._is_moving:
            self.host.catch_up()
            if self.acting and self.continuous is not None:
                self.continuous.catch_up()
        return self.now

    def sync(self) -> float:
        """Bring the clock and the integrated variables up to date, before a change from outside."""
        self.look()
        if not self._is_moving and self.continuous is not None:
            self.continuous.catch_up()
        return self.now

    def since(self, time: float) -> float:
        """The time that has passed since `time`, for the SNAs that read the clock."""
        if self.recording:
            self.note_time(self.clock)
        return as_time((self.now if self._is_moving else self.look()) - time)

    def tick(self, time: float) -> None:
        """Waiters on the clock are woken only when the model acts: a look must not disturb it."""
        if time > self.now:
            self.now = time
            self._has_ticked = True

    def pretend(self, time: float) -> None:
        """Set the clock for the integrator or an audit, which sets it back."""
        self.now = time

    def follow(self, continuous: object) -> None:
        if self.runs_ahead:  # the host must not take a pretended time for the real one
            self.host.catch_up()
        self.continuous = continuous
        self._is_heeded = True

    def mark_reset(self) -> None:
        self.reset_at = self.sync()

    def clear(self) -> None:
        self.now = self.reset_at = 0.0
        self.last_active = None

    # Starting and resting

    def open(self) -> None:
        self.running = True
        self.kick()

    def set_count(self, count: float, floor: float) -> None:
        self.count = float(count)
        self.floor = float(floor)

    def count_down(self, count: float) -> None:
        self.count -= count
        if self.count <= self.floor:
            self.rest()

    def rest(self) -> None:
        """Freeze the clock and the transactions until the next start."""
        self.sync()
        self.running = False
        self.host.rest()

    def halt(self) -> None:
        """Freeze the run after an error, without announcing that it has ended."""
        self.running = False

    def kick(self) -> None:
        if self.running and not self._is_moving:
            self.host.kick()

    # What a waiting condition depends on

    def test(self, condition: Callable[[], object], is_first: bool) -> int:
        """HOLDS, or how it fails. `reads` gathers what is read from a first test on."""
        if not callable(condition):
            raise wrong_condition(condition)
        if is_first:
            self.reads = _NOTHING
        self.recording, self._failure = True, FAILS
        draws = self._tally.draws
        try:
            answer = condition()
            if answer is True or (answer is not False and truth(answer)):
                return HOLDS
        finally:
            self.recording = False
        return FAILS_FOR_IT if self._tally.draws != draws else self._failure

    def note_time(self, chain: RetryChain) -> None:
        if self.recording:
            self.note(chain)
            self._is_heeded = True

    def note_personal(self) -> None:
        self._failure = FAILS_FOR_IT

    def note_outside(self) -> None:
        self._failure = min(self._failure, FAILS_OUTSIDE)

    def audit_each_instant(self, audit: Callable[[], bool]) -> None:
        """Call `audit` whenever the clock has moved, for as long as it returns True."""
        self._audits.append(audit)
        self._is_heeded = True

    def ends_at_clear(self) -> bool:
        return self.active is not None

    def is_another_testing(self) -> bool:
        return not self.recording and self.host.is_testing()

    @property
    def asked_for(self) -> Waiter:
        """The active transaction, for a model's code."""
        self._failure = FAILS_FOR_IT
        if self.active is not None:
            return self.active
        if self.last_active is None or self.running or not self.dialect.keeps_last_active:
            raise Stop(
                "an attribute of a transaction is read while none is active; read it only in a"
                " block, not in a command or a GENERATE's operand"
            )
        return self.last_active

    def stand_in(self, waiter: Waiter | None) -> Waiter | None:
        """Let another count as the active one. Returns who did."""
        before, self.active = self.active, waiter
        return before

    # The chains

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def delay(self, waiter: Waiter, time: float) -> None:
        self._serial += 1
        self.future.add(waiter, time, self._serial)

    def behind(self, waiter: Waiter) -> None:
        """Put it on the current chain, behind those of its priority."""
        waiter.scan_rank = self._serial = self._serial + 1
        if self.scans and self.has_passed(waiter.precedence, waiter.scan_rank):
            self.restarts = True
        self.current.add(waiter, -waiter.precedence, waiter.scan_rank)
        if not self._is_moving:
            self.kick()

    def ahead(self, waiter: Waiter) -> None:
        """Put it on the current chain, before the others of its priority."""
        self.current.add(waiter, -waiter.precedence, -self.next_serial())

    def put_back(self, waiter: Waiter) -> None:
        """Put it on the current chain with the rank that it has."""
        self.current.add(waiter, -waiter.precedence, waiter.scan_rank)

    def retry(self, waiter: Waiter) -> None:
        """Let one that was refused try again."""
        if not self.scans:
            self.behind(waiter)
        elif self.has_passed(waiter.precedence, waiter.scan_rank):
            self._passed.add(waiter, -waiter.precedence, waiter.scan_rank)
            self._is_heeded = True
        else:
            self.put_back(waiter)
            self.kick()

    def give_way(self, waiter: Waiter) -> None:
        """BUFFER: put the active transaction back, and restart the scan."""
        self.restarts = True
        self.retry(waiter)

    def has_passed(self, precedence: float, rank: int) -> bool:
        active = self.active
        if self.restarts or active is None:
            return False
        return precedence > active.precedence or (
            precedence == active.precedence and rank < active.scan_rank
        )

    def is_idle(self) -> bool:
        return self.current.first is None and self.future.first is None

    # The loop

    def activate(self, waiter: Waiter | None) -> None:
        self.active = waiter
        if self.host.is_shared:
            self.host.activate(waiter)

    def act(self) -> None:
        """Move transactions until the run rests or the host must go first."""
        was_acting = self.set_acting(True)
        self._is_moving = True
        try:
            if self.continuous is not None:
                self.continuous.catch_up()
            is_new_instant = self._has_ticked
            self._begin_pass()
            if is_new_instant:
                self._admit_due([])
            # Python 3.11 does not specialise a loop with a condition in its first calls.
            while True:
                if not self.running:
                    break
                waiter = self._next_due() if self.current.first is None else self.current.pop()
                if waiter is None:
                    break
                self.active, self.restarts = waiter, False
                if self.host.is_shared:
                    self.host.activate(waiter)
                waiter.take_turn()
                if self._is_heeded and self.scans and self.restarts:
                    self._begin_pass()
        finally:
            self._is_moving = self.recording = False
            self.acting = was_acting
            self.last_active = self.active
            self.activate(None)

    def _next_due(self) -> Waiter | None:
        """Go on to the next instant. None if the host must go first."""
        future = self.future
        while True:
            self.active, due = None, future.first
            time = inf if due is None else due.line_key
            if self._is_heeded:
                # Without a later instant to retry them in, those that were passed get a pass now.
                if due is None and self._passed.first is not None:
                    time = self.now
                elif self.continuous is not None and time > self.now:
                    time = self.continuous.look_ahead(time)
            if time > self.now:
                if (not self.runs_ahead or time == inf) and not self.host.reach(time):
                    return None
                self.now, self._has_ticked = time, self._is_heeded
            if self._is_heeded:
                if self.continuous is not None:
                    self.continuous.catch_up()
                self._begin_pass()
            if due is not None and due.line_key <= self.now:
                future.pop()
                following = future.first
                if following is not None and following.line_key <= self.now:
                    self._admit_due([due])
                elif self.current.first is not None:
                    self.behind(due)
                else:
                    due.scan_rank = self._serial = self._serial + 1
                    return due  # alone, it needs no place on the current chain
            if self.current.first is not None:
                return self.current.pop()

    def _begin_pass(self) -> None:
        self.restarts = True
        if self._has_ticked:
            self._has_ticked = False
            if self.clock.waiters:
                self.clock.wake()
            if self._audits:
                self._audits = [audit for audit in self._audits if audit()]
        while self._passed.first is not None:
            self.put_back(self._passed.pop())
        if self.passes.waiters:
            self.passes.wake()

    def _admit_due(self, due: list[Waiter]) -> None:
        """Move all that are due from the future chain to the current one, after those in `due`."""
        future, ties = self.future, self._ties
        while future.first is not None and future.first.line_key <= self.now:
            due.append(future.pop())
        if ties is None or len(due) < 2:
            for waiter in due:
                self.behind(waiter)
        else:
            while due:
                self.behind(due.pop(ties.generator.below(len(due))))
