"""The clock and the future events chain, and how they keep step with a SimPy environment."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from math import inf
from types import MethodType
from typing import TYPE_CHECKING, Any, ClassVar

import simpy

from ..dialects import Dialect
from ..entities.base import Awaitable
from ..errors import Stop
from ..limits import Limits
from ..names import Names
from ..randomness.streams import Streams
from .lines import Line, Ticket
from .signals import REST, Redirect, Signal

if TYPE_CHECKING:
    from ..data_streams import DataStreams
    from ..transaction.mover import Mover
    from ..transaction.parameters import Parameters
    from .activity import Activity


class Scheduler:
    """Moves transactions. Subclasses decide the order within one instant."""

    hands_over: bool
    """Whether a release gives the resource to a waiter at once."""
    parameters: ClassVar[type[Parameters]]
    activity: Activity
    files: DataStreams
    explain: Callable[[Exception, Mover | None], Exception]
    """Turns an exception in a transaction's code into a located error."""
    on_idle: Callable[[], None]

    def __init__(
        self, env: simpy.Environment, dialect: Dialect, streams: Streams, limits: Limits
    ) -> None:
        self.env = env
        self.dialect = dialect
        self.streams = streams
        self.limits = limits
        self.names = Names()
        self.now: float = 0
        self.reset_at: float = 0
        self.current = Line(lambda: "its turn")
        self.future = Line(lambda: "the end of a delay")
        self.serial = count(1).__next__
        self.live: dict[int, Mover] = {}
        self.last_number = 0
        self.active: Mover | None = None
        self.reads: list[Awaitable] | None = None
        """What the condition under test has read so far."""
        self.clock = Awaitable(self, "the clock")
        self.passes = Awaitable(self, "an ampervariable or a random number")
        self.before_tick: Callable[[float], float] | None = None
        """Is told how far the clock is about to move, and answers how far it may."""
        self.count: float = inf
        self.floor: float = 0
        """The count at which the run rests; above 0 only for a snap."""
        self.count_at_start: float = inf
        self.running = False
        self.in_charge = False
        """Whether the model itself steps the environment, and so may move its clock."""
        self.finished: simpy.Event | None = None
        self._offset: float = env.now
        self._seen: float = env.now
        self._draining = self._has_ticked = False
        self._alarm: simpy.Event | None = None
        self._alarm_at: float = inf
        self._due = (inf, inf)

    # What differs between schedulers

    def behind(self, xact: Mover) -> None:
        """Put a transaction on the current chain, behind those of its priority."""
        raise NotImplementedError

    def ahead(self, xact: Mover) -> None:
        """Put the active transaction back, to move before the others of its priority."""
        self.current.add((-xact._priority, -self.serial(), xact))

    def resume(self, xact: Mover) -> None:
        """Let a refused transaction try again."""
        raise NotImplementedError

    def ticket(self, xact: Mover) -> Ticket:
        """A refused transaction's rank in the line that it joins."""
        raise NotImplementedError

    def reprioritized(self, xact: Mover) -> None:
        """The active transaction has passed a PRIORITY block."""

    def status_changed(self) -> None:
        """A block has acted that restarts a scan."""

    def variables_changed(self) -> None:
        """A block may have changed a plain attribute of the model."""

    def give_way(self, xact: Mover) -> Signal:
        """BUFFER."""
        self.behind(xact)
        return REST

    def _overtaken(self, xact: Mover) -> bool:
        """Whether the active transaction has just lost its turn."""
        return False

    def _drain(self) -> None:
        """Move transactions until the run ends or the environment must go first."""
        raise NotImplementedError

    # Starting and resting

    def start(self, termination_count: float) -> simpy.Event:
        self.open()
        self.count = self.count_at_start = termination_count
        if self.finished is None:
            self.finished = self.env.event()
        return self.finished

    def open(self) -> None:
        """Let the clock run on from where it stands."""
        self.sync()
        if not self.running:
            self.running = True
            self._offset = self.env.now - self.now
            self._seen = self.env.now
        self.kick()

    def rest(self) -> None:
        """Freeze the clock and the transactions until the next start."""
        self.sync()
        self.running = False
        self._alarm, self._alarm_at, self._due = None, inf, (inf, inf)
        if self.finished is not None:
            finished, self.finished = self.finished, None
            finished.succeed()

    def clear(self) -> None:
        self.now = self.reset_at = self.last_number = 0
        self.current.clear()
        self.future.clear()
        self._offset = self._seen = self.env.now
        self._alarm, self._alarm_at, self._due = None, inf, (inf, inf)

    # Keeping step with the environment

    def sync(self) -> float:
        """The clock, caught up with the environment. Code that outsiders call starts here."""
        env_now = self.env._now
        if env_now != self._seen and self.running:
            self._seen = env_now
            due_in_env, due = self._due  # the offset may not reproduce `due` to the last bit
            self._tick(due if env_now >= due_in_env else min(env_now - self._offset, due))
        return self.now

    def _tick(self, time: float) -> None:
        """Waiters on the clock are woken only when the model acts: a look must not disturb it."""
        if time > self.now:
            self.now, self._has_ticked = time, True

    def kick(self) -> None:
        """An outsider has changed something: look at the chains within this instant."""
        if self.running and not self._draining:
            self._set_alarm(self.env.now)

    def _set_alarm(self, env_time: float) -> None:
        if env_time < self._alarm_at:
            self._alarm_at = env_time
            self._alarm = self.env.timeout(max(env_time - self.env.now, 0))
            self._alarm.callbacks.append(self._on_alarm)

    def _on_alarm(self, alarm: simpy.Event) -> None:
        if alarm is not self._alarm:
            return
        if self._alarm_at == self._due[0]:
            self._seen = self.env.now
            self._tick(self._due[1])
        self._alarm_at = -inf  # no new alarm while this one is served
        self.sync()
        self._alarm, self._alarm_at, self._due = None, inf, (inf, inf)
        self._draining = True
        try:
            if self._has_ticked:
                self._has_ticked = False
                self.clock.wake()
            self._drain()
        except Exception as error:
            self.running = False
            raise self.explain(error, self.active) from error
        finally:
            self._draining = False
            self.active = self.env._active_proc = None

    def _advance_clock(self) -> bool:
        """Move the clock to the next future event, unless the environment must go first."""
        heap = self.future.heap
        time = heap[0][0] if heap else inf
        if time <= self.now:
            return True
        if self.before_tick is not None:
            self.active = None
            time = self.before_tick(time)
        env = self.env
        if time == inf:
            self.on_idle()
            return False
        env_time = time + self._offset
        if not self.in_charge or (env._queue and env._queue[0][0] <= env_time):
            self._due = (env_time, time)
            self._set_alarm(env_time)
            return False
        env._now = self._seen = env_time
        self.now = time
        if self.clock.waiters:
            self.clock.wake()
        return True

    def _due_now(self) -> list[Mover]:
        """Take all that are due off the future chain, in the order in which they go on."""
        future, due = self.future, []
        while future.heap and future.heap[0][0] <= self.now:
            due.append(future.pop())
        if len(due) > 1 and self.dialect.ties_stream:
            below = self.streams[self.dialect.ties_stream].below
            return [due.pop(below(left)) for left in range(len(due), 0, -1)]
        return due

    # Moving one transaction

    def _move(self, xact: Mover) -> None:
        """Run a transaction until it waits, ends or is overtaken."""
        self.active = self.env._active_proc = xact
        current = self.current.heap
        answer: Any = None
        while True:
            try:
                signal = xact._send(answer)
            except StopIteration as end:
                signal = xact._follow(end.value)
            except Redirect as redirect:
                signal = xact._follow(redirect.segment)
            if signal is REST:
                return
            if signal is not None and signal.__class__ not in (bool, MethodType):
                if not isinstance(signal, simpy.Event):
                    raise Stop(f"a transaction yielded {signal!r}, which is no block or event")
                if xact._await(signal):
                    return
                signal = None
            if current and self._overtaken(xact):
                if signal is not None:
                    xact._answer_later(signal)
                return
            answer = signal
