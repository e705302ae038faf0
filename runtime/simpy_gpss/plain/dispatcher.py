"""GPSS's order within an instant, for the processes of one model. SimPy keeps the time.

Whoever can move now stands in `ready`, by priority and then by rank. In a scan those that were
refused keep their rank, and one that the pass has gone by waits in `_passed` for the next pass.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from heapq import heapify, heappop, heappush
from itertools import count
from typing import Any, Protocol
from warnings import warn

import simpy
from simpy.events import NORMAL, URGENT, Initialize, Interruption

from ..core.arithmetic import Value, as_time, bounded, number
from ..core.cell_types import Sizes
from ..core.dialects import Dialect
from ..core.errors import SimulationError, Stop
from ..core.limits import Limits
from ..core.parameters import Parameters, parameters_for
from ..core.registry import Names
from ..core.visit_log import VisitLog
from ..randomness.streams import Streams
from .simpy_parts import (
    Entry,
    due_times,
    forget_requests,
    process_now,
    take_present,
    turn_clock_back,
)

_CUT_SHORT = (
    "the run was interrupted in the middle of an instant, so its further figures would be wrong;"
    " make a new model, or clear() this one"
)


class Ready(Protocol):
    """A process, or its request or condition that is to be tried again."""

    precedence: float
    rank: int
    is_ready: bool

    def take_turn(self) -> None: ...


class Watched:
    """Something that a waiting condition can read, and whose change wakes the waiter."""

    def __init__(self) -> None:
        self.watchers: dict[Any, None] = {}

    def wake(self) -> None:
        for watcher in [*self.watchers]:
            watcher.wake_up()


class Carried(Parameters):
    """A process's parameters. In World a name gets its number when it is first set."""

    __slots__ = ()

    def __setitem__(self, given: Any, value: Value) -> None:
        if isinstance(key := self.key(given), str):
            self.names.number(key)
        elif key < 1:
            raise Stop(f"there is no parameter {key}; numbers start at 1")
        super().__setitem__(key, bounded(value))

    def add(self, given: Any, amount: Value) -> None:
        """Add to a parameter. One that has never been set counts as 0."""
        self[given] = number(self.get(given, 0)) + amount


class Dispatcher:
    def __init__(
        self,
        model: Any,
        env: simpy.Environment,
        streams: Streams,
        limits: Limits,
        adopt: Callable[[Dispatcher, simpy.Process, Any], Any],
    ) -> None:
        self.model, self.env, self.streams, self.limits = model, env, streams, limits
        self.dialect: Dialect = model.dialect
        self.scans, self.hands_over = self.dialect.scans, self.dialect.hands_over
        self.is_format_2: bool = model.runtime_format < 3
        """There a process is not always one transaction, and a few calls mean something else."""
        self.names = Names()
        self.parameters = parameters_for(self.names, self.dialect.parameters_start_at_zero, Carried)
        self.sizes = Sizes(self.dialect.typed_cells, partial(warn, category=RuntimeWarning))
        self.visits: VisitLog | None = None
        self.acting = False
        """Whether the model's own code runs. Any other may look without changing anything."""
        self.reads: list[Watched] | None = None
        """What the waiting condition under test has read."""
        self.stock_resources: set[Any] = set()
        self._adopt = adopt
        self._ties = streams[self.dialect.ties_stream] if self.dialect.ties_stream else None
        self.serials = count(1)
        self._is_running = False
        self._forget()

    def _forget(self) -> None:
        self.epoch = self.reset_at = self._instant = self.env.now
        """The environment's time at the model's clock 0."""
        self.live: dict[Any, None] = {}
        self.origins: list[Any] = []
        self.meetings: dict[tuple[object, object], Any] = {}
        self.numbers = count(1)
        self.ready: list[tuple[float, int, Ready]] = []
        self._passed: list[tuple[float, int, Ready]] = []
        self.starting: deque[Any] = deque()
        """New processes, which move as soon as their starter has paused."""
        self.clock, self.passes, self.terminations = Watched(), Watched(), Watched()
        self.active: Any = None
        self.last_active: Any = None
        self.steps = self._mark = 0
        self.restarts = self.must_collect = self.pauses = False
        self._kick: simpy.Event | None = None
        self._cut_short_at: float | None = None

    @property
    def now(self) -> float:
        return self.env.now - self.epoch

    def since(self, time: float) -> float:
        if self.reads is not None:
            self.reads.append(self.clock)
        return as_time(self.env.now - self.epoch - time)

    # The model's processes

    def own(self, process: Any) -> Any:
        """The process if it is this model's, else None."""
        return process if getattr(process, "dispatcher", None) is self else None

    def caller(self) -> Any:
        """The active process. One that the owner has started becomes a guest by asking."""
        if (process := self.env.active_process) is None:
            if self.last_active is None or not self.dialect.keeps_last_active:
                raise Stop("an attribute of a process is read while none is active")
            return self.last_active
        if process is self.active or self.own(process):
            return process
        if type(process) is not simpy.Process:
            raise Stop("a process of one model cannot wait or act as one of another")
        guest = self._adopt(self, process, None)
        guest.outlasts_clear = True
        guest.callbacks.append(lambda _: guest.leave_model())
        return guest

    def join_as_guest(self) -> None:
        """The same for a process that may as well be another model's, or for none."""
        if (process := self.env.active_process) is not None and type(process) is simpy.Process:
            self.caller()

    def claim(self, process: Any) -> Any:
        """The same as `own`, but it also adopts a method of the model that the host has started."""
        if type(process) is not simpy.Process:
            return self.own(process)
        frame = getattr(process._generator, "gi_frame", None)
        return self.caller() if frame and frame.f_locals.get("self") is self.model else None

    def mark(self) -> None:
        """Whatever is started from here on is the model's, up to the next `collect`."""
        self._mark = next(self.env._eid)

    def collect(self) -> None:
        """Take over what the model's code has just left on SimPy's schedule for this instant."""
        last, self.must_collect = NORMAL if self.must_collect else URGENT, False
        for event in take_present(self.env, self._is_models, last):
            if type(event) is Initialize:
                process = self._adopt(self, event.callbacks[0].__self__, self.active)  # type: ignore[attr-defined]
                self.starting.append(process)
                self.kick()
            elif type(event) is Interruption:
                if event.process.is_alive:
                    event.process.interrupt(event._value.cause)
            else:
                process_now(event)

    def _is_models(self, entry: Entry) -> bool:
        if type(event := entry[3]) is Initialize:
            return entry[2] > self._mark
        if type(event) is Interruption:
            return entry[2] > self._mark and type(event.process._target) is Initialize
        is_condition = isinstance(event, simpy.events.Condition)
        return is_condition and len(event.callbacks) == 2 and bool(self._waiter_of(event))

    def _waiter_of(self, event: simpy.Event) -> Any:
        return self.own(getattr(event.callbacks[-1], "__self__", None)) if event.callbacks else None

    # Who can move

    def behind(self, ready: Ready) -> None:
        """Let it move after the others of its priority."""
        ready.rank = rank = next(self.serials)
        if self.scans and self._has_passed(ready):
            self.restarts = True
        ready.is_ready = True
        heappush(self.ready, (-ready.precedence, rank, ready))
        if not self._is_running:
            self.kick()

    def ahead(self, ready: Ready) -> None:
        """Let it move before the others of its priority."""
        ready.is_ready = True
        heappush(self.ready, (-ready.precedence, -next(self.serials), ready))

    def retry(self, ready: Ready) -> None:
        """Let one that was refused try again."""
        if not self.scans:
            self.behind(ready)
            return
        ready.is_ready = True
        line = self._passed if self._has_passed(ready) else self.ready
        heappush(line, (-ready.precedence, ready.rank, ready))
        self.kick()

    def withdraw(self, ready: Ready) -> None:
        ready.is_ready = False
        for line in (self.ready, self._passed):
            line[:] = [entry for entry in line if entry[2] is not ready]
            heapify(line)

    def _has_passed(self, ready: Ready) -> bool:
        active = self.starting[0] if self.starting else self.active
        if self.restarts or active is None:
            return False
        return (-ready.precedence, ready.rank) < (-active.precedence, active.rank)

    def kick(self) -> None:
        """Have SimPy call `run` within this instant."""
        if self._kick is None and not self._is_running:
            self._kick = self.env.timeout(0)
            self._kick.callbacks.append(self._run_kicked)

    def _run_kicked(self, _event: simpy.Event) -> None:
        self._kick = None
        self.run(None)

    # The loop

    def run(self, due: Any) -> None:
        """Move all who can, from SimPy's callback for a timeout of the process `due`, or a kick."""
        env, ready = self.env, self.ready
        if self._cut_short_at is not None:
            raise SimulationError(_CUT_SHORT, clock=self._cut_short_at)
        was_acting, self.acting = self.acting, True
        self._is_running, self.pauses, self._mark = True, False, next(env._eid)
        try:
            if self.starting:
                self._start_new()
            is_new_instant = env._now != self._instant
            if is_new_instant:
                self._instant, self.steps = env._now, 0
                if ready:
                    self._check_none_left_behind()
                if self.clock.watchers:
                    self.restarts = True
                    self.clock.wake()
            if self.scans:
                self._begin_pass()
            queue = env._queue
            if (due is not None or is_new_instant) and queue and queue[0][0] <= env._now:
                self._admit_due(due)
            elif due is not None and ready:
                self.behind(due)
            elif due is not None:
                due.rank = next(self.serials)
                self._move(due)
            while not self.pauses and (ready or (self._passed and self._has_last_pass())):
                first = heappop(ready)[2]
                first.is_ready = False
                self._move(first)
        except BaseException as error:
            if not isinstance(error, Exception):
                self._cut_short_at = as_time(self.now)
            raise
        finally:
            self._is_running, self.acting = False, was_acting
            if self.active is not None:
                self.last_active = self.active
            self.active = env._active_proc = self.reads = None
            if ready or self._passed and self.pauses or self.starting:
                self.kick()

    def _move(self, first: Ready) -> None:
        self.restarts = False
        self.steps += 1
        if self.steps > self.limits.steps:
            self.check_progress(0)
        first.take_turn()
        while self.starting:
            self.starting.popleft().set_out()
        if self.scans and self.restarts:
            self._begin_pass()

    def _check_none_left_behind(self) -> None:
        if self._kick is not None and self._kick not in due_times(self.env):
            self._cut_short_at = as_time(self.now)
            raise SimulationError(_CUT_SHORT, clock=self._cut_short_at)

    def _admit_due(self, first: Any) -> None:
        """All whose delays end now line up together, in World after a shuffle."""
        due = [] if first is None else [first]
        for timeout in take_present(self.env, self._is_sleep, NORMAL):
            due.append(self._waiter_of(timeout))
            due[-1].due_at, timeout.callbacks = self.now, None
        if self._ties is not None and len(tied := [each for each in due if each.origin]) > 1:
            due = [each for each in due if not each.origin]
            while tied:
                self.behind(tied.pop(self._ties.generator.below(len(tied))))
        for process in due:
            self.behind(process)

    def _is_sleep(self, entry: Entry) -> bool:
        event = entry[3]
        return (
            isinstance(event, simpy.Timeout)
            and len(event.callbacks) == 1
            and bool(self._waiter_of(event))
        )

    def _begin_pass(self) -> None:
        self.restarts = True
        while self._passed:
            heappush(self.ready, self._passed.pop())
        if self.passes.watchers:
            self.passes.wake()

    def _has_last_pass(self) -> bool:
        """Without a later instant to retry them in, those that were passed get a pass now."""
        if any(process.is_asleep for process in self.live):
            return False
        self._begin_pass()
        return True

    def _start_new(self) -> None:
        while self.starting:
            self.starting.popleft().set_out()
        self.active = None

    def prime(self) -> None:
        """Let new processes take their first turn, in which a source draws its first interval."""
        if self._is_running or not self.starting:
            return
        outer, was_acting = self.env.active_process, self.acting
        self.mark()
        self.acting = True
        try:
            self._start_new()
        finally:
            self.active, self.env._active_proc, self.acting = None, outer, was_acting

    def check_progress(self, steps: int) -> None:
        self.steps += steps
        self.limits.check("steps", self.steps, "the clock never moves")

    def check_none_lost(self) -> None:
        """Ctrl-C between SimPy's taking an event and its callback would drop a process for good."""
        if self._is_running:
            return
        due = due_times(self.env)
        if self._kick is not None and self._kick not in due and self.env.now == self._instant:
            self._kick = None
            self.kick()
        if self._cut_short_at is None:
            sleeps = (process.target for process in self.live if process.is_asleep)
            if any(timeout not in due for timeout in sleeps):
                self._cut_short_at = as_time(self._instant - self.epoch)
        if self._cut_short_at is not None and self.now > self._cut_short_at:
            raise SimulationError(_CUT_SHORT, clock=self._cut_short_at)

    def end_all(self) -> list[Any]:
        """For a CLEAR: end the model's processes and set the clock back. Returns the guests."""
        if self._kick is not None:
            self._kick.callbacks.clear()
        ending = {process: None for process in self.live if not process.outlasts_clear}
        guests = [process for process in self.live if process.outlasts_clear]
        self.ready.clear()
        self._is_running = True
        try:
            for process in ending:
                process.meet_clear()
        finally:
            self._is_running = False
        turn_clock_back(self.env)
        self._forget()
        for resource in self.stock_resources:
            forget_requests(resource, ending)
        return guests
