"""The current and future events chains, and the loop that moves transactions off them."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from math import inf
from types import MethodType
from typing import TYPE_CHECKING, ClassVar

import simpy

from ..core.cell_types import Sizes
from ..core.dialects import Dialect
from ..core.errors import Stop
from ..core.limits import Limits
from ..core.names import Names
from ..entities.base import Awaitable
from ..randomness.streams import Streams
from .clock import Clock
from .lines import Line
from .signals import REST, Redirect, Signal

if TYPE_CHECKING:
    from ..io.data_streams import DataStreams
    from ..transaction.mover import Mover
    from ..transaction.parameters import Parameters
    from ..transaction.process import AsProcess
    from .activity import Activity


class Scheduler(Clock):
    """Subclasses decide the order within one instant."""

    __slots__ = (
        "active",
        "activity",
        "advance_stream",
        "clock",
        "current",
        "dialect",
        "explain",
        "files",
        "future",
        "hands_over",
        "is_simple",
        "last_active",
        "last_number",
        "limits",
        "live",
        "most_alive",
        "names",
        "passed",
        "passes",
        "reads",
        "restart",
        "serials",
        "sizes",
        "streams",
        "transfer_stream",
        "whole_numbers",
    )
    scans: ClassVar[bool]
    parameters: ClassVar[type[Parameters]]
    activity: Activity
    files: DataStreams
    sizes: Sizes
    explain: Callable[[Exception, Mover | None], Exception]
    """Turns an exception in a transaction's code into a located error."""

    def __init__(
        self, env: simpy.Environment, dialect: Dialect, streams: Streams, limits: Limits
    ) -> None:
        super().__init__(env)
        self.dialect = dialect
        self.streams = streams
        self.limits = limits
        self.hands_over = not self.scans
        """Whether a release gives the resource to a waiter at once."""
        self.whole_numbers = dialect.whole_numbers
        self.most_alive = limits.transactions
        self.advance_stream = streams[dialect.advance_stream]
        self.transfer_stream = streams[dialect.transfer_stream]
        self.names = Names()
        self.current = Line(lambda: "its turn")
        self.future = Line(lambda: "the end of a delay")
        self.serials = count(1)
        self.live: dict[int, Mover] = {}
        self.last_number = 0
        self.active: Mover | None = None
        self.last_active: Mover | None = None
        self.reads: list[Awaitable] | None = None
        """What the condition under test has read so far."""
        self.clock = Awaitable(self, "the clock")
        self.is_simple = False
        """Whether the clock can go straight to the next event, with nobody to tell."""
        # Only a scan has passes.
        self.passes = Awaitable(self, "an ampervariable or a random number")
        self.passed = Line(lambda: "the next pass of the scan")
        """Woken ahead of the transaction that the pass has come to."""
        self.restart = False
        """Whether the active transaction has done something that begins a new pass."""

    def behind(self, xact: Mover) -> None:
        """Put a transaction on the current chain, behind those of its priority."""
        raise NotImplementedError

    def ahead(self, xact: Mover) -> None:
        """Put the active transaction back, to move before the others of its priority."""
        self.current.add((-xact._priority, -next(self.serials), xact))

    def resume(self, xact: Mover) -> None:
        """Let a refused transaction try again."""
        raise NotImplementedError

    def give_way(self, xact: Mover) -> Signal:
        """BUFFER."""
        self.behind(xact)
        return REST

    def clear(self) -> None:
        super().clear()
        self.last_number, self.last_active = 0, None
        for line in (self.current, self.future, self.passed):
            line.clear()

    def _act(self) -> None:
        self._draining, self.is_simple = True, False
        try:
            is_new_instant = self._has_ticked
            self._begin_pass()
            if is_new_instant:
                self._admit_due([])
            self._drain()
        except Exception as error:
            self.running = False
            raise self.explain(error, self.active) from error
        finally:
            self._draining = False
            self.last_active = self.active
            self.active = self.env._active_proc = None

    def _begin_pass(self) -> None:
        self.restart = True
        if self._has_ticked:
            self._has_ticked = False
            if self.clock.waiters:
                self.clock.wake()
        if passed := self.passed.heap:
            current = self.current
            for ticket in passed:
                if (xact := ticket[2])._ticket is ticket:
                    xact._place = current
                    heappush(current.heap, ticket)
            passed.clear()
            self.passed._void = 0
        if self.passes.waiters:
            self.passes.wake()
        elif self._may_skip and self.before_tick is None and not self.clock.waiters:
            self.is_simple = True

    def _drain(self) -> None:
        """A run spends its time in this loop, so the usual cases are spelled out in it."""
        env, current, future, scans = self.env, self.current, self.future, self.scans
        ready, coming, outsiders, offset = current.heap, future.heap, env._queue, self._offset
        passed = self.passed.heap
        while self.running:
            if ready:
                xact = heappop(ready)[2]
                if current._void:
                    current._expose_head()
            elif (
                self.is_simple
                and coming
                and not (outsiders and outsiders[0][0] <= coming[0][0] + offset)
            ):
                time, _, xact = heappop(coming)
                self.now = time
                env._now = self._seen = time + offset if offset else time
                if future._void:
                    future._expose_head()
                if coming and coming[0][0] <= time:
                    self._begin_pass()
                    self._admit_due([xact])
                    continue
                if scans:
                    xact._rank = next(self.serials)
                    if passed:
                        self._begin_pass()
                        self.resume(xact)
                        continue
            elif self._begin_instant():
                continue
            else:
                return

            # Run it until it waits, ends or is overtaken.
            self.active = env._active_proc = xact
            xact._ticket = answer = None
            self.restart = False
            while True:
                send = xact._send
                try:
                    answer = send(answer)
                except StopIteration as end:
                    if xact._callbacks is None:  # it has ended, and nobody waits for that
                        xact._generator = xact._send = None
                        break
                    answer = xact._follow(end.value)
                except Redirect as redirect:
                    answer = xact._follow(redirect.args[0])
                if answer is REST:
                    break
                if answer is not None and type(answer) not in (bool, MethodType):
                    if self._waits_for(xact, answer):
                        break
                    answer = None
                if ready and not scans and ready[0][0] + xact._priority < 0:
                    self.ahead(xact)
                    if answer is not None:
                        xact._answer_later(answer)
                    break
            if scans and self.restart and (passed or not self.is_simple):
                self._begin_pass()

    def _waits_for(self, xact: AsProcess, event: object) -> bool:
        if not isinstance(event, simpy.Event):
            raise Stop(f"a transaction yielded {event!r}, which is no block or event")
        return xact._await(event)

    def _begin_instant(self) -> bool:
        """Fill the current chain anew. False if the environment must go first."""
        coming, self.active = self.future.heap, None
        # Without a later instant to retry them in, those that were passed get a pass now.
        if (coming or not self.passed.heap) and not self._reach(coming[0][0] if coming else inf):
            return False
        self._begin_pass()
        self._admit_due([])
        return True

    def _admit_due(self, due: list[Mover]) -> None:
        """Move all that are due from the future chain to the current one, after those in `due`."""
        future = self.future
        while future.heap and future.heap[0][0] <= self.now:
            due.append(future.pop())
        if len(due) > 1 and self.dialect.ties_stream:
            below = self.streams[self.dialect.ties_stream].below
            due = [due.pop(below(left)) for left in range(len(due), 0, -1)]
        for xact in due:
            self.behind(xact)
